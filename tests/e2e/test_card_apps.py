"""What the user sees while an agent asks for an app and operates it."""

import pytest
from harness.waiting import wait_until

APP = "org.xfce.mousepad"
STRIP = "Agent at work"


@pytest.fixture
def editor(desktop):
    window = desktop.launch(["mousepad"]).window
    wait_until(lambda: desktop.focused_window() == window, "the editor to have the focus")
    return window


def test_an_apps_card_says_what_an_allow_means(user, editor, agent):
    agent.start("press_key", app=APP, keys="ctrl+s")
    text = user.read("Use Mousepad")
    for expected in (APP, "Publisher", "ctrl+s", "opening and saving your files"):
        assert expected in text


def test_requests_for_one_app_share_a_card_and_each_restarts_its_first_second(user, editor, agent):
    first = agent.start("get_state", app=APP)
    user.hands.move(*user.button("Allow once").box.center)
    user.hands.xdotool("mousedown", 1)
    second = agent.start("press_key", app=APP, keys="ctrl+a")
    assert "more waiting" not in user.read("ctrl+a")
    user.hands.move(*user.button("Allow once").box.center)
    user.hands.xdotool("mouseup", 1)
    user.pause()
    assert not first.done()

    user.answer("Allow once")
    assert (first.result().error, second.result().error) == (None, None)


def test_details_fold_after_twelve_lines(user, editor, agent):
    actions = [{"action": "wait_for", "text": f"step {number}."} for number in range(1, 16)]
    agent.start("batch", app=APP, actions=actions)
    assert "step 13." not in user.read("step 12.")
    user.hands.click(*user.button("and 3 more").box.center)
    user.read("step 15.")


def test_the_strip_names_both_keeps_out_of_the_way_and_stops(user, desktop, editor, agent):
    call = agent.start("wait_for", app=APP, text="what never comes", timeout_sec=60)
    user.answer("This session")
    user.read("agent is using Mousepad", STRIP)
    box = user.reader.window(STRIP).box
    assert box.y == 0 and box.height <= 30 and box.width <= 400
    wait_until(lambda: desktop.focused_window() == editor, "the editor to have the focus back")

    user.hands.click(*user.button("Stop", STRIP).box.center)
    assert call.result().error == "stopped"
    wait_until(lambda: not user.reader.window(STRIP), "the strip to go")
    assert desktop.focused_window() == editor


def test_the_strip_goes_soon_after_the_last_call(user, editor, agent):
    user.answering("Allow once", agent.call, "get_state", app=APP)
    user.read("agent is using Mousepad", STRIP)
    wait_until(lambda: not user.reader.window(STRIP), "the strip to go")
