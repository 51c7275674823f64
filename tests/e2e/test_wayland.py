"""What only a Wayland desktop has. The other suites run there too."""

import contextlib
import io

import dbus
import pytest
from apps.driving import App, Lab, click, press, set_value
from harness.clients import Client
from harness.daemon import Daemon
from harness.desktops import DESKTOPS, click_enable, enabled
from harness.user import User
from harness.waiting import wait_until
from harness.wire import Wire
from PIL import Image

pytestmark = pytest.mark.only_on("gnome", "kde", "sway")

TEXT = "Grüße {a+b}=@x Привет 中文 👍"
DOUBT = "“Allow once” did not count"


@pytest.fixture
def kind(pytestconfig):
    return DESKTOPS[pytestconfig.getoption("desktop")]


@pytest.fixture
def session(tmp_path):
    """For a desktop of the test's own: enters it, and gives a daemon, an agent and the user there."""
    with contextlib.ExitStack() as stack:

        def start(context):
            desktop = stack.enter_context(context)
            daemon = stack.enter_context(Daemon(tmp_path, desktop.env, args=desktop.daemon_arguments))
            user = stack.enter_context(contextlib.closing(User(desktop)))
            return desktop, daemon, stack.enter_context(Client(daemon)), user

        yield start


def picture(app):
    reply = app.attempt("get_state", capture="image")
    assert reply.images, reply.text
    return Image.open(io.BytesIO(reply.images[0]))


def assert_only_trees_work(desktop, agent, user, reason):
    running = Lab(desktop, "gtk3", "basics", "keys")
    app = App(agent, running.name).allowed_by(user)
    assert 'text "First" = "a"' in app.do(set_value("First", "a"), click("Count"))
    assert 'label "Sure?"' in app.click(name="Ask")
    calls = {"press_key": {"keys": "f5"}, "click": {"x": 9, "y": 9}, "get_state": {"capture": "image"}}
    for tool, arguments in calls.items():
        reply = app.attempt(tool, **arguments)
        assert reply.error == "unsupported" and reason in reply.text
    assert running.events("clicked") == ["Count", "Ask"] and running.events("key") == []


def test_before_the_user_has_enabled_it_only_trees_work(kind, session):
    desktop, daemon, agent, user = session(kind())
    doctor = daemon.cli("doctor")
    assert doctor.returncode == 1 and "Enable on" in doctor.stdout
    with desktop.scope():
        assert_only_trees_work(desktop, agent, user, "has not yet let deskgate")

    click_enable(user, daemon)
    if desktop.name == "gnome":
        assert daemon.finding("Windows")["fix"] == "Log out, and in again."
    else:
        running = Lab(desktop, "gtk3", "basics", "keys")
        app = App(agent, running.name).showing("Count")
        wait_until(lambda: not app.attempt("press_key", keys="f5").error, "a key to go through")
        assert running.events("key") == [0xFFC2]


def test_on_an_unknown_desktop_only_trees_work(desktop, start_daemon, connect, user):
    daemon = start_daemon(env={"XDG_CURRENT_DESKTOP": "Other", "SWAYSOCK": ""})
    assert "does not know this Wayland desktop" in daemon.finding("Windows")["meaning"]
    assert_only_trees_work(desktop, connect(daemon), user, "on this Wayland desktop")


def test_the_card_and_the_strip_lie_above_a_full_screen_window(desktop, lab, agent, user):
    running, app = lab("gtk3", "canvas")
    desktop.fill_screen(running.window)
    wait_until(lambda: desktop.box(running.window).width == desktop.size[0], "the window to fill the screen")
    app.click(name="Canvas")
    call = agent.start("run_command", command="true")
    user.button("Allow once")
    assert desktop.focused_window() == running.window
    if desktop.takes_pictures:
        # Not a pixel of either is in the agent's picture.
        assert picture(app).getextrema()[0][1] < 60
    user.answer("Allow once")
    assert call.result().error is None

    waiting = app.start("wait_for", text="Never", timeout_sec=60)
    user.hands.click(*user.button("Stop", "Agent at work").box.center)
    assert waiting.result().error == "stopped" and len(running.events("canvas")) == 1


