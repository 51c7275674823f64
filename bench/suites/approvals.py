"""How soon the card and the panel are on the screen, and what the idle daemon weighs."""

import contextlib
import ctypes
import os
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.desktop import Desktop
from harness.panel import Panel, fill_history
from harness.waiting import wait_until
from measure import Row, Stage

RUNS = 9


class Screen:
    """Watches a few pixels through Xlib, since a whole screenshot takes longer than a card."""

    def __init__(self, desktop: Desktop) -> None:
        os.environ["XAUTHORITY"] = desktop.env["XAUTHORITY"]
        self._x = ctypes.CDLL("libX11.so.6")
        self._x.XOpenDisplay.restype = self._x.XGetImage.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x.XOpenDisplay(desktop.env["DISPLAY"].encode()))
        self._middle = [length // 2 for length in desktop.size]

    def close(self) -> None:
        self._x.XCloseDisplay(self._display)

    def is_painted(self) -> bool:
        """The desktop is black, and our windows are light and cover its middle."""
        root, width, all_planes, z_pixmap = self._x.XDefaultRootWindow(self._display), 20, ctypes.c_long(-1), 2
        row = ctypes.c_void_p(self._x.XGetImage(self._display, root, *self._middle, width, 1, all_planes, z_pixmap))
        light = any(self._x.XGetPixel(row, x, 0) & 0xFF > 200 for x in range(width))
        self._x.XDestroyImage(row)
        return light

    def ms_to_paint(self, provoke: Callable[[], object]) -> float:
        wait_until(lambda: not self.is_painted(), "an empty screen")
        start = time.perf_counter()
        provoke()
        while not self.is_painted():
            assert time.perf_counter() - start < 30, "No window came"
            time.sleep(0.001)
        return 1000 * (time.perf_counter() - start)


def rows(stage: Stage) -> Iterator[Row]:
    on_gnome = stage.agent(env={"XDG_CURRENT_DESKTOP": "GNOME"})
    with on_gnome as (daemon, agent), contextlib.closing(Screen(stage.desktop)) as screen:
        stage.user.pause()
        resident = Path(f"/proc/{daemon.pid}/status").read_text().split("VmRSS:")[1].split()[0]
        yield Row("The idle daemon's resident memory", int(resident) / 1024, at_most=60, unit="MB")

        calls, times = [], []
        for _ in range(1 + RUNS):
            times.append(screen.ms_to_paint(lambda: calls.append(agent.start("run_command", command="true"))))
            calls.pop().cancel()
        yield Row("From a call to the daemon's first card, painted", times[0], at_most=100)
        yield Row("From a call to a later card, painted", statistics.median(times[1:]), at_most=100)

        fill_history(daemon, [f"echo {number}" for number in range(100_000)])
        panel = Panel(stage.user, daemon).open().turn_to("History")
        times = []
        for _ in range(RUNS):
            panel.close()
            times.append(screen.ms_to_paint(lambda: daemon.ok("panel")))
            panel.open()
        panel.read("echo 99999")
        yield Row("`deskgate panel` on a History of 100,000 entries, painted", statistics.median(times), at_most=200)
