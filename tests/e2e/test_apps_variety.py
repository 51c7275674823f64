"""Apps with habits of their own. Each job needs no guess and no screenshot."""

import io
import re
import subprocess

import pytest
from apps.driving import HERE, PYTHON, App, click, index_of, press, set_value, wait_for
from apps.office import launch_office
from PIL import Image

pytestmark = pytest.mark.only_on("x11")

PDF = """%PDF-1.1
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 300 100] /Contents 4 0 R
  /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 43>> stream
BT /F 12 Tf 10 50 Td (Total 99 EUR) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


def test_replacing_text_in_an_editor_that_d_bus_would_start(agent, user, tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("alpha beta\n")
    app = App(agent, "org.gnome.TextEditor")
    assert not user.answering("Allow once", app.attempt, "start_app", files=[str(note)]).error
    try:
        state = app.allowed_by(user, showing="alpha beta").get_state()
        assert state.count('button "Menu"') == 1
        app.press_key(keys="ctrl+h")
        # The error lists the fields, which have no label.
        search = index_of('text "EditorSearchEntry"', app.attempt("set_value", name="Find", value="beta").text)
        fields = [set_value(None, "beta") | {"index": search}, set_value(None, "delta") | {"index": search + 1}]
        app.do(*fields, wait_for("1"), click("Replace All"), press("ctrl+s"), wait_for("•", gone=True))
        assert note.read_text() == "alpha delta\n"
    finally:
        subprocess.run(["kill", str(agent.call("list_apps").structured["apps"][0]["pid"])])


def test_an_app_that_fails_to_start_is_not_waited_for(desktop, agent, user):
    entry = desktop.home / ".local/share/applications/broken.desktop"
    entry.parent.mkdir(exist_ok=True)
    entry.write_text("[Desktop Entry]\nType=Application\nName=Broken\nExec=false\n")
    try:
        assert "ended with status 1" in user.answering("Allow once", agent.call, "start_app", app="Broken").text
    finally:
        entry.unlink()


def test_the_pages_of_a_pdf(desktop, agent, user, tmp_path):
    (tmp_path / "bill.pdf").write_text(PDF)
    desktop.launch(["evince", tmp_path / "bill.pdf"])
    App(agent, "evince").allowed_by(user, showing='page = "Total 99 EUR"')


def test_a_page_in_webkit(desktop, agent, user, pages):
    pages.content["/"] = """<title>Test</title><p>Some <b>bold</b> text<form method=post enctype=multipart/form-data>
        <label>Name <input name=name value=old></label>
        <label>Password <input name=secret type=password value=hunter2></label>
        <label><input name=agree type=checkbox>Agree</label>
        <label>Country <select name=country><option>Austria<option>Belgium</select></label> <button>Send</button></form>
        <textarea aria-label="Terminal input" style="position: fixed; top: 300px; background: red"></textarea>"""
    desktop.launch([PYTHON, HERE / "webkit_lab.py", pages.url])
    app = App(agent, "webkit_lab.py").allowed_by(user, showing='"Some bold text"')
    state = app.get_state()
    assert 'text "Name" = "old"' in state and "hunter" not in state and "terminal (never offered)" in state
    picture = Image.open(io.BytesIO(app.attempt("get_state", capture="image").images[0]))
    assert max(picture.getpixel((50, 310))) < 10

    values = {"Name": "Grüße 👍", "Password": "a👍", "Agree": True, "Country": "Belgium"}
    app.do(*(set_value(*each) for each in values.items()), click("Send"))
    assert pages.posts.get(timeout=30) == {"name": "Grüße 👍", "secret": "a👍", "agree": "on", "country": "Belgium"}


def test_tool_tips_name_only_what_has_no_name_and_a_label_leads_to_its_field(lab):
    running, app = lab("gtk3", "habits")
    state = app.get_state()
    assert 'button "Go back"' in state and "Print this page" not in state
    assert '= "21 cm"' in app.set_value(name="Width", value=21)
    assert running.ask("[widgets[name].get_value() for name in ('Width:', 'Height:')]") == [21, 0]


def test_a_spin_button_is_set_to_what_it_shows(lab):
    running, app = lab("qt6")
    running.ask("add_zoom()")
    app.showing('spin button "Zoom" = "100%"')
    assert '"Zoom" = "400%"' in app.set_value(name="Zoom", value=400)
    assert running.ask("widgets['Zoom'].value()") == 2


def test_a_view_that_only_draws_its_rows_is_said_to_need_a_screenshot(lab):
    running, app = lab("gtk4")
    running.ask("add_tree_view()")
    assert "canvas" in app.click(name="Old", role="tab") and 'capture: "image"' in app.get_state()


def test_a_drop_down_list_of_libreoffice(desktop, agent, user, tmp_path):
    launch_office(desktop, "writer", tmp_path / "office")
    app = App(agent, "LibreOffice Writer").allowed_by(user, showing="paragraph")
    app.do(click("Format", "menu"), click("Page Style"), wait_for("Organizer"), click("Page", "tab"))
    assert re.search(r'"Width:" = "(14.80 cm|5.83″)"', app.set_value(name="Format:", value="A5"))
