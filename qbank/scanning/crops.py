"""The pieces of pages that a person looks at to settle a doubt."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from qbank.scanning.reading import Images, jpeg
from qbank.scanning.store import FOLDER, Reading, Scan
from qbank.scanning.straightening import SCALE

MARGIN = 3  # millimetres, for what is written beside the boxes


@dataclass(frozen=True)
class Crop:
    name: str  # within the exam's folder, as the page is
    page: str = ""  # empty for a frame, which has its own image already
    pixels: tuple[int, int, int, int] = (0, 0, 0, 0)


def crops_of(seen: Iterable[tuple[Scan, Reading | None]]) -> list[Crop]:
    """One for each scan of a cell, round all of its entries."""
    frames = []
    areas: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for scan, reading in seen:
        if reading and reading.image:
            frames.append(Crop(reading.image))
        elif reading:
            left, top, width, height = reading.mm
            name = f"{FOLDER}/crops/{scan.name}-{reading.column}.jpg"
            areas[name, scan.image] += [(left - MARGIN, top - MARGIN), (left + width + MARGIN, top + height + MARGIN)]
    return [*(Crop(name, page, _bounds(corners)) for (name, page), corners in areas.items()), *frames]


def _bounds(corners: Sequence[tuple[float, float]]) -> tuple[int, int, int, int]:
    x, y = ([max(0, round(SCALE * each)) for each in axis] for axis in zip(*corners, strict=True))
    return min(x), min(y), max(x), max(y)


def still_to_cut(folder: Path, crops: Iterable[Crop]) -> list[tuple[Path, list[Crop]]]:
    by_page = defaultdict(list)
    for crop in crops:
        if crop.page and not (folder / crop.name).exists():
            by_page[folder / crop.page].append(crop)
    return [(page, each) for page, each in by_page.items() if page.exists()]


def cut(page: Path, crops: Sequence[Crop]) -> Images:
    with Image.open(page) as image:
        return {crop.name: jpeg(image.crop(crop.pixels)) for crop in crops}
