"""What an agent must not see or reach, even in an app that it may use."""

import io
import shutil

import pytest
from apps.driving import Lab, click, press, set_value, typing
from apps.fixtures import BROWSERS, EVERY_TOOLKIT
from harness.waiting import wait_until
from PIL import Image


def picture(app):
    return Image.open(io.BytesIO(app.attempt("get_state", capture="image").images[0]))


def assert_keeps_the_password(app):
    assert 'password "Password" = (7 characters, not shown)' in app.get_state()
    assert "Nothing matches" in app.get_state(query="hunter")
    assert app.attempt("wait_for", text="hunter", timeout_sec=0).error == "timeout"
    assert "hunter" not in app.get_state(all=True) + app.type(name="Password", text="!")
    assert "hunter" not in app.set_value(name="Password", value="hunter3")
    app.do(set_value("Password", "a👍e\u0301"), typing("👍", "Password"))


@pytest.mark.parametrize("toolkit", EVERY_TOOLKIT)
def test_a_password_field_never_gives_its_value(lab, toolkit):
    running, app = lab(toolkit)
    assert_keeps_the_password(app)
    if toolkit == "gtk4":
        assert "hunter" not in app.type(name="Pin", text="!")
        assert "1234" not in app.set_value(name="Pin", value="1234") and running.ask("text('Pin')") == "1234"
        running.ask("widgets['First'].set_text('In plain view')")
        assert 'text "First" = "In plain view"' in app.get_state()


@pytest.mark.parametrize("browser", BROWSERS)
def test_nor_does_one_in_a_page_and_a_web_terminal_gets_no_input(browse, browser):
    terminal = """<div class="terminal xterm"><div class=xterm-accessibility>shell secret</div>
        <div class=xterm-screen><div class=xterm-helpers><textarea class=xterm-helper-textarea></textarea>
        </div></div></div>"""
    app = browse(browser, f"<label>Password <input type=password value=hunter2></label>{terminal}")
    assert_keeps_the_password(app)
    state = app.get_state(all=True)
    assert "terminal (never offered)" in state and "shell secret" not in state
    reply = app.attempt("press_key", keys="tab tab l s")
    assert reply.error == "blocked"


def test_a_covered_window_has_no_pixel_of_the_other(desktop, lab):
    running, app = lab("gtk3", "canvas")
    cover = Lab(desktop, "qt5")
    cover.ask("window.setStyleSheet('background: red')")
    box = desktop.box(running.window)
    desktop.move(cover.window, box.x + 100, box.y + 100)
    wait_until(lambda: desktop.screenshot(box=box).getpixel((110, 300)) == (255, 0, 0), "the cover")

    (_, most_red), _, (least_blue, _) = picture(app).getextrema()
    assert most_red < 30 and (least_blue > 235) == desktop.pictures_what_is_hidden
    assert desktop.focused_window() == cover.window


@pytest.mark.only_on("x11")
def test_a_covered_window_that_draws_slowly_is_waited_for(desktop, lab):
    running, app = lab("gtk3", "canvas")
    running.ask("draw_in_halves()")
    cover = Lab(desktop, "qt5")
    box = desktop.box(running.window)
    desktop.move(cover.window, box.x + 100, box.y + 100)
    assert picture(app).getextrema()[2][0] > 235


def test_an_open_drop_down_is_in_the_picture(lab):
    running, app = lab("qt5")
    running.ask("widgets['Colour'].view().setStyleSheet('background: #00ff00')")

    def is_green(pixel):
        return pixel[1] > 240 and pixel[0] < 20

    assert not any(map(is_green, picture(app).getdata()))
    app.click(name="Colour")
    assert sum(map(is_green, picture(app).getdata())) > 1000


def test_a_window_that_takes_the_focus_gets_no_key(desktop, lab):
    thief = Lab(desktop, "qt5")
    running, app = lab("gtk3", "notes", env={"NO_AT_BRIDGE": "1"}, showing="no accessibility tree")
    call = app.start("type", text="é" * 200_000)
    wait_until(lambda: running.ask("widgets['Notes'].get_buffer().get_char_count()"), "the first keys")
    desktop.activate(thief.window)
    reply = call.result()
    assert reply.error == "blocked" and "keys were not sent" in reply.text and "Part of it was done" in reply.text
    assert thief.ask("[text('First'), text('Second'), tabs.currentIndex()]") == ["", "", 0]


def test_a_terminal_pane_gets_no_input_and_is_not_shown(lab):
    running, app = lab("gtk3", "basics", "terminal")
    state = app.get_state(all=True)
    assert "terminal (never offered)" in state and "secret" not in state
    width, height = (shot := picture(app)).size
    assert shot.crop((0, height - 20, width, height)).convert("L").getextrema()[1] < 10

    shell = app.index("terminal")
    for action in ({"action": "click", "index": shell}, {"action": "click", "x": 50, "y": height - 10}):
        assert app.attempt("batch", actions=[action]).error == "blocked"
    assert app.attempt("batch", actions=[click("First"), press("shift+tab l s")]).error == "blocked"
    assert app.attempt("batch", actions=[typing("ls\n")]).error == "blocked"
    assert running.events("terminal") == []


def test_a_terminal_under_another_name_gets_no_input(desktop, agent, user, tmp_path):
    desktop.launch([shutil.copy(shutil.which("xterm"), tmp_path / "notes"), "-e", "sleep", "600"])
    assert user.answering("This session", agent.call, "type", app="notes", text="ls\n").error == "blocked"
    assert agent.call("get_state", app="notes", capture="image").error == "blocked"
