"""A real Docker or Podman engine, with a socket, a store and a network namespace of its own. It takes root or sudo."""

import io
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from .waiting import wait_until

IMAGE = "localhost/busybox:test"
AS_ROOT = ["sudo"] if os.getuid() else []


class Engine:
    """`env` leads a client or a daemon to it. It starts with IMAGE, which holds only /bin/busybox."""

    def __init__(self, kind="docker"):
        self.kind = kind
        # A socket's path has little room.
        self.root = Path(tempfile.mkdtemp(prefix="engine-"))
        self.socket = self.root / "engine.sock"
        self.env = {"DOCKER_HOST": f"unix://{self.socket}"}
        self.process = None

    def __enter__(self):
        try:
            return self._start()
        except BaseException:
            self.close()
            raise

    def __exit__(self, *_):
        self.close()

    def cli(self, *arguments, check=True, input=None):
        """Runs the `docker` command against this engine, and returns what it printed."""
        env = {"PATH": "/usr/bin:/usr/local/bin", "HOME": str(self.root), **self.env}
        done = subprocess.run(["docker", *map(str, arguments)], env=env, input=input, capture_output=True, timeout=120)
        assert done.returncode == 0 or not check, done.stderr.decode() + (self.root / "log").read_text()[-2000:]
        return done.stdout.decode().strip()

    def run(self, name, script, *options):
        """Starts a container that runs a shell script, and returns its id."""
        command = ["/bin/busybox", "sh", "-c", script]
        return self.cli("run", "-d", "--name", name, "--ulimit=nofile=1024", "--ulimit=nproc=1024",
                        "--network=none", *options, IMAGE, *command)

    def close(self):
        if self.process:
            if containers := self.cli("ps", "-aq", check=False).split():
                self.cli("kill", *containers, check=False)
                self.cli("rm", "-f", *containers, check=False)
            self.process.communicate(timeout=60)
        subprocess.run([*AS_ROOT, "rm", "-rf", self.root], check=True)

    def _command(self):
        root, host = self.root, self.env["DOCKER_HOST"]
        if self.kind == "podman":
            return (f"podman --root {root}/data --runroot {root}/run --tmpdir {root}/tmp --storage-driver vfs "
                    f"--runtime runc --cgroup-manager cgroupfs --events-backend file system service --time 0 {host}")
        (root / "daemon.json").write_text(f'{{"deprecated-key-path": "{root}/key.json"}}')
        return (f"dockerd --host {host} --config-file {root}/daemon.json --data-root {root}/data "
                f"--exec-root {root}/run --pidfile {root}/pid --storage-driver vfs --bridge=none --iptables=false "
                "--ip6tables=false --ip-forward=false --ip-masq=false")

    def _start(self):
        # With a /run of its own, it finds no containerd or network state of the machine's.
        # It ends with its input, since an ordinary user cannot signal it.
        script = f"""set -e; mount -t tmpfs tmpfs /run; {self._command()} &
            until chown {os.getuid()} {self.socket} 2>/dev/null; do sleep 0.1; kill -0 $!; done
            read -r _ || kill $!; wait"""
        with open(self.root / "log", "wb") as log:
            self.process = subprocess.Popen(
                [*AS_ROOT, "unshare", "--mount", "--net", "sh", "-c", script], stdin=subprocess.PIPE,
                env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": str(self.root)}, stdout=log, stderr=log)

        def answers():
            assert self.process.poll() is None, (self.root / "log").read_text()
            return self.socket.exists() and self.cli("version", "--format", "{{.Server.Version}}", check=False)

        wait_until(answers, f"{self.kind} to answer", timeout=90)
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
            tar.add(shutil.which("busybox"), "bin/busybox")
        self.cli("import", "-", IMAGE, input=archive.getvalue())
        return self
