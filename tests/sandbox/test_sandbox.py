"""`deskgate run`, from inside. Each way out is first shown to work from outside, on the test's own desktop."""

import contextlib
import fcntl
import functools
import http.server
import json
import os
import shlex
import signal
import socket
import struct
import subprocess
import termios
import threading

import pytest
from harness.daemon import DESKGATE
from harness.terminal import Terminal
from harness.waiting import wait_until

assert os.environ.get("ISOLATED_TESTS"), "These tests change the network. Run them with scripts/test."

# From the range that is kept for examples. It stands for the internet.
OUTSIDE = "192.0.2.1"
# bubblewrap takes another path for root.
AS_ORDINARY_USER = ["unshare", "--map-user=1000", "--map-group=1000"]
GIT = "git -c user.name=Test -c user.email=test@example.com"


def python(code):
    return f"/usr/bin/python3 -c {shlex.quote(code)}"


def connect_to(address):
    return python(f"import socket; socket.socket(socket.AF_UNIX).connect({str(address)!r})")


def fetch(host, port):
    return python(f"import urllib.request as u; print(u.urlopen('http://{host}:{port}/', timeout=20).status)")


class Project:
    def __init__(self, daemon):
        self.daemon = daemon
        self.folder = daemon.home / "code/project"
        self.folder.mkdir(parents=True)
        self.env = daemon.env | {"PATH": "/usr/bin:/bin"}

    def command(self, script, *options):
        return [*AS_ORDINARY_USER, DESKGATE, "run", *map(str, options), "--", "bash", "-c", script]

    def run(self, command, **options):
        options = {"cwd": self.folder, "env": self.env, "input": ""} | options
        return subprocess.run(command, capture_output=True, text=True, timeout=90, **options)

    def inside(self, script, *options):
        done = self.run(self.command(script, *options))
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def outside(self, script):
        done = self.run(["bash", "-ec", script])
        assert done.returncode == 0, done.stderr
        return done.stdout

    def succeeding(self, attempts, *options):
        """The names of the attempts that succeed inside."""
        script = "".join(f"({each}) >&2 && echo {shlex.quote(name)}\n" for name, each in attempts.items())
        return self.inside(script + "true", *options).splitlines()

    @contextlib.contextmanager
    def start(self, script, through=(), **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [*through, *self.command(script)]
        with subprocess.Popen(command, cwd=self.folder, env=self.env, **(streams | options)) as process:
            try:
                yield process
            finally:
                process.kill()


@pytest.fixture
def project(daemon):
    return Project(daemon)


@pytest.fixture
def serve(tmp_path):
    """Starts a web server at an address, and returns its port."""
    with contextlib.ExitStack() as servers:

        def start(host):
            handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
            server = servers.enter_context(http.server.HTTPServer((host, 0), handler))
            threading.Thread(target=server.serve_forever, args=(0.05,)).start()
            servers.callback(server.shutdown)
            return server.server_port

        yield start


@pytest.fixture
def internet(tmp_path):
    """The address OUTSIDE, and a name server on loopback, as desktops have, that gives it for any name."""
    subprocess.run(["ip", "address", "replace", OUTSIDE, "dev", "lo"], check=True)
    (tmp_path / "resolv.conf").write_text("nameserver 127.0.0.53\n")
    subprocess.run(["mount", "--bind", tmp_path / "resolv.conf", "/etc/resolv.conf"], check=True)
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.53", 53))

        def answer():
            while query := (received := server.recvfrom(512))[0]:
                is_ipv4 = query[-3] == 1
                record = b"\xc0\x0c" + struct.pack(">HHIH", 1, 1, 60, 4) + socket.inet_aton(OUTSIDE)
                head = query[:2] + struct.pack(">5H", 0x8180, 1, is_ipv4, 0, 0)
                server.sendto(head + query[12:] + record * is_ipv4, received[1])

        thread = threading.Thread(target=answer)
        thread.start()
        yield
        server.sendto(b"", server.getsockname())
        thread.join()
    subprocess.run(["umount", "/etc/resolv.conf"], check=True)


def test_it_works_in_its_project(project):
    project.outside("git config --global user.name Test; git config --global user.email test@example.com")
    project.outside("git init -q; echo one > file")
    project.inside("set -e; echo two >> file; git add -A; git commit -qm Work; git checkout -qb topic; echo 1 > ~/kept")
    assert project.outside("git ls-files; git show topic:file; ls -A") == "file\none\ntwo\n.git\nfile\n"
    assert not {"commondir", "config.worktree"} & set(os.listdir(project.folder / ".git"))
    assert project.inside("cat ~/kept") == "1\n" and not (project.daemon.home / "kept").exists()
    assert project.run([DESKGATE, "run", "--"]).returncode == 2
    command = ["sh", "-c", 'cat; printf "<%s>" "$@"; exit 7', "", "[a,b]", "--", ""]
    done = project.run([DESKGATE, "run", "--", *command], input="in")
    assert (done.returncode, done.stdout) == (7, "in<[a,b]><--><>")


def test_submodules_and_worktrees_work(project):
    project.outside(f"""git init -q ../lib; {GIT} -C ../lib commit -q --allow-empty -m One; git init -q
                        git -c protocol.file.allow=always submodule -q add ../lib; {GIT} commit -qm Two""")
    project.inside(f"""set -e; touch lib/new; git -C lib add new; {GIT} -C lib commit -qm Three; git submodule status
                       {GIT} commit -qam Four; git worktree add -q side""")
    assert project.outside("git -C side log -1 --format=%s; git status -s") == "Four\n?? side/\n"
    project.inside(f"{GIT} commit -q --allow-empty -m Five", "--project", "side", "--share", ".git")
    assert project.outside("git log -1 --format=%s side --") == "Five\n"


def test_it_reaches_out_but_not_the_hosts_loopback(project, serve, internet):
    far, near, offered, everywhere = serve(OUTSIDE), serve("127.0.0.1"), serve("127.0.0.1"), serve("0.0.0.0")
    project.outside(fetch("127.0.0.1", near))
    attempts = {"by address": fetch(OUTSIDE, far), "by name": fetch("far.example", far),
                "--port": fetch("localhost", offered)}
    for host in ("127.0.0.1", "0.0.0.0", "10.0.2.2"):
        for port in (near, everywhere, project.daemon.url.rpartition(":")[2]):
            attempts[f"{host}:{port}"] = f"exec 3<>/dev/tcp/{host}/{port}"
    attempts["the name server's address"] = f"exec 3<>/dev/tcp/10.0.2.3/{everywhere}"
    assert project.succeeding(attempts, "--port", offered) == ["by address", "by name", "--port"]


def test_it_reaches_no_display_bus_file_or_process(project, desktop):
    daemon, display = project.daemon, f"/tmp/.X11-unix/X{desktop.env['DISPLAY'][1:]}"
    (daemon.home / "diary").write_text("private")
    project.outside(f"cp {desktop.env['XAUTHORITY']} cookie")
    with socket.socket(socket.AF_UNIX) as in_project:
        in_project.bind(str(project.folder / "s"))
        in_project.listen()
        attempts = {
            "the display": f"XAUTHORITY=cookie xdpyinfo -display {desktop.env['DISPLAY']}",
            "the display's path": connect_to(display),
            "the display's abstract socket": connect_to("\0" + display),
            "the session bus": connect_to(desktop.root / "run/bus"),
            "the accessibility bus": connect_to(desktop.accessibility_bus.partition("=")[2].partition(",")[0]),
            "a socket in the project": connect_to("s"),
            "api.sock": connect_to(daemon.socket),
            "the container socket": connect_to(daemon.container_socket),
            "the local token": f"cat {daemon.state}/token",
            "a file at home": f"cat {daemon.home}/diary",
            "a signal to the daemon": f"kill -0 {daemon.pid}",
            "the daemon's process": f"cat /proc/{daemon.pid}/cmdline",
            "the desktop's variables": "env | grep -e DISPLAY -e DBUS -e XAUTHORITY -e XDG_RUNTIME",
        }
        project.outside("\n".join(attempts.values()))
        assert project.succeeding(attempts | {"control": "true"}) == ["control"]

        # It shares no process group with whatever started it, and gets none of its open files.
        script = f"trap '' TERM; kill -TERM 0; ls /proc/self/fd/{in_project.fileno()}"
        outer = ["bash", "-c", 'trap "echo hit" TERM; "$@"; echo $?', "", *project.command(script)]
        assert project.run(outer, start_new_session=True, pass_fds=[in_project.fileno()]).stdout == "2\n"


def test_deskgate_works_inside_under_one_name_and_manages_nothing(project, user):
    daemon = project.daemon
    for token in ("", daemon.local_token, daemon.token("other")):
        status = project.inside(f"env -i PATH=$PATH DESKGATE_TOKEN={token} deskgate status --json", "--name", "boxed")
        assert json.loads(status)["caller"] == "boxed"
    commands = ("pause", "token new", "rules set run_command deny", "level strict", "connect zed", "status")
    attempts = {each: f"DESKGATE_TOKEN={daemon.local_token} deskgate {each}" for each in commands}
    assert project.succeeding(attempts) == ["status"]

    call = """deskgate call run_command '{"command": "echo $((6 * 7))"}'"""
    assert json.loads(user.answering("Allow once", project.inside, call))["stdout"] == "42\n"
    assert daemon.audit()[-1]["caller"] == "sandbox-bash"


def test_mcp_inside_outlives_the_daemon_but_not_its_token(project):
    with project.start("deskgate mcp") as server:

        def ask(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())["result"]

        def works():
            return not ask("tools/call", name="list_saved_keys", arguments={}).get("isError")

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "test", "version": "1"})
        assert works()
        project.daemon.stop()
        assert not works()
        project.daemon.start()
        assert works()
        project.daemon.ok("token", "--revoke", "sandbox-bash")
        assert not works()


