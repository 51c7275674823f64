"""The agent shares the desktop with a person."""

import threading

from apps.driving import Lab, click, press, set_value
from harness.waiting import wait_until


def test_the_pointer_and_the_focus_end_where_they_were(desktop, lab):
    running, app = lab("gtk3")
    own = Lab(desktop, "qt5")
    desktop.move(own.window, 900, 50)
    desktop.person.click(*desktop.box(own.window).center)
    wait_until(lambda: desktop.focused_window() == own.window)
    before = desktop.pointer(), own.window
    running.ask("window.connect('focus-in-event', lambda *_: record('focused'))")

    app.do(set_value("First", "a"), set_value("Agree", True), set_value("Colour", "Blue"), click("Count"))
    assert running.events("focused") == []
    app.do(click("Second"), press("x"), click("First", count=2), press("y"))
    # sway tells of the focus again when it gains a keyboard.
    assert running.events("focused") == [True] * (2 if desktop.name == "sway" else 1)
    assert (desktop.pointer(), desktop.focused_window()) == before

    # An open menu keeps the focus until it closes.
    assert "Select All" in app.click(name="First", button="right")
    app.press_key(keys="escape")
    assert (desktop.pointer(), desktop.focused_window()) == before
    app.do(click("Ask"))
    assert desktop.focused_window() == own.window


def test_the_agent_waits_for_the_user_and_then_gives_up(desktop, lab):
    running, app = lab("gtk3", "basics", "keys")
    own = Lab(desktop, "qt5")
    desktop.person.click(*desktop.box(own.window).center)
    done = threading.Event()

    def keep_typing():
        while not done.is_set():
            desktop.person.type("abcdefgh")

    typist = threading.Thread(target=keep_typing)
    typist.start()
    try:
        assert app.attempt("press_key", keys="f5").error == "user_active"
        waiting = app.start("press_key", keys="f6")
        app.click(name="Count")
        assert not waiting.done()
    finally:
        done.set()
        typist.join()
    assert not waiting.result().error
    assert running.events("key") == [0xFFC3]
