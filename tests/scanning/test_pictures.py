"""A sheet that holds the key earns full marks, however it was scanned."""

import base64
import struct
import zlib

import numpy as np
import pikepdf
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scanning import cameras
from scanning.pen import PENCIL, SCALE
from support import refusal, run

from qbank.core import limits
from qbank.render.templates import image_name
from qbank.scanning.straightening import straightened

WAYS = {
    "upside down": lambda sheet, rng: cameras.scanned(sheet, rng, 300, 180),
    "sideways and coarse": lambda sheet, rng: cameras.scanned(sheet, rng, 110, 90),
    "askew": lambda sheet, rng: cameras.scanned(sheet, rng, 200, 37),
    "shrunken": lambda sheet, rng: cameras.scanned(cameras.shrunken(sheet, 0.75), rng),
    "torn at the top": lambda sheet, rng: cameras.scanned(cameras.torn(sheet, 1), rng),
    "torn at the foot": lambda sheet, rng: cameras.scanned(cameras.torn(sheet, 3), rng),
    "curled in shadow": lambda sheet, rng: cameras.photographed(sheet, rng),
    "curled and torn": lambda sheet, rng: cameras.photographed(cameras.torn(sheet, 2), rng, curl=3, turn=10),
    "one bit": lambda sheet, rng: cameras.one_bit(sheet, 190),
    "one bit without the outlines": lambda sheet, rng: cameras.one_bit(sheet, 100),
    "dithered": lambda sheet, rng: cameras.scanned(sheet, rng, 300).convert("1"),
    "sixteen bits": lambda sheet, rng: Image.fromarray(np.asarray(sheet).astype(np.uint16) * 257),
    "transparent": lambda sheet, rng: Image.merge("LA", (Image.new("L", sheet.size), ImageOps.invert(sheet))),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_sheet_is_read_however_it_lies(short, way):
    image = WAYS[way](short.pen("0041").sheet(), np.random.default_rng(2))
    done = short.scan(short.save("page.png", image, compress_level=0))
    assert (done.sheets, done.faults, done.reviews) == (1, [], [])
    assert short.percents() == {"0041": 100}


@pytest.mark.parametrize(("turn", "perspective"), [(0, 0), (0.02, 0), (1.6, 0), (0.02, 1e-3)])
def test_straightening_is_as_sharp_and_as_well_placed_as_interpolating(turn, perspective):
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 256, (900, 900), np.uint8))
    cos, sin = 1.47 * np.cos(turn), 1.47 * np.sin(turn)
    matrix = np.array([[cos, -sin, 450.3], [sin, cos, 300.6], [perspective, 0, 1]])
    expected = np.asarray(noise.transform((200, 200), Image.PERSPECTIVE, matrix.ravel()[:8].tolist(), Image.BILINEAR))
    found = np.asarray(straightened(noise, matrix, (0, 0, 200, 200), scale=1), float)
    assert np.abs(found - expected).mean() < 12 and found.std() > 0.98 * expected.std()


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [("a.pdf", "RGB", {}), ("a.pdf", "1", {}), ("a.tif", "L", {}), ("a.tif", "1", {"compression": "group4"})],
)
def test_files_of_many_pages_are_read_in_any_order(short, name, mode, options):
    sheets = [short.pen(version).sheet() for version in ("0043", "0041", "0042")]
    sheets.insert(1, Image.new("L", sheets[0].size, 250))
    first, *rest = (cameras.one_bit(each, 190) if mode == "1" else each.convert(mode) for each in sheets)
    done = short.scan(short.save(name, first, save_all=True, append_images=rest, **options))
    assert (done.sheets, done.blank, done.faults, done.unseen) == (3, 1, [], [])
    assert short.percents() == {"0041": 100, "0042": 100, "0043": 100}


def test_a_heic_photo_is_opened(short):
    (path := short.folder.parent / "IMG_1.HEIC").write_bytes(base64.b64decode(BLANK_HEIC))
    assert short.scan(path).blank == 1


