"""A newcomer's way from the desktop entry to an allowed action. scripts/test-packages runs it on each package."""

import subprocess

import pytest
from harness.installed import ConfiguredClient, Installed, findings
from harness.panel import Panel
from harness.waiting import wait_until


@pytest.fixture
def newcomer(prefix, desktop, tmp_path):
    env = desktop.env | {"XDG_DATA_DIRS": f"{prefix}/share:/usr/share"}
    with Installed(prefix / "bin/deskgate", tmp_path, env) as installed:
        installed.entry = prefix / "share/applications/org.deskgate.Deskgate.desktop"
        yield installed


def test_from_the_desktop_entry_to_an_allowed_action(newcomer, desktop, user, tmp_path):
    (newcomer.home / ".claude").mkdir()
    desktop.spawn(["gio", "launch", newcomer.entry], newcomer.env)
    page = user.read("Agents can use this desktop's apps", Panel.title)
    assert "Claude Code" in page and "Codex" not in page and "What works" in page
    assert findings(newcomer)[1] == 0

    panel = Panel(user, newcomer).open()
    panel.click("Connect", "Claude Code")
    panel.control("Disconnect", "Claude Code")
    panel.click("Start at login")
    wait_until(lambda: panel.control("Start at login").has("checked"), "the switch to be on")
    panel.close()

    note = tmp_path / "note.txt"
    note.touch()
    desktop.launch(["mousepad", note])
    with ConfiguredClient(newcomer, newcomer.home / ".claude.json") as agent:
        assert "deskgate" not in agent.call("list_apps", installed=True).text.lower()
        actions = [{"action": "type", "text": "It works."}, {"action": "press_key", "keys": "ctrl+s"}]
        call = agent.start("batch", app="Mousepad", actions=actions)
        assert "claude-code" in user.answer("Allow once")
        assert not call.result().error
    wait_until(lambda: note.read_text() == "It works.", "the note to be saved")

    # The next login.
    newcomer.ok("quit")
    desktop.spawn(["gio", "launch", tmp_path / "config/autostart/org.deskgate.Deskgate.desktop"], newcomer.env)
    newcomer.wait_until_up()
    assert not desktop.windows(pid=newcomer.pid)
    Panel(user, newcomer).open().read("Recent")


def test_a_daemon_that_cannot_start_says_why_on_the_desktop(newcomer, tmp_path):
    newcomer.configure("deny_app = []")
    notifier = tmp_path / "notify-send"
    notifier.write_text(f'#!/bin/sh\necho "$3" > {tmp_path}/shown\n')
    notifier.chmod(0o755)
    assert "line 2: there is no key" in newcomer.cli("panel", env={"PATH": str(tmp_path)}).stderr
    assert "line 2: there is no key" in (tmp_path / "shown").read_text()


def test_a_double_click_starts_one_daemon(newcomer, desktop):
    clicks = [subprocess.Popen([newcomer.command, "panel"], env=newcomer.env) for _ in range(2)]
    assert [click.wait(60) for click in clicks] == [0, 0]
    desktop.wait_for_window(Panel.title, newcomer.pid)
    assert len(desktop.windows(Panel.title)) == 1
