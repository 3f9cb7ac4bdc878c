"""The verdict on one answer. Grading, `solve --check` and the drills all get theirs here."""

from decimal import Decimal

from msgspec import Struct

from qbank.content.language import N_, _, in_turn
from qbank.core.numbers import Vector
from qbank.maths.work import Values
from qbank.questions.fields import AnswerField
from qbank.questions.question import Option, Part, Question, Slip
from qbank.questions.slips import like_arithmetic
from qbank.questions.ticks import UNSAID, YES, misjudged

UNKNOWN = N_("No single known mistake gives that. Check the arithmetic, a step at a time.")
NEAR = N_("That is out by one or two in a last digit, as a slip in the arithmetic would leave it. Check each step.")
OR_NEAR = N_("A slip in the arithmetic could give it too.")
ALSO = N_("The same answer comes from: %(slips)s.")


class Verdict(Struct, frozen=True, gc=False):
    right: bool
    slips: tuple[Slip, ...] = ()  # every known mistake that gives this answer, the commonest first
    failure: str = ""  # for a part with conditions, what goes wrong
    near: bool = False  # only a last digit is wrong


def judge(question: Question, part: Part, values: Vector) -> Verdict:
    if part.accepts(values, question.answer[part.name], question.places):
        return Verdict(True)
    slips = tuple(slip for slip in question.slips if part.matches(values, slip.values[part.name], question.places))
    failure = next((each.failure for each in part.conditions if not each.holds(values)), "")
    return Verdict(False, slips, failure, like_arithmetic(part, values, question.answer[part.name], question.places))


def fitting_slips(question: Question, part: Part, answers: Values) -> tuple[Slip, ...]:
    """The slips that give a part's answer and fit the other parts. A right z rules out every slip in the sum."""

    def fitting(slips: tuple[Slip, ...], parts: tuple[Part, ...]) -> tuple[Slip, ...]:
        for each in parts:
            if (values := answers.get(each.name)) is not None:
                slips = tuple([slip for slip in slips if each.matches(values, slip.values[each.name], question.places)])
        return slips

    after = question.parts.index(part) + 1
    possible = fitting(question.slips, question.parts[:after])
    return fitting(possible, question.parts[after:]) or possible


def judge_ticks(field: AnswerField, values: Vector) -> Verdict:
    """Of a select or a truth. Its slips are not rival causes: each is made."""
    wrong = misjudged(field.choices, field.key, values)
    return Verdict(values == field.key, tuple(Slip(each.mistake, {}, 0) for each in wrong if each.mistake))


def tick_remarks(question: Question, field: AnswerField, values: Vector) -> list[str]:
    """What to tell the student of each option of a select or a truth that is not as in the key."""
    entries = zip(field.choices, field.key, values, strict=True)
    return [tick_remark(question, field, option, entry) for option, true, entry in entries if entry != true]


def tick_remark(question: Question, field: AnswerField, option: Option, entry: Decimal) -> str:
    advice = question.mistakes[option.mistake].advice if option.mistake else ""
    if not option.text:
        return advice
    said = {"letter": option.label, "option": option.text, "advice": advice}
    if field.kind == "select" and entry == YES:
        return _("You selected (%(letter)s) “%(option)s”. %(advice)s", **said)
    if field.kind == "select":
        return _("You missed (%(letter)s) “%(option)s”. %(advice)s", **said)
    if entry == UNSAID:
        return _("You left (%(letter)s) “%(option)s” blank. %(advice)s", **said)
    if entry == YES:
        return _("You called (%(letter)s) “%(option)s” true. %(advice)s", **said)
    return _("You called (%(letter)s) “%(option)s” false. %(advice)s", **said)


def explanation(question: Question, verdict: Verdict) -> str:
    """What to tell the student about a wrong answer, as text with maths."""
    if not verdict.slips:
        return _(NEAR) if verdict.near else verdict.failure or _(UNKNOWN)
    first, *others = (question.mistakes[slip.mistake] for slip in verdict.slips)
    also = [_(ALSO, slips=in_turn(each.label for each in others))] if others else []
    return " ".join([first.advice, *also, *[_(OR_NEAR)] * verdict.near])
