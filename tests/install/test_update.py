"""A tarball's self-update, against a release server on loopback. Whatever goes wrong, the old version works."""

import contextlib
import os
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from harness.installed import ConfiguredClient, findings
from harness.panel import Panel
from harness.waiting import wait_until
from releases import NEWER, OLDER, PUBLIC_KEY, VERSION, Server, archive, run, variant, write_secret_key

pytest_plugins = ["accounts"]

ONLY_IN_THE_OLD = "share/applications/dropped.desktop"


@pytest.fixture(scope="module")
def trees(unpacked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("versions")
    made = {version: variant(unpacked, folder, version) for version in (OLDER, VERSION, NEWER)}
    (made[VERSION] / ONLY_IN_THE_OLD).touch()
    return made


@pytest.fixture(scope="module")
def tarballs(trees):
    return {version: archive(tree) for version, tree in trees.items()}


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "release", write_secret_key(tmp_path / "key")) as started:
        yield started


@pytest.fixture
def old(account, trees, server):
    run(trees[VERSION] / "install", env=account.env)
    return account


def files_of(user):
    return {path: path.readlink() if path.is_symlink() else path.stat().st_size
            for path in user.local.rglob("*") if path.is_symlink() or path.is_file()}


def version_that_works(user):
    user.configure("check_for_updates = false")
    user.start()
    found, status = findings(user)
    version = user.version()
    user.stop()
    assert status == 0 and found["Programs"]["works"] and user.ok("--version").split()[1] == version
    return version


def test_an_update_restarts_the_daemon_once_its_card_is_answered(old, server, tarballs, user):
    server.publish(tarballs[VERSION])
    assert old.ok("update") == f"Version {VERSION} is the newest.\n"
    server.publish(tarballs[NEWER])
    assert f"{NEWER} is available" in old.ok("update", "--check")
    assert not any(name.endswith(".tar.gz") for name in server.requests)

    old.start()
    old.ok("connect", "claude-code")
    old.ok("autostart", "on")
    old.ok("rules", "set", "list_ports", "deny")
    with ConfiguredClient(old, old.home / ".claude.json") as agent:
        call = agent.start("run_command", command="echo still here")
        user.read()
        assert f"Version {NEWER} is installed" in old.ok("update")
        user.pause()
        assert old.version() == VERSION and not findings(old)[0]["Version"]["works"]
        user.answer("Allow once")
        assert call.result().structured["stdout"] == "still here\n"
        wait_until(lambda: old.version() == NEWER, "the restart")
        assert agent.call("list_ports").error == "denied"

    # The next installation removes the version that nothing runs from any more.
    run(old.versions / "current/install", env=old.env)
    assert not list(old.versions.glob(f"{VERSION}*")) and not (old.local / ONLY_IN_THE_OLD).exists()
    with ConfiguredClient(old, old.home / ".claude.json") as agent:
        assert not user.answering("Allow once", agent.call, "run_command", command="true").error
    assert old.ok("autostart") == "deskgate starts at login.\n"


def test_the_daemon_finds_an_update_and_the_panel_installs_it(old, server, tarballs, user):
    tarball = server.publish(tarballs[NEWER])
    old.start().token("agent")
    panel = Panel(user, old).open()
    panel.click("Update available")
    panel.read(f"Version {NEWER} is available")
    assert sorted(server.requests) == ["SHA256SUMS", "SHA256SUMS.minisig"]

    tarball.write_bytes(b"changed")
    panel.click("Install and restart")
    panel.read("not the file that the signed manifest lists")
    server.publish(tarballs[NEWER])
    panel.click("Install and restart")
    wait_until(lambda: old.version() == NEWER, "the restart")
    Panel(user, old).open().turn_to("Setup").read("Up to date")


def test_minisign_verifies_a_first_download(server, tarballs):
    tarball = server.publish(tarballs[NEWER])
    run("minisign", "-Vm", "SHA256SUMS", "-P", PUBLIC_KEY, cwd=server.folder)
    assert run("sha256sum", "--check", "SHA256SUMS", cwd=server.folder) == f"{tarball.name}: OK\n"


def changed_file(server, tarball, tarballs, user):
    tarball.write_bytes(tarball.read_bytes() + b"\0")


def changed_manifest(server, tarball, tarballs, user):
    changed_file(server, tarball, tarballs, user)
    (server.folder / "SHA256SUMS").write_text(run("sha256sum", tarball.name, cwd=server.folder))


def another_key(server, tarball, tarballs, user):
    run("minisign", "-GW", "-s", "other.key", "-p", "other.pub", cwd=user.root)
    server.publish(tarballs[NEWER], key=user.root / "other.key")


def no_signature(server, tarball, tarballs, user):
    (server.folder / "SHA256SUMS.minisig").unlink()


