"""get_storage and get_ai_space against du."""

import json
import os
import subprocess

from harness.waiting import wait_until


def du(mounts, *paths):
    return int(mounts.sh('du -scxB1 "$@" | tail -1', *paths).split()[0])


def fill(file, kilobytes):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(os.urandom(kilobytes * 1024))
    return file


def test_sizes_are_those_on_disk(daemon, read, mounts):
    home = daemon.home
    os.link(fill(home / "a/linked", 900), home / "a/again")
    for number in range(3000):
        fill(home / f"many/{number % 7}/{'flat' if number % 2 else number}/{number:080}", 1)
    with open(home / "a/sparse", "wb") as sparse:
        sparse.truncate(1 << 36)
    (home / "a/loop").symlink_to("..")
    (home / "a/self").symlink_to("self")
    os.mkfifo(home / "a/pipe")
    mounts.sh('mkdir "$1"; mount -t tmpfs tmpfs "$1"; head -c 5M /dev/zero >"$1/b"', home / "other")

    storage = read("get_storage")
    assert storage["bytes"] == du(mounts, home)
    assert storage["file_count"] == len(mounts.sh('find "$1" -xdev ! -type d -printf x', home))
    largest = [(folder["path"], folder["bytes"]) for folder in storage["folders"][:2]]
    assert largest == [(str(home / n), du(mounts, home / n)) for n in ("many", "a")]
    assert [file["bytes"] for file in storage["files"][:2]] == [900 * 1024, 4096]
    assert storage["other_mounts"]["paths"] == [str(home / "other")]
    assert read("get_storage", path="~/other")["bytes"] == 5 << 20


def test_an_unreadable_folder_is_named(daemon, connect):
    fill(daemon.home / "closed/a", 500).parent.chmod(0)
    daemon.restart_as_an_ordinary_user()
    storage = connect(daemon).call("get_storage").structured
    assert storage["unreadable"] == {"count": 1, "paths": [str(daemon.home / "closed")]}
    assert "not counted" in storage["note"]


def test_a_slow_disk_gets_progress_and_a_cancel_ends_the_walk(daemon, agent, spawn):
    for number in range(2000):
        fill(daemon.home / f"{number}/a", 0)
    slow = "inject=getdents64:delay_enter=50000"
    tracer = spawn("strace", "-f", "-o", os.devnull, "-e", "trace=getdents64", "-e", slow, "-p", daemon.pid,
                   stderr=subprocess.STDOUT)
    assert "attached" in tracer.stdout.readline()
    call = agent.start("get_storage")
    wait_until(lambda: len({step["message"] for step in call.progress}) > 1, "the count to grow")
    call.cancel()
    wait_until(lambda: daemon.audit()[-1]["outcome"] == "stopped", "the call to end", timeout=10)
    descriptors = ["ls", "-l", f"/proc/{daemon.pid}/fd"]
    wait_until(lambda: str(daemon.home) not in spawn(*descriptors).stdout.read(), "the walk to end", timeout=10)


def test_a_hung_mount_hangs_no_call(daemon, agent, read, hang):
    dead = daemon.home / "shares/nas"
    hang(dead)
    inside = [agent.start("get_storage", path=str(dead)), agent.start("move_to_trash", paths=[f"{dead}/a"])]
    assert read("get_storage")["other_mounts"]["paths"] == [str(dead)]
    assert any(finding.startswith(f"{dead} does not answer") for finding in read("get_health")["findings"])
    assert "mounted in it" in agent.call("move_to_trash", paths=["~/shares"]).text
    assert [call.result().error for call in inside] == ["unresponsive"] * 2
    daemon.stop()
    assert daemon.process.returncode == 0


def test_a_build_folder_needs_evidence_and_no_tracked_file(daemon, read, allow):
    app = daemon.home / "app"
    for name in ("package.json", "build/script.sh", "dist/bundle.js", "node_modules/a/b.js", "../art/build/sketch"):
        fill(app / name, 8)
    subprocess.run("git init -q && git add package.json build", shell=True, cwd=app, env=daemon.env, check=True)
    assert {cache["path"] for cache in read("get_storage")["caches"]} == {f"{app}/dist", f"{app}/node_modules"}
    card = allow("move_to_trash", paths=[f"{app}/build", f"{app}/dist"]).card
    assert "git tracks files there" in card and "History can put them back" in card and "build output)" in card


def test_trashing_what_get_ai_space_offers_breaks_no_other_model(daemon, read, allow, mounts):
    store = daemon.home / ".ollama/models"
    tags = {"llama3/8b": ["weights", "licence"], "coder/latest": ["weights", "adapter"]}
    for blob, kilobytes in {"weights": 900, "licence": 20, "adapter": 200, "orphan": 400, "config": 4}.items():
        fill(store / f"blobs/sha256-{blob}", kilobytes)
    for tag, blobs in tags.items():
        layers = [{"digest": f"sha256:{blob}"} for blob in blobs]
        manifest = fill(store / "manifests/registry.ollama.ai/library" / tag, 0)
        manifest.write_text(json.dumps({"config": {"digest": "sha256:config"}, "layers": layers}))

    space = read("get_ai_space")
    assert space["bytes"] == du(mounts, *(file for file in store.rglob("*") if file.is_file()))
    items = {item["name"]: item for item in space["items"]}
    going = items["coder:latest"], items["Blobs that no model uses"]
    reply = allow("move_to_trash", paths=[path for item in going for path in item["paths"]])
    assert reply.structured["bytes"] == sum(item["freed_bytes"] for item in going) and "personal" not in reply.card
    assert sorted(blob.name[7:] for blob in (store / "blobs").iterdir()) == ["config", "licence", "weights"]
