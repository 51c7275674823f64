"""run_tool on made-up files, each run allowed on the card."""

import contextlib
import json
import os
import stat
import struct
import subprocess
import tarfile
import zipfile
import zlib
from pathlib import Path

import pikepdf
import pytest
from harness import made_up
from harness.made_up import TELLTALE, as_seen, document, looks_like, page_as_seen, parts_of, photo, picture, text_of
from harness.waiting import wait_until
from PIL import Image, PngImagePlugin


@pytest.fixture
def home(daemon):
    return daemon.home


def arguments(tool, files, **options):
    return {"tool": tool, "files": [str(file) for file in files], "options": options}


@pytest.fixture
def start(agent):
    return lambda *given, **options: agent.start("run_tool", **arguments(*given, **options))


@pytest.fixture
def run(start, user):
    """Returns the folder of results, having checked that the originals are as they were."""

    def allowed(tool, files, **options):
        before = [file.read_bytes() for file in files if file.is_file()]
        reply = user.answering("Allow once", lambda: start(tool, files, **options).result())
        assert reply.error is None, reply.text
        assert [file.read_bytes() for file in files if file.is_file()] == before
        return Path(reply.structured["output"])

    return allowed


def names_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


def through_vips(source, path):
    subprocess.run(["vips", "copy", source, path], check=True)
    return path


