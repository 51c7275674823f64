"""KWin on virtual outputs, since only there does it draw with OpenGL, and take pictures, with no graphics card.

It tells no client which device a click came from, so the person can be one of its fake devices.
"""

import itertools
import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

import dbus
from PIL import Image

from .desktop import Box
from .waiting import wait_until
from .wayland import WaylandDesktop, Window
from .wire import Wire

SETTINGS = {
    # KWin 6 finds desktop entries only through a menu, which comes with the rest of Plasma.
    "menus/applications.menu": "<Menu><Name>All</Name><DefaultAppDirs/><Include><All/></Include></Menu>",
    "kdeglobals": "[KDE]\nAnimationDurationFactor=0\n",
    "kwinrc": "[Plugins]\nblurEnabled=false\ncontrastEnabled=false\n[Windows]\nElectricBorderTiling=false\n",
    "kscreenlockerrc": "[Daemon]\nAutolock=false\n",
    "kglobalshortcutsrc": "[kwin]\nShow Desktop=Ctrl+Alt+J,Meta+D,Peek at Desktop\n",
}

ENTRY = f"""[Desktop Entry]
Type=Application
Name=The person
NoDisplay=true
Exec={sys.executable} --person
X-KDE-Wayland-Interfaces=org_kde_kwin_fake_input,org_kde_kwin_keystate
X-KDE-DBUS-Restricted-Interfaces=org.kde.KWin.ScreenShot2
"""

KEYS = {"Escape": 1, "Return": 28, "Caps_Lock": 58} | dict(zip("abcdefgh", (30, 48, 46, 32, 18, 33, 34, 35)))

SCRIPT = """
const all = workspace.windowList ? workspace.windowList() : workspace.clientList();
const find = (id) => Array.from(all).find((each) => String(each.internalId) === id);
console.warn("answer {number} " + JSON.stringify(({expression}) || null));
"""

WINDOWS = """Array.from(all).filter((each) => each.caption && each.managed && !each.popupWindow).map((each) => {
    const box = each.bufferGeometry.width < each.frameGeometry.width ? each.bufferGeometry : each.frameGeometry;
    const area = each.clientGeometry || (each.bufferGeometry.height < box.height ? each.bufferGeometry : box);
    return [String(each.internalId), each.pid, each.caption, [area.x, area.y, area.width, area.height], each.active];
})"""


class FakeHands:
    def __init__(self, display):
        self._wire = Wire(display)
        self._device = self._wire.bind("org_kde_kwin_fake_input", 4)
        self._send(0, "tests", "")

    def move(self, x, y):
        # KWin 6 holds back a move to another output.
        for _ in range(2):
            self._send(9, x * 256, y * 256)

    def click(self, x, y, button=1, count=1):
        self.move(x, y)
        for state in [1, 0] * count:
            self._send(2, {1: 0x110, 3: 0x111}[button], state)

    def scroll_down(self, notches):
        self._send(3, 0, notches * 15 * 256)

    def press(self, *keys):
        for key, state in itertools.product(keys, (1, 0)):
            self._send(10, KEYS[key], state)

    def type(self, text):
        for key in text:
            self.press(key)
            # KWin disconnects an app that cannot keep up.
            time.sleep(0.012)

    def has_caps_lock(self):
        self._wire.send(states := self._wire.bind("org_kde_kwin_keystate", 1), 0)
        return (states, 0, bytes([0, 0, 0, 0, 2, 0, 0, 0])) in self._wire.round_trip()

    def _send(self, opcode, *arguments):
        self._wire.send(self._device, opcode, *arguments)
        self._wire.round_trip()


