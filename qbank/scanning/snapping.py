"""Finding each box by its printed outline. Paper that curls puts it millimetres from where the codes say."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from qbank.exams.answer_sheets import SheetBox
from qbank.scanning.locating import Placing, Points
from qbank.scanning.straightening import SCALE, Grey

Pixels = NDArray[np.int64]  # a row for each: x, y
Shape = tuple[int, int, bool]  # half the width and half the height in pixels, and whether it is round

REACH = 7 * SCALE  # the furthest that a box is looked for
BORDER = REACH + 12 * SCALE
BEND = 60 * SCALE  # paper bends little over less than this
FAINTEST_OUTLINE = 12


@dataclass(frozen=True)
class Snapped:
    ink: Grey  # the page with a border: 0 is paper and 255 black
    centres: Pixels  # of each box in it
    seen: NDArray[np.bool_]  # whether its outline is there

    def around(self, places: Sequence[int], rows: int, columns: int) -> Grey:
        """The ink in a window centred on each of these boxes."""
        x, y = self.centres[list(places)].T
        return np.asarray(sliding_window_view(self.ink, (rows, columns))[y - rows // 2, x - columns // 2])


def snapped(page: Grey, boxes: Sequence[SheetBox], placing: Placing, is_stark: bool) -> Snapped:
    """A stark scan may have dropped the grey outlines. If it is flat, the codes are then trusted."""
    ink = np.pad(255 - page, BORDER)
    if not boxes:
        return Snapped(ink, np.empty((0, 2), np.int64), np.empty(0, bool))
    mm = np.array([box.mm for box in boxes])
    centres = ((mm[:, :2] + mm[:, 2:] / 2) * SCALE).round().astype(np.int64) + BORDER
    shapes = [(round(box.mm[2] * SCALE / 2), round(box.mm[3] * SCALE / 2), box.option is not None) for box in boxes]
    fits = _fits(ink, centres, shapes)
    lines: dict[object, list[int]] = {}
    for place, box in enumerate(boxes):
        lines.setdefault((box.column, box.entry, box.spare, box.mm[1]), []).append(place)
    shifts = _smooth_shifts(fits, centres, list(lines.values()), placing.anchors * SCALE + BORDER)
    moved = centres + _fine_shifts(fits, centres, shifts)
    seen = _outlined(ink, moved, shapes)
    if placing.flat and not seen.all():
        # Where whole rows of bubbles are filled, their letters fit better than their hidden outlines do.
        if (as_printed := _outlined(ink, centres, shapes)).all():
            return Snapped(ink, centres, as_printed)
        if is_stark:
            return Snapped(ink, moved if seen.mean() > 0.5 else centres, np.ones_like(seen))
    return Snapped(ink, moved, seen)


@cache
def _outline(shape: Shape) -> list[tuple[int, int, bool]]:
    """Sixteen points on it, and whether it is nearer level or upright at each."""
    width, height, is_round = shape
    if is_round:
        circle = [(np.cos(angle), np.sin(angle)) for angle in (np.arange(16) + 0.5) * np.pi / 8]
        return [(round(width * x), round(height * y), abs(y) > abs(x)) for x, y in circle]
    along = [(step, side) for step in (-0.65, -0.22, 0.22, 0.65) for side in (-1, 1)]
    level = [(round(width * step), height * side, True) for step, side in along]
    return level + [(width * side, round(height * step), False) for step, side in along]


def _fits(ink: Grey, centres: Pixels, shapes: Sequence[Shape]) -> Grey:
    """For each box, how well its outline fits thin lines at each shift within reach."""
    fits = np.empty((len(centres), 2 * REACH + 1, 2 * REACH + 1), np.uint8)
    for shape in set(shapes):
        places = [place for place, each in enumerate(shapes) if each == shape]
        (left, top), (right, bottom) = centres[places].min(axis=0) - REACH, centres[places].max(axis=0) + REACH + 1
        room = max(shape[:2])
        area = ink[top - room - 3 : bottom + room + 3, left - room - 3 : right + room + 3]
        middle = area[3:-3, 3:-3]
        level = _ridge(middle, area[:-6, 3:-3], area[6:, 3:-3])
        upright = _ridge(middle, area[3:-3, :-6], area[3:-3, 6:])
        total = np.zeros((bottom - top, right - left), np.uint8)
        for x, y, is_level in _outline(shape):
            total += (level if is_level else upright)[room + y :, room + x :][: bottom - top, : right - left]
        x, y = (centres[places] - REACH - (left, top)).T
        fits[places] = sliding_window_view(total, fits.shape[1:])[y, x]
    return fits


def _ridge(middle: Grey, before: Grey, after: Grey) -> Grey:
    """How much darker than both sides, from 0 to 15. The cap makes a pen's stroke count no more than print."""
    sides = np.maximum(before, after)
    darker: Grey = np.maximum(middle, sides) - sides
    return np.asarray(np.minimum(darker, np.full_like(darker, 63)) >> 2)  # ten times quicker than with a scalar


