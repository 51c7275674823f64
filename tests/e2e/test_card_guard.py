"""Only a person who has had a second to see the card can allow anything."""

import time

import pytest
from harness import posing_click
from harness.user import CARD
from harness.waiting import wait_until

DOUBT = "“Allow once” did not count"


@pytest.fixture
def ask(agent):
    return lambda: agent.start("run_command", command="true")


def ignored_in_the_first_second(user, ask, prepare, provoke):
    """`prepare` gets a card that responds. `provoke` starts a first second and acts in it."""
    for _ in range(10):
        call = ask()
        target = prepare()
        start = time.monotonic()
        provoke(target)
        if time.monotonic() - start < 0.7:
            user.pause()
            assert not call.done()
            assert DOUBT not in user.answer("Deny")
            assert call.result().error == "denied"
            return
        # The machine was too slow for this round to show anything.
        call.cancel()
        user.wait_for_no_card()
    pytest.fail("The machine is too slow to act within a second")


@pytest.mark.parametrize("release", ["at once", "later"])
def test_a_press_on_a_card_that_has_just_come(user, desktop, ask, release):
    """The first card is there to learn where the button will be."""
    first = [ask()]
    user.hands.move(*user.button("Allow once").box.center)
    first[0].cancel()
    user.wait_for_no_card()
    for _ in range(10):
        start = time.monotonic()
        call = ask()
        desktop.wait_for_window(CARD)
        user.hands.xdotool("click" if release == "at once" else "mousedown", 1)
        if time.monotonic() - start < 0.7:
            break
        call.cancel()
        user.wait_for_no_card()
        user.hands.xdotool("mouseup", 1)
    user.button("Allow once")
    user.hands.xdotool("mouseup", 1)
    user.answer("Deny")
    assert call.result().error == "denied"


@pytest.mark.parametrize("compositor", [False, True])
def test_a_click_on_a_card_that_was_just_uncovered(user, desktop, ask, compositor):
    if compositor:
        desktop.spawn(["xcompmgr"])
    cover = desktop.launch(["mousepad"]).window
    desktop.run("wmctrl", "-ir", cover, "-b", "add,above")
    desktop.run("wmctrl", "-ir", cover, "-b", "add,maximized_vert,maximized_horz")

    def cover_it():
        user.hands.move(*user.button("Allow once").box.center)
        desktop.run("xdotool", "windowactivate", "--sync", cover)
        user.pause()

    def uncover_and_click(_):
        desktop.run("xdotool", "windowminimize", "--sync", cover)
        user.hands.xdotool("click", 1)

    ignored_in_the_first_second(user, ask, cover_it, uncover_and_click)


@pytest.mark.parametrize("key", ["Return", "Escape"])
def test_a_key_just_after_the_card_gains_the_focus(user, desktop, ask, key):
    def find_card():
        user.button("Allow once")
        return desktop.wait_for_window(CARD)

    def focus_and_press(card):
        desktop.run("xdotool", "windowactivate", "--sync", card)
        user.hands.press(key)

    ignored_in_the_first_second(user, ask, find_card, focus_and_press)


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
    wait_until(lambda: user.read("--trust-synthetic-input is on", title="deskgate"))
