"""Every desktop that the tests can run on, by name."""

import contextlib

from .daemon import Daemon
from .desktop import Desktop
from .gnome import Gnome
from .kde import Kde
from .panel import Panel
from .sway import Sway
from .user import User
from .waiting import wait_until

DESKTOPS = {kind.name: kind for kind in (Desktop, Gnome, Kde, Sway)}


def click_enable(user, daemon):
    """Lets deskgate see and drive a Wayland desktop, by the step that `doctor` gives."""
    label = daemon.finding("Windows")["fix"].split("“")[1].split("”")[0]
    Panel(user, daemon).open().turn_to("Setup").loosen(label)
    wait_until(lambda: label not in daemon.finding("Windows")["fix"], "the desktop to be enabled")


@contextlib.contextmanager
def enabled(desktop):
    """Starts the desktop, as it is at the login after its user has set deskgate up."""
    with desktop:
        if desktop.name != "x11":
            with Daemon(desktop.root / "setup", desktop.env, args=desktop.daemon_arguments) as daemon:
                with contextlib.closing(User(desktop)) as user:
                    click_enable(user, daemon)
            desktop.log_in()
        yield desktop
