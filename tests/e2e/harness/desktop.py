"""A real desktop of its own: Xephyr and openbox inside Xvfb, with private buses and a private home.

Input sent to the outer display reaches the inner one from a physical device, so it plays the person.
Input sent to the inner display is XTEST, so it plays an impostor.
"""

import contextlib
import io
import os
import re
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from .waiting import wait_until

# No service folders: nothing starts on this bus unless a test starts it.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:path={socket}</listen>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>"""


@dataclass(frozen=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def center(self):
        return self.x + self.width // 2, self.y + self.height // 2


class Hands:
    """A pointer and a keyboard on one display."""

    def __init__(self, env, scale=1):
        self._env = env
        self._scale = scale

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self._env, check=True)

    def move(self, x, y):
        x, y = round(x * self._scale), round(y * self._scale)
        # In two steps: this pointer may be there already, while the other display's is not.
        self.xdotool("mousemove", x, y + 1, "mousemove", x, y)

    def click(self, x, y, button=1, count=1):
        self.move(x, y)
        self.xdotool("click", "--repeat", count, "--delay", 10, button)

    def scroll_down(self, notches):
        self.xdotool("click", "--repeat", notches, "--delay", 1, 5)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)


class Desktop:
    """Use as a context manager. With several monitors, each has `size` and they stand side by side."""

    name = "x11"
    # What `deskgate serve` needs here.
    daemon_arguments = ()
    takes_pictures = True
    pictures_what_is_hidden = True

    def __init__(self, size=(1280, 800), monitors=1, window_manager=("openbox", "--sm-disable")):
        self.size = (size[0] * monitors, size[1])
        self._monitors = monitors
        self._window_manager = window_manager
        self._processes = []
        self._closing = threading.Event()

    def __enter__(self):
        # Directly under /tmp, since a socket's path holds 107 bytes at most.
        self.root = Path(tempfile.mkdtemp(prefix="desk", dir="/tmp"))
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._make_home()
            self._start()
            on_failure.pop_all()
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._closing.set()
        while self._processes:
            self.end(self._processes[-1])
        shutil.rmtree(self.root, ignore_errors=True)

    def spawn(self, command, env=None, **options):
        """Starts a program on this desktop, with `env` added. It ends with the desktop at the latest."""
        with open(self.root / "desktop.log", "ab") as log:
            defaults = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, "cwd": self.home}
            process = subprocess.Popen(
                command, env=self.env | (env or {}), start_new_session=True, **(defaults | options)
            )
        self._processes.append(process)
        return process

    def end(self, process):
        """Ends a process from `spawn`, and what it started."""
        self._processes.remove(process)
        # X servers need the gentle signal to remove their sockets.
        for how in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, how)
                process.wait(5)

    @contextlib.contextmanager
    def scope(self):
        """Ends, on the way out, whatever was spawned inside."""
        before = list(self._processes)
        try:
            yield self
        finally:
            for process in reversed([p for p in self._processes if p not in before]):
                self.end(process)

    def run(self, *command):
        """Runs a short command on this desktop, and returns what it printed."""
        return subprocess.run(list(map(str, command)), env=self.env, capture_output=True, text=True).stdout

    def launch(self, command, title=None, env=None):
        """Starts an app and waits for its window, or for one whose title holds `title`.

        Returns the process, with the window's id as `window`.
        """
        process = self.spawn(command, env)
        owner = process.pid if title is None else None
        process.window = self.wait_for_window(title or "", owner)
        return process

    def windows(self, title="", pid=None):
        """The ids of the managed windows whose title holds `title`."""
        rows = (line.split(None, 4) + [""] for line in self.run("wmctrl", "-lp").splitlines())
        return [int(row[0], 16) for row in rows if title in row[4] and pid in (None, int(row[2]))]

    def wait_for_window(self, title="", pid=None):
        def shown():
            return [w for w in self.windows(title, pid) if "IsViewable" in self.run("xwininfo", "-id", w)]

        return wait_until(shown, f"a window {title!r} of process {pid}", timeout=60)[0]

    def box(self, window):
        """Where the window's content is on the screen."""
        text = self.run("xwininfo", "-id", window)
        labels = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        return Box(*(int(re.search(rf"{label}: +(-?\d+)", text)[1]) for label in labels))

    def focused_window(self):
        return int(self.run("xdotool", "getactivewindow") or 0)

    def pointer(self):
        return tuple(map(int, re.findall(r"\d+", self.run("xdotool", "getmouselocation"))[:2]))

    def move(self, window, x, y):
        """Asks again and again, since a new window may be placed only after the first time."""
        wait_until(lambda: self._move(window, x, y) or abs(self.box(window).x - x) < 10, "the window to move")

    def activate(self, window):
        self.run("wmctrl", "-ia", window)

    def keep_above(self, window):
        self.run("wmctrl", "-ir", window, "-b", "add,above")
        wait_until(lambda: "ABOVE" in self.run("xprop", "-id", window), "the window to stay above")

    def set_keyboard(self, layout, caps=False):
        self.run("setxkbmap", layout)
        if caps != self.keyboard()[1]:
            self.person.press("Caps_Lock")

    def keyboard(self):
        """The keymap, and whether Caps Lock is on."""
        return self.run("xmodmap", "-pke"), "Caps Lock:   on" in self.run("xset", "q")

    def offset_of(self, title, told):
        """What to add to the coordinates of a Qt window whose tree says that it lies in the box `told`."""
        return 0, 0

    def screenshot(self, path=None, box=None):
        """What the person sees, as a PIL image. Saves it if given a path."""
        image = self._picture(self.env)
        if box:
            image = image.crop((box.x, box.y, box.x + box.width, box.y + box.height))
        if path:
            image.save(path, optimize=True)
        return image

    def start_settings_portal(self):
        """Starts the portal that tells apps of `prefer`."""
        for suffix, name in (("-gtk", "impl.portal.desktop.gtk"), ("", "portal.Desktop")):
            self.spawn([f"/usr/libexec/xdg-desktop-portal{suffix}"], {"XDG_CURRENT_DESKTOP": "GNOME"})
            self.wait_for_service(f"org.freedesktop.{name}")

    def start_keyring(self):
        """Starts a Secret Service with an unlocked keyring."""
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        with self.spawn(command, stdin=subprocess.PIPE).stdin as password:
            password.write(b"password")
        self.wait_for_service("org.freedesktop.secrets")

    def wait_for_service(self, name):
        subprocess.run(["gdbus", "wait", "--session", "--timeout", "60", name], env=self.env, check=True)

    def prefer(self, scheme):
        """Sets the colour scheme to "light" or "dark"."""
        self.run("gsettings", "set", "org.gnome.desktop.interface", "color-scheme", f"prefer-{scheme}")

    def _move(self, window, x, y):
        self.run("xdotool", "windowmove", window, x, y)

    def _picture(self, env):
        command = ["import", "-silent", "-window", "root", "-depth", "8", "ppm:-"]
        return Image.open(io.BytesIO(subprocess.check_output(command, env=env)))

    def _start(self):
        self._start_displays()
        self._start_session_bus()
        self._start_accessibility_bus()
        # Qt 5 finds the bus only there.
        wait_until(lambda: '"' in self.run("xprop", "-root", "AT_SPI_BUS"), "the accessibility bus")
        self.spawn(self._window_manager)
        wait_until(lambda: self.run("wmctrl", "-m"), "the window manager")

    def _make_home(self):
        self.home = self.root / "home"
        folders = {
            "HOME": self.home,
            "XDG_RUNTIME_DIR": self.root / "run",
            "XDG_CONFIG_HOME": self.home / ".config",
            "XDG_CACHE_HOME": self.home / ".cache",
            "XDG_DATA_HOME": self.home / ".local/share",
            "XDG_STATE_HOME": self.home / ".local/state",
        }
        for folder in folders.values():
            folder.mkdir(mode=0o700, parents=True)
        # A Mousepad that one test ended must not offer the next to restore its documents.
        settings = folders["XDG_CONFIG_HOME"] / "glib-2.0/settings"
        settings.mkdir(parents=True)
        (settings / "keyfile").write_text("[org/xfce/mousepad/preferences/file]\nsession-restore='never'\n")
        self.env = {name: str(folder) for name, folder in folders.items()} | {
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "XAUTHORITY": str(self.home / ".Xauthority"),
            "XDG_SESSION_TYPE": "x11",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.root}/run/bus",
            # Nothing listens there, which keeps programs off the machine's own system bus.
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.root}/run/system-bus",
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
        }

    def _start_outer_display(self, scale=1):
        # One cookie, for any address and display number, keeps other users out.
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", os.urandom(16))
        entry = b"\xff\xff" + b"".join(struct.pack(">H", len(field)) + field for field in fields)
        Path(self.env["XAUTHORITY"]).write_bytes(entry)

        width, height = (int(side * scale) for side in self.size)
        self.env["DISPLAY"] = self._start_x("Xvfb", "-screen", "0", f"{width}x{height}x24")
        self.person = Hands(dict(self.env), scale)

    def _start_displays(self):
        width, height = self.size
        self._start_outer_display()
        self.env["DISPLAY"] = self._start_x("Xephyr", "-no-host-grab", "-screen", f"{width}x{height}")
        self.impostor = Hands(dict(self.env))
        threading.Thread(target=self._keep_awake, args=[self.env["DISPLAY"][1:]], daemon=True).start()
        if self._monitors > 1:
            each = width // self._monitors
            for index in range(self._monitors):
                geometry = f"{each}/{each // 4}x{height}/{height // 4}+{index * each}+0"
                self.run("xrandr", "--setmonitor", f"M{index}", geometry, "none" if index else "default")

    def _keep_awake(self, display):
        """Xephyr can fall asleep on input that came while it painted, until some client stirs."""
        while not self._closing.wait(0.1):
            with socket.socket(socket.AF_UNIX) as knock:
                knock.connect_ex(f"/tmp/.X11-unix/X{display}")

    def _start_x(self, *command):
        common = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-dpi", "96"]
        return ":" + self._first_line([*command, *common, "-auth", self.env["XAUTHORITY"]])

    def _start_session_bus(self):
        config = self.root / "bus.conf"
        config.write_text(BUS_CONFIG.format(socket=self.root / "run/bus"))
        self._first_line(["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"])

    def _start_accessibility_bus(self):
        self.spawn(["/usr/libexec/at-spi-bus-launcher", "--launch-immediately"])
        self.wait_for_service("org.a11y.Bus")
        ask = ["gdbus", "call", "--session", "-d", "org.a11y.Bus", "-o", "/org/a11y/bus"]
        self.accessibility_bus = self.run(*ask, "-m", "org.a11y.Bus.GetAddress").split("'")[1]

    def _first_line(self, command):
        line = self.spawn(command, stdout=subprocess.PIPE, text=True).stdout.readline().strip()
        if not line:
            raise RuntimeError(f"{command[0]} did not start:\n{(self.root / 'desktop.log').read_text()}")
        return line
