"""What can go wrong around the daemon: nothing is lost, nothing unapproved runs, and it recovers or says why not."""

import contextlib
import glob
import json
import os
import random
import re
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import IncompleteRead
from pathlib import Path

import pytest
from apps.driving import App, Lab
from harness.clients import Client
from harness.daemon import DESKGATE, Daemon
from harness.desktop import Desktop
from harness.strain import sized
from harness.user import CARD, User
from harness.waiting import wait_until


def history(daemon):
    return json.loads(daemon.ok("history", "--json", "--limit", "1000"))


class Writer:
    """Changes the daemon's state until it is gone, and notes what was confirmed."""

    def __init__(self, daemon):
        self.daemon = daemon
        self.issued, self.tokens, self.revoked, self.rules, self.reads = 0, {}, [], [], 0

    def post(self, path, body=None, token=None):
        status, answer = self.daemon.http("POST", f"/v1/{path}", body or {}, token)
        assert status == 200, answer
        return answer

    def write(self):
        # The daemon can die between a response's head and its body.
        with contextlib.suppress(OSError, json.JSONDecodeError, IncompleteRead):
            while True:
                self.issued += 1
                name = f"caller{self.issued}"
                token = self.post("manage/tokens/issue", {"name": name})["token"]
                self.post("tools/list_saved_keys", token=token)
                self.reads += 1
                if self.issued % 10:
                    self.post("manage/tokens/revoke", {"name": name})
                    self.revoked.append(token)
                else:
                    self.tokens[name] = token
                    self.post("manage/rules/set", {"tool": "click", "rule": "deny", "caller": name})
                    self.rules.append(name)

    def check(self):
        def status(token):
            return self.daemon.http("GET", "/v1/status", token=token)[0]

        assert {status(token) for token in self.tokens.values()} == {200}
        assert {status(token) for token in self.revoked} == {401}
        assert set(self.rules) <= {rule["caller"] for rule in self.post("manage/rules/list")}
        assert sum(record["tool"] == "list_saved_keys" for record in self.daemon.audit()) >= self.reads > 0


