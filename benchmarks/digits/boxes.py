"""A printed box with ink in it, as a scanner or a phone sees it. Lengths are millimetres from the box's centre."""

import functools
import io

import numpy as np
from PIL import Image, ImageFilter

from qbank.scanning.characters import CROP

FINE = 3  # drawn at 12 pixels a millimetre, which is about 300 dpi, and then averaged
SCALE = 4 * FINE
HEIGHT, WIDTH = CROP[0] * FINE, CROP[1] * FINE
PAD = 12
X = (np.arange(WIDTH, dtype=np.float32) + 0.5 - WIDTH / 2) / SCALE
Y = (np.arange(HEIGHT, dtype=np.float32)[:, None] + 0.5 - HEIGHT / 2) / SCALE


@functools.cache
def _noise(grain: int) -> np.ndarray:
    coarse = np.random.default_rng(grain).standard_normal((1200 // grain, 1200 // grain), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((1200, 1200), Image.Resampling.BICUBIC))


def noise(grain: int, rng: np.random.Generator) -> np.ndarray:
    top, left = rng.integers(1200 - HEIGHT, size=2)
    return _noise(grain)[top : top + HEIGHT, left : left + WIDTH]


@functools.cache
def _nib(pixels: float) -> np.ndarray:
    y, x = np.mgrid[-6:7, -6:7]
    return (y * (WIDTH + 2 * PAD) + x)[np.hypot(x - 0.25, y - 0.25) <= max(pixels / 2, 0.8)]


def inked(points: np.ndarray, width: float) -> np.ndarray:
    """1 where a round nib of this width touches the paper, and 0 elsewhere."""
    x = (points[:, 0] * SCALE + WIDTH / 2 + PAD).clip(6, WIDTH + 2 * PAD - 7).astype(int)
    y = (points[:, 1] * SCALE + HEIGHT / 2 + PAD).clip(6, HEIGHT + 2 * PAD - 7).astype(int)
    paper = np.zeros((HEIGHT + 2 * PAD, WIDTH + 2 * PAD), np.float32)
    paper.ravel()[(y * (WIDTH + 2 * PAD) + x)[:, None] + _nib(round(width * SCALE * 2) / 2)] = 1
    return paper[PAD:-PAD, PAD:-PAD]


def outline(gap: float, rng: np.random.Generator) -> np.ndarray:
    """The darkness of the box's outline and its neighbours', a little out of place."""
    dx, dy = rng.normal(0, 0.25, 2).clip(-0.65, 0.65).tolist()
    tilt, half = rng.normal(0, 0.012), rng.uniform(0.04, 0.15)
    x, y = abs(X - dx + tilt * Y), abs(Y - dy - tilt * X)
    across, down = rng.normal(3, 0.06), rng.normal(4, 0.06)
    distance = abs(np.maximum(x - across, y - down))
    if rng.random() < 0.85:
        side = (X > -9, X > -9, X > 0, X < 0)[rng.integers(4)]
        distance = np.where(side, np.minimum(distance, abs(np.maximum(across + gap - x, y - down))), distance)
    if rng.random() < 0.2:
        distance = np.minimum(distance, abs(np.maximum(x - across, down + rng.uniform(0, 1) - y)))
    return ((half - distance) * SCALE + 0.5).clip(0, 1) * (rng.uniform(0.15, 1) if rng.random() < 0.92 else 0)


def specks(rng: np.random.Generator) -> np.ndarray:
    return inked(rng.uniform((-4, -5), (4, 5), (rng.geometric(0.25), 2)), rng.uniform(0.1, 0.3)) * rng.uniform(0.3, 1)


def seen(darkness: np.ndarray, tone: float, rng: np.random.Generator) -> np.ndarray:
    """The crop that the reader gets of paper this dark. `tone` is the darkness of the writing on it."""
    one_bit = rng.random() < 0.17
    blur = rng.uniform(0.02, 0.07) if one_bit or rng.random() < 0.5 else rng.uniform(0.07, 0.18 + 0.15 * tone)
    image = Image.fromarray((255 * (1 - darkness.clip(0, 1))).astype(np.uint8))
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(blur * SCALE)), np.float32)
    grey = grey * rng.uniform(0.92, 1.02) + noise(60, rng) * rng.uniform(0, 5)
    grey += noise(int(rng.integers(1, 4)), rng) * rng.uniform(0, 3) ** 2
    image = Image.fromarray(grey.clip(0, 255).astype(np.uint8))
    if one_bit and rng.random() < 0.25:
        image = image.convert("1").convert("L")  # dithered
    elif one_bit:
        image = Image.fromarray((grey > min(215, 245 * (1 - tone * rng.uniform(0.35, 0.75)))).astype(np.uint8) * 255)
    elif rng.random() < 0.4:
        stored = io.BytesIO()
        image.reduce(int(rng.integers(1, 3))).save(stored, "JPEG", quality=int(rng.integers(20, 80)))
        image = Image.open(stored)
    resampling = Image.Resampling.BOX if rng.random() < 0.6 else Image.Resampling.BILINEAR
    return np.asarray(image.resize(CROP[::-1], resampling))
