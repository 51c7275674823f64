"""Other MCP servers behind the gate: the official ones, and some that misbehave."""

import json
import socket
from pathlib import Path

import pytest
from harness.clients import OFFICIAL, OfficialClient
from harness.panel import Panel
from harness.servers import EVERYTHING, EVERYTHING_ON_HTTP, FILESYSTEM, MODERN, UNRULY, states, table, wait_for_servers
from harness.waiting import wait_until
from test_keys import VALUE, assert_in_no_file, keyring, start_keyring  # noqa: F401


@pytest.fixture
def behind(start_daemon, user):
    """Starts a daemon with these tables in its config, and accepts them."""

    def start(*tables, **options):
        daemon = start_daemon("".join(tables), **options)
        user.answer("Accept")
        wait_for_servers(daemon)
        return daemon

    return start


@pytest.fixture
def diary(tmp_path):
    return tmp_path / "diary"


@pytest.fixture
def listen(desktop):
    """Starts an HTTP server, given its command and environment as a function of the port. Returns its URL."""

    def start(launch):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        desktop.spawn(*launch(str(port)))

        def answers():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        wait_until(answers, "the server to listen", 90)
        return f"http://127.0.0.1:{port}/mcp"

    return start


def names(client):
    return [tool["name"] for tool in client.tools()]


def test_a_new_or_changed_server_starts_only_after_accept(start_daemon, user, connect, diary):
    daemon = start_daemon(table("odd", command=[*UNRULY, str(diary)]))
    agent = connect(daemon)
    assert "odd__act" not in names(agent)
    assert f"Start the server odd: {' '.join(UNRULY)} {diary}" in user.answer("Decline")
    assert states(daemon) == {"odd": "unaccepted"} and not diary.exists()

    daemon.restart()
    user.answer("Accept")
    wait_until(lambda: agent.changes.get(timeout=30) and "odd__act" in names(agent))
    assert user.answering("Always", agent.call, "odd__act", how="behave").text == "done"
    daemon.restart()
    wait_for_servers(daemon)
    assert agent.call("odd__act", how="behave").text == "done"

    daemon.configure(table("odd", command=[*UNRULY, str(diary), "another"]))
    daemon.restart()
    assert agent.call("odd__act", how="behave").error == "not_found"
    user.answer("Accept")
    wait_for_servers(daemon)
    assert user.answering("Always", agent.call, "odd__act", how="change").text == "done"
    wait_until(lambda: agent.tools()[-1]["description"] == "Misbehaves more")
    assert user.answering("Deny", agent.call, "odd__act", how="behave").error == "denied"
    assert diary.read_text().split() == ["start", "behave", "start", "behave", "start", "change"]


