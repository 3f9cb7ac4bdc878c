"""The places where a question is answered. Blanks, the key, marking, drills and exports all take them from here."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from string import ascii_lowercase
from typing import Literal, TypeVar

from msgspec import Struct

from qbank.core.numbers import ZERO, Vector, rounded, trimmed
from qbank.questions.question import Part, Question

T = TypeVar("T")
FieldKind = Literal["choice", "name", "numbers", "mark"]

FINEST_MARK = Decimal("0.01")


class AnswerField(Struct, frozen=True, kw_only=True, gc=False):
    """One column of the responses table. It is right or wrong as a whole."""

    id: str  # the column's heading: "3" or "3a"
    letter: str = ""  # the "a" of "3a"
    kind: FieldKind  # a "mark" is given by whoever marks a written answer
    part: Part | None = None  # of a name or of numbers
    options: tuple[str, ...] = ()  # the letters of a choice, or the names
    key: Vector = ()  # the numbers row by row, or the place in `options` of each that is right
    rows: int = 1
    columns: int = 1
    tolerances: Vector = ()  # of each number; 0 where it is exact
    share: int = 1  # of the question's points
    marks: Decimal  # that share as it is printed; a question's add up to its points

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def label(self) -> str:
        """`(a)`, or nothing for a question's only field."""
        return self.letter and f"({self.letter})"

    def in_rows(self, entries: Sequence[T]) -> tuple[tuple[T, ...], ...]:
        """Something for each entry, laid out as the answer is."""
        return tuple(tuple(entries[start : start + self.columns]) for start in range(0, self.size, self.columns))


def fields_of(question: Question, number: int | str = "") -> tuple[AnswerField, ...]:
    """The fields of the question that has this number on its paper."""
    if is_hand_marked(question):
        return (AnswerField(id=str(number), kind="mark", marks=worth_of([question])),)
    if not question.options:
        return part_fields(question, number)
    letters = tuple(option.label for option in question.options)
    right = tuple(Decimal(place) for place, option in enumerate(question.options) if option.mistake is None)
    return (AnswerField(id=str(number), kind="choice", options=letters, key=right, marks=worth_of([question])),)


def part_fields(question: Question, number: int | str = "") -> tuple[AnswerField, ...]:
    """A field for each part. A written question has these blanks too, though only its mark is recorded."""
    parts, fields = question.parts, []
    marks = shared_out(worth_of([question]), [part.share for part in parts])
    for part, letter, mark in zip(parts, ascii_lowercase if parts[1:] else [""], marks, strict=False):
        key = question.answer[part.name]
        columns = part.columns or len(key)
        field = AnswerField(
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
            marks=mark,
        )
        fields.append(field)
    return tuple(fields)


def is_hand_marked(question: Question) -> bool:
    return question.kind == "written" or not (question.options or question.parts)


def worth_of(questions: Iterable[Question]) -> Decimal:
    return trimmed(sum((Decimal(str(each.points)) for each in questions), ZERO))


def shared_out(total: Decimal, weights: Sequence[int], unit: Decimal = FINEST_MARK) -> list[Decimal]:
    """In whole units and in proportion to the weights, adding up to the total."""
    reached = [rounded(total * weight / sum(weights) / unit, 0) * unit for weight in accumulate(weights[:-1])]
    return [trimmed(min(after, total) - min(before, total)) for before, after in pairwise([ZERO, *reached, total])]
