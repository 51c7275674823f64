"""The app tools on each Wayland desktop, beside the same work on X11."""

import contextlib
from collections.abc import Iterator

from apps.driving import App
from harness.clients import Client
from harness.daemon import Daemon
from harness.desktops import DESKTOPS, enabled
from harness.user import User
from measure import Row, Stage, median_ms

# Each work, and how many times as long as on X11 it may take.
WORKS = {"`get_state`": 1.25, "A click with its diff": 2, "A click by the pointer, with its diff": 2, "A screenshot": 2}


def times(stage: Stage) -> list[float]:
    daemon = Daemon(stage.folder, stage.desktop.env, args=stage.desktop.daemon_arguments)
    with daemon, Client(daemon) as agent, stage.desktop.scope():
        stage.desktop.launch(["gtk3-widget-factory"])
        app = App(agent, "gtk3-widget-factory").allowed_by(stage.user)
        # Its first page has spinners, which would keep a compositor with no graphics card drawing all the time.
        app.click(name="Page 2")
        app.wait_for(text="Row 1")
        toggle = app.index("toggle button\n")

        def click(**how: list[str]) -> None:
            assert "No change" not in app.click(index=toggle, **how)

        works = (app.get_state, click, lambda: click(modifiers=["shift"]), lambda: app.get_state(capture="image"))
        return [median_ms(work, 21) for work in works]


def rows(stage: Stage) -> Iterator[Row]:
    on_x11 = times(stage)
    for name, title in {"gnome": "GNOME", "kde": "KWin", "sway": "sway"}.items():
        with enabled(DESKTOPS[name]((1600, 1000))) as desktop, contextlib.closing(User(desktop)) as user:
            for (work, most), ours, x11 in zip(WORKS.items(), times(Stage(desktop, user, stage.folder / name)), on_x11):
                yield Row(f"{work}, {title}", ours, {"on X11": x11}, at_most=most * x11)
