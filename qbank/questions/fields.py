"""The places where a question is answered. Blanks, the key, marking, drills and exports all take them from here."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate, pairwise
from string import ascii_lowercase
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.blocks import Block, Step
from qbank.core.numbers import ZERO, Vector, rounded, trimmed
from qbank.questions.question import Option, Part, Question, Rule, Task
from qbank.questions.ticks import NO, UNSAID, YES

T = TypeVar("T")
FieldKind = Literal["choice", "select", "truth", "name", "numbers", "mark"]

FINEST_MARK = Decimal("0.01")


class AnswerField(Struct, frozen=True, kw_only=True, gc=False):
    """One column of the responses table. It is right or wrong as a whole, unless it is a select or a truth."""

    id: str  # the column's heading: "3" or "3a"
    letter: str = ""  # the "a" of "3a"
    kind: FieldKind  # a "mark" is given by whoever marks a written answer
    part: Part | None = None  # of a name or of numbers
    options: tuple[str, ...] = ()  # the letters of `choices`, or the names
    choices: tuple[Option, ...] = ()  # of a choice or a select, or the statements of a truth
    key: Vector = ()  # the numbers row by row, a place in `options`, or for a select or a truth as `ticks` has it
    rule: Rule = "balanced"  # of a select or a truth
    rows: int = 1  # a truth has one for each statement
    columns: int = 1
    tolerances: Vector = ()  # of each number; 0 where it is exact
    share: int = 1  # of the question's points
    marks: Decimal  # that share as it is printed; a question's add up to its points
    text: tuple[Block, ...] = ()  # what it asks, if it has words of its own after the question's stem
    # Of a mark, or of a field with words of its own: what whoever marks or explains it needs.
    steps: tuple[Step, ...] = ()
    first_step: int = 1  # the number of the first of those in the question's solution
    model_answer: tuple[Block, ...] = ()
    final: str = ""  # what a mark's answer must reach

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def counted_from(self) -> int:
        """The number by which words name its first entry, row or column."""
        return self.part.counted_from if self.part else 1

    @property
    def ticked(self) -> bool:
        """Whether each option is judged, for part marks."""
        return self.kind in ("select", "truth")

    @property
    def label(self) -> str:
        """`(a)`, or nothing for a question's only field."""
        return self.letter and f"({self.letter})"

    def row_and_column(self, entry: int) -> dict[str, int]:
        """Those of the entry at this index, as words name them."""
        row, column = divmod(entry, self.columns)
        return {"row": row + self.counted_from, "column": column + self.counted_from}

    def in_rows(self, entries: Sequence[T]) -> tuple[tuple[T, ...], ...]:
        """Something for each entry, laid out as the answer is."""
        return tuple(tuple(entries[start : start + self.columns]) for start in range(0, self.size, self.columns))


def fields_of(question: Question, number: int | str = "") -> tuple[AnswerField, ...]:
    """The fields of the question that has this number on its paper."""
    if question.tasks:
        marks = _marks(question.points, *[task.share for task in question.tasks])
        return tuple(_task_field(question, *each, number) for each in zip(question.tasks, marks, strict=True))
    if question.parts and not question.options and question.kind != "written":
        return part_fields(question, number)
    field, solution = AnswerField(id=str(number), kind="mark", marks=worth_of([question])), question.solution
    if is_hand_marked(question):
        return (replace(field, steps=solution.steps, model_answer=solution.model_answer, final=solution.final),)
    return (_choice(field, question.options),)


def part_fields(question: Question, number: int | str = "") -> tuple[AnswerField, ...]:
    """A field for each of `question.parts`. A written question has these blanks, though only its mark is recorded."""
    if question.tasks:
        return tuple(field for field in fields_of(question, number) if field.part)
    parts = question.parts
    marks = _marks(question.points, *[part.share for part in parts])
    lettered = zip(parts, ascii_lowercase if parts[1:] else [""], marks, strict=False)
    return tuple([_part_field(question, part, part.letter or letter, mark, number) for part, letter, mark in lettered])


def _part_field(question: Question, part: Part, letter: str, marks: Decimal, number: int | str) -> AnswerField:
    key = question.answer[part.name]
    columns = part.columns or len(key)
    return AnswerField(
        id=f"{number}{letter}",
        letter=letter,
        kind="name" if part.names else "numbers",
        part=part,
        options=part.names,
        key=key,
        rows=len(key) // columns,
        columns=columns,
        tolerances=part.tolerances(key, question.places),
        share=part.share,
        marks=marks,
    )


def _choice(field: AnswerField, options: tuple[Option, ...]) -> AnswerField:
    right = tuple(Decimal(place) for place, option in enumerate(options) if option.mistake is None)
    return replace(field, kind="choice", options=tuple(each.label for each in options), choices=options, key=right)


def _task_field(question: Question, task: Task, marks: Decimal, number: int | str) -> AnswerField:
    field = AnswerField(id=f"{number}{task.letter}", letter=task.letter, kind="mark", marks=marks, final=task.final)
    if task.kind == "number":
        part = next(each for each in question.parts if each.name == task.part)
        field = _part_field(question, part, task.letter, marks, number)
    elif task.options:
        field = _choice(field, task.options)
    if task.kind == "select_all":
        field = replace(field, kind="select", key=tuple(YES if each.holds else UNSAID for each in task.options))
    elif task.kind == "true_false":
        key = tuple(YES if each.holds else NO for each in task.options)
        field = replace(field, kind="truth", key=key, rows=len(key))
    start, end = task.steps
    return replace(
        field,
        share=task.share,
        rule=task.rule,
        text=task.text,
        steps=question.solution.steps[start:end],
        first_step=start + 1,
        model_answer=task.model_answer,
    )


def is_hand_marked(question: Question) -> bool:
    """Whether all of it is."""
    if question.tasks:
        return all(task.kind == "written" for task in question.tasks)
    return question.kind == "written" or not (question.options or question.parts)


def worth_of(questions: Iterable[Question]) -> Decimal:
    return trimmed(sum((Decimal(str(each.points)) for each in questions), ZERO))


@lru_cache(maxsize=1024)
def _marks(points: float, *shares: int) -> tuple[Decimal, ...]:
    """Every paper has the same few, and marking asks for each many times."""
    return tuple(shared_out(Decimal(str(points)), shares))


def shared_out(total: Decimal, weights: Sequence[int], unit: Decimal = FINEST_MARK) -> list[Decimal]:
    """In whole units and in proportion to the weights, adding up to the total."""
    reached = [rounded(total * weight / sum(weights) / unit, 0) * unit for weight in accumulate(weights[:-1])]
    return [trimmed(min(after, total) - min(before, total)) for before, after in pairwise([ZERO, *reached, total])]