def huge_manifest(server, tarball, tarballs, user):
    (server.folder / "SHA256SUMS").write_bytes(bytes(2 << 20))


def downgrade(server, tarball, tarballs, user):
    server.publish(tarballs[OLDER])


def downgrade_under_a_newer_name(server, tarball, tarballs, user):
    server.publish(tarballs[OLDER], name=tarball.name)


def cut_download(server, tarball, tarballs, user):
    server.halfway = lambda: False


def new_version_lacks_a_library(server, tarball, tarballs, user):
    run("tar", "-xf", tarball, cwd=user.root)
    top = user.root / tarball.name.removesuffix(".tar.gz")
    run("patchelf", "--add-needed", "libabsent.so.1", top / "libexec/deskgate/deskgate-extract")
    server.publish(archive(top))


def new_version_would_not_start(server, tarball, tarballs, user):
    user.configure("deny_app = []")


@pytest.mark.parametrize("fault, words", [
    (changed_file, "not the file that the signed manifest lists"),
    (changed_manifest, "does not match its signature"),
    (another_key, "another key"),
    (no_signature, "answered 404"),
    (huge_manifest, "over 1 MiB"),
    (downgrade, "older than the installed"),
    (downgrade_under_a_newer_name, "another version than its name says"),
    (cut_download, "partial file"),
    (new_version_lacks_a_library, "libabsent.so.1"),
    (new_version_would_not_start, "would not start"),
])
def test_a_bad_update_changes_nothing(old, server, tarballs, fault, words):
    fault(server, server.publish(tarballs[NEWER]), tarballs, old)
    before = files_of(old)
    refused = old.cli("update")
    assert refused.returncode == 1 and words in refused.stderr and f"{VERSION} stays installed" in refused.stderr
    assert files_of(old) == before and version_that_works(old) == VERSION


def test_a_disk_that_fills_at_any_step_changes_nothing(old, server, tarballs):
    download = server.publish(tarballs[NEWER]).stat().st_size
    before, used = files_of(old), shutil.disk_usage(old.local).used
    tree = int(run("du", "-sB1", f"{old.versions}/current/").split()[0])
    # Room for part of the download, of what it unpacks to, of the copy, and of the desktop's files.
    for room, step in [(download // 2, "Cannot write"), (download * 2, "tar:"), (tree * 7 // 4, "cp:"),
                       (tree * 2 + 8192, "sed:")]:
        old.resize(used + room)
        refused = old.cli("update")
        assert step in refused.stderr and refused.returncode == 1, room
        assert files_of(old) == before
    old.resize("1g")
    assert version_that_works(old) == VERSION


def descendants(pid):
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield int(child)
            yield from descendants(child)


def kill_all_of(process):
    for pid in [process.pid, *list(descendants(process.pid))]:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL


def test_kill_9_during_the_download(old, server, tarballs):
    server.publish(tarballs[NEWER])
    halfway, killed = threading.Event(), threading.Event()
    server.halfway = lambda: halfway.set() or not killed.wait(60)
    update = subprocess.Popen([old.command, "update"], env=old.env)
    assert halfway.wait(60)
    assert "Another update is under way" in old.cli("update").stderr
    kill_all_of(update)
    killed.set()
    assert version_that_works(old) == VERSION

    server.halfway = lambda: True
    old.ok("update")
    assert version_that_works(old) == NEWER


# The link that names the version in use is replaced by the first `mv`.
@pytest.mark.parametrize("program, call, version", [("tar", 1, VERSION), ("cp", 1, VERSION), ("ln", 1, VERSION),
                                                    ("sync", 1, VERSION), ("mv", 1, NEWER), ("mv", 3, NEWER)])
def test_kill_9_after_each_step_leaves_one_whole_version(old, server, tarballs, tmp_path, program, call, version):
    server.publish(tarballs[NEWER])
    calls, holder = tmp_path / "calls", tmp_path / "bin" / program
    holder.parent.mkdir()
    holder.write_text(f'#!/bin/sh\n{shutil.which(program)} "$@"\necho >>{calls}\n'
                      f'[ "$(wc -l <{calls})" != {call} ] || exec sleep 60\n')
    holder.chmod(0o755)
    update = subprocess.Popen([old.command, "update"], env=old.env | {"PATH": f"{holder.parent}:{os.defpath}"})
    wait_until(lambda: calls.exists() and calls.read_text() == "\n" * call, f"{program} to have run")
    kill_all_of(update)
    assert version_that_works(old) == version

    old.ok("update")
    assert version_that_works(old) == NEWER


def test_the_daily_check_can_be_turned_off(old, server, tarballs, user):
    server.publish(tarballs[NEWER])
    old.configure("check_for_updates = false")
    panel = Panel(user, old.start()).open()
    panel.control("Check for updates")
    assert server.requests == []
    panel.click("Check for updates")
    panel.read(f"Version {NEWER} is available")
