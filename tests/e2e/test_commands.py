"""run_command on real processes: it is bounded, and leaves nothing behind."""

import json
import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest
from harness.waiting import wait_until


class Litter:
    """A command that leaves processes in every way that it can, all under one name."""

    def __init__(self):
        self.name = f"litter-{uuid.uuid4().hex[:8]}"
        steps = [
            f"s='exec -a {self.name} sleep 600'",
            '($s) & setsid bash -c "$s" &',
            """setsid -f bash -c "(trap '' TERM HUP; $s) &\"""",
            '(env -i bash -c "$s" <&- >&- 2>&- &)',
            f"until [ $(pgrep -fc ^{self.name}) = 4 ]; do sleep 0.05; done;",
        ]
        self.command = "\n".join(steps)

    def count(self):
        return len(subprocess.run(["pgrep", "-f", f"^{self.name}"], capture_output=True).stdout.split())

    def wait_for(self, count):
        wait_until(lambda: self.count() == count, f"{count} processes of the command")


@pytest.fixture
def litter():
    return Litter()


@pytest.fixture
def allowed(user, agent):
    def start(command, **arguments):
        call = agent.start("run_command", command=command, **arguments)
        user.answer("Allow once")
        return call

    return start


def test_it_starts_clean_in_its_folder(start_daemon, connect, user, tmp_path):
    daemon = start_daemon(env={"DESKGATE_TOKEN_FILE": "/nowhere", "OWN": "kept"})
    command = """pwd; cat; echo "$OWN$DESKGATE_TOKEN_FILE"; ls /proc/$$/fd; grep -E 'Sig(Blk|Ign)' /proc/self/status
                 printf 'Grüße \\xff' >&2; kill -TERM 0"""
    result = user.answering("Allow once", connect(daemon).call, "run_command", command=command, cwd=str(tmp_path))
    output = result.structured["stdout"].split()
    assert output[:5] == [str(tmp_path), "kept", "0", "1", "2"] and output[5::2] == ["SigBlk:", "SigIgn:"]
    # The C library keeps the signals from 32 for itself.
    assert [int(mask, 16) & 0x7FFFFFFF for mask in output[6::2]] == [0, 0]
    assert (result.structured["stderr"], result.structured["exit_code"]) == ("Grüße \ufffd", 143)


def test_nothing_outlives_the_shell(allowed, litter):
    assert allowed(litter.command).result().structured["exit_code"] == 0
    assert litter.count() == 0


def test_a_time_out_ends_a_command_that_hangs_or_forks_on(allowed, litter):
    hop = f"(exec -a {litter.name} bash -c 'trap \"\" TERM; hop() {{ ((SECONDS < 20)) && hop & }}; hop') &"
    result = allowed(f"{litter.command} echo so far; {hop} sleep 600", timeout_sec=3).result()
    assert result.error == "timeout" and "so far" in result.text and "Part of it was done" in result.text
    assert "may still run" not in result.text and litter.count() == 0


@pytest.mark.parametrize("how", ["cancel", "pause", "stop", "terminate", "kill"])
def test_it_ends_whole_when_cut_short(daemon, allowed, litter, how):
    call = allowed(f"{litter.command} sleep 600")
    litter.wait_for(4)
    session = json.loads(daemon.ok("sessions", "--json"))[0]["session"]
    {
        "cancel": call.cancel,
        "pause": lambda: daemon.ok("pause"),
        "stop": lambda: daemon.ok("stop", session),
        "terminate": daemon.stop,
        "kill": daemon.kill,
    }[how]()
    litter.wait_for(0)
    if how == "kill":
        assert [entry["outcome"] for entry in json.loads(daemon.start().ok("history", "--json"))] == [""]


def test_a_gigabyte_of_output_is_bounded(daemon, allowed):
    def peak_kilobytes():
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1])

    allowed("true").result()
    before = peak_kilobytes()
    output = allowed("echo first; yes | head -c 1000000000; echo last").result().structured["stdout"]
    assert output.startswith("first\n") and output.endswith("last\n") and "[999970011 bytes left out" in output
    assert len(output) < 31_000 and peak_kilobytes() - before < 20_000


@pytest.mark.parametrize("how", ["stop", "pause"])
def test_in_the_background_it_logs_and_outlasts_its_agent_but_not_the_user(daemon, agent, allowed, litter, how):
    result = allowed(f"{litter.command} echo $$; echo up >&2", background=True).result().structured
    log = Path(result["log"])
    wait_until(lambda: log.read_text() == f"{result['pid']}\nup\n", "the log")
    wait_until(lambda: not os.path.exists(f"/proc/{result['pid']}"), "the shell to exit")
    agent.close()
    wait_until(lambda: len(json.loads(daemon.ok("sessions", "--json"))) == 1, "the agent's session to end")
    [session] = json.loads(daemon.ok("sessions", "--json"))
    assert litter.count() == 4 and session["process"].endswith(f"(pid {result['pid']})")
    daemon.ok("pause") if how == "pause" else daemon.ok("stop", session["session"])
    litter.wait_for(0)
    wait_until(lambda: "Stopped" in daemon.ok("history"), "History to say so")
