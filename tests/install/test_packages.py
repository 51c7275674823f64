"""The .deb, the tarball and the static client. scripts/test-packages installs them on a bare Debian."""

import contextlib
import json
import re
import socket
import subprocess
import threading
from pathlib import Path

import pytest
from harness.daemon import DESKGATE
from harness.desktops import click_enable
from harness.installed import Installed, findings
from harness.sway import Sway
from harness.user import User
from releases import pack, run

pytest_plugins = ["accounts"]


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    return pack("deb", tmp_path_factory.mktemp("deb"))


def test_lintian_accepts_the_deb_and_the_heavy_helpers_are_only_recommended(deb):
    # Debian 13's warns that the AppStream data names no home page.
    assert set(re.findall(r"^W: deskgate: (\S+)", run("lintian", "--fail-on", "error", deb), re.MULTILINE)) <= {
        "appstream-metadata-validation-failed"}
    required, recommended = (run("dpkg-deb", "--field", deb, field) for field in ("Depends", "Recommends"))
    for helper in ("libvips-tools", "poppler-utils", "tesseract-ocr", "catdoc", "bubblewrap", "slirp4netns"):
        assert helper in recommended and helper not in required


def test_the_deb_is_left_to_the_package_manager(deb, tmp_path):
    run("dpkg-deb", "--extract", deb, tmp_path)
    mounts = ["--ro-bind", tmp_path / "usr/bin", "/usr/bin", "--ro-bind", tmp_path / "usr/libexec", "/usr/libexec"]
    refused = subprocess.run(["bwrap", "--dev-bind", "/", "/", *mounts, "/usr/bin/deskgate", "update"],
                             capture_output=True, text=True)
    assert refused.returncode == 1 and "Your package manager owns this installation" in refused.stderr


def test_the_tarball_runs_on_its_own_libraries_and_is_removed_without_the_state(account, unpacked, user):
    run(unpacked / "install", env=account.env)
    assert not any("@PREFIX@" in file.read_text() for file in (account.local / "share").rglob("*.*") if file.is_file())
    entry = account.local / "share/applications/org.deskgate.Deskgate.desktop"
    user.desktop.spawn(["gio", "launch", entry], account.env)
    user.read("Agents can use this desktop's apps", "deskgate")
    with contextlib.suppress(PermissionError):
        # Only the real root may look into the daemon.
        qt = re.findall(r"/.*(?:libQt6|libq[a-z]+\.so|libicu).*", Path(f"/proc/{account.pid}/maps").read_text())
        assert qt and all(path.startswith(str(account.versions)) for path in qt)
    account.ok("connect", "codex")
    account.ok("autostart", "on")
    assert str(account.versions / "current") in (account.home / ".codex/config.toml").read_text()
    (account.home / "project").mkdir()
    assert "sandbox-deskgate" in run(account.command, "run", "--", "deskgate", "status", env=account.env,
                                     cwd=account.home / "project")

    run(account.versions / "current/install", "--remove", env=account.env)
    left = [path.name for path in account.local.rglob("*") if not path.is_dir()]
    assert set(left) <= {"runtime", "mimeinfo.cache"} and not account.socket.exists()
    assert not list(account.root.glob("config/autostart/*"))
    run(unpacked / "install", env=account.env)
    assert "codex" in account.start().ok("token", "--list")


def test_the_tarball_carries_what_wayland_takes(unpacked, tmp_path):
    hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", next(Path("/usr/lib").glob("*/qt6/plugins"))]
    with Sway() as desktop, contextlib.closing(User(desktop)) as user:
        with Installed(unpacked / "bin/deskgate", tmp_path, desktop.env) as daemon:
            del daemon.env["DISPLAY"]
            click_enable(user, daemon.start(through=hidden))
            assert findings(daemon)[1] == 0
            said = user.answering("Allow once", daemon.ok, "call", "run_command", '{"command": "echo allowed"}')
            assert "allowed" in said


def test_the_tarball_replaces_no_other_installation(account, unpacked):
    account.command.parent.mkdir()
    account.command.symlink_to(DESKGATE)
    refused = subprocess.run([unpacked / "install"], env=account.env, capture_output=True, text=True)
    assert "another installation's" in refused.stderr and account.command.readlink() == DESKGATE


def test_a_build_with_no_release_address_makes_no_request(account, unpacked, tmp_path):
    run(unpacked / "install", env=account.env)
    # This build may have been given one.
    (account.versions / "current/libexec/deskgate/deskgate-update").unlink(missing_ok=True)
    trace = tmp_path / "trace"
    account.start(through=["strace", "-fqo", trace, "--seccomp-bpf", "--trace=connect,sendto,sendmmsg"])
    assert "no release address" in findings(account)[0]["Updates"]["meaning"]
    assert "no release address" in account.cli("update").stderr
    account.ok("quit")
    assert "AF_UNIX" in trace.read_text() and "AF_INET" not in trace.read_text()


def answer_with_loopback(server):
    """A name server for which every IPv4 address is 127.0.0.1."""
    with contextlib.suppress(OSError):
        while True:
            query, sender = server.recvfrom(512)
            question = query[12:query.index(0, 12) + 5]
            answers = [b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\0\1"] if question.endswith(b"\0\1\0\1") else []
            counts = bytes([0, 1, 0, len(answers), 0, 0, 0, 0])
            server.sendto(query[:2] + b"\x81\x80" + counts + question + b"".join(answers), sender)


@pytest.mark.parametrize("file, text", [("hosts", "127.0.0.1 host.docker.internal"),
                                        ("resolv.conf", "nameserver 127.0.0.2")])
def test_the_static_client_resolves_a_name_in_an_empty_container(start_daemon, tmp_path, file, text):
    daemon = start_daemon('listen = "127.0.0.1:7710"')
    (tmp_path / file).write_text(text + "\n")
    env = {"DESKGATE_URL": "http://host.docker.internal:7710", "DESKGATE_TOKEN": daemon.token("boxed")}
    command = ["/usr/bin/bwrap", "--ro-bind", DESKGATE.with_name("deskgate-static"), "/deskgate"]
    assert subprocess.run([*command, "/deskgate", "status"], env=env, capture_output=True).returncode == 1
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.2", 53))
        if file == "resolv.conf":
            threading.Thread(target=answer_with_loopback, args=[server], daemon=True).start()
        status = run(*command, "--ro-bind", tmp_path / file, f"/etc/{file}", "/deskgate", "status", "--json", env=env)
    assert json.loads(status)["caller"] == "boxed"
