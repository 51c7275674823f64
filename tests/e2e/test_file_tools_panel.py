"""The file tools as the user runs them: from a file manager and the panel."""

import json
import zipfile

import pytest
from harness.made_up import document, photo, text_of
from harness.panel import Panel
from harness.waiting import wait_until
from PIL import Image


@pytest.fixture
def daemon(start_daemon, prefix, tmp_path):
    """Its file manager only notes what it was asked to show, in the file `opened`."""
    opener = tmp_path / "bin/xdg-open"
    opener.parent.mkdir()
    opener.write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    opener.chmod(0o755)
    started = start_daemon(env={"PATH": f"{opener.parent}:/usr/bin:/bin"})
    started.entry = prefix / "share/applications/org.deskgate.FileTools.desktop"
    return started


def open_with(user, daemon, *files):
    user.desktop.spawn(["gio", "launch", daemon.entry, *files], env=daemon.env)
    user.read(files[0].name, Panel.title)
    return Panel(user, daemon).open()


def choose_tool(user, panel, title):
    user.hands.click(*next(e for e in panel.window.walk() if e.role == "combo box").box.center)
    user.hands.type(title)
    user.hands.press("Return")


def test_open_with_runs_a_tool_and_history_opens_its_folder(user, daemon, tmp_path):
    panel = open_with(user, daemon, photo(daemon.home / "-holiday 1.jpg"), photo(daemon.home / "caf\udce9.jpg"))
    choose_tool(user, panel, "Res")
    user.hands.click(*panel.control("Width").box.center, count=3)
    user.hands.type("150")
    panel.loosen("Run")
    panel.read("Made 2 files")
    output = daemon.home / "Resized images"
    widths = {file.name: Image.open(file).width for file in output.iterdir()}
    assert widths == {"-holiday 1.jpg": 150, "caf\udce9.jpg": 150}
    assert json.loads(daemon.ok("history", "--json"))[0]["origin"] == "The file manager"

    panel.turn_to("History").click("Open folder")
    opened = tmp_path / "opened"
    wait_until(lambda: opened.exists() and opened.read_text().strip() == output.as_uri(), "the folder to open")


def test_files_are_merged_in_the_order_that_the_user_gives_them(user, daemon):
    files = [document(daemon.home / f"{word}.pdf", word, 1) for word in ("One", "Two", "Three")]
    panel = open_with(user, daemon, *files)
    choose_tool(user, panel, "Mer")
    panel.click("Move up", "Three.pdf")
    panel.click("Remove", "One.pdf")
    panel.loosen("Run")
    panel.read("Made 1 file")
    pages = text_of(daemon.home / "Merged PDF/Merged.pdf").split("\f")[:-1]
    assert [page.split()[0] for page in pages] == ["Three", "Two"]


def test_only_the_user_can_press_run_and_a_failure_says_why(user, daemon):
    (daemon.home / "notes.pdf").write_text("not a PDF")
    panel = Panel(user, daemon).open().turn_to("File tools")
    panel.click("Add files…")
    dialog = user.desktop.wait_for_window("Add to the file tools")
    wait_until(lambda: user.desktop.focused_window() == dialog, "the dialog to have the focus")
    user.hands.type("notes.pdf")
    user.hands.press("Return")
    panel.control("Remove", "notes.pdf")
    user.pause()
    user.desktop.impostor.click(*panel.control("Run").box.center)
    panel.read("Only a real click")
    assert daemon.audit() == []

    panel.loosen("Run")
    panel.read("It is not a PDF")
    choose_tool(user, panel, "Zip")
    panel.loosen("Run")
    panel.read("Made 1 file")
    assert zipfile.ZipFile(daemon.home / "Zipped/notes.zip").read("notes.pdf") == b"not a PDF"
    assert json.loads(daemon.ok("history", "--json"))[0]["origin"] == "The panel"


def test_the_user_sees_an_agents_run_and_cancels_it(user, daemon, agent):
    with open(daemon.home / "disk.img", "wb") as sparse:
        sparse.truncate(19_000_000_000)
    call = agent.start("run_tool", tool="zip", files=["~/disk.img"])
    user.answer("Allow once")
    panel = Panel(user, daemon).open().turn_to("File tools")
    panel.click("Cancel", "Zip: 1 file, 19 GB")
    assert call.result().error == "stopped"
    panel.read("Cancelled")
    assert not [path for path in daemon.home.iterdir() if "deskgate" in path.name or path.name == "Zipped"]
