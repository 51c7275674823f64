"""The demo, on a virtual desktop of its own and on the user's."""

import subprocess
import sys

from harness.daemon import DESKGATE, REPOSITORY

DEMO = [sys.executable, REPOSITORY / "scripts/lib/demo.py"]
ENV = {"PYTHONPATH": str(REPOSITORY / "tests/e2e"), "DESKGATE_BUILD": str(DESKGATE.parent)}


def start(desktop, *arguments):
    return desktop.spawn([*DEMO, *arguments], ENV, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_with_no_display_it_plays_the_click_and_saves_pictures(desktop, tmp_path):
    assert "Mousepad saved this:\nShopping list" in start(desktop, "virtual", tmp_path).communicate(timeout=120)[0]
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["card.png", "result.png"]


def test_it_runs_beside_the_users_own_daemon(desktop, user, daemon):
    demo = desktop.spawn([*DEMO, "here"], daemon.env | ENV, stdout=subprocess.PIPE, text=True)
    user.answer("Allow once")
    assert "Mousepad saved this:\nShopping list" in demo.communicate(timeout=120)[0]
    assert daemon.audit() == [] and not list(daemon.home.rglob("*mousepad*"))
    assert not desktop.windows()


def test_it_keeps_away_from_the_users_own_mousepad(desktop):
    desktop.launch(["mousepad"])
    demo = start(desktop, "here")
    assert "Mousepad is open" in demo.communicate(timeout=120)[0]
    assert demo.returncode == 1
