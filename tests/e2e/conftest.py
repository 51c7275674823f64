"""One desktop for the whole run. Whatever a test starts on it ends with that test."""

import contextlib

import pytest
from harness.desktop import Desktop
from harness.user import User


@pytest.fixture(scope="session")
def shared_desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def desktop(shared_desktop):
    with shared_desktop.scope():
        yield shared_desktop


@pytest.fixture
def user(desktop):
    with contextlib.closing(User(desktop)) as person:
        yield person
