"""What an agent may not do with apps: each ends in a clear error, with nothing done."""

import json
import subprocess
import time

import pytest
from apps.driving import HERE, PYTHON, App, Lab, click, press, set_value, typing
from harness.daemon import Daemon
from harness.waiting import wait_until


def test_what_is_never_offered_is_unlisted_and_raises_no_card(desktop, daemon, agent, user):
    desktop.launch(["xterm", "-T", "Mousepad", "-class", "Mousepad"])
    desktop.launch(["keepassxc"])
    daemon.ok("panel")
    desktop.wait_for_window(pid=daemon.pid)

    assert agent.call("list_apps").structured == {"apps": []}
    installed = json.dumps(agent.call("list_apps", installed=True).structured).lower()
    assert "mousepad" in installed and not any(name in installed for name in ("xterm", "keepass", "settings"))
    for name in ("xterm", "KeePassXC", "deskgate", "deskgated"):
        for tool in ("get_state", "start_app"):
            assert agent.call(tool, app=name).error == "blocked", (tool, name)
    assert agent.call("get_state", app="Mousepad").error == "not_found"
    assert agent.call("get_state", app=str(daemon.pid)).error == "not_found"
    assert not user.sees_card()


def test_deny_apps(desktop, start_daemon, connect):
    agent = connect(start_daemon('deny_apps = ["GTK3_LAB.py"]'))
    Lab(desktop, "gtk3", "basics")
    assert agent.call("list_apps").structured == {"apps": []}
    assert "deny_apps" in agent.call("get_state", app="gtk3_lab.py").text


def test_another_session_has_neither_the_grant_nor_the_indexes(lab, daemon, agent, connect, user):
    running, app = lab("gtk3")
    count = app.index('button "Count"')
    other = App(connect(daemon, agent.env["DESKGATE_TOKEN"]), app.name)
    assert other.attempt("click", index=count).error == "stale"
    assert user.answering("Deny", other.attempt, "click", name="Count").error == "denied"
    assert other.allowed_by(user).attempt("click", index=count).error == "stale"
    assert running.events("clicked") == []


def test_an_index_is_not_reused_after_a_restart(desktop, daemon, agent, user):
    running = Lab(desktop, "gtk3", "basics")
    app = App(agent, running.name).allowed_by(user, "Always")
    before = app.index('button "Count"')
    daemon.restart()
    assert app.index('text "First"') > before
    assert app.attempt("click", index=before).error == "stale"
    assert running.events("clicked") == []


def test_a_batch_is_checked_whole(lab):
    running, app = lab("gtk3", "basics", "keys")
    for last, code in [
        ({"action": "click"}, "invalid_params"),
        ({"action": "explode"}, "invalid_params"),
        (press("ctrl+nokey"), "invalid_params"),
        (typing("\x1b"), "invalid_params"),
        ({"action": "click", "index": 99999}, "stale"),
        (press("super+l"), "blocked"),
    ]:
        reply = app.attempt("batch", actions=[click("Count"), last])
        assert reply.error == code and "Action 2" in reply.text and "Nothing was done" in reply.text
    assert running.events("clicked") == []

    reply = app.attempt("batch", actions=[click("Count"), set_value("Colour", "Mauve"), click("Count")])
    assert reply.error == "not_found" and "1 of 3 actions were done" in reply.text and '"Green"' in reply.text
    assert running.events("clicked") == ["Count"]


def test_a_batch_is_no_way_round_a_tools_rule(lab, daemon):
    running, app = lab("gtk3")
    daemon.ok("rules", "set", "type", "deny")
    assert app.attempt("batch", actions=[click("Count"), typing("a")]).error == "denied"
    app.do(click("Count"))
    assert running.events("clicked") == ["Count"]


def grab(desktop, *arguments):
    process = desktop.spawn([PYTHON, HERE / "grabber.py", *arguments], stdout=subprocess.PIPE)
    assert process.stdout.readline()
    return process


