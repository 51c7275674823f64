"""The password step, against real polkitd and PAM. Anything but the right password refuses, and says why."""

import contextlib
from types import SimpleNamespace

import pytest
from harness.polkit import PASSWORD, Polkit

ALWAYS_YES = "polkit.addRule(function () { return polkit.Result.YES; });"


@pytest.fixture
def strict(start_daemon, connect, tmp_path):
    """Starts a polkit, and a daemon at the strict level with a command to ask for."""
    with contextlib.ExitStack() as polkits:

        def start(level="strict", **options):
            polkit = polkits.enter_context(Polkit(**options))
            daemon = start_daemon(env=polkit.env)
            daemon.ok("level", level)
            client = connect(daemon)
            mark = tmp_path / "ran"
            return SimpleNamespace(
                polkit=polkit, pid=daemon.pid, mark=mark, ask=lambda: client.start("run_command", command=f">{mark}")
            )

        yield start


def click_allow(user):
    user.hands.click(*user.button("Allow once").box.center)


def test_it_comes_after_the_click_and_is_never_kept(strict, user):
    scene = strict()
    prompt = scene.polkit.agent(scene.pid)
    call = scene.ask()
    user.button("Allow once")
    assert prompt.text() == ""
    click_allow(user)
    prompt.wait_for("deskgate's approval card")
    assert not scene.mark.exists()
    prompt.type(PASSWORD)
    assert call.result().structured["exit_code"] == 0
    scene.mark.unlink()

    user.wait_for_no_card()
    call = scene.ask()
    click_allow(user)
    prompt.type("wrong")
    assert call.result().text.startswith("denied: This needs the user's password, and it was not the right one.")
    assert not scene.mark.exists()


def test_a_cancel_closes_the_dialog(strict, user):
    scene = strict()
    next_call = scene.polkit.dialog(scene.pid, dismiss=False)
    call = scene.ask()
    click_allow(user)
    assert next_call() == "BeginAuthentication"
    call.cancel()
    assert next_call() == "CancelAuthentication"
    user.wait_for_no_card()
    assert not scene.mark.exists()


def test_it_is_the_way_through_for_a_synthetic_click(strict, user, desktop):
    scene = strict(level="standard")
    prompt = scene.polkit.agent(scene.pid)
    call = scene.ask()
    desktop.impostor.click(*user.button("Allow once").box.center)
    way_through = user.button("Use password")
    assert prompt.text() == "" and not call.done()
    desktop.impostor.click(*way_through.box.center)
    prompt.type(PASSWORD)
    assert call.result().error is None and scene.mark.exists()


@pytest.mark.parametrize(
    "options, why",
    [
        ({}, "the user dismissed the dialog"),
        ({}, "no polkit agent runs"),
        ({"running": False}, "polkit is not installed"),
        ({"action_installed": False}, "copy org.deskgate.confirm.policy"),
        ({"rules": ALWAYS_YES}, "polkit would not ask"),
    ],
)
def test_anything_else_refuses(strict, user, options, why):
    scene = strict(**options)
    if "dismissed" in why:
        scene.polkit.dialog(scene.pid, dismiss=True)
    call = scene.ask()
    click_allow(user)
    assert call.result().error == "denied" and why in call.result().text
    assert not scene.mark.exists()
