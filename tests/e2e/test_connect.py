"""`connect` and `disconnect`, on each client's file as people keep it."""

import json
import re
import subprocess
import tomllib

import pytest
from harness.daemon import Daemon

# The file, under the home or the config folder, and the key of its servers.
CLIENTS = {
    "claude-code": ("home/.claude.json", "mcpServers"),
    "claude-desktop": ("config/Claude/claude_desktop_config.json", "mcpServers"),
    "codex": ("home/.codex/config.toml", "mcp_servers"),
    "cursor": ("home/.cursor/mcp.json", "mcpServers"),
    "gemini": ("home/.gemini/settings.json", "mcpServers"),
    "vscode": ("config/Code/User/mcp.json", "servers"),
    "zed": ("config/zed/settings.json", "context_servers"),
    "opencode": ("config/opencode/opencode.json", "mcp"),
}
TOML = '# Mine\nmodel = "é"\n\n[SECTION.other] # Kept\ncommand = "x"\n'
JSON = '// Mine\n{\n    "theme": "é",\n    "SECTION": {\n        "other": {"command": "x"} // Kept\n    }\n}\n'


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path, {}) as started:
        yield started


def write_config(daemon, client, spell=str):
    name, section = CLIENTS[client]
    file = daemon.root / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(spell((TOML if client == "codex" else JSON).replace("SECTION", section)).encode())
    return file


def servers(daemon, client):
    name, section = CLIENTS[client]
    text = (daemon.root / name).read_text("utf-8-sig")
    return (tomllib.loads(text) if client == "codex" else json.loads(re.sub("// .*", "", text)))[section]


def call_through(daemon, entry):
    """Starts the entry as a client would, with only a HOME, and makes one call."""
    command = entry["command"] if "args" not in entry else [entry["command"], *entry["args"]]
    env = {"HOME": str(daemon.home)} | entry.get("env", entry.get("environment"))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for method, params in (("initialize", hello), ("tools/call", {"name": "list_saved_keys", "arguments": {}})):
            request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline())
    return reply["result"]


@pytest.mark.parametrize("spell", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"])
@pytest.mark.parametrize("client", CLIENTS)
def test_a_client_is_paired_and_its_file_comes_back_as_it_was(daemon, client, spell):
    file = write_config(daemon, client, spell)
    original = file.read_bytes()
    shown = daemon.ok("connect", client, "--print")
    assert str(file) in shown and re.search(r"^\+.*deskgate", shown, re.MULTILINE)
    assert file.read_bytes() == original and json.loads(daemon.ok("token", "--list", "--json")) == []

    daemon.ok("connect", client)
    connected = file.read_bytes()
    entry = servers(daemon, client)["deskgate"]
    assert servers(daemon, client)["other"] == {"command": "x"} and b"Kept" in connected
    assert connected.count(b"\r\n") in (0, connected.count(b"\n"))
    assert not call_through(daemon, entry).get("isError") and daemon.audit()[-1]["caller"] == client
    token_file = daemon.state / f"clients/{client}.token"
    token = token_file.read_text().strip()
    assert token.encode() not in connected and token_file.stat().st_mode & 0o777 == 0o600

    assert "no change" in daemon.ok("connect", client)
    assert (file.read_bytes(), token_file.read_text().strip()) == (connected, token)

    daemon.ok("disconnect", client)
    assert file.read_bytes() == original and daemon.http("GET", "/v1/status", token=token)[0] == 401
    assert "was not connected" in daemon.ok("disconnect", client)


@pytest.mark.parametrize("client", CLIENTS)
def test_a_missing_file_is_made_with_a_time_out_beyond_the_cards(daemon, client):
    daemon.ok("connect", client)
    entry = servers(daemon, client)["deskgate"]
    milliseconds = ("timeout", 86_400_000)
    limits = dict.fromkeys(("claude-code", "gemini", "opencode"), milliseconds)
    limits |= {"codex": ("tool_timeout_sec", 86_400), "zed": ("timeout", 300)}
    if client in limits:
        assert entry[limits[client][0]] > limits[client][1]
    else:
        assert set(entry) <= {"type", "command", "args", "env"}


def test_a_link_and_a_mode_are_kept(daemon):
    file = write_config(daemon, "zed")
    kept = file.rename(daemon.home / "dotfile.json")
    kept.chmod(0o640)
    file.symlink_to(kept)
    daemon.ok("connect", "Zed")
    assert file.is_symlink() and "deskgate" in kept.read_text() and kept.stat().st_mode & 0o777 == 0o640


def test_connecting_again_mends_a_revoked_token_and_keeps_the_users_keys(daemon):
    daemon.ok("connect", "gemini", "--hook")
    file = daemon.root / CLIENTS["gemini"][0]
    file.write_text(file.read_text().replace('"args"', '"trust": true, "args"'))
    edited = file.read_text()
    daemon.ok("token", "--revoke", "gemini")
    assert call_through(daemon, servers(daemon, "gemini")["deskgate"])["isError"]
    daemon.ok("connect", "gemini")
    assert file.read_text() == edited
    assert not call_through(daemon, servers(daemon, "gemini")["deskgate"]).get("isError")


def test_what_cannot_be_done_is_named_and_changes_nothing(daemon):
    def refusal(*arguments):
        done = daemon.cli(*arguments)
        assert done.returncode == 1
        return done.stderr

    file = write_config(daemon, "claude-code")
    original = file.read_bytes()
    settings = daemon.home / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text('{\n"a": 1\n"b": 2}')
    assert f"{settings}, line 3" in refusal("connect", "claude-code", "--hook")
    settings.write_text("{}", "utf-16")
    assert "UTF-16" in refusal("connect", "claude-code", "--hook")
    settings.unlink()
    assert "claude-desktop, codex" in refusal("connect", "emacs")
    assert "no hooks" in refusal("connect", "zed", "--hook")
    assert json.loads(daemon.ok("token", "--list", "--json")) == []

    daemon.ok("connect", "codex")
    file.chmod(0o444)
    assert "read-only" in refusal("connect", "claude-code")
    file.chmod(0o644)
    daemon.stop()
    assert "deskgate serve" in refusal("connect", "claude-code")
    assert "not revoked" in refusal("disconnect", "codex")
    assert file.read_bytes() == original
