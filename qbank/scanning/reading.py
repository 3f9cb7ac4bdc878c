"""Reading pages. This has the sheets' layout and never the record, so it is blind to the key."""

import io
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image

from qbank.core.errors import QbankError
from qbank.exams.answer_sheets import AnswerSheets, Rectangle, SheetBox, SheetPage, read_sheets
from qbank.scanning import bubbles, numbers
from qbank.scanning.characters import CROP
from qbank.scanning.locating import Placing, is_blank, looks_like_a_sheet, placing_of, sheets_in, with_the_rest
from qbank.scanning.pages import ENOUGH, Loader, PageImage, ScannedFile, loader_of, shown
from qbank.scanning.snapping import BORDER, Snapped, snapped
from qbank.scanning.store import FOLDER, NAME, UNSEEN, Reading, Scan
from qbank.scanning.straightening import SCALE, Grey, flattened, resolution, straightened

Images = dict[str, bytes]  # by their names within the exam's folder

COARSEST = 2.4  # pixels to a millimetre
EVERY_PIXEL = 10 * ENOUGH
KEPT = 2 * ENOUGH  # pixels along a page that is not read, at most
FRAME_SCALE = 6
FRAME_MARGIN = 4  # millimetres, for writing that runs over
MOST_UNSEEN = 0.15  # of a page's outlines; with more astray, those that fit may be fitting their neighbours

WRITTEN = "A written answer awaits its mark."
ONE_BIT = "It looks blank, but a black-and-white scan can lose pencil. Look at the paper."

_sheets_in_worker = cache(read_sheets)


def scan_name(file: ScannedFile, number: int) -> str:
    return f"{file.digest}-{number}"


def read_pages(sheets: AnswerSheets | Path, file: ScannedFile, pages: Sequence[int]) -> list[tuple[Scan, Images]]:
    """A worker process is given the exam's folder, and reads the layout once for itself."""
    sheets = _sheets_in_worker(sheets) if isinstance(sheets, Path) else sheets
    _keep_freed_memory()
    with loader_of(file) as load:
        scans = (Scan(name=scan_name(file, n), file=shown(file.path), number=n, kind="unreadable") for n in pages)
        return [_read_page(sheets, load, scan) for scan in scans]


@cache
def _keep_freed_memory() -> None:
    """Once glibc has freed a large block, it reuses smaller ones. Getting each page's afresh is a tenth of the work."""
    np.empty(16_000_000, np.uint8)


def _read_page(sheets: AnswerSheets, load: Loader, scan: Scan) -> tuple[Scan, Images]:
    try:
        picture = load(scan.number, ENOUGH)
        read = _read_picture(sheets, picture, scan, fine=not picture.reduced)
        if picture.reduced and read[0].kind == "unreadable":  # the sheet may be a small part of a large photo
            picture = load(scan.number, 2 * ENOUGH)
            read = _read_picture(sheets, picture, scan, fine=True)
        has_blank = any(each.text == "" for each in read[0].readings if not each.image)
        if has_blank and picture.drafted and _is_pure_white(picture) and load(scan.number, EVERY_PIXEL).one_bit:
            return _read_picture(sheets, PageImage(picture.grey, one_bit=True), scan, fine=True)
    except QbankError as error:
        return replace(scan, why=str(error)), {}
    return read


def _is_pure_white(picture: PageImage) -> bool:
    return bool(np.median(np.asarray(picture.grey)[::16, ::16]) == 255)


