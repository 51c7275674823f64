"""Locking the screen ends what was allowed for a session."""

import contextlib

import dbus.lowlevel
import pytest
from harness.waiting import wait_until

READ = "list_saved_keys"
LOGIND = "org.freedesktop.login1"
SIGNALS = {
    "kde": ("org.freedesktop.ScreenSaver", "ActiveChanged", "b", [True]),
    "gnome": ("org.gnome.ScreenSaver", "ActiveChanged", "b", [True]),
    "logind": (f"{LOGIND}.Session", "Lock", "", []),
    "logind-hint": ("org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", ["", {"LockedHint": True}, []]),
}


@pytest.fixture
def one_bus(desktop):
    """The desktop's private bus stands for the system's too."""
    return {"DBUS_SYSTEM_BUS_ADDRESS": desktop.env["DBUS_SESSION_BUS_ADDRESS"]}


@pytest.fixture
def granted(user, start_daemon, connect, one_bus):
    daemon = start_daemon(env=one_bus)
    daemon.ok("rules", "set", READ, "ask")
    client = connect(daemon)
    user.answering("This session", client.call, READ)
    user.wait_for_no_card()
    assert not user.is_asked_by(client.start(READ))
    return client


def test_a_real_locker(user, desktop, granted, one_bus):
    desktop.spawn(["mate-screensaver", "--no-daemon"], one_bus)
    desktop.wait_for_service("org.mate.ScreenSaver")
    desktop.run("mate-screensaver-command", "--lock")
    wait_until(lambda: user.is_asked_by(granted.start(READ)), "a card")


@pytest.mark.parametrize("locker", SIGNALS)
def test_the_signal_of_each_other_locker(user, desktop, granted, locker):
    interface, name, signature, arguments = SIGNALS[locker]
    signal = dbus.lowlevel.SignalMessage("/locker", interface, name)
    signal.append(*arguments, signature=signature)
    with contextlib.closing(dbus.bus.BusConnection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])) as bus:
        bus.request_name(LOGIND)
        bus.send_message(signal)
        bus.flush()
        wait_until(lambda: user.is_asked_by(granted.start(READ)), "a card")
