"""The panel, as the person uses it."""

import contextlib
import sqlite3

from .reader import settled
from .waiting import wait_until

PAGES = ["Activity", "Apps", "Tool rules", "Callers", "Keys", "Servers", "Files", "File tools", "History", "Health",
         "Recordings", "Storage", "Settings", "Setup"]


class Panel:
    title = "deskgate"

    def __init__(self, user, daemon):
        self.user, self.daemon, self.desktop = user, daemon, user.desktop

    def open(self):
        self.daemon.ok("panel")
        self.id = self.desktop.wait_for_window(self.title, self.daemon.pid)
        wait_until(lambda: self.desktop.focused_window() == self.id, "the panel to have the focus")
        self.window = wait_until(lambda: self.user.reader.window(self.title), "the panel to be readable")
        return self

    def close(self):
        self.desktop.run("wmctrl", "-ic", self.id)
        wait_until(lambda: self.id not in self.desktop.windows(), "the panel to close")

    def turn_to(self, page):
        self.user.hands.click(*self.user.element(page, "list item", self.title).box.center)
        self.user.element(page, "label", self.title)
        return self

    def read(self, containing=""):
        return self.user.read(containing, self.title)

    def control(self, name, about=None):
        """The button or switch of that name, in the row titled `about`."""

        def find():
            named = (e for e in self.window.walk() if e.name == name and e.role != "label")
            return next((e for e in named if about in (None, e.description)), None)

        return wait_until(lambda: settled(find), f"the control {name!r} of {about!r}")

    def reveal(self, name, about=None):
        """Scrolls until that control is in view."""
        control, frame = self.control(name, about), self.window.box

        def in_view():
            y = control.box.center[1]
            if frame.y + 10 < y < frame.y + frame.height - 10:
                return control
            self.user.hands.click(*frame.center, button=4 if y < frame.center[1] else 5)

        return wait_until(in_view, f"{name!r} to come into view")

    def click(self, name, about=None):
        self.user.hands.click(*self.reveal(name, about).box.center)

    def loosen(self, name, about=None):
        """Clicks a guarded control, after the second that the guard wants."""
        self.control(name, about)
        self.user.pause()
        self.click(name, about)


def fill_history(daemon, commands):
    """Restarts the daemon with more History than anyone could click through cards for."""
    insert = "INSERT INTO history VALUES (NULL, 0, 'agent', 'run_command', 'Ran a command', ?, 'Exit code 0', '{}')"
    daemon.stop()
    with contextlib.closing(sqlite3.connect(daemon.state / "state.db")) as state, state:
        state.executemany(insert, zip(commands))
    daemon.start()
