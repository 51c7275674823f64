"""The card: its answers, its queue, and what it says."""

import pytest
from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.polkit import Polkit
from harness.user import CARD
from harness.waiting import wait_until

READ = "list_saved_keys"


@pytest.fixture
def asked(daemon, agent):
    """An agent whose reads raise a card with all five answers."""
    daemon.ok("rules", "set", READ, "ask")
    return agent


def asks_again(user, client):
    call = client.start(READ)
    if not user.is_asked_by(call):
        return False
    call.cancel()
    user.wait_for_no_card()
    return True


@pytest.mark.parametrize(
    "answer, error, asks_this_session, asks_next_session",
    [
        ("Deny", "denied", True, True),
        ("Allow once", None, True, True),
        ("This session", None, False, True),
        ("Always", None, False, False),
        ("Always deny", "denied", False, False),
    ],
)
def test_each_answer_lasts_as_long_as_it_says(
    user, daemon, connect, answer, error, asks_this_session, asks_next_session
):
    daemon.ok("rules", "set", READ, "ask")
    token = daemon.token("agent")
    agent = connect(daemon, token)
    assert user.answering(answer, agent.call, READ).error == error
    assert asks_again(user, agent) == asks_this_session

    daemon.restart()
    later = connect(daemon, token)
    assert asks_again(user, later) == asks_next_session
    if not asks_next_session:
        assert later.call(READ).error == error


def test_a_screen_reader_gets_all_of_it(user, desktop, daemon, asked):
    asked.start(READ)
    lines = user.read().splitlines()
    facts = dict(zip(lines, lines[1:]))
    assert facts["Asked by"] == "agent"
    assert facts["Reported client (not verified)"].startswith("test-client")
    assert facts["Why it asks"] == "The tool's rule is ask"
    assert "Process" in facts
    assert "An agent’s tools cannot answer this card." in lines
    assert lines[-1].endswith(" left")
    assert user.buttons() == ["Deny", "Always deny", "Always", "This session", "Allow once"]
    assert user.reader.window(CARD).description.startswith("agent asks: ")

    window = desktop.wait_for_window(CARD, daemon.pid)
    assert "_NET_WM_STATE_ABOVE" in desktop.run("xprop", "-id", window, "_NET_WM_STATE")


def test_an_unidentified_program_is_never_offered_always(user, daemon):
    request = daemon.request("POST", f"/v1/tools/{READ}", {}, token="")
    assert "An unidentified program on this computer" in user.read()
    assert "Always" not in user.buttons()
    request.close()
    user.wait_for_no_card()


def test_closing_it_is_deny(user, desktop, asked):
    call = asked.start(READ)
    desktop.run("wmctrl", "-ic", desktop.wait_for_window(CARD))
    assert call.result().error == "denied"
    user.wait_for_no_card()


def test_it_expires(user, start_daemon, connect, tmp_path):
    daemon = start_daemon("approval_timeout_sec = 3")
    call = connect(daemon).start("run_command", command=f"touch {tmp_path}/ran")
    assert call.result().error == "expired"
    user.wait_for_no_card()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("leave", ["cancel", "kill"])
def test_a_click_that_ends_after_the_caller_left_does_nothing(user, daemon, agent, connect, tmp_path, leave):
    first = agent.start("run_command", command=f"touch {tmp_path}/first")
    user.hands.move(*user.button("Allow once").box.center)
    second = connect(daemon).start("run_command", command=f"touch {tmp_path}/other")
    user.read("1 more waiting")
    user.hands.xdotool("mousedown", 1)
    first.cancel() if leave == "cancel" else agent.kill()

    # The next card has taken its place, with the same button under the pointer.
    user.read(f"{tmp_path}/other")
    user.button("Allow once")
    user.hands.xdotool("mouseup", 1)
    user.answer("Deny")
    assert second.result().error == "denied"
    assert not (tmp_path / "first").exists() and not (tmp_path / "other").exists()


def test_cards_that_change_under_a_hail_of_clicks_allow_nothing_and_break_nothing(user, desktop, daemon, agent):
    first = agent.start("run_command", command="true")
    user.hands.move(*user.button("Allow once").box.center)
    first.cancel()
    user.wait_for_no_card()
    for _ in range(40):
        call = agent.start("run_command", command="true")
        user.hands.xdotool("mouseup", 1, "click", "--repeat", 3, "--delay", 5, 1, "key", "Return", "mousedown", 1)
        call.cancel()
    user.hands.xdotool("mouseup", 1)
    assert "allow_once" not in [line["decision"] for line in daemon.audit()]

    agent.start("run_command", command="echo last")
    user.read("echo last")
    daemon.ok("panel")
    desktop.wait_for_window("deskgate")
    daemon.stop()
    assert daemon.process.returncode == 0


