"""What scanning saw of a cell, and the pictures that show it."""

from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageDraw

from qbank.review.pile import CELLS, CellTask, PageTask, Pile, Task
from qbank.scanning import deciding
from qbank.scanning.crops import Crop, crops_of
from qbank.scanning.merging import MAYBE_UNREAD
from qbank.scanning.reading import WRITTEN, jpeg
from qbank.scanning.scripts import scripts_of
from qbank.scanning.store import BY_EYE, FOLDER, NAME, STUDENT, Scan
from qbank.scanning.straightening import SCALE

# These two reasons say how a reading compares with the key.
TELLING = (deciding.UNEXPECTED, deciding.AMBIGUOUS)
CHECK = "Check each digit, the sign and the point."
TYPED = "The table has a ? here."

PRINTED_NAME = (29, 19, 181, 31)  # left, top, right and bottom in millimetres
WRITTEN_NAME = (0, 29, 220, 46)
MOST_NEIGHBOURS = 12


class Cutting(NamedTuple):
    image: str  # within the exam's folder
    caption: str
    cut: tuple[int, int, int, int] | None = None
    covered: tuple[int, int, int, int] | None = None


class Evidence(NamedTuple):
    proposed: str | None  # empty for a blank
    reason: str
    pieces: list[Cutting]
    pages: list[Cutting]


def evidence_of(pile: Pile, task: Task) -> Evidence:
    if isinstance(task, PageTask):
        scan = task.scan
        return Evidence(None, scan.why, [], [Cutting(scan.image, scan.place)] if scan.image else [])
    script, layout = task.script, pile.layout
    review, decision = pile.reviews.get((script.name, task.column)), deciding.Proposal(None)
    if layout and (found := scripts_of(script.scans, layout, pile.papers.named, {}).get(script.name)):
        decision = deciding.decide(found, layout.by_version[found.version], script.paper).get(task.column, decision)
    reason = review.reason if review else decision.doubt or TYPED * (pile.text_of(task) == "?")
    reason = CHECK if reason in TELLING else "" if reason == WRITTEN else reason
    scans = list({scan.name: scan for scan, _ in decision.seen if scan.image}.values())
    pieces = [_piece(crop) for crop in dict.fromkeys(crops_of(decision.seen))]
    if task.queue != CELLS:
        return Evidence(decision.text, reason, pieces, _working(pile, task, scans))
    if reason == MAYBE_UNREAD:
        scans = [each.scan for each in pile.tasks.values() if isinstance(each, PageTask) and each.state == "open"]
    pages = [Cutting(scan.image, scan.place) for scan in scans[:MOST_NEIGHBOURS] if scan.image]
    return Evidence(decision.text, reason, pieces or pages[:1], pages)


def _piece(crop: Crop) -> Cutting:
    return Cutting(crop.page, "", crop.pixels) if crop.page else Cutting(crop.name, "")


def _working(pile: Pile, task: CellTask, own: list[Scan]) -> list[Cutting]:
    """Its sheet, the script's others, and then pages that may hold more. No caption has a file's name."""
    script = task.script
    sheets = [*own, *(scan for scan in script.sheets if scan not in own)]
    pictures = [Cutting(each.image, f"Sheet {each.code.page}", covered=_name_on(each)) for each in sheets if each.code]
    pictures += [Cutting(scan.image, "Extra working") for scan in script.scans if scan.kind == "other"]
    caption = "Scanned next to this script. It may be someone else's, and may show a name"
    return pictures + [Cutting(scan.image, caption) for scan in _neighbours(pile, sheets)[:MOST_NEIGHBOURS]]


def _name_on(scan: Scan) -> tuple[int, int, int, int] | None:
    if scan.kind != "sheet" or any(each.doubt == BY_EYE for each in scan.readings):
        return None  # it could not be straightened
    return WRITTEN_NAME if any(each.column in (STUDENT, NAME) for each in scan.readings) else PRINTED_NAME


def _neighbours(pile: Pile, sheets: list[Scan]) -> list[Scan]:
    """The back of each sheet, and the question pages that come before it in a collated paper."""
    found: list[Scan | None] = []
    for sheet in sheets:
        found.append(pile.by_file.get((sheet.file, sheet.number + 1)))
        for number in range(sheet.number - 1, 0, -1):
            if not (scan := pile.by_file.get((sheet.file, number))) or scan.kind not in ("other", "blank"):
                break
            found.append(scan)
    return list({scan.name: scan for scan in found if scan and scan.kind == "other" and not scan.assigned}.values())


def picture_bytes(folder: Path, picture: Cutting) -> bytes | None:
    """None if its file has gone."""
    path = (folder / picture.image).resolve()
    if not path.is_relative_to((folder / FOLDER).resolve()) or not path.is_file():
        return None
    if not (picture.cut or picture.covered):
        return path.read_bytes()
    with Image.open(path) as opened:
        image = opened.crop(picture.cut)
    if picture.covered:
        ImageDraw.Draw(image).rectangle([SCALE * each for each in picture.covered], fill=200)
    return jpeg(image)
