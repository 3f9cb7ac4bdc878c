"""Generated handwriting. A glyph is an array of points (x, y) that the pen passes through, with y downwards."""

import functools

import numpy as np

# Each stroke is a smooth curve through its points; "|" lifts the pen or turns a corner. A digit is 10 high.
FORMS = {
    "0": [
        "3,0 0.6,2 0,6 2,10 5,8.5 6,4 4.5,0.4 2.5,0.3",
        "3.5,0 1,1.5 0,6 2.5,10 5.5,7.5 6,3 4.6,0.8",
        "4,1 2,0 0,4 1,9 4,9.6 6,5 4.5,1 1,1.6",
        "3,0 0.6,2 0,6 2,10 5,8.5 6,4 4.5,0.4 2.5,0.3 | 5.2,1 0.8,9",
    ],
    "1": [
        "3,0 3,5 3,10",
        "1.4,1.8 3,0 | 3,0 3,10",
        "0,4 1.8,2.2 3.4,0 | 3.4,0 3.2,10",
        "-0.5,6 2,3 3.8,0 | 3.8,0 3.8,10",
        "1,2.2 3,0 | 3,0 3,10 | 0.5,10 5.5,10",
        "0,3.5 3,0 | 3,0 3,10 | 0,10 6,9.8",
        "-2,8 1,4.6 3.6,0 | 3.6,0 4,5 4.8,10",
        "-2,5 0.8,3.6 3.8,0 | 3.8,0 3.6,5 3.6,10",
        "-1,4.6 1.6,2.6 4,0 | 4,0 3,10",
        "-0.5,4.4 1.8,2.4 3.6,0 | 3.6,0 3.2,9.6 | -0.5,10 7,9.6",
        "1,2.4 3.4,0 | 3.4,0 3,9.6 | 3,9.6 0.6,10 | 0.6,10 6.6,9.6",
        "3,0 3,10 | 0.4,10 5.8,10",
    ],
    "2": [
        "0.3,2.2 2.8,0 5.4,2 4,5.7 0,10 | 0,10 6.2,10",
        "0.5,1.8 3,0 5.2,2.8 3.8,7.8 1.2,10 0,8.7 1.6,7.3 4,8.8 6.4,10",
        "0.5,0.8 3.5,0 4.8,1.8 0,9.5 | 0,9.5 3,9.3 7,9.6",
        "1.6,3.4 0.5,1.8 3,0 5.2,2.4 3.4,6.6 0,10 | 0,10 2,9 4.4,10 6.4,9.2",
        "3,3.4 0.8,3 1,0.8 3.6,0 5,2.4 3,7 0.4,9.8 | 0.4,9.8 3,9.4 6.6,10",
        "1,1.6 3,0 4.4,2 2.6,6.4 0.4,8.8 1.6,10 6.6,9.4",
        "1,1 3.6,0 5.4,3.4 4,8.4 1.4,10 0,8 2,6.2 5,7.4 7.4,9",
        "0.6,0.4 5,0.2 | 5,0.2 0.4,9.8 | 0.4,9.8 6.4,9.6",
    ],
    "3": [
        "0.4,1.3 3,0 5.2,1.8 4,4 2.2,4.7 | 2.2,4.7 5,5.6 5.6,8 3,10 0,8.8",
        "0.4,0 5.4,0 | 5.4,0 2,4.2 | 2,4.2 5,5 5.6,8 3,10 0,9",
        "1,0.4 4,0 4.8,1.6 1.5,4.4 | 1.5,4.4 5,5.2 5,8 0.6,10",
    ],
    "4": [
        "4.6,0 0,6.8 | 0,6.8 6.6,6.8 | 4.6,0 4.6,10",
        "0.8,0 0.3,5.2 | 0.3,5.2 6,5.2 | 5,0 5,10",
        "2.8,0 0,6.6 | 0,6.6 6.5,6.6 | 4.2,3.6 4,10",
        "0.6,0 0.3,3.8 2.2,5.2 5,4 | 5.2,0 4.8,10",
        "3.4,0 1.2,4 0.2,7 2,7.6 6.6,7.2 | 4,5.2 3.8,10",
    ],
    "5": [
        "5.6,0 1,0 | 1,0 0.6,4.4 | 0.6,4.4 3.4,3.8 5.7,6.4 3.8,9.7 0,9",
        "1.2,0.4 0.8,4.4 | 0.8,4.4 4,4.6 5,7.4 3,10 0,9 | 1.8,0.7 6.8,0",
        "6,0 1.4,0.6 | 1.4,0.6 1,3.4 4.2,5.4 4.6,8.4 2.4,10 0,9",
        "1.8,0.6 1.4,3.6 | 1.4,3.6 4,5.4 4,8.8 1.8,10 0,8.6 | 1.8,1.2 7.6,0",
    ],
    "6": [
        "4.8,0 1.6,2 0,6.6 2.4,10 5.4,8.2 4.6,5.2 2,5.2 0.2,7",
        "3.4,0 1,3.6 0.2,8 2.6,10 5.4,7.8 4.4,5.8 2.4,7 1.8,9.8",
        "5.2,1.2 3.2,0 0.6,2.6 0.2,7.6 3,10 5.7,7.4 3.6,4.5 0.3,6",
    ],
    "7": [
        "0,0 6,0 | 6,0 2,10",
        "0,0 6,0 | 6,0 2.4,10 | 1.4,5.2 6.6,5",
        "0,0.4 2.6,0.4 5.2,0 | 5.2,0 4.4,5 3.4,10 | 1.6,5.4 7,5",
        "0,2.4 0.2,0 | 0.2,0 6,0 | 6,0 3.8,5 3,10",
        "0,2 0.2,0 | 0.2,0 6,0 | 6,0 2.8,10 | 2,5.4 6.6,5.2",
    ],
    "8": [
        "5,1.4 3,0 0.7,1.8 3,4.8 5.5,7.8 3,10 0.4,8 3,4.8 5,1.4",
        "3,0 0.8,2.2 3,4.5 5.2,2.2 3,0 | 3,4.5 0.2,7.2 3,10 5.8,7.2 3,4.5",
        "4,0.2 1.6,0.3 0.8,2.4 4.4,6.8 3.6,9.8 0.8,9 2,5.6 6,0.8",
    ],
    "9": [
        "5.3,1.2 3,0 0.2,2.2 1.8,4.8 4.4,3.8 5.3,1.2 | 5.3,1.2 5,10",
        "5.4,1.4 3,0 0.3,2.4 2.2,5 5.5,3.4 | 5.4,1.4 5.5,6 3.8,9.7 0.5,9",
        "5,0.4 2,0.3 0.2,3 2.2,4.4 5.4,1.4 | 5.4,1.4 2.8,10",
        "5,1 2.8,0 0.5,2.2 2,4.4 5,2 | 5,2 5.2,6.6 3.4,9.8 -0.5,9.6",
    ],
    "-": ["0,0 5,0 10,0", "0,0.3 5,-0.2 10,0", "0,-0.5 0.6,0 10,0"],
    "+": ["0,5 10,5 | 5,0 5,10", "1,5 9,5 | 5,0 5,10", "0,4.5 10,4.5 | 4.5,1 4.5,9"],
}


