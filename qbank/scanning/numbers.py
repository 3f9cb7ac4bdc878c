"""A number or an id, from the characters in its boxes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from qbank.exams.answer_sheets import SheetBox
from qbank.scanning.characters import BLANK, CHARACTERS, CROSSED, MARGIN, MINUS, OTHER, PLUS, SURE, probabilities
from qbank.scanning.straightening import Grey

SURE_OF_ID = 0.98  # no key can catch a misread id
CLEAN, INKED = 16, 45  # darkness within a box, from 0 for the paper to 255
LIKELY = 0.4  # the least probability of a number. Up to SURE, the key may yet ask for a review
UNCLEAR = "The writing is unclear."


@dataclass(frozen=True)
class Character:
    text: str  # one of CHARACTERS
    probability: float


def characters_in(windows: Grey, boxes: Sequence[SheetBox]) -> list[Character]:
    """For all the boxes of a page, from the ink in each."""
    if not len(windows):
        return []
    inset = MARGIN + 4
    darkness = np.sort(windows[:, inset:-inset, inset:-inset].reshape(len(windows), -1), axis=1)[:, -6].astype(float)
    darkness -= np.quantile(darkness, 0.3)  # the grain of the paper: the spare boxes are mostly empty
    # A stroke along an outline leaves the middle clean, and makes the edge darker than the other boxes'.
    whole = windows[:, MARGIN - 1 : 1 - MARGIN, MARGIN + 2 : -MARGIN - 2].mean(axis=(1, 2))
    used = np.flatnonzero((darkness > CLEAN) | (whole > np.quantile(whole, 0.3) + 3))
    characters = [Character(BLANK, 1)] * len(windows)
    for place, p in zip(used.tolist(), probabilities(255 - windows[used]), strict=True):
        text, probability = CHARACTERS[p.argmax()], float(p.max())
        if text == BLANK and darkness[place] > INKED and _fills(windows[place], inset):
            probability = min(probability, 0.5)
        elif boxes[place].sign and text in (BLANK, PLUS):
            probability = float(p[CHARACTERS.index(BLANK)] + p[CHARACTERS.index(PLUS)])
        characters[place] = Character(text, probability)
    return characters


def _fills(window: Grey, inset: int) -> bool:
    """Whether the ink is in the middle, and so is not the tail of a neighbour's stroke."""
    return bool(np.count_nonzero(window[inset:-inset, inset + 3 : -inset - 3] > INKED) >= 8)


def read_number(boxes: Sequence[SheetBox], characters: Sequence[Character]) -> tuple[str | None, str, float]:
    """The likeliest number in one entry's boxes, any doubt about it, and its probability."""
    first, spare = (
        [(box, each) for box, each in zip(boxes, characters, strict=True) if box.spare == wanted]
        for wanted in (False, True)
    )
    corrected = any(each.text != BLANK for _, each in spare)
    text, doubt = _number(spare if corrected else first)
    sure = prod(each.probability for _, each in (spare if corrected else first + spare))
    return text, doubt or UNCLEAR * (sure < (LIKELY if text else SURE)), sure


def _number(boxes: Sequence[tuple[SheetBox, Character]]) -> tuple[str | None, str]:
    sign = next((each.text for box, each in boxes if box.sign), BLANK)
    digits = {box.power: each.text for box, each in boxes if box.power is not None and each.text != BLANK}
    if CROSSED in (sign, *digits.values()):
        return None, "Something is crossed out."
    if sign not in (BLANK, MINUS, PLUS) or not all(map(str.isdigit, digits.values())):
        return None, UNCLEAR if OTHER in (sign, *digits.values()) else "A digit or a sign is in the wrong box."
    if not digits:
        return ("", "") if sign == BLANK else (None, "There is a sign and no digit.")
    powers = range(max(*digits, -1), min(*digits, 0) - 1, -1)
    whole = "".join(digits.get(power, "0") for power in powers if power >= 0).lstrip("0") or "0"
    fraction = "".join(digits.get(power, "0") for power in powers if power < 0)
    text = "-" * (sign == MINUS and set(digits.values()) != {"0"}) + whole + f".{fraction}" * bool(fraction)
    return text, "A box between a digit and the point is empty." * (len(digits) < len(powers))


def read_id(characters: Sequence[Character]) -> tuple[str | None, str]:
    text = "".join(each.text or " " for each in characters).strip()
    if not text:
        return "", "There is no id."
    if not all(each.text.isdigit() or each.text == BLANK for each in characters):
        return None, "The id is not all digits."
    if " " in text:
        return text.replace(" ", ""), "A box within the id is empty."
    return text, UNCLEAR * (prod(each.probability for each in characters) < SURE_OF_ID)
