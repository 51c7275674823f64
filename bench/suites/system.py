"""Storage beside gdu, ports beside ss, processes beside ps, and what a recording costs."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from harness.clients import Client
from measure import Row, Stage, median_ms

FILES_A_FOLDER = 20
# A desktop has about this many.
PROCESSES = 300
RECORDED_SECONDS = 12


def run(*command: str) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def call(client: Client, tool: str, **arguments: object) -> dict:
    reply = client.call(tool, **arguments)
    assert reply.error is None, reply
    return reply.structured


def grow(tree: Path, first: int, last: int) -> None:
    """Adds the files from `first` to `last`, three folders deep. They are empty: nobody reads them."""
    for number in range(first // FILES_A_FOLDER, last // FILES_A_FOLDER):
        folder = tree / f"project{number // 500}/package{number // 10}/source{number}"
        folder.mkdir(parents=True)
        for name in range(FILES_A_FOLDER):
            os.mknod(f"{folder}/file{name}.js")


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1000


def cpu_seconds(pid: int) -> float:
    """Of its living threads, in the scheduler's nanoseconds: clock ticks are too coarse for this."""
    return sum(int(file.read_text().split()[0]) for file in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def storage_rows(tree: Path, pid: int, client: Client) -> Iterator[Row]:
    peaks = []
    for before, files, runs in ((0, 60_000, 7), (60_000, 600_000, 3)):
        grow(tree, before, files)
        os.sync()
        assert call(client, "get_storage", path=str(tree))["file_count"] == files
        ours = median_ms(lambda: call(client, "get_storage", path=str(tree)), runs)
        gdu = median_ms(lambda: run("gdu", "--non-interactive", "--no-progress", str(tree)), runs)
        peaks.append(peak_megabytes(pid))
        yield Row(f"`get_storage`, {files:,} files", ours, {"gdu": gdu}, times_better=2)
    yield Row("More memory for ten times the files", peaks[1] - peaks[0], at_most=2, unit="MB")


def process_rows(stage: Stage, pid: int, client: Client) -> Iterator[Row]:
    with ExitStack() as stack:
        stack.enter_context(stage.desktop.scope())
        for _ in range(10):
            stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        for _ in range(PROCESSES - call(client, "list_processes")["process_count"]):
            stage.desktop.spawn(["sleep", "600"])
        for tool, peer in (("list_ports", "ss -ltnp"), ("list_processes", "ps aux")):
            ours = median_ms(lambda: call(client, tool), 31)
            yield Row(f"`{tool}`", ours, {peer: median_ms(lambda: run(*peer.split()), 31)}, times_better=2)

        stage.user.answering("Allow once", client.call, "start_recording")
        time.sleep(1)
        before = cpu_seconds(pid)
        time.sleep(RECORDED_SECONDS)
        share = 100 * (cpu_seconds(pid) - before) / RECORDED_SECONDS
        assert call(client, "get_recording", id=1)["samples"] > 1
        yield Row("The daemon while it records", share, at_most=1, unit="% of a core")


def rows(stage: Stage) -> Iterator[Row]:
    with stage.agent(env={"DOCKER_HOST": f"unix://{stage.folder}/no-engine"}) as (daemon, client):
        yield from storage_rows(stage.folder / "tree", daemon.pid, client)
        yield from process_rows(stage, daemon.pid, client)
