"""A real polkitd, system bus and PAM, in namespaces of their own.

Inside, whoever runs the tests is the ordinary user `tester`, with a password of ours, and root is an unused id.
So polkit asks even when the tests run as root, and no account or file of this machine changes.
"""

import contextlib
import os
import pty
import select
import subprocess
import sys
import termios
from pathlib import Path

from .daemon import REPOSITORY
from .waiting import wait_until

PASSWORD = "correct horse"
TESTER = 1000
UNUSED_IDS = 1_500_000

SET_UP = r"""
set -e
mount -t tmpfs -o mode=755 none /run
cd /run
mkdir dbus actions rules empty
printf '%s\n' root:x:0:0::/:/bin/sh polkitd:x:900:900::/:/bin/sh tester:x:1000:1000::/:/bin/sh >passwd
printf '%s\n' root:x:0: polkitd:x:900: tester:x:1000: >group
echo "tester:$(openssl passwd -6 "$PASSWORD"):20000:0:99999:7:::" >shadow
printf %s "$ACTION" >actions/org.deskgate.confirm.policy
printf %s "$RULES" >rules/test.rules
cp /usr/lib/polkit-1/polkit-agent-helper-1 helper
chmod 4755 helper
echo '<busconfig><type>system</type><listen>unix:path=/run/dbus/system_bus_socket</listen>
  <policy context="default"><allow user="*"/><allow own="*"/>
  <allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>' >bus.conf
for file in passwd group shadow; do mount --bind $file /etc/$file; done
mount --bind helper /usr/lib/polkit-1/polkit-agent-helper-1
mount --bind actions /usr/share/polkit-1/actions
mount --bind rules /usr/share/polkit-1/rules.d
mount --bind empty /etc/polkit-1
"""


class Polkit:
    """Use as a context manager, and give the daemon `env`. Without `running` there is only the bus."""

    def __init__(self, running=True, action_installed=True, rules=""):
        action = (REPOSITORY / "packaging/org.deskgate.confirm.policy").read_text() if action_installed else ""
        self._files = {"PASSWORD": PASSWORD, "ACTION": action, "RULES": rules}
        self._running = running
        self._own_env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            self._make_namespaces()
            # `mount` is setuid, and its owner may be the tester in here.
            set_up = [*self.enter(0), "setpriv", "--no-new-privs", "sh", "-c", SET_UP]
            subprocess.run(set_up, env=self._own_env | self._files, check=True)
            bus = ["dbus-daemon", "--nofork", "--nosyslog", "--print-address", "--config-file=/run/bus.conf"]
            assert self._spawn([*self.enter(0), *bus], stdout=subprocess.PIPE).stdout.readline()
            self.env = {"DBUS_SYSTEM_BUS_ADDRESS": f"unix:path=/proc/{self._holder}/root/run/dbus/system_bus_socket"}
            if self._running:
                self._spawn([*self.enter(0), "/usr/lib/polkit-1/polkitd", "--no-debug"])
                wait = ["gdbus", "wait", "--system", "--timeout=30", "org.freedesktop.PolicyKit1"]
                subprocess.run([*self.enter(), *wait], env=self._own_env, check=True)
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def enter(self, uid=TESTER):
        """What to put before a command to run it inside."""
        return ["nsenter", f"--target={self._holder}", "--user", "--mount", f"--setuid={uid}", f"--setgid={uid}"]

    def agent(self, pid):
        """polkit's own text agent, asking for that process."""
        terminal, its_side = pty.openpty()
        registered, notify = os.pipe()
        self._stack.callback(os.close, terminal)
        command = ["setsid", "--ctty", "pkttyagent", "--process", str(pid), "--notify-fd", str(notify)]
        self._spawn([*self.enter(), *command], stdin=its_side, stdout=its_side, stderr=its_side, pass_fds=[notify])
        os.close(its_side)
        os.close(notify)
        os.read(registered, 1)
        os.close(registered)
        return Prompt(terminal)

    def dialog(self, pid, dismiss):
        """An agent that stands for a desktop's dialog. Returns a function that waits for polkit's next call to it."""
        script = Path(__file__).with_name("polkit_dialog.py").read_text()
        command = [sys.executable, "-c", script, str(pid), "dismiss" if dismiss else "wait"]
        calls = self._spawn([*self.enter(), *command], stdout=subprocess.PIPE, bufsize=0).stdout

        def next_call():
            assert select.select([calls], [], [], 30)[0], "polkit made no call"
            return calls.readline().decode().strip()

        assert next_call() == "ready"
        return next_call

    def _make_namespaces(self):
        holder = self._spawn(["unshare", "--user", "--mount", "sh", "-c", "echo; exec cat"],
                             stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert holder.stdout.readline(), "This machine allows no user namespaces"
        self._holder = holder.pid
        for name, own in (("uid_map", os.getuid()), ("gid_map", os.getgid())):
            write = [*(["sudo"] if os.getuid() else []), "tee", f"/proc/{holder.pid}/{name}"]
            ids = f"0 {UNUSED_IDS} {TESTER}\n{TESTER} {own} 1\n"
            subprocess.run(write, input=ids, text=True, stdout=subprocess.DEVNULL, check=True)

    def _spawn(self, command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, env=self._own_env, **options))
        self._stack.callback(process.kill)
        return process


class Prompt:
    """The terminal on which polkit asks."""

    def __init__(self, terminal):
        self._terminal = terminal
        self._text = ""

    def text(self):
        while select.select([self._terminal], [], [], 0)[0]:
            self._text += os.read(self._terminal, 4096).decode()
        return self._text

    def wait_for(self, text):
        wait_until(lambda: text in self.text(), f"polkit to print {text!r}")
        self._text = self._text.partition(text)[2]

    def type(self, password):
        self.wait_for("Password:")
        # What is typed before the agent turns the echo off is thrown away.
        wait_until(lambda: not termios.tcgetattr(self._terminal)[3] & termios.ECHO, "the echo to go off")
        os.write(self._terminal, f"{password}\n".encode())