def test_a_folder_is_read_by_worker_processes_with_progress(short):
    (short.folder / "pile/more").mkdir(parents=True)
    short.save("exam/pile/a.JPG", short.pen("0041"))
    short.save("exam/pile/more/b.png", short.pen("0042"))
    (short.folder / "pile/._a.JPG").write_bytes(b"what a Mac leaves")
    steps = []
    done = short.scan(short.folder, workers=1, progress=lambda *step: steps.append(step))
    assert (steps, done.faults, done.unseen) == ([(1, 2), (2, 2)], [], ["0043"])
    assert short.percents() == {"0041": 100, "0042": 100}


def test_nothing_that_qbank_printed_in_the_folder_is_taken_for_a_scan(short):
    for name in ("preview/0041-questions.pdf", "compact-key.pdf", "earlier-grades/feedback-1/0041-feedback.pdf"):
        (short.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (short.folder / name).write_bytes((short.folder / "questions.pdf").read_bytes())
    (short.folder / "images").mkdir()
    Image.effect_noise((400, 400), 90).save(short.folder / image_name(b"a logo", "png"))
    short.save("exam/images/a.png", short.pen("0041"))
    done = short.scan(short.folder)
    assert (done.sheets, done.other, done.faults) == (1, 0, [])


def test_the_question_pages_of_a_collated_paper_are_passed_over(short):
    done = short.scan(short.folder / "questions.pdf")
    with pikepdf.open(short.folder / "questions.pdf") as pdf:
        assert done.other >= 3 and done.blank + done.other == len(pdf.pages) - 3
    assert [fault.kind for fault in done.faults] == ["empty"] * 3
    assert not any(text for row in short.rows() for text in list(row.values())[2:])


@pytest.mark.parametrize("name", ["page.png", "page.pdf", "page.jpg"])
def test_pencil_that_a_one_bit_scan_loses_goes_to_review_until_a_grey_scan_shows_it(short, name):
    pen = short.pen("0041", grey=PENCIL)
    done = short.scan(short.save(name, cameras.one_bit(pen.sheet(), 110)))
    assert {review.column for review in done.reviews} == set(short.fields("0041"))
    assert not short.scan(short.save("grey.png", pen)).reviews
    assert short.percents() == {"0041": 100}


def test_a_one_bit_scan_is_known_even_as_a_jpeg(short):
    path = short.save("page.jpg", cameras.one_bit(short.pen("0041", leave=("2",)).sheet(), 190))
    assert [review.column for review in short.scan(path).reviews] == ["2"]


def test_boxes_that_are_covered_are_not_blank(short):
    pen = short.pen("0041")
    sheet, (left, top, _, _) = pen.sheet(), pen.boxes("3")[0].mm
    ImageDraw.Draw(sheet).rectangle([each * SCALE for each in (left - 1, top - 1, left + 45, top + 6)], 255)
    assert [review.column for review in short.scan(short.save("page.png", sheet)).reviews] == ["3"]


def test_a_blurred_sheet_is_reported_and_nobody_is_then_taken_for_absent(short):
    blurred = short.save("blurred.jpg", short.pen("0041").sheet().filter(ImageFilter.GaussianBlur(9)))
    (fault,) = short.scan(blurred, short.save("good.jpg", short.pen("0042"))).faults
    assert fault.kind == "unreadable" and "blurred.jpg, page 1" in fault.message
    assert "row 2, column 1: '?'" in refusal("grade", short.folder)
    short.type("0043", {"1": "absent"})
    short.scan(short.save("again.jpg", short.pen("0041")))
    assert short.percents() == {"0041": 100, "0042": 100}


def test_a_sheet_with_two_codes_is_named(short):
    sheet = cameras.torn(cameras.torn(short.pen("0041").sheet(), 0), 1)
    (fault,) = short.scan(short.save("torn.jpg", sheet)).faults
    assert fault.kind == "unreadable" and "torn.jpg, page 1 (sheet 1 of paper 0041)" in fault.message
    assert set(list(short.row("0041").values())[2:]) == {"?"}


def test_two_sheets_in_one_photo_are_refused(short):
    one, other = (short.pen(version).sheet() for version in ("0041", "0042"))
    (fault,) = short.scan(short.save("two.jpg", Image.fromarray(np.hstack([one, other])))).faults
    assert "more than one sheet" in fault.message


@pytest.mark.parametrize("name", ["bad.pdf", "bad.jpg", "bad.png", "bad.tif"])
@pytest.mark.parametrize("kept", [0, 400])
def test_a_damaged_file_is_reported_and_the_others_are_read(short, name, kept):
    bad = short.save(name, short.pen("0042"))
    bad.write_bytes(bad.read_bytes()[:kept])
    done = short.scan(bad, short.save("good.jpg", short.pen("0041")))
    assert done.sheets == 1 and [(fault.kind, name in fault.message) for fault in done.faults] == [("unreadable", True)]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("compression", ["tiff_lzw", "packbits", "tiff_adobe_deflate"])
def test_the_last_page_of_a_tiff_that_is_cut_short_is_not_taken_for_the_one_before(short, compression):
    one, other = (short.pen(version).sheet() for version in ("0041", "0042"))
    path = short.folder.parent / "cut.tif"
    one.save(path, save_all=True, append_images=[other], compression=compression)
    path.write_bytes(path.read_bytes()[:-20])
    done = short.scan(path)
    assert done.sheets == 1 and "page 2 is unreadable: it is cut short" in done.faults[0].message


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_an_oversized_image_is_refused_from_its_header(short, side):
    path = short.save("huge.png", Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + path.read_bytes()[24:29]
    path.write_bytes(path.read_bytes()[:12] + header + struct.pack(">I", zlib.crc32(header)) + path.read_bytes()[33:])
    assert "limit of 70 million pixels" in refusal("scan", short.folder, path)
    assert not (short.folder / "scanned").exists()


def test_an_oversized_image_within_a_pdf_is_not_decoded(short):
    with pikepdf.open(path := short.save("huge.pdf", Image.new("L", (200, 200))), allow_overwriting_input=True) as pdf:
        (image,) = pdf.pages[0].Resources.XObject.values()
        image.Width = image.Height = 30_000
        pdf.save()
    assert "page 1 is unreadable: it has more than the limit" in refusal("scan", short.folder, path)


def test_too_many_pages_are_refused(short, monkeypatch):
    monkeypatch.setattr(limits, "SCANNED_PAGES", 2)
    assert "limit of 2 pages" in refusal("scan", short.folder, short.folder / "answer-sheets.pdf")


def test_the_command_says_what_it_read(short):
    said = run("scan", short.folder, short.save("a.jpg", short.pen("0041")))
    assert "1 answer sheet read" in said and "Nothing to review" in said
    assert "1 student marked" in run("grade", short.folder, "--no-feedback")
    assert "there is no file" in refusal("scan", short.folder, "nowhere.pdf")
    assert "--answer-sheets" in refusal("scan", short.folder.parent, "a.jpg")


# A white picture. pi-heif cannot write one.
BLANK_HEIC = """
AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAVVtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAACJpbG9jAAAAAERAAAEA
AQAAAAABeQABAAAAAAAAACIAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABodmMxAAAAAA5waXRtAAAAAAABAAAA1WlwcnAAAAC2aXBjbwAAAHdodmND
AQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQAqQgEBA3AAAAMAkAAAAwAAAwAeoBAgIFlupJKa5uAhoMCA
AAAMgAAAAwCEYgABAAdEAcFysCJAAAAAE2NvbHJuY2x4AAEADQAGgAAAABRpc3BlAAAAAAAAAIAAAACAAAAAEHBpeGkAAAAAAwgICAAAABdpcG1hAAAAAAAA
AAEAAQSBAgMEAAAAKm1kYXQAAAAeKAGvE4DmyGhT6h+6Zd+UYaBykUz9P9moMXQAAOeA
"""
