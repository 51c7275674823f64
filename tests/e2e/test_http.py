"""The HTTP API: who gets in, what is refused, and what a lost connection does."""

import contextlib
import json
import os
import subprocess

import pytest
from harness.waiting import wait_until

READ = "/v1/tools/list_saved_keys"
RUN = "/v1/tools/run_command"


def code(answer):
    status, body = answer
    assert body["error"]["effect"] == "none"
    return status, body["error"]["code"]


def calls(daemon):
    return [record for record in daemon.audit() if record["tool"] not in ("manage deskgate", "refused request")]


def test_each_door_wants_its_token(daemon):
    named, revoked = daemon.token("agent"), daemon.token("gone")
    daemon.ok("token", "--revoke", "gone")
    refused = [(door, token) for door in ("own", "container", "loopback") for token in ("wrong", revoked)]
    for door, token in refused + [("loopback", ""), ("container", ""), ("container", daemon.local_token)]:
        for path in (READ, "/mcp", "/nowhere"):
            assert code(daemon.http("POST", path, {}, token, door)) == (401, "unauthorized"), (door, path)
    assert calls(daemon) == []

    for door in ("own", "container", "loopback"):
        status, result = daemon.http("POST", READ, {}, named, door)
        assert (status, json.loads(result["content"][0]["text"])) == (200, result["structuredContent"])
    assert [record["caller"] for record in calls(daemon)] == ["agent"] * 3


def test_a_web_page_is_turned_away(daemon):
    for headers in ({"Host": "evil.example"}, {"Origin": "https://evil.example"}, {"Origin": "http://localhost:1"}):
        for path in (READ, "/mcp"):
            assert daemon.http("POST", path, {}, door="loopback", headers=headers)[0] == 403
    assert calls(daemon) == []
    assert daemon.http("POST", READ, {}, door="loopback", headers={"Host": "host.docker.internal:7710"})[0] == 200


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_is_not_served_even_if_the_socket_is_opened_up(daemon):
    def status():
        script = f"import socket; s = socket.socket(socket.AF_UNIX); s.connect({str(daemon.socket)!r}); print('in')\n"
        script += "s.sendall(b'GET /v1/status HTTP/1.0\\r\\n\\r\\n'); print(s.recv(99))"
        return subprocess.run(["/usr/bin/python3", "-c", script], user=65534, cwd="/", capture_output=True).stdout

    assert daemon.socket.parent.stat().st_mode & 0o777 == 0o700
    assert status() == b""
    for path in (daemon.runtime, daemon.socket.parent, daemon.socket):
        path.chmod(0o777)
    assert status() in (b"in\n", b"in\nb''\n")


def test_a_bad_request_names_its_fault_and_raises_no_card(daemon, user):
    for body, status, words in [
        (b'{"command": ', 400, "not valid JSON"),
        ({"command": "true", "shell": "zsh"}, 400, "shell"),
        ({"command": 7}, 400, "command"),
        ([], 400, "object"),
        (b'{"command": ' + b"[" * 65 + b"]" * 65 + b"}", 400, "64 levels"),
        ({"command": "x" * (16 << 20)}, 413, "16 MiB"),
        (iter([b" " * (1 << 20)] * 17), 413, "16 MiB"),
    ]:
        answer = daemon.http("POST", RUN, body, door="loopback")
        assert code(answer) == (status, "invalid_params")
        assert words in answer[1]["error"]["message"]
    assert not user.sees_card()


def test_a_stranger_is_refused_before_its_body_is_read(daemon):
    with daemon.connect("loopback") as stranger:
        stranger.sendall(b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\n")
        assert stranger.recv(99).startswith(b"HTTP/1.1 401")


def test_idle_and_half_sent_connections_shut_nobody_out_and_are_dropped(daemon):
    def held():
        return len(os.listdir(f"/proc/{daemon.pid}/task"))

    before = held()
    with contextlib.ExitStack() as stack:
        crowd = [stack.enter_context(daemon.connect("loopback")) for _ in range(300)]
        crowd[-1].sendall(b"POST /mcp HTTP/1.1\r\nHost: loc")
        assert daemon.http("POST", READ, {}, door="loopback")[0] == 200
        assert crowd[-2].recv(99) == b""
        assert crowd[-1].recv(99).startswith(b"HTTP/1.1 400")
        wait_until(lambda: held() <= before, "the connections' threads to end")


@pytest.mark.parametrize("door", ["own", "loopback"])
def test_hanging_up_withdraws_the_card(daemon, user, tmp_path, door):
    connection = daemon.request("POST", RUN, {"command": f"touch {tmp_path}/ran"}, door=door)
    place = user.button("Allow once").box.center
    connection.close()
    user.wait_for_no_card()
    user.hands.click(*place)
    assert [record["outcome"] for record in wait_until(lambda: calls(daemon))] == ["stopped"]
    assert not (tmp_path / "ran").exists()


def test_a_program_with_no_token_is_asked_and_keeps_its_grant_to_itself(daemon, user):
    first = daemon.request("POST", READ, token="")
    assert "Always" not in user.buttons()
    card = user.answer("This session")
    assert "An unidentified program on this computer" in card and f"(pid {os.getpid()})" in card
    for _ in range(2):
        with first.getresponse() as response:
            assert json.load(response)["isError"] is False
        first.request("POST", READ)
    assert code(user.answering("Deny", daemon.http, "POST", READ, token="")) == (403, "denied")
    first.close()


def test_a_taken_port_leaves_the_sockets(daemon, start_daemon):
    second = start_daemon(f'listen = "{daemon.url.removeprefix("http://")}"')
    assert second.url == ""
    assert "only on the sockets" in second.ok("status")
