"""Every tool by each of the four ways, on a usual input and on one ten times its size."""

import contextlib
import functools
import http.server
import itertools
import os
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import documents as made
from harness.daemon import Daemon
from harness.docker import Engine
from harness.waiting import wait_until
from measure import Growth, Stage, carded_ms, median_ms
from ways import Way, all_ways

SIZES = (1, 10)


@dataclass
class Case:
    tool: str
    # The usual input, in words.
    input: str = ""
    # Or a function that sets the scene for one call, and returns them.
    arguments: dict | Callable[[], dict] | None = None
    # The button that answers its card, if it raises one.
    answer: str = ""
    runs: int = 5


@dataclass
class Scene:
    stage: Stage
    daemon: Daemon
    call: Way
    size: int
    ends: contextlib.ExitStack

    def spawn(self, script: str, program: str | Path = "bash") -> int:
        """Runs a script until the scene ends, and waits for it to get to its last command."""
        process = self.stage.desktop.spawn([program, "-c", f"{script}\necho; read"], stdin=subprocess.PIPE,
                                           stdout=subprocess.PIPE)
        process.stdout.readline()
        return process.pid


def sleepers(count: int) -> str:
    return f"for _ in $(seq {count}); do sleep 900 & done"


def apps(scene: Scene) -> Iterator[Case]:
    stage, size, values = scene.stage, scene.size, map(str, itertools.count())
    stage.desktop.launch([sys.executable, Path(__file__).parents[1] / "long_form.py", str(50 * size)])
    app = {"app": "long_form.py"}
    stage.user.answering("Always", scene.call, "get_state", app)
    form = "50 fields"

    def filling() -> dict:
        steps = ({"action": "set_value", "name": f"Field {n % 10}", "value": next(values)} for n in range(5 * size))
        return app | {"actions": list(steps)}

    turns = itertools.cycle((3, -3))
    yield Case("list_apps", "1 app")
    yield Case("get_state", f"{form}, all read", app | {"all": True, "max_chars": 1_000_000})
    yield Case("click", form, app | {"name": "Switch"})
    yield Case("type", "20 characters", app | {"name": "Notes", "text": "0123456789" * 2 * size}, runs=1)
    yield Case("press_key", "3 keys", app | {"keys": "left " * 3 * size}, runs=1)
    yield Case("scroll", form, lambda: app | {"name": "Fields", "dy": next(turns)}, runs=1)
    yield Case("drag", form, app | {"name": "Slider", "to_name": "Switch"}, runs=1)
    yield Case("set_value", form, lambda: app | {"name": "Field 1", "value": next(values)})
    yield Case("wait_for", form, app | {"text": "Field 1"})
    yield Case("batch", f"5 of {form}", filling, runs=1)


def starting(scene: Scene) -> Iterator[Case]:
    text = scene.daemon.home / "long.txt"
    text.write_text("A line of text.\n" * 200 * scene.size)
    yield Case("start_app", "a text of 200 lines", {"app": "mousepad", "files": [str(text)]}, "Allow once")
    yield Case("quit_app", "the same", {"app": "mousepad"}, "Allow once")


def processes(scene: Scene) -> Iterator[Case]:
    size, agent = scene.size, shutil.copy("/bin/bash", scene.daemon.home / "claude")
    scene.spawn(sleepers(200 * size))
    for _ in range(20 * size):
        scene.ends.enter_context(socket.create_server(("127.0.0.1", 0)))
    for _ in range(size):
        scene.stage.desktop.spawn([sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "0"])
        scene.spawn(sleepers(3), agent)
    crowd = "200 more processes"
    yield Case("get_health", crowd)
    yield Case("list_processes", crowd)
    yield Case("list_ports", f"20 ports, {crowd}")
    yield Case("list_dev_servers", f"1 server, {crowd}")
    yield Case("list_agent_sessions", f"1 agent, {crowd}")
    yield Case("stop_process", "a tree of 5", lambda: {"pids": [scene.spawn(sleepers(5 * size))], "tree": True},
               "Allow once")
    yield Case("stop_agent_session", "a tree of 5", lambda: {"pid": scene.spawn(sleepers(5 * size), agent)},
               "Allow once")
    yield Case("start_recording", crowd, answer="Allow once")
    yield Case("stop_recording", crowd, answer="Allow once")
    yield Case("get_recording", crowd, {"id": 1})


def containers(scene: Scene) -> Iterator[Case]:
    engine, names = scene.ends.enter_context(Engine("docker")), (f"box{number}" for number in itertools.count())
    scene.daemon.env |= engine.env
    scene.daemon.restart()

    def one_more() -> dict:
        return {"container": engine.run(next(names), "trap exit TERM; /bin/busybox sleep 900 & wait")}

    for _ in range(scene.size):
        one_more()
    yield Case("list_containers", "1 container")
    yield Case("stop_container", "1 other container", one_more, "Allow once")


