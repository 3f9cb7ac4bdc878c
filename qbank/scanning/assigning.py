"""Reading a page as the sheet that a person says it is."""

from pathlib import Path

from msgspec.structs import replace

from qbank.exams.answer_sheets import AnswerSheets, SheetPage
from qbank.scanning.aligning import likely_placings
from qbank.scanning.pages import ENOUGH, examined, loader_of
from qbank.scanning.reading import Images, page_image, read_placed
from qbank.scanning.store import BY_EYE, MAYBE_BLANK, NAME, Reading, Scan

MOST_UNSEEN = 0.05  # of its outlines; fewer than for other pages, since no code bears the placing out


def assigned(folder: Path, sheets: AnswerSheets, page: SheetPage, scan: Scan) -> tuple[Scan, Images]:
    """If its boxes cannot be found, each of its cells goes to review beside the whole picture."""
    with loader_of(examined(folder / scan.image)) as load:
        picture = load(1, ENOUGH)
    scan = replace(scan, kind="sheet", code=sheets.code(page, 0), why="", script="", assigned=True)
    # Under a name of its own, so that the picture as it came is still there if this is undone.
    name = f"{scan.name}-{page.paper}-{page.page}"
    # Frames alone may fit either way up, which would swap their answers.
    has_boxes = not all(box.frame for box in page.boxes)
    for placing in likely_placings(picture.grey, page, sheets.page_mm)[:2] if has_boxes else ():
        if read := read_placed(picture, placing, page, sheets.page_mm, name, MOST_UNSEEN):
            readings, images = read
            return replace(scan, image=page_image(name), readings=tuple(map(_wary, readings))), images
    places = dict.fromkeys((box.column, box.entry or 0) for box in page.boxes if box.column != NAME)
    readings = tuple(Reading(column, entry, None, BY_EYE, image=scan.image, poor=True) for column, entry in places)
    return replace(scan, readings=readings), {}


def _wary(reading: Reading) -> Reading:
    """What made the codes unreadable may have taken faint writing too."""
    if reading.text != "" or reading.column == NAME:
        return reading
    if reading.image:  # a frame
        return replace(reading, text=None, doubt=MAYBE_BLANK, poor=True)
    return reading if reading.doubt else replace(reading, doubt=MAYBE_BLANK, poor=True)
