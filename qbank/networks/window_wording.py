"""What the families about convolutional layers share: checking a window and putting it into words."""

from collections.abc import Iterable, Sequence

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.networks.windows import Window

MOST_SIDE = 10_000  # of an input or a window, and of its stride, padding and dilation

# Some libraries pool over a window that hangs off the edge, which would change the answer.
WHOLE_WINDOWS = "Only windows that fit are used."


def by(sides: Iterable[int]) -> str:
    """`3 × 3`."""
    return "$" + r" \times ".join(map(str, sides)) + "$"


def a_by(sides: Sequence[int]) -> str:
    """`a 3 × 3`, `an 11 × 11`."""
    return f"{'an' if sides[0] in (11, 18) or str(sides[0]).startswith('8') else 'a'} {by(sides)}"


def movement(window: Window) -> list[str]:
    padding = f"zero padding of {window.padding} on every side" if window.padding else "no padding"
    dilation = f"dilation {window.dilation} (the kernel's entries are {window.dilation} cells apart)"
    return [f"stride {window.stride}", *([dilation] if window.dilation > 1 else []), padding]


def check_window(window: Window, shape: tuple[int, ...], stride: int | None) -> None:
    """`stride` is as the user typed it, if they did."""
    for side in window.size:
        limits.within("the window's size", side, 1, MOST_SIDE)
    limits.within("stride", 1 if stride is None else stride, 1, MOST_SIDE)
    limits.within("padding", window.padding, 0, MOST_SIDE)
    limits.within("dilation", window.dilation, 1, MOST_SIDE)
    for axis in (0, 1):
        if not window.starts(shape[axis], axis):
            raise QbankError(
                f"the window spans {window.span(axis)} cells, but its input has only "
                f"{shape[axis] + 2 * window.padding} with the padding. Use a smaller window or more padding."
            )
