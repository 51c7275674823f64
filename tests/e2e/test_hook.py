"""The hook that `connect --hook` installs, run as each client runs it. tests/agents has the clients themselves."""

import json
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.daemon import DESKGATE

# The hooks' file, the event, and the shell tool.
CLIENTS = {
    "claude-code": (".claude/settings.json", "PermissionRequest", "Bash"),
    "codex": (".codex/hooks.json", "PermissionRequest", "Bash"),
    "gemini": (".gemini/settings.json", "BeforeTool", "run_shell_command"),
    "cursor": (".cursor/hooks.json", "preToolUse", "Shell"),
}


class Hook:
    def __init__(self, daemon, client, option="--hook", event=None):
        daemon.ok("connect", client, option)
        name, usual_event, self.shell = CLIENTS[client]
        self.daemon, self.client, self.event = daemon, client, event or usual_event
        (self.group,) = json.loads((daemon.home / name).read_text())["hooks"][self.event]
        self.command = self.group.get("hooks", [self.group])[0]["command"]

    def run(self, text):
        env = {"HOME": str(self.daemon.home)}
        return subprocess.run(self.command, shell=True, env=env, input=text, capture_output=True, text=True, timeout=90)

    def ask(self, tool=None, **arguments):
        """The word that the client reads: allow, deny, or None for no opinion."""
        event = {"hook_event_name": self.event, "cwd": str(self.daemon.home), "tool_name": tool or self.shell}
        done = self.run(json.dumps(event | {"tool_input": arguments or {"command": "rm -r build"}}))
        assert done.returncode == 0, done.stderr
        answer = json.loads(done.stdout)
        specific = answer.get("hookSpecificOutput", {})
        return {
            "PermissionRequest": specific.get("decision", {}).get("behavior"),
            "PreToolUse": specific.get("permissionDecision"),
            "BeforeTool": answer.get("decision"),
            "preToolUse": answer.get("permission"),
        }[self.event]


@pytest.mark.parametrize("client", CLIENTS)
def test_the_card_decides_and_every_failure_denies(daemon, user, client):
    hook = Hook(daemon, client)
    assert re.search(hook.group["matcher"], hook.shell) and hook.group.get("failClosed", False) == (client == "cursor")
    assert user.answering("Allow once", hook.ask) == "allow"
    assert user.answering("Deny", hook.ask) == "deny"
    line = daemon.audit()[-1]
    assert (line["caller"], line["tool"], line["target"]) == (client, "agent_command", "rm -r build")

    assert hook.ask(command=None) == "deny"
    for rubbish in ("", "{", "[]", '{"hook_event_name": "Stop"}', " " * (17 << 20)):
        assert hook.run(rubbish).returncode == 2
    daemon.ok("token", "--revoke", client)
    assert hook.ask() == "deny"
    daemon.stop()
    assert hook.ask() == "deny"


def test_an_edit_shows_its_file_and_its_text(daemon, user):
    hook = Hook(daemon, "claude-code", "--hook-all", "PreToolUse")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(hook.ask, "Edit", file_path="../notes.md", old_string="tea", new_string="coffee\nand cake")
        card = user.answer("Allow once")
    assert answer.result() == "allow"
    for text in ("Change 1 file", f"{daemon.root}/notes.md is outside", "old_string: tea", "│ and cake"):
        assert text in card


def test_no_call_gets_two_cards(daemon):
    hook = Hook(daemon, "claude-code")
    before = daemon.audit()
    assert hook.ask("mcp__deskgate__run_command") == "allow"
    assert hook.ask("WebFetch", url="https://example.com") is None
    from_cursor = hook.run(json.dumps({"hook_event_name": "preToolUse", "cursor_version": "2", "tool_name": "Shell"}))
    assert (from_cursor.returncode, from_cursor.stdout.strip(), daemon.audit()) == (0, "{}", before)


def test_cursors_edit_with_no_folder_is_in_its_project(daemon, user, tmp_path):
    event = {"hook_event_name": "preToolUse", "tool_name": "Write", "tool_input": {"file_path": "new.txt"},
             "workspace_roots": [str(tmp_path)]}
    user.answering("Deny", Hook(daemon, "cursor").run, json.dumps(event))
    assert daemon.audit()[-1]["target"] == str(tmp_path / "new.txt")


def test_it_denies_on_its_own_deadline_and_withdraws_the_card(daemon, user):
    hook = Hook(daemon, "gemini")
    hook.command = hook.command.replace(" ||", " --timeout 3 ||")
    assert hook.ask() == "deny"
    user.wait_for_no_card()

    command = [DESKGATE, "hook", "gemini", "--timeout", "1"]
    with subprocess.Popen(command, env=daemon.env, stdin=subprocess.PIPE) as mute:
        assert mute.wait(30) == 2

    os.kill(daemon.pid, signal.SIGSTOP)
    try:
        assert hook.ask() == "deny"
    finally:
        os.kill(daemon.pid, signal.SIGCONT)


def test_a_program_that_is_gone_blocks_the_call(daemon):
    hook = Hook(daemon, "gemini")
    hook.command = hook.command.replace(str(DESKGATE), str(daemon.home / "gone"))
    assert hook.run("{}").returncode == 2