def fill(folder: Path, count: int, text: Callable[[int], str]) -> list[str]:
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"note {number}.txt").write_text(text(number))
    return [str(file) for file in folder.iterdir()]


def storage(scene: Scene) -> Iterator[Case]:
    home, size, batches = scene.daemon.home, scene.size, itertools.count()
    for number in range(100 * size):
        fill(home / f"code/{number // 10}/{number}", 20, str)
    for number in range(5 * size):
        fill(home / f".cache/huggingface/hub/models--maker--model{number}/blobs", 4, str)
    yield Case("get_storage", "2,000 files", {"path": "~/code"})
    yield Case("get_ai_space", "5 models")
    yield Case("move_to_trash", "10 files", lambda: {"paths": fill(home / f"code/old{next(batches)}", 10 * size, str)},
               "Allow once")


def papers(scene: Scene) -> Iterator[Case]:
    folder, size = scene.daemon.home / "Documents", scene.size
    kinds = ("Lease\nTenant: A\nEnd date: 2030-01-31", "Form W-2\nTax year 2024\nEmployer: Acme")
    files = fill(folder, 300 * size, lambda n: kinds[n % 3] if n % 3 < 2 else made.receipt(f"{n}.50"))
    (folder / "book.pdf").write_bytes(made.pdf(*["Some words on a line.\n" * 45] * 10 * size))
    scene.stage.user.answering("Accept", scene.call, "search_files", {})
    wait_until(lambda: not scene.call("search_files", {})["structuredContent"]["indexing"], "the index", 300)
    yield Case("search_files", "300 papers", {"query": "note"})
    for tool in ("life_admin", "spending", "tax_papers"):
        yield Case(tool, "300 papers")
    yield Case("read_document", "a PDF of 10 pages", {"path": str(folder / "book.pdf")}, "Allow once")
    yield Case("list_file_tools")
    yield Case("run_tool", "`zip` of 20 files", {"tool": "zip", "files": files[: 20 * size]}, "Allow once")


def keys(scene: Scene) -> Iterator[Case]:
    daemon, size = scene.daemon, scene.size
    scene.stage.desktop.start_keyring()
    (daemon.home / "body").write_bytes(b"x" * 5_000 * size)
    handler = type("Quiet", (http.server.SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(handler, directory=daemon.home))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    scene.ends.callback(server.shutdown)
    origin = f"http://127.0.0.1:{server.server_port}"
    for number in range(2 * size):
        daemon.ok("keys", "add", f"key{number}", "--origin", origin, input=os.urandom(16).hex())

    def tightened() -> dict:
        daemon.ok("rules", "set", "list_ports", "deny")
        return {"tool": "list_ports", "rule": "ask", "reason": "To see. " * 10 * size}

    yield Case("list_saved_keys", "2 keys")
    yield Case("http_request", "5 KB back", {"saved_key": "key0", "url": f"{origin}/body"}, "Allow once")
    yield Case("run_command", "5 KB of output", {"command": "cat body"}, "Allow once")
    yield Case("request_rule", "80 characters", tightened, "Accept")


FAMILIES = (apps, starting, processes, containers, storage, papers, keys)


def time_of(stage: Stage, way: Way, case: Case) -> float:
    def prepared() -> Callable[[], None]:
        arguments = case.arguments() if callable(case.arguments) else case.arguments or {}

        def call() -> None:
            result = way(case.tool, arguments)
            assert not result["isError"], f"{case.tool}: {result}"

        return call

    return carded_ms(stage, prepared(), case.answer) if case.answer else median_ms(lambda: prepared()(), case.runs)


def times_of(stage: Stage, family: Callable[[Scene], Iterator[Case]], size: int) -> dict[tuple[str, str], list[float]]:
    """For each case, its time by each way."""
    with stage.agent() as (daemon, _), stage.desktop.scope(), contextlib.ExitStack() as ends:
        token = daemon.token("timed")
        with all_ways(daemon, token) as (first, *_):
            cases = list(family(Scene(stage, daemon, first, size, ends)))
        with all_ways(daemon, token) as ways:
            by_way = [[time_of(stage, way, case) for case in cases] for way in ways]
    return {(case.tool, case.input): list(times) for case, times in zip(cases, zip(*by_way))}


def rows(stage: Stage) -> Iterator[Growth]:
    with stage.agent() as (_, client):
        untimed = {tool["name"] for tool in client.tools()}
    for family in FAMILIES:
        usual, tenfold = (times_of(stage, family, size) for size in SIZES)
        for (tool, given), times in usual.items():
            untimed.remove(tool)
            yield Growth(tool, given, times, tenfold[tool, given])
    assert not untimed, f"These tools have no case: {untimed}"