def test_cards_come_in_order_and_the_ninth_is_busy(user, agent):
    calls = []
    for number in range(8):
        calls.append(agent.start("run_command", command=f"echo number {number}"))
        user.read(f"{number} more waiting" if number else "echo number 0")
    assert agent.call("run_command", command="echo too many").error == "busy"

    assert "echo number 0" in user.answer("Allow once")
    assert calls[0].result().structured["stdout"] == "number 0\n"
    assert "echo number 1" in user.read("6 more waiting")
    assert not any(call.done() for call in calls[1:])


def test_it_leaves_the_keyboard_where_it_was(user, desktop, agent):
    editor = desktop.launch(["mousepad"])
    wait_until(lambda: desktop.focused_window() == editor.window, "the editor to have the focus")
    for _ in range(2):
        call = agent.start("run_command", command="true")
        user.button("Allow once")
        user.hands.press("Return")
        assert desktop.focused_window() == editor.window
        user.answer("Deny")
        assert call.result().error == "denied"
        user.wait_for_no_card()


@pytest.mark.parametrize(
    "keys, error", [("Return", None), ("Escape", "denied"), ("Tab Return", "denied"), ("Tab space", "denied")]
)
def test_keys_answer_once_it_has_the_focus(user, agent, keys, error):
    call = agent.start("run_command", command="true")
    user.focus_card()
    user.pause()
    user.hands.press(*keys.split())
    assert call.result().error == error


def test_it_makes_way_for_the_password_dialog(user, desktop, start_daemon, connect):
    def top_window():
        return int(desktop.run("xprop", "-root", "_NET_CLIENT_LIST_STACKING").split()[-1], 16)

    other = desktop.launch(["mousepad"]).window
    with Polkit() as polkit:
        daemon = start_daemon(env=polkit.env)
        daemon.ok("level", "strict")
        polkit.dialog(daemon.pid, dismiss=False)
        agent = connect(daemon)
        first = agent.start("run_command", command="echo first")
        assert "will ask for your password" in user.answer("Allow once")
        user.read("Waiting for your password")
        wait_until(lambda: top_window() == other, "the card to go behind")

        agent.start("run_command", command="echo second")
        user.read("1 more waiting")
        first.cancel()
        user.read("echo second")
        card = desktop.wait_for_window(CARD)
        wait_until(lambda: top_window() == card, "the next card to come in front")
        assert "_NET_WM_STATE_ABOVE" in desktop.run("xprop", "-id", card, "_NET_WM_STATE")


def test_it_appears_on_the_monitor_with_the_pointer(tmp_path):
    with Desktop((800, 700), monitors=2) as desktop, Daemon(tmp_path, desktop.env) as daemon:
        desktop.person.move(1200, 300)
        wait_until(lambda: desktop.pointer() == (1200, 300), "the pointer to move")
        request = daemon.request("POST", f"/v1/tools/{READ}", {}, token="")
        box = desktop.box(desktop.wait_for_window(CARD))
        request.close()
        assert 800 < box.x and box.x + box.width < 1600


def test_it_follows_the_desktops_light_and_dark(user, desktop, start_daemon, connect):
    def is_dark():
        corner = desktop.screenshot(box=desktop.box(desktop.wait_for_window(CARD))).getpixel((4, 4))
        return max(corner) < 128

    desktop.start_settings_portal()
    desktop.prefer("dark")
    connect(start_daemon()).start("run_command", command="true")
    wait_until(is_dark, "a dark card")
    desktop.prefer("light")
    wait_until(lambda: not is_dark(), "a light card")


def test_the_daemon_ends_with_its_display_and_allows_nothing(tmp_path):
    with Desktop() as desktop, Daemon(tmp_path, desktop.env) as daemon:
        request = daemon.request("POST", "/v1/tools/run_command", {"command": f"touch {tmp_path}/ran"})
        desktop.wait_for_window(CARD)
        desktop.close()
        assert daemon.process.wait(30) == 1
        request.close()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("display", [None, "/nonexistent/display:0"])
def test_with_no_display_the_daemon_serves_and_says_so(desktop, tmp_path, display):
    env = {name: value for name, value in desktop.env.items() if name != "DISPLAY"}
    with Daemon(tmp_path, env | ({"DISPLAY": display} if display else {})) as daemon:
        assert daemon.cli("call", READ).returncode == 0
        error = daemon.http("POST", "/v1/tools/run_command", {"command": "true"})[1]["error"]
        assert error["code"] == "no_display" and "--terminal" in error["message"]
        assert "no display" in daemon.cli("panel").stderr
