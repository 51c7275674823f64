"""What the X server allows, and few desktops do."""

import pytest
from apps.driving import App, Lab, press, typing
from harness.clients import Client
from harness.daemon import Daemon
from harness.desktop import Desktop
from harness.user import User

pytestmark = pytest.mark.only_on("x11")


def test_odd_monitors_keys_and_titles(tmp_path):
    with Desktop() as desktop, Daemon(tmp_path, desktop.env) as daemon, Client(daemon) as agent:
        running = Lab(desktop, "gtk3", "basics", "canvas", env={"NO_AT_BRIDGE": "1"})
        app = App(agent, running.name).allowed_by(User(desktop), showing="no accessibility tree")
        box = desktop.box(running.window)

        desktop.run("setxkbmap", "-option", "ctrl:lctrl_meta")
        app.do(typing("old"), press("ctrl+a"), typing("new"))
        assert running.ask("widgets['First'].get_text()") == "new"

        desktop.run("xprop", "-id", running.window, "-remove", "_NET_WM_NAME")
        desktop.run("xprop", "-id", running.window, "-f", "WM_NAME", "8s", "-set", "WM_NAME", "Gr\udcfc\udcdfe")
        assert 'Window: "Grüße"' in app.get_state()

        # The only monitor ends above the canvas.
        desktop.run("xrandr", "--setmonitor", "Low", f"1280/300x{box.y + 100}/100+0+0", "default")
        assert app.attempt("click", x=10, y=box.height - 10).error == "blocked"
        assert running.events("canvas") == []
