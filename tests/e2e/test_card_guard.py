"""Only a person who has had a second to see the card can allow anything."""

import pytest
from harness import posing_click
from harness.user import CARD
from harness.waiting import within_a_second

DOUBT = "“Allow once” did not count"


@pytest.fixture
def ask(agent):
    return lambda: agent.start("run_command", command="true")


def assert_only_a_later_one_counts(user, call, *same_input, error=None):
    user.pause()
    assert not call.done() and DOUBT not in user.read()
    user.hands.xdotool(*same_input)
    assert call.result().error == error


@pytest.mark.parametrize("press", ["click", "mousedown"])
def test_a_press_on_a_card_that_has_just_come(user, desktop, ask, press):
    """Each round's card stands where the one before it did."""
    call = ask()
    user.hands.move(*user.button("Allow once").box.center)
    for timer in within_a_second():
        call.cancel()
        user.wait_for_no_card()
        user.hands.xdotool("mouseup", 1)
        with timer:
            call = ask()
            desktop.wait_for_window(CARD)
            user.hands.xdotool(press, 1)
    user.button("Allow once")
    user.hands.xdotool("mouseup", 1)
    assert_only_a_later_one_counts(user, call, "click", 1)


@pytest.mark.parametrize("compositor", [False, True])
def test_a_click_on_a_card_that_was_just_uncovered(user, desktop, ask, compositor):
    if compositor:
        desktop.spawn(["xcompmgr"])
    cover = desktop.launch(["mousepad"]).window
    desktop.run("wmctrl", "-ir", cover, "-b", "add,above")
    desktop.run("wmctrl", "-ir", cover, "-b", "add,maximized_vert,maximized_horz")
    for timer in within_a_second():
        call = ask()
        user.hands.move(*user.button("Allow once").box.center)
        desktop.run("xdotool", "windowactivate", "--sync", cover)
        user.pause()
        with timer:
            desktop.run("xdotool", "windowminimize", "--sync", cover)
            user.hands.xdotool("click", 1)
        if timer.too_slow:
            call.cancel()
            user.wait_for_no_card()
    assert_only_a_later_one_counts(user, call, "click", 1)


@pytest.mark.parametrize("key, error", [("Return", None), ("Escape", "denied")])
def test_a_key_just_after_the_card_gains_the_focus(user, desktop, ask, key, error):
    for timer in within_a_second():
        call = ask()
        user.button("Allow once")
        card = desktop.wait_for_window(CARD)
        with timer:
            desktop.run("xdotool", "windowactivate", "--sync", card)
            user.hands.press(key)
        if timer.too_slow:
            call.cancel()
            user.wait_for_no_card()
    assert_only_a_later_one_counts(user, call, "key", key, error=error)


def xtest_click(user, desktop):
    desktop.impostor.click(*user.button("Allow once").box.center)


def xtest_key(user, desktop):
    user.focus_card()
    user.pause()
    desktop.impostor.press("Return")


def xtest_click_posing_as_the_mouse(user, desktop):
    desktop.impostor.move(*user.button("Allow once").box.center)
    user.pause()
    assert desktop.spawn(["/usr/bin/python3", "-I", posing_click.__file__]).wait() == 0


def sent_click_while_the_person_types(user, desktop):
    desktop.impostor.move(*user.button("Allow once").box.center)
    card = desktop.wait_for_window(CARD)
    user.pause()
    user.hands.press("shift")
    desktop.impostor.xdotool("click", "--window", card, 1)


def accessibility_action_while_the_person_types(user, desktop):
    button = user.button("Allow once")
    user.hands.press("shift")
    assert button.do_action()


@pytest.mark.parametrize(
    "impostor",
    [
        xtest_click,
        xtest_key,
        xtest_click_posing_as_the_mouse,
        sent_click_while_the_person_types,
        accessibility_action_while_the_person_types,
    ],
)
def test_a_programs_allow_does_not_count_and_the_persons_still_does(user, desktop, ask, impostor):
    call = ask()
    impostor(user, desktop)
    assert "--trust-synthetic-input" in user.read(DOUBT)
    assert "Use password" in user.buttons()
    assert not call.done()
    user.answer("Allow once")
    assert call.result().error is None


def test_a_program_may_deny(user, ask):
    call = ask()
    user.button("Deny").do_action()
    assert call.result().error == "denied"


def test_the_password_route_refuses_with_no_polkit(user, desktop, ask):
    call = ask()
    xtest_click(user, desktop)
    desktop.impostor.click(*user.button("Use password").box.center)
    assert call.result().error == "denied"


def test_the_password_confirms_only_the_answer_that_the_card_names(user, desktop, daemon, agent):
    daemon.ok("rules", "set", "list_saved_keys", "ask")
    agent.start("list_saved_keys")
    xtest_click(user, desktop)
    user.read(DOUBT)
    user.button("Always").do_action()
    assert DOUBT not in user.read("“Always” did not count")


def test_synthetic_input_counts_when_it_is_trusted(user, desktop, start_daemon, connect):
    daemon = start_daemon(args=["--trust-synthetic-input"])
    call = connect(daemon).start("run_command", command="true")
    user.read("--trust-synthetic-input is on")
    xtest_click(user, desktop)
    assert call.result().error is None
    daemon.ok("panel")
    user.read("--trust-synthetic-input is on", title="deskgate")
