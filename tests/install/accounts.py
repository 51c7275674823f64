"""These tests need a port and mounts of their own: scripts/lib/isolated-pytest.sh runs them."""

import os

import pytest
from harness.installed import Installed
from releases import pack, run


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tarball")
    run("tar", "-C", folder, "-xf", pack("tarball", folder))
    return next(path for path in folder.iterdir() if path.is_dir())


@pytest.fixture
def account(desktop, tmp_path):
    """A user with nothing installed yet. `resize` sets the size of the disk that holds their ~/.local."""
    assert os.environ.get("ISOLATED_TESTS"), __doc__
    root = tmp_path / "a user"
    local = root / "home/.local"
    local.mkdir(parents=True)
    run("mount", "-t", "tmpfs", "tmpfs", local)
    env = {name: value for name, value in desktop.env.items() if name != "XDG_DATA_HOME"}
    with Installed(local / "bin/deskgate", root, env) as installed:
        installed.local, installed.versions = local, local / "lib/deskgate"
        installed.resize = lambda size: run("mount", "-t", "tmpfs", "-o", f"remount,size={size}", "tmpfs", local)
        yield installed
    run("umount", "--lazy", local)