def test_server_filesystem(behind, user, connect, tmp_path):
    shared = tmp_path / "shared folder"
    shared.mkdir()
    note = shared / "note.txt"
    daemon = behind(table("files", command=[*FILESYSTEM, str(shared)]))
    agent = connect(daemon)
    write = agent.start("files__write_file", path=str(note), content="größer\n")
    card = user.answer("Deny")
    for shown in ("write_file of the server files", str(note), 'content: "größer\\n"', "cannot be established"):
        assert shown in card
    assert write.result().error == "denied" and not note.exists()
    assert not user.answering("Allow once", agent.call, "files__write_file", path=str(note), content="größer").error

    large = agent.start("files__write_file", content="Some text.\n" * 20_000 + "The end.", path=str(note))
    assert str(note) in user.read("(content, continued)")
    more = next(name for name in user.buttons() if name.endswith(" more"))
    user.scroll_through()
    user.hands.click(*user.button(more).box.center)
    user.read("The end.")
    large.cancel()
    user.wait_for_no_card()

    # It calls itself read-only, and asks all the same.
    read = user.answering("This session", agent.call, "files__read_text_file", path=str(note))
    assert (read.text, read.structured) == ("größer", {"content": "größer"})
    note.write_text("0123456789" * 1_000_000)
    assert agent.call("files__read_text_file", path=str(note)).text == note.read_text()
    outside = agent.call("files__read_text_file", path=str(daemon.config_file))
    assert outside.error == "failed" and "Access denied" in outside.text
    assert "größer" not in (daemon.state / "audit.jsonl").read_text()


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_server_everything(behind, user, connect, listen, transport, tmp_path):
    if transport == "stdio":
        where = {"command": EVERYTHING}
    else:
        where = {"url": listen(lambda port: (EVERYTHING_ON_HTTP, {"PORT": port}))}
    daemon = behind(table("all", **where))
    agent = connect(daemon, era="modern")
    assert user.answering("Allow once", agent.call, "all__get-tiny-image").images[0].startswith(b"\x89PNG")

    slow = "all__trigger-long-running-operation"
    assert not user.answering("This session", agent.call, slow, duration=0.1, steps=1).error
    call = agent.start(slow, duration=0.3, steps=3)
    assert not call.result().error
    assert [(step["progress"], step["total"]) for step in call.progress] == [(1, 3), (2, 3), (3, 3)]
    call = agent.start(slow, duration=600, steps=6000)
    wait_until(lambda: call.progress)
    call.cancel()
    wait_until(lambda: daemon.audit()[-1]["outcome"] == "stopped")
    assert not agent.call(slow, duration=0.1, steps=1).error


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_a_modern_server(behind, user, connect, listen, transport):
    where = {"command": MODERN} if transport == "stdio" else {"url": listen(lambda port: ([*MODERN, port],))}
    agent = connect(behind(table("new", **where)))
    assert user.answering("This session", agent.call, "new__act", place=" Zürich\n").structured["place"] == " Zürich\n"
    call = agent.start("new__act", how="wait")
    wait_until(lambda: call.progress)
    call.cancel()
    wait_until(lambda: agent.call("new__act").structured["cancelled"] == 1, "the server to see the cancel")
    assert "new__grown1" not in names(agent)
    agent.call("new__act", how="grow")
    wait_until(lambda: agent.changes.get(timeout=30) and "new__grown1" in names(agent))


def test_list_changes_reach_every_official_client(behind, user):
    daemon = behind(table("new", command=MODERN), table("all", command=EVERYTHING))
    user.answering("Accept", daemon.ok, "rules", "set", "new__act", "allow")
    for way in OFFICIAL:
        with OfficialClient(daemon, *way) as client:
            assert "all__echo" in names(client), way
            # A legacy client opens its stream in its own time.
            wait_until(lambda: client.call("new__act", how="grow").error or not client.changes.empty(), str(way))
            assert not client.changes.empty()


def test_an_unruly_server_costs_only_its_own_calls(behind, user, connect, diary, tmp_path):
    floods = ("flood", "flood errors", "flood one line", "hang")
    tables = [table(f"bad{n}", command=[*UNRULY, f"{diary}{n}"], timeout_sec=2) for n in range(len(floods))]
    daemon = behind(table("odd", command=[*UNRULY, str(diary)]), *tables)
    agent = connect(daemon)
    assert user.answering("This session", agent.call, "odd__act", how="rubbish").text == "done"
    assert "over 64 MiB" in agent.call("odd__act", how="behave", size=70_000_000).text
    calls = []
    for number, how in enumerate(floods):
        calls.append(agent.start(f"bad{number}__act", how=how))
        user.answer("Allow once")
        assert agent.call("odd__act", how="behave").text == "done"

    crashed = agent.call("odd__act", how="crash")
    assert "exited with code 3" in crashed.text and "may or may not have happened" in crashed.text
    assert agent.call("odd__act", how="behave").text == "done"
    *_, crash, orphan, start, behave = diary.read_text().split()
    assert (crash, start, behave) == ("crash", "start", "behave") and not Path("/proc", orphan).exists()
    assert "It broke" in (daemon.state / "servers/odd.log.1").read_text()

    for number, (how, call) in enumerate(zip(floods, calls)):
        assert call.result().error == "timeout"
        wait_until(lambda: Path(f"{diary}{number}").read_text() == f"start\n{how}\nstart\n", f"a restart after {how}")
    peak = next(line for line in Path(f"/proc/{daemon.pid}/status").read_text().splitlines() if "VmHWM" in line)
    assert int(peak.split()[1]) < 400_000


