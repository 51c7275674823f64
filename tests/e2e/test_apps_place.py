"""A click lands on what it was aimed at."""

import io

import pytest
from apps.driving import App, Lab, click
from apps.fixtures import BROWSERS
from harness.clients import Client
from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.user import User
from harness.waiting import wait_until
from PIL import Image

SCALES = [("gtk4", {"GDK_SCALE": "2"}), ("qt5", {"QT_SCALE_FACTOR": "1.5"}), ("qt6", {"QT_SCALE_FACTOR": "1.5"})]
SCALES += [("qt6", {"QT_SCALE_FACTOR": "2"})]


@pytest.mark.only_on("x11")
@pytest.mark.parametrize("toolkit, env", SCALES, ids=str)
def test_scale_factors(desktop, lab, toolkit, env):
    running, app = lab(toolkit, env=env)
    desktop.move(running.window, 310, 30)
    assert "checked" in app.set_value(name="Agree", value=True)
    assert '= "Blue"' in app.set_value(name="Red", value="Blue")
    app.do(click("Basket", button="right"), click("Rename"))
    assert running.wait_for("renamed") == [True]


@pytest.mark.parametrize("scale", [1, pytest.param(2, marks=pytest.mark.only_on("x11"))])
def test_a_window_that_is_partly_off_the_screen(desktop, lab, scale):
    running, app = lab("gtk3", "canvas", env={"GDK_SCALE": str(scale)})
    running.ask("window.resize(300, 200)")
    wait_until(lambda: desktop.box(running.window).width == 300 * scale)
    desktop.move(running.window, 200, 100)
    app.click(name="Canvas")
    assert running.events("canvas") == [[150, 100]]

    desktop.move(running.window, -100, 100)
    if desktop.takes_pictures:
        picture = Image.open(io.BytesIO(app.attempt("get_state", capture="image").images[0]))
        assert picture.size == (300 * scale, 200 * scale)
        assert (picture.getpixel((10, 10))[2] > 240) == desktop.pictures_what_is_hidden
    place = desktop.box(running.window)
    app.click(x=30 * scale, y=40 * scale)
    assert running.events("canvas")[1:] == [[30, 40]] and desktop.box(running.window) == place
    # Pixels follow the window when it moves.
    desktop.move(running.window, 400, 200)
    app.click(x=10 * scale, y=20 * scale)
    assert running.events("canvas")[2:] == [[10, 20]]


@pytest.mark.parametrize("toolkit", ["gtk4", "qt6"])
def test_an_element_below_the_screen(desktop, lab, toolkit):
    running, app = lab(toolkit)
    desktop.move(running.window, 200, desktop.size[1] - 100)
    place = desktop.box(running.window)
    app.click(name="Basket", button="right")
    app.click(name="Rename")
    assert running.wait_for("renamed") == [True] and desktop.box(running.window) == place


@pytest.mark.only_on("x11")
def test_a_second_monitor(tmp_path):
    with Desktop((900, 700), monitors=2) as desktop, Daemon(tmp_path, desktop.env) as daemon, Client(daemon) as agent:
        running = Lab(desktop, "qt6", env={"QT_SCALE_FACTOR": "1.5"})
        desktop.move(running.window, 1100, 50)
        app = App(agent, running.name).allowed_by(User(desktop))
        app.do(click("Agree"), click("Basket", button="right"), click("Rename"))
        assert running.events("agreed") == [True] and running.wait_for("renamed") == [True]


def test_an_element_out_of_view_is_scrolled_to(lab):
    running, app = lab("gtk3", "tall")
    assert '"Far"' not in app.get_state() and "off screen" in app.get_state()
    app.click(name="Far", button="right")
    assert running.events("pressed") == [3]
    assert running.ask("sum(widgets[f'Spin {number}'].get_value() for number in range(60))") == 0


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_scaled_page_is_scrolled_to(browse, browser):
    far = "<p style='margin-top: 4000px; width: 5em' ondblclick='this.textContent = `Hit`'>Far</p>"
    app = browse(browser, far, env={"GDK_SCALE": "2"})
    app.do(click("Far", count=2))
    app.wait_for(text="Hit")


@pytest.mark.parametrize("toolkit, field", [("gtk3", "Notes"), ("gtk4", "First")])
def test_a_click_on_text_runs_no_editing_action(lab, toolkit, field):
    _, app = lab(toolkit, "notes")
    app.set_value(name=field, value="Keep me")
    app.press_key(keys="ctrl+a")
    app.click(name=field)
    assert f'text "{field}" = "Keep me" focused' in app.get_state()
