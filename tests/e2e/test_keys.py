"""Saved keys in a real Secret Service, used against servers on loopback."""

import base64
import contextlib
import gzip
import http.server
import json
import secrets
import ssl
import subprocess
import threading
from pathlib import Path

import pytest
from harness.waiting import wait_until

VALUE = f"k/{secrets.token_hex(12)}+"
SERVICE = ("--session", "--dest", "org.freedesktop.secrets", "--object-path", "/org/freedesktop/secrets")


class Echo(http.server.BaseHTTPRequestHandler):
    def answer(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        key = self.headers["Authorization"] or ""
        self.server.seen.append((self.command, self.path, key, body))
        if self.path == "/hang":
            self.rfile.read(1)
            return self.server.seen.append("hung up")
        self.send_response(302 if self.path.startswith("/to/") else 200)
        self.send_header("Location", self.path.removeprefix("/to/"))
        self.send_header("X-Echo", key)
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        padding = b"." * 50_000_000 if self.path == "/large" else b""
        with contextlib.suppress(OSError):
            self.wfile.write(gzip.compress(key.encode() + b" " + base64.b64encode(key.encode()) + padding, 1))

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    with contextlib.ExitStack() as servers:

        def start(certificate=None):
            server = servers.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Echo))
            server.seen = []
            server.origin = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
            if certificate:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(certificate)
                server.socket = context.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
            servers.callback(server.shutdown)
            return server

        yield start


@pytest.fixture
def start_keyring(desktop, tmp_path):
    def start():
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        keyring = desktop.spawn(command, {"XDG_DATA_HOME": str(tmp_path / "keyring")}, stdin=subprocess.PIPE)
        keyring.stdin.write(b"password")
        keyring.stdin.close()
        default = ("gdbus", "call", *SERVICE, "--method", "org.freedesktop.Secret.Service.ReadAlias", "default")
        wait_until(lambda: "login" in desktop.run(*default), "the keyring")
        return keyring

    return start


@pytest.fixture
def keyring(start_keyring):
    return start_keyring()


@pytest.fixture
def api(keyring, daemon, serve):
    server = serve()
    daemon.ok("keys", "add", "api", "--origin", server.origin, "--env", "API_KEY", input=f"{VALUE}\n")
    return server


def assert_in_no_file(daemon):
    files = [file for top in (daemon.root, daemon.runtime) for file in top.rglob("*") if file.is_file()]
    assert daemon.state / "state.db" in files
    assert [file for file in files if VALUE.encode() in file.read_bytes()] == []


def test_a_key_goes_to_its_origin_after_approval_and_comes_back_masked(daemon, user, agent, api, serve):
    other = serve()
    listed = agent.call("list_saved_keys").structured
    assert listed == {"keys": [{"name": "api", "origin": api.origin, "env": "API_KEY"}]}
    assert agent.call("http_request", saved_key="api", url=other.origin).error == "blocked"

    def post(path):
        return agent.start("http_request", saved_key="api", method="POST", url=api.origin + path, body="Grüße")

    call = post("/a/../b")
    assert "Grüße" in user.answer("Deny") and call.result().error == "denied"
    call = post("/a/../b")
    user.button("This session")
    assert api.seen == []
    user.answer("This session")
    reply = call.result()
    assert api.seen == [("POST", "/a/../b", f"Bearer {VALUE}", "Grüße".encode())]
    assert reply.structured["headers"]["x-echo"] == "Bearer [key api]"
    assert reply.structured["body"].count("[key api]") == 2 and VALUE not in reply.text

    moved = post(f"/to/{other.origin}/").result().structured
    assert (moved["status"], moved["headers"]["location"], other.seen) == (302, f"{other.origin}/", [])
    large = post("/large").result().structured
    assert len(large["body"]) <= 200_000 and "left_out" in large

    hanging = post("/hang")
    wait_until(lambda: api.seen[-1][1] == "/hang", "the request")
    daemon.ok("keys", "remove", "api")
    assert hanging.result().error == "denied" and "may or may not have happened" in hanging.result().text
    wait_until(lambda: api.seen[-1] == "hung up", "the request to be given up")
    assert_in_no_file(daemon)


