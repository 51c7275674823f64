"""Real browsers, with no accessibility flag, a fresh profile and no network, and a site for them on loopback."""

import contextlib
import email
import json
import os
import queue
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FIREFOX_PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.http": "127.0.0.1",
    "network.proxy.http_port": 9,
    "network.proxy.ssl": "127.0.0.1",
    "network.proxy.ssl_port": 9,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    "signon.rememberSignons": False,
}

CHROMIUM_FLAGS = [
    "--no-first-run",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--password-store=basic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch_browser(desktop, name, url, title, profile, env=None):
    """`name` is firefox-esr or chromium."""
    profile.mkdir()
    if name == "chromium":
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        return desktop.launch([name, *CHROMIUM_FLAGS, *as_root, f"--user-data-dir={profile}", url], title, env)
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in FIREFOX_PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    return desktop.launch([name, "--profile", str(profile), url], title, env)


@contextlib.contextmanager
def site(pages):
    """Serves `pages` by path. Each form that is posted arrives in the server's `posts`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.reply(pages.get(self.path, ""))

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + body)
            name = {"param": "name", "header": "content-disposition"}
            parts = form.get_payload()
            server.posts.put({part.get_param(**name): part.get_payload(decode=True).decode() for part in parts})
            self.reply("<title>Done</title><h1>Thank you</h1>")

        def reply(self, page):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(b"<!doctype html><html lang=en>" + page.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts = queue.Queue()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
