"""Labelled crops: what people put in a box, where, and with which pen."""

from pathlib import Path

import boxes
import glyphs
import numpy as np
import strokes

from qbank.scanning.characters import BLANK, CHARACTERS, CROSSED, MINUS, OTHER, PLUS

DIGITS = "0123456789"
SHARES = dict.fromkeys(DIGITS, 0.07) | {"1": 0.1, "2": 0.08}  # these two are written in the most ways
SHARES |= {BLANK: 0.055, MINUS: 0.045, PLUS: 0.02, CROSSED: 0.06, OTHER: 0.08}


class Writer:
    def __init__(self, images: np.ndarray, labels: np.ndarray, fonts: Path, rng: np.random.Generator):
        self.rng = rng
        self.images = images
        self.of_digit = {digit: np.flatnonzero(labels == int(digit)) for digit in DIGITS}
        self.centre_lines = [glyphs.traced(image, thin=True) for image in images]
        self.typefaces = glyphs.from_fonts(fonts, DIGITS + "+" + glyphs.LETTERS, thin=False)
        self.lettering = glyphs.from_fonts(fonts, DIGITS + glyphs.LETTERS, thin=True)

    def one_of(self, things):
        return things[self.rng.integers(len(things))]

    def bent(self, glyph: np.ndarray) -> np.ndarray:
        """The glyph in another hand: warped, widened, slanted and turned."""
        rng = self.rng
        glyph = glyph + np.sin(glyph @ rng.normal(0, 3, (2, 2)) + rng.uniform(0, 7, 2)) @ rng.normal(0, 0.025, (2, 2))
        glyph = glyph @ np.array([[rng.lognormal(0.02, 0.19), 0], [rng.normal(-0.03, 0.13), 1]])
        return strokes.centred(strokes.turned(glyph, rng.normal(0, 0.06)))

    def digit(self, digit: str | None = None) -> np.ndarray:
        digit, source = digit or self.one_of(DIGITS), self.rng.random()
        if source < 0.58:
            return self.bent(self.centre_lines[self.one_of(self.of_digit[digit])])
        return self.bent(strokes.written(digit, self.rng) if source < 0.94 else self.one_of(self.lettering[digit]))

    def placed(self, glyph: np.ndarray, size: float) -> np.ndarray:
        """The glyph at this size, narrowed to fit as people do, and anywhere that leaves most of it in the box."""
        glyph = glyph * size
        width, height = np.ptp(glyph[:, 0]), np.ptp(glyph[:, 1])
        squeeze = min(1, self.rng.uniform(4.5, 7) / max(width, 0.1))
        room = (np.array([3 - width * squeeze / 2, 4 - height / 2]) + 0.6).clip(0.6, (2.4, 3))
        return glyph * [squeeze, 1] + self.rng.normal(0, 0.4, 2).clip(-1, 1) * room

    def size(self) -> float:
        return self.rng.triangular(2.4, 5.5, 9)

    def crossed(self) -> np.ndarray:
        rng, size, digit = self.rng, self.rng.uniform(3.5, 7.5), self.one_of(DIGITS)
        under = self.placed(self.digit(digit), size)
        kind = rng.integers(6)
        if kind == 5 and digit not in "017":  # one line through these makes a slashed 0, a plus or a crossed 7
            angle = rng.normal(0, 0.15) if rng.random() < 0.5 else self.one_of([-1, -1, 1]) * rng.uniform(0.5, 1.1)
            return np.concatenate([under, strokes.line(angle, rng) * size * rng.uniform(1.15, 1.7) + under.mean(0)])
        draw = (strokes.cross, strokes.cross, strokes.scribble, strokes.scribble, strokes.hatching, strokes.cross)[kind]
        over = draw(rng) * size * rng.uniform(0.9, 1.5) + under.mean(0) + rng.normal(0, 0.3, 2)
        if rng.random() < 0.15:
            under = self.placed(strokes.written(MINUS, rng), 3.5)
        return over if rng.random() < 0.15 else np.concatenate([under, over])

    def other(self) -> np.ndarray:
        rng, kind = self.rng, self.rng.random()
        if kind < 0.33:
            return self.placed(self.bent(self.one_of(self.lettering[self.one_of(glyphs.LETTERS)])), self.size())
        if kind < 0.63:  # two characters side by side
            first = self.digit() if rng.random() < 0.75 else strokes.written(MINUS, rng) * rng.uniform(0.35, 0.5)
            second = self.digit()
            step = first[:, 0].max() - second[:, 0].min() + rng.uniform(0.08, 0.3)
            pair = np.concatenate([first, second + np.array([step, rng.normal(0, 0.07)])])
            return self.placed(strokes.centred(pair), rng.uniform(4.5, 8))
        if kind < 0.76:  # one digit written over another
            first, second = rng.choice(list("023456789"), 2, replace=False)
            pair = np.concatenate([self.digit(first), self.digit(second) + rng.normal(0, 0.08, 2)])
            return self.placed(pair, rng.uniform(4, 7.5))
        if kind < 0.87:
            return strokes.point(rng) + rng.uniform((-2, -0.5), (2, 3))
        return self.placed(strokes.junk(rng), rng.uniform(3.5, 7))

    def writing(self, character: str, width: float) -> np.ndarray:
        """Where the ink of this character is."""
        rng, source, size = self.rng, self.rng.random(), self.size()
        if character == BLANK:
            return np.zeros((boxes.HEIGHT, boxes.WIDTH), np.float32)
        if character in (CROSSED, OTHER):
            if character == OTHER and source < 0.05:
                letter = self.one_of(self.typefaces[self.one_of(glyphs.LETTERS)])
                return boxes.inked(self.placed(letter, rng.uniform(2.2, 5)), 0)
            return boxes.inked(self.crossed() if character == CROSSED else self.other(), width)
        if character == MINUS:
            if source < 0.1:  # a typed hyphen
                return boxes.inked(self.placed(strokes.curve([[-0.5, 0], [0.5, 0]]), rng.uniform(0.8, 2)), 0.3)
            dash = strokes.turned(strokes.written(MINUS, rng), rng.normal(-0.03, 0.13))
            return boxes.inked(self.placed(dash, rng.uniform(1.4, 6.5)), width)
        if source < 0.07:
            return boxes.inked(self.placed(self.one_of(self.typefaces[character]), rng.uniform(2, 6)), 0)
        if character == PLUS:
            return boxes.inked(self.placed(self.bent(strokes.written(PLUS, rng)), rng.uniform(2, 6)), width)
        if source < 0.27:
            whole = glyphs.traced(self.images[self.one_of(self.of_digit[character])], thin=False)
            return boxes.inked(self.placed(self.bent(whole), size), 0)
        return boxes.inked(self.placed(self.digit(character), size), min(width, size / 7))

    def neighbours(self, gap: float) -> np.ndarray:
        """Ink from the boxes around, and the printed point between two."""
        rng, marks = self.rng, [np.array([[20.0, 20.0]])]
        for side in (-1, 1):
            if rng.random() < 0.55:
                glyph = (self.digit() if rng.random() < 0.85 else strokes.written(MINUS, rng) * 0.7) * rng.uniform(4, 8)
                nearest = max(2.1, 3.3 + gap / 2 + rng.normal(0, 0.6))
                marks.append(glyph + np.array([side * (nearest - (side * glyph[:, 0]).min()), rng.normal(0, 0.8)]))
            if rng.random() < 0.1:
                glyph = self.digit() * 6
                marks.append(glyph + np.array([rng.normal(0, 1.5), side * (3 + rng.uniform(3.5, 5))]))
            if rng.random() < 0.08:
                marks.append(strokes.point(rng) * 1.3 + np.array([side * rng.uniform(3.6, 4.4), rng.uniform(2, 4)]))
        return np.concatenate(marks)

    def crop(self, character: str) -> np.ndarray:
        rng = self.rng
        pencil, width, gap = rng.random() < 0.4, rng.triangular(0.17, 0.35, 0.9), max(0, rng.uniform(-0.7, 2))
        tone = rng.uniform(0.24, 0.65) if pencil else rng.uniform(0.55, 1)
        pressure = 1 + boxes.noise(20, rng) * rng.uniform(0, 0.22) + boxes.noise(2, rng) * (0.22 if pencil else 0.07)
        ink = np.maximum(self.writing(character, width), boxes.inked(self.neighbours(gap), width)) * tone
        if rng.random() < (0.35 if character == BLANK else 0.15):  # what an eraser leaves
            ghost = boxes.inked(self.placed(self.digit(), self.size()), width + rng.uniform(0, 0.4))
            ink = np.maximum(
                ink, ghost * (rng.uniform(0.02, 0.1) if character == BLANK else tone * rng.uniform(0, 0.3))
            )
        if rng.random() < 0.2:
            ink = np.maximum(ink, boxes.specks(rng))
        return boxes.seen(1 - (1 - ink * pressure) * (1 - boxes.outline(gap, rng)), tone, rng)

    def crops(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        labels = self.rng.choice(len(CHARACTERS), count, p=[SHARES[character] for character in CHARACTERS])
        return np.stack([self.crop(CHARACTERS[label]) for label in labels]), labels