@pytest.mark.only_on("x11")
def test_global_shortcuts_are_blocked(desktop, lab):
    running, app = lab("gtk3", "basics", "keys")
    claimant = grab(desktop)
    for keys in ("super", "super+d", "alt+tab", "alt+f4", "ctrl+alt+f1", "ctrl+alt+backspace", "a ctrl+j"):
        assert app.attempt("press_key", keys=keys).error == "blocked", keys
    assert running.events("key") == [] and claimant.poll() is None


@pytest.mark.only_on("x11", "gnome", "kde")
def test_a_click_reaches_no_other_window(desktop, lab):
    other = Lab(desktop, "qt5")
    running, app = lab("gtk3", "canvas")
    desktop.move(running.window, 0, 100)
    desktop.move(other.window, 300, 100)
    desktop.keep_above(other.window)

    app.get_state(capture="image")
    for point, cause in [((600, 50), "outside"), ((50, -10), "outside"), ((400, 50), "under another window")]:
        reply = app.attempt("click", x=point[0], y=point[1])
        assert reply.error == "blocked" and cause in reply.text and "Nothing was done" in reply.text
    assert app.attempt("drag", x=50, y=50, to_x=400, to_y=50).error == "blocked"
    app.click(x=50, y=60)
    assert running.events("canvas") == [[50, 60]]


def test_input_is_held_while_any_card_is_up(lab, daemon, connect, user):
    running, app = lab("gtk3", "basics", "keys")
    asking = connect(daemon).start("get_state", app=app.name)
    user.button("Deny")
    held = app.start("press_key", keys="return")
    app.click(name="Count")
    time.sleep(1)
    assert not held.done() and not asking.done() and running.events("key") == []
    user.answer("Deny")
    assert not held.result().error and running.events("key") == [0xFF0D]


@pytest.mark.only_on("x11")
def test_no_key_reaches_a_screen_lock(desktop, lab):
    running, app = lab("gtk3", "basics", "keys")
    locker = grab(desktop, "all")
    assert app.attempt("press_key", keys="a").error == "blocked"
    assert locker.poll() is None and running.events("key") == []


def test_a_secret_in_the_clipboard_blocks_actions(desktop, lab):
    running, app = lab("gtk3")
    manager = Lab(desktop, "qt5")
    # On Wayland, only what the user has just used may copy.
    desktop.person.click(*desktop.box(manager.window).center)
    wait_until(lambda: desktop.focused_window() == manager.window and manager.ask("window.isActiveWindow()"))
    copy = "[(data := Core.QMimeData()).setText('x'), {}, application.clipboard().setMimeData(data)]"
    manager.ask(copy.format("data.setData('x-kde-passwordManagerHint', b'secret')"))
    assert app.attempt("press_key", keys="ctrl+v").error == "blocked"
    assert app.attempt("click", name="Count").error == "blocked"
    assert "Count" in app.get_state()
    manager.ask(copy.format("None"))
    assert 'text "First" = "x"' in app.do(click("First"), press("ctrl+v"))


def test_the_log_has_lengths_and_no_text(lab, daemon):
    _, app = lab("gtk3")
    app.do(set_value("First", "alpha-secret"), typing("beta-secret", "Second"), press("z q x"))
    started, ended = daemon.audit()[-2:]
    assert (started["outcome"], ended["outcome"], ended["target"]) == ("started", "ok", "gtk3_lab.py")
    assert ended["details"] == {"actions": 3, "text_length": 23}
    assert "secret" not in json.dumps(daemon.audit())


@pytest.mark.parametrize("env", [{}, {"DISPLAY": "/nonexistent:0"}])
def test_with_no_display(tmp_path, connect, env):
    with Daemon(tmp_path, env) as daemon:
        agent = connect(daemon)
        assert agent.call("list_apps").error == "no_display"
        assert agent.call("click", app="mousepad", x=1, y=1).error == "no_display"
