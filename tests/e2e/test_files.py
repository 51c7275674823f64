"""Files and papers: a real daemon, real parsers and inotify, on made-up documents."""

import ctypes
import json
import os
import socket
import stat
import struct
import subprocess
from email.message import EmailMessage

import documents as made
import pytest
from harness.panel import Panel
from harness.waiting import wait_until
from PIL import Image

BANK = "Buchungstag;Empfänger;Betrag;Währung\n04.03.2024;Bäckerei Süß;-1.234,50;EUR\n25.03.2024;Büro;20,00;EUR\n"
BANK_ROWS = [("2024-03-25", "-20.00", "EUR", "Büro"), ("2024-03-04", "1234.50", "EUR", "Bäckerei Süß")]
INVOICE_ROW = ("2024-03-04", "1190.00", "EUR", "Müller Büromöbel GmbH")


def row_of(item):
    return item["date"], item["total"], item["currency"], item["merchant"]


class Files:
    """The caller `agent`, and the user's Documents folder."""

    def __init__(self, daemon, agent, user):
        self.daemon, self.agent, self.user = daemon, agent, user
        self.folder = daemon.home / "Documents"
        self.folder.mkdir()
        self.index = daemon.root / "cache/deskgate/index.db"

    def put(self, files):
        for name, data in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return self

    def accept(self):
        assert self.user.answering("Accept", self.agent.call, "search_files").error is None
        return self

    def ask(self, tool, **arguments):
        def answer():
            result = self.agent.call(tool, **arguments).structured
            return None if result["indexing"] else result

        return wait_until(answer, "the index", timeout=300)

    def names(self, **arguments):
        found = self.ask("search_files", **arguments)["files"]
        return sorted(os.path.relpath(file["path"], self.folder) for file in found)

    def spending(self):
        """Each file's rows, those that count as another file's copy too."""
        rows = {}
        for item in self.ask("spending")["items"]:
            for path in [item["path"], *item.get("also_in", [])]:
                rows.setdefault(os.path.basename(path), []).append(row_of(item))
        return rows


@pytest.fixture
def files(daemon, agent, user):
    return Files(daemon, agent, user)


def test_the_job_is_done_with_one_card_and_no_number(files, user, daemon):
    files.put(
        {
            f"scan {made.CARD_NUMBER}.PDF": made.pdf(made.picture(made.PASSPORT)),
            "march.pdf": made.pdf(made.receipt("12.30") + f"\nCard {made.CARD_NUMBER}"),
            "w2.txt": "Form W-2 Wage and Tax Statement\nTax year 2023\nEmployer: Acme\nSSN 536-22-1234",
        }
    )
    call = files.agent.start("life_admin")
    card = user.answer("Accept")
    assert "Give Files to agent" in card and "~/Documents" in card and "~/Downloads" in card
    assert call.result().error is None

    answers = [
        files.ask("life_admin"),
        files.ask("spending", **{"from": "2024-03", "to": "2024-03"}),
        files.ask("tax_papers", year=2023),
        files.ask("search_files"),
    ]
    (passport,) = answers[0]["papers"]
    assert (passport["kind"], passport["expires"], passport["sensitive"]) == ("passport", "2034-04-15", ["passport"])
    assert answers[1]["by_currency"][0]["total"] == "12.30"
    assert answers[2]["papers"][0]["issuer"] == "Acme"
    assert files.names(query="4111") == files.names(query="Eriksson") == []

    call = files.agent.start("read_document", path=passport["path"])
    card = user.answer("Allow once")
    assert "Passport" in card and "holds a passport number" in card
    assert made.PASSPORT_NUMBER in call.result().text
    assert user.answering("Deny", files.agent.call, "read_document", path=passport["path"]).error == "denied"

    assert stat.S_IMODE(files.index.stat().st_mode) == 0o600
    kept = json.dumps([answers, daemon.audit()]).encode()
    kept += b"".join(path.read_bytes() for path in files.index.parent.iterdir())
    for secret in (made.CARD_NUMBER, made.PASSPORT_NUMBER, "536-22-1234", "ERIKSSON"):
        assert secret.encode() not in kept


