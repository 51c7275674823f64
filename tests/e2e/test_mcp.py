"""MCP on stdio and at /mcp, through the official clients and through one that misbehaves."""

import json
import os
import shutil
import signal
import subprocess

import pytest
from harness.clients import MODERN, OFFICIAL, OfficialClient
from harness.daemon import DESKGATE
from harness.waiting import wait_until

READ = "list_saved_keys"


def outcomes(daemon, tool):
    return [record["outcome"] for record in daemon.audit() if record["tool"] == tool]


def sessions(daemon):
    return json.loads(daemon.ok("sessions", "--json"))


@pytest.mark.parametrize("package, transport, era", OFFICIAL)
def test_an_official_client_lists_calls_waits_and_cancels(daemon, user, tmp_path, package, transport, era):
    with OfficialClient(daemon, package, transport, era, daemon.token("agent"), name="Zed") as client:
        assert (client.greeting.get("protocolVersion") == MODERN) == (era == "modern")
        assert "shown to the user" in client.greeting["instructions"]
        hints = {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in client.tools()}
        assert (hints[READ], hints["run_command"]) == (True, False)
        assert client.call("run_command", command=7).error == "invalid_params"

        allowed = client.start("run_command", command="echo ünï")
        wait_until(lambda: len(allowed.progress) > 1, "progress while the card waits")
        assert not client.call(READ).error
        assert "Zed 1.0" in user.answer("Allow once")
        assert allowed.result().structured["stdout"] == "ünï\n"

        cancelled = client.start("run_command", command=f"touch {tmp_path}/ran")
        place = user.button("Allow once").box.center
        cancelled.cancel()
        user.wait_for_no_card()
        user.hands.click(*place)
        wait_until(lambda: outcomes(daemon, "run_command")[-1] == "stopped")
        assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("victim", ["deskgate mcp", "its client"])
def test_a_killed_client_loses_its_card_and_its_session(daemon, user, connect, tmp_path, victim):
    with OfficialClient(daemon) if victim == "its client" else connect(daemon) as client:
        client.start("run_command", command=f"touch {tmp_path}/ran")
        place = user.button("Allow once").box.center
        assert f"(pid {client.process.pid if victim == 'its client' else os.getpid()}), through deskgate" in user.read()
        client.kill()
        user.wait_for_no_card()
        user.hands.click(*place)
        wait_until(lambda: not sessions(daemon), "the session to end")
    assert outcomes(daemon, "run_command") == ["stopped"]
    assert not (tmp_path / "ran").exists()


def test_a_grant_stays_with_its_process(daemon, user, connect):
    daemon.ok("rules", "set", READ, "ask")
    first, second = connect(daemon), connect(daemon)
    assert not user.answering("This session", first.call, READ).error
    assert not first.call(READ).error
    assert user.answering("Deny", second.call, READ).error == "denied"


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_it_lists_tools_with_no_daemon_and_outlives_one_without_repeating_a_call(daemon, user, connect, tmp_path, era):
    served = daemon.http("GET", "/v1/tools")[1]["tools"]
    daemon.stop()
    client = connect(daemon, era=era, name="Zed")
    assert all(tool in client.tools() for tool in served)
    assert "`deskgate serve`" in client.call(READ).text

    daemon.start()
    runs = tmp_path / "runs"
    running = client.start("run_command", command=f"echo run >> {runs}; sleep 5")
    assert "Zed 1.0" in user.answer("Allow once")
    wait_until(runs.exists)
    daemon.kill()
    assert "may or may not have happened" in running.result().text

    daemon.start()
    assert not client.call(READ).error
    assert not user.sees_card() and runs.read_text() == "run\n"


