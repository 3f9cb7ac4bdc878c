"""The boxes that an online answer goes in: a list to choose from, or a box for one number."""

from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.text import literal
from qbank.marking.verdict import Verdict, explanation, judge
from qbank.questions.fields import AnswerField
from qbank.questions.question import Part, Question


class Choice(Struct, frozen=True):
    text: str
    right: bool
    diagnosis: str  # "" for the key


class Menu(Struct, frozen=True):
    choices: tuple[Choice, ...]


class NumberBox(Struct, frozen=True):
    key: Decimal
    tolerance: Decimal
    mistakes: tuple[tuple[Decimal, str], ...]  # a wrong value and its diagnosis, the commonest first
    otherwise: str  # for any other wrong value


def options_of(question: Question) -> Menu:
    return Menu(
        tuple(
            Choice(question.option_text(each), False, question.mistakes[each.mistake].advice)
            if each.mistake
            else Choice(question.option_text(each), True, "")
            for each in question.options
        )
    )


def box_of(question: Question, field: AnswerField, entry: int = 0) -> Menu | NumberBox:
    """The box for a named class, or for one number of a part."""
    part, key = field.part, field.key
    assert part is not None
    if part.names:
        verdicts = [judge(question, part, (Decimal(index),)) for index in range(len(part.names))]
        return Menu(
            tuple(
                Choice(literal(name), verdict.right, "" if verdict.right else explanation(question, verdict))
                for name, verdict in zip(part.names, verdicts, strict=True)
            )
        )
    tolerance, alone = field.tolerances[entry], _one_number(question, part, entry)
    part = replace(part, rounded=bool(tolerance), exact=())
    # A slip that leaves this number right is no mistake here. Slips that lie close together are diagnosed together.
    verdicts_of = {value: judge(alone, part, (value,)) for slip in alone.slips for value in slip.values[part.name]}
    return NumberBox(
        key[entry],
        tolerance,
        tuple((value, explanation(question, verdict)) for value, verdict in verdicts_of.items() if not verdict.right),
        explanation(question, Verdict(False)),
    )


def _one_number(question: Question, part: Part, entry: int) -> Question:
    """The question as if this number were the whole answer."""
    slips = tuple(replace(slip, values={part.name: (slip.values[part.name][entry],)}) for slip in question.slips)
    return replace(question, answer={part.name: (question.answer[part.name][entry],)}, slips=slips)
