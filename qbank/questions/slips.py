"""Telling a named mistake from a slip of plain arithmetic."""

from decimal import Decimal

from qbank.core.numbers import Vector, decimals, unit
from qbank.maths.work import Values
from qbank.questions.question import Part

LAST_DIGIT = 2  # how far a slip of the pen moves it


def is_class(part: Part, key: Vector) -> bool:
    """Whether the answer is picked from a few values, such as a gate's name or a step's output, and not computed."""
    return bool(part.names) or (part.whole and all(abs(value) <= LAST_DIGIT for value in key))


def last_digit_off(value: Decimal, key: Decimal, tolerance: Decimal) -> bool:
    """Whether the two differ by no more than 2 in the last digit, as 0.9 and 1 do."""
    if not tolerance and abs(value - key) > LAST_DIGIT:
        return False  # most are far off, and counting decimals is slow
    digit = tolerance or unit(max(decimals(value), decimals(key)))
    return abs(value - key) <= LAST_DIGIT * digit + tolerance


def like_arithmetic(part: Part, values: Vector, key: Vector, places: int) -> bool:
    """Whether one number is wrong, and only in its last digit."""
    if part.conditions or is_class(part, key) or len(values) != len(key):
        return False
    wrong = [
        each for each in zip(values, key, part.tolerances(key, places), strict=True) if abs(each[0] - each[1]) > each[2]
    ]
    return len(wrong) == 1 and last_digit_off(*wrong[0])


def starts_like_arithmetic(parts: tuple[Part, ...], answer: Values, key: Values, places: int) -> bool:
    """The same, of the first part that is wrong. A student would carry that slip into the rest."""
    wrong = (part for part in parts if not part.accepts(answer[part.name], key[part.name], places))
    first = next(wrong, None)
    return first is not None and like_arithmetic(first, answer[first.name], key[first.name], places)
