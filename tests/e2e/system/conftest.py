"""A daemon that meets none of the machine's mounts, engines or Trash, and the processes that it looks at."""

import contextlib
import ctypes
import os
import signal
import subprocess

import pytest
from harness.daemon import Daemon
from harness.waiting import wait_until

LIBC = ctypes.CDLL(None, use_errno=True)
CLONE_NEWNS, PR_CAPBSET_DROP = 0x20000, 24
# DAC_OVERRIDE, DAC_READ_SEARCH, FOWNER, KILL and SYS_PTRACE: what lets root at other users' things.
PRIVILEGES = (1, 2, 3, 5, 19)


class Mounts:
    """A mount namespace with an empty /run."""

    def __init__(self, holder):
        self.pid = holder.pid

    def sh(self, script, *arguments):
        command = ["nsenter", f"--target={self.pid}", "--mount", "sh", "-ec", script, "sh", *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def enter(self):
        assert LIBC.setns(os.open(f"/proc/{self.pid}/ns/mnt", os.O_RDONLY), CLONE_NEWNS) == 0


class ConfinedDaemon(Daemon):
    def __init__(self, root, env, mounts):
        super().__init__(root, env)
        self.mounts = mounts
        self.unprivileged = False
        self.env |= {"DOCKER_HOST": f"unix://{self.runtime}/no-engine", "XDG_DATA_HOME": f"{self.home}/.local/share"}

    def start(self):
        def confine():
            self.mounts.enter()
            for privilege in PRIVILEGES if self.unprivileged else ():
                LIBC.prctl(PR_CAPBSET_DROP, privilege)

        return super().start(preexec_fn=confine)

    def restart_as_an_ordinary_user(self):
        self.unprivileged = True
        self.restart()


@pytest.fixture
def spawn():
    """Starts a program in a process group of its own, which ends with the test."""
    started = []

    def start(*command, **options):
        defaults = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
        started.append(subprocess.Popen(list(map(str, command)), **(defaults | options)))
        return started[-1]

    yield start
    for process in started:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def mounts(spawn):
    if os.geteuid() != 0:
        pytest.skip("Mounts, other users and container engines take root")
    holder = spawn("unshare", "--mount", "sh", "-ec", "mount -t tmpfs tmpfs /run; echo ready; exec sleep 3600")
    assert holder.stdout.readline() == "ready\n"
    return Mounts(holder)


@pytest.fixture
def daemon(desktop, mounts, tmp_path):
    with ConfinedDaemon(tmp_path, desktop.env, mounts) as confined:
        yield confined


@pytest.fixture
def read(agent):
    """Makes a call that must succeed with no card, and returns its object."""

    def call(tool, **arguments):
        reply = agent.call(tool, **arguments)
        assert reply.error is None, reply
        return reply.structured

    return call


@pytest.fixture
def allow(user, agent):
    """Makes a call and allows it, after `meanwhile`. The reply has the card's text as `card`."""

    def call(tool, meanwhile=lambda: None, **arguments):
        pending = agent.start(tool, **arguments)
        wait_until(lambda: pending.done() or user.sees_card(), "a card")
        assert not pending.done(), pending.result()
        meanwhile()
        card = user.answer("Allow once")
        reply = pending.result()
        reply.card = card
        return reply

    return call


@pytest.fixture
def hang(mounts, spawn, daemon):
    """Mounts a FUSE filesystem whose server never answers."""
    script = """
import ctypes, os, sys, time
options = f"fd={os.open('/dev/fuse', os.O_RDWR)},rootmode=40000,user_id=0,group_id=0"
print(ctypes.CDLL(None).mount(b"dead", sys.argv[1].encode(), b"fuse.dead", 0, options.encode()), flush=True)
time.sleep(3600)
"""

    def mount(folder):
        folder.mkdir(parents=True)
        assert spawn("/usr/bin/python3", "-c", script, folder, preexec_fn=mounts.enter).stdout.readline() == "0\n"

    return mount
