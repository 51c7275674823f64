"""Reading and operating apps, beside cua-driver and xa11y."""

import itertools
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from apps.browsers import launch_browser, site
from apps.driving import App, Lab, click, set_value, typing
from apps.office import launch_office
from harness.clients import Client
from measure import Row, Stage, median_ms

PEERS = ("cua-driver", "xa11y")
QUIET = {"CUA_DRIVER_RS_TELEMETRY_ENABLED": "false", "CUA_DRIVER_RS_UPDATE_CHECK": "false"}


def peers(stage: Stage, work: str, pid: int, *target: str, shows: str = "", names: tuple[str, ...] = PEERS) -> dict:
    """A peer that fails, or whose last read does not match `shows`, has not done the work and is left out."""
    times = {}
    for name in names:
        command = ["node", Path(__file__).parents[1] / "app_peers.js", name, work, str(pid), "3", *target]
        run = subprocess.run(command, env=stage.desktop.env | QUIET, capture_output=True, text=True)
        if run.returncode == 0 and re.search(shows, (result := json.loads(run.stdout.splitlines()[-1]))["text"], re.S):
            times[name] = result["ms"]
        else:
            print(f"{name} did not do the work ({work}): {run.stderr[-300:]}", file=sys.stderr)
    return times


def click_row(stage: Stage, app: App, pid: int, toolkit: str, line: str, name: str) -> Row:
    index = app.index(f'{line} "{name}"')

    def click_and_see() -> None:
        assert "No change" not in app.click(index=index)

    # xa11y cannot press a toggle button of GTK 3.
    theirs = peers(stage, "click", pid, name, names=PEERS[:1] if toolkit == "GTK 3" else PEERS)
    what = "a tool button of Qt" if toolkit == "Qt" else toolkit
    return Row(f"A click with its diff, {what}", median_ms(click_and_see), theirs, 5)


def windows(stage: Stage, agent: Client) -> Iterator[Row]:
    texts = []
    for toolkit, program, toggle in [
        ("GTK 3", "gtk3-widget-factory", ("toggle button", "togglebutton")),
        ("GTK 4", "gtk4-widget-factory", ("button", "togglebutton")),
        ("Qt", "featherpad", ("button", "Find")),
    ]:
        with stage.desktop.scope():
            pid = stage.desktop.launch([program]).pid
            app = App(agent, program).allowed_by(stage.user)
            ours = median_ms(app.get_state, 21)
            yield Row(f"`get_state`, {program} ({toolkit})", ours, peers(stage, "read", pid), 10)
            texts.append(app.get_state())
            yield click_row(stage, app, pid, toolkit, *toggle)
            if toolkit == "GTK 3":
                ours = median_ms(lambda: app.get_state(capture="image"), 21)
                yield Row("A window's screenshot", ours, peers(stage, "picture", pid), 3)
    output = "".join(texts)
    yield Row("Output size, an element", len(output.encode()) / output.count("] "), at_most=40, unit="bytes")


def push_button(stage: Stage, agent: Client) -> Iterator[Row]:
    """Unlike a tool button, it acts 100 ms after it is pressed."""
    with stage.desktop.scope():
        lab = Lab(stage.desktop, "qt5")
        # xa11y would read all 100,000 of them.
        lab.ask("rows.model().setStringList([])")
        lab.ask("bool(widgets['Count'].clicked.connect(lambda: widgets['First'].insert('+')))")
        app = App(agent, lab.name).allowed_by(stage.user)

        def click_and_see() -> None:
            assert '+"' in app.click(name="Count")

        theirs = peers(stage, "clickUntilSeen", lab.process.pid, "Count")
        yield Row("A click with its diff, a push button of Qt", median_ms(click_and_see), theirs, 5)


def form(stage: Stage, agent: Client) -> Iterator[Row]:
    with stage.desktop.scope():
        lab = Lab(stage.desktop, "gtk3", "form")
        app = App(agent, lab.name).allowed_by(stage.user)
        runs = itertools.count()

        def fill() -> None:
            value = f"Run {next(runs)}"
            assert app.do(*(set_value(f"Field {number}", value) for number in range(1, 21))).count(value) == 20

        def fill_one_by_one() -> None:
            value = f"Run {next(runs)}"
            for number in range(1, 21):
                app.set_value(name=f"Field {number}", value=value)

        ours = median_ms(fill, 21)
        filled = "((cua-driver|xa11y) 3.*?){20}"
        yield Row("20 fields in one batch", ours, peers(stage, "fill", lab.process.pid, shows=filled), 5)
        yield Row("The same, beside 20 calls of our own", ours, {"one by one": median_ms(fill_one_by_one, 3)}, 5)


def pages(stage: Stage, agent: Client) -> Iterator[Row]:
    rows = (
        f"<li><a href=#{n}>Link {n}</a> <button>Button {n}</button> <input aria-label='Field {n}'>" for n in range(500)
    )
    with site({"/": f"<title>Test</title><ul>{''.join(rows)}</ul>"}) as server:
        for browser in ("firefox-esr", "chromium"):
            with stage.desktop.scope():
                pid = launch_browser(stage.desktop, browser, server.url, "Test", stage.folder / browser).pid
                app = App(agent, browser).allowed_by(stage.user, showing="Link 3")

                def read() -> None:
                    assert "Field 499" in app.get_state(all=True, max_chars=1_000_000)

                theirs = peers(stage, "read", pid, shows="Field 499")
                yield Row(f"`get_state`, a whole page of 2,000 elements in {browser}", median_ms(read), theirs, 10)


def sheet(stage: Stage, agent: Client) -> Iterator[Row]:
    with stage.desktop.scope():
        launch_office(stage.desktop, "calc", stage.folder / "office")
        app = App(agent, "LibreOffice Calc").allowed_by(stage.user, showing="in view")
        app.do(click("A1"), typing("1\t2\n3\t4\n"))
        pid = agent.call("list_apps").structured["apps"][0]["pid"]
        # xa11y asks for all of the sheet's cells, which freezes Calc. cua-driver returns none.
        theirs = peers(stage, "read", pid, names=("cua-driver",))
        yield Row("`get_state`, Calc with its visible cells", median_ms(app.get_state), theirs, 3)


def rows(stage: Stage) -> Iterator[Row]:
    with stage.agent() as (_, agent):
        for part in (windows, push_button, form, pages, sheet):
            yield from part(stage, agent)