def test_it_has_the_service_manager_start_the_daemon(daemon, connect, tmp_path):
    daemon.stop()
    (daemon.runtime / "systemd").mkdir()
    systemctl = tmp_path / "systemctl"
    systemctl.write_text(f'#!/bin/sh\necho "$* $SECRET" > {tmp_path}/asked\n')
    systemctl.chmod(0o755)
    call = connect(daemon, env={"PATH": str(tmp_path), "SECRET": "key"}).start(READ)
    wait_until((tmp_path / "asked").exists)
    daemon.start()
    assert not call.result().error
    assert (tmp_path / "asked").read_text() == "--user start deskgate.service \n"


def test_a_bad_token_is_a_result_that_the_model_can_read(daemon, connect):
    client = connect(daemon, "wrong")
    assert client.tools()
    assert client.call(READ).error == "unauthorized"


def test_revoking_a_token_ends_its_calls(daemon, user, agent):
    waiting = agent.start("run_command", command="true")
    user.read()
    daemon.ok("token", "--revoke", "agent")
    assert waiting.result().error == agent.call(READ).error == "unauthorized"
    user.wait_for_no_card()


def test_a_bad_line_is_refused_by_its_id_and_the_next_one_works(daemon, agent):
    def call(arguments):
        return b'{"method":"tools/call","params":{"name":"run_command","arguments":%b},"jsonrpc":"2.0","id":"x"}\n' % (
            arguments
        )

    for line, id, words in [
        (b"{nonsense\n", None, "not valid JSON"),
        (call(b'{"command":"\xff"}'), "x", "not valid JSON"),
        (call(b"[" * 65 + b"]" * 65), "x", "64 levels"),
        (call(b'{"command":"%b"}' % (b"x" * (64 << 20))), "x", "16 MiB"),
    ]:
        agent.send_bytes(line)
        refusal = agent.strays.get(timeout=30)
        assert refusal["id"] == id and words in refusal["error"]["message"]
        assert not agent.call(READ).error
    assert outcomes(daemon, "run_command") == []


def test_a_batch_is_answered_as_one_in_the_revision_that_has_them(daemon):
    def message(method, id=None, **params):
        return {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": id} if id else {})

    def on_stdio(version):
        lines = (json.dumps(each) for each in (message("initialize", 9, protocolVersion=version), batch))
        return json.loads(daemon.ok("mcp", input="\n".join(lines)).splitlines()[1])

    batch = [message("notifications/initialized"), message("tools/call", 1, name=READ), message("ping", 2), 7]
    for answers in (on_stdio("2025-03-26"), daemon.http("POST", "/mcp", batch)[1]):
        by_id = {answer["id"]: answer for answer in answers}
        assert by_id[1]["result"]["structuredContent"] == {"keys": []} and by_id[2]["result"] == {}
        assert len(answers) == 3 and by_id[None]["error"]["code"] == -32600
    assert on_stdio("2025-06-18")["error"]["code"] == -32600
    assert outcomes(daemon, READ) == ["ok", "ok"]


def test_a_flood_of_calls_gets_one_reply_each(daemon, agent):
    calls = [agent.start(READ) if number % 100 else agent.start(READ, pad="x" * 500_000) for number in range(2000)]
    assert [call.result().error for call in calls] == [None if n % 100 else "invalid_params" for n in range(2000)]
    assert agent.strays.empty() and len(outcomes(daemon, READ)) == 2000


def test_a_piped_request_is_answered_before_it_exits(daemon):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": READ}}
    assert json.loads(daemon.ok("mcp", input=json.dumps(request)))["result"]["isError"] is False


def test_it_answers_pings_while_the_daemon_is_frozen(daemon, agent):
    agent.call(READ)
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        waiting = agent.start(READ)
        assert agent.ask("ping") == {}
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    assert not waiting.result().error


def test_the_command_links_no_toolkit():
    libraries = subprocess.check_output([shutil.which("ldd"), DESKGATE], text=True)
    assert "libc.so" in libraries
    assert not [name for name in ("Qt", "xcb", "systemd", "sqlite", "icu") if name in libraries]