def test_every_format_gives_the_same_purchase(files, tmp_path):
    html = "<html><body>" + "".join(f"<p>{line}</p>" for line in made.INVOICE.splitlines())
    mail = EmailMessage()
    mail.set_content("See the other part.")
    mail.add_alternative(html, subtype="html", charset="cp1252", cte="base64")
    (tmp_path / "letter.txt").write_text(made.INVOICE, "utf-8-sig")
    xml = (
        "<r:CrossIndustryInvoice xmlns:r='urn:x'><ExchangedDocument><ID>17</ID><IssueDateTime>"
        "<DateTimeString>20240304</DateTimeString></IssueDateTime></ExchangedDocument>"
        "<SellerTradeParty><Name>Müller Büromöbel GmbH</Name></SellerTradeParty>"
        "<InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><SpecifiedTradeSettlementHeaderMonetarySummation>"
        "<GrandTotalAmount>1190.00</GrandTotalAmount></SpecifiedTradeSettlementHeaderMonetarySummation>"
        "</r:CrossIndustryInvoice>"
    )
    invoices = {
        "text.pdf": made.pdf(made.INVOICE),
        "data.pdf": made.with_attachment(made.pdf("Anlage"), "factur-x.xml", xml, tmp_path),
        "data.xml": xml,
        "sideways.PNG": made.encoded(made.picture(made.INVOICE, 90), "png"),
        "upside down.jpg": made.encoded(made.picture(made.INVOICE, 180), "jpeg"),
        "page.html": html.encode("cp1252"),
        "book.epub": made.epub(html),
        "mail.eml": bytes(mail),
        "-wide.txt": made.INVOICE.replace("\n", "\r\n").encode("utf-16"),
        "talk.pptx": made.pptx(made.INVOICE),
    }
    for kind in ("docx", "doc", "odt", "rtf"):
        invoices[f"letter.{kind}"] = made.saved_by_libreoffice(tmp_path / "letter.txt", kind)
    files.put(invoices).accept()
    assert files.ask("spending")["needs_a_look"] == []
    assert files.names(kind="invoice") == sorted(invoices)
    (item,) = files.ask("spending")["items"]
    assert row_of(item) == INVOICE_ROW


def test_bank_exports_as_people_save_them_give_the_same_rows(files, tmp_path):
    (tmp_path / "bank.csv").write_text(BANK)
    exports = {
        "plain.csv": BANK,
        "windows.CSV": f"Umsätze\n\n{BANK}".replace("\n", "\r\n").encode("cp1252"),
        "mac.csv": BANK.replace("\n", "\r").encode("utf-8-sig"),
        "wide.tsv": BANK.replace(";", "\t").encode("utf-16"),
    }
    exports["bank.ofx"] = made.OFX.encode("cp1252")
    exports["camt.xml"] = made.CAMT
    exports["statement.pdf"] = made.pdf(made.STATEMENT)
    in_german = "--infilter=CSV:59,34,76,1,,1031,false,true"
    for kind in ("xlsx", "xls", "ods"):
        exports[f"bank.{kind}"] = made.saved_by_libreoffice(tmp_path / "bank.csv", kind, in_german)
    assert files.put(exports).accept().spending() == dict.fromkeys(exports, BANK_ROWS)
    assert files.ask("spending")["count"] == len(BANK_ROWS)


def test_files_that_cannot_be_read_name_the_cause_and_stop_nothing(files, user):
    causes = {
        "locked.pdf": (made.pdf("secret", encrypt="password"), "encrypted"),
        "cut.pdf": (made.pdf("text")[:300], "damaged"),
        "cut.docx": (b"PK\3\4 and no more", "damaged"),
        "noise.jpg": (b"not a picture", "damaged"),
        "empty.txt": (b"", "empty"),
        "bomb.docx": (made.zipped({"word/document.xml": " " * 101_000_000}), "unpacks to more than 100 MB"),
        "vast.png": (made.encoded(Image.new("1", (16_000, 16_000)), "png"), "more than 250 megapixels"),
        "long.pdf": (made.pdf(*["a"] * 2001), "more than 2000 pages"),
        "huge.pdf": (b"", "larger than 200 MB"),
    }
    files.put({name: data for name, (data, _) in causes.items()} | {"good.txt": made.receipt("1.00")})
    os.truncate(files.folder / "huge.pdf", 200_000_001)
    result = files.accept().ask("spending")
    assert result["count"] == 1
    listed = {os.path.basename(file["path"]): file["why"] for file in result["needs_a_look"]}
    for name, (_, cause) in causes.items():
        assert cause in listed[name]
        assert cause in files.agent.call("read_document", path=f"~/Documents/{name}").text
    assert not user.sees_card()


def test_the_index_follows_changes_and_no_link(files, daemon):
    outside = daemon.home / "Private"
    outside.mkdir()
    (outside / "diary.txt").write_text("dear diary")
    files.put({"old/deep/a.txt": made.receipt("1.00"), "b.txt": "b", ".hidden.txt": "h"})
    (files.folder / "link").symlink_to(outside)
    assert files.accept().names() == ["b.txt", "old/deep/a.txt"]
    assert files.agent.call("read_document", path="~/Documents/link/diary.txt").error == "blocked"

    (files.folder / "old").rename(files.folder / "new")
    (files.folder / "b.txt").unlink()
    wait_until(lambda: files.names() == ["new/deep/a.txt"], "the move to show")
    files.put({"new/deep/a.txt": made.receipt("2.00")})
    wait_until(lambda: [row[1] for row in files.spending().get("a.txt", [])] == ["2.00"], "the edit to show")
    (files.folder / "new").rename(outside / "new")
    (outside / "new/deep/later.txt").write_text("x")
    files.put({"c.txt": "c"})
    wait_until(lambda: files.names() == ["c.txt"], "what moved out to go")


