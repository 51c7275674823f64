"""The manual: its commands run, its links lead somewhere, and it leaves out no command and no port."""

import contextlib
import http.server
import json
import os
import re
import subprocess
import threading

import pytest
from harness.daemon import DESKGATE, REPOSITORY
from harness.docker import IMAGE, Engine
from harness.made_up import photo
from harness.servers import UNRULY, table, wait_for_servers
from harness.waiting import wait_until

PAGES = {path.name: path for path in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]}
NEWCOMER = (REPOSITORY / "scripts/lib/newcomer.sh").read_text()


def commands_in(page):
    """Those of its code blocks, less the ones that scripts/test-packages runs."""
    commands = []
    for kind, block in re.findall(r"^```(\w*)\n(.*?)^```", PAGES[page].read_text(), re.MULTILINE | re.DOTALL):
        lines = [re.sub(r"\s+# .*", "", line) for line in block.replace("\\\n", "").splitlines()]
        assert kind in ("", "sh", "console", "json", "toml", "cpp"), f"{page} has a block of {kind}"
        commands += lines if kind == "sh" else [line[2:] for line in lines if kind == "console" and line[:2] == "$ "]
    return [command for command in commands if not re.search(rf"(^|\s){re.escape(command)}($|[ )])", NEWCOMER, re.M)]


class Stage:
    """Each method sets up what one page's commands take for granted, and returns what to put for its placeholders."""

    def __init__(self, daemon, user, stack):
        self.daemon, self.user, self.stack, self.home = daemon, user, stack, daemon.home

    def serve(self, config=""):
        self.daemon.configure(config)
        self.daemon.restart()

    def cli(self):
        self.user.desktop.launch(["mousepad"])

    def commands_and_keys(self):
        self.user.desktop.start_keyring()
        subprocess.run(["git", "init", "--quiet", self.home / "app"], check=True)
        server = self.stack.enter_context(http.server.HTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler))
        threading.Thread(target=server.handle_request, daemon=True).start()
        return {"https://api.github.com": f"http://127.0.0.1:{server.server_port}"}

    def file_tools(self):
        (self.home / "Pictures").mkdir()
        photo(self.home / "Pictures/a.jpg")
        self.serve("[files]\nfolders = ['~/Pictures']")

    def files(self):
        documents = self.home / "documents"
        documents.mkdir()
        (documents / "a.txt").write_text("Dear reader")
        (documents / "expected.json").write_text('{"a.txt": {"text": "Dear reader"}}')
        (self.home / "scripts").symlink_to(REPOSITORY / "scripts")
        (self.home / "build").symlink_to(DESKGATE.parent)
        return {"FOLDER": ".", "FILE": "documents/a.txt"}

    def http_api(self):
        return {"http://127.0.0.1:7710": self.daemon.url, "curl -H": "curl --fail -H"}

    def sandbox(self):
        for folder in ("code/project/dist", ".cargo", ".rustup", "bin"):
            (self.home / folder).mkdir(parents=True)
        for agent in ("claude", "codex"):
            (self.home / "bin" / agent).write_text("#!/bin/sh\nexec deskgate status\n")
            (self.home / "bin" / agent).chmod(0o755)
        client = self.home / f"code/project/dist/deskgate-client-{os.uname().machine}"
        client.symlink_to(DESKGATE.with_name("deskgate-static"))
        host = self.stack.enter_context(Engine()).env["DOCKER_HOST"]
        return {"docker run": f"docker -H {host} run --network=none --ulimit=nofile=1024 --ulimit=nproc=1024",
                "IMAGE deskgate mcp": f"{IMAGE} deskgate mcp </dev/null"}

    def servers(self):
        self.serve(table("shell", command=[*UNRULY, str(self.home / "diary")]))
        self.user.answer("Accept")
        wait_for_servers(self.daemon)
        return {"shell__exec": "shell__act"}

    def system(self):
        (self.home / "old.txt").touch()
        paths = json.dumps({"paths": [str(self.home / "old.txt")]})
        self.user.answering("Allow once", self.daemon.ok, "call", "move_to_trash", paths)
        return {"put-back 12": "put-back 1"}


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)])
def test_every_command_runs(page, start_daemon, desktop, user, tmp_path):
    daemon = start_daemon(env={"XDG_DATA_HOME": str(tmp_path / "data")})
    script = "\n".join(commands_in(page))
    with contextlib.ExitStack() as stack:
        set_up = getattr(Stage(daemon, user, stack), page.removesuffix(".md").replace("-", "_"), dict)
        for placeholder, value in (set_up() or {}).items():
            assert placeholder in script
            script = script.replace(placeholder, value)
        (tmp_path / "typed").write_text("a-saved-key\n")
        env = daemon.env | {"PATH": f"{DESKGATE.parent}:{daemon.home}/bin:{os.environ['PATH']}"}
        with open(tmp_path / "typed") as typed, open(tmp_path / "said", "w") as said:
            shell = desktop.spawn(["bash", "-exc", script], env, cwd=daemon.home, stdin=typed, stdout=said, stderr=said)
        shell.done = lambda: shell.poll() is not None
        while user.is_asked_by(shell):
            user.answer("Accept" if "Accept" in user.buttons() else "Allow once")
        assert shell.returncode == 0, (tmp_path / "said").read_text()[-2000:]
    for window in desktop.windows("Mousepad"):
        desktop.run("wmctrl", "-ic", window)
    wait_until(lambda: not desktop.windows("Mousepad"), "what the daemon started to close")


def offered(*words):
    return subprocess.check_output([DESKGATE, "complete", "--", *words], text=True).split()


def test_the_commands_and_options_named_in_the_text_exist_and_none_is_left_out():
    commands = offered("")
    for page in PAGES.values():
        for words in map(str.split, re.findall(r"`deskgate ([a-z][^`]*)`", page.read_text())):
            assert words[0] in commands, f"{page.name}: {words}"
            path = words[:2] if words[1:] and words[1] in offered(words[0], "") else words[:1]
            own = words[:words.index("--")] if "--" in words else words
            assert {word for word in own if word.startswith("--")} <= set(offered(*path, "-")), f"{page.name}: {words}"
        for script in re.findall(r"`(scripts/[\w./-]+)", page.read_text()):
            assert (REPOSITORY / script).exists(), f"{page.name}: {script}"
    assert [command for command in commands if not re.search(rf"`{command}\b", PAGES["cli.md"].read_text())] == []


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES.values():
        for target, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text()):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w-]", "", one.lower().replace(" ", "-")) for one in headings], (page, anchor)
    assert [page for page in PAGES if f"(docs/{page})" not in PAGES["README.md"].read_text()] == ["README.md"]


def test_the_macos_page_maps_every_port():
    core = ("base", "gate", "setup", "mcp", "tools")
    headers = [file for folder in core for file in REPOSITORY.glob(f"src/{folder}/**/*.h")]
    ports = {port for file in headers for port in re.findall(r"virtual ~(\w+)", file.read_text())}
    assert len(ports) > 30 and {port for port in ports if f"`{port}`" not in PAGES["macos.md"].read_text()} == set()
