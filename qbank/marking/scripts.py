"""Marking a student's script: the score of each question, and the slip behind each wrong answer."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from qbank.core.numbers import ONE, ZERO, rounded, trimmed
from qbank.exams.answer_any import AnswerAny, optional_in
from qbank.exams.record import Paper, Student
from qbank.exams.showing import one_by_one
from qbank.marking.carried import credits
from qbank.marking.cells import Cell
from qbank.marking.decisions import Remark
from qbank.marking.items import ExamItem
from qbank.marking.reworking import Reworking
from qbank.marking.second_slips import second_slips
from qbank.marking.verdict import Verdict, fitting_slips, judge, judge_ticks
from qbank.maths.notation import Conventions
from qbank.questions.fields import AnswerField, fields_of, worth_of
from qbank.questions.question import Question, Slip
from qbank.questions.ticks import share_earned

Outcome = Literal["right", "carried", "guessed", "wrong", "blank", "marked"]


class Answer(Struct, frozen=True, gc=False):
    """What became of one cell."""

    field: AnswerField
    cell: Cell
    outcome: Outcome
    slips: tuple[Slip, ...] = ()  # that give it, the likeliest first; of a select or a truth, one for each error
    failure: str = ""
    near: bool = False
    follows: bool = False  # from an earlier answer, though it shows no work
    remark: Remark | None = None  # on a written answer that was marked at the desk
    boxes: tuple[Decimal | None, ...] = ()  # of a vector in an online quiz; None where one holds no number
    right_boxes: int = 0  # of those, the ones that earn marks by themselves

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.outcome == "right", self.slips, self.failure, self.near)

    @property
    def made(self) -> tuple[Slip, ...]:
        """The slips to count against it."""
        return self.slips if self.field.ticked else self.slips[:1]

    def earned(self, negative: Decimal = ZERO) -> Decimal:
        """The share of its field's marks, unless those are given by hand."""
        if self.outcome in ("right", "carried"):
            return ONE
        if self.field.ticked and self.cell.values:
            share = share_earned(self.field.rule, self.field.key, self.cell.values)
            return Decimal(share.numerator) / share.denominator
        return -negative if self.field.kind == "choice" and self.outcome == "wrong" else ZERO


class Marked(Struct, frozen=True, gc=False):
    number: int  # on the student's paper
    item: ExamItem
    question: Question
    answers: tuple[Answer, ...]
    score: Decimal
    out_of: Decimal
    optional: bool = False  # the student chose it
    counts: bool = True  # false if they answered more than they had to, and this is not among the best

    @property
    def blank(self) -> bool:
        return all(answer.outcome == "blank" for answer in self.answers)


class Script(Struct, frozen=True):
    student: Student
    paper: Paper
    marked: tuple[Marked, ...]  # without the questions that were dropped, or not chosen
    score: Decimal
    out_of: Decimal
    unchosen: tuple[int, ...] = ()  # their numbers on the paper
    chosen_marks: tuple[Decimal, ...] = ()  # of each answer that was theirs to choose, with 0 for any not given
    rules: tuple[AnswerAny, ...] = ()  # as they stand for this student, once questions are dropped

    @property
    def percent(self) -> Decimal:
        return 100 * self.score / self.out_of if self.out_of else ZERO


@lru_cache(maxsize=4096)
def shown_mark(mark: Decimal) -> Decimal:
    """Marks are added exactly, and shown to two places."""
    return trimmed(rounded(mark, 2))


def script_of(
    student: Student,
    paper: Paper,
    marked: Sequence[Marked],
    rules: Sequence[AnswerAny] = (),
    unchosen: Sequence[int] = (),
) -> Script:
    """Only questions that were answered can be among the best, so a blank never cancels a mark below 0."""
    optional, scores = optional_in(rules), {each.number: each.score for each in marked}
    score = sum((each.score for each in marked if each.number not in optional), ZERO)
    out_of = sum((each.out_of for each in marked if each.number not in optional), ZERO)
    counted, chosen_marks = set[int](), list[Decimal]()
    for rule in rules:
        counted.update(best := rule.best(scores))
        chosen_marks += [scores[number] for number in best] + [ZERO] * (rule.count - len(best))
        out_of += rule.count * worth_of([paper.questions[rule.numbers[0] - 1]])
    marked = [replace(m, optional=True, counts=m.number in counted) if m.number in optional else m for m in marked]
    # Negative marking takes no one below 0.
    score = max(ZERO, score + sum(chosen_marks))
    return Script(student, paper, tuple(marked), score, out_of, tuple(unchosen), tuple(chosen_marks), tuple(rules))


def mark_question(
    number: int, item: ExamItem, question: Question, cells: Sequence[Cell], negative: Decimal, conventions: Conventions
) -> Marked:
    """`negative` is the share of its points that a wrong choice costs. A select or a truth has its printed rule."""
    question = _with_slips_of_pairs(question, conventions)
    points, fields = worth_of([question]), fields_of(question, number)
    typed = [(field, cell) for field, cell in zip(fields, cells, strict=True) if field.part]
    question, numbers = _parts(question, typed, conventions) if typed else (question, ())
    in_turn = iter(numbers)
    answers = tuple(
        next(in_turn) if field.part else _alone(question, field, cell)
        for field, cell in zip(fields, cells, strict=True)
    )
    if by_hand := [each for each in answers if each.outcome == "marked"]:
        # A marker gives marks out of the printed ones, and only those add up to the question's.
        score = sum((each.field.marks * each.earned(negative) for each in answers), ZERO)
        score += sum(mark for each in by_hand for mark in each.cell.values)
    else:
        score = points * sum(each.field.share * each.earned(negative) for each in answers)
        score /= sum(each.share for each in fields)
    return Marked(number, item, question, answers, score, points)


def _with_slips_of_pairs(question: Question, conventions: Conventions) -> Question:
    """With the wording of each slip of an option that is two at once, since the report counts them apart."""
    offered = (option.mistake for option in question.options if option.mistake)
    slips = (each for name in offered for each in one_by_one(question, name, conventions))
    lacking = {each.name: each for each in slips if each.name not in question.mistakes}
    return replace(question, mistakes=question.mistakes | lacking) if lacking else question


def _alone(question: Question, field: AnswerField, cell: Cell) -> Answer:
    """An answer that owes nothing to the others."""
    if field.kind == "mark":
        return Answer(field, cell, "marked")
    if not cell.values:
        return _unanswered(field, cell)
    if cell.values == field.key:
        return Answer(field, cell, "right")
    if field.ticked:
        return Answer(field, cell, "wrong", judge_ticks(field, cell.values).slips)
    option = field.choices[int(cell.values[0])]
    # An option in words has no step behind it.
    slips = tuple(slip for slip in question.slips if slip.mistake == option.mistake)
    return Answer(field, cell, "wrong", slips or (Slip(option.mistake or "", option.values, 0),))


def _unanswered(field: AnswerField, cell: Cell) -> Answer:
    return Answer(field, cell, "wrong" if cell.typed else "blank")


def _parts(
    question: Question, typed: Sequence[tuple[AnswerField, Cell]], conventions: Conventions
) -> tuple[Question, tuple[Answer, ...]]:
    """The answers, and the question with the wording of any second slip."""
    given = {part.name: cell.values for part, (_, cell) in zip(question.parts, typed, strict=True) if cell.values}
    answers, credit = [], credits(question, given, conventions)
    for part, (field, cell) in zip(question.parts, typed, strict=True):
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
