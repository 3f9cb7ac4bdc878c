"""Marking a student's script: the score of each question, and the slip behind each wrong answer."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from qbank.core.numbers import ZERO, rounded, trimmed
from qbank.exams.record import Paper, Student
from qbank.marking.carried import credits
from qbank.marking.cells import Entry, points_of, takes_mark
from qbank.marking.items import Item
from qbank.marking.verdict import Verdict, fitting_slips, judge
from qbank.maths.notation import Conventions
from qbank.questions.question import Part, Question, Slip

Outcome = Literal["right", "carried", "guessed", "wrong", "blank", "marked"]


class Answer(Struct, frozen=True, gc=False):
    """What became of one cell."""

    entry: Entry
    outcome: Outcome
    part: Part | None = None
    slips: tuple[Slip, ...] = ()  # that give it, the likeliest first
    failure: str = ""
    near: bool = False

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.outcome == "right", self.slips, self.failure, self.near)


class Marked(Struct, frozen=True, gc=False):
    number: int  # on the student's paper
    item: Item
    question: Question
    answers: tuple[Answer, ...]
    score: Decimal
    out_of: Decimal

    @property
    def blank(self) -> bool:
        return all(answer.outcome == "blank" for answer in self.answers)


class Script(Struct, frozen=True):
    student: Student
    paper: Paper
    marked: tuple[Marked, ...]  # without the questions that were dropped
    score: Decimal
    out_of: Decimal

    @property
    def percent(self) -> Decimal:
        return 100 * self.score / self.out_of if self.out_of else ZERO


@lru_cache(maxsize=4096)
def shown_mark(mark: Decimal) -> Decimal:
    """Marks are added exactly, and shown to two places."""
    return trimmed(rounded(mark, 2))


def script_of(student: Student, paper: Paper, marked: Sequence[Marked]) -> Script:
    # Negative marking takes no one below 0.
    score = max(ZERO, sum((each.score for each in marked), ZERO))
    return Script(student, paper, tuple(marked), score, sum((each.out_of for each in marked), ZERO))


def mark_question(
    number: int, item: Item, question: Question, entries: Sequence[Entry], negative: Decimal, conventions: Conventions
) -> Marked:
    """`negative` is the share of its points that a wrong choice costs."""
    points = points_of(question)
    if takes_mark(question):
        (entry,) = entries
        answers: tuple[Answer, ...] = (Answer(entry, "marked"),)
        score = entry.values[0] if entry.values else ZERO
    elif question.options:
        answers = (_choice(question, entries[0]),)
        score = {"right": points, "wrong": -negative * points}.get(answers[0].outcome, ZERO)
    else:
        answers = _parts(question, entries, conventions)
        earned = sum(each.part.share for each in answers if each.part and each.outcome in ("right", "carried"))
        score = points * earned / sum(part.share for part in question.parts)
    return Marked(number, item, question, answers, score, points)


def _unanswered(entry: Entry, part: Part | None) -> Answer:
    return Answer(entry, "wrong" if entry.typed else "blank", part)


def _choice(question: Question, entry: Entry) -> Answer:
    if not entry.values:
        return _unanswered(entry, None)
    option = question.options[int(entry.values[0])]
    if option.mistake is None:
        return Answer(entry, "right")
    # An option in words has no step behind it.
    slips = tuple(slip for slip in question.slips if slip.mistake == option.mistake)
    return Answer(entry, "wrong", slips=slips or (Slip(option.mistake, option.values, 0),))


def _parts(question: Question, entries: Sequence[Entry], conventions: Conventions) -> tuple[Answer, ...]:
    given = {part.name: entry.values for part, entry in zip(question.parts, entries, strict=True) if entry.values}
    answers, credit = [], credits(question, given, conventions)
    for part, entry in zip(question.parts, entries, strict=True):
        if not entry.values:
            answers.append(_unanswered(entry, part))
        elif credit[part.name] != "wrong":
            answers.append(Answer(entry, credit[part.name], part))
        else:
            verdict, slips = judge(question, part, entry.values), fitting_slips(question, part, given)
            answers.append(Answer(entry, "wrong", part, slips, verdict.failure, verdict.near))
    return tuple(answers)
