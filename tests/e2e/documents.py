"""Made-up documents in real formats."""

import io
import os
import subprocess
import zipfile

from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

CARD_NUMBER = "4111111111111111"
PASSPORT_NUMBER = "L898902C3"
PASSPORT = f"""PASSPORT
Surname: ERIKSSON

P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<
{PASSPORT_NUMBER}6UTO7408122F3404159ZE184226B<<<<<16"""
INVOICE = """Müller Büromöbel GmbH
Rechnung Nr. 17 vom 04.03.2024
Vielen Dank für Ihre Bestellung und Ihr Vertrauen
Summe netto        1.000,00 €
Umsatzsteuer 19 %    190,00 €
Gesamtbetrag       1.190,00 €"""


def receipt(total, day="2024-03-05"):
    return f"Corner Cafe\nReceipt\nDate: {day}\nThank you for coming to see us today\nTotal      ${total}"


def pdf(*pages, **options):
    """A page is a text or a picture."""
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for page in pages:
        if isinstance(page, str):
            text = canvas.beginText(50, 780)
            text.setFont("Courier", 11)
            text.textLines(page)
            canvas.drawText(text)
        else:
            canvas.drawImage(ImageReader(page), 20, 200, 550, 600, preserveAspectRatio=True)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def with_attachment(document, name, data, folder):
    (folder / "plain.pdf").write_bytes(document)
    (folder / name).write_text(data)
    subprocess.run(["pdfattach", "plain.pdf", name, "attached.pdf"], cwd=folder, check=True)
    return (folder / "attached.pdf").read_bytes()


def picture(text, angle=0):
    image = Image.new("L", (1400, 600), "white")
    ImageDraw.Draw(image).multiline_text((60, 60), text, font=ImageFont.truetype("DejaVuSansMono.ttf", 40), spacing=30)
    return image.rotate(angle, expand=True)


def encoded(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def epub(html):
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": '<package><item id="a" href="one%20page.xhtml"/><itemref idref="a"/></package>',
            "book/one page.xhtml": html,
        }
    )


def pptx(text):
    paragraphs = "".join(f"<p><r><t>{line}</t></r></p>" for line in text.splitlines())
    return zipped(
        {
            "ppt/presentation.xml": '<presentation xmlns:r="urn:r"><sldId id="256" r:id="a"/></presentation>',
            "ppt/_rels/presentation.xml.rels": '<all><Relationship Id="a" Target="slides/one.xml"/></all>',
            "ppt/slides/one.xml": f"<sld>{paragraphs}</sld>",
        }
    )


def saved_by_libreoffice(source, extension, *options):
    """The file as LibreOffice saves it in another format."""
    folder = source.parent
    command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless", *options]
    env = {"HOME": str(folder), "PATH": os.defpath}
    subprocess.run([*command, "--convert-to", extension, source.name], cwd=folder, env=env, check=True)
    return source.with_suffix(f".{extension}").read_bytes()


# The same two bookings in three forms.
OFX = """OFXHEADER:100\r\nCHARSET:1252\r\n\r\n<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST>
<STMTTRN><DTPOSTED>20240304<TRNAMT>-1234.50<NAME>Bäckerei Süß</STMTTRN>
<STMTTRN><DTPOSTED>20240325<TRNAMT>20.00<NAME>Büro</STMTTRN></BANKTRANLIST></STMTRS></OFX>"""
CAMT = """<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt>
<Ntry><Amt Ccy="EUR">1234.50</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2024-03-04</Dt></BookgDt>
<NtryDtls><TxDtls><RltdPties><Cdtr><Nm>Bäckerei Süß</Nm></Cdtr></RltdPties></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="EUR">20.00</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2024-03-25</Dt></BookgDt>
<AddtlNtryInf>Büro</AddtlNtryInf></Ntry></Stmt></BkToCstmrStmt></Document>"""
STATEMENT = """Kontoauszug vom 31.03.2024
alter Kontostand             2.000,00 EUR
04.03.   Bäckerei Süß        1.234,50 S
25.03.   Büro                   20,00 H
neuer Kontostand               785,50 EUR"""
