"""Many agents at once, and one that takes all that it can."""

import collections
import contextlib
import json
import os
import random
import signal
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from apps.driving import Lab
from harness.clients import Client
from harness.strain import FULL, Footprint, processor_seconds, sized
from harness.waiting import wait_until

AGENTS = 32
# How many of a thousand calls, and how each ends.
MIX = [
    (600, "list_saved_keys", {}, "ok"),
    (150, "list_ports", {}, "ok"),
    (50, "list_processes", {"limit": 3}, "ok"),
    (50, "get_storage", {}, "ok"),
    (20, "get_state", {"app": "gtk3_lab.py"}, "ok"),
    (2, "get_state", {"app": "qt_lab.py"}, "unresponsive"),
    (64, "click", {"app": 1}, "invalid_params"),
    (64, "no_such_tool", {}, "not_found"),
]


@pytest.fixture
def daemon(start_daemon):
    return start_daemon("approval_timeout_sec = 3600")


@contextlib.contextmanager
def repeating(work):
    over = threading.Event()

    def loop():
        while not over.is_set():
            work(over)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(loop)
        try:
            yield
        finally:
            over.set()
        running.result()


def loiter(daemon, over):
    """Holds 100 connections for less long than the daemon would put up with them."""
    head = f"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {daemon.local_token}\r\n"
    starts = ["", head, head + 'Content-Length: 999\r\n\r\n{"id"']
    with contextlib.ExitStack() as crowd:
        for number in range(100):
            crowd.enter_context(daemon.connect(("own", "loopback")[number % 2])).sendall(starts[number % 3].encode())
        over.wait(8)


def work(daemon, name, token, count):
    """Returns how its calls ended, in the audit log's terms."""
    choices = random.Random(name).choices(MIX, [share for share, *_ in MIX], k=count)
    with Client(daemon, token) as agent:
        for _, tool, arguments, outcome in choices:
            reply = agent.call(tool, **arguments)
            assert (reply.error or "ok") == outcome, reply
            agent.calls.clear()
        assert agent.strays.empty()
    return collections.Counter((name, tool, outcome) for _, tool, _, outcome in choices)


def records(daemon):
    lines = (line for file in daemon.state.glob("audit.jsonl*") for line in file.read_text().splitlines())
    return collections.Counter((one["caller"], one["tool"], one["outcome"]) for one in map(json.loads, lines))


def settled_footprint(daemon):
    seen = [None]

    def is_steady():
        time.sleep(0.3)
        seen.append(Footprint.of(daemon.pid))
        return seen[-1] == seen[-2]

    wait_until(is_steady, "the daemon to settle")
    return seen[-1]


def test_every_call_gets_one_reply_and_its_record_and_nothing_piles_up(desktop, daemon, user, agent, connect):
    Lab(desktop, "gtk3", "basics")
    frozen = Lab(desktop, "qt5").process
    user.answering("Accept", daemon.ok, "rules", "set", "get_state", "allow")
    for app in ("gtk3_lab.py", "qt_lab.py"):
        wait_until(lambda: "Count" in agent.call("get_state", app=app).text, app)
    tokens = {f"agent{number}": daemon.token(f"agent{number}") for number in range(AGENTS)}
    waiting = collections.deque()
    made, answer_times, footprints = collections.Counter(), [], []

    def answer_a_card(_over):
        while len(waiting) < 6:
            waiting.append(agent.start("run_command", command="true"))
            wait_until(lambda: waiting[-1].progress, "the request to be queued")
        user.hands.move(*user.button("Deny").box.center)
        start = time.monotonic()
        user.hands.xdotool("click", 1)
        assert waiting.popleft().result().error == "denied"
        answer_times.append(time.monotonic() - start)

    os.kill(frozen.pid, signal.SIGSTOP)
    try:
        for _ in range(sized(2, 5)):
            with repeating(lambda over: loiter(daemon, over)), repeating(answer_a_card):
                with ThreadPoolExecutor(AGENTS) as pool:
                    made = sum(pool.map(lambda named: work(daemon, *named, sized(15, 625)), tokens.items()), made)
            footprints.append(settled_footprint(daemon))
    finally:
        os.kill(frozen.pid, signal.SIGCONT)

    print(f"\n{made.total()} calls. After each round:", *footprints, sep="\n")
    print(f"From a click to its reply, of {len(answer_times)}: median {statistics.median(answer_times):.3f} s, "
          f"worst {max(answer_times):.3f} s")
    assert {key: count for key, count in records(daemon).items() if key[0] in tokens} == made
    first, last = footprints[0], footprints[-1]
    assert last.threads <= first.threads and last.descriptors <= first.descriptors
    assert last.megabytes <= first.megabytes + 10

    if FULL:
        agent.close()
        time.sleep(12)
        before = processor_seconds(daemon.pid)
        time.sleep(30)
        idle = Footprint.of(daemon.pid)
        print(f"Idle: {idle}, {processor_seconds(daemon.pid) - before:.4f} s of processor time in 30 s")
        assert idle.megabytes <= 60


