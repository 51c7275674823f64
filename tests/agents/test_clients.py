"""The real Claude Code, Codex, Gemini and opencode CLIs, paired by `connect`, with a dummy key and a scripted model."""

import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness.daemon import DESKGATE
from harness.waiting import wait_until
from model import Model

assert os.environ.get("ISOLATED_TESTS"), "The clients must have no network. Run these with scripts/test-agents."

PROGRAMS = Path(__file__).resolve().parent / "node_modules/.bin"
# Its output is nowhere in its text, so the model can only have it from a run.
COMMAND = "echo ran-$((6 * 7)) | tee made"


class Agent:
    def __init__(self, daemon, user, model):
        self.daemon, self.user, self.model = daemon, user, model
        self.project = daemon.home / "project"
        self.project.mkdir()
        self.env = {"HOME": str(daemon.home), "PATH": f"{PROGRAMS}:{Path(shutil.which('node')).parent}:/usr/bin:/bin"}
        self.prepare()

    def write(self, name, text):
        (self.daemon.home / name).parent.mkdir(exist_ok=True)
        (self.daemon.home / name).write_text(text)

    def run(self, tool, arguments, through=()):
        """Has the model call a tool, and returns what the model was told."""
        self.model.script(tool, arguments)
        done = subprocess.run([*through, *self.command], cwd=self.project, env=self.env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, timeout=400)
        assert self.model.result, f"{done.stdout}\n{done.stderr}\nOffered: {self.model.offered}"
        return self.model.result

    def answered(self, label, *call, after=0, **options):
        """The same, with exactly one card on the way. A second would never be answered."""
        with ThreadPoolExecutor() as pool:
            result = pool.submit(self.run, *call, **options)
            wait_until(lambda: result.done() or self.user.sees_card(), "a card", timeout=240)
            assert not result.done(), f"No card came: {result.result()}"
            time.sleep(after)
            self.card = self.user.answer(label)
        return result.result()

    def gated_command(self):
        return "run_command", {"command": COMMAND, "cwd": str(self.project)}

    def has_run(self):
        return (self.project / "made").exists()


class Claude(Agent):
    name = "claude-code"
    command = ["claude", "-p", "Go.", "--permission-mode", "default", "--allowedTools", "mcp__deskgate"]
    own_command = "Bash", {"command": COMMAND}

    def prepare(self):
        self.env |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "dummy",
                     "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "ENABLE_TOOL_SEARCH": "false"}

    def own_edit(self):
        return "Write", {"file_path": str(self.project / "made"), "content": "text"}


class Codex(Agent):
    name = "codex"
    # The flag stands for the user's trusting the hook, which takes the interactive program.
    command = ["codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "-s", "workspace-write",
               "-c", 'mcp_servers.deskgate.default_tools_approval_mode="approve"',
               "-c", "mcp_servers.deskgate.required=true", "Go."]
    own_command = "exec_command", {"cmd": COMMAND}

    def prepare(self):
        self.env["OPENAI_API_KEY"] = "dummy"
        self.write(".codex/config.toml", f"""model = "scripted"\nmodel_provider = "test"\n[model_providers.test]
            name = "test"\nbase_url = "{self.model.url}/v1"\nenv_key = "OPENAI_API_KEY"\nwire_api = "responses"\n""")


class Gemini(Agent):
    name = "gemini"
    command = ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "Go."]
    # It refuses command substitution.
    own_command = "run_shell_command", {"command": "printf 'ran-%s' 42 | tee made"}

    def prepare(self):
        self.env |= {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": "dummy",
                     "GEMINI_CLI_TRUST_WORKSPACE": "true"}
        settings = {"security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": False}}
        self.write(".gemini/settings.json", json.dumps(settings))

    def own_edit(self):
        return "write_file", {"file_path": str(self.project / "made"), "content": "text"}


class Opencode(Agent):
    name = "opencode"
    command = [PROGRAMS.parent / "opencode-linux-x64/bin/opencode", "run", "--title", "Test",
               "-m", "anthropic/claude-sonnet-4-5", "Go."]

    def prepare(self):
        self.env |= {"ANTHROPIC_API_KEY": "dummy", "OPENCODE_DISABLE_MODELS_FETCH": "1",
                     "OPENCODE_DISABLE_AUTOUPDATE": "1", "XDG_CONFIG_HOME": self.daemon.env["XDG_CONFIG_HOME"]}
        settings = {"provider": {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1"}}}}
        self.write("../config/opencode/opencode.jsonc", f"// Mine\n{json.dumps(settings)}")


@pytest.fixture(params=[Claude, Codex, Gemini])
def client(request, daemon, user):
    with Model() as model:
        yield request.param(daemon, user, model)


@pytest.mark.parametrize("client", [Claude, Codex, Gemini, Opencode], indirect=True)
def test_a_call_is_denied_and_allowed_after_a_long_wait(client):
    client.daemon.ok("connect", client.name, *([] if client.name == "opencode" else ["--hook"]))
    assert "denied" in client.answered("Deny", *client.gated_command()) and not client.has_run()
    assert "ran-42" in client.answered("Allow once", *client.gated_command(), after=65)
    assert client.name in client.card
    assert not any(line.get("tool", "").startswith("agent_") for line in client.daemon.audit())


def test_its_own_shell_comes_to_the_card(client):
    # Codex would not ask about a command that stays in its own sandbox.
    client.daemon.ok("connect", client.name, "--hook-all" if client.name == "codex" else "--hook")
    assert "The user said no" in client.answered("Deny", *client.own_command) and not client.has_run()
    assert "ran-42" in client.answered("Allow once", *client.own_command, after=65)
    assert "| tee made" in client.card

    (client.project / "made").unlink()
    client.daemon.stop()
    client.command = [word.replace("required=true", "required=false") for word in client.command]
    assert "deskgate did not allow" in client.run(*client.own_command) and not client.has_run()


@pytest.mark.parametrize("client", [Codex], indirect=True)
def test_what_codex_would_ask_about_comes_to_the_card(client):
    client.daemon.ok("connect", "codex", "--hook")
    # `codex exec` asks only when it has a reviewer to ask. The hook comes before that one.
    client.command = [*client.command, "-c", 'approval_policy="on-request"', "-c", 'approvals_reviewer="auto_review"']
    call = "exec_command", {"cmd": COMMAND, "sandbox_permissions": "require_escalated", "justification": "To test"}
    assert "The user said no" in client.answered("Deny", *call) and not client.has_run()
    assert "ran-42" in client.answered("Allow once", *call)


@pytest.mark.parametrize("client", [Claude, Gemini], indirect=True)
def test_its_own_edit_comes_to_the_card(client):
    client.daemon.ok("connect", client.name, "--hook-all")
    assert "The user said no" in client.answered("Deny", *client.own_edit()) and not client.has_run()
    client.answered("Allow once", *client.own_edit())
    assert client.has_run() and str(client.project / "made") in client.card


def test_it_works_in_the_sandbox(client):
    # Codex starts a sandbox of its own inside, which root could not do there.
    sandbox = ["unshare", "--map-user=1000", "--map-group=1000"]
    sandbox += [DESKGATE, "run", "--port", str(client.model.server_port), "--env=ENABLE_TOOL_SEARCH=false", "--"]
    assert "ran-42" in client.answered("Allow once", *client.gated_command(), through=sandbox)
    assert f"sandbox-{client.command[0]}" in client.card

    (client.project / "made").unlink()
    client.daemon.ok("connect", client.name, "--hook-all")
    assert "ran-42" in client.answered("Allow once", *client.own_command, through=sandbox)
    assert os.listdir(client.project) == ["made"]
