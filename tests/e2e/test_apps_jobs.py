"""Real jobs in real apps, through MCP alone, judged by what comes out."""

import subprocess
import zipfile

import pytest
from apps.browsers import launch_browser
from apps.driving import App, click, index_of, press, set_value, typing, wait_for
from apps.fixtures import BROWSERS
from apps.office import launch_office
from harness.clients import OfficialClient
from harness.waiting import wait_until

TEXT = "Grüße {a+b}=@x Привет 中文 👍"


@pytest.mark.parametrize("client", [("sdk", "stdio", "legacy"), ("client", "http", "modern")], ids="-".join)
@pytest.mark.parametrize("editor", ["mousepad", "featherpad"])
def test_an_official_client_writes_and_saves_a_document(desktop, daemon, user, tmp_path, editor, client):
    desktop.launch([editor], env={"XDG_DATA_HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)})
    saved = tmp_path / "note.txt"
    with OfficialClient(daemon, *client, token=daemon.token("writer")) as agent:
        assert [app["running"] for app in agent.call("list_apps").structured["apps"]] == [True]
        app = App(agent, editor.upper()).allowed_by(user, showing="] text")
        assert TEXT in app.type(text=f"{TEXT}\nSecond line")
        app.do(press("ctrl+s"), wait_for("Cancel"), press("ctrl+a"), typing(str(saved)), click("Save", "button"))
        app.wait_for(text="Cancel", gone=True)
    wait_until(lambda: saved.exists() and saved.read_text().strip() == f"{TEXT}\nSecond line", "the saved file")


def test_start_app_opens_files_after_a_card_of_their_own(daemon, agent, user, tmp_path):
    note = tmp_path / "-odd name.txt"
    note.write_text("From disk")
    installed = agent.call("list_apps", installed=True).structured["apps"]
    assert {"id": "org.xfce.mousepad", "name": "Mousepad", "pid": None, "running": False} in installed
    app = App(agent, "Mousepad")

    call = app.start("start_app", files=[str(note)])
    assert user.buttons() == ["Deny", "Allow once"]
    assert str(note) in user.answer("Allow once")
    assert "From disk" not in call.result().text
    app.allowed_by(user, showing="From disk")
    assert "From disk" in app.start_app()
    assert "no window any more" in app.click(name="Quit")


@pytest.fixture
def office(desktop, agent, user, tmp_path):
    def start(part):
        launch_office(desktop, part, tmp_path / "office")
        return App(agent, f"LibreOffice {part}").allowed_by(user, showing="] document")

    return start


def save_as(path):
    return [wait_for("Places"), set_value("Name", str(path)), press("return"), wait_for("Places", gone=True)]


def test_calc(office, tmp_path):
    """Its sheet claims 2^31 - 1 children."""
    calc = office("calc")
    # "App" must not be completed to "Apple".
    calc.do(set_value("A1", "Apple"), set_value("A2", "App"), click("B1"), typing("2.5\n4\n"))
    assert 'cell "B3" = "6.5"' in calc.set_value(name="B3", value="=SUM(B1:B2)")
    assert 'cell "A2" = "App"' in calc.get_state()
    assert 'text = "D7"' in calc.click(name="D7")
    calc.do(set_value("A3", "gone"), set_value("A3", ""))
    assert '"A499:' in calc.scroll(dy=498)
    assert 'cell "C500" = "far"' in calc.set_value(name="C500", value="far")
    assert 'cell "B3" = "6.5" off screen' in calc.get_state(query="B3")
    calc.do(press("ctrl+s"), *save_as(tmp_path / "sum.ods"), wait_for("sum.ods"))

    content = zipfile.ZipFile(tmp_path / "sum.ods").read("content.xml").decode()
    assert 'table:formula="of:=SUM([.B1:.B2])" office:value-type="float" office:value="6.5"' in content
    assert 'table:number-rows-repeated="496"' in content and "<text:p>far</text:p>" in content


def test_writer(office, tmp_path):
    writer = office("writer")
    pdf = tmp_path / "letter.pdf"
    writer.do(typing('Grüße, "plain"\nand loud'), press("ctrl+shift+left"))
    writer.do(click("Format"), click("Text"), click("Bold"), press("end"))
    writer.do(click("File"), click("Export As"), click("Export as PDF..."), wait_for("PDF Options"), click("Export"))
    writer.do(*save_as(pdf))

    def exported():
        command = ["pdftohtml", "-xml", "-stdout", pdf]
        return pdf.exists() and subprocess.run(command, capture_output=True, text=True).stdout

    page = wait_until(exported, "the PDF")
    assert "Grüße, &#34;plain&#34;" in page and ">and <" in page and "<b>loud</b>" in page


@pytest.mark.parametrize("browser", BROWSERS)
def test_a_form_of_twenty_fields_in_one_batch(browse, pages, tmp_path, browser):
    upload = tmp_path / "upload.txt"
    upload.write_text("Attached")
    texts = {f"Field {number}": f"Value {number}" for number in range(12)} | {"Field 0": TEXT}
    inputs = {name: "<input name='%s' value=old>" for name in texts} | {
        "Password": "<input name='%s' type=password>",
        "Country": "<select name='%s'><option>Austria<option>Belgium<option>Belize</select>",
        "Express": "<input name='%s' type=radio>",
        "Agree": "<input name='%s' type=checkbox>",
        "Born": "<input name='%s' type=date>",
        "Copies": "<input name='%s' type=number>",
        "Notes": "<textarea name='%s'></textarea>",
    }
    rows = "".join(f"<p><label>{name} {markup % name}</label>" for name, markup in inputs.items())
    rows += "<p><input id=f name=File type=file hidden><button type=button onclick=f.click()>Attach</button>"
    app = browse(browser, f"<form method=post enctype=multipart/form-data>{rows}<button>Send</button></form>")

    values = texts | {"Password": "s3cret", "Country": "Belize", "Born": "2027-03-14", "Copies": 12, "Notes": "a\nb"}
    app.do(
        *(set_value(name, value) for name, value in (values | {"Express": True, "Agree": True}).items()),
        click("Attach"),
        wait_for("File Upload" if browser == "firefox-esr" else "Open File"),
        typing(str(upload)),
        # In Chromium's chooser, Return cancels.
        press("alt+o"),
        wait_for("Attach"),
        click("Send"),
        wait_for("Thank you"),
    )
    expected = values | {"Express": "on", "Agree": "on", "Copies": "12", "Notes": "a\r\nb", "File": "Attached"}
    assert pages.posts.get(timeout=30) == expected


@pytest.mark.parametrize("toolkit", ["gtk4", "qt5", "qt6"])
def test_every_kind_of_control(lab, tmp_path, toolkit):
    running, app = lab(toolkit)
    changes = app.do(
        set_value("First", "Saved"), set_value("Agree", True), set_value("Red", "Blue"), set_value("Volume", 40)
    )
    for line in ('check box "Agree" checked', ' = "Blue"', 'slider "Volume" = 40'):
        assert line in changes
    assert 'label "Counted"' in app.click(name="Count")

    app.drag(name="Parcel", to_name="Basket")
    assert running.wait_for("dropped") == ["parcel"]
    app.click(index=index_of('menu item "Rename"', app.click(name="Basket", button="right")))
    assert running.wait_for("renamed") == [True]
    assert 'label "Sure?"' in app.do(click("File"), click("Ask"), wait_for("Sure?"))
    app.click(name="Yes")
    assert running.wait_for("answered") == [1]

    saved = tmp_path / "saved.txt"
    app.do(click("File"), click("Save As"), wait_for("Cancel"), typing(f"{saved}\n"), wait_for("Cancel", gone=True))
    assert saved.read_text() == "Saved"

    tree = app.click(name="Tree", role="tab")
    expand = click(None, index=index_of("button", tree)) if toolkit == "gtk4" else click("Fruit", count=2)
    assert '"Pear" selected' in app.do(expand, click("Pear", "list item" if toolkit == "gtk4" else None))
    if toolkit != "gtk4":
        app.do(click("Table", "tab"), set_value("r1c1", "edited"))
        assert running.ask("table.item(1, 1).text()") == "edited"


def test_a_page_as_an_app_of_its_own(desktop, agent, user, pages, tmp_path):
    """Chromium with no tabs or address bar, which is what an Electron app is."""
    pages.content["/"] = "<title>Test</title><div contenteditable role=textbox aria-label=Message></div>"
    pages.content["/"] += "<button onclick='this.textContent = `Sent ${this.previousSibling.innerText}`'>Send</button>"
    launch_browser(desktop, "chromium", f"--app={pages.url}", "Test", tmp_path / "profile")
    app = App(agent, "chromium").allowed_by(user, showing="Message")
    assert f'button "Sent {TEXT}"' in app.do(typing(TEXT, "Message"), click("Send"), wait_for("Sent"))
