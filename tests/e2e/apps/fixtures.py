import pytest

from .browsers import launch_browser, site
from .driving import App, Lab

EVERY_TOOLKIT = ["gtk3", "gtk4", "qt5", "qt6"]
BROWSERS = ["firefox-esr", "chromium"]


@pytest.fixture
def lab(desktop, agent, user):
    """Starts a lab app that the user has allowed, and returns it with the agent's hold on it."""

    def start(toolkit, *parts, showing="[", **options):
        running = Lab(desktop, toolkit, *(parts or ["basics"]), **options)
        return running, App(agent, running.name).allowed_by(user, showing=showing)

    return start


@pytest.fixture
def pages():
    """A site on loopback. Put its pages in `pages.content`."""
    content = {}
    with site(content) as server:
        server.content = content
        yield server


@pytest.fixture
def browse(desktop, agent, user, pages, tmp_path):
    """Opens a page in a browser that the user has allowed. The page's title is Test, and it shows "Ready"."""

    def start(browser, body, env=None):
        pages.content["/"] = f"<title>Test</title><h1>Ready</h1>{body}"
        launch_browser(desktop, browser, pages.url, "Test", tmp_path / "profile", env)
        return App(agent, browser).allowed_by(user, showing='heading "Ready"')

    return start
