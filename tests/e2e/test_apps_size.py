"""Huge things are read in part, quickly, and what was left out is said."""

import re

import pytest
from apps.driving import click, index_of, press, wait_for
from apps.fixtures import BROWSERS


def left_out(text):
    return int(re.search(r"\((\d+) elements (or more off screen|not read)", text)[1])


@pytest.mark.parametrize("toolkit", ["gtk3", "qt5"])
def test_a_hundred_thousand_rows(lab, toolkit):
    running, app = lab(toolkit, "rows")
    if toolkit == "qt5":
        app.click(name="Rows")
    state = app.get_state()
    assert '"Row 3"' in state and len(state) < 3000 and left_out(state) > 99_900
    assert left_out(app.get_state(query="Row 99999")) > 90_000

    assert '"Row 99999"' in app.do(click("Row 3"), press("end"), wait_for("Row 99999"))
    assert '"Row 99500" selected' in app.click(name="Row 99500")
    assert running.ask("1 + 1") == 2


def test_nesting_forty_deep(lab):
    running, app = lab("gtk3", "deep")
    app.click(index=app.index('button "Deep"'))
    assert running.events("clicked") == ["Deep"]
    assert app.get_state(root=app.index('group "Level 38"')).count("\n") == 4


def test_a_text_of_five_megabytes(lab):
    running, app = lab("gtk3", "notes")
    lines = "''.join(f'Line {n:07}'.ljust(99) + chr(10) for n in range(50_000))"
    running.ask(f"widgets['Notes'].get_buffer().set_text({lines})")
    state = app.showing("Line 0000000").get_state()
    assert "part of 5000000 characters, from 0" in state and len(state) < 4000
    found = app.get_state(query="line 0049990")
    assert "Line 0049990" in found and len(found) < 1000

    first = app.get_state(all=True, max_chars=1_000_000)
    assert "Go on with offset: 1000000" in first
    assert "Line 0049999" in app.get_state(all=True, max_chars=1_000_000, offset=5_000_000)


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_popover_at_the_end_of_a_huge_page(browse, browser):
    rows = "".join(f"<div><a href=#{number}>Link {number}</a></div>" for number in range(5_000))
    popover = "<footer>End<div popover id=p role=dialog aria-label=Offer><button>Take it</button></div></footer>"
    app = browse(browser, f"<button popovertarget=p>Open</button><main>{rows}</main>{popover}").showing("Link 3")
    assert left_out(app.get_state()) > 4_900

    app.do(click("Open"), wait_for("Take it"))
    state = app.get_state(max_chars=10)
    assert state.splitlines()[2].endswith('dialog "Offer"') and index_of('button "Take it"', state)
    assert "Go on with offset" in state
