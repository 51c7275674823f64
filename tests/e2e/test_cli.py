"""The `deskgate` command: calling, and managing the daemon."""

import base64
import http.server
import json
import subprocess
import threading

import pytest
from harness.daemon import DESKGATE
from harness.terminal import Terminal
from harness.waiting import wait_until

READ = "list_saved_keys"
HOSTILE = "a\x1b]0;title\x07\u009b2J\u202eb\rc\nforged"


def listed(daemon, *command):
    return json.loads(daemon.ok(*command, "--json"))


def refusal(done):
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr.partition(":")[0]


def test_help_version_and_usage_errors(daemon):
    assert daemon.ok("--version").startswith("deskgate 0.")
    assert "--terminal" in daemon.ok("serve", "--help")
    for words in ([], ["dance"], ["call"], ["token"], ["keys", "add", "k", "--origin", "https://a.example", "secret"]):
        done = daemon.cli(*words)
        assert done.returncode == 2 and "--help" in done.stderr


def test_call_and_status_with_and_without_a_daemon(daemon):
    assert json.loads(daemon.ok("call", READ)) == json.loads(daemon.ok("call", READ, "-", input="\ufeff{}\r\n"))
    assert len({record["session"] for record in daemon.audit()}) == 1
    assert refusal(daemon.cli("call", READ, "{oops")) == "invalid_params"
    assert refusal(daemon.cli("call", "../manage/pause")) == "not_found"
    assert refusal(daemon.cli("status", env={"DESKGATE_TOKEN": "wrong"})) == "unauthorized"
    assert daemon.cli("serve").returncode == 1
    assert "is running" in daemon.ok("status")

    daemon.stop()
    for words in (["status"], ["call", READ], ["pause"]):
        done = daemon.cli(*words)
        assert refusal(done) == "failed" and "`deskgate serve`" in done.stderr


def test_it_finds_the_daemon_by_home_alone_or_by_url(daemon, tmp_path):
    def caller(**env):
        env["HOME"] = str(daemon.home)
        return json.loads(subprocess.check_output([DESKGATE, "status", "--json"], env=env))["caller"]

    token = daemon.token("agent")
    (tmp_path / "token").write_text(f"\ufeff{token}\r\n")
    assert caller() == "local"
    assert caller(DESKGATE_URL=daemon.url, DESKGATE_TOKEN=token) == "agent"
    assert caller(DESKGATE_URL=f"unix:{daemon.container_socket}", DESKGATE_TOKEN_FILE=tmp_path / "token") == "agent"
    assert not [path for path in daemon.state.iterdir() if path.is_file() and token.encode() in path.read_bytes()]


def test_a_new_token_ends_the_old_one_and_its_rules(daemon):
    old = daemon.token("agent")
    daemon.ok("rules", "set", READ, "deny", "--caller", "agent")
    new = daemon.token("agent")
    assert refusal(daemon.cli("call", READ, env={"DESKGATE_TOKEN": old})) == "unauthorized"
    daemon.ok("call", READ, env={"DESKGATE_TOKEN": new})
    assert [caller["name"] for caller in listed(daemon, "token", "--list")] == ["agent"]


def test_only_the_local_token_on_its_own_socket_manages(daemon):
    token = daemon.token("agent")
    daemon.ok("pause")
    logged = daemon.audit()
    for env in (
        {"DESKGATE_TOKEN": token},
        {"DESKGATE_TOKEN": ""},
        {"DESKGATE_TOKEN": token, "DESKGATE_URL": f"unix:{daemon.container_socket}"},
        {"DESKGATE_TOKEN": daemon.local_token, "DESKGATE_URL": daemon.url},
    ):
        for command in (
            "token new", "token --list", "token --revoke agent", "token --trust agent", "rules", "level strict",
            "rules set get_state allow", "rules forget get_state", "pause", "resume", "history", "audit", "sessions",
            "stop 0", "panel", "keys list", "keys remove k", "keys set k allow",
            "keys add k --origin https://a.example",
        ):
            assert refusal(daemon.cli(*command.split(), env=env)) == "unauthorized", (command, env)
    assert {line["decision"] for line in daemon.audit()[len(logged):]} == {"refuse"}


@pytest.mark.parametrize(
    "tighten, error, loosen",
    [
        ("pause", "paused", "resume"),
        (f"rules set {READ} deny", "denied", f"rules set {READ} allow"),
        (f"rules set {READ} deny", "denied", f"rules forget {READ}"),
        ("level strict", None, "level standard"),
    ],
)
def test_tightening_is_at_once_and_loosening_waits_for_accept(daemon, user, agent, tighten, error, loosen):
    def state():
        return listed(daemon, "status") | {"url": "", "rules": listed(daemon, "rules")}

    daemon.ok(*tighten.split())
    tight = state()
    daemon.restart()
    if error:
        assert agent.call(READ).error == error

    assert "denied: " in user.answering("Decline", daemon.cli, *loosen.split()).stderr
    with subprocess.Popen([DESKGATE, *loosen.split()], env=daemon.env, stderr=subprocess.DEVNULL) as abandoned:
        assert sorted(user.buttons()) == ["Accept", "Decline"]
        abandoned.kill()
    user.wait_for_no_card()
    assert state() == tight

    assert user.answering("Accept", daemon.ok, *loosen.split()).startswith("Done: ")
    assert not agent.call(READ).error


