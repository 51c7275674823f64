"""What the Wayland desktops share. Each is a real compositor, asked about its windows with none of the product's code.

Coordinates are logical pixels, whatever the scale.
"""

import contextlib
import os
import re
from dataclasses import dataclass

import dbus

from .desktop import Box, Desktop
from .waiting import wait_until
from .wire import Wire


@dataclass(frozen=True)
class Window:
    id: object
    pid: int
    title: str
    box: Box
    focused: bool


class WaylandDesktop(Desktop):
    # XDG_CURRENT_DESKTOP
    session = ""

    def __init__(self, size=(1280, 800), monitors=1, scale=1):
        super().__init__(size, monitors)
        self.scale = scale
        self._compositor = None

    def log_in(self):
        """Starts the compositor afresh."""
        if self._compositor:
            self.end(self._compositor)
        for name in ("WAYLAND_DISPLAY", "DISPLAY"):
            self.env.pop(name, None)
        self._compositor = self._start_compositor()

    def call(self, name, path, interface, method, signature="", *arguments):
        return self._bus.call_blocking(name, path, interface, method, signature, arguments)

    def windows(self, title="", pid=None):
        return [each.id for each in self._windows() if title in each.title and pid in (None, each.pid)]

    def wait_for_window(self, title="", pid=None):
        return wait_until(lambda: self.windows(title, pid), f"a window {title!r} of process {pid}", timeout=60)[0]

    def box(self, window):
        return next(each.box for each in self._windows() if each.id == window)

    def focused_window(self):
        return next((each.id for each in self._windows() if each.focused), 0)

    def offset_of(self, title, told):
        box = next((each.box for each in self._windows() if each.title == title), None) or self._layer(title, told)
        # Where Qt draws the frame itself, that is as wide below as at the sides.
        side = (box.width - told.width) // 2
        return box.x + side - told.x, box.y + box.height - side - told.height - told.y

    def screenshot(self, path=None, box=None):
        image = self._screen().convert("RGB").resize(self.size)
        image = image.crop((box.x, box.y, box.x + box.width, box.y + box.height)) if box else image
        if path:
            image.save(path)
        return image

    def keymap(self):
        """The text of the keymap that a new client is given."""
        with contextlib.closing(Wire(self.env["WAYLAND_DISPLAY"])) as wire:
            wire.make(wire.bind("wl_seat", 1), 1)
            wire.round_trip()
            return os.pread(wire.descriptors[0], 1 << 20, 0)

    def _layer(self, title, told):
        """No compositor tells where a layer is. The strip asks for the top edge, and the card for the middle."""
        width, height = self.size[0] // self._monitors, self.size[1]
        top = 0 if title == "Agent at work" else (height - told.height) // 2
        return Box(self._active_output() * width + (width - told.width) // 2, top, told.width, told.height)

    def _start(self):
        self.env |= {"XDG_SESSION_TYPE": "wayland", "XDG_CURRENT_DESKTOP": self.session}
        self._start_session_bus()
        self._bus = dbus.bus.BusConnection(self.env["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.set_exit_on_disconnect(False)
        self._start_accessibility_bus()
        self._prepare()
        # As a session does, for toolkits that would otherwise pick Xwayland.
        self.env |= {"QT_QPA_PLATFORM": "wayland", "MOZ_ENABLE_WAYLAND": "1"}
        self.log_in()

    def _adopt_environment(self, listing):
        """Takes the displays from what `env` printed when the compositor ran it."""
        for name, value in re.findall(r"^(WAYLAND_DISPLAY|DISPLAY|SWAYSOCK|XAUTHORITY)=(.*)$", listing, re.M):
            self.env[name] = value
        # A daemon under test has a runtime folder of its own.
        self.env["WAYLAND_DISPLAY"] = str(self.root / "run" / self.env["WAYLAND_DISPLAY"])

    def _session_command(self):
        """A script for the compositor to run, and a function that waits for its environment."""
        script, listing = self.root / "session", self.root / "session.env"
        script.write_text(f"#!/bin/sh\nenv >{listing}.new && mv {listing}.new {listing}\n")
        script.chmod(0o700)
        listing.unlink(missing_ok=True)

        def adopt():
            wait_until(listing.exists, "the compositor to start", timeout=120)
            self._adopt_environment(listing.read_text())

        return script, adopt
