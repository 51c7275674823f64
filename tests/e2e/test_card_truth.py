"""The card tells the truth: outside text stays text, and none of it can push anything out of sight."""

import pytest
from harness.user import CARD

# Each trick, and how the card must spell it.
TRICKS = {
    "\n" * 200: "⟨200 × \\n⟩",
    " " * 200: "⟨200 spaces⟩",
    "\u202e": "⟨\\u202E⟩",
    "\u200b": "⟨\\u200B⟩",
    "\x1b[2K": "[2K",
    "<b hidden>&amp;</b>": "<b hidden>&amp;</b>",
}


def assert_all_in_sight(user, desktop):
    """Every element lies inside the window, and the window inside the screen."""
    user.button("Deny" if "Deny" in user.buttons() else "Decline")
    assert "Scroll to the end" not in user.read()
    window = user.reader.window(CARD)
    frame = window.box
    assert frame.y >= 0 and frame.y + frame.height <= desktop.size[1]
    for element in window.walk():
        box = element.box
        assert frame.x <= box.x and box.x + box.width <= frame.x + frame.width, element.name
        assert frame.y <= box.y and box.y + box.height <= frame.y + frame.height, element.name


def assert_spelled_out(text, tricks):
    for trick in tricks:
        assert TRICKS[trick] in text
    assert not set(text) & set("\u202e\u200b\x1b") and "\n\n" not in text and "    " not in text


def test_tricks_in_a_command_are_spelled_out_and_its_bytes_run(user, desktop, agent, tmp_path):
    payload = "|".join(TRICKS)
    call = agent.start("run_command", command=f"printf %s '{payload}' > out; echo the-end", cwd=str(tmp_path))
    assert_spelled_out(user.read("echo the-end"), TRICKS)
    assert_all_in_sight(user, desktop)
    user.answer("Allow once")
    assert call.result().structured["stdout"] == "the-end\n"
    assert (tmp_path / "out").read_bytes() == payload.encode()


def test_tricks_in_a_folder(user, desktop, agent, tmp_path):
    folder = tmp_path.joinpath(*(f"a{trick}z" for trick in TRICKS), "the-end")
    folder.mkdir(parents=True)
    agent.start("run_command", command="true", cwd=str(folder))
    assert_spelled_out(user.read("the-end"), TRICKS)
    assert_all_in_sight(user, desktop)


def test_tricks_in_a_reason(user, desktop, daemon, agent):
    daemon.ok("rules", "set", "run_command", "deny")
    agent.start("request_rule", tool="run_command", rule="ask", reason="|".join(TRICKS) + " the-end")
    assert_spelled_out(user.read("the-end"), TRICKS)
    assert_all_in_sight(user, desktop)


@pytest.mark.parametrize("tricks", [list(TRICKS)[2:], list(TRICKS)[:2]], ids=["escapes", "padding"])
def test_tricks_in_a_clients_name(user, desktop, daemon, connect, tricks):
    connect(daemon, name="name" + "|".join(tricks) + "\nAsked by root").start("run_command", command="true")
    text = user.read("Reported client (not verified)\nname")
    # A name is cut short, so its padding is counted only in part.
    assert_spelled_out(text, [trick for trick in tricks if len(trick) < 200])
    assert "\nAsked by root" not in text
    assert_all_in_sight(user, desktop)


def test_a_long_word_wraps(user, desktop, agent):
    agent.start("run_command", command="x" * 600)
    assert_all_in_sight(user, desktop)
    assert user.element("x" * 600).box.height > 8 * user.element("Asked by").box.height


def test_a_command_longer_than_the_screen_must_be_scrolled_through(user, agent):
    command = "".join(f"echo line {number}\n" for number in range(150))
    call = agent.start("run_command", command=command)
    assert "echo line 149" in user.read("Scroll to the end")
    user.focus_card()
    user.pause()
    user.hands.press("Return")
    user.hands.click(*user.element("Allow once").box.center)
    user.pause()
    assert not call.done()

    user.scroll_through()
    user.answer("Allow once")
    assert call.result().structured["stdout"].endswith("line 149\n")


def test_a_folder_swapped_for_a_link_is_stale(user, agent, tmp_path):
    shown, other = tmp_path / "shown", tmp_path / "other"
    shown.mkdir()
    other.mkdir()
    call = agent.start("run_command", command="touch ran", cwd=str(shown))
    user.read(str(shown))
    shown.rename(tmp_path / "moved")
    shown.symlink_to(other)
    user.answer("Allow once")
    assert call.result().error == "stale"
    assert not list(tmp_path.glob("*/ran"))
