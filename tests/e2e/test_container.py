"""The container recipe of docs/sandbox.md, in a real container that holds nothing but the static client."""

import io
import json
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.daemon import DESKGATE
from harness.docker import Engine


@pytest.fixture(scope="module")
def engine():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        tar.add(DESKGATE.with_name("deskgate-static"), "deskgate")
    with Engine() as started:
        started.cli("import", "-", "client", input=archive.getvalue())
        yield started


def test_a_container_has_what_its_token_gives_and_no_more(engine, daemon, user):
    token = daemon.token("builder")
    # `mcp` keeps it running, so that one mount is seen across the restart.
    engine.cli("run", "-di", "--name=agent", "--network=none", "--read-only", "--cap-drop=ALL", "--user=4321",
               "--ulimit=nofile=1024", "--ulimit=nproc=1024",
               "-v", f"{daemon.container_socket.parent}:/run/deskgate:ro", "client", "/deskgate", "mcp")

    def inside(*arguments, token=token, **options):
        variables = ["-e", f"DESKGATE_TOKEN={token}"] if token else []
        return engine.cli("exec", "-i", *variables, "agent", "/deskgate", *arguments, check=False, **options)

    def refusal(token):
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        requests = {"initialize": hello, "tools/call": {"name": "list_saved_keys", "arguments": {}}}
        lines = "".join(json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}) + "\n"
                        for method, params in requests.items())
        result = json.loads(inside("mcp", token=token, input=lines.encode()).splitlines()[-1])["result"]
        return result.get("isError") and result["content"][0]["text"].partition(":")[0]

    with ThreadPoolExecutor() as pool:
        call = pool.submit(inside, "call", "run_command", '{"command": "echo outside"}')
        assert "builder" in user.answer("Allow once")
    assert json.loads(call.result())["stdout"] == "outside\n"

    daemon.restart()
    assert json.loads(inside("status", "--json"))["caller"] == "builder"
    assert json.loads(inside("call", "list_saved_keys")) == {"keys": []}
    assert inside("pause") == "" and not daemon.http("GET", "/v1/status")[1]["paused"]

    assert refusal("") == refusal(daemon.local_token) == "unauthorized"
    daemon.ok("token", "--revoke", "builder")
    assert refusal(token) == "unauthorized"
