"""Which bubble is marked: with a fill, a cross or a tick, in pen or pencil."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qbank.content.text import listed
from qbank.exams.answer_sheets import SheetBox
from qbank.scanning.straightening import SCALE, Grey

WINDOW = 9 * SCALE  # pixels across, centred on a bubble

# Darkness, from 0 for the paper to 255.
EMPTY, MARKED = 20, 50
RUBBED_OUT = 0.3  # of the darkness of the mark that replaces it

_y, _x = (np.indices((WINDOW, WINDOW)) - (WINDOW - 1) / 2) / SCALE
_radius = np.hypot(_x, _y)
_INSIDE = _radius < 1.7
# The diagonals are the only ways out that no neighbour or printed letter lies in.
_DIAGONAL = (_radius > 3.3) & (_radius < 4.1) & (np.minimum(abs(_x), abs(_y)) > 1.7)
_OUTSIDE = [_DIAGONAL & (_x * across > 0) & (_y * down > 0) for across in (-1, 1) for down in (-1, 1)]


@dataclass(frozen=True)
class Mark:
    darkness: float  # of the darkest twentieth, so that a thin stroke counts and a speck does not
    cover: float  # the share of the bubble that has ink
    reaches: int  # in how many of the four diagonals there is ink outside it


def marks_in(windows: Grey) -> list[Mark]:
    """For all the bubbles of a page. Most are empty, and show how dark its grain is."""
    if not len(windows):
        return []
    inside = np.sort(windows[:, _INSIDE], axis=1).astype(np.float32)
    darkness = inside[:, -inside.shape[1] // 20]
    grain = float(np.quantile(darkness, 0.4))
    darkness -= grain
    ink = grain + np.maximum(EMPTY, darkness / 3)[:, None]
    reaches = sum((windows[:, each] > np.maximum(ink, grain + MARKED)).sum(axis=1) >= 3 for each in _OUTSIDE)
    return list(map(Mark, darkness.tolist(), (inside > ink).mean(axis=1).tolist(), np.asarray(reaches).tolist()))


def read_choice(boxes: Sequence[SheetBox], marks: Sequence[Mark]) -> tuple[str | None, str]:
    """The likeliest option, and any doubt about it."""
    first, spare = (
        {box.option or "": mark for box, mark in zip(boxes, marks, strict=True) if box.spare == wanted}
        for wanted in (False, True)
    )
    darkest = max(mark.darkness for mark in marks)
    if not any(_counts(mark, darkest) or _is_ringed(mark) for mark in spare.values()):
        return _one_of(first)
    option, doubt = _one_of(spare)
    if option and not doubt and (spare[option].darkness < darkest / 2 or spare[option].cover < 0.12):
        return option, "The mark in a spare bubble may be a stray one."
    return option, doubt


def _counts(mark: Mark, darkest: float) -> bool:
    return mark.darkness >= min(max(EMPTY, RUBBED_OUT * darkest), 1.3 * MARKED)


def _is_ringed(mark: Mark) -> bool:
    return mark.reaches >= 3 and mark.darkness < MARKED


def _one_of(marks: dict[str, Mark]) -> tuple[str | None, str]:
    darkest = max(mark.darkness for mark in marks.values())
    marked = [option for option, mark in marks.items() if _counts(mark, darkest) or _is_ringed(mark)]
    if not marked:
        return "", ""
    if len(marked) > 1:
        return None, f"{listed(marked)} are marked."
    mark = marks[marked[0]]
    if _is_ringed(mark):
        return marked[0], "The mark is round the bubble, not in it."
    if mark.darkness < MARKED or mark.cover < 0.08:
        return marked[0], "The mark is faint or small."
    if mark.cover > 0.7 and mark.reaches >= 3:
        return marked[0], "The mark may be crossed out."
    return marked[0], ""
