"""The verdict on one answer. Grading, `solve --check` and the drills all get theirs here."""

from msgspec import Struct

from qbank.numbers import Vector
from qbank.questions.question import Part, Question, Slip


class Verdict(Struct, frozen=True, gc=False):
    right: bool
    slips: tuple[Slip, ...] = ()  # every known mistake that gives this answer, the commonest first
    failure: str = ""  # for a part with conditions, what goes wrong


def judge(question: Question, part: Part, values: Vector) -> Verdict:
    if part.accepts(values, question.answer[part.name], question.places):
        return Verdict(True)
    slips = tuple(slip for slip in question.slips if part.matches(values, slip.values[part.name], question.places))
    return Verdict(False, slips, next((each.failure for each in part.conditions if not each.holds(values)), ""))


def explanation(question: Question, verdict: Verdict) -> str:
    """What to tell the student about a wrong answer, as text with maths."""
    if not verdict.slips:
        return verdict.failure or "No single known mistake gives that. Check the arithmetic, a step at a time."
    first, *others = (question.mistakes[slip.mistake] for slip in verdict.slips)
    also = f" The same answer comes from: {'; '.join(each.label for each in others)}." if others else ""
    return first.advice + also
