"""The four ways to call a tool, all as one caller. Each returns the MCP result."""

import contextlib
import http.client
import itertools
import json
from collections.abc import Callable, Iterator

from harness.clients import Client
from harness.daemon import Daemon

Way = Callable[[str, dict], dict]
NAMES = ("stdio", "/mcp", "REST", "Command line")


@contextlib.contextmanager
def all_ways(daemon: Daemon, token: str) -> Iterator[list[Way]]:
    """In the order of NAMES. The two on HTTP keep their connection, as clients do."""
    connection, ids = http.client.HTTPConnection(daemon.url.partition("//")[2]), itertools.count()

    def post(path: str, body: dict) -> dict:
        connection.request("POST", path, json.dumps(body), {"Authorization": f"Bearer {token}"})
        return json.loads(connection.getresponse().read())

    def on_stdio(tool: str, arguments: dict) -> dict:
        return client.call(tool, **arguments).raw

    def at_mcp(tool: str, arguments: dict) -> dict:
        params = {"name": tool, "arguments": arguments}
        return post("/mcp", {"jsonrpc": "2.0", "id": next(ids), "method": "tools/call", "params": params})["result"]

    def by_rest(tool: str, arguments: dict) -> dict:
        return {"isError": True} | post(f"/v1/tools/{tool}", arguments)

    def by_command(tool: str, arguments: dict) -> dict:
        done = daemon.cli("call", tool, json.dumps(arguments), env={"DESKGATE_TOKEN": token})
        return {"isError": done.returncode != 0, "content": done.stdout + done.stderr}

    with Client(daemon, token) as client, contextlib.closing(connection):
        yield [on_stdio, at_mcp, by_rest, by_command]
