"""sway, in a window of Xvfb."""

import io
import json
import os
import re
import subprocess

from PIL import Image, ImageChops

from .desktop import Box
from .waiting import wait_until
from .wayland import WaylandDesktop, Window

CONFIG = """
set $claim Control
for_window [title=".*"] floating enable
focus_on_window_activation focus
bindsym $claim+Alt+j exec touch {root}/shortcut
exec {session}
"""


def views(node):
    if node.get("pid"):
        yield node
    for child in node["nodes"] + node["floating_nodes"]:
        yield from views(child)


class Sway(WaylandDesktop):
    name = session = "sway"
    pictures_what_is_hidden = False

    def scope(self):
        # When a daemon ends, sway has no keymap until the next key, and Chromium does not start without one.
        self.person.press("shift")
        return super().scope()

    def command(self, text):
        replies = json.loads(self.run("swaymsg", "--raw", "--", text))
        assert all(reply["success"] for reply in replies), replies

    def activate(self, window):
        self.command(f"[con_id={window}] focus")

    def fill_screen(self, window):
        self.command(f"[con_id={window}] fullscreen enable")

    def pointer(self):
        """sway tells nobody, but draws it: a picture with the pointer differs from one without."""
        plain, marked = (Image.open(io.BytesIO(self._grim(*options))) for options in ([], ["-c"]))
        return ImageChops.difference(plain, marked).getbbox()[:2]

    def lock(self):
        self.spawn(["swaylock"])

    def set_keyboard(self, layout, caps=False):
        self.command(f"input type:keyboard xkb_layout {layout}")
        self._run_on_host("setxkbmap", layout)
        if caps != self.keyboard()[1]:
            self.person.press("Caps_Lock")

    def keyboard(self):
        inputs = json.loads(self.run("swaymsg", "-t", "get_inputs"))
        layouts = [each.get("xkb_layout_names") for each in inputs if "virtual" not in each["name"]]
        return layouts, "Caps Lock:   on" in self._run_on_host("xset", "q")

    def _move(self, window, x, y):
        self.command(f"[con_id={window}] move absolute position {x} {y}")

    def _windows(self):
        def box(view):
            outer, inner = view["rect"], view["window_rect"]
            return Box(outer["x"] + inner["x"], outer["y"] + inner["y"], inner["width"], inner["height"])

        tree = json.loads(self.run("swaymsg", "-t", "get_tree"))
        return [Window(each["id"], each["pid"], each["name"] or "", box(each), each["focused"]) for each in views(tree)]

    def _active_output(self):
        focused = next(each for each in json.loads(self.run("swaymsg", "-t", "get_outputs")) if each["focused"])
        return focused["rect"]["x"] // focused["rect"]["width"]

    def _grim(self, *options):
        return subprocess.check_output(["grim", "-t", "ppm", *options, "-"], env=self.env)

    def _screen(self):
        return self._picture(self._host)

    def _run_on_host(self, *command):
        return self.run("env", f"DISPLAY={self._host['DISPLAY']}", *command)

    def _prepare(self):
        self._start_outer_display(self.scale)
        self._host = dict(self.env)

    def _tile_outputs(self):
        def found():
            windows = re.findall(r"^ +(0x\w+) .* \d{3,}x\d+", self._run_on_host("xwininfo", "-root", "-children"), re.M)
            return sorted(windows) if len(windows) == self._monitors else None

        width, height = int(self.size[0] * self.scale) // self._monitors, int(self.size[1] * self.scale)
        for index, window in enumerate(wait_until(found, "the compositor's outputs")):
            self.person.xdotool("windowmove", window, index * width, 0, "windowsize", window, width, height)

    def _start_compositor(self):
        session, adopt = self._session_command()
        config = self.root / "sway.conf"
        width = self.size[0] // self._monitors
        outputs = (f"output X11-{n + 1} scale {self.scale} position {n * width} 0\n" for n in range(self._monitors))
        config.write_text(CONFIG.format(root=self.root, session=session) + "".join(outputs))
        # sway refuses to be root.
        as_user = ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        backend = {"WLR_BACKENDS": "x11", "WLR_RENDERER": "pixman", "WLR_X11_OUTPUTS": str(self._monitors)}
        self.env.pop("SWAYSOCK", None)
        process = self.spawn([*as_user, "sway", "--config", config], backend | {"DISPLAY": self._host["DISPLAY"]})
        adopt()
        self._tile_outputs()

        def is_laid_out():
            return {each["rect"]["width"] for each in json.loads(self.run("swaymsg", "-t", "get_outputs"))} == {width}

        wait_until(is_laid_out, "the outputs to take their size")
        self.person.move(10, 10)
        return process