@functools.cache
def _blend(count: int) -> np.ndarray:
    """The weights of a Catmull-Rom curve: a row for each point on it, a column for each point that guides it."""
    t = np.linspace(0, 1, 150 // (count - 1) + 20)[:, None]
    guides = np.eye(count)[[0, *range(count), count - 1]]
    pieces = []
    for a, b, c, d in zip(guides, guides[1:], guides[2:], guides[3:], strict=False):
        pieces.append(b + t * (c - a) / 2 + t**2 * (2 * a - 5 * b + 4 * c - d) / 2 + t**3 * (3 * (b - c) + d - a) / 2)
    return np.concatenate(pieces)


def curve(points) -> np.ndarray:
    return _blend(len(points)) @ np.asarray(points)


def centred(glyph: np.ndarray) -> np.ndarray:
    """The glyph about the origin, with its longer side 1."""
    x, y = glyph.T
    low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
    return (glyph - (low + high) / 2) / max((high - low).max(), 1e-6)


def written(character: str, rng: np.random.Generator) -> np.ndarray:
    forms = FORMS[character]
    strokes = [stroke.split() for stroke in forms[rng.integers(len(forms))].split("|")]
    shake = rng.uniform(0.1, 0.45)
    # A corner that two strokes share moves as one point.
    moved = {name: np.array(name.split(","), float) + rng.normal(0, shake, 2) for stroke in strokes for name in stroke}
    pieces = [curve([moved[name] for name in stroke]) + rng.normal(0, shake / 3, 2) for stroke in strokes]
    return centred(np.concatenate(pieces))


def turned(glyph: np.ndarray, angle: float) -> np.ndarray:
    return glyph @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def line(angle: float, rng: np.random.Generator) -> np.ndarray:
    return turned(curve(np.array([[-0.5, 0], [0, 0], [0.5, 0]]) + rng.normal(0, 0.03, (3, 2))), angle)


def cross(rng: np.random.Generator) -> np.ndarray:
    return np.concatenate([line(side * rng.uniform(0.65, 1.1), rng) for side in (-1, 1)])


def hatching(rng: np.random.Generator) -> np.ndarray:
    angle, gap = rng.uniform(-1.2, 1.2), rng.uniform(0.1, 0.2)
    count = rng.integers(2, 5)
    lines = [line(0, rng) + np.array([0, gap * (n - (count - 1) / 2)]) for n in range(count)]
    return turned(np.concatenate(lines), angle)


def scribble(rng: np.random.Generator) -> np.ndarray:
    count = rng.integers(6, 26)
    if rng.random() < 0.3:
        t = np.linspace(0, 1, 60 * count)
        turn = t * count * np.pi
        loops = np.stack([np.cos(turn) * (0.3 + 0.1 * np.sin(0.37 * turn)), 0.2 * np.sin(turn) + 0.6 * t - 0.3], axis=1)
        return turned(loops, rng.uniform(0, np.pi))
    ends = np.stack([0.4 * (-1.0) ** np.arange(count), np.linspace(-0.45, 0.45, count)], axis=1)
    ends += rng.normal(0, 0.05, ends.shape)
    return turned(np.linspace(ends[:-1], ends[1:], 80).reshape(-1, 2), rng.uniform(0, np.pi))


def junk(rng: np.random.Generator) -> np.ndarray:
    """A tick, a wave, an equals sign or a doodle."""
    match rng.integers(5):
        case 0:
            shape = np.concatenate([curve([[0, 6], [2.5, 10]]), curve([[2.5, 10], [5, 5], [rng.uniform(8, 11), 0]])])
        case 1:
            shape = curve([[x, 2 * (-1) ** x + rng.normal(0, 0.5)] for x in range(rng.integers(5, 8))])
        case 2:
            shape = np.concatenate([line(0, rng), line(0, rng) + np.array([0, rng.uniform(0.2, 0.55)])])
        case _:
            shape = curve(rng.random((rng.integers(7, 12), 2)))
    return centred(shape)


def point(rng: np.random.Generator) -> np.ndarray:
    """A point or a comma, in millimetres."""
    dot = rng.uniform(-1, 1, (30, 2)) * rng.uniform(0.15, 0.3)
    return (
        dot if rng.random() < 0.5 else curve(np.array([[0.1, -0.4], [0.1, 0.2], [-0.4, 0.8]]) * rng.uniform(0.7, 1.3))
    )
