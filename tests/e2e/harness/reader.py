"""Reads windows as a screen reader does, over AT-SPI and with none of the product's code."""

import dbus

from .desktop import Box

ACCESSIBLE = "org.a11y.atspi.Accessible"
STATES = {"active": 1, "checked": 4, "enabled": 8, "focused": 12, "selected": 23, "showing": 25}


class Element:
    """`offset` gives what to add to its coordinates for the screen's."""

    def __init__(self, bus, owner, path, offset=lambda: (0, 0)):
        self._bus, self._owner, self._path, self.offset = bus, owner, path, offset

    def __eq__(self, other):
        return (self._owner, self._path) == (other._owner, other._path)

    def call(self, interface, method, signature="", *arguments):
        return self._bus.call_blocking(self._owner, self._path, interface, method, signature, arguments)

    def _property(self, name):
        return str(self.call("org.freedesktop.DBus.Properties", "Get", "ss", ACCESSIBLE, name))

    @property
    def name(self):
        return self._property("Name")

    @property
    def description(self):
        return self._property("Description")

    @property
    def role(self):
        return str(self.call(ACCESSIBLE, "GetRoleName"))

    @property
    def told_box(self):
        return Box(*map(int, self.call("org.a11y.atspi.Component", "GetExtents", "u", 0)))

    @property
    def box(self):
        told, (dx, dy) = self.told_box, self.offset()
        return Box(told.x + dx, told.y + dy, told.width, told.height)

    @property
    def children(self):
        return [Element(self._bus, *child, self.offset) for child in self.call(ACCESSIBLE, "GetChildren")]

    def has(self, state):
        """False for every state once the element is gone."""
        try:
            return bool(self.call(ACCESSIBLE, "GetState")[0] >> STATES[state] & 1)
        except dbus.DBusException:
            return False

    def walk(self):
        """This element and all that shows below it, in reading order."""
        yield self
        for child in self.children:
            if child.has("showing"):
                yield from child.walk()

    def find(self, name, role=None):
        return next((e for e in self.walk() if e.name == name and role in (None, e.role)), None)

    def names(self, role=None):
        return [name for e in self.walk() if role in (None, e.role) and (name := e.name)]

    @property
    def text(self):
        return "\n".join(self.names())

    def do_action(self):
        return bool(self.call("org.a11y.atspi.Action", "DoAction", "i", 0))


class Reader:
    def __init__(self, desktop):
        self._desktop = desktop
        self._bus = dbus.bus.BusConnection(desktop.accessibility_bus)

    def close(self):
        self._bus.close()

    def window(self, title):
        """The showing window of that title, or None."""
        for app in Element(self._bus, "org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root").children:
            for window in settled(lambda: app.children) or []:
                if window.has("showing") and settled(lambda: window.name) == title:
                    window.offset = lambda: self._desktop.offset_of(title, window.told_box)
                    return window
        return None


def settled(read):
    """What `read` returns, or None if the window changed under it."""
    try:
        return read()
    except dbus.DBusException:
        return None