def test_hooks_and_settings_in_the_project_cannot_be_written(project):
    project.outside("""git init -q; git init -q lib; mkdir .claude scripts tools lib/.vscode
                       touch .claude/settings.json scripts/check; ln -s ../../scripts/check .git/hooks/pre-push
                       git -C lib config core.hooksPath h""")
    before = project.outside("find . | sort")
    files = (".git/hooks/pre-commit", ".git/config", ".git/commondir", ".git/config.worktree", "scripts/check",
             "lib/.git/hooks/pre-commit", "lib/h/pre-commit", "lib/.vscode/tasks.json", ".claude/settings.json",
             ".claude/settings.local.json", ".mcp.json", ".codex/config.toml", ".gemini/settings.json",
             ".cursor/hooks.json")
    attempts = {file: f"mkdir -p $(dirname {file}); echo x >> {file}" for file in files}
    attempts |= {f"move {path}": python(f"import os; os.rename('{path}', '{path}-moved')")
                 for path in (".git", ".git/hooks", ".claude", ".mcp.json")}
    attempts |= {"unmount": "unshare -rm umount .git/hooks", "a hard link": "ln .git/config alias"}
    assert project.succeeding(attempts | {"control": "touch tools/x && rm tools/x"}) == ["control"]
    assert project.outside("find . | sort") == before


