"""The daemon as a process: what it does with bad files, a second of its kind, and `kill -9`."""

import json
import resource
import signal

import pytest
from harness.waiting import wait_until


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("config/deskgate/config.toml", b"\ndeny_app = []\n", "config.toml, line 2: there is no key `deny_app`"),
        ("config/deskgate/config.toml", b"deny_apps = [\n\n'a\n", "config.toml, line 3"),
        ("state/deskgate/state.db", b"not a database" * 100, "state.db: it is damaged"),
        ("state/deskgate/token", b"short", "does not hold a token"),
    ],
    ids=["unknown key", "broken toml", "state", "token"],
)
def test_a_corrupt_file_is_named_and_kept(daemon, name, content, cause):
    daemon.stop()
    (daemon.root / name).write_bytes(content)
    refused = daemon.cli("serve")
    assert refused.returncode == 1 and cause in refused.stderr
    assert (daemon.root / name).read_bytes() == content


def test_a_second_daemon_says_so_and_leaves_the_first_alone(daemon, tmp_path):
    for env in ({}, {"XDG_RUNTIME_DIR": str(tmp_path)}, {"XDG_STATE_HOME": str(tmp_path)}):
        second = daemon.cli("serve", env=env)
        assert second.returncode == 1 and "already running" in second.stderr
    daemon.ok("call", "list_saved_keys")
    assert {file.stat().st_mode & 0o777 for file in daemon.state.iterdir() if file.is_file()} == {0o600}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_it_shuts_down_cleanly_with_a_card_up(daemon, user, agent, how):
    call = agent.start("run_command", command="true")
    user.read()
    daemon.stop(how)
    assert daemon.process.returncode == 0 and call.result().error
    assert daemon.audit()[-1]["outcome"] == "stopped"


def test_nothing_runs_while_the_audit_log_cannot_be_written(daemon, user, agent, tmp_path):
    log = daemon.state / "audit.jsonl"
    log.unlink()
    log.mkdir()
    refused = user.answering("Allow once", agent.call, "run_command", command=f">{tmp_path}/ran")
    assert "The audit log cannot be written" in refused.text and not (tmp_path / "ran").exists()
    assert agent.call("list_saved_keys").error == "failed"

    # As on a full disk: the file takes the start of a line and no more.
    log.rmdir()
    limits = resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (20, limits[1]))
    assert agent.call("list_saved_keys").error == "failed"
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, limits)
    assert agent.call("list_saved_keys").error is None
    assert json.loads(log.read_text().splitlines()[-1])["outcome"] == "ok"


def test_the_audit_log_masks_secrets_and_sensitive_numbers(daemon):
    daemon.cli("call", "run_command", json.dumps({"command": "TOKEN=abc pay 4111 1111 1111 1111", "cwd": "relative"}))
    target = daemon.audit()[-1]["target"]
    assert target.startswith("TOKEN=*** pay ") and "1111 1111" not in target


def test_a_looser_config_waits_for_accept(start_daemon, user):
    daemon = start_daemon('deny_apps = ["Bank"]')
    daemon.configure("")
    daemon.restart()
    assert "No longer deny Bank" in user.answer("Decline")
    wait_until(lambda: "was not accepted" in daemon.log(), "the daemon to say so")
    daemon.restart()
    user.answer("Accept")
    wait_until(lambda: daemon.audit()[-1]["outcome"] == "ok", "the config to be accepted")

    lines = len(daemon.audit())
    daemon.restart().stop()
    assert len(daemon.audit()) == lines, "It asked again"


def test_request_rule_changes_one_callers_rule_on_accept(daemon, user, agent, connect):
    def request():
        return agent.call("request_rule", tool="list_saved_keys", rule="allow", reason="To save you clicks")

    daemon.ok("rules", "set", "list_saved_keys", "deny")
    assert user.answering("Decline", request).error == "denied"
    assert agent.call("list_saved_keys").error == "denied"
    assert user.answering("Accept", request).error is None
    assert agent.call("list_saved_keys").error is None
    assert connect(daemon).call("list_saved_keys").error == "denied"


def test_kill_9_grants_nothing(daemon, user, agent, tmp_path):
    daemon.ok("rules", "set", "list_saved_keys", "ask")
    user.answering("This session", agent.call, "list_saved_keys")
    waiting = agent.start("run_command", command=f">{tmp_path}/ran")
    user.read("Run a command")
    daemon.kill()
    assert waiting.result().error
    user.wait_for_no_card()
    daemon.start()
    assert user.answering("Deny", agent.call, "list_saved_keys").error == "denied"
    assert not (tmp_path / "ran").exists() and json.loads(daemon.ok("history", "--json")) == []
