"""A real `systemd --user`, with a control group and a /run of its own. Making those takes root or sudo."""

import contextlib
import os
import subprocess
import uuid
from pathlib import Path

from .waiting import wait_until

# Arguments: the control group, the user, the group, and the manager's environment.
OUTSIDE = r"""
set -e
mkdir "$1"
chown -R "$2:$3" "$1"
echo $$ >"$1/cgroup.procs"
shift
exec unshare --cgroup --mount sh -ec '
  mount -t tmpfs tmpfs /sys/fs/cgroup
  mount -t cgroup2 none /sys/fs/cgroup
  mount -t tmpfs -o mode=755 tmpfs /run
  mkdir -p /run/systemd/system
  user=$1 group=$2
  shift 2
  exec setpriv --reuid=$user --regid=$group --clear-groups env -i "$@" /usr/lib/systemd/systemd --user' - "$@"
"""

# It ends only what is in that group, which the manager started.
REMOVE = r"""
echo 1 >"$1/cgroup.kill"
until grep -q 'populated 0' "$1/cgroup.events"; do sleep 0.05; done
find "$1" -depth -type d -exec rmdir {} +
"""


@contextlib.contextmanager
def service_manager(env):
    """Gives a function that runs `systemctl --user`, and returns what that printed."""
    as_root = ["sudo"] if os.getuid() else []
    top = subprocess.check_output(["findmnt", "-nfo", "TARGET", "-t", "cgroup2"], text=True).strip()
    own = Path("/proc/self/cgroup").read_text().rpartition("0::")[2].strip()
    group = f"{top}{own}/deskgate-test-{uuid.uuid4().hex}"

    def systemctl(*arguments):
        command = ["systemctl", "--user", *arguments]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=60).stdout.strip()

    # The desktop has its session bus already.
    units = Path(env["XDG_CONFIG_HOME"], "systemd/user")
    units.mkdir(parents=True)
    (units / "dbus.socket").symlink_to("/dev/null")
    variables = [f"{name}={value}" for name, value in env.items()]
    with subprocess.Popen([*as_root, "sh", "-c", OUTSIDE, "-", group, str(os.getuid()), str(os.getgid()), *variables]):
        try:
            wait_until(lambda: systemctl("is-active", "default.target") == "active", "the service manager")
            yield systemctl
        finally:
            subprocess.run([*as_root, "sh", "-c", REMOVE, "-", group], check=True, timeout=60)
