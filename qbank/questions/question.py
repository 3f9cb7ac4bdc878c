"""A finished question. It holds all that printing and marking need, and is saved whole in the record."""

from collections.abc import Iterable
from decimal import Decimal
from functools import reduce
from operator import ge, gt, le, lt
from typing import Any, Literal

from msgspec import Struct, to_builtins
from msgspec.structs import replace

from qbank.content.blocks import Block, Step
from qbank.content.figures import Figure
from qbank.content.language import _, all_of
from qbank.content.text import matrix_tex, row_tex
from qbank.core.numbers import ARITHMETIC, ZERO, Vector, all_rounded, unit
from qbank.core.terse import Terse
from qbank.maths.work import Mistake, Values, relation
from qbank.questions.network import Problem

Difficulty = Literal["easy", "medium", "hard"]
AnswerKind = Literal["choice", "number", "written"]
TaskKind = Literal[AnswerKind, "select_all", "true_false"]
OwnRule = Literal["balanced", "no_negative", "all_or_nothing"]  # for part marks; see `ticks.share_earned`
Rule = Literal[OwnRule, "cancelling"]  # the last is Canvas's

DIFFICULTIES: tuple[Difficulty, ...] = ("easy", "medium", "hard")
LETTERS = "ABCDEFGHIJ"

_RELATIONS = {"<": lt, "<=": le, ">=": ge, ">": gt}


class Condition(Struct, frozen=True, gc=False):
    """A test of an answer v where many are right: `coefficients · v + constant`, compared with 0."""

    coefficients: Vector
    relation: Literal["<", "<=", ">=", ">"]
    failure: str  # what the student is told when it does not hold
    constant: Decimal = ZERO

    def holds(self, values: Vector) -> bool:
        product = reduce(ARITHMETIC.add, map(ARITHMETIC.multiply, self.coefficients, values), self.constant)
        return bool(_RELATIONS[self.relation](product, 0))


class Part(Struct, frozen=True, omit_defaults=True, gc=False):
    """One thing that a question asks for."""

    name: str  # its key in `Question.answer`, such as "z[1]"
    symbol: str  # LaTeX
    words: str  # "the output"
    whole: bool = False  # a count or a class, so it has no tolerance
    names: tuple[str, ...] = ()  # of a class that is answered by name; its value is the index
    columns: int = 0  # of a matrix
    share: int = 1  # of the question's points
    conditions: tuple[Condition, ...] = ()  # if any, these decide what is right, and the key is one example
    rounded: bool = False  # the key is not exact
    exact: tuple[int, ...] = ()  # the entries of a rounded key that are exact all the same, counted from 0
    step: int = 0  # the step of the solution that completes it
    letter: str = ""  # if not that of its place
    counted_from: int = 1  # the number that the question gives its first entry, or its first row and column
    by_hand: tuple[Vector, ...] = ()  # right too: what rounding each step gives, where a corrected key misses that

    @property
    def named(self) -> str:
        """`the output $a$`."""
        return f"{self.words} ${self.symbol}$".strip()

    def inexact(self, entries: Iterable[bool]) -> "Part":
        """The part, with these entries of its key marked as rounded too."""
        rounded = [new or (self.rounded and at not in self.exact) for at, new in enumerate(entries)]
        if not any(rounded):
            return self
        return replace(self, rounded=True, exact=tuple([at for at, each in enumerate(rounded) if not each]))

    def tolerances(self, key: Vector, places: int) -> Vector:
        """One unit in the last place for each entry that was rounded, or less where that would reach 0."""
        if self.whole or not self.rounded:
            return (ZERO,) * len(key)
        one = unit(places)
        return tuple([ZERO if at in self.exact else one / 2 if abs(k) == one else one for at, k in enumerate(key)])

    def accepts(self, values: Vector, key: Vector, places: int) -> bool:
        """Whether these values are right."""
        if self.conditions:
            return len(values) == len(key) and all(condition.holds(values) for condition in self.conditions)
        return self.matches(values, key, places) or (bool(self.by_hand) and all_rounded(values, places) in self.by_hand)

    def matches(self, values: Vector, key: Vector, places: int) -> bool:
        """Whether two answers are the same, within the tolerance."""
        if len(values) != len(key) or (key and abs(values[0] - key[0]) > unit(places)):
            return False  # most answers differ at once, and marking compares a great many
        return all(abs(v - k) <= each for v, k, each in zip(values, key, self.tolerances(key, places), strict=True))

    def tex(self, values: Vector) -> str:
        if self.names:
            return rf"\text{{{self.names[int(values[0])]}}}"
        if not self.columns:
            return row_tex(values)
        return matrix_tex([values[start : start + self.columns] for start in range(0, len(values), self.columns)])


