"""How many digit boxes a number gets. It is settled for a whole slot, so that it says nothing of one paper's key."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from msgspec.structs import replace

from qbank.core import limits
from qbank.core.numbers import decimals, trimmed
from qbank.exams.dealing import Dealer
from qbank.exams.record import Digits, Paper, Record, SheetPlan
from qbank.questions.family import Exhausted
from qbank.questions.fields import fields_of
from qbank.questions.question import Question

FEWEST_WHOLE = 3
FEWEST_PAPERS = 12  # a smaller exam is sized on unprinted papers too, or its boxes would follow its few keys
USUAL_ID_DIGITS = 10


def with_sheets(head: Record, dealer: Dealer, papers: Sequence[Paper], before: Record | None) -> Record:
    """An unchanged section keeps its sizes, so that a late student changes no sheet that is already printed."""
    assert head.exam
    earlier = before.sheet_plan if before else None
    kept: dict[str, tuple[Digits, ...]] = {}
    if earlier and dealer.before:
        start = 0
        for section in dealer.before.sections:
            kept[section.revision] = earlier.digits[start : start + section.count]
            start += section.count
    drawn = [[question for _, question in sorted(paper.by_slot().items())] for paper in papers]
    if any(section.revision not in kept for section in head.exam.sections):
        with suppress(Exhausted):
            drawn += [dealer.draw(f"unprinted {number}", {}) for number in range(FEWEST_PAPERS - len(papers))]
    slots, digits = list(zip(*drawn, strict=True)), list[Digits]()
    for section in head.exam.sections:
        digits += kept.get(section.revision) or map(_for_slot, slots[len(digits) : len(digits) + section.count])
    id_digits = dealer.exam.id_digits or (earlier.id_digits if earlier else USUAL_ID_DIGITS)
    return replace(head, exam=replace(head.exam, answer_sheets=SheetPlan(id_digits, tuple(digits))))


def digits_for(question: Question, planned: Digits) -> Digits:
    """As planned, unless the paper was added later and its key would not fit."""
    return _room_for(_keys(question), planned)


def _for_slot(questions: Sequence[Question]) -> Digits:
    places = max(question.places for question in questions)
    whole = _room_for((value for question in questions for value in _slips(question)), Digits(FEWEST_WHOLE, 0)).whole
    return _room_for((value for question in questions for value in _keys(question)), Digits(whole, places))


def _keys(question: Question) -> Iterator[Decimal]:
    return (value for field in fields_of(question) if field.kind == "numbers" for value in field.key)


def _slips(question: Question) -> Iterator[Decimal]:
    """A student whose number runs to more digits than a typed one may have knows that it is wrong."""
    names = [field.part.name for field in fields_of(question) if field.part and field.kind == "numbers"]
    values = (value for slip in question.slips for name in names for value in slip.values[name])
    return (value for value in values if value.adjusted() < limits.WHOLE_DIGITS)


def _room_for(values: Iterable[Decimal], least: Digits) -> Digits:
    whole, places = least.whole, least.places
    for value in filter(None, values):
        whole, places = max(whole, value.adjusted() + 1), max(places, decimals(trimmed(value)))
    return Digits(whole | 1, places)  # in steps of two, so that the count is a coarse guide at best