def _smooth_shifts(fits: Grey, centres: Pixels, lines: list[list[int]], anchors: Points) -> Points:
    """A line of boxes also fits one box along, so each is made to agree with a smooth bend through them all."""
    scores = np.stack([fits[line].sum(axis=0, dtype=np.uint16) for line in lines]).astype(np.float32)
    scores /= scores.max(axis=(1, 2), keepdims=True).clip(1)
    known = np.vstack([anchors, *(centres[line].mean(axis=0) for line in lines)])
    between, shifts = _closeness(known, known, BEND), np.zeros((len(known), 2))
    for tolerance in (3 * REACH, REACH, REACH / 2):
        found = np.vstack([np.zeros_like(anchors), _best(scores, shifts[len(anchors) :], tolerance)])
        doubt = np.ones(len(known))
        for _ in range(4):
            weights = np.linalg.solve(between + np.diag(0.01 * doubt), found)
            shifts = between @ weights
            doubt = (1 + ((found - shifts) ** 2).sum(axis=1) / SCALE**2) ** 2
        if doubt.max() < 1.5:  # all agree to half a millimetre
            break
    return _closeness(centres.astype(float), known, BEND) @ weights


def _best(scores: NDArray[np.float32], expected: Points, tolerance: float) -> Points:
    """The shift with the highest score, less a penalty for its distance from the one expected."""
    steps = np.arange(scores.shape[1]) - scores.shape[1] // 2
    across, down = (((steps - expected[:, axis, None]) / tolerance).astype(np.float32) ** 2 for axis in (0, 1))
    y, x = np.divmod((scores - across[:, None, :] - down[:, :, None]).reshape(len(scores), -1).argmax(1), len(steps))
    return np.column_stack([steps[x], steps[y]]).astype(float)


def _fine_shifts(fits: Grey, centres: Pixels, shifts: Points) -> Pixels:
    """Within a millimetre, by each box and its neighbours, since a filled bubble hides its own outline."""
    near = shifts.round().astype(np.int64).clip(SCALE - REACH, REACH - SCALE)
    (x, y), side = (near + REACH - SCALE).T, 2 * SCALE + 1
    own = sliding_window_view(fits, (side, side), axis=(1, 2))[np.arange(len(fits)), y, x].reshape(len(fits), -1)
    places = centres.astype(np.float32)
    scores = (_closeness(places, places, 7 * SCALE) @ own).astype(np.float32).reshape(-1, side, side)
    scores /= scores.max(axis=(1, 2), keepdims=True).clip(1)
    return np.asarray(near + _best(scores, shifts - near, 5 * SCALE), np.int64)


def _closeness(one: NDArray[np.floating], other: NDArray[np.floating], distance: float) -> Points:
    squares = (one[:, None, 0] - other[:, 0]) ** 2 + (one[:, None, 1] - other[:, 1]) ** 2
    closeness: Points = np.exp(np.maximum(-squares / (2 * distance**2), -30))
    return closeness


def _outlined(ink: Grey, centres: Pixels, shapes: Sequence[Shape]) -> NDArray[np.bool_]:
    outlines = {shape: np.array(_outline(shape)) for shape in set(shapes)}
    points = np.stack([outlines[shape] for shape in shapes])
    x, y, level = centres[:, :1] + points[..., 0], centres[:, 1:] + points[..., 1], points[..., 2]
    darkness = np.max([ink[y + step * level, x + step * (1 - level)] for step in (-2, -1, 0, 1)], axis=0)
    least = max(FAINTEST_OUTLINE, 0.4 * float(np.median(darkness)))
    seen: NDArray[np.bool_] = (darkness >= least).sum(axis=1) >= 12
    return seen
