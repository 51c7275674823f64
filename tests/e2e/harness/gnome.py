"""GNOME Shell. Headless, it runs the same input and keymap code as on real hardware, but has no physical device:
the person is then a remote one, as with VNC. Nested in X, it has a physical mouse and keyboard.
"""

import json

import dbus
from PIL import Image

from .desktop import Box
from .waiting import wait_until
from .wayland import WaylandDesktop, Window

SETTINGS = """
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
[org/gnome/desktop/background]
picture-options='none'
[org/gnome/desktop/wm/keybindings]
show-desktop=['<Control><Alt>j']
[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer']
auto-maximize=false
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
"""

PRELUDE = """const {Clutter, GLib} = imports.gi;
const all = global.get_window_actors().map((actor) => actor.meta_window);
const find = (id) => all.find((each) => each.get_id() === id);
const seat = (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
const now = GLib.get_monotonic_time;
"""

WINDOWS = """all.filter((one) => one.title && !one.is_override_redirect() && one.get_frame_rect().width).map((each) => {
    const box = each.frame_rect_to_client_rect(each.get_frame_rect()), frame = each.get_frame_rect();
    const {x, y, width, height} = box.width > frame.width ? frame : box;
    return [each.get_id(), each.get_pid(), each.title, [x, y, width, height], each.has_focus()];
})"""

SHIELD = """const path = "resource:///org/gnome/shell/ui/screenShield.js";
const loaded = global.stage.context ? import(path) : imports.ui.screenShield;
Promise.resolve(loaded).then(({ScreenShield}) => (global.shield = new ScreenShield()).activate(false)); 0"""


class RemoteHands:
    """Virtual devices, as a remote desktop has."""

    def __init__(self, desktop):
        self._evaluate = desktop.evaluate
        self._evaluate("global.remote = [0, 1].map((type) => seat.create_virtual_device(type)); 0")

    def move(self, x, y):
        for at in (y + 1, y):
            self._evaluate(f"global.remote[0].notify_absolute_motion(now(), {x}, {at})")

    def click(self, x, y, button=1, count=1):
        self.move(x, y)
        for state in [1, 0] * count:
            self._evaluate(f"global.remote[0].notify_button(now(), {button}, {state})")

    def scroll_down(self, notches):
        self._evaluate(f"for (let n = 0; n < {notches}; n++) global.remote[0].notify_discrete_scroll(now(), 1, 1)")

    def press(self, *keys):
        for key in keys:
            for state in (1, 0):
                self._evaluate(f"global.remote[1].notify_keyval(now(), Clutter.KEY_{key}, {state})")

    def type(self, text):
        self.press(*text)


class Gnome(WaylandDesktop):
    name = "gnome"
    session = "GNOME"

    def __init__(self, *arguments, nested=False, **options):
        super().__init__(*arguments, **options)
        self._nested = nested
        self.daemon_arguments = () if nested else ("--trust-synthetic-input",)

    def evaluate(self, code):
        done, result = self.call("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell", "Eval", "s", PRELUDE + code)
        assert done, result
        return json.loads(result or "null")

    def activate(self, window):
        self.evaluate(f"find({window}).activate(global.display.get_current_time_roundtrip())")

    def keep_above(self, window):
        self.evaluate(f"find({window}).make_above()")

    def fill_screen(self, window):
        self.evaluate(f"find({window}).make_fullscreen()")

    def lock(self):
        """The shell makes its screen shield only under GDM, so this makes it."""
        self.evaluate(SHIELD)

    def pointer(self):
        return tuple(self.evaluate("global.get_pointer()")[:2])

    def set_keyboard(self, layout, caps=False):
        self.run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", f"[('xkb', '{layout}')]")
        current = "Main.panel.statusArea.keyboard._inputSourceManager.currentSource.id"
        wait_until(lambda: self.evaluate(current) == layout, "the layout to change")
        if caps != self.keyboard()[1]:
            self.person.press("Caps_Lock")
            wait_until(lambda: caps == self.keyboard()[1], "Caps Lock to change")

    def keyboard(self):
        return self.keymap(), self.evaluate("seat.get_keymap().get_caps_lock_state()")

    def _move(self, window, x, y):
        self.evaluate(f"find({window}).move_frame(true, {x}, {y})")

    def _windows(self):
        return [Window(id, pid, title, Box(*box), focus) for id, pid, title, box, focus in self.evaluate(WINDOWS)]

    def _screen(self):
        name, file = "org.gnome.Shell.Screenshot", self.root / "screen.png"
        self.call(name, "/org/gnome/Shell/Screenshot", name, "Screenshot", "bbs", False, False, str(file))
        return Image.open(file)

    def _prepare(self):
        with open(self.home / ".config/glib-2.0/settings/keyfile", "a") as settings:
            settings.write(SETTINGS)
        # The shell does not start without one.
        config = self.root / "system-bus.conf"
        config.write_text((self.root / "bus.conf").read_text().replace("run/bus", "run/system-bus"))
        self._first_line(["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"])
        if self._nested:
            self._start_displays()
            self._host = dict(self.env)

    def _start_compositor(self):
        width, height = int(self.size[0] * self.scale) // self._monitors, int(self.size[1] * self.scale)
        env = {"LP_NUM_THREADS": "0"}
        if self._nested:
            backend = ["--nested"]
            env |= self._host | {"MUTTER_DEBUG_DUMMY_MODE_SPECS": f"{width}x{height}"}
        else:
            backend = ["--headless", *["--virtual-monitor", f"{width}x{height}"] * self._monitors]
        # Unsafe mode lets these tests ask the shell what they like. The product has no need of it.
        process = self.spawn(["gnome-shell", "--wayland", "--unsafe-mode", "--sm-disable", *backend], env)
        wait_until(self._has_started, "GNOME Shell to start", timeout=120)
        self.evaluate("Main.overview.hide(); Main.messageTray.bannerBlocked = true; 0")
        self._adopt_environment(self.evaluate("GLib.get_environ().join('\\n')"))
        if self.scale != 1:
            self._apply_scale()
        if not self._nested:
            self.person = RemoteHands(self)
        return process

    def _has_started(self):
        try:
            return self.evaluate("!Main.layoutManager._startingUp")
        except (dbus.DBusException, AssertionError):
            return False

    def _apply_scale(self):
        name = "org.gnome.Mutter.DisplayConfig"
        config = (name, "/org/gnome/Mutter/DisplayConfig", name)
        serial, monitors, *_ = self.call(*config, "GetCurrentState", "")
        width = self.size[0] // self._monitors
        layout = [
            (n * width, 0, float(self.scale), 0, n == 0, [(spec[0], modes[0][0], {})])
            for n, (spec, modes, _) in enumerate(monitors)
        ]
        self.call(*config, "ApplyMonitorsConfig", "uua(iiduba(ssa{sv}))a{sv}", serial, 1, layout, {})
