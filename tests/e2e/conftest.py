"""One desktop for the whole run. Whatever a test starts on it ends with that test."""

import contextlib
import itertools

import pytest
from apps.fixtures import browse, lab, pages  # noqa: F401
from harness.clients import Client
from harness.daemon import Daemon
from harness.desktops import DESKTOPS, enabled
from harness.installed import prefix  # noqa: F401
from harness.user import User


def pytest_addoption(parser):
    parser.addoption("--window-manager", default="openbox --sm-disable", help="the command that starts it")
    parser.addoption("--desktop", default="x11", choices=DESKTOPS)


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(*desktops): the test means nothing on the others")


def pytest_collection_modifyitems(config, items):
    here = config.getoption("desktop")
    items[:] = [item for item in items if all(here in mark.args for mark in item.iter_markers("only_on"))]


@pytest.fixture(scope="session")
def shared_desktop(pytestconfig):
    name = pytestconfig.getoption("desktop")
    options = {"window_manager": pytestconfig.getoption("window_manager").split()} if name == "x11" else {}
    with enabled(DESKTOPS[name](**options)) as desktop:
        yield desktop


@pytest.fixture
def desktop(shared_desktop):
    with shared_desktop.scope():
        yield shared_desktop


@pytest.fixture
def user(desktop):
    with contextlib.closing(User(desktop)) as person:
        yield person


@pytest.fixture
def start_daemon(desktop, tmp_path):
    """Starts a daemon on the desktop. `env` is laid over the desktop's."""
    numbers = itertools.count()
    with contextlib.ExitStack() as daemons:

        def start(config="", args=(), env=None):
            args = [*desktop.daemon_arguments, *args]
            root = tmp_path / f"daemon{next(numbers)}"
            return daemons.enter_context(Daemon(root, desktop.env | (env or {}), config, args))

        yield start


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


@pytest.fixture
def connect(start_daemon):
    """Makes a Client, which is closed before its daemon stops."""
    with contextlib.ExitStack() as clients:
        yield lambda *arguments, **options: clients.enter_context(Client(*arguments, **options))


@pytest.fixture
def agent(daemon, connect):
    """A client with a token of its own, as the caller `agent`."""
    return connect(daemon, daemon.token("agent"))
