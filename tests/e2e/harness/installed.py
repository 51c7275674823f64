"""deskgate as it is installed, and as a user starts it: the test has no process of the daemon's in hand."""

import json
import os
import socket
import struct
import subprocess
from pathlib import Path

import pytest

from .clients import Client
from .daemon import DESKGATE, Daemon
from .waiting import wait_until


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """What holds bin/ and share/: DESKGATE_PREFIX, or else an installation of the build."""
    if given := os.environ.get("DESKGATE_PREFIX"):
        return Path(given)
    folder = tmp_path_factory.mktemp("installed") / "my apps"
    subprocess.run(["cmake", "--install", DESKGATE.parent, "--prefix", folder], check=True, capture_output=True)
    return folder


class Installed(Daemon):
    """A user's folders, in which no daemon runs yet. One that does is ended on the way out."""

    def __init__(self, command, root, env, config=""):
        super().__init__(root, env, config)
        self.command = command

    def __enter__(self):
        return self

    def close(self):
        if self.command.exists():
            self.cli("quit")
        super().close()

    @property
    def pid(self):
        with self.connect() as connection:
            return struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]

    def version(self):
        """Of the daemon, or None if none answers."""
        status = self.cli("status", "--json")
        return json.loads(status.stdout)["version"] if status.returncode == 0 else None

    def wait_until_up(self):
        wait_until(self.version, "the daemon to answer")


class ConfiguredClient(Client):
    """Starts deskgate as an agent client does, from its entry in that client's config file."""

    def __init__(self, daemon, config):
        self.entry = json.loads(config.read_text())["mcpServers"]["deskgate"]
        super().__init__(daemon, env=self.entry["env"])

    def command(self):
        return [self.entry["command"], *self.entry["args"]]


def findings(daemon, **options):
    """What `doctor` says, by part, and its exit status."""
    done = daemon.cli("doctor", "--json", **options)
    return {finding["part"]: finding for finding in json.loads(done.stdout)}, done.returncode
