"""Recordings, and the panel's pages for the system."""

import os

from harness.panel import Panel
from harness.waiting import wait_until

HOG = """
import os, sys
open("/proc/self/comm", "w").write("hog")
memory = b"x" * 900_000_000
with open(sys.argv[1], "wb") as file:
    print(flush=True)
    while True:
        os.pwrite(file.fileno(), memory[:4_000_000], 0)
        os.fsync(file.fileno())
        sum(range(3_000_000))
"""


def test_a_recording_names_the_culprit_and_outlasts_the_daemon(daemon, user, connect, read, allow, spawn, tmp_path):
    hog = spawn("/usr/bin/python3", "-c", HOG, tmp_path / "churn")
    hog.stdout.readline()
    reply = allow("start_recording", seconds=600)
    assert "10 min" in reply.card and "CPU, memory and disk" in reply.card
    wait_until(lambda: read("get_recording", id=1)["samples"] >= 2, "two samples")
    daemon.kill()

    summary = connect(daemon.start()).call("get_recording", id=1).structured
    assert summary["state"] == "interrupted"
    for metric in ("cpu", "memory", "disk"):
        assert hog.pid in [process["pid"] for process in summary[metric]["peaks"][0]["processes"]], metric
    page = Panel(user, daemon).open().turn_to("Recordings").read("Average")
    assert "Chart of CPU" in page and "hog 9" in page and "Interrupted" in page


def test_the_user_starts_a_recording_and_an_agent_stops_it(daemon, user, agent, allow):
    panel = Panel(user, daemon).open().turn_to("Recordings")
    panel.click("5 min")
    panel.read("A recording is running")
    assert agent.call("start_recording").error == "busy"
    reply = allow("stop_recording")
    assert "The panel" in reply.card and reply.structured["state"] == "stopped"
    panel.read("Stopped")


def test_the_panel_shows_health_and_storage(daemon, user):
    film = daemon.home / "Videos/trips/alps.mkv"
    film.parent.mkdir(parents=True)
    film.write_bytes(os.urandom(3_000_000))
    panel = Panel(user, daemon).open()
    assert "Chart of Memory" in panel.turn_to("Health").read("Using the most memory")
    assert "3.0 MB in " in panel.turn_to("Storage").read("Videos/trips/alps.mkv")
    panel.click("Look inside", "Videos")
    panel.control("Look inside", "trips")
    panel.click("Back")
    panel.control("Look inside", "Videos")
