"""The panel and the tray icon."""

import contextlib
import json
import subprocess
import sys
import time

import dbus
import pytest
from harness import tray_watcher
from harness.panel import PAGES, Panel, fill_history
from harness.waiting import wait_until, within_a_second

READ = "list_saved_keys"


@pytest.fixture
def panel(user, daemon):
    return Panel(user, daemon).open().turn_to("Activity")


def error_of_read(client):
    return client.call(READ).error


def test_every_page_is_reached_by_keyboard_and_read_by_a_screen_reader(user, panel):
    user.read("No agent is connected.", panel.title)
    for page in PAGES[1:]:
        user.hands.press("Down")
        user.element(page, "label", panel.title)
    assert all(element.name for element in panel.window.walk() if element.role in ("push button", "check box"))
    user.hands.press("Escape")
    wait_until(lambda: not user.desktop.windows(panel.title), "the panel to close")


def test_switches_work_by_keyboard_and_outlast_a_restart(user, daemon, panel, agent):
    panel.turn_to("Settings")
    switch = panel.control("Let agents use this computer")
    user.hands.press("Tab", "Tab", "Tab")
    wait_until(lambda: switch.has("focused"), "the switch to have the focus")
    user.hands.press("space")
    panel.read("Turned off")
    assert error_of_read(agent) == "disabled"

    user.pause()
    user.hands.press("space")
    wait_until(lambda: switch.has("checked"), "the switch to be on")
    assert error_of_read(agent) is None

    user.hands.press("Tab", "space")
    wait_until(lambda: not panel.control("Files").has("checked"), "Files to be off")
    daemon.restart()
    panel.open().turn_to("Settings")
    assert not panel.control("Files").has("checked")


def test_stop_ends_a_sessions_calls_and_marks_its_caller(user, daemon, panel, agent):
    call = agent.start("run_command", command="sleep 600")
    user.answer("Allow once")
    panel.read("Run a command")
    panel.click("Stop", "agent")
    assert call.result().error == "stopped"
    assert error_of_read(agent) == "stopped"
    panel.read("Stopped")
    panel.turn_to("Callers")
    panel.read("Stopped: asks until you next allow it")


def test_a_busy_agent_cannot_shake_off_a_click_on_stop(user, panel, agent):
    agent.call(READ)
    panel.read(READ)
    user.hands.move(*panel.control("Stop", "agent").box.center)
    user.hands.xdotool("mousedown", 1)
    agent.call("no_such_tool")
    panel.read("no_such_tool")
    user.hands.xdotool("mouseup", 1)
    wait_until(lambda: error_of_read(agent) == "stopped", "the session to stop")


def test_a_double_click_on_pause_all_does_not_resume(user, panel, agent):
    user.pause()
    user.hands.move(*panel.control("Pause all").box.center)
    user.hands.xdotool("click", "--repeat", 2, "--delay", 250, 1)
    panel.read("Paused")
    assert error_of_read(agent) == "paused"

    panel.loosen("Resume")
    panel.control("Pause all")
    assert error_of_read(agent) is None


@pytest.mark.parametrize("how", ["xtest", "accessibility"])
def test_a_program_can_tighten_but_its_loosening_goes_on_a_card(user, desktop, panel, agent, how):
    def press(name):
        control = panel.reveal(name, READ)
        desktop.impostor.click(*control.box.center) if how == "xtest" else control.do_action()

    panel.turn_to("Tool rules")
    press("Deny")
    wait_until(lambda: error_of_read(agent) == "denied", "the rule to tighten")
    user.pause()
    press("Allow")
    assert READ in user.answer("Decline")
    assert error_of_read(agent) == "denied"
    assert panel.control("Deny", READ).has("checked") and not panel.control("Allow", READ).has("checked")

    user.wait_for_no_card()
    user.pause()
    press("Allow")
    user.answer("Accept")
    wait_until(lambda: error_of_read(agent) is None, "the rule to loosen")


def test_a_panel_that_has_just_opened_ignores_a_loosening_click(user, desktop, daemon, panel, agent):
    for timer in within_a_second():
        daemon.ok("pause")
        user.hands.move(*panel.control("Resume").box.center)
        panel.close()
        with timer:
            daemon.ok("panel")
            desktop.wait_for_window(panel.title)
            user.hands.xdotool("click", 1)
    panel.read("Try again")
    assert error_of_read(agent) == "paused"


@pytest.mark.parametrize("answer", ["Always", "Always deny"])
def test_forget_makes_it_ask_again(user, daemon, agent, answer):
    daemon.ok("rules", "set", READ, "ask")
    user.answering(answer, agent.call, READ)
    panel = Panel(user, daemon).open().turn_to("Apps")
    panel.read("For agent")
    panel.loosen("Forget")
    wait_until(lambda: "For agent" not in panel.read(), "the row to go")
    assert user.answering("Deny", agent.call, READ).error == "denied"


