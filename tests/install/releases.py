"""Tarballs of this build, and a release server for deskgate-update-for-tests."""

import base64
import hashlib
import http.server
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

from harness.daemon import DESKGATE, REPOSITORY

VERSION = subprocess.check_output([DESKGATE, "--version"], text=True).split()[1]
NEWER, OLDER = re.sub(r"^\d", "9", VERSION), re.sub(r"\d", "0", VERSION)
PUBLIC_KEY = re.search(r"RW\S{54}", (REPOSITORY / "src/cli/update/CMakeLists.txt").read_text())[0]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pack(kind, folder):
    folder.mkdir(exist_ok=True)
    run(REPOSITORY / "scripts/lib/pack.sh", kind, folder)
    return next(folder.glob("deskgate*"))


def write_secret_key(file):
    """The one that goes with PUBLIC_KEY, as minisign keeps a key that has no password."""
    public = base64.b64decode(PUBLIC_KEY)
    key = public[2:10] + bytes(32) + public[10:]
    checksum = hashlib.blake2b(b"Ed" + key, digest_size=32).digest()
    file.write_bytes(b"untrusted comment: for tests\n" + base64.b64encode(b"Ed\0\0B2" + bytes(48) + key + checksum))
    return file


def variant(tree, folder, version):
    """The unpacked tarball as another version that updates itself, less the libraries that this machine has."""
    top = folder / f"deskgate-{version}-linux-{os.uname().machine}"
    shutil.copytree(tree, top, symlinks=True, ignore=shutil.ignore_patterns("lib", "plugins", "qt.conf", "doc"))
    programs = top / "libexec/deskgate"
    run("strip", "-o", programs / "deskgate-update", DESKGATE.with_name("deskgate-update-for-tests"))
    for program in programs.glob("deskgate*"):
        program.write_bytes(program.read_bytes().replace(f"{VERSION}\0".encode(), f"{version}\0".encode()))
    return top


def archive(top):
    file = top.with_name(f"{top.name}.tar.gz")
    run("tar", "-C", top.parent, "-I", "gzip -1", "-cf", file, top.name)
    return file


class Server(http.server.ThreadingHTTPServer):
    """Like a code host, it answers for the latest release with the address of its storage."""

    def __init__(self, folder, key):
        super().__init__(("127.0.0.1", 7711), Handler)
        self.folder, self.key, self.requests = folder, key, []
        # Called when half of a tarball is sent. The rest follows if it returns True.
        self.halfway = lambda: True
        folder.mkdir()
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, tarball, key=None, name=None):
        for file in self.folder.iterdir():
            file.unlink()
        published = Path(shutil.copy(tarball, self.folder / (name or tarball.name)))
        run(REPOSITORY / "scripts/sign-release", key or self.key, self.folder)
        return published


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        place, _, name = self.path[1:].partition("/")
        if place == "latest":
            self.server.requests.append(name)
            return self.begin(302, Location=f"/storage/{name}")
        if not (self.server.folder / name).exists():
            return self.begin(404)
        data = (self.server.folder / name).read_bytes()
        self.begin(200, **{"Content-Length": len(data)})
        self.wfile.write(data[:len(data) // 2])
        if not name.endswith(".tar.gz") or self.server.halfway():
            self.wfile.write(data[len(data) // 2:])

    def begin(self, status, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
