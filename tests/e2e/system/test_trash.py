"""The Trash as gio and trash-cli see it, Put Back, and Delete for good."""

import json
import os
import shutil
import subprocess

import pytest
from harness.panel import Panel
from harness.waiting import wait_until


def write(file, text="mine"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    return file


def run(daemon, *command):
    """In the daemon's mounts and environment."""
    done = subprocess.run(command, env=daemon.env, preexec_fn=daemon.mounts.enter, capture_output=True, check=True)
    return os.fsdecode(done.stdout)


def last_entry(daemon):
    return json.loads(daemon.ok("history", "--json"))[0]


@pytest.fixture
def can(daemon):
    return daemon.home / ".local/share/Trash"


def test_any_name_goes_and_comes_back(daemon, allow, can):
    names = ["x" * 255, "🙂" * 63, "line\nbreak", "100%25 sure", os.fsdecode(b"caf\xe9"), "a/same", "b/same", "-rf"]
    files = [write(daemon.home / name, str(number)) for number, name in enumerate(names)]
    target = write(daemon.home / "target/kept")
    (daemon.home / "link").symlink_to("target")
    spelled = [os.fsencode(file).decode(errors="replace") for file in files] + ["~/link/"]

    reply = allow("move_to_trash", paths=spelled)
    assert "Trash 9 items" in reply.card and "only the link" in reply.card
    assert not any(map(os.path.lexists, [*files, daemon.home / "link"])) and target.exists()
    assert len(os.listdir(can / "files")) == len(os.listdir(can / "info")) == 9

    assert daemon.ok("put-back", str(reply.structured["history_id"])) == "Done: Put back 9 items\n"
    assert [file.read_text() for file in files] == [str(number) for number in range(len(names))]
    assert os.readlink(daemon.home / "link") == "target" and os.listdir(can / "info") == []


def test_gio_and_trash_cli_see_what_was_trashed(daemon, allow, can):
    file = write(daemon.home / "notes/100% done.txt")
    allow("move_to_trash", paths=[str(file)])
    assert run(daemon, "trash-list").endswith(f" {file}\n")
    listing = run(daemon, "dbus-run-session", "gio", "trash", "--list")
    assert listing.endswith(f"\t{file}\n")
    run(daemon, "dbus-run-session", "gio", "trash", "--restore", listing.split("\t")[0])
    assert file.read_text() == "mine"


def test_another_filesystem_has_a_trash_of_its_own(daemon, agent, allow, mounts, can):
    disk = daemon.home / "data"
    mounts.sh('mkdir "$1"; mount -t tmpfs tmpfs "$1"; mkdir "$1/old"; echo mine >"$1/old/a"', disk)
    assert "mounted there" in agent.call("move_to_trash", paths=[str(disk)]).text
    reply = allow("move_to_trash", paths=["~/data/old"])
    assert "\nPath=old\n" in mounts.sh('cat "$1"/.Trash-0/info/*', disk) and not can.exists()
    daemon.ok("put-back", str(reply.structured["history_id"]))

    mounts.sh('mkdir -m 1777 "$1/.Trash"', disk)
    allow("move_to_trash", paths=["~/data/old"])
    assert mounts.sh('cat "$1"/.Trash/0/files/*/a', disk) == "mine\n"

    # Anyone can make a folder there, under any user's number.
    mounts.sh('chown 1 "$1/.Trash/0"; echo newer >"$1/new"', disk)
    allow("move_to_trash", paths=["~/data/new"])
    assert mounts.sh('cat "$1"/.Trash-0/files/new*', disk) == "newer\n"


def test_what_is_out_of_reach_gets_no_card(daemon, agent, user):
    outside = write(daemon.root / "outside/file")
    (daemon.home / "door").symlink_to(outside.parent)
    for name in (".ssh/id_ed25519", ".bashrc", "fine"):
        write(daemon.home / name)
    for path in ("~", "~/.", "~/../outside/file", "~/door/file", "~/.ssh", "~/.bashrc", daemon.state / "state.db"):
        assert agent.call("move_to_trash", paths=["~/fine", str(path)]).error == "blocked", path
    assert not user.sees_card() and outside.exists() and (daemon.home / "fine").exists()


def test_a_path_swapped_under_the_card_stays(daemon, allow, can):
    file, precious = write(daemon.home / "junk/a"), write(daemon.home / "work/a")

    def swap_parent():
        file.parent.rename(daemon.home / "aside")
        file.parent.symlink_to("work")

    assert allow("move_to_trash", swap_parent, paths=[str(file)]).error == "stale"
    other = daemon.home / "aside/a"
    assert allow("move_to_trash", lambda: precious.replace(other), paths=[str(other)]).error == "stale"
    assert not can.exists()


def test_a_full_disk_moves_what_it_can_and_history_says_which(daemon, allow, mounts):
    full = daemon.home / "full"
    mounts.sh('mkdir "$1"; mount -t tmpfs -o size=64k tmpfs "$1"; head -c 64k /dev/zero >"$1/big"', full)
    small = write(daemon.home / "small")
    reply = allow("move_to_trash", paths=[f"{full}/big", str(small)])
    assert "Moved 1 of 2 items" in reply.text and "No space left" in reply.text and "Part of it was done" in reply.text
    assert last_entry(daemon)["outcome"] == f"Not moved (1): {full}/big. In the Trash (1): {small}"
    assert mounts.sh('cd "$1"; find . -type f -printf "%p %s"', full) == "./big 65536"


def test_kill_9_halfway_loses_nothing(daemon, agent, user, can, spawn):
    files = [write(daemon.home / f"{number:03}") for number in range(10)]
    inject = "inject=renameat:signal=KILL:when=5"
    tracer = spawn("strace", "-f", "-o", os.devnull, "-e", "trace=renameat", "-e", inject, "-p", daemon.pid,
                   stderr=subprocess.STDOUT)
    assert "attached" in tracer.stdout.readline()
    agent.start("move_to_trash", paths=list(map(str, files)))
    user.read("Trash 10 files")
    user.scroll_through()
    user.hands.click(*user.button("Allow once").box.center)
    daemon.process.wait(30)

    daemon.start()
    stayed, moved = (", ".join(str(file) for file in files if file.exists() == there) for there in (True, False))
    assert last_entry(daemon)["outcome"] == f"Not moved (6): {stayed}. In the Trash (4): {moved}"
    assert len(os.listdir(can / "info")) == 4
    daemon.ok("put-back", "1")
    assert all(file.read_text() == "mine" for file in files)


def test_put_back_restores_all_that_it_can_and_never_overwrites(daemon, allow, can):
    taken, orphan, emptied = (write(daemon.home / name) for name in ("taken", "gone/deep/orphan", "emptied"))
    allow("move_to_trash", paths=[str(taken), str(orphan), str(emptied)])
    write(taken, "newer")
    shutil.rmtree(daemon.home / "gone")
    run(daemon, "trash-rm", "emptied")

    done = daemon.cli("put-back", "1")
    assert done.returncode == 1 and "Put back 1 item" in done.stderr
    assert f"{taken}: something else has that name" in done.stderr and f"{emptied}: it is no longer" in done.stderr
    assert (taken.read_text(), orphan.read_text()) == ("newer", "mine")
    taken.unlink()
    daemon.ok("put-back", "1")
    assert taken.read_text() == "mine" and daemon.cli("put-back", "1").returncode == 1


def test_the_panel_puts_back_and_only_a_person_deletes_for_good(daemon, user, allow, can):
    file, kept = write(daemon.home / "old/locked/a"), write(daemon.home / "kept/a")
    (daemon.home / "old/link").symlink_to(kept.parent)
    allow("move_to_trash", paths=["~/old"])
    panel = Panel(user, daemon).open().turn_to("History")
    panel.click("Put Back")
    panel.read("Put back")
    assert file.exists()

    allow("move_to_trash", paths=["~/old"])
    user.pause()
    panel.control("Delete for good").do_action()
    panel.read("a click or a key press of your own")
    assert os.listdir(can / "files")
    panel.loosen("Delete for good")
    panel.click("Delete for good? Click again")
    wait_until(lambda: last_entry(daemon)["outcome"] == "Deleted for good", "the deletion")
    assert os.listdir(can / "files") == os.listdir(can / "info") == [] and kept.exists()