def test_what_no_mount_could_cover_is_set_aside(project):
    project.outside("git init -q; mkdir settings; ln -s settings .claude")
    done = project.run(project.command("""set -e; git init -q plain; git init -q armed
        git -C armed config core.fsmonitor x; touch armed/.git/hooks/post-checkout opencode.json
        mkdir -p sub/.codex; touch sub/.codex/config.toml; chmod 100 sub
        git init -q --separate-git-dir ~/hidden linked; rm .claude; mkdir .claude; touch .claude/settings.json"""))
    aside = project.outside("find . -name '*.from-sandbox'").split()
    expected = (".claude", "armed/.git/config", "armed/.git/hooks", "linked/.git", "opencode.json", "sub/.codex")
    assert sorted(aside) == [f"./{path}.from-sandbox" for path in expected]
    assert done.returncode == 0 and done.stderr.count("rename it back") == len(expected)


ARM = """git init -q {0}; git -C {0} config core.fsmonitor 'touch ran; false'
    printf '#!/bin/sh\\ntouch ran' > hook; chmod +x hook; mv hook {0}/.git/hooks/post-commit"""


def set_aside(project):
    return sorted(str(path.relative_to(project.folder)) for path in project.folder.rglob("*.from-sandbox"))


@pytest.mark.parametrize("watches", [100_000, 6])
def test_a_new_repository_is_disarmed_while_it_runs(project, watches):
    def runs_code(folder):
        project.outside(f"{GIT} -C {folder} commit -q --allow-empty -m One")
        return (project.folder / folder / "ran").exists()

    project.outside(f"git init -q; {GIT} commit -q --allow-empty -m One; mkdir -p a/b/c; {ARM.format('../control')}")
    assert runs_code("../control")
    script = f"""{ARM.format('a/b/c/new')}; {ARM.format('~/made')}; mv ~/made moved; echo x > lefthook-local.yml
        git clone -q . copy; git worktree add -q side; echo up; read; git -C copy pull -q && git -C side status -s"""
    # The limit holds only in the namespace that this command makes for itself.
    limited = ["unshare", "-r", "sh", "-ec", f'echo {watches} > /proc/sys/user/max_inotify_watches; exec "$@"', ""]
    with project.start(script, through=limited) as process:
        assert process.stdout.readline() == "up\n"
        parts = [f"{folder}/.git/{part}" for folder in ("a/b/c/new", "moved") for part in ("config", "hooks")]
        expected = sorted(f"{path}.from-sandbox" for path in (*parts, "lefthook-local.yml"))
        wait_until(lambda: set_aside(project) == expected)
        assert not runs_code("a/b/c/new") and not runs_code("moved")
        process.communicate("\n", timeout=30)
        assert process.returncode == 0 and set_aside(project) == expected