def test_kill_9_at_any_moment_loses_nothing_and_approves_nothing(daemon, user, tmp_path):
    moments = random.Random(1)
    files = [daemon.home / f".cache/{number}" for number in range(40)]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(file.name)
    writer, moves = Writer(daemon), []

    for turn in range(sized(10, 200)):
        with ThreadPoolExecutor(1) as pool, contextlib.ExitStack() as calls:

            def start(tool, **arguments):
                calls.enter_context(contextlib.closing(daemon.request("POST", f"/v1/tools/{tool}", arguments)))

            if turn % 10 == 0:
                start("move_to_trash", paths=list(map(str, files)))
                user.button("Deny")
                user.scroll_through()
                user.hands.move(*user.button("Allow once").box.center)
                start("run_command", command=f">{tmp_path}/ran")
                user.button("Allow once")
                user.hands.xdotool("click", 1)
                moved = moments.choice(files)
                while moved.exists():
                    assert daemon.process.poll() is None
            else:
                start("run_command", command=f">{tmp_path}/ran")
                writing = pool.submit(writer.write)
                time.sleep(moments.uniform(0, 0.05))
            daemon.kill()
        if turn % 10:
            writing.result()
        if turn % 5 == 4:
            starting = subprocess.Popen([DESKGATE, "serve"], env=daemon.env, preexec_fn=daemon.mounts.enter,
                                        stderr=subprocess.DEVNULL)
            time.sleep(moments.uniform(0, 0.1))
            starting.kill()
            starting.wait()
        daemon.start()
        if turn % 10 == 0:
            moves.append(sum(not file.exists() for file in files))
            daemon.ok("put-back", str(history(daemon)[0]["id"]))
            assert [file.read_text() for file in files] == [file.name for file in files]

    print(f"\n{writer.issued} tokens issued. Of {len(files)} files, in the Trash at each kill: {moves}")
    writer.check()
    assert not (tmp_path / "ran").exists() and {entry["tool"] for entry in history(daemon)} == {"move_to_trash"}
    with contextlib.closing(sqlite3.connect(daemon.state / "state.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_on_a_full_disk_agents_can_look_and_the_user_can_pause(daemon, user, connect, mounts, tmp_path):
    disk = tmp_path / "disk"
    mounts.sh('mkdir "$1"; mount -t tmpfs -o size=12m tmpfs "$1"', disk)
    # The same folder from inside the daemon's mounts and from outside.
    disk = Path(f"/proc/{mounts.pid}/root{disk}")
    daemon.stop()
    daemon.env["XDG_STATE_HOME"], daemon.state = str(disk), disk / "deskgate"
    agent = connect(daemon.start(), daemon.token("agent"))
    assert agent.call("list_saved_keys").error is None

    def fill(name):
        with pytest.raises(OSError, match="No space left"):
            (disk / name).write_bytes(bytes(12 << 20))

    fill("filler")
    assert agent.call("get_storage").error is None
    daemon.ok("pause")
    daemon.kill()
    fill("more")
    assert json.loads(daemon.start().ok("status", "--json"))["paused"]
    user.answering("Accept", daemon.ok, "resume")

    # The room that the log had set aside runs out.
    while not agent.call("list_saved_keys").error:
        for call in [agent.start("x" * 500) for _ in range(300)]:
            call.result()
    refused = user.answering("Allow once", agent.call, "run_command", command=f">{tmp_path}/ran")
    assert "No space left" in refused.text and not (tmp_path / "ran").exists()
    daemon.ok("token", "--revoke", "agent")
    assert agent.call("list_saved_keys").error == "unauthorized"

    (disk / "filler").unlink()
    daemon.ok("call", "list_saved_keys")
    assert [record["outcome"] for record in json.loads(daemon.ok("audit", "--json", "--caller", "local"))][-1] == "ok"


def test_a_jump_of_the_clock_moves_no_deadline_and_no_grant(start_daemon, user, connect, tmp_path):
    offset = tmp_path / "offset"
    offset.write_text("+0")
    [library] = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    faked = {"LD_PRELOAD": library, "FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_NO_CACHE": "1",
             "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    daemon = start_daemon("action_timeout_sec = 2", env=faked)
    daemon.ok("rules", "set", "list_saved_keys", "ask")
    agent = connect(daemon)

    def jump(to):
        (tmp_path / "next").write_text(to)
        (tmp_path / "next").rename(offset)

    waiting = agent.start("list_saved_keys")
    user.read()
    jump("+400d")
    user.answer("This session")
    assert waiting.result().error is None
    jump("+800d")
    assert agent.call("list_saved_keys").error is None

    waiting = agent.start("start_recording", seconds=60)
    wait_until(lambda: waiting.progress, "the request to wait")
    jump("-400d")
    assert waiting.result(timeout=30).error == "expired"
    assert len({record["time"][:4] for record in daemon.audit()}) == 4


def test_a_click_on_a_card_that_expired_in_sleep_does_nothing(start_daemon, user, connect, tmp_path):
    daemon = start_daemon("approval_timeout_sec = 6")
    agent = connect(daemon)
    waiting = agent.start("run_command", command=f">{tmp_path}/ran")
    place = user.button("Allow once").box.center
    os.kill(daemon.pid, signal.SIGSTOP)
    try:
        time.sleep(5.2)
        user.hands.click(*place)
    finally:
        os.kill(daemon.pid, signal.SIGCONT)
    assert waiting.result().error == "expired" and not (tmp_path / "ran").exists()
    user.wait_for_no_card()
    assert user.answering("Allow once", agent.call, "run_command", command="true").error is None


@pytest.fixture
def own_desktop(tmp_path):
    """A desktop that a test may break, with a daemon and an agent."""
    with Desktop() as desktop, Daemon(tmp_path / "own", desktop.env) as daemon, Client(daemon) as agent:
        yield desktop, daemon, agent


def started(desktop, program):
    return next(process for process in desktop._processes if Path(process.args[0]).name == program)


def start_accessibility_bus(desktop):
    desktop.spawn(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"])
    desktop.wait_for_service("org.a11y.Bus")
    ask = "gdbus call --session -d org.a11y.Bus -o /org/a11y/bus -m org.a11y.Bus.GetAddress".split()
    desktop.accessibility_bus = re.search("'(.+)'", desktop.run(*ask))[1]


def test_after_a_restart_of_the_accessibility_bus_new_apps_are_read_and_the_card_works(own_desktop):
    desktop, _, agent = own_desktop
    before = Lab(desktop, "gtk3", "basics")
    with contextlib.closing(User(desktop)) as user:
        App(agent, before.name).allowed_by(user, showing="Count")
        desktop.end(started(desktop, "at-spi-bus-launcher"))
        assert "no accessibility tree" in agent.call("get_state", app=before.name).text

        start_accessibility_bus(desktop)
        after = App(agent, Lab(desktop, "qt5").name)
        reading = after.start("get_state", query="Count")
        # Like every Qt program that was running, the card is not on the new bus.
        corner = desktop.box(desktop.wait_for_window(CARD))
        desktop.person.click(corner.x + 5, corner.y + 5)

        def allowed():
            user.pause()
            desktop.person.press("Return")
            return reading.done()

        wait_until(allowed, "the card to take Return")
    assert 'button "Count"' in reading.result().text


def test_when_the_display_goes_the_daemon_ends_its_work_and_says_why(own_desktop, tmp_path):
    desktop, daemon, agent = own_desktop
    with contextlib.closing(User(desktop)) as user:
        left = user.answering("Allow once", agent.call, "run_command", command="sleep 600", background=True)
        running = agent.start("run_command", command="sleep 601")
        user.answer("Allow once")
        waiting = agent.start("run_command", command=f">{tmp_path}/ran")
        user.read("/ran")
    desktop.end(started(desktop, "Xephyr"))

    assert daemon.process.wait(30) == 1 and "The display has gone" in daemon.log()
    assert waiting.result().error == running.result().error == "no_display"
    assert "Nothing was done" in waiting.result().text and "Part of it was done" in running.result().text
    assert [record["outcome"] for record in daemon.audit()[-2:]] == ["no_display"] * 2
    assert not (tmp_path / "ran").exists() and not os.path.exists(f"/proc/{left.structured['pid']}")

    assert [entry["outcome"] for entry in history(daemon.start())] == ["Stopped"] * 2
    assert agent.call("list_saved_keys").error is None
    assert agent.call("run_command", command="true").error == "no_display"
