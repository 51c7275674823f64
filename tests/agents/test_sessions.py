"""The real agents, found and stopped as sessions while they wait for a model that never answers."""

import contextlib
import os
import select
import signal
import socket
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from test_clients import Claude, Codex, Gemini


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_an_agent_is_one_session_and_stops_whole(kind, start_daemon, connect, user, tmp_path):
    daemon = start_daemon(env={"DOCKER_HOST": f"unix://{tmp_path}/no-engine"})
    asker = connect(daemon)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        agent = kind(daemon, user, SimpleNamespace(url=f"http://127.0.0.1:{silent.getsockname()[1]}"))
        command = ["codex", "exec", "--skip-git-repo-check", "Go."] if kind is Codex else agent.command
        process = subprocess.Popen(command, cwd=agent.project, env=agent.env, stdin=subprocess.DEVNULL,
                                   start_new_session=True)
        try:
            assert select.select([silent], [], [], 240)[0], "The agent never called its model"
            sessions = asker.call("list_agent_sessions").structured["sessions"]
            [session] = [one for one in sessions if one["folder"] == str(agent.project)]
            assert (session["agent"], session["pid"]) == (command[0], process.pid)

            reply = user.answering("Allow once", asker.call, "stop_agent_session", pid=process.pid)
            assert reply.error is None and process.poll() is not None, reply
            for pid in reply.structured["stopped"]:
                assert not Path(f"/proc/{pid}/cwd").exists()
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
