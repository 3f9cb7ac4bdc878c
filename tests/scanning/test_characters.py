"""The character reader, on boxes drawn here and not by the code that trained it."""

import io
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from scipy.signal import correlate
from scipy.special import softmax

from qbank.scanning.characters import BLANK, CHARACTERS, CROP, CROSSED, MINUS, OTHER, PLUS, SURE, probabilities

MM = 12  # pixels


def arc(x, y, across, down, start=0, end=360):
    return [(x + across * np.cos(t), y + down * np.sin(t)) for t in np.radians(np.linspace(start, end, 30))]


# Strokes in millimetres from the centre of the box, with y downwards.
HANDS = {
    "round 0": ("0", [arc(0, 0, 1.6, 2.7)]),
    "slashed 0": ("0", [arc(0, 0, 1.7, 2.7), [(1.2, -2.2), (-1.2, 2.2)]]),
    "plain 1": ("1", [[(0.2, -2.7), (-0.2, 2.7)]]),
    "continental 1": ("1", [[(-1.5, -0.2), (0.8, -2.7), (0.7, 2.7)]]),
    "1 with a base": ("1", [[(-1.1, -1.6), (0, -2.7), (0, 2.7)], [(-1.4, 2.7), (1.4, 2.7)]]),
    "plain 2": ("2", [[*arc(0, -1.3, 1.5, 1.4, 190, 390), (-1.6, 2.7), (1.8, 2.7)]]),
    "looped 2": ("2", [[*arc(-0.2, -1.3, 1.4, 1.4, 190, 360), *arc(-0.8, 1.9, 1, 0.8, 30, 300), (2, 2.7)]]),
    "3": ("3", [arc(0, -1.4, 1.4, 1.3, 210, 460), arc(0, 1.3, 1.6, 1.4, 260, 510)]),
    "closed 4": ("4", [[(0.9, 2.7), (0.9, -2.7), (-1.8, 1), (1.9, 1)]]),
    "open 4": ("4", [[(-1.3, -2.7), (-1.6, 0.3), (1.7, 0.3)], [(1.1, -2.6), (1, 2.7)]]),
    "5": ("5", [[(1.6, -2.7), (-1.1, -2.7), *arc(-0.1, 1, 1.7, 1.7, 230, 500)]]),
    "6": ("6", [arc(1, 1, 2.5, 3.7, 270, 180), arc(0, 1.2, 1.5, 1.5)]),
    "plain 7": ("7", [[(-1.7, -2.7), (1.7, -2.7), (-0.5, 2.7)]]),
    "crossed 7": ("7", [[(-1.7, -2.7), (1.5, -2.7), (-0.3, 2.7)], [(-0.9, 0.1), (1.9, 0.1)]]),
    "8": ("8", [arc(0, -1.5, 1.2, 1.2), arc(0, 1.2, 1.5, 1.5)]),
    "straight 9": ("9", [arc(0, -1.4, 1.4, 1.3), [(1.4, -1.6), (1.3, 2.7)]]),
    "long dash": (MINUS, [[(-2.2, 0.2), (2.2, -0.1)]]),
    "short dash": (MINUS, [[(-0.9, 0), (0.9, 0)]]),
    "plus": (PLUS, [[(-1.7, 0), (1.7, 0)], [(0, -1.7), (0, 1.7)]]),
    "nothing": (BLANK, []),
}
CROSS = [[(-2.6, -3.2), (2.6, 3.2)], [(2.6, -3.2), (-2.6, 3.2)]]
SCRIBBLE = [[(2.3 * (-1) ** n, n / 2 - 3) for n in range(13)]]


def draw(page, strokes, grey=30, width=0.4, scale=1, shift=(0, 0)):
    for stroke in strokes:
        points = (np.array(stroke) * scale + shift + (4, 5)) * MM
        ImageDraw.Draw(page).line(points.ravel().tolist(), grey, round(width * MM), joint="curve")
    return page


def box(shift=(0, 0), grey=140):
    outline = [[(-3, -4), (3, -4), (3, 4), (-3, 4), (-3, -4)]]
    return draw(Image.new("L", (8 * MM, 10 * MM), 250), outline, grey, width=0.17, shift=shift)


def jpeg(page):
    stored = io.BytesIO()
    page.reduce(2).save(stored, "JPEG", quality=25)
    return Image.open(stored)


def speckled(page):
    for x, y in [(20, 30), (70, 25), (30, 95), (72, 80)]:
        page.paste(60, (x, y, x + 2, y + 2))
    return page


def read(page):
    (p,) = probabilities(np.asarray(page.resize(CROP[::-1], Image.Resampling.BOX))[None])
    return CHARACTERS[p.argmax()], p.max()