def test_neither_a_proxy_nor_an_unverified_server_gets_it(keyring, start_daemon, connect, user, serve, tmp_path):
    certificate = tmp_path / "server.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1".split()
    subprocess.run([*make, "-keyout", certificate, "-out", certificate], check=True, capture_output=True)
    proxy, plain, unverified = serve(), serve(), serve(certificate)
    daemon = start_daemon(env={"http_proxy": proxy.origin, "all_proxy": proxy.origin})
    agent = connect(daemon)

    def get(server):
        daemon.ok("keys", "add", "api", "--origin", server.origin, input=VALUE)
        return user.answering("Allow once", agent.call, "http_request", saved_key="api", url=server.origin)

    assert get(plain).structured["status"] == 200
    refused = get(unverified)
    assert "certificate" in refused.text and refused.text.endswith("Nothing was done.")
    assert proxy.seen == unverified.seen == []


def test_over_https_only_a_trusted_certificate_of_that_name_gets_it(keyring, daemon, connect, user, serve, tmp_path):
    certificate = tmp_path / "server.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*make, "-keyout", certificate, "-out", certificate], check=True, capture_output=True)
    server = serve(certificate)
    daemon.stop()
    daemon.env["SSL_CERT_FILE"] = str(certificate)
    agent = connect(daemon.start())

    def get(origin):
        daemon.ok("keys", "add", "api", "--origin", origin, input=VALUE)
        return user.answering("Allow once", agent.call, "http_request", saved_key="api", url=origin)

    assert "certificate" in get(server.origin.replace("127.0.0.1", "localhost")).text and server.seen == []
    assert get(server.origin).structured["headers"]["x-echo"] == "Bearer [key api]"
    assert server.seen == [("GET", "/", f"Bearer {VALUE}", b"")]


def test_requests_side_by_side_each_get_the_key(user, agent, api):
    user.answering("This session", agent.call, "http_request", saved_key="api", url=api.origin)
    for _ in range(4):
        calls = [agent.start("http_request", saved_key="api", url=api.origin) for _ in range(16)]
        assert [call.result().text for call in calls if call.result().error] == []
    assert [key for _, _, key, _ in api.seen] == [f"Bearer {VALUE}"] * 65


def test_a_command_gets_it_and_cannot_print_it(daemon, user, agent, api, tmp_path):
    command = f'printf %s "$API_KEY" >{tmp_path}/got; echo "$API_KEY"; echo "$API_KEY" | base64 >&2'
    call = agent.start("run_command", command=command, saved_keys=["api"])
    assert "can keep it" in user.answer("Allow once")
    result = call.result().structured
    assert (tmp_path / "got").read_text() == VALUE
    assert result["stdout"] == "[key api]\n" and result["stderr"].startswith("[key api]")

    call = agent.start("run_command", command="env; echo done", saved_keys=["api"], background=True)
    user.answer("Allow once")
    log = Path(call.result().structured["log"])
    wait_until(lambda: "API_KEY=[key api]\n" in log.read_text(), "the log")
    assert_in_no_file(daemon)


def test_a_locked_or_missing_keyring_is_a_clear_error(desktop, daemon, user, agent, api, keyring, start_keyring):
    def get():
        return agent.call("http_request", saved_key="api", url=api.origin)

    def add():
        return daemon.cli("keys", "add", "other", "--origin", api.origin, input=VALUE)

    assert user.answering("This session", get).error is None
    lock = ("org.freedesktop.Secret.Service.Lock", "['/org/freedesktop/secrets/collection/login']")
    desktop.run("gdbus", "call", *SERVICE, "--method", *lock)
    assert "keyring is locked" in get().text and "keyring is locked" in add().stderr

    desktop.end(keyring)
    assert "need a Secret Service" in get().text and "need a Secret Service" in add().stderr
    assert len(api.seen) == 1 and [key["name"] for key in json.loads(daemon.ok("keys", "list", "--json"))] == ["api"]

    start_keyring()
    assert get().error is None
