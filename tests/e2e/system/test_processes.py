"""Health, processes, ports and dev servers against ps, ss, free and df; and stopping them."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest
from harness.daemon import REPOSITORY
from harness.waiting import wait_until

PYTHON = "/usr/bin/python3"
SECRET = "hunter2hunter2"


def output(*command):
    return subprocess.check_output(list(map(str, command)), text=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_running(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout[:1] not in (b"", b"Z")


def find(read, pid):
    """The process with that pid, and its group."""
    apps = read("list_processes", query=str(pid), limit=500)["apps"]
    return next(((process, app) for app in apps for process in app["processes"] if process["pid"] == pid), None)


def ready(process):
    process.stdout.readline()
    return process


def test_health_agrees_with_free_and_df(read, mounts, tmp_path):
    disk = tmp_path / "small disk"
    mounts.sh('mkdir "$1"; mount -t tmpfs -o size=1000k tmpfs "$1"; head -c 960k /dev/zero >"$1/a"', disk)
    health = read("get_health")
    memory = output("free", "-b").splitlines()[1].split()
    assert health["memory"]["total_bytes"] == int(memory[1])
    assert health["memory"]["available_bytes"] == pytest.approx(int(memory[6]), abs=int(memory[1]) * 0.1)
    assert health["uptime_sec"] == pytest.approx(float(Path("/proc/uptime").read_text().split()[0]), abs=30)
    df = mounts.sh('df -B1 --output=size,used,avail,pcent "$1" | tail -1 | tr -d %', disk).split()
    ours = next(one for one in health["disks"] if one["mount"] == str(disk))
    assert [ours[key] for key in ("total_bytes", "used_bytes", "available_bytes", "percent")] == list(map(int, df))
    assert f"{disk} is 96% full, with 41 kB left" in health["findings"]


def test_health_reads_batteries_and_sensors_or_says_that_there_are_none(read, mounts):
    mounts.sh("mount -t tmpfs tmpfs /sys/class")
    assert {"battery", "temperatures"} <= set(read("get_health")["absent"])
    mounts.sh("""cd /sys/class; mkdir -p power_supply/BAT0 power_supply/mouse hwmon/hwmon0
        cd power_supply; echo Battery | tee BAT0/type >mouse/type; echo Device >mouse/scope; echo 99 >mouse/capacity
        echo 8 >BAT0/capacity; echo Discharging >BAT0/status
        cd ../hwmon/hwmon0; echo coretemp >name; echo Package >temp1_label; echo 61500 >temp1_input""")
    health = read("get_health")
    assert health["temperatures"] == [{"sensor": "coretemp Package", "celsius": 61}]
    assert "The battery is down to 8%" in health["findings"]


def test_odd_processes_are_listed_as_ps_has_them(read, spawn, tmp_path):
    program = shutil.copy("/usr/bin/sleep", tmp_path / "a) R 1 (b c")
    odd = spawn(program, 600)
    os.remove(program)
    process, app = find(read, odd.pid)
    assert (app["name"], process["parent"], process["program_deleted"]) == ("a) R 1 (b c", os.getpid(), True)

    rename = "require('fs').writeFileSync('/proc/self/comm', 'MainThread'); console.log(); setInterval(Date, 1e6)"
    node = ready(spawn("node", "-e", rename))
    assert output("ps", "-o", "comm=", "-p", node.pid) == "MainThread\n"
    process, app = find(read, node.pid)
    assert app["name"] == "node"
    assert process["memory_bytes"] == pytest.approx(1024 * int(output("ps", "-o", "rss=", "-p", node.pid)), rel=0.1)


def test_a_busy_process_shows_while_others_exit_mid_scan(read, spawn):
    spawn("sh", "-c", "while :; do /bin/true; done")
    busy = spawn("sh", "-c", "while :; do :; done")
    for _ in range(40):
        for tool in ("list_processes", "list_agent_sessions", "list_dev_servers"):
            read(tool)
    wait_until(lambda: 10 <= find(read, busy.pid)[0]["cpu_percent"] <= 110, "the busy process to stand out")


def test_ports_agree_with_ss(read):
    with socket.socket(socket.AF_INET6) as tcp6, socket.socket(type=socket.SOCK_DGRAM) as udp, \
            socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as udp6, socket.create_server(("127.0.0.1", 0)) as tcp:
        for listener, address in ((tcp6, "::1"), (udp, "127.0.0.1"), (udp6, "::1")):
            listener.bind((address, 0))
        tcp6.listen()
        rows = [line.split() for line in output("ss", "-Hltunp").splitlines() if f"pid={os.getpid()}," in line]
        theirs = {(row[0], *re.sub(r"[][]", "", row[4]).rsplit(":", 1)) for row in rows}
        ports = read("list_ports", limit=2000)["ports"]
        assert {(p["protocol"], p["address"], str(p["port"])) for p in ports if p["pid"] == os.getpid()} == theirs
        assert len(theirs) >= 4
        number = tcp.getsockname()[1]
    assert read("list_ports", port=number)["ports"] == []


def test_another_users_process_is_said_to_be_theirs(daemon, agent, read, spawn):
    port = free_port()
    theirs = spawn(PYTHON, "-m", "http.server", "-b", "127.0.0.1", port, user=65534, cwd="/")
    daemon.restart_as_an_ordinary_user()
    listed = wait_until(lambda: (agent.call("list_ports", port=port).structured or {}).get("ports"))
    assert listed[0]["pid"] is None and "uid 65534" in listed[0]["note"]
    assert find(read, theirs.pid)[0]["other_user"]
    assert "not the user's own" in agent.call("stop_process", pids=[theirs.pid]).text


def test_no_read_or_record_holds_a_token(daemon, read, allow, spawn, tmp_path):
    script = "import socket, time; s = socket.create_server(('127.0.0.1', 0)); print(); time.sleep(600)"
    (tmp_path / "codex").write_text(script)
    shutil.copy(tmp_path / "codex", tmp_path / "app.py")
    hidden = ["--token", SECRET, json.dumps({"apiKey": SECRET}), f"https://a.test/?x=1&access_token={SECRET}",
              f"postgres://me:{SECRET}@db", "--password", f"two {SECRET}"]
    agent, server = (ready(spawn(PYTHON, "-u", name, *hidden, cwd=tmp_path)) for name in ("codex", "app.py"))
    for tool, arguments in [("list_processes", {"query": "app.py"}), ("list_ports", {"limit": 2000}),
                            ("list_dev_servers", {}), ("list_agent_sessions", {})]:
        text = json.dumps(read(tool, **arguments))
        assert "--password ***" in text and SECRET not in text, tool
    assert read("list_processes", query=SECRET[:9])["apps"] == []
    assert allow("stop_process", pids=[agent.pid, server.pid]).error is None
    assert SECRET not in json.dumps(daemon.audit()) + daemon.ok("history", "--json")


def test_dev_servers_are_found_and_stopped_with_their_watcher(read, allow, spawn, tmp_path):
    ports = free_port(), free_port()
    (tmp_path / "index.html").write_text("hello")
    (tmp_path / "package.json").write_text(json.dumps({"scripts": {"dev": f"vite --port {ports[0]}"}}))
    env = {"PATH": f"{REPOSITORY}/node_modules/.bin:{os.environ['PATH']}", "HOME": str(tmp_path),
           "npm_config_update_notifier": "false"}
    npm = spawn("npm", "run", "dev", cwd=tmp_path, env=env)
    python = spawn(PYTHON, "-m", "http.server", "-b", "127.0.0.1", ports[1], cwd=tmp_path)

    def both():
        servers = {server["port"]: server for server in read("list_dev_servers")["servers"]}
        return set(ports) <= set(servers) and [servers[port] for port in ports]

    vite, plain = wait_until(both, "both servers", timeout=90)
    assert (vite["framework"], vite["folder"], vite["root_pid"]) == ("Vite", str(tmp_path), npm.pid)
    assert (plain["framework"], plain["pid"], plain["root_pid"]) == ("Python http.server", python.pid, python.pid)
    assert b"hello" in urllib.request.build_opener(urllib.request.ProxyHandler({})).open(vite["url"]).read()

    reply = allow("stop_process", pids=[vite["root_pid"]], tree=True)
    assert f"npm run dev  (pid {npm.pid}, in {tmp_path})" in reply.card and "after 5 s" in reply.card
    assert vite["pid"] in reply.structured["stopped"] and not is_running(vite["pid"])
    assert is_running(python.pid)


def test_a_process_is_asked_first_and_killed_only_after_the_grace(daemon, allow, spawn):
    suspended = spawn("sleep", 600)
    suspended.send_signal(signal.SIGSTOP)
    stubborn = ready(spawn("sh", "-c", "trap '' TERM; echo; exec sleep 600"))
    assert allow("stop_process", pids=[suspended.pid, stubborn.pid]).structured["killed"] == [stubborn.pid]
    assert (suspended.wait(), stubborn.wait()) == (-signal.SIGTERM, -signal.SIGKILL)
    assert json.loads(daemon.ok("history", "--json"))[0]["outcome"] == "2 processes ended, 1 by force"


def test_a_process_that_exits_under_the_card_stops_the_call(allow, spawn):
    leaving, staying = spawn("sleep", 600), spawn("sleep", 600)
    reply = allow("stop_process", lambda: (leaving.kill(), leaving.wait()), pids=[staying.pid, leaving.pid])
    assert reply.error == "stale" and staying.poll() is None


def test_an_app_is_quit_politely_and_may_stay_to_ask(daemon, desktop, user, agent, read, allow):
    editor = desktop.launch(["mousepad", "--disable-server"])
    assert find(read, editor.pid)[1]["name"] == "Mousepad"
    assert "takes quit_app" in agent.call("stop_process", pids=[editor.pid]).text
    assert agent.call("stop_process", pids=[daemon.pid]).error == "blocked"
    assert agent.call("quit_app", app="deskgate").error == "blocked"
    reply = allow("quit_app", app="mousepad")
    assert "may ask you to save" in reply.card and reply.structured["quit"] and editor.wait(30) == 0

    editor = desktop.launch(["mousepad", "--disable-server"])
    user.hands.click(*desktop.box(editor.window).center)
    user.hands.type("unsaved")
    desktop.wait_for_window("*Untitled", editor.pid)
    result = allow("quit_app", app="Mousepad").structured
    assert (result["quit"], result["asking"], editor.poll()) == (False, True, None)