class Kde(WaylandDesktop):
    name = "kde"
    session = "KDE"
    _numbers = itertools.count()

    def evaluate(self, expression):
        """Runs JavaScript in KWin, which can answer only in its log."""
        number = next(self._numbers)
        script = self.root / f"ask{number}.js"
        script.write_text(SCRIPT.format(number=number, expression=expression))
        self._scripting("loadScript", script, script.stem)
        self._scripting("start")
        log = self.root / "desktop.log"
        found = wait_until(lambda: re.search(rf"answer {number} (.*)\n", log.read_text(errors="replace")), "KWin")
        self._scripting("unloadScript", script.stem)
        return json.loads(found[1])

    def activate(self, window):
        self.evaluate(f"void (workspace[workspace.windowList ? 'activeWindow' : 'activeClient'] = find('{window}'))")

    def keep_above(self, window):
        self.evaluate(f"find('{window}').keepAbove = true")

    def fill_screen(self, window):
        self.evaluate(f"find('{window}').fullScreen = true")

    def lock(self):
        name = "org.freedesktop.ScreenSaver"
        self.spawn(["dbus-send", "--print-reply", f"--dest={name}", "/ScreenSaver", f"{name}.Lock"])

    def pointer(self):
        return tuple(self.evaluate("[workspace.cursorPos.x, workspace.cursorPos.y]"))

    def set_keyboard(self, layout, caps=False):
        (self.home / ".config/kxkbrc").write_text(f"[Layout]\nLayoutList={layout}\nUse=true\n")
        self.run("dbus-send", "--session", "--type=signal", "/Layouts", "org.kde.keyboard.reloadConfig")
        self.evaluate("0")
        if caps != self.keyboard()[1]:
            self.person.press("Caps_Lock")

    def keyboard(self):
        return self.keymap(), self.person.has_caps_lock()

    def _move(self, window, x, y):
        box = f"find('{window}').frameGeometry"
        self.evaluate(f"{box} = {{x: {x}, y: {y}, width: {box}.width, height: {box}.height}}")

    def _scripting(self, method, *arguments):
        signature = "s" * len(arguments)
        self.call("org.kde.KWin", "/Scripting", "org.kde.kwin.Scripting", method, signature, *map(str, arguments))

    def _active_output(self):
        # KWin 5 gives its number.
        active = "workspace.activeScreen"
        return self.evaluate(f"workspace.screens ? workspace.screens.indexOf({active}) : {active}") or 0

    def _screen(self):
        name = "org.kde.KWin.ScreenShot2"
        source, sink = os.pipe()
        with open(source, "rb") as pixels:
            with open(sink, "wb") as end:
                request = ("CaptureArea", "iiuua{sv}h", 0, 0, *self.size, {}, dbus.types.UnixFd(end))
                about = self.call("org.kde.KWin", "/org/kde/KWin/ScreenShot2", name, *request)
            size = (about["width"], about["height"])
            return Image.frombytes("RGB", size, pixels.read(about["stride"] * size[1]), "raw", "BGRX")

    def _windows(self):
        rows = self.evaluate(WINDOWS)
        return [Window(id, pid, title, Box(*map(round, box)), active) for id, pid, title, box, active in rows]

    def _output_settings(self):
        """KWin 6 takes the scale from these alone."""
        numbers, width = range(self._monitors), self.size[0] // self._monitors
        outputs = [{"connectorName": f"Virtual-{n}", "scale": self.scale} for n in numbers]
        row = [dict(enabled=True, outputIndex=n, position={"x": n * width, "y": 0}, priority=n) for n in numbers]
        return [{"name": "outputs", "data": outputs}, {"name": "setups", "data": [dict(lidClosed=False, outputs=row)]}]

    def _prepare(self):
        (self.home / ".local/share/applications").mkdir()
        # Under this name it hides Python's own entry, which KWin might find first.
        (self.home / f".local/share/applications/{Path(sys.executable).resolve().name}.desktop").write_text(ENTRY)
        (self.home / ".config/menus").mkdir()
        for name, text in SETTINGS.items():
            (self.home / ".config" / name).write_text(text)
        (self.home / ".config/kwinoutputconfig.json").write_text(json.dumps(self._output_settings()))
        # The packaged program has a file capability, which a container may not be allowed.
        shutil.copy(shutil.which("kwin_wayland"), self.root)

    def _start_compositor(self):
        session, adopt = self._session_command()
        width, height = self.size[0] // self._monitors, self.size[1]
        outputs = ["--width", width, "--height", height, "--scale", self.scale, "--output-count", self._monitors]
        command = [self.root / "kwin_wayland", "--virtual", "--xwayland", *outputs, session]
        process = self.spawn(list(map(str, command)), {"QT_FORCE_STDERR_LOGGING": "1", "LP_NUM_THREADS": "0"})
        adopt()
        self.wait_for_service("org.kde.KWin")
        # With no graphics card, KWin 6 does not draw with OpenGL, and so takes no pictures.
        about = self.call("org.kde.KWin", "/KWin", "org.kde.KWin", "supportInformation")
        self.takes_pictures = "Compositing Type: OpenGL" in about
        self.person = FakeHands(self.env["WAYLAND_DISPLAY"])
        return process
