"""`doctor`, and the commands that look after the daemon."""

import socket
import subprocess

from harness.daemon import Daemon
from harness.installed import findings
from harness.made_up import document, photo
from harness.panel import Panel
from harness.polkit import Polkit
from harness.waiting import wait_until

PARTS = {"Daemon", "Card", "Agents", "Windows", "Configuration", "HTTP", "Password", "Keyring", "Containers", "Files",
         "Other servers", "Linux", "Programs", "Pictures", "PDFs", "Scans", "Old Office files", "Sandbox", "Clients",
         "Start at login", "Updates"}


def lacking(daemon, **options):
    """The fix of each part that does not work, and the exit status."""
    found, status = findings(daemon, **options)
    assert all(one["meaning"] and bool(one["fix"]) != one["works"] for one in found.values()), found
    return {part: one["fix"] for part, one in found.items() if not one["works"]}, status


def test_on_a_whole_desktop_every_part_works(desktop, start_daemon):
    desktop.start_keyring()
    with Polkit() as polkit:
        daemon = start_daemon("[files]\nfolders = ['~']", env=polkit.env)
        assert set(findings(daemon)[0]) >= PARTS
        assert lacking(daemon) == ({}, 0)
        assert daemon.ok("doctor").endswith("\nAgents can use this desktop's apps, once you allow it.\n")


def test_what_the_main_job_can_do_without_has_a_fix_and_exits_0(start_daemon, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        daemon = start_daemon(f'listen = "127.0.0.1:{taken.getsockname()[1]}"', env={"PATH": str(tmp_path)})
    (daemon.home / ".codex").mkdir()
    fixes, status = lacking(daemon)
    assert status == 0
    expected = {"Pictures": "libvips-tools", "PDFs": "poppler-utils", "Scans": "tesseract-ocr", "HTTP": "free port",
                "Old Office files": "catdoc", "Keyring": "GNOME Keyring", "Password": "polkit", "Files": "[files]",
                "Clients": "`deskgate connect codex`"}
    assert {part: words for part, words in expected.items() if words in fixes.get(part, "")} == expected
    assert "FIX Clients" in daemon.ok("doctor")

    daemon.ok("connect", "codex")
    assert "Clients" not in lacking(daemon)[0]
    daemon.ok("token", "--revoke", "codex")
    assert "Clients" in lacking(daemon)[0]


def test_whatever_stops_the_main_job_exits_1(daemon, tmp_path):
    daemon.ok("pause")
    fixes, status = lacking(daemon)
    assert (fixes["Agents"], status) == ("Run `deskgate resume`.", 1)
    assert "no DESKGATE_ variable" in lacking(daemon, env={"DESKGATE_TOKEN": daemon.token("agent")})[0]["Daemon"]

    daemon.stop()
    found, status = findings(daemon)
    assert status == 1 and "deskgate panel" in found["Daemon"]["fix"] and found["Pictures"]["works"]
    daemon.configure("deny_app = []")
    assert "line 2: there is no key" in findings(daemon)[0]["Daemon"]["meaning"]

    with Daemon(tmp_path / "blind", {}) as blind:
        assert "To fix first: Card" in blind.cli("doctor").stderr


def test_the_panel_connects_and_disconnects_a_client_and_names_a_broken_config(start_daemon, user):
    daemon = start_daemon(env={"DESKGATE_TOKEN": "an-agents"})
    del daemon.env["DESKGATE_TOKEN"]
    (daemon.home / ".codex").mkdir()
    (daemon.home / ".claude.json").write_text("{broken")
    panel = Panel(user, daemon).open()
    panel.read(".claude.json, line 1")
    panel.click("Connect", "Codex")
    panel.click("Disconnect", "Codex")
    assert "codex" in daemon.ok("token", "--list")
    panel.click("Disconnect for good?", "Codex")
    panel.control("Connect", "Codex")
    assert "codex" not in daemon.ok("token", "--list") and not (daemon.home / ".codex/config.toml").read_text().strip()


def test_the_panel_offers_a_fix_to_copy_and_looks_again(user, daemon, desktop):
    daemon.ok("pause")
    panel = Panel(user, daemon).open().turn_to("Setup")
    panel.read("To fix first: Agents")
    panel.click("Copy command", "Agents")
    paste = "from gi.repository import Gtk, Gdk; print(Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text())"
    command = ["/usr/bin/python3", "-c", f"import gi; gi.require_version('Gtk', '3.0'); {paste}"]
    wait_until(lambda: desktop.run(*command) == "deskgate resume\n", "the command to be on the clipboard")
    panel.loosen("Resume")
    panel.click("Check again")
    panel.read("Agents can use this desktop's apps")


def test_a_tool_that_lacks_its_helper_names_the_package(start_daemon, connect, user, tmp_path):
    daemon = start_daemon("[files]\nfolders = ['~']", env={"PATH": str(tmp_path)})
    picture, pdf = str(photo(daemon.home / "a.jpg")), str(document(daemon.home / "a.pdf"))
    agent = connect(daemon)
    user.answering("Accept", agent.call, "search_files", query="a")
    to_webp = {"tool": "convert_images", "files": [picture], "options": {"format": "webp"}}
    for package, tool, arguments in [("libvips-tools", "read_document", {"path": picture}),
                                     ("poppler-utils", "read_document", {"path": pdf}),
                                     ("libvips-tools", "run_tool", to_webp),
                                     ("tesseract-ocr", "run_tool", {"tool": "ocr_pdf", "files": [pdf]})]:
        call = agent.start(tool, **arguments)
        if user.is_asked_by(call):
            user.answer("Allow once")
        assert f"install the package {package}" in call.result().text


def test_autostart_follows_the_desktops_own_switch(daemon):
    entry = daemon.root / "config/autostart/org.deskgate.Deskgate.desktop"
    assert daemon.ok("autostart") == daemon.ok("autostart", "off") == "deskgate does not start at login.\n"
    assert daemon.ok("autostart", "on") == "deskgate starts at login.\n"
    subprocess.run(["desktop-file-validate", entry], check=True)
    for line in ("Hidden=true\n", "X-GNOME-Autostart-enabled = false\r\n"):
        entry.write_text(entry.read_text() + line)
        assert " not " in daemon.ok("autostart")
        assert " not " not in daemon.ok("autostart", "on")
    entry.write_text(entry.read_text().replace(" serve", " serve --trust-synthetic-input"))
    assert " not " not in daemon.ok("autostart", "on") and "--trust" in entry.read_text()
    assert daemon.cli("autostart", "yes").returncode == 2
    daemon.ok("autostart", "off")
    assert not entry.exists()


def test_a_restart_waits_for_the_card_and_the_call_and_reads_the_config_again(daemon, agent, user, tmp_path):
    call = agent.start("run_command", command=f"until [ -e {tmp_path}/go ]; do sleep 0.1; done; echo whole")
    user.read()
    daemon.configure("deny_app = []")
    assert "keeps running" in daemon.cli("restart").stderr
    daemon.configure('listen = ""')
    daemon.ok("restart")
    user.answer("Allow once")
    user.pause()
    (tmp_path / "go").touch()
    assert call.result().structured["stdout"] == "whole\n"
    wait_until(lambda: "only on the sockets" in daemon.cli("status").stdout, "the new daemon")
    assert not user.answering("Allow once", agent.call, "run_command", command="true").error

    daemon.ok("quit")
    assert daemon.process.wait(30) == 0