def test_no_tool_or_route_loosens_without_the_user(start_daemon, connect):
    daemon = start_daemon(env={"DISPLAY": ""})
    agent = connect(daemon, daemon.token("agent"))
    daemon.ok("rules", "set", READ, "deny")
    daemon.ok("level", "strict")
    assert agent.call("request_rule", tool=READ, rule="allow", reason="Please").error == "no_display"
    assert agent.call("manage deskgate").error == "not_found"
    assert agent.call("run_command", command=f"{DESKGATE} level standard").error == "no_display"
    daemon.ok("pause")
    for route, body in [
        ("resume", {}),
        ("level", {"level": "standard"}),
        ("rules/set", {"tool": READ, "rule": "ask", "caller": "agent"}),
        ("rules/forget", {"subject": READ}),
        ("tokens/trust", {"name": "agent"}),
    ]:
        assert daemon.http("POST", f"/v1/manage/{route}", body)[1]["error"]["code"] == "no_display"
    assert connect(daemon, daemon.token("agent")).call(READ).error == "paused"
    assert listed(daemon, "rules") == [{"subject": READ, "rule": "deny", "caller": "*"}]
    assert daemon.ok("level") == "strict\n"


def test_always_is_listed_and_forgotten(daemon, user, agent):
    user.answering("Always deny", agent.call, "run_command", command="true")
    assert [(rule["caller"], rule["rule"]) for rule in listed(daemon, "rules")] == [("agent", "always_denied")]
    user.answering("Accept", daemon.ok, "rules", "forget", "run_command")
    assert listed(daemon, "rules") == []
    assert refusal(daemon.cli("rules", "set", "run_command", "allow")) == "invalid_params"


def test_stop_is_not_escaped_by_reconnecting(daemon, user, connect):
    token = daemon.token("agent")
    stopped = connect(daemon, token)
    waiting = stopped.start("run_command", command="true")
    user.read()
    daemon.ok("stop", listed(daemon, "sessions")[0]["session"])
    assert waiting.result().error == stopped.call(READ).error == "stopped"

    assert user.answering("Deny", connect(daemon, token).call, READ).error == "denied"
    assert user.answering("Deny", daemon.http, "POST", f"/v1/tools/{READ}", token=token, door="loopback")[0] == 403
    daemon.restart()
    again = stopped.start(READ)
    assert "You stopped this caller" in user.answer("Allow once")
    assert not again.result().error and not connect(daemon, token).call(READ).error


def test_history_and_the_log_keep_outside_text_as_text(daemon, user, agent):
    for command in ("true", f": '{HOSTILE}'"):
        user.answering("Allow once", agent.call, "run_command", command=command)
    agent.call(HOSTILE)
    for command in ("history", "audit"):
        assert len(daemon.ok(command).splitlines()) == 1 + len(listed(daemon, command))
        for text in (daemon.ok(command), daemon.ok(command, "--json")):
            assert "forged" in text and text.replace("\n", "").isprintable()

    newest, oldest = listed(daemon, "history")
    assert HOSTILE in newest["target"]
    assert listed(daemon, "history", "--before", str(newest["id"])) == [oldest]
    assert f"--before {newest['id']}" in daemon.cli("history", "-n", "1").stderr
    assert [record["tool"] for record in listed(daemon, "audit", "--outcome", "not_found")] == [HOSTILE]


def test_call_gives_a_pipe_the_result_exactly_and_a_terminal_only_text(tmp_path):
    image = bytes(range(256)) * 4
    content = [{"type": "text", "text": HOSTILE}, {"type": "image", "data": base64.b64encode(image).decode()}]

    class Result(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            body = json.dumps({"content": content}).encode()
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body))

    with http.server.HTTPServer(("127.0.0.1", 0), Result) as server, Terminal() as terminal:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {"HOME": tmp_path, "DESKGATE_URL": f"http://127.0.0.1:{server.server_port}"}
        command = [DESKGATE, "call", "get_state", "--image", tmp_path / "picture"]
        piped = subprocess.check_output(command, env=env)
        subprocess.run(command, env=env, check=True, **terminal.popen)
        server.shutdown()
        assert terminal.read("forged").replace("\n", "").isprintable()
    assert piped == f"{HOSTILE}\n".encode() and (tmp_path / "picture").read_bytes() == image


def test_a_key_is_typed_unseen(daemon):
    command = [DESKGATE, "keys", "add", "api", "--origin", "https://api.example"]
    for typed, complaint in [("tiny", "must be one line of 6"), ("tiny" * 2000, "Pipe it in")]:
        with Terminal() as terminal, subprocess.Popen(command, env=daemon.env, **terminal.popen):
            terminal.read("(not shown): ")
            terminal.type(typed + "\n")
            assert "tiny" not in terminal.read(complaint)
    assert listed(daemon, "keys", "list") == []


def test_the_card_names_the_program_behind_the_shell(daemon, user, tmp_path):
    script = tmp_path / "my-agent.py"
    script.write_text("import os, sys; os.system(sys.argv[1])")
    line = f"""{DESKGATE} call run_command '{{"command": "true"}}'; true"""
    with subprocess.Popen(["/usr/bin/python3", "-u", script, line], env=daemon.env) as program:
        assert f"python3 my-agent.py (pid {program.pid}), through deskgate" in user.answer("Deny")


def test_audit_reads_and_follows_across_a_rotation(daemon, agent, tmp_path):
    def followed():
        return [json.loads(line)["tool"] for line in (tmp_path / "followed").read_text().splitlines()]

    agent.call("one")
    command = [DESKGATE, "audit", "--follow", "--json", "--caller", "agent"]
    with open(tmp_path / "followed", "w") as file, subprocess.Popen(command, env=daemon.env, stdout=file) as follower:
        try:
            wait_until(followed)
            agent.call("two")
            (daemon.state / "audit.jsonl").rename(daemon.state / "audit.jsonl.1")
            agent.call("three")
            wait_until(lambda: followed() == ["one", "two", "three"])
        finally:
            follower.kill()
    daemon.stop()
    assert [record["tool"] for record in listed(daemon, "audit", "-n", "2")] == ["two", "three"]
