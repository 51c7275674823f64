"""Cards on a real terminal, with no display."""

import contextlib
import time

import pytest
from harness.clients import Client
from harness.daemon import Daemon
from harness.polkit import PASSWORD, Polkit
from harness.terminal import PROMPT, Terminal
from harness.waiting import wait_until

READ = "list_saved_keys"
CARD_END = "cannot answer this."


@pytest.fixture
def terminal():
    with Terminal(columns=80) as terminal:
        yield terminal


@pytest.fixture
def daemon(terminal, tmp_path):
    with contextlib.closing(Daemon(tmp_path, {}, args=["--terminal"])) as daemon:
        yield daemon.start(**terminal.popen)


@pytest.fixture
def agent(daemon):
    with Client(daemon, daemon.token("agent"), name="\x1b[2Jclient\u202e") as client:
        yield client


def test_each_answer(daemon, terminal, agent):
    allowed = agent.start("run_command", command="echo hi")
    card = terminal.answer("y")
    assert all(text in card for text in ("echo hi", "agent", "not verified", "[y] Allow once", "[d] Always deny"))
    assert allowed.result().structured["stdout"] == "hi\n"

    for keys in ("n\n", "\x04"):
        denied = agent.start("run_command", command="echo hi")
        terminal.read(PROMPT)
        terminal.type(keys)
        assert denied.result().error == "denied"

    daemon.ok("rules", "set", READ, "ask")
    asked = agent.start(READ)
    terminal.answer("s")
    assert not asked.result().error and not agent.call(READ).error


def test_only_an_answer_typed_after_a_quiet_second_counts(terminal, agent):
    terminal.type("y\ny")
    call = agent.start("run_command", command="true")
    terminal.read(CARD_END)
    for _ in range(15):
        terminal.type("y\n")
        time.sleep(0.1)
    terminal.type("y")
    # Enter alone, an answer that this card does not offer, and a paste.
    for keys in ("", "a", "oops\ny"):
        terminal.answer(keys)
        terminal.read("none of the answers")
    terminal.answer("n")
    assert call.result().error == "denied"


def test_an_answer_for_a_withdrawn_card_does_not_reach_the_next(terminal, agent):
    first = agent.start("run_command", command="echo first")
    terminal.read(PROMPT)
    second = agent.start("run_command", command="echo second")
    wait_until(lambda: second.progress)
    terminal.type("y")
    first.cancel()
    terminal.read("withdrawn")
    terminal.type("\n")
    assert "echo second" in terminal.answer("n")
    assert second.result().error == "denied"


def test_the_card_shows_a_command_whole_and_as_text(terminal, agent):
    lines = [f"echo line{number}" for number in range(60)]
    padded = "\n".join(lines) + "\n" * 200 + " " * 200 + "echo '\x1b[2J\x9b\r\u202e" + "日本" * 60 + "'\n=== end"
    call = agent.start("run_command", command=padded)
    card = terminal.answer("n")
    assert call.result().error == "denied"
    assert card.replace("\n", "").isprintable()
    assert all(line in card for line in lines) and "200 spaces" in card and "| === end" in card
    assert "Scroll up" in card
    for row in card.splitlines():
        assert "日" not in row or (" | " in row and len(row) + row.count("日") + row.count("本") <= 80)


def test_the_password_is_asked_on_the_same_terminal_after_the_answer(terminal, tmp_path):
    with Polkit() as polkit, contextlib.closing(Daemon(tmp_path, polkit.env, args=["--terminal"])) as daemon:
        daemon.start(polkit.enter(), **terminal.popen).ok("level", "strict")

        def ask():
            call = agent.start("run_command", command="echo hi")
            card = terminal.answer("y")
            assert "needs your password" in card and "Password:" not in card and PASSWORD not in card
            terminal.read("Password:")
            wait_until(lambda: not terminal.echoes, "the echo to go off")
            return call

        with Client(daemon) as agent:
            call = ask()
            terminal.type(PASSWORD + "\n")
            assert call.result().structured["stdout"] == "hi\n"

            call = ask()
            terminal.type(PASSWORD[:7])
            call.cancel()
            wait_until(lambda: terminal.echoes, "the echo to come back")

            call = ask()
            terminal.type("wrong\n")
            assert "not the right one" in call.result().text


def test_a_command_cannot_reach_the_terminal(terminal, agent):
    call = agent.start("run_command", command="exec 3<>/dev/tty || test -t 0 || test -t 1 || test -t 2")
    terminal.answer("y")
    assert call.result().structured["exit_code"] == 1


def test_ctrl_c_ends_the_daemon_and_its_waiting_call(daemon, terminal, agent):
    call = agent.start("run_command", command="true")
    terminal.read(PROMPT)
    terminal.type("\x03")
    assert call.result().error
    assert daemon.process.wait(30) == 0


def test_it_refuses_to_start_without_a_terminal(tmp_path):
    with contextlib.closing(Daemon(tmp_path, {})) as daemon:
        done = daemon.cli("serve", "--terminal")
    assert done.returncode == 1 and "ssh -t" in done.stderr