def test_a_server_that_cannot_start_says_why(start_daemon, user):
    daemon = start_daemon(table("gone", command=["no-such-program"]))
    user.answer("Accept")
    wait_until(lambda: "Its program was not found" in daemon.ok("servers"))
    assert "The server gone is down" in daemon.cli("call", "gone__tool").stderr


@pytest.mark.usefixtures("keyring")
def test_servers_get_a_clean_environment_and_their_keys(start_daemon, user, connect, listen, diary):
    url = listen(lambda port: ([*MODERN, port],))
    odd = table("odd", command=[*UNRULY, str(diary)], saved_keys=["api"]) + 'env.MODE = "$HOME"\n'
    daemon = start_daemon(odd + table("new", url=url, saved_keys=["api"]), env={"PRIVATE": "1"})
    assert "Give the key api to odd\nIt can keep the key." in user.answer("Accept")
    daemon.ok("keys", "add", "api", "--origin", url.removesuffix("/mcp"), "--env", "API_KEY", input=VALUE)
    wait_for_servers(daemon)
    agent = connect(daemon)
    assert user.answering("Allow once", agent.call, "new__act").structured["authorization"] == "Bearer [key api]"
    given = json.loads(user.answering("This session", agent.call, "odd__act", how="environment").text)
    assert (given["API_KEY"], given["MODE"], given["HOME"]) == ("[key api]", "$HOME", str(daemon.home))
    assert not any(name.startswith(("PRIVATE", "DISPLAY", "DBUS", "XDG", "DESKGATE")) for name in given)
    assert agent.call("odd__act", how="crash").error == "failed"
    wait_for_servers(daemon)
    assert_in_no_file(daemon)


def test_a_tool_marked_as_running_commands_asks_every_time(behind, user, connect, diary):
    daemon = behind(table("odd", command=[*UNRULY, str(diary)]))
    agent = connect(daemon)

    def kind():
        return json.loads(daemon.ok("servers", "tools", "--json"))[0]["kind"]

    assert user.answering("Always", agent.call, "odd__act", how="behave").text == "done"
    daemon.ok("servers", "mark", "odd__act")
    call = agent.start("odd__act", how="behave")
    assert sorted(user.buttons()) == ["Allow once", "Always deny", "Deny"]
    user.answer("Allow once")
    assert call.result().text == "done"
    assert json.loads(daemon.ok("history", "--json"))[0]["tool"] == "odd__act"
    user.answering("Accept", daemon.ok, "servers", "unmark", "odd__act")
    assert kind() == "tool"

    panel = Panel(user, daemon).open().turn_to("Servers")
    panel.read("Running")
    panel.click("Runs commands", "odd__act")
    wait_until(lambda: kind() == "command")
    panel.loosen("Runs commands", "odd__act")
    wait_until(lambda: kind() == "tool")


def test_refused_requests_are_logged_but_cannot_flood_the_log(daemon):
    with daemon.connect() as connection:
        connection.sendall(b"Not HTTP\r\n\r\n")
        assert b" 400 " in connection.recv(4096)
    assert daemon.http("GET", "/v1/status", door="loopback", headers={"Origin": "http://far.test"})[0] == 403
    for _ in range(200):
        assert daemon.http("GET", "/v1/status", token="a-wrong-token", door="loopback")[0] == 401
    daemon.stop()
    lines = [(line["outcome"], line["details"]["requests"]) for line in daemon.audit()]
    assert lines == [("invalid_params", 1), ("blocked", 1), *[("unauthorized", 1)] * 20, ("unauthorized", 180)]
    assert "a-wrong-token" not in (daemon.state / "audit.jsonl").read_text()