def test_the_index_rescans_when_watches_run_out(files, daemon):
    files.put({f"{number}/a.txt": "a" for number in range(8)})
    daemon.stop()
    # The limit holds only in the namespace that this command makes for itself.
    limit = 'echo 3 > /proc/sys/user/max_inotify_watches; exec "$@"'
    daemon.start(through=["unshare", "-c", "--keep-caps", "sh", "-ec", limit, ""])
    assert len(files.accept().names()) == 8
    files.put({f"{number}/receipt.txt": made.receipt(f"{number + 1}.00") for number in range(8)})
    wait_until(lambda: files.ask("spending")["count"] == 8, "a rescan")
    Panel(files.user, daemon).open().turn_to("Files").read("watch")


def with_pdftotext(daemon, first):
    """Restarts the daemon with a pdftotext that runs a line of bash before the real one, and returns it."""
    program = daemon.root / "bin/pdftotext"
    program.parent.mkdir()
    program.write_text(f'#!/bin/bash\n{first}\nexec /usr/bin/pdftotext "$@"\n')
    program.chmod(0o755)
    daemon.env["PATH"] = f"{program.parent}:{daemon.env['PATH']}"
    daemon.restart()
    return program


def test_the_parsers_have_no_network(files, user, daemon):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        program = with_pdftotext(daemon, f"(echo hello > /dev/tcp/127.0.0.1/{port}) 2>&1")
        subprocess.run([program, "-v"], capture_output=True)
        server.accept()[0].close()

        url = f"http://127.0.0.1:{port}/"
        files.put({
            "a.pdf": made.pdf(made.INVOICE),
            "b.xml": f'<!DOCTYPE a SYSTEM "{url}" [<!ENTITY far SYSTEM "{url}">]><a>near &far;</a>',
            "c.html": f'<link rel="stylesheet" href="{url}"><p>near<img src="{url}">',
        })
        files.accept().names()
        for name, words in [("a.pdf", "socket: Operation not permitted"), ("b.xml", "near"), ("c.html", "near")]:
            reply = user.answering("Allow once", files.agent.call, "read_document", path=f"~/Documents/{name}")
            assert words in reply.text
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_turning_files_off_ends_a_parser_and_withdraws_a_card(files, user, daemon):
    with_pdftotext(daemon, f"echo $$ >> {daemon.root}/parsers; sleep 100")
    files.put({"slow.pdf": made.pdf("text"), "quick.txt": "text"}).accept()
    panel = Panel(user, daemon).open().turn_to("Files")
    calls = [files.agent.start("read_document", path=f"~/Documents/{name}") for name in ("slow.pdf", "quick.txt")]
    user.read("quick.txt")
    wait_until(lambda: len((daemon.root / "parsers").read_text().split()) == 2, "the index's parser and the call's")
    panel.click("Files", "Files")
    assert [call.result(30).error for call in calls] == ["disabled", "disabled"]
    user.wait_for_no_card()
    parsers = (daemon.root / "parsers").read_text().split()
    wait_until(lambda: not any(os.path.exists(f"/proc/{pid}") for pid in parsers), "the parsers to end")


def test_a_restart_reads_no_unchanged_file(files, daemon):
    before = files.put({"a.pdf": made.pdf(made.receipt("1.00")), "b.txt": "notes"}).accept().spending()
    daemon.stop()
    files.put({"new.txt": "notes"})
    libc, in_open = ctypes.CDLL(None), 0x20
    with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as events:
        libc.inotify_add_watch(events.fileno(), bytes(files.folder), in_open)
        daemon.start()
        assert files.spending() == before
        data, opened = events.read(65536), set()
    while data:
        end = 16 + struct.unpack_from("I", data, 12)[0]
        opened.add(data[16:end].rstrip(b"\0"))
        data = data[end:]
    assert opened - {b""} == {b"new.txt"}

    daemon.stop()
    files.index.write_bytes(b"damaged" * 1000)
    daemon.start()
    assert files.spending() == before


def test_the_panel_gives_files_after_a_decline_and_its_switch_deletes_the_index(files, user, daemon):
    files.put({"a.txt": made.receipt("1.00")})
    assert user.answering("Decline", files.agent.call, "spending").error == "denied"
    assert files.agent.call("search_files").error == "disabled"
    assert not files.index.exists()

    panel = Panel(user, daemon).open().turn_to("Files")
    assert "~/Documents" in panel.read("Refused, with no card")
    panel.loosen("Has Files", "agent")
    panel.read("1 document read")
    assert files.names() == ["a.txt"]
    panel.click("Files", "Files")
    wait_until(lambda: not any(files.index.parent.iterdir()), "the index to be deleted")
    assert files.agent.call("life_admin").error == "disabled"


def test_a_folder_added_later_is_not_covered_until_accepted(files, user, daemon):
    files.accept()
    (daemon.home / "Private").mkdir()
    (daemon.home / "Private/diary.txt").write_text("dear diary")
    daemon.configure('[files]\nfolders = ["~/Documents", "~/Private"]')
    daemon.restart()
    user.read("Add the folder ~/Private")
    assert files.names() == []
    user.answer("Accept")
    wait_until(lambda: files.names() == ["../Private/diary.txt"], "the new folder")
