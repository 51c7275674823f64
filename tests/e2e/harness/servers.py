"""Other MCP servers, and the config that puts them behind the gate."""

import json
import shutil
import sys

from .daemon import REPOSITORY
from .waiting import wait_until

NODE = shutil.which("node")
OFFICIAL_SERVERS = REPOSITORY / "node_modules/@modelcontextprotocol"
EVERYTHING = [NODE, f"{OFFICIAL_SERVERS}/server-everything/dist/index.js"]
EVERYTHING_ON_HTTP = [NODE, "--import", f"{REPOSITORY}/tests/e2e/servers/loopback.js", EVERYTHING[1], "streamableHttp"]
FILESYSTEM = [NODE, f"{OFFICIAL_SERVERS}/server-filesystem/dist/index.js"]
MODERN = [NODE, f"{REPOSITORY}/tests/e2e/servers/modern.js"]
UNRULY = [sys.executable, f"{REPOSITORY}/tests/e2e/servers/unruly.py"]


def table(name, **keys):
    return f"[servers.{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def states(daemon):
    return {server["name"]: server["state"] for server in json.loads(daemon.ok("servers", "--json"))}


def wait_for_servers(daemon):
    wait_until(lambda: set(states(daemon).values()) == {"running"}, "the servers to run", 90)