def test_one_caller_cannot_take_every_connection_or_card(daemon, user, connect):
    upgrade = {"Connection": "upgrade", "Upgrade": "deskgate-mcp"}
    hog, other = daemon.token("hog"), daemon.token("other")
    with contextlib.ExitStack() as held:
        requests = (daemon.request("GET", "/mcp", None, hog, "container", upgrade) for _ in range(210))
        answers = [held.enter_context(contextlib.closing(request)).sock.recv(12) for request in requests]
        assert collections.Counter(answers) == {b"HTTP/1.1 101": 150, b"HTTP/1.1 429": 60}
        assert daemon.http("POST", "/v1/tools/list_saved_keys", {}, other, "container")[0] == 200
    wait_until(lambda: daemon.ok("sessions").count("hog") == 0, "its sessions to end")

    sessions = [connect(daemon, hog) for _ in range(4)]
    requests = [session.start("run_command", command="true") for session in sessions for _ in range(8)]
    wait_until(lambda: all(request.progress for request in requests), "32 requests to wait")
    mine = connect(daemon, other).start("run_command", command="echo mine")
    assert [request.result().error for request in wait_until(lambda: [r for r in requests if r.done()])] == ["busy"]
    daemon.ok("token", "--revoke", "hog")
    user.read("echo mine")
    user.answer("Allow once")
    assert mine.result().structured["stdout"] == "mine\n"


@pytest.mark.skipif(not FULL, reason="It writes over 80 MB of records")
def test_a_flood_delays_nobody_for_long_and_erases_no_change(daemon, user, agent):
    user.answering("Allow once", agent.call, "run_command", command="echo evidence")
    token = daemon.token("hog")
    calls = [{"name": "x" * 500}] * 200 + [{"name": "list_processes"}, {"name": "get_storage"}] * 10

    def is_rotated_away():
        return (daemon.state / "audit.jsonl.5").exists()

    def flood(over):
        if is_rotated_away():
            return over.wait()
        with Client(daemon, token) as hog:
            for call in [hog.request("tools/call", **call) for call in calls * 5]:
                call.result()

    times = collections.defaultdict(list)
    with contextlib.ExitStack() as hogs:
        for _ in range(16):
            hogs.enter_context(repeating(flood))
        while not is_rotated_away():
            for tool in ("list_saved_keys", "list_processes"):
                start = time.monotonic()
                assert daemon.cli("call", tool).returncode == 0
                times[tool].append(time.monotonic() - start)
            time.sleep(0.2)
    on_disk = sum(file.stat().st_blocks for file in daemon.state.iterdir()) * 512 / 1e6
    for tool, all_ in times.items():
        print(f"\nAnother's {tool}, of {len(all_)}: median {statistics.median(all_):.3f} s, worst {max(all_):.3f} s")
    print(f"{records(daemon).total()} records in {on_disk:.0f} MB")
    assert on_disk < 125 and "echo evidence" in daemon.ok("audit", "--tool", "run_command")
