"""A daemon with a home and folders of its own, and the ways to reach it that need no MCP client."""

import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from .waiting import wait_until

REPOSITORY = Path(__file__).resolve().parents[3]
DESKGATE = Path(os.environ.get("DESKGATE_BUILD", REPOSITORY / "build")) / "deskgate"


class Daemon:
    """`env` is the whole environment to start from: a desktop's, or {} for a daemon with no display."""

    command = DESKGATE

    def __init__(self, root, env, config="", args=()):
        self.root = Path(root)
        self.home = self.root / "home"
        # A socket's path has little room, and a test's own folder has a long name.
        self.runtime = Path(tempfile.mkdtemp(prefix="deskgate-"))
        self.env = {
            "PATH": os.defpath,
            # Never the machine's own polkit.
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.runtime}/no-system-bus",
            **env,
            "HOME": str(self.home),
            "XDG_RUNTIME_DIR": str(self.runtime),
            **{f"XDG_{name.upper()}_HOME": str(self.root / name) for name in ("state", "config", "cache")},
        }
        self.state = self.root / "state/deskgate"
        self.config_file = self.root / "config/deskgate/config.toml"
        self.socket = self.runtime / "deskgate/api.sock"
        self.container_socket = self.runtime / "deskgate/container/api.sock"
        self.args = list(args)
        self.process = None
        self.url = None
        self.home.mkdir(parents=True, exist_ok=True)
        self.configure(config)
        if "WAYLAND_DISPLAY" in env:
            # What the compositor reads of the user's settings.
            for shared in ("xkb", "glib-2.0"):
                (theirs := Path(env["XDG_CONFIG_HOME"], shared)).mkdir(exist_ok=True)
                (self.root / "config" / shared).symlink_to(theirs)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def configure(self, config):
        """For the next start. The port is any free one, unless `config` says otherwise."""
        self.config_file.parent.mkdir(parents=True, exist_ok=True)
        self.config_file.write_text(config if "listen" in config else f'listen = "127.0.0.1:0"\n{config}')

    def start(self, through=(), **popen):
        """`through` is a command that the daemon is to be run by."""
        command = [*through, self.command, "serve", *self.args]
        with open(self.root / "daemon.log", "ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(command, env=self.env, **{**streams, **popen})

        def status():
            assert self.process.poll() is None, f"The daemon exited:\n{self.log()}"
            try:
                return self.http("GET", "/v1/status", token="")[1]
            except OSError:
                return None

        self.url = wait_until(status, "the daemon to answer")["url"]
        return self

    def stop(self, how=signal.SIGTERM):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how)
            try:
                self.process.wait(30)
            finally:
                self.process.kill()

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        self.stop()
        return self.start()

    def close(self):
        self.stop()
        shutil.rmtree(self.runtime, ignore_errors=True)

    @property
    def pid(self):
        return self.process.pid

    @property
    def local_token(self):
        return (self.state / "token").read_text().strip()

    def log(self):
        return (self.root / "daemon.log").read_text(errors="replace")

    def audit(self):
        path = self.state / "audit.jsonl"
        return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]] if path.exists() else []

    def cli(self, *args, env=None, input=""):
        """Runs `deskgate` to its end. `env` is laid over the daemon's."""
        return subprocess.run(
            [self.command, *args], env=self.env | (env or {}), input=input, capture_output=True, text=True, timeout=120
        )

    def ok(self, *args, **options):
        """The output of a command that must succeed."""
        done = self.cli(*args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def finding(self, part):
        return next(each for each in json.loads(self.cli("doctor", "--json").stdout) if each["part"] == part)

    def token(self, name):
        return self.ok("token", name).strip()

    def connect(self, door="own"):
        """A socket to the door "own" (api.sock), "container" or "loopback"."""
        if door == "loopback":
            return socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])), timeout=120)
        connected = socket.socket(socket.AF_UNIX)
        connected.settimeout(120)
        try:
            connected.connect(str(self.socket if door == "own" else self.container_socket))
        except OSError:
            connected.close()
            raise
        return connected

    def request(self, method, path, body=None, token=None, door="own", headers=None):
        """Sends a request, and returns its open connection. The token is the local one, or "" for none."""
        token = self.local_token if token is None else token
        connection = http.client.HTTPConnection(self.url.partition("//")[2] if door == "loopback" else "localhost")
        connection.sock = self.connect(door)
        authorization = {"Authorization": f"Bearer {token}"} if token else {}
        data = json.dumps(body) if isinstance(body, (dict, list)) else body
        connection.request(method, path, data, {**authorization, **(headers or {})})
        return connection

    def http(self, *args, **options):
        """Takes what `request` does, and returns the response's status and JSON."""
        connection = self.request(*args, **options)
        try:
            response = connection.getresponse()
            return response.status, json.loads(response.read() or "null")
        finally:
            connection.close()
