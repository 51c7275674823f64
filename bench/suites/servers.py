"""Calls to another server through the gate, beside mcp-proxy; and the start of `deskgate mcp`, beside xa11y."""

import contextlib
import http.client
import json
import socket
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.daemon import DESKGATE, Daemon
from harness.servers import EVERYTHING, NODE, UNRULY, table, wait_for_servers
from harness.waiting import wait_until
from measure import Row, Stage, median_ms

PEERS = Path(__file__).parents[1] / "node_modules/.bin"
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
ROUNDS = 2000
IN_TURN = 100


class Caller:
    """A client that does next to nothing itself. `exchange` sends a message, and returns lines that came back."""

    def __init__(self, exchange: Callable[[bytes], Iterator[bytes]]) -> None:
        self.exchange, self.id = exchange, 0
        self.ask("initialize", HELLO)
        exchange(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}')

    def ask(self, method: str, params: dict) -> dict:
        self.id += 1
        request = json.dumps({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params})
        return next(m["result"] for m in map(json.loads, self.exchange(request.encode())) if m.get("id") == self.id)

    def text_of(self, tool: str, **arguments: object) -> str:
        return self.ask("tools/call", {"name": tool, "arguments": arguments})["content"][0]["text"]


@contextlib.contextmanager
def on_stdio(command: list, env: dict[str, str]) -> Iterator[tuple[Caller, int]]:
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, **streams) as process:

        def exchange(message: bytes) -> Iterator[bytes]:
            process.stdin.write(message + b"\n")
            process.stdin.flush()
            return process.stdout

        yield Caller(exchange), process.pid


def start_proxy(stage: Stage) -> int:
    """Returns its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    stage.desktop.spawn([NODE, PEERS / "mcp-proxy", "--host", "127.0.0.1", "--port", str(port), "--", *EVERYTHING])

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(listens, "mcp-proxy to listen")
    return port


def on_http(port: int, token: str = "") -> Caller:
    connection = http.client.HTTPConnection("127.0.0.1", port)
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}

    def exchange(message: bytes) -> Iterator[bytes]:
        connection.request("POST", "/mcp", message, headers)
        response = connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            headers["Mcp-Session-Id"] = session
        lines = [line.removeprefix(b"data: ") for line in response.read().splitlines()]
        return (line for line in lines if line.startswith(b"{"))

    return Caller(exchange)


def bare_times(ways: list[tuple[Caller, str]]) -> list[float]:
    """The ways take turns, so that a change of load meets them all."""
    times: list[list[float]] = [[] for _ in ways]
    for _ in range(ROUNDS // IN_TURN):
        for (caller, tool), own in zip(ways, times):
            for _ in range(IN_TURN):
                start = time.perf_counter()
                assert caller.text_of(tool, message="hello") == "Echo: hello"
                own.append(1000 * (time.perf_counter() - start))
    return [statistics.median(own) for own in times]


def official_times(ways: list[dict]) -> list[float]:
    job = json.dumps({"ways": ways, "rounds": ROUNDS, "inTurn": IN_TURN}, default=str)
    return json.loads(subprocess.check_output([NODE, Path(__file__).parents[1] / "echo.js", job]))


def added_times(stage: Stage, daemon: Daemon, gated: Caller) -> Iterator[Row]:
    with on_stdio(EVERYTHING, daemon.env) as (plain, _), stage.desktop.scope():
        port = start_proxy(stage)
        direct, ours, proxy = official_times([
            {"tool": "echo", "command": EVERYTHING, "env": daemon.env},
            {"tool": "all__echo", "command": [DESKGATE, "mcp"], "env": daemon.env},
            {"tool": "echo", "url": f"http://127.0.0.1:{port}/mcp"},
        ])
        yield Row("Added to an allowed call to another server", ours - direct, {"mcp-proxy": proxy - direct}, 10, 0.6)
        own_port = int(daemon.url.rpartition(":")[2])
        direct, ours, on_port, proxy = bare_times([
            (plain, "echo"), (gated, "all__echo"), (on_http(own_port, daemon.local_token), "all__echo"),
            (on_http(port), "echo"),
        ])
        yield Row("The same, from a bare client", ours - direct, {"mcp-proxy": proxy - direct}, at_most=0.6)
        yield Row("The same, with both on HTTP", on_port - direct, {"mcp-proxy": proxy - direct}, at_most=0.6)
    assert sum(line["tool"] == "all__echo" and line["outcome"] == "ok" for line in daemon.audit()) == 3 * ROUNDS


def calls(stage: Stage) -> Iterator[Row]:
    config = table("all", command=EVERYTHING) + table("big", command=[*UNRULY, str(stage.folder / "diary")])
    with stage.agent(config) as (daemon, _), on_stdio([DESKGATE, "mcp"], daemon.env) as (gated, _):
        stage.user.answer("Accept")
        wait_for_servers(daemon)
        for tool in ("all__echo", "big__act"):
            stage.user.answering("Accept", daemon.ok, "rules", "set", tool, "allow")
        yield from added_times(stage, daemon, gated)

        def fetch(size: int) -> None:
            assert len(gated.text_of("big__act", how="behave", size=size)) == size

        small, large = median_ms(lambda: fetch(10_000_000), 5), median_ms(lambda: fetch(40_000_000), 5)
        yield Row("A 10 MB result from another server", small)
        yield Row("A 40 MB result's time a byte, over that one's", large / small / 4, at_most=1.5, unit="times")


def start(stage: Stage) -> Iterator[Row]:
    def first_list(command: list, env: dict[str, str]) -> tuple[float, float, int]:
        """Milliseconds from the launch, peak megabytes, and the list's bytes."""
        began = time.perf_counter()
        with on_stdio(command, env) as (caller, pid):
            listed = caller.ask("tools/list", {})
            spent = 1000 * (time.perf_counter() - began)
            peak = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1000
        assert listed["tools"]
        return spent, peak, len(json.dumps(listed, separators=(",", ":"), ensure_ascii=False).encode())

    with stage.agent() as (daemon, _):
        # In turns, so that a change of load meets both.
        commands = ([DESKGATE, "mcp"], [NODE, PEERS / "xa11y", "mcp"])
        runs = [[[first_list(command, daemon.env) for _ in range(5)] for command in commands] for _ in range(9)]
        ours, peer = ([statistics.median(each) for each in zip(*sum(own, []))] for own in zip(*runs))
    yield Row("From launch to the first `tools/list`", ours[0], {"xa11y": peer[0]}, 10)
    yield Row("Memory of `deskgate mcp`", ours[1], {"xa11y": peer[1]}, at_most=8, unit="MB")
    yield Row("Size of the built-in `tools/list`", ours[2] / 1000, at_most=24, unit="KB")


def rows(stage: Stage) -> Iterator[Row]:
    yield from calls(stage)
    yield from start(stage)
