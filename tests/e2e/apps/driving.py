"""An agent's hold on one app, and a test's own line to a lab app."""

import json
import os
import queue
import re
import subprocess
import threading
from pathlib import Path

from harness.waiting import wait_until

PYTHON = "/usr/bin/python3"
# One with another version of GTK 4 can stand in.
GTK4_PYTHON = os.environ.get("DESKGATE_GTK4_PYTHON", PYTHON)
HERE = Path(__file__).parent


class App:
    """Each method is the tool of that name, and returns its text. `attempt` returns a reply that may be an error."""

    def __init__(self, client, name):
        self.client = client
        self.name = name

    def attempt(self, tool, /, **arguments):
        return self.client.call(tool, app=self.name, **arguments)

    def start(self, tool, /, **arguments):
        return self.client.start(tool, app=self.name, **arguments)

    def __getattr__(self, tool):
        def succeed(**arguments):
            reply = self.attempt(tool, **arguments)
            assert not reply.error, reply.text
            return reply.text

        return succeed

    def do(self, *actions):
        return self.batch(actions=list(actions))

    def index(self, line, **arguments):
        return index_of(line, self.get_state(**arguments))

    def allowed_by(self, user, answer="This session", showing="["):
        """Has the user allow the app, and waits until its window shows that text."""
        user.answering(answer, self.attempt, "get_state")
        return self.showing(showing)

    def showing(self, text):
        wait_until(lambda: text in self.attempt("get_state").text, f"{text!r} in {self.name}", timeout=60)
        return self


def index_of(line, text):
    found = re.search(rf"\[(\d+)\] {re.escape(line)}", text)
    assert found, f"No {line!r} in:\n{text}"
    return int(found[1])


def click(name, role=None, **more):
    return {"action": "click", "name": name, "role": role, **more}


def set_value(name, value, role=None):
    return {"action": "set_value", "name": name, "role": role, "value": value}


def typing(text, name=None):
    return {"action": "type", "text": text, "name": name}


def press(keys):
    return {"action": "press_key", "keys": keys}


def wait_for(text, gone=False):
    return {"action": "wait_for", "text": text, "gone": gone, "timeout_sec": 30}


class Lab:
    """A running lab app: `toolkit` is gtk3, gtk4, qt5 or qt6."""

    def __init__(self, desktop, toolkit, *parts, env=None, python=None, folder=HERE, framed=False):
        self.name = "qt_lab.py" if toolkit.startswith("qt") else f"{toolkit}_lab.py"
        parts = ["PyQt" + toolkit[-1]] if toolkit.startswith("qt") else parts
        python = python or [GTK4_PYTHON if toolkit == "gtk4" else PYTHON]
        # There the toolkit draws the title bar, and the canvas is to be all of the picture.
        if "canvas" in parts and desktop.name == "gnome" and not framed:
            parts = [*parts, "bare"]
        command = [*python, str(folder / self.name), *parts]
        schemas = str(Path(GTK4_PYTHON).parents[1] / "share/glib-2.0/schemas")
        env = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(HERE), "GSETTINGS_SCHEMA_DIR": schemas} | (env or {})
        self.process = desktop.spawn(command, env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._events = []
        self._answers = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.window = desktop.wait_for_window(pid=self.process.pid)

    def _listen(self):
        for name, value in map(json.loads, self.process.stdout):
            self._answers.put(value) if name == "answer" else self._events.append((name, value))

    def ask(self, expression):
        """Evaluates Python in the app."""
        print(expression, file=self.process.stdin, flush=True)
        return self._answers.get(timeout=30)

    def events(self, name):
        """All that has happened by now, of that name."""
        self.ask("None")
        return [value for kind, value in self._events if kind == name]

    def wait_for(self, name):
        return wait_until(lambda: self.events(name), f"the event {name!r}")