def test_the_strip_does_not_inherit_the_focus(desktop, lab, user):
    below = Lab(desktop, "qt5")
    running, app = lab("gtk3")
    for _ in range(3):
        app.click(name="Count")
        user.button("Stop", "Agent at work")
        desktop.end(running.process)
        wait_until(lambda: desktop.focused_window() == below.window, "the focus to pass to the other window")
        running = Lab(desktop, "gtk3", "basics")
        app.showing("Count")


def test_return_allows_once_the_card_has_been_given_the_keyboard(agent, user):
    call = agent.start("run_command", command="true")
    user.focus_card()
    user.pause()
    user.hands.press("Return")
    assert call.result().error is None


def test_an_xwayland_app(desktop, lab):
    running, app = lab("qt6", env={"QT_QPA_PLATFORM": "xcb"})
    app.do(click("First", count=2), press("a ж shift+b"), click("Basket", button="right"), click("Rename"))
    assert running.ask("text('First')") == "aжB" and running.wait_for("renamed") == [True]
    desktop.end(running.process)

    keys_only = Lab(desktop, "gtk3", "basics", env={"GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"})
    app = App(app.client, keys_only.name).allowed_by(User(desktop), showing="no accessibility tree")
    app.type(text=TEXT)
    assert keys_only.ask("widgets['First'].get_text()") == TEXT
    assert not desktop.takes_pictures or picture(app).size == (520, 420)