class Option(Struct, frozen=True, omit_defaults=True, gc=False):
    label: str
    values: Values
    mistake: str | None  # None for the key of a choice; where each option is judged, the mistake of misjudging it
    text: str = ""  # of an option in words
    holds: bool = False  # it is a right option of a select-all, or a true statement


class Task(Terse, frozen=True, kw_only=True, gc=False):
    """A part of an instructor's question that has its own words, marks and kind of answer."""

    kind: TaskKind
    letter: str = ""
    text: tuple[Block, ...] = ()
    share: int = 1  # of the question's points
    part: str = ""  # the name of the `Part` that a number answers
    options: tuple[Option, ...] = ()  # or statements; a lone statement is the text itself, and has none of its own
    rule: Rule = "balanced"
    steps: tuple[int, int] = (0, 0)  # the slice of the solution's steps that leads to its answer
    model_answer: tuple[Block, ...] = ()
    final: str = ""  # what a written answer must reach


class Slip(Struct, frozen=True, gc=False):
    """What one mistake gives, and the step of the solution where it is made."""

    mistake: str
    values: Values
    step: int


class Solution(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    given: tuple[Block, ...] = ()
    find: str = ""
    formula: tuple[Block, ...] = ()
    cue: str = ""
    steps: tuple[Step, ...] = ()
    model_answer: tuple[Block, ...] = ()
    final: str


class Question(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    family: str
    source: str = ""  # the name of the instructor's own question, if it is one
    difficulty: Difficulty
    kind: Literal[TaskKind, "parts"]
    points: int | float
    places: int
    problem: Problem | None = None  # if the question is about a network
    data: Any = None  # otherwise, the family's own problem as JSON data
    answer: Values
    options: tuple[Option, ...]
    parts: tuple[Part, ...] = ()
    tasks: tuple[Task, ...] = ()  # if any, the stem is their setup, and `parts` has those that are numbers
    slips: tuple[Slip, ...] = ()
    stem: tuple[Block, ...]
    plain_ask: bool = False  # the stem's last block only lists the parts, so another request can take its place
    says_to_round: bool = False
    figure: Figure | None = None
    solution: Solution
    fingerprint: str  # the same for two questions on the same numbers
    mistakes: dict[str, Mistake] = {}  # those that the options and slips name; a record keeps each once

    @property
    def origin(self) -> str:
        """The name that it is asked for by."""
        return self.source or self.family

    @property
    def is_own(self) -> bool:
        """Whether its solver and mistakes are the instructor's, and no family's."""
        return self.source == self.family

    @property
    def problem_data(self) -> Any:
        """The problem as JSON data, wherever it is kept."""
        return self.data if self.problem is None else to_builtins(self.problem)

    @property
    def key(self) -> Option | None:
        return next((option for option in self.options if option.mistake is None), None)

    def values_text(self, values: Values) -> str:
        """An answer as an option prints it, with nothing that tells an exact value from a rounded one."""
        if len(self.parts) == 1:
            return f"${self.parts[0].tex(values[self.parts[0].name])}$"
        return ", ".join(f"${part.symbol} = {part.tex(values[part.name])}$" for part in self.parts)

    def option_text(self, option: Option) -> str:
        return option.text or self.values_text(option.values)


def level_name(level: Difficulty) -> str:
    return {"easy": _("easy"), "medium": _("medium"), "hard": _("hard")}[level]


def topic_name(family: str) -> str:
    """A family's name as students read it. The catalogues list each."""
    return _(family.replace("_", " "))


def answer_text(parts: tuple[Part, ...], answer: Values) -> str:
    """`z = 2.2 and a ≈ 0.900`."""
    return all_of([f"${part.symbol} {relation(not part.rounded)} {part.tex(answer[part.name])}$" for part in parts])
