"""What is written in a box: a small convolutional network, run in NumPy.

A crop is a 6 × 8 mm box with 1 mm around it, upright, averaged down to 4 pixels a millimetre, from 0 (black) to 255
(paper). The outline may be left in. characters.md credits the data behind the weights.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Floats = NDArray[np.float32]

BOX = (32, 24)  # rows, columns
MARGIN = 4
CROP = (BOX[0] + 2 * MARGIN, BOX[1] + 2 * MARGIN)

BLANK, MINUS, PLUS, CROSSED, OTHER = "", "-", "+", "crossed", "other"
CHARACTERS = (*"0123456789", BLANK, MINUS, PLUS, CROSSED, OTHER)

# An answer needs review when the product of its boxes' best probabilities is below this.
SURE = 0.9

STRIDES = (2, 2, 1, 2)
FAINTEST = 64  # ink paler than this is not darkened in full, so that the grain of blank paper stays faint
_BATCH = 32  # the windows of this many crops stay in the processor's cache


def probabilities(crops: NDArray[Any]) -> Floats:
    """For each crop, the probability of each of CHARACTERS."""
    if crops.shape[1:] != CROP:
        raise ValueError(f"Crops must have the shape (n, {CROP[0]}, {CROP[1]}), not {crops.shape}.")
    z = np.empty((len(crops), len(CHARACTERS)), np.float32)
    for start in range(0, len(crops), _BATCH):
        z[start : start + _BATCH] = _logits(darkness(crops[start : start + _BATCH]))
    e: Floats = np.exp(z - z.max(axis=1, keepdims=True))
    e /= e.sum(axis=1, keepdims=True)
    return e


def darkness(crops: NDArray[Any]) -> Floats:
    """Two channels: the ink as it is, and relative to the darkest inside the box, so that pencil looks like pen."""
    ink = 255 - crops.astype(np.float32).clip(0, 255)
    inside = ink[:, 2 * MARGIN : -2 * MARGIN, 2 * MARGIN : -2 * MARGIN]
    darkest = inside.max(axis=(1, 2), keepdims=True).clip(FAINTEST)
    return np.stack([ink / 255, np.minimum(ink / darkest, 1)], axis=-1, dtype=np.float32)


def _logits(x: Floats) -> Floats:
    *convolutions, (W, b), (V, c) = _layers()
    for (kernel, bias), stride in zip(convolutions, STRIDES, strict=True):
        x = np.maximum(_convolved(x, kernel, stride) + bias, 0)
    h = np.maximum(x.reshape(len(x), -1) @ W + b, 0)
    return h @ V + c


def _convolved(x: Floats, kernel: Floats, stride: int) -> Floats:
    """x is (crop, row, column, channel), and the kernel (row, column, channel, filter)."""
    size, _, _, filters = kernel.shape
    pad = (size // 2, size // 2)
    windows = sliding_window_view(np.pad(x, [(0, 0), pad, pad, (0, 0)]), (size, size), axis=(1, 2))
    windows = windows[:, ::stride, ::stride].transpose(0, 1, 2, 4, 5, 3)
    flat = kernel.reshape(-1, filters)
    return (windows.reshape(-1, len(flat)) @ flat).reshape(*windows.shape[:3], filters)


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    with files(__package__).joinpath("characters.npz").open("rb") as file, np.load(file) as stored:
        count = len(stored) // 2
        return [(stored[f"W{n}"].astype(np.float32), stored[f"b{n}"].astype(np.float32)) for n in range(count)]