def _read_picture(sheets: AnswerSheets, picture: PageImage, scan: Scan, fine: bool) -> tuple[Scan, Images]:
    grey, image = picture.grey, page_image(scan.name)

    def as_it_is(**changes: object) -> tuple[Scan, Images]:
        # Fine enough to read: it may hold working, or be a sheet that a person will place.
        return replace(scan, image=image, **changes), {image: jpeg(grey.reduce(max(grey.size) // KEPT + 1))}

    if min(grey.size) < 100:
        return as_it_is(why="it is too small to be a page.")
    if not (in_view := sheets_in(grey)):
        if looks_like_a_sheet(grey):
            return as_it_is(why="it looks like an answer sheet, but no corner code can be read. Scan it again.")
        return (replace(scan, kind="blank"), {}) if is_blank(grey) else as_it_is(kind="other")
    found = in_view[0]
    if in_view[1:] and len(in_view[1].corners) > 2:
        return as_it_is(why="it shows more than one sheet. Scan each alone.")
    if not (page := sheets.page_of(found.code)):
        return as_it_is(code=found.code, why="its code is not that of a current sheet.")
    found = with_the_rest(grey, found, page)
    if not (placing := placing_of(found, page)):
        why = "its corner codes do not lie flat" if len(found.corners) > 2 else "three corner codes must be readable"
        return as_it_is(code=found.code, why=f"{why}. Scan it again.")
    whole = (0, 0, *sheets.page_mm)
    if resolution(placing.matrix, whole) < (COARSEST if fine else SCALE):
        return as_it_is(code=found.code, why="it is too coarse. Scan it at 150 dpi or more, or from nearer.")
    if not (read := read_placed(picture, placing, page, sheets.page_mm, scan.name)):
        return as_it_is(code=found.code, why="its boxes cannot be found. Scan it again: flat, in focus and in grey.")
    return replace(scan, kind="sheet", code=found.code, image=image, readings=read[0]), read[1]


def page_image(name: str) -> str:
    return f"{FOLDER}/pages/{name}.jpg"


def read_placed(
    picture: PageImage,
    placing: Placing,
    page: SheetPage,
    page_mm: tuple[float, float],
    name: str,
    most_unseen: float = MOST_UNSEEN,
) -> tuple[tuple[Reading, ...], Images] | None:
    """None if its boxes are not where the placing says."""
    grey = picture.grey
    flat = flattened(straightened(grey, placing.matrix, (0, 0, *page_mm)))
    boxes = [box for box in page.boxes if not box.frame]
    located, one_bit = snapped(flat, boxes, placing, picture.one_bit), picture.one_bit
    if np.count_nonzero(~located.seen) > most_unseen * len(boxes):
        return None
    images = {page_image(name): jpeg(Image.fromarray(flat))}
    return (*_answers(boxes, located, one_bit), *_frames(grey, placing, page, name, one_bit, images)), images


def _answers(boxes: Sequence[SheetBox], located: Snapped, one_bit: bool) -> Iterator[Reading]:
    round_ones = [place for place, box in enumerate(boxes) if box.option is not None]
    square = [place for place, box in enumerate(boxes) if box.option is None]
    windows = located.around(round_ones, bubbles.WINDOW, bubbles.WINDOW)
    marks = dict(zip(round_ones, bubbles.marks_in(windows), strict=True))
    read = numbers.characters_in(located.around(square, *CROP), [boxes[place] for place in square])
    characters = dict(zip(square, read, strict=True))
    groups: dict[tuple[str, int], list[int]] = {}
    for place, box in enumerate(boxes):
        groups.setdefault((box.column, box.entry or 0), []).append(place)
    centres = ((located.centres - BORDER) / SCALE).tolist()
    for (column, entry), places in groups.items():
        own, rivals = [boxes[place] for place in places], tuple[str, ...]()
        if own[0].option is not None:
            text, doubt = bubbles.read_choice(own, [marks[place] for place in places])
        elif own[0].position is not None:
            text, doubt = numbers.read_id([characters[place] for place in places])
        else:
            text, doubt, rivals = numbers.read_number(own, [characters[place] for place in places])
        area = _extent([centres[place] for place in places], own[0].mm)
        reading = Reading(column, entry, text, doubt, area, rivals=rivals)
        if not located.seen[places].all():
            yield replace(reading, text=text or None, doubt=UNSEEN, poor=True)
        elif one_bit and text == "":
            yield replace(reading, text=None, doubt=ONE_BIT, poor=True)
        else:
            yield reading


def _extent(centres: Sequence[Sequence[float]], box: Rectangle) -> Rectangle:
    (x, y), (width, height) = zip(*centres, strict=True), box[2:]
    return min(x) - width / 2, min(y) - height / 2, max(x) - min(x) + width, max(y) - min(y) + height


def _frames(
    grey: Image.Image, placing: Placing, page: SheetPage, name: str, one_bit: bool, images: Images
) -> Iterator[Reading]:
    for place, box in enumerate(each for each in page.boxes if each.frame):
        left, top, width, height = box.mm
        area = (left - FRAME_MARGIN, top - FRAME_MARGIN, width + 2 * FRAME_MARGIN, height + 2 * FRAME_MARGIN)
        frame = flattened(straightened(grey, placing.matrix, area, FRAME_SCALE), FRAME_SCALE)
        image = f"{FOLDER}/frames/{name}-{place + 1}.jpg"
        images[image] = jpeg(Image.fromarray(frame))
        empty, doubt = _is_empty(frame), "" if box.column == NAME else WRITTEN
        yield Reading(box.column, 0, "" if empty and not one_bit else None, doubt, box.mm, image, empty and one_bit)


def _is_empty(frame: Grey) -> bool:
    inset = (FRAME_MARGIN + 2) * FRAME_SCALE
    return bool(np.count_nonzero(frame[inset:-inset, inset:-inset] < 200) < FRAME_SCALE**2)


def jpeg(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    return file.getvalue()
