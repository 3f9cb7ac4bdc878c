"""Errors against reviews, on handwriting that the reader was not trained on, put into simulated boxes.

python benchmarks/digits/evaluate.py COLLECTION.npz...

A collection holds `images` (n, rows, columns; 0 is paper and 255 ink) and `labels` (n; each one of CHARACTERS).
"""

import argparse
from pathlib import Path

import boxes
import numpy as np
from PIL import Image

from qbank.scanning.characters import BLANK, CHARACTERS, CROSSED, MINUS, OTHER, PLUS, probabilities

THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)
ANSWERS, LENGTH = 400_000, 4
UNKNOWN = 0.1  # the share of answers that are neither the key nor a known mistake
NOT_NUMBERS = [CHARACTERS.index(CROSSED), CHARACTERS.index(OTHER)]


def on_paper(image: np.ndarray, size: float, x: float, y: float) -> np.ndarray:
    """The picture's ink, with its longer side `size` millimetres and its centre at (x, y)."""
    ink = Image.fromarray(image)
    ink = ink.crop(ink.getbbox())
    scale = size * boxes.SCALE / max(ink.size)
    width, height = min(round(ink.width * scale), 6 * boxes.SCALE), round(ink.height * scale)
    paper = Image.new("L", (boxes.WIDTH, boxes.HEIGHT))
    corner = round((paper.width - width) / 2 + x * boxes.SCALE), round((paper.height - height) / 2 + y * boxes.SCALE)
    paper.paste(ink.resize((width, height), Image.Resampling.BICUBIC), corner)
    return (np.asarray(paper, np.float32) / image.max() * 2 - 0.5).clip(0, 1)


def boxed(image: np.ndarray, label: str, neighbour: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    size = rng.uniform(2, 5) if label in (MINUS, PLUS) else rng.uniform(3.5, 7.5)
    tone, gap = rng.uniform(0.3, 1), rng.uniform(0, 1.5)
    ink = on_paper(neighbour, 6, rng.choice([-1, 1]) * (6 + gap + rng.normal(0, 0.5)), 0)
    if label != BLANK:
        ink = np.maximum(ink, on_paper(image, size, rng.normal(0, 0.5), rng.normal(0, 0.6)))
    ink = ink * tone * (1 + 0.12 * boxes.noise(2, rng))
    if rng.random() < 0.1:
        ink = np.maximum(ink, boxes.specks(rng))
    return boxes.seen(1 - (1 - ink) * (1 - boxes.outline(gap, rng)), tone, rng)


def read(path: Path, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The crops, their probabilities and their true classes, with 500 blank boxes added."""
    with np.load(path) as collection:
        images, labels = collection["images"], [*collection["labels"], *[BLANK] * 500]
    crops = np.stack([boxed(images[n % len(images)], label, rng.choice(images), rng) for n, label in enumerate(labels)])
    return crops, probabilities(crops), np.array([CHARACTERS.index(label) for label in labels])


def report_characters(p: np.ndarray, truth: np.ndarray) -> None:
    best, sure = p.argmax(1), p.max(1)
    groups = {"digits": truth < 10} | {c or "blank": truth == CHARACTERS.index(c) for c in (MINUS, PLUS, BLANK, OTHER)}
    for name, group in groups.items():
        if group.any():
            wrong = np.mean(best[group] != truth[group])
            print(f"  {name}: {group.sum()}, misread {wrong:.2%}, expected by the reader {1 - sure[group].mean():.2%}")


def report_answers(p: np.ndarray, truth: np.ndarray, rng: np.random.Generator) -> None:
    """Answers of four characters, of which a third start with a minus where the collection has any.

    Alone, the reader is silently wrong whenever it is sure of a misreading. With the key, a misreading passes only if
    it equals the key or one of five known mistakes. Those values are made hard: around what the student wrote, one has
    a different sign or first digit, one a different last digit, and the rest are unrelated.
    """
    minus = np.flatnonzero(truth == CHARACTERS.index(MINUS))
    drawn = rng.choice(np.flatnonzero(truth < 10), (ANSWERS, LENGTH))
    if len(minus):
        drawn[::3, 0] = rng.choice(minus, len(drawn[::3]))
    written, reading, sure = truth[drawn], p.argmax(1)[drawn], p.max(1)[drawn].prod(1)
    known = rng.integers(10, size=(6, ANSWERS, LENGTH), dtype=np.int8)
    known[:2] = written
    known[0, :, 0] = np.where(written[:, 0] < 10, (written[:, 0] + rng.integers(1, 10, ANSWERS)) % 10, 10)
    known[1, :, -1] = (written[:, -1] + rng.integers(1, 10, ANSWERS)) % 10
    foreseen = rng.random(ANSWERS) >= UNKNOWN
    known[2, foreseen] = written[foreseen]
    expected, wrong = (known == reading).all(2).any(0), (reading != written).any(1)
    print("  threshold | alone: wrong, reviewed | with the key: wrong, reviewed")
    for threshold in THRESHOLDS:
        alone = (sure >= threshold) & ~np.isin(reading, NOT_NUMBERS).any(1)
        cells = [f"{np.mean(passed & wrong):7.3%} {1 - passed.mean():6.1%}" for passed in (alone, alone & expected)]
        print(f"  {threshold:9} | {cells[0]:>22} | {cells[1]:>29}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", type=Path, nargs="+")
    for path in parser.parse_args().collections:
        rng = np.random.default_rng(1)
        _, p, truth = read(path, rng)
        print(path.stem)
        report_characters(p, truth)
        report_answers(p, truth, rng)


if __name__ == "__main__":
    main()
