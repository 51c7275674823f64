"""MCP clients: a light one of our own, and the two official ones behind the same methods."""

import base64
import contextlib
import itertools
import json
import os
import queue
import shutil
import signal
import subprocess
import threading
from concurrent.futures import Future
from pathlib import Path

from .daemon import DESKGATE

MODERN = "2026-07-28"
LEGACY = "2025-11-25"

# Every way in which the official clients can connect: package, transport, era.
OFFICIAL = [
    (package, transport, era)
    for package, era in (("sdk", "legacy"), ("client", "legacy"), ("client", "modern"))
    for transport in ("stdio", "http")
]


class ProtocolError(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error.get("code")


class Reply:
    """A tool's result. `error` is its error code, or None."""

    def __init__(self, result):
        self.raw = result
        content = result.get("content", [])
        self.text = "\n".join(item["text"] for item in content if item["type"] == "text")
        self.images = [base64.b64decode(item["data"]) for item in content if item["type"] == "image"]
        self.structured = result.get("structuredContent")
        self.error = self.text.partition(":")[0] if result.get("isError") else None

    def __repr__(self):
        return f"Reply({self.text or self.raw!r})"


class Call:
    """A request in flight."""

    def __init__(self, client, id):
        self.client = client
        self.id = id
        self.progress = []
        self.future = Future()

    def done(self):
        return self.future.done()

    def result(self, timeout=120):
        return Reply(self.future.result(timeout))

    def cancel(self):
        self.client.send({"method": "notifications/cancelled", "params": {"requestId": self.id}})


class Client:
    """Talks to `deskgate mcp`, which gets only HOME and PATH, as from the sparest of real clients.

    With `prompts` it offers to ask its user, and each question arrives in `questions`.
    """

    def __init__(self, daemon, token=None, name="test-client", era="legacy", prompts=False, env=None):
        self.env = {key: daemon.env[key] for key in ("HOME", "PATH")} | (env or {})
        if token is not None:
            self.env["DESKGATE_TOKEN"] = token
        self.calls = {}
        self.ids = itertools.count(1)
        self.questions = queue.Queue()
        # Notifications that the list of tools has changed.
        self.changes = queue.Queue()
        # Responses that answer no request.
        self.strays = queue.Queue()
        self.writing = threading.Lock()
        self.process = subprocess.Popen(
            self.command(), env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

        info = {"name": name, "version": "1.0"}
        capabilities = {"elicitation": {}} if prompts else {}
        self.meta = {}
        if era == "modern":
            modern = {"protocolVersion": MODERN, "clientInfo": info, "clientCapabilities": capabilities}
            self.meta = {f"io.modelcontextprotocol/{key}": value for key, value in modern.items()}
            self.greeting = self.ask("server/discover")
        else:
            self.greeting = self.ask("initialize", protocolVersion=LEGACY, clientInfo=info, capabilities=capabilities)
            self.send({"method": "notifications/initialized"})

    def command(self):
        return [DESKGATE, "mcp"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def tools(self):
        return self.ask("tools/list")["tools"]

    def call(self, tool, /, **arguments):
        return self.start(tool, **arguments).result()

    def start(self, tool, /, **arguments):
        return self.request("tools/call", name=tool, arguments=arguments)

    def ask(self, method, /, **params):
        return self.request(method, **params).future.result(120)

    def request(self, method, /, **params):
        call = Call(self, next(self.ids))
        self.calls[call.id] = call
        params["_meta"] = {**self.meta, "progressToken": call.id}
        self.send({"id": call.id, "method": method, "params": params})
        return call

    def question(self):
        return self.questions.get(timeout=30)

    def answer(self, question, action="accept", allow=True):
        self.send({"id": question["id"], "result": {"action": action, "content": {"allow": allow}}})

    def send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def send_bytes(self, data):
        with self.writing:
            self.process.stdin.write(data)
            self.process.stdin.flush()

    def read(self):
        for line in self.process.stdout:
            message = json.loads(line)
            call = self.calls.get(message.get("id"))
            if message.get("method") == "notifications/progress":
                self.calls[message["params"]["progressToken"]].progress.append(message["params"])
            elif message.get("method") == "notifications/tools/list_changed":
                self.changes.put(message)
            elif "method" in message:
                self.questions.put(message)
            elif call is None or call.done():
                self.strays.put(message)
            elif "error" in message:
                call.future.set_exception(ProtocolError(message["error"]))
            else:
                call.future.set_result(message["result"])
        for call in list(self.calls.values()):
            if not call.done():
                call.future.set_exception(EOFError("The server ended without an answer"))

    def kill(self):
        """Kills the process that was started, and leaves its children to notice."""
        self.process.kill()
        self.process.wait()

    def close(self):
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            raise
        self.reader.join(30)
        self.process.stdout.close()


class OfficialClient(Client):
    """`package` is "sdk" (the legacy era only) or "client"; `transport` is "stdio" or "http"."""

    def __init__(
        self, daemon, package="sdk", transport="stdio", era="legacy", token=None, name="test-client", prompts=False
    ):
        self.options = {"library": package, "transport": transport, "era": era, "name": name, "prompts": prompts}
        if transport == "http":
            self.options |= {"url": daemon.url, "token": token or daemon.local_token}
        super().__init__(daemon, token)

    def command(self):
        options = {**self.options, "command": str(DESKGATE), "env": self.env}
        return [shutil.which("node"), Path(__file__).with_name("official_client.js"), json.dumps(options)]
