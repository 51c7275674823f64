"""The demo's agent, and the stage for it: a daemon and a Mousepad with a home that is thrown away."""

import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness.clients import Client
from harness.daemon import Daemon
from harness.waiting import wait_until

APP = "org.xfce.mousepad"
# The agent knows the English labels, and Mousepad is to leave the user's settings alone.
STAGE = {"LC_ALL": "C.UTF-8", "LANGUAGE": "en", "GSETTINGS_BACKEND": "memory", "GDK_BACKEND": "x11"}
NOTE = "Shopping list\n- crème fraîche\n- 6 eggs\n- basil\n"


def mousepad_runs(agent: Client) -> bool:
    return any(app["id"] == APP for app in agent.call("list_apps").structured["apps"])


def write_note(agent: Client, path: Path, answer_card: Callable[[], None]) -> None:
    """The whole job is one call, so it needs one answer."""
    actions = [
        {"action": "type", "text": NOTE},
        {"action": "press_key", "keys": "ctrl+s"},
        {"action": "wait_for", "text": "Save As"},
        {"action": "set_value", "name": "Name:", "role": "text", "value": str(path)},
        {"action": "click", "name": "Save", "role": "push button"},
        {"action": "wait_for", "text": f"{path.name} - Mousepad"},
    ]
    print("The agent asks to type a note in Mousepad and to save it.")
    call = agent.start("batch", app=APP, actions=actions)
    answer_card()
    reply = call.result(timeout=300)
    print(f"\nThe agent is told:\n{reply.text}\n")
    if reply.error:
        sys.exit("Nothing was saved." if not path.exists() else "The job did not finish.")
    wait_until(lambda: path.exists() and path.read_text() == NOTE, "the note to be on disk")
    print(f"Mousepad saved this:\n{path.read_text()}")


def perform(env: dict[str, str], answer_card: Callable[[], None], admire: Callable[[], None]) -> None:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="deskgate-demo-"))
        daemon = stack.enter_context(Daemon(folder, env | STAGE))
        own_daemon = {name: daemon.env[name] for name in ("XDG_RUNTIME_DIR", "XDG_STATE_HOME")}
        agent = stack.enter_context(Client(daemon, daemon.token("demo-agent"), "deskgate-demo", env=own_daemon))
        # To an agent, all of an app's windows are one app: it could type in a document of the user's.
        if mousepad_runs(agent):
            sys.exit("Mousepad is open. Close it, so that the demo cannot touch your documents, and try again.")

        command = ["mousepad", "--disable-server"]
        mousepad = subprocess.Popen(command, env=daemon.env, cwd=daemon.home, stderr=subprocess.DEVNULL)
        stack.enter_context(mousepad)
        stack.callback(mousepad.terminate)
        wait_until(lambda: mousepad_runs(agent), "Mousepad's window")
        write_note(agent, daemon.home / "note.txt", answer_card)
        admire()


def on_this_desktop() -> None:
    # The demo moves HOME and XDG_RUNTIME_DIR, from which these two are found by default.
    defaults = {"XAUTHORITY": str(Path.home() / ".Xauthority")}
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        defaults["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={runtime}/bus"

    def admire() -> None:
        if sys.stdin.isatty():
            input("Press Return to end the demo. It leaves nothing behind. ")

    perform(defaults | dict(os.environ), lambda: print("Answer the card on your screen.", flush=True), admire)


def on_a_virtual_desktop(pictures: Path) -> None:
    # These need packages that a user with a display is spared.
    from harness.desktop import Desktop
    from harness.user import User

    pictures.mkdir(parents=True, exist_ok=True)
    with Desktop() as desktop, contextlib.closing(User(desktop)) as user:
        desktop.run("xsetroot", "-solid", "#4a5a6e")

        def answer_card() -> None:
            user.button("Allow once")
            desktop.screenshot(pictures / "card.png")
            print("There is no display, so the demo plays your click on Allow once.")
            user.answer("Allow once")

        perform(desktop.env, answer_card, lambda: desktop.screenshot(pictures / "result.png"))
    print(f"Pictures: {pictures}/card.png and {pictures}/result.png")


if __name__ == "__main__":
    on_this_desktop() if sys.argv[1] == "here" else on_a_virtual_desktop(Path(sys.argv[2]))
