"""Marking a student's script: the score of each question, and the slip behind each wrong answer."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from qbank.core.numbers import ZERO, rounded, trimmed
from qbank.exams.record import Paper, Student
from qbank.marking.carried import credits
from qbank.marking.cells import Cell
from qbank.marking.items import ExamItem
from qbank.marking.reworking import Reworking
from qbank.marking.second_slips import second_slips
from qbank.marking.verdict import Verdict, fitting_slips, judge
from qbank.maths.notation import Conventions
from qbank.questions.fields import AnswerField, fields_of, worth_of
from qbank.questions.question import Question, Slip

Outcome = Literal["right", "carried", "guessed", "wrong", "blank", "marked"]


class Answer(Struct, frozen=True, gc=False):
    """What became of one cell."""

    field: AnswerField
    cell: Cell
    outcome: Outcome
    slips: tuple[Slip, ...] = ()  # that give it, the likeliest first
    failure: str = ""
    near: bool = False
    follows: bool = False  # from an earlier answer, though it shows no work

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.outcome == "right", self.slips, self.failure, self.near)


class Marked(Struct, frozen=True, gc=False):
    number: int  # on the student's paper
    item: ExamItem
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
    number: int, item: ExamItem, question: Question, cells: Sequence[Cell], negative: Decimal, conventions: Conventions
) -> Marked:
    """`negative` is the share of its points that a wrong choice costs."""
    points, fields = worth_of([question]), fields_of(question, number)
    if fields[0].kind == "mark":
        (cell,) = cells
        answers: tuple[Answer, ...] = (Answer(fields[0], cell, "marked"),)
        score = cell.values[0] if cell.values else ZERO
    elif fields[0].kind == "choice":
        answers = (_choice(question, fields[0], cells[0]),)
        score = {"right": points, "wrong": -negative * points}.get(answers[0].outcome, ZERO)
    else:
        question, answers = _parts(question, fields, cells, conventions)
        earned = sum(each.field.share for each in answers if each.outcome in ("right", "carried"))
        score = points * earned / sum(field.share for field in fields)
    return Marked(number, item, question, answers, score, points)


def _unanswered(field: AnswerField, cell: Cell) -> Answer:
    return Answer(field, cell, "wrong" if cell.typed else "blank")


def _choice(question: Question, field: AnswerField, cell: Cell) -> Answer:
    if not cell.values:
        return _unanswered(field, cell)
    option = question.options[int(cell.values[0])]
    if option.mistake is None:
        return Answer(field, cell, "right")
    # An option in words has no step behind it.
    slips = tuple(slip for slip in question.slips if slip.mistake == option.mistake)
    return Answer(field, cell, "wrong", slips or (Slip(option.mistake, option.values, 0),))


def _parts(
    question: Question, fields: Sequence[AnswerField], cells: Sequence[Cell], conventions: Conventions
) -> tuple[Question, tuple[Answer, ...]]:
    """The answers, and the question with the wording of any second slip."""
    given = {part.name: cell.values for part, cell in zip(question.parts, cells, strict=True) if cell.values}
    answers, credit = [], credits(question, given, conventions)
    for part, field, cell in zip(question.parts, fields, cells, strict=True):
        if not cell.values:
            answers.append(_unanswered(field, cell))
        elif (outcome := credit[part.name]) in ("right", "carried", "guessed"):
            answers.append(Answer(field, cell, outcome))
        else:
            verdict, slips = judge(question, part, cell.values), fitting_slips(question, part, given)
            if not slips and outcome == "wrong" and any(each.slips for each in answers):
                second = second_slips(Reworking(question, conventions), part, given)
                question = replace(question, mistakes={each.name: each for each in second} | question.mistakes)
                slips = tuple(second.values())
            answers.append(Answer(field, cell, "wrong", slips, verdict.failure, verdict.near, outcome == "unworked"))
    return question, tuple(answers)
