"""A window that slides over an image, and the size of what it makes: ⌊(n + 2p − k) / s⌋ + 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from qbank.core.numbers import ONE, ZERO, Vector
from qbank.maths.terms import floor
from qbank.maths.work import Work
from qbank.networks import convolution_mistakes as m

FORMULA = r"n_{\mathrm{out}} = \left\lfloor \frac{n + 2p - k}{s} \right\rfloor + 1"


@dataclass(frozen=True)
class Window:
    size: tuple[int, int]  # rows and columns
    stride: int = 1
    padding: int = 0
    dilation: int = 1

    def span(self, axis: int) -> int:
        return self.dilation * (self.size[axis] - 1) + 1

    def starts(self, length: int, axis: int) -> range:
        """Where the window begins along an axis. The padding before the input has negative positions."""
        return range(-self.padding, length + self.padding - self.span(axis) + 1, self.stride)


def output_size(size: Vector, window: Window, work: Work, title: str = "") -> Vector:
    """The height and the width. With a title it all takes one step, and otherwise a step for each operation."""
    square = size[0] == size[1] and window.size[0] == window.size[1]
    axes = ("n",) if square else ("H", "W")
    n, k = work.given(size[: len(axes)]), work.given(map(Decimal, window.size[: len(axes)]))
    s, p, d = work.given(map(Decimal, (window.stride, window.padding, window.dilation)))

    def step(words: str, name: str, values: Sequence[Decimal]) -> Vector:
        if not title:
            work.step(words)
        return tuple([work.let(name.replace("#", axis), value) for axis, value in zip(axes, values, strict=True)])

    if title:
        work.step(title)
    ahead = 0 if title else 1
    if d > 1 and not work.slips(m.DILATION_IGNORED, ahead):
        spans = [d * side if work.slips(m.DILATION_TIMES_KERNEL, ahead) else d * (side - 1) + 1 for side in k]
        k = step("Find how far the dilated kernel spans.", r"#_{\mathrm{span}}", spans)
    late = ZERO
    if p and s > 1 and work.slips(m.PADDING_AFTER_STRIDE, ahead):
        late = 2 * p
    elif p:
        sides = _sides(work, ahead)
        n = step("Pad both sides.", r"#_{\mathrm{padded}}", [length + sides * p for length in n])
    moves = [_moves(length, side, s, work, ahead) for length, side in zip(n, k, strict=True)]
    moves = list(step("Count the window's moves, rounding down.", r"#_{\mathrm{moves}}", moves))
    missed = work.slips(m.FIRST_POSITION_MISSED, ahead) or work.mistake is m.ONE_ADDED_BEFORE_DIVIDING
    first = late if missed else late + 1
    out = step("Add 1 for its first position.", r"#_{\mathrm{out}}", [count + first for count in moves])
    if min(out) < 1:
        raise ArithmeticError("a student who gets no output at all notices the slip")
    return out[0], out[-1]


def _sides(work: Work, ahead: int) -> int:
    """How many times the padding is added to an axis."""
    slips = ((m.ONE_SIDE_PADDED, 1), (m.PADDING_IGNORED, 0), (m.PADDING_SUBTRACTED, -2), (m.FOUR_SIDES_PADDED, 4))
    return next((sides for mistake, sides in slips if work.slips(mistake, ahead)), 2)


def _moves(n: Decimal, k: Decimal, s: Decimal, work: Work, ahead: int) -> Decimal:
    room = n - k
    if work.slips(m.KERNEL_IGNORED, ahead):
        room = n - 1
    if work.slips(m.KERNEL_ADDED, ahead):
        room = n + k
    if work.slips(m.KERNEL_TWICE, ahead):
        room = n - 2 * k
    if s > 1 and work.slips(m.ONE_ADDED_BEFORE_DIVIDING, ahead):
        room += 1
    if s > 1 and work.slips(m.STRIDE_IGNORED, ahead):
        s = ONE
    if s != k and work.slips(m.DIVIDED_BY_KERNEL, ahead):
        s = k
    if room % s and work.slips(m.NOT_FLOORED, ahead):
        return room / s
    if room % s and work.slips(m.ROUNDED_UP, ahead):
        return floor(room / s) + 1
    return floor(room / s)
