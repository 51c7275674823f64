"""Text arrives as it was given, in the field that was meant."""

import pytest
from apps.driving import Lab, press, set_value, typing
from apps.fixtures import BROWSERS, EVERY_TOOLKIT

TEXT = "Grüße {a+b}=@x Привет 中文 👍"
# More different letters than there are spare keys.
ALPHABETS = "АБВабвгдежзийклмнопрстуфхцчшщъыьэюя ΑΒΓΔΕΖΗΘΙΚΛΜ ^`~´"
FIRST = "widgets['First'].get_text()"


@pytest.fixture
def layout(desktop):
    """Sets the keyboard's layout and Caps Lock, and returns a function that describes the keyboard."""

    def use(name, caps=False):
        desktop.set_keyboard(name, caps)
        return desktop.keyboard

    yield use
    use("us")


def test_every_layout_by_either_route(desktop, lab, layout):
    with_tree, app = lab("gtk3")
    for name in ("us", "de", "fr"):
        layout(name, caps=True)
        app.do(set_value("First", ""), typing(TEXT, "First"))
        assert with_tree.ask(FIRST) == TEXT
    desktop.end(with_tree.process)

    keys_only = Lab(desktop, "gtk3", "basics", env={"NO_AT_BRIDGE": "1"})
    for name in ("us", "de", "fr"):
        for caps in (False, True):
            keyboard = layout(name, caps)
            app.press_key(keys="ctrl+a delete")
            before = keyboard()
            assert before[1] == caps
            text = TEXT + (ALPHABETS if name == "fr" and caps else "")
            assert "could not be read back" in app.type(text=text)
            assert keys_only.ask(FIRST) == text, (name, caps)
            assert keyboard() == before


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_browser_under_another_layout(browse, layout, browser):
    app = browse(browser, "<label>Name <input value=Hello></label>")
    layout("de", caps=True)
    assert f'= "Hello{TEXT}"' in app.type(name="Name", text=TEXT)
    layout("ru")
    assert '= "new ж"' in app.set_value(name="Name", value="new ж")


@pytest.mark.parametrize("toolkit", EVERY_TOOLKIT)
def test_text_and_shortcuts_go_to_the_focused_field(lab, layout, toolkit):
    running, app = lab(toolkit)

    def texts():
        method = "text" if toolkit.startswith("qt") else "get_text"
        return running.ask(f"[widgets[name].{method}() for name in ('First', 'Second')]")

    app.click(name="Second")
    app.type(text=TEXT)
    app.do(press("home"), typing("👍"), typing("!"))
    assert texts() == ["", f"👍!{TEXT}"]

    layout("ru")
    app.do(press("ctrl+a"), typing("new"))
    assert texts() == ["", "new"]
    # Keys follow the last edit, though it did not take the focus.
    app.do(set_value("First", "abc"), press("backspace"))
    assert texts() == ["ab", "new"]


def test_a_field_that_changes_the_text_is_no_success(lab):
    running, app = lab("gtk3")
    running.ask("widgets['First'].set_max_length(3)")
    reply = app.attempt("set_value", name="First", value="too long")
    assert reply.error == "failed" and "Part of it was done" in reply.text


def test_text_is_not_typed_at_a_button(lab):
    running, app = lab("gtk3")
    running.ask("widgets['Count'].grab_focus()")
    assert "takes no text" in app.attempt("type", text="a b\n").text
    assert running.events("clicked") == []