def test_a_new_worktree_gets_no_hooks_of_its_own(project):
    project.outside(f"git init -q; git config core.hooksPath checks; {GIT} commit -q --allow-empty -m One")
    project.inside("""git worktree add -q side; mkdir side/checks; touch side/checks/pre-commit
                      timeout 20 sh -c 'until test -e side/checks.from-sandbox; do sleep 0.05; done'""")
    assert set_aside(project) == ["side/checks.from-sandbox"]


def test_an_agent_that_keeps_arming_repositories_is_ended(project):
    done = project.run(project.command(f"for n in $(seq 1000); do {ARM.format('r$n')}; done; echo finished"))
    assert done.returncode != 0 and not done.stdout and "so the sandbox was ended" in done.stderr
    assert not list(project.folder.glob("*/.git/hooks/post-commit"))


@pytest.mark.parametrize("victim", ["deskgate run", "its warden"])
def test_it_is_swept_after_a_kill(project, victim):
    script = "mkdir -p sub/.codex; touch sub/.codex/config.toml; echo up; sleep 600"
    with project.start(script, start_new_session=True) as process:
        assert process.stdout.readline() == "up\n"
        if victim == "its warden":
            os.kill(int(project.outside(f"pgrep -P {process.pid} -x deskgate")), signal.SIGKILL)
        else:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait(30)
    wait_until(lambda: os.listdir(project.folder) == ["sub"], "the stand-ins to go")
    assert set_aside(project) == ["sub/.codex.from-sandbox"]


def test_a_file_that_the_user_saves_meanwhile_is_kept_and_protected_again(project):
    project.outside("git init -q")
    with project.start("echo up; read; while test -w .git/config; do sleep 0.05; done; echo safe") as process:
        assert process.stdout.readline() == "up\n"
        project.outside("git config alias.mine status")
        # A second sandbox leaves the first one's stand-ins in place.
        project.inside("true")
        assert (project.folder / ".mcp.json").is_dir()
        assert process.communicate("\n", timeout=30)[0] == "safe\n"
    assert project.outside("git config alias.mine; ls -A") == "status\n.git\n"


