"""Apps that freeze, exit, open dialogs or have no tree."""

import os
import signal
import time

import pytest
from apps.driving import App, Lab, click, set_value
from harness.waiting import wait_until


@pytest.mark.parametrize("toolkit", ["gtk3", "qt5"])
def test_a_frozen_app_is_unresponsive_and_delays_no_other(lab, toolkit):
    frozen, app = lab(toolkit)
    _, other = lab("gtk4")
    os.kill(frozen.process.pid, signal.SIGSTOP)
    try:
        calls = [app.start("get_state"), app.start("click", name="Count"), app.start("get_state", capture="both")]
        assert "Count" in other.get_state() and not any(call.done() for call in calls)
        assert calls[0].result().error == "unresponsive"
        # They give up together, not each in its turn.
        assert [call.result(timeout=1).error for call in calls] == ["unresponsive"] * 3
    finally:
        os.kill(frozen.process.pid, signal.SIGCONT)
    assert "Counted" not in app.get_state() and frozen.events("clicked") == []


def test_an_app_that_lags_gets_the_right_characters(lab):
    running, app = lab("gtk3", "notes", env={"NO_AT_BRIDGE": "1"}, showing="no accessibility tree")
    running.ask("stall_once(window, 'key-press-event', 2)")
    text = "".join(map(chr, range(0x4E00, 0x4E80)))
    app.type(text=text)
    assert running.ask("widgets['Notes'].get_buffer().props.text") == text


def test_a_drag_lets_go_when_the_app_freezes(lab):
    running, app = lab("gtk3", "canvas")
    running.ask("stall_once(widgets['Canvas'], 'button-press-event', 3)")
    assert "the drag went back" in app.attempt("drag", x=10, y=10, to_x=200, to_y=200).text


def test_a_click_that_opens_a_modal_dialog_is_sent_once(desktop, daemon, agent, user, lab):
    running, app = lab("gtk3")
    count = app.index('button "Count"')
    assert 'Window: "Question"' in app.click(name="Ask")
    assert "in the way" in app.attempt("click", index=count).text

    # The app is still inside the call that opened the dialog. It must take keys even if the daemon dies.
    daemon.kill()
    desktop.activate(desktop.wait_for_window("Question"))
    desktop.person.click(*desktop.box(desktop.wait_for_window("Question")).center)
    desktop.person.press("Escape")
    wait_until(lambda: not desktop.windows("Question"), "the dialog to close")
    assert running.events("clicked") == ["Ask"] and len(running.events("answered")) == 1


@pytest.mark.only_on("x11")
@pytest.mark.parametrize("toolkit", ["qt5", "qt6"])
def test_a_menu_that_was_open_before_the_first_read(desktop, lab, toolkit):
    # A card would close the menu, so an earlier process of the app gets the approval.
    earlier, app = lab(toolkit)
    desktop.end(earlier.process)
    running = Lab(desktop, toolkit)
    desktop.person.click(*running.ask("centre('Basket')"), button=3)
    wait_until(lambda: running.ask("bool(application.activePopupWidget())"), "the menu")
    app.click(name="Rename")
    assert running.wait_for("renamed") == [True]


def test_an_app_that_exits_in_a_batch(lab):
    _, app = lab("gtk3")
    reply = app.attempt("batch", actions=[set_value("First", "a"), click("Quit"), click("Count")])
    assert reply.error in ("not_found", "stale") and "2 of 3 actions were done" in reply.text
    wait_until(lambda: app.attempt("get_state").error == "not_found")


def test_a_click_that_ends_the_app_before_it_answers_is_done(lab):
    running, app = lab("qt6")
    running.ask("bool(window.addToolBar('Tools').addAction('Crash', lambda: __import__('os')._exit(1)))")
    app.showing("Crash")
    reply = app.attempt("click", name="Crash")
    assert not reply.error and reply.text.startswith("Done.")


def test_an_app_with_no_tree_works_by_screenshot(lab):
    running, app = lab("gtk3", "canvas", "keys", env={"NO_AT_BRIDGE": "1"}, showing="no accessibility tree")
    assert "Screenshot: 520 x 420" in app.get_state(capture="image")
    app.click(x=30, y=40)
    app.press_key(keys="f5")
    assert running.events("canvas") == [[30, 40]] and running.events("key") == [0xFFC2]


@pytest.mark.parametrize("program", ["gtk3-widget-factory", "gtk4-widget-factory", "featherpad"])
def test_no_read_crashes_an_app_or_starts_a_screen_reader(desktop, agent, user, program):
    process = desktop.launch([program])
    wait_until(lambda: desktop.focused_window() == process.window, "the window to come forward")
    app = App(agent, program).allowed_by(user)
    for arguments in ({}, {"all": True}, {"query": "a"}, {"capture": "both"}, {"diff": True}):
        assert app.get_state(**arguments)
    time.sleep(0.2)
    assert process.poll() is None
    status = ["gdbus", "call", "--session", "-d", "org.a11y.Bus", "-o", "/org/a11y/bus"]
    answer = desktop.run(*status, "-m", "org.freedesktop.DBus.Properties.GetAll", "org.a11y.Status")
    assert "'IsEnabled': <true>" in answer and "'ScreenReaderEnabled': <false>" in answer
