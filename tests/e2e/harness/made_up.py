"""Made-up photos and PDFs, and ways to look at what the file tools made of them."""

import functools
import io
import random
import subprocess

import pikepdf
from PIL import Image, ImageChops, ImageCms, ImageDraw, ImageFont, ImageOps, ImageStat
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen import canvas

# What no stripped file may still hold.
TELLTALE = "Telltale"
ORIENTATION, MAKE, GPS = 0x0112, 0x010F, 0x8825


@functools.cache
def picture(size=(600, 400), seed=0):
    """Smooth shapes under grain, as a camera gives, and different whichever way it is turned."""
    dice = random.Random(seed)
    shapes = Image.frombytes("RGB", (6, 4), dice.randbytes(72)).resize(size, Image.BICUBIC)
    return Image.blend(shapes, Image.frombytes("RGB", size, dice.randbytes(size[0] * size[1] * 3)), 0.08)


@functools.cache
def odd_profile():
    """sRGB with red and blue swapped, so that losing it changes every colour."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def photo(path, orientation=1, image=None, **saving):
    """With a colour profile, a camera and a place."""
    exif = Image.Exif()
    exif.update({ORIENTATION: orientation, MAKE: TELLTALE, GPS: {18: TELLTALE}})
    defaults = {"exif": exif.tobytes(), "icc_profile": odd_profile()}
    if path.suffix != ".tif":
        defaults["quality"] = 95
    path.parent.mkdir(parents=True, exist_ok=True)
    (image or picture()).save(path, **defaults | saving)
    return path


def as_seen(path):
    """Upright and in sRGB, as a viewer shows it."""
    image = ImageOps.exif_transpose(Image.open(path))
    profile = image.info.get("icc_profile")
    if not profile:
        return image.convert("RGB")
    return ImageCms.profileToProfile(image.convert("RGB"), io.BytesIO(profile), ImageCms.createProfile("sRGB"))


def looks_like(one, other):
    same_shape = abs(one.width / one.height - other.width / other.height) < 0.02
    small = [image.resize((24, 24), Image.BOX) for image in (one, other)]
    return same_shape and max(ImageStat.Stat(ImageChops.difference(*small)).mean) < 5


def document(path, word="Alpha", pages=2, image=None):
    """Each page has text and a bookmark, and the first a filled form field and a link. One attachment."""
    drawn = io.BytesIO()
    pdf = canvas.Canvas(drawn)
    pdf.setAuthor(TELLTALE)
    for number in range(1, pages + 1):
        pdf.drawString(72, 780, f"{word} page {number}")
        pdf.bookmarkPage(str(number))
        pdf.addOutlineEntry(f"{word} {number}", str(number))
        if number == 1:
            pdf.acroForm.textfield(name="name", value=f"{word} Smith", x=72, y=700)
            if image:
                pdf.drawImage(ImageReader(image), 72, 300, 450, 300)
        pdf.showPage()
    pdf.save()
    with pikepdf.open(drawn) as opened:
        opened.attachments["data.xml"] = pikepdf.AttachedFileSpec(opened, word.encode())
        opened.Root.Dests = pikepdf.Dictionary(end=[opened.pages[-1].obj, pikepdf.Name.Fit])
        link = pikepdf.Dictionary(Subtype=pikepdf.Name.Link, Rect=[0, 0, 9, 9], Dest=pikepdf.Name.end)
        opened.pages[0].Annots.append(opened.make_indirect(link))
        opened.save(path)
    return path


def scan(path, line, turned=0):
    """A PDF whose page is a picture of a paragraph."""
    page = Image.new("L", (1240, 1754), 255)
    font = ImageFont.truetype("DejaVuSans.ttf", 36)
    ImageDraw.Draw(page).multiline_text((100, 150), f"{line}\n" * 8, font=font, spacing=20)
    page.rotate(turned, expand=True).save(path, resolution=150)
    return path


def text_of(pdf):
    return subprocess.run(["pdftotext", "-raw", pdf, "-"], capture_output=True, text=True, check=True).stdout


def page_as_seen(pdf, number=1):
    command = ["pdftoppm", "-r", "40", "-f", str(number), "-l", str(number), pdf]
    return Image.open(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))


def unpacked(path):
    """All that a PDF holds, with nothing compressed."""
    plain = io.BytesIO()
    with pikepdf.open(path) as pdf:
        pdf.save(plain, qdf=True, object_stream_mode=pikepdf.ObjectStreamMode.disable)
    return plain.getvalue()


def parts_of(path):
    """The values of a PDF's form fields, and the contents of its attachments."""
    with pikepdf.open(path) as pdf:
        assert pdf.check() == []
        values = [str(field.V) for field in pdf.Root.get("/AcroForm", {}).get("/Fields", [])]
        return values, sorted(file.get_file().read_bytes() for file in pdf.attachments.values())
