"""What `cmake --install` puts beside the programs, read by the programs that it is for."""

import contextlib
import os
import re
import subprocess

import pytest
from harness.installed import Installed, findings
from harness.systemd import service_manager
from harness.waiting import wait_until

# Each prints what its shell would offer at the end of the line in $1.
COMPLETERS = {
    "bash": ["bash", "-c", """source /usr/share/bash-completion/bash_completion; _completion_loader deskgate
        read -ra COMP_WORDS <<<"$1."; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMP_WORDS[-1]=${COMP_WORDS[-1]%.}
        $(complete -p deskgate | sed 's/.*-F //; s/ .*//'); printf '%s\\n' "${COMPREPLY[@]}" """, "-"],
    "fish": ["fish", "--no-config", "-c", """set fish_complete_path $SHARE/fish/vendor_completions.d
        complete --do-complete $argv[1]""", "--"],
    "zsh": ["zsh", "-fc", """zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell 'fpath+=("$SHARE/zsh/site-functions"); autoload compinit; compinit -uD'
        zpty -w shell 'compadd() { print -l -- "" ${(P)2/#/offer:} "en""d" }'
        zpty -wn shell "$1"$'\\t'; zpty -r shell said '*offer:*end*'
        print -r -- $said | sed -n 's/^offer://p' | tr -d '\\r'""", "-"],
}


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=60, **options)


@pytest.mark.parametrize("shell", COMPLETERS)
def test_each_shell_completes_commands_options_and_values(prefix, shell, tmp_path):
    env = {"PATH": f"{prefix}/bin:{os.defpath}", "HOME": str(tmp_path), "SHARE": f"{prefix}/share",
           "XDG_DATA_DIRS": f"{prefix}/share", "TERM": "dumb"}
    for line, offered in [("au", "audit autostart"), ("connect --hook cl", "claude-code claude-desktop"),
                          ("token --r", "--revoke"), ("rules set --caller x get_health ", "allow ask deny password"),
                          ("call list_ap", "list_apps")]:
        assert sorted(run(*COMPLETERS[shell], f"deskgate {line}", env=env).stdout.split()) == offered.split()


def test_the_man_page_has_every_command_and_option(prefix):
    page = run("man", "--warnings", "deskgate", env={"PATH": f"{prefix}/bin:{os.defpath}", "MANWIDTH": "200",
                                                     "MANPATH": f"{prefix}/share/man", "LANG": "C.UTF-8"})
    assert page.stderr == ""
    commands = re.findall(r"^  ([a-z][a-z-]+)  ", run(prefix / "bin/deskgate", "--help").stdout, re.MULTILINE)
    assert len(commands) > 25
    for command in commands:
        section = re.search(rf"^   {command}\b.*?(?=^   \S|^\S)", page.stdout, re.MULTILINE | re.DOTALL)[0]
        usage = run(prefix / "bin/deskgate", command, "--help").stdout
        options = re.findall(r"^ +(?:-\w, *)?(--[a-z-]+)", usage, re.MULTILINE)
        assert [option for option in options if option not in section] == ["--help"]


def test_the_desktop_accepts_the_entries_and_the_appstream_data(prefix):
    checked = run("desktop-file-validate", *prefix.glob("share/applications/*.desktop"))
    assert (checked.returncode, checked.stdout) == (0, "")
    said = run("appstreamcli", "validate", "--no-net", *prefix.glob("share/metainfo/*")).stdout
    # The project has no home page to name.
    assert "Validation" in said and set(re.findall(r"^[EW]: .* (\S+)$", said, re.MULTILINE)) <= {"url-homepage-missing"}


def test_a_copy_from_source_leaves_updates_to_whoever_built_it(prefix):
    refused = run(prefix / "bin/deskgate", "update")
    assert refused.returncode == 1 and "Only an installed tarball" in refused.stderr


@pytest.fixture
def managed(prefix, desktop, tmp_path):
    """Starts a real `systemd --user`, with or without the display, for a user who has installed deskgate."""
    with contextlib.ExitStack() as stack:

        def start(knows_display):
            installed = Installed(prefix / "bin/deskgate", tmp_path, desktop.env | {"XDG_DATA_HOME": f"{prefix}/share"})
            env = {name: value for name, value in installed.env.items() if knows_display or name != "DISPLAY"}
            installed.systemctl = stack.enter_context(service_manager(env))
            return stack.enter_context(installed)

        yield start


def test_an_agents_call_starts_the_service_whose_apps_outlive_it(managed, connect, user, desktop):
    daemon = managed(knows_display=True)
    agent = connect(daemon, env={"XDG_RUNTIME_DIR": str(daemon.runtime), "API_KEY": "secret"})
    assert agent.tools() and daemon.version() is None
    assert user.answering("Allow once", agent.call, "run_command", command="echo $API_KEY").structured["stdout"] == "\n"
    assert daemon.systemctl("show", "--value", "--property=MainPID", "deskgate") == str(daemon.pid)

    assert not user.answering("Allow once", agent.call, "start_app", app="Mousepad").error
    daemon.systemctl("stop", "deskgate")
    assert daemon.version() is None and desktop.windows("Mousepad")
    assert not agent.call("list_ports").error


def test_a_service_with_no_display_gives_way_at_login(managed, connect, desktop):
    daemon = managed(knows_display=False)
    agent = connect(daemon, env={"XDG_RUNTIME_DIR": str(daemon.runtime)})
    for command in ("serve", "panel"):
        assert agent.call("run_command", command="true").error == "no_display"
        desktop.spawn([daemon.command, command], daemon.env)
        wait_until(lambda: findings(daemon)[1] == 0, "a daemon that has the display")
        assert daemon.systemctl("is-active", "deskgate") == "inactive"
        daemon.ok("quit")


def test_a_session_under_systemd_starts_it_at_login(managed):
    daemon = managed(knows_display=True)
    daemon.ok("autostart", "on")
    daemon.systemctl("daemon-reload")
    daemon.systemctl("start", "app-org.deskgate.Deskgate@autostart.service")
    daemon.wait_until_up()
    assert findings(daemon)[1] == 0