def test_a_caller_is_trusted_by_a_click_and_revoked_by_two(panel, agent):
    panel.turn_to("Callers")
    panel.loosen("Trusted to ask", "agent")
    wait_until(lambda: panel.control("Trusted to ask", "agent").has("checked"), "the switch to be on")
    panel.click("Revoke", "agent")
    panel.control("Revoke for good?", "agent")
    assert error_of_read(agent) is None
    panel.click("Revoke for good?", "agent")
    wait_until(lambda: error_of_read(agent) == "unauthorized", "the token to be revoked")


def test_the_level_tightens_at_once_and_loosens_by_a_click(daemon, panel):
    panel.turn_to("Settings")
    panel.click("Strict")
    wait_until(lambda: "strict" in daemon.ok("level"), "the strict level")
    panel.loosen("Standard")
    wait_until(lambda: "standard" in daemon.ok("level"), "the standard level")


def test_a_key_is_set_and_removed(desktop, daemon, panel):
    desktop.start_keyring()
    daemon.ok("keys", "add", "weather", "--origin", "https://api.example.com", input="secret-value-123")
    panel.turn_to("Keys")
    assert "secret-value" not in panel.read("https://api.example.com")
    panel.click("Password", "weather")
    wait_until(lambda: "password" in daemon.ok("keys", "list"), "the key's new setting")
    panel.click("Remove", "weather")
    panel.click("Remove for good?", "weather")
    panel.read("No keys yet")
    assert json.loads(daemon.ok("keys", "list", "--json")) == []


def test_history_turns_pages_and_spells_tricks_out(user, daemon):
    targets = [f"entry {number}." for number in range(100_000)] + ["a\u202e<b>b</b>" + "\n" * 200 + "x" * 400 + "end"]
    fill_history(daemon, targets)
    panel = Panel(user, daemon).open().turn_to("History")
    assert "a⟨\\u202E⟩<b>b</b>⟨200 × \\n⟩x" in panel.read("entry 99976.")
    panel.click("Show all")
    panel.read("xend")
    panel.control("Older").do_action()
    assert "entry 99976." not in panel.read("entry 99975.")
    panel.control("Newer").do_action()
    panel.read("entry 99999.")


def test_the_tray_icon_shows_the_state_and_opens_the_panel(user, desktop, daemon, agent):
    # The tray comes after the daemon, as it may at login.
    desktop.spawn(["trayer", "--edge", "top", "--align", "left", "--widthtype", "request", "--height", "32"])

    def wait_for_color(name, test):
        wait_until(lambda: test(*desktop.screenshot().getpixel((5, 16))), f"a {name} icon")

    wait_for_color("blue", lambda red, green, blue: blue > red + 100)
    agent.start("run_command", command="sleep 600")
    wait_for_color("orange", lambda red, green, blue: red > blue + 100)
    user.answer("Allow once")
    wait_for_color("green", lambda red, green, blue: green > max(red, blue) + 30)
    daemon.ok("pause")
    wait_for_color("grey", lambda *color: 80 < min(color) <= max(color) < 150)
    user.hands.click(16, 16)
    user.read("Paused", Panel.title)


def test_the_trays_menu_pauses_at_once_and_resumes_on_a_card(user, desktop, start_daemon, connect):
    watcher = desktop.spawn([sys.executable, "-I", tray_watcher.__file__], stdout=subprocess.PIPE, text=True)
    desktop.wait_for_service(tray_watcher.NAME)
    daemon = start_daemon()
    agent = connect(daemon)
    icon = watcher.stdout.readline().strip()
    with contextlib.closing(dbus.bus.BusConnection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])) as bus:
        menu = dbus.Interface(bus.get_object(icon, "/MenuBar"), "com.canonical.dbusmenu")

        def press(label):
            def find():
                return next((item for item, says, _ in menu.GetLayout(0, 1, [])[1][2] if says["label"] == label), None)

            menu.Event(wait_until(find, f"the item {label!r}"), "clicked", "", 0)

        assert bus.get_object(icon, "/StatusNotifierItem").Get("org.kde.StatusNotifierItem", "IconPixmap")
        press("Pause all")
        wait_until(lambda: error_of_read(agent) == "paused", "the pause")
        press("Resume")
        user.read("Resume all agents")
        assert error_of_read(agent) == "paused"
        user.answer("Accept")
        wait_until(lambda: error_of_read(agent) is None, "the pause to end")
        with contextlib.suppress(dbus.DBusException):
            press("Quit")
        assert daemon.process.wait(30) == 0


def test_an_idle_daemon_is_small_and_never_wakes(user, start_daemon, connect):
    daemon = start_daemon(env={"XDG_CURRENT_DESKTOP": "GNOME"})

    def status(name):
        with open(f"/proc/{daemon.pid}/status") as lines:
            return next(int(line.split()[1]) for line in lines if line.startswith(name))

    def sleeps_for_two_seconds():
        before = status("voluntary_ctxt_switches")
        time.sleep(2)
        return status("voluntary_ctxt_switches") == before

    assert status("VmRSS") < 60 * 1024
    user.answering("Deny", connect(daemon).call, "run_command", command="true")
    Panel(user, daemon).open().close()
    wait_until(sleeps_for_two_seconds, "the main thread to sleep")