@pytest.mark.parametrize("scale", [2, 1.5])
def test_a_scaled_second_output(kind, session, scale):
    desktop, _, agent, user = session(enabled(kind((1200, 720), monitors=2, scale=scale)))
    for env in ({}, {"GDK_BACKEND": "x11"}):
        with desktop.scope():
            running = Lab(desktop, "gtk3", "canvas", env=env, framed=True)
            desktop.move(running.window, 1300, 100)
            app = App(agent, running.name)
            app.showing("Canvas") if env else app.allowed_by(user)
            app.click(name="Canvas")
            width, height = running.ask("[(size := widgets['Canvas'].get_allocation()).width, size.height]")
            assert running.events("canvas") == [pytest.approx([width / 2, height / 2], abs=4)]
            if desktop.takes_pictures:
                shot = picture(app)
                assert shot.getpixel((shot.width // 2, shot.height - 40))[2] > 240
    running = Lab(desktop, "qt6")
    desktop.move(running.window, 1300, 100)
    App(agent, running.name).allowed_by(user).do(click("Agree"), click("Basket", button="right"), click("Rename"))
    assert running.events("agreed") == [True] and running.wait_for("renamed") == [True]


def test_a_shortcut_that_the_user_has_set_is_blocked(desktop, lab):
    running, app = lab("gtk3", "basics", "keys")
    for keys in ("super+d", "alt+tab", "a ctrl+alt+j"):
        assert app.attempt("press_key", keys=keys).error == "blocked", keys
    assert running.events("key") == []


@pytest.mark.only_on("sway")
def test_a_binding_that_sway_does_not_tell_of_does_not_fire(desktop, lab, tmp_path):
    running, app = lab("gtk3", "basics", "keys")
    desktop.command(f"bindsym F7 exec touch {tmp_path}/fired")
    app.press_key(keys="f7")
    assert running.events("key") == [0xFFC4] and not (tmp_path / "fired").exists()
    desktop.person.press("F7")
    wait_until((tmp_path / "fired").exists, "the user's own key to fire it")
    desktop.command("unbindsym F7")


@pytest.mark.only_on("sway")
def test_tiled_windows(desktop, lab):
    other = Lab(desktop, "qt5")
    running, app = lab("gtk3", "canvas")
    desktop.command("[floating] floating disable")
    desktop.activate(other.window)
    app.click(x=30, y=40)
    assert running.events("canvas") == [[30, 40]] and desktop.focused_window() == other.window
    assert picture(app).getextrema()[0][1] < 60

    # A floating window stays above a tile.
    desktop.command(f"[con_id={other.window}] floating enable")
    box = desktop.box(running.window)
    desktop.move(other.window, box.x + 100, box.y + 100)
    assert picture(app).getpixel((150, 150)) == (0, 0, 0)
    assert "under another window" in app.attempt("click", x=150, y=150).text


@pytest.mark.only_on("gnome")
def test_no_key_reaches_the_shell(desktop, lab):
    running, app = lab("gtk3", "basics", "keys")
    desktop.evaluate("Main.openRunDialog()")
    try:
        assert app.attempt("press_key", keys="a").error == "blocked"
    finally:
        desktop.person.press("Escape")
    assert running.events("key") == []


def test_nothing_works_while_the_screen_is_locked(kind, session):
    desktop, _, agent, user = session(enabled(kind()))
    running = Lab(desktop, "gtk3", "basics", "keys")
    app = App(agent, running.name).allowed_by(user, "Always")
    desktop.lock()
    wait_until(lambda: app.attempt("get_state").error == "blocked", "the lock")
    for action in (click("Count"), press("a"), {"action": "click", "x": 9, "y": 9}):
        assert "locked" in app.attempt("batch", actions=[action]).text
    assert running.events("clicked") == running.events("key") == []


@pytest.mark.only_on("gnome")
def test_the_extension_answers_no_other_program(desktop, daemon):
    assert daemon.finding("Windows")["works"]
    request = '{"request": "survey", "arguments": [], "pid": %d}' % daemon.pid
    with pytest.raises(dbus.DBusException, match="AccessDenied"):
        desktop.call("org.gnome.Shell", "/org/deskgate/Bridge", "org.deskgate.Bridge", "Ask", "s", request)


@pytest.mark.only_on("kde")
def test_kwin_grants_no_other_program_anything(desktop, daemon):
    assert "Enable" not in daemon.finding("Windows")["fix"]
    offered = desktop.run("wayland-info")
    assert "wl_seat" in offered and "fake_input" not in offered


def test_an_accessibility_action_does_not_allow(kind, session):
    _, _, agent, user = session(enabled(kind(nested=True) if kind.name == "gnome" else kind()))
    call = agent.start("run_command", command="true")
    assert user.button("Allow once").do_action()
    user.read(DOUBT)
    user.pause()
    assert not call.done()
    user.answer("Allow once")
    assert call.result().error is None


@pytest.mark.only_on("gnome")
def test_a_remote_desktops_click_does_not_allow(kind, session):
    desktop, daemon, agent, user = session(enabled(kind()))
    daemon.args = []
    daemon.restart()
    call = agent.start("run_command", command="true")
    user.hands.click(*user.button("Allow once").box.center)
    user.read(DOUBT)
    assert not call.done() and "physical" in daemon.finding("Who clicked")["meaning"]


@pytest.mark.only_on("sway")
def test_a_virtual_pointers_click_does_not_allow(desktop, agent, user):
    call = agent.start("run_command", command="true")
    target = user.button("Allow once").box.center
    with contextlib.closing(Wire(desktop.env["WAYLAND_DISPLAY"])) as wire:
        pointer = wire.make(wire.bind("zwlr_virtual_pointer_manager_v1", 1), 0, 0)
        for opcode, *arguments in [(1, *target, *desktop.size), (2, 0x110, 1), (2, 0x110, 0)]:
            wire.send(pointer, opcode, 1, *arguments)
            wire.send(pointer, 4)
        wire.round_trip()
    user.read(DOUBT)
    user.pause()
    assert not call.done()
    user.answer("Allow once")
    assert call.result().error is None
