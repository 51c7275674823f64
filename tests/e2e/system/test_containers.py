"""Real Docker and Podman engines."""

import json
import subprocess

import pytest
from harness.docker import IMAGE, Engine

SERVER = "trap 'exit 7' TERM; while :; do /bin/busybox sleep 0.1; done"


@pytest.fixture
def engine(request, mounts):
    with Engine(request.param) as running:
        yield running


@pytest.mark.parametrize("engine", ["docker", "podman"], indirect=True)
def test_containers_are_listed_and_stopped(engine, daemon, connect, user):
    daemon.env |= engine.env
    agent = connect(daemon.restart())
    engine.run("web", SERVER, "--expose=80")
    engine.run("done", "true")
    engine.cli("wait", "done")
    [web] = agent.call("list_containers").structured["containers"]
    assert (web["name"], web["image"], web["state"]) == ("web", IMAGE, "running") and web["status"].startswith("Up")
    assert "not running" in agent.call("stop_container", container="done").text

    stale = agent.start("stop_container", container="web")
    user.read(IMAGE)
    engine.cli("restart", "web")
    user.answer("Allow once")
    assert stale.result().error == "stale"

    assert user.answering("Allow once", agent.call, "stop_container", container=web["id"]).error is None
    assert engine.cli("ps", "-q") == ""
    assert json.loads(daemon.ok("history", "--json"))[0]["outcome"] == "Exit code 7"


@pytest.mark.parametrize("engine", ["docker"], indirect=True)
def test_an_engine_is_found_at_each_usual_place(engine, daemon, connect, mounts):
    # The daemon's /run is its own, and empty.
    del daemon.env["DOCKER_HOST"]
    agent = connect(daemon.restart())
    assert "No Docker or Podman engine is running" in agent.call("list_containers").structured["note"]
    engine.run("web", SERVER)
    places = [daemon.runtime / "docker.sock", daemon.runtime / "podman/podman.sock", "/run/docker.sock"]
    for count, place in enumerate(places, 1):
        mounts.sh('mkdir -p "$(dirname "$2")"; ln -s "$1" "$2"', engine.socket, place)
        listed = agent.call("list_containers").structured
        assert len(listed["engines"]) == count and [one["name"] for one in listed["containers"]] == ["web"]

    # As Colima and Rancher Desktop announce theirs.
    context = ["docker", "context", "create", "other", "--docker", f"host=unix://{engine.socket}"]
    subprocess.run(context, env=daemon.env, check=True, capture_output=True)
    assert agent.call("list_containers").structured["engines"][0] == f"unix://{engine.socket}"


@pytest.mark.parametrize("engine", ["docker", "podman"], indirect=True)
def test_a_container_keeps_its_own_time_to_end(engine, daemon, connect, user):
    daemon.env |= engine.env
    agent = connect(daemon.restart())
    engine.run("database", SERVER, "--stop-timeout=90")
    stopping = agent.start("stop_container", container="database")
    assert "after 90 s" in user.answer("Allow once")
    assert stopping.result().structured["outcome"] == "Exit code 7"