def zipped(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in entries:
            archive.writestr(name, data)
    return path


def test_the_card_shows_what_will_run_and_a_no_makes_nothing(home, agent, start, user):
    assert len(agent.call("list_file_tools").structured["tools"]) == 11
    file = photo(home / "a.jpg")
    call = start("compress_images", [file], quality=60)
    card = user.answer("Deny")
    for shown in ("Compress images: 1 file", str(file), "quality 60", f"{home}/Compressed images", "stay untouched"):
        assert shown in card
    assert call.result().error == "denied" and names_in(home) == ["a.jpg"]

    call = start("compress_images", [file], dpi=72)
    user.answer("Allow once")
    assert call.result().structured["dropped_options"] == ["dpi"]


def test_a_compressed_photo_keeps_its_orientation_and_colours(home, run):
    files = [photo(home / f"{turn}.JPG", turn) for turn in range(1, 9)]
    files += [photo(home / "a.webp", 6), photo(home / "a.png", 8, compress_level=1), photo(home / "a.tif")]
    files += [photo(home / "progressive.jpg", progressive=True, subsampling=0)]
    files += [photo(home / f"{mode}.jpg", 6, picture().convert(mode), icc_profile=None) for mode in ("L", "CMYK")]
    output = run("compress_images", files)
    assert not looks_like(as_seen(files[0]), picture()), "the profile must matter"
    for file in files:
        assert (output / file.name).stat().st_size < file.stat().st_size, file
        assert looks_like(as_seen(output / file.name), as_seen(file)), file
    assert (output / "1.JPG").stat().st_size < files[0].stat().st_size / 2
    assert as_seen(output / "a.png").tobytes() == as_seen(home / "a.png").tobytes()


def test_a_compressed_file_is_never_larger(home, run):
    images = [photo(home / name, quality=5, optimize=True) for name in ("low.jpg", "low.webp", "tight.png", "a.gif")]
    tight = run("compress_pdf", [document(home / "a.pdf")]) / "a.pdf"
    for tool, files in (("compress_images", images), ("compress_pdf", [tight])):
        output = run(tool, files, quality=100)
        assert all((output / file.name).stat().st_size <= file.stat().st_size for file in files)


def test_odd_names_are_just_files_and_two_of_one_name_give_two_results(home, run):
    names = ["--help.jpg", "-o", "a.jpg[Q=1]", "$(id) *\n.jpg", "é" * 125 + ".jpg"]
    files = [photo(home / name, format="JPEG") for name in names]
    twins = [photo(home / folder / "twin.jpg", image=picture(seed=seed)) for seed, folder in enumerate("xy")]
    output = run("resize_images", files + twins, width=90)
    assert names_in(output) == sorted([*names, "twin.jpg", "twin 2.jpg"])
    assert all(Image.open(result).size == (90, 60) for result in output.iterdir())
    assert looks_like(as_seen(output / "twin 2.jpg"), as_seen(twins[1]))


def test_resizing_goes_by_the_upright_picture_and_never_enlarges(home, run):
    frames = [picture(seed=seed) for seed in range(3)]
    frames[0].save(home / "moving.gif", save_all=True, append_images=frames[1:])
    files = [photo(home / "turned.jpg", 6), photo(home / "small.png", image=picture((60, 40))), home / "moving.gif"]
    output = run("resize_images", files, width=200)
    assert [as_seen(output / file.name).size for file in files] == [(200, 300), (60, 40), (200, 133)]
    assert all(looks_like(as_seen(output / file.name), as_seen(file)) for file in files)
    assert Image.open(output / "moving.gif").n_frames == 3


def test_converting_keeps_the_look_and_puts_white_behind_transparency(home, run):
    turned = photo(home / "turned.jpg", 6)
    Image.new("RGBA", (40, 40)).save(home / "clear.png")
    heic = through_vips(photo(home / "phone.jpg"), home / "phone.heic")
    output = run("convert_images", [home / "clear.png", heic], format="jpg")
    assert Image.open(output / "clear.jpg").getpixel((9, 9)) == (255, 255, 255)
    assert looks_like(as_seen(output / "phone.jpg"), as_seen(home / "phone.jpg"))
    for name in ("png", "webp", "gif"):
        result = run("convert_images", [turned], format=name) / f"turned.{name}"
        assert Image.open(result).format == name.upper() and looks_like(as_seen(result), as_seen(turned))


def test_stripping_leaves_no_trace_and_changes_no_pixel(home, run):
    words = PngImagePlugin.PngInfo()
    words.add_text("Author", TELLTALE)
    exact = [photo(home / "a.jpg", 6, comment=TELLTALE), photo(home / "a.png", 8, pnginfo=words)]
    exact += [photo(home / "a.webp", 3, xmp=TELLTALE.encode())]
    exact[0].write_bytes(exact[0].read_bytes() + TELLTALE.encode())
    saved_anew = [through_vips(photo(home / "b.jpg"), home / "b.heic"), photo(home / "c.tif")]
    pdf = document(home / "a.pdf", image=home / "b.jpg")
    assert all(TELLTALE.encode() in file.read_bytes() for file in [*exact, *saved_anew, pdf])

    output = run("strip_metadata", [*exact, *saved_anew, pdf])
    assert not [file for file in output.iterdir() if TELLTALE.encode() in file.read_bytes()]
    assert all(as_seen(output / file.name).tobytes() == as_seen(file).tobytes() for file in exact)
    for file in saved_anew:
        assert looks_like(as_seen(through_vips(output / file.name, home / "seen.png")), as_seen(home / "b.jpg"))
    assert TELLTALE.encode() not in made_up.unpacked(output / "a.pdf")
    assert page_as_seen(output / "a.pdf").tobytes() == page_as_seen(pdf).tobytes()


def test_a_compressed_pdf_keeps_text_forms_and_attachments_while_its_photos_shrink(home, run):
    large = photo(home / "large.jpg", image=picture((2700, 1800)))
    images = {"large": large, "small": photo(home / "small.jpg"), "lossless": picture()}
    files = [document(home / f"{name}.pdf", image=image) for name, image in images.items()]
    output = run("compress_pdf", files)
    for file in files:
        result = output / file.name
        assert result.stat().st_size < file.stat().st_size / 3, file
        assert text_of(result) == text_of(file) and parts_of(result) == (["Alpha Smith"], [b"Alpha"])
        assert looks_like(page_as_seen(result).crop((40, 135, 290, 300)), page_as_seen(file).crop((40, 135, 290, 300)))
    with pikepdf.open(output / "large.pdf") as pdf:
        assert [image.Width for image in pdf.pages[0].images.values()] == [1754]


def test_merging_and_splitting_carry_forms_links_and_bookmarks(home, run):
    merged = run("merge_pdf", [document(home / "z.pdf"), document(home / "a.pdf", "Beta", 3)], name="All") / "All.pdf"
    lines = [line for line in text_of(merged).replace("\f", "").splitlines() if "page" in line]
    assert lines == ["Alpha page 1", "Alpha page 2", "Beta page 1", "Beta page 2", "Beta page 3"]
    assert parts_of(merged) == (["Alpha Smith", "Beta Smith"], [b"Alpha", b"Beta"])
    with pikepdf.open(merged) as pdf:
        pages = [page.obj.objgen for page in pdf.pages]
        assert [pdf.pages[number].Annots[1].Dest[0].objgen for number in (0, 2)] == [pages[1], pages[4]]
        second = pdf.open_outline().root[1]
        assert (second.title, [item.destination[0].objgen for item in second.children]) == ("a", pages[2:])

    assert names_in(run("split_pdf", [home / "z.pdf"])) == ["z page 1.pdf", "z page 2.pdf"]
    output = run("split_pdf", [merged], pages="2, 3-")
    assert names_in(output) == ["All page 2.pdf", "All pages 3-5.pdf"]
    assert text_of(output / "All page 2.pdf").strip() == "Alpha page 2"
    assert parts_of(output / "All pages 3-5.pdf")[0] == ["Beta Smith"]


def test_a_hidden_layer_stays_hidden_in_a_merged_pdf(home, run):
    with pikepdf.new() as pdf:
        layer = pdf.make_indirect(pikepdf.Dictionary(Type=pikepdf.Name.OCG, Name="Draft"))
        pdf.Root.OCProperties = pikepdf.Dictionary(OCGs=[layer], D={"/OFF": [layer]})
        page = pdf.add_blank_page()
        page.Resources = pikepdf.Dictionary(Properties={"/Draft": layer})
        page.Contents = pdf.make_stream(b"/OC /Draft BDC 0 0 600 800 re f EMC")
        pdf.save(home / "layered.pdf")
    merged = run("merge_pdf", [document(home / "a.pdf"), home / "layered.pdf"]) / "Merged.pdf"
    assert page_as_seen(merged, 3).convert("L").getextrema() == (255, 255)


def test_a_split_page_holds_nothing_of_the_others(home, run):
    with pikepdf.open(document(home / "a.pdf", TELLTALE)) as pdf:
        typed = pdf.Root.AcroForm.Fields[0]
        other = pikepdf.Dictionary(Subtype=pikepdf.Name.Widget, FT=pikepdf.Name.Tx, T="b", V="Mine", Rect=[0, 0, 9, 9])
        last = pdf.add_blank_page()
        last.Annots = [other := pdf.make_indirect(other)]
        typed.Parent = other.Parent = pdf.make_indirect(pikepdf.Dictionary(T="form", Kids=[typed, other]))
        pdf.Root.AcroForm.Fields = [typed.Parent]
        last.Resources = pikepdf.Dictionary(XObject={"/Unused": pdf.make_stream(TELLTALE.encode())})
        pdf.save(home / "form.pdf")
    part = made_up.unpacked(run("split_pdf", [home / "form.pdf"], pages="3") / "form page 3.pdf")
    assert b"Mine" in part and TELLTALE.encode() not in part


def test_images_become_upright_pages_without_their_place(home, run):
    files = [photo(home / f"{turn}.jpg", turn) for turn in range(1, 9)] + [photo(home / "a.png", 6)]
    picture().save(home / "pages.tif", save_all=True, append_images=[picture((300, 400), 1).convert("L")])
    pdf = run("images_to_pdf", [*files, home / "pages.tif"], page_size="image") / "Images.pdf"
    expected = [*map(as_seen, files), picture(), picture((300, 400), 1).convert("L").convert("RGB")]
    assert [looks_like(page_as_seen(pdf, number), image) for number, image in enumerate(expected, 1)] == [True] * 11
    assert TELLTALE.encode() not in pdf.read_bytes()


def test_a_scan_becomes_searchable_and_looks_the_same(home, run):
    line = "The lease ends on the first of March"
    files = [made_up.scan(home / "upright.pdf", line), made_up.scan(home / "sideways.pdf", line, 90)]
    output = run("ocr_pdf", [*files, document(home / "typed.pdf")], language="eng")
    for file in files:
        assert line in " ".join(text_of(output / file.name).split())
        assert page_as_seen(output / file.name).tobytes() == page_as_seen(file).tobytes()
    assert (output / "typed.pdf").read_bytes() == (home / "typed.pdf").read_bytes()


def test_zipping_and_unzipping_give_back_what_went_in(home, run):
    (home / "work/empty").mkdir(parents=True)
    for file in (home / "work/größe.txt", home / "work/-r", home / "-r"):
        file.write_text(str(file))
    (home / "work/-r").chmod(0o755)
    (home / "work/link").symlink_to(home / "-r")
    archive = run("zip", [home / "work", home / "-r", home / "work/-r"]) / "Archive.zip"
    listed = sorted(zipfile.ZipFile(archive).namelist())
    assert listed == ["-r", "-r 2", "work/", "work/-r", "work/empty/", "work/größe.txt"]
    subprocess.run(["cmake", "-E", "tar", "cf", "seven.7z", "--format=7zip", "work"], cwd=home, check=True)
    output = run("unzip", [archive, home / "seven.7z"])
    for work in (output / "Archive/work", output / "seven/work"):
        assert (work / "größe.txt").read_text() == str(home / "work/größe.txt")
        assert os.access(work / "-r", os.X_OK) and (work / "empty").is_dir()


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_unzip_writes_nothing_outside_its_folder(home, run, start):
    outside = home / "outside"
    outside.mkdir()
    for name in ("../outside/a", "a/../../outside/a"):
        assert start("unzip", [zipped(home / "up.zip", [(name, "x")])]).result().error == "blocked"

    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    entries = [(link, str(outside)), ("link/a", "x"), (f"{outside}/b", "x"), ("twice", "1"), ("twice", "2")]
    archive = zipped(home / "a.zip", [*entries, ("caf?", "")])
    archive.write_bytes(archive.read_bytes().replace(b"caf?", "café".encode("cp437")))
    with tarfile.open(home / "b.tar.gz", "w:gz") as tar:
        for name, kind in (("soft", tarfile.SYMTYPE), ("soft/c", tarfile.REGTYPE), ("hard", tarfile.LNKTYPE)):
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname, entry.mode = kind, "" if kind == tarfile.REGTYPE else str(outside), 0o4755
            tar.addfile(entry)
    output = run("unzip", [archive, home / "b.tar.gz"])
    assert names_in(outside) == []
    assert names_in(output) == sorted(["a/link/a", f"a{outside}/b", "a/twice", "a/twice 2", "a/café", "b/soft/c"])
    assert not (output / "b/soft/c").stat().st_mode & stat.S_ISUID


def test_what_cannot_work_is_refused_with_its_cause_and_no_card(home, start):
    def written(name, data):
        (home / name).write_bytes(data)
        return home / name

    def altered(name, data, at, patch):
        return written(name, data[:at] + patch + data[at + len(patch):])

    pdf = document(home / "a.pdf")
    pikepdf.open(pdf).save(home / "locked.pdf", encryption=pikepdf.Encryption(user="x", owner="y"))
    long = pikepdf.new()
    for _ in range(1001):
        long.add_blank_page()
    long.save(home / "long.pdf")
    picture().save(home / "moving.gif", save_all=True, append_images=[picture(seed=1)])
    png = photo(home / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    vast = altered("vast.png", png, 12, header + struct.pack(">I", zlib.crc32(header)))
    plain = zipped(home / "a.zip", [("a", "x" * 999)]).read_bytes()
    listed = plain.index(b"PK\1\2")
    bomb = altered("bomb.zip", plain, listed + 24, struct.pack("<I", 4_000_000_000))
    bomb = altered("bomb.zip", bomb.read_bytes(), 22, struct.pack("<I", 4_000_000_000))
    locked = altered("locked.zip", altered("locked.zip", plain, 6, b"\1").read_bytes(), listed + 8, b"\1")

    for tool, files, options, cause in [
        ("merge_pdf", [pdf, home / "locked.pdf"], {}, "locked.pdf: It is encrypted"),
        ("compress_pdf", [written("broken.pdf", b"%PDF-1.7\nnothing")], {}, "damaged"),
        ("compress_pdf", [written("empty.pdf", b"")], {}, "is empty"),
        ("compress_pdf", [home / "a.png"], {}, "not a PDF"),
        ("split_pdf", [pdf], {"pages": "2-3"}, "no page 3"),
        ("ocr_pdf", [home / "long.pdf"], {}, "limit is 1000"),
        ("ocr_pdf", [pdf], {"language": "../x"}, "has installed"),
        ("resize_images", [written("text.jpg", b"hello")], {}, "not a JPEG"),
        ("resize_images", [written("cut.png", png[:-99])], {}, "cut short"),
        ("resize_images", [vast], {}, "250 megapixels"),
        ("convert_images", [home / "moving.gif"], {}, "2 pages or frames"),
        ("unzip", [bomb], {}, "would expand"),
        ("unzip", [locked], {}, "encrypted"),
        ("unzip", [written("cut.zip", plain[:-30])], {}, "cut short"),
    ]:
        reply = start(tool, files, **options).result(30)
        assert reply.error and cause in reply.text, (tool, files, reply)


def test_a_failed_run_leaves_no_half_written_result(home, daemon, start, user):
    files = [photo(home / name) for name in ("a.jpg", "b.jpg", "cut.jpg")]
    files[2].write_bytes(files[2].read_bytes()[:30_000])
    archive = zipped(home / "bad.zip", [("a", "fine"), (zipfile.ZipInfo("b"), "right")])
    archive.write_bytes(archive.read_bytes().replace(b"right", b"wrong"))
    before = sorted(home.iterdir())
    for tool, given in (("compress_images", files), ("resize_images", files), ("unzip", [archive])):
        call = start(tool, given)
        user.answer("Allow once")
        assert call.result().error == "failed" and f"{given[-1]}: This" in call.result().text
        assert sorted(home.iterdir()) == before
    assert "damaged" in json.loads(daemon.ok("history", "--json"))[0]["outcome"]


def test_a_cancel_or_a_crash_ends_every_process_and_leaves_nothing(home, daemon, start, user):
    page = pikepdf.open(made_up.scan(home / "page.pdf", "A long book"))
    book = pikepdf.new()
    book.pages.extend([page.pages[0]] * 200)
    book.save(home / "book.pdf")

    def working():
        """The programs whose folder is, or was, under the home folder."""
        found = []
        for folder in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                found += [folder] if os.readlink(folder).startswith(f"{home}/") else []
        return found

    before = sorted(home.iterdir())
    for end in (lambda call: call.cancel(), lambda _: (daemon.kill(), daemon.start())):
        call = start("ocr_pdf", [home / "book.pdf"], language="eng")
        user.answer("Allow once")
        wait_until(lambda: "of 200 pages done" in str(call.progress) and working(), "progress")
        end(call)
        wait_until(lambda: not working() and sorted(home.iterdir()) == before, "the run to be cleared away")
    outcomes = [entry["outcome"] for entry in json.loads(daemon.ok("history", "--json"))]
    assert outcomes == ["Cut short when deskgate ended", "Cancelled"]
