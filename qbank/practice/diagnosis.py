"""What a tutor says of a wrong answer: which entries, and why. templates/html/practice/marking.js keeps in step."""

from decimal import ROUND_DOWN, Decimal
from fractions import Fraction
from math import floor

from msgspec.structs import replace

from qbank.content.language import _, in_turn
from qbank.core.numbers import Vector, decimals, unit
from qbank.marking.verdict import Verdict, explanation, tick_remarks
from qbank.practice import sentences
from qbank.questions.fields import AnswerField
from qbank.questions.question import Question
from qbank.questions.ticks import share_earned


def diagnosis(question: Question, field: AnswerField, values: Vector, verdict: Verdict, carried: bool = False) -> str:
    if field.ticked:
        per_cent = floor(100 * share_earned(field.rule, field.key, values) + Fraction(1, 2))  # as Math.round does
        share = f"{per_cent}%".replace("-", "−")
        return "\n".join((*tick_remarks(question, field, values), _(sentences.EARNS, share=share)))
    wrong = wrong_entries(field, values)
    short = bool(wrong) and all(_has_too_few_places(values[at], field.key[at]) for at in wrong)
    if carried:
        why = _(sentences.CARRIED)
    elif short and not verdict.slips:
        why = sentences.too_few_places(question.places)
    else:
        why = explanation(question, replace(verdict, near=verdict.near or short))
    return f"{_which(field, wrong)} {why}".strip()


def wrong_entries(field: AnswerField, values: Vector) -> list[int]:
    """From 0. Where many answers are right, no one entry is to blame."""
    if field.kind != "numbers" or field.part is None or field.part.conditions:
        return []
    entries = zip(values, field.key, field.tolerances, strict=True)
    return [at for at, (value, key, tolerance) in enumerate(entries) if abs(value - key) > tolerance]


def _has_too_few_places(value: Decimal, key: Decimal) -> bool:
    """Whether it is the key, rounded or cut short. A lone digit such as 1 for 0.9 is too like a guess."""
    places = max(decimals(value), int(abs(key) < 10))
    if not value or places >= decimals(key):
        return False
    return 2 * abs(value - key) <= unit(places) or (places > 1 and value == key.quantize(unit(places), ROUND_DOWN))


def _which(field: AnswerField, wrong: list[int]) -> str:
    if field.size == 1 or not wrong:
        return ""
    if len(wrong) == field.size:
        return _(sentences.ALL_WRONG)
    if field.rows == 1 or field.columns == 1:
        listed = ", ".join(str(at + field.counted_from) for at in wrong)
        return _(sentences.SOME_WRONG, entries=listed) if wrong[1:] else _(sentences.ENTRY_WRONG, entry=listed)
    cells = [field.row_and_column(at) for at in wrong]
    if wrong[1:]:
        return _(sentences.SOME_WRONG, entries=in_turn(_(sentences.CELL, **cell) for cell in cells))
    return _(sentences.CELL_WRONG, **cells[0])