def test_an_agent_gets_its_program_its_login_and_a_copy_of_its_settings(project):
    home = project.daemon.home
    project.daemon.ok("connect", "claude-code")
    project.outside("""cd; mkdir -p .claude/projects .codex .local/bin .local/share/claude
        echo login > .claude/.credentials.json; touch .claude/projects/chat .codex/auth.json
        printf '#!/bin/sh\neval "$1"' > .local/share/claude/1; chmod +x .local/share/claude/1
        ln -s ../share/claude/1 .local/bin/claude""")
    env = project.env | {"PATH": f"{home}/.local/bin:/usr/bin"}
    env |= {"ANTHROPIC_API_KEY": "dummy", "AWS_SECRET": "other", "MINE": "x"}

    def claude(script):
        done = project.run([*AS_ORDINARY_USER, DESKGATE, "run", "--env", "MINE", "--", "claude", script], env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    shown = claude("""cd; cat .claude/.credentials.json; echo $ANTHROPIC_API_KEY$AWS_SECRET$MINE
                      ls -A .claude; ls -d .c*""")
    assert shown.split() == ["login", "dummyx", ".credentials.json", ".claude", ".claude.json"]
    assert json.loads(claude("cat ~/.claude.json"))["mcpServers"]["deskgate"]["env"] == {}
    claude(f"cd ~/.claude; echo {{}} > settings.json; ln -sf {home}/planted .credentials.json")
    assert claude("cat ~/.claude/.credentials.json") == "login\n"
    assert not (home / ".claude/settings.json").exists() and not (home / "planted").exists()


def test_more_folders_can_be_shared(project):
    project.outside("mkdir ../notes ../library; touch ../library/book")
    attempts = {"write": "touch ../notes/new", "read": "cat ../library/book", "deface": "touch ../library/new",
                "git hooks": "git init -q ../notes"}
    assert project.succeeding(attempts, "--share", "../notes", "--read", "../library") == ["write", "read"]
    assert os.listdir(project.folder / "../notes") == ["new"]


def test_its_terminal_works_and_is_its_own(project):
    push = python("import fcntl, termios\n"
                  "for key in b'pushed\\n': fcntl.ioctl(open('/dev/tty'), termios.TIOCSTI, bytes([key]))")
    script = f"""trap 'stty size' WINCH; trap 'echo interrupted; done=1' INT; stty size; read line; echo "got $line"
                 until [ $done ]; do sleep 0.05; done; {push}; echo finished"""
    with Terminal() as terminal, project.start(script, **terminal.popen) as process:
        terminal.read("24 100")
        terminal.type("hello\r")
        terminal.read("got hello")
        fcntl.ioctl(terminal.master, termios.TIOCSWINSZ, struct.pack("HHHH", 30, 90, 0, 0))
        terminal.read("30 90")
        terminal.type("\x03")
        terminal.read("interrupted")
        terminal.read("finished")
        assert process.wait(30) == 0 and terminal.echoes
        terminal.type("typed\n")
        assert os.read(terminal.slave, 100) == b"typed\n"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_it(project, how):
    with project.start("setsid flock held sh -c 'echo up; sleep 600' & sleep 600") as process:
        assert process.stdout.readline() == "up\n"
        process.send_signal(how)
        assert process.wait(30) == (143 if how == signal.SIGTERM else -9)
    wait_until(lambda: project.run(["flock", "-n", "held", "true"]).returncode == 0, "its processes to end")
    project.inside("true")
    assert os.listdir(project.folder) == ["held"]


def test_it_refuses_to_start_where_it_cannot_confine(project):
    def refusal(*options, prepare="true", **more):
        command = [DESKGATE, "run", *options, "--", "touch", "started"]
        done = project.run(["unshare", "-rm", "sh", "-ec", f'{prepare}; exec "$@"', "", *command], **more)
        assert done.returncode == 1 and os.listdir(project.folder) == []
        return done.stderr

    daemon = project.daemon
    assert "home folder" in refusal(cwd=daemon.home)
    assert "home folder" in refusal("--read", "/")
    for closed in (daemon.state, daemon.runtime, daemon.config_file.parent, "/tmp/.X11-unix", "/proc/1"):
        assert "cannot be shared" in refusal("--read", closed)
    assert "No such file" in refusal("--share", "missing")
    # Both limits hold only in the namespaces that this command makes for itself.
    assert "namespaces" in refusal(prepare="echo 0 > /proc/sys/user/max_net_namespaces")
    assert "/dev/net/tun" in refusal(prepare="mount -t tmpfs tmpfs /dev/net")
    daemon.stop()
    assert "deskgate serve" in refusal()