CONDITIONS = {
    "pen": lambda strokes: draw(box(), strokes),
    "pale pencil": lambda strokes: draw(box(), strokes, grey=170),
    "fine pen": lambda strokes: draw(box(), strokes, width=0.17),
    "felt pen": lambda strokes: draw(box(), strokes, width=0.8),
    "small and off centre": lambda strokes: draw(box(), strokes, width=0.3, scale=0.65, shift=(-1, 1.4)),
    "overflowing": lambda strokes: draw(box(), strokes, scale=1.5, shift=(0.3, 0.4)),
    "black outline out of place": lambda strokes: draw(box((0.5, -0.5), grey=0), strokes),
    "no outline": lambda strokes: draw(box(grey=250), strokes),
    "neighbour": lambda strokes: draw(draw(box(), [arc(-4.5, 0, 1.8, 2.8)]), strokes),
    "blur": lambda strokes: draw(box(), strokes).filter(ImageFilter.GaussianBlur(0.25 * MM)),
    "JPEG": lambda strokes: jpeg(draw(box(), strokes)),
    "one bit": lambda strokes: draw(box(), strokes).point(lambda grey: 255 * (grey > 150)),
    "dither": lambda strokes: draw(box(), strokes).convert("1").convert("L"),
    "specks": lambda strokes: speckled(draw(box(), strokes)),
    "eraser ghost": lambda strokes: draw(draw(box(), HANDS["8"][1], grey=236, width=0.6), strokes),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_every_hand_is_read(condition):
    readings = {name: read(CONDITIONS[condition](strokes))[0] for name, (_, strokes) in HANDS.items()}
    assert readings == {name: character for name, (character, _) in HANDS.items()}


def test_clear_writing_needs_no_review():
    assert [name for name, (_, strokes) in HANDS.items() if read(draw(box(), strokes))[1] < SURE] == []


def typed(character, points):
    page = box()
    font = ImageFont.load_default(points * 25.4 / 72 * MM)  # Aileron, which the reader was not trained on
    ImageDraw.Draw(page).text((4 * MM, 5 * MM), character, 0, font, anchor="mm")
    return page


@pytest.mark.parametrize("points", [12, 14, 18])
def test_typed_digits_are_read(points):
    assert "".join(read(typed(character, points))[0] for character in "0123456789-") == "0123456789-"


@pytest.mark.parametrize("points", [10, 11])
def test_small_type_is_read_or_doubted(points):
    for character in "0123456789-":
        reading, sure = read(typed(character, points))
        assert reading == character or sure < SURE


@pytest.mark.parametrize("over", [CROSS, SCRIBBLE], ids=["cross", "scribble"])
def test_whatever_is_crossed_out_is_not_read(over):
    assert {read(draw(box(), strokes + over))[0] for _, strokes in HANDS.values()} <= {CROSSED, OTHER}
    assert read(draw(box(), HANDS["3"][1] + over))[0] == CROSSED


@pytest.mark.parametrize("first", ["plain 1", "plain 2", "open 4", "short dash"])
@pytest.mark.parametrize("second", ["round 0", "3", "5"])
def test_two_characters_in_one_box_are_not_read_as_one(first, second):
    page = draw(box(), HANDS[first][1], scale=0.7, shift=(-1.5, 0))
    assert read(draw(page, HANDS[second][1], scale=0.7, shift=(1.4, 0)))[0] == OTHER


@pytest.mark.parametrize(
    "strokes",
    [
        [[(-1.9, 2.6), (0, -2.6), (1.9, 2.6)], [(-1.2, 0.8), (1.2, 0.8)]],
        [[(-1.7, 2.6), (-1.7, -2.6), (1.7, 2.6), (1.7, -2.6)]],
        [arc(0, 2, 0.2, 0.2)],
        [[(0.2, 1.6), (0.2, 2.2), (-0.3, 3)]],
    ],
    ids=["A", "N", "point", "comma"],
)
def test_letters_and_points_are_other(strokes):
    assert read(draw(box(), strokes))[0] == OTHER


def plainly(crop):
    """The same network for one crop, a filter at a time, in double precision."""
    with files("qbank.scanning").joinpath("characters.npz").open("rb") as file:
        stored = {name: array.astype(float) for name, array in np.load(file).items()}
    ink = 255.0 - crop
    x = np.dstack([ink / 255, (ink / max(64, ink[8:32, 8:24].max())).clip(0, 1)])
    for n, stride in enumerate([2, 2, 1, 2]):
        W, b = stored[f"W{n}"], stored[f"b{n}"]
        padded = np.pad(x, [(len(W) // 2,) * 2] * 2 + [(0, 0)])
        maps = [correlate(padded, W[..., f], "valid", "direct")[::stride, ::stride] + b[f] for f in range(len(b))]
        x = np.dstack(maps).clip(0)
    return softmax((x.ravel() @ stored["W4"] + stored["b4"]).clip(0) @ stored["W5"] + stored["b5"])


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.sampled_from(list(HANDS)), st.integers(0, 240), st.integers(0, 2**32))
def test_the_network_agrees_with_a_plain_implementation(hand, grey, seed):
    crop = np.asarray(draw(box(), HANDS[hand][1], grey).reduce(3))
    crop = (crop + np.random.default_rng(seed).normal(0, 8, CROP)).clip(0, 255)
    np.testing.assert_allclose(probabilities(crop[None])[0], plainly(crop), rtol=1e-3, atol=1e-20)


def test_a_crop_reads_the_same_in_any_batch():
    crops = np.random.default_rng(1).integers(0, 256, (70, *CROP), np.uint8)
    alone = np.concatenate([probabilities(crop[None].astype(float)) for crop in crops])
    np.testing.assert_allclose(probabilities(crops), alone, atol=1e-4)
    assert probabilities(crops[:0]).shape == (0, len(CHARACTERS))


@pytest.mark.parametrize("grey", [0, 60, 120])
def test_a_box_that_is_dark_all_over_is_neither_a_number_nor_blank(grey):
    character, sure = read(Image.new("L", (8 * MM, 10 * MM), grey))
    assert character in (CROSSED, OTHER) or sure < SURE


def test_crops_of_another_shape_are_refused():
    with pytest.raises(ValueError, match=r"\(n, 40, 32\), not \(1, 32, 40\)"):
        probabilities(np.zeros((1, 32, 40)))
