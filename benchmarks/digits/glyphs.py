"""Glyphs from pictures: MNIST's digits and the characters of fonts."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize
from strokes import centred

# Letters such as O, l, S, g and Z are left out: in a box for a digit they are that digit.
LETTERS = "acdefhkmnpruvwACEFHKLMNPRUVWY?#%*"


def mnist(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    """The images and labels of "train" or "t10k", from the unpacked files as MNIST's authors published them."""
    images = np.fromfile(folder / f"{part}-images-idx3-ubyte", np.uint8, offset=16).reshape(-1, 28, 28)
    return images, np.fromfile(folder / f"{part}-labels-idx1-ubyte", np.uint8, offset=8)


def _points(inked: np.ndarray) -> np.ndarray:
    return centred(np.argwhere(inked)[:, ::-1]).astype(np.float32)


def traced(image: np.ndarray, *, thin: bool) -> np.ndarray:
    """The ink of a small picture; if thin, only its centre line, since MNIST's strokes are thicker than a pen's."""
    large = np.asarray(Image.fromarray(image).resize((84, 84), Image.Resampling.BICUBIC))
    inked = large > 0.45 * large.max()
    return _points(skeletonize(inked) if thin else inked)


def from_fonts(folder: Path, characters: str, *, thin: bool) -> dict[str, list[np.ndarray]]:
    found = {character: [] for character in characters}
    for path in sorted(folder.glob("*.[ot]tf")):
        font = ImageFont.truetype(path, 90)
        for character in characters:
            image = Image.new("L", (160, 160))
            ImageDraw.Draw(image).text((80, 80), character, 255, font, anchor="mm")
            inked = np.asarray(image) > 127
            if inked.any():
                found[character].append(_points(skeletonize(inked) if thin else inked))
    return found
