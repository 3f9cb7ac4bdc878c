"""The scratch pad of one pass through a problem.

A solver is written once against `Work`. The pad decides what the pass is for: the true values, the values with
one mistake, a student's rounding, a student's own earlier answers, or the printed working.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from msgspec import Struct

from qbank.content.blocks import Block, Step
from qbank.maths.notation import Notation
from qbank.maths.terms import Term, term
from qbank.numbers import Vector, decimals, plain, rounded, trimmed

Values = dict[str, Vector]

# An exact value is printed whole up to this many places, since a rounded product is harder to check.
EXACT_PLACES = 6


class Mistake(Struct, frozen=True, omit_defaults=True, gc=False):
    name: str
    label: str  # a few words for a key or a report
    advice: str  # for the student who made it
    skips: bool = False  # it leaves work out, so a draw on which it gives the key is not worth doing


class Work:
    """A pass that keeps only its results."""

    writing = False

    def __init__(
        self,
        notation: Notation,
        mistake: Mistake | None = None,
        places: int | None = None,
        answers: Mapping[str, Vector] | None = None,
    ) -> None:
        self.notation = notation
        self.mistake = mistake
        self.places = places  # round every line to this
        self.answers = answers or {}  # results to carry on from, in place of the computed ones
        self.values: Values = {}
        self.chances: dict[str, int] = {}  # each mistake that could be made, and the first step where
        self.reached: dict[str, int] = {}  # the step that completes each result
        self.steps = 0

    def given(self, values: Iterable[Decimal]) -> Vector:
        """Numbers from the question, ready to compute with."""
        return tuple(values)

    def step(self, title: str) -> None:
        """Start the next numbered step."""
        self.steps += 1

    def let(self, symbol: str, value: Decimal) -> Decimal:
        """One line of working, `symbol = expression = value`. Later lines use the number that this returns."""
        return value if self.places is None else rounded(value, self.places)

    def state(self, formula: str) -> None:
        """A line of LaTeX that computes nothing."""

    def show(self, block: Block) -> None:
        """A remark, table or figure under the current step."""

    def slips(self, mistake: Mistake, ahead: int = 0) -> bool:
        """Whether this pass makes the mistake. Ask only if it can happen, in its step or `ahead` steps before."""
        if self.mistake is not None and mistake is not self.mistake:
            return False  # the commonest case by far, and only the true pass needs every chance
        self.chances.setdefault(mistake.name, self.steps + ahead)
        return mistake is self.mistake

    def slips_once(self, mistake: Mistake) -> bool:
        """The same, for a slip of the pen that is made at its first chance only."""
        return mistake.name not in self.chances and self.slips(mistake)

    def result(self, name: str, values: Iterable[Decimal]) -> Vector:
        """Name something that a question can ask for. Carry on with what this returns."""
        self.values[name] = vector = tuple(values)
        self.reached[name] = self.steps
        return self.answers.get(name, vector)

    def carried(self, name: str) -> Vector:
        """An earlier result, as `result` returned it."""
        return self.answers.get(name, self.values[name])


@dataclass
class _Line:
    symbol: str
    expression: Term
    kept: Term

    def tex(self, result: Decimal, key: Decimal | None = None) -> str:
        line = self.symbol
        if self.expression.tex != plain(result):
            line += f" {relation(self.expression.exact)} {self.expression.tex}"
            line += f" {relation(not self.expression.irrational and result == self.expression)} {plain(result)}"
        else:
            line += f" {relation(self.expression.exact)} {plain(result)}"
        return line if key is None or key == result else rf"{line} \approx {plain(key)}"


def relation(exact: bool) -> str:
    return "=" if exact else r"\approx"


@dataclass
class _Draft:
    title: str
    lines: list[_Line | str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


class WrittenWork(Work):
    """A pass that writes each line, and computes the next one from the numbers as printed."""

    writing = True

    def __init__(self, notation: Notation, carry: int) -> None:
        super().__init__(notation)
        self.carry = carry
        self._drafts: list[_Draft] = []

    def given(self, values: Iterable[Decimal]) -> Vector:
        return tuple(map(term, values))

    def step(self, title: str) -> None:
        super().step(title)
        self._drafts.append(_Draft(self.notation.write(title)))

    def let(self, symbol: str, value: Decimal) -> Decimal:
        expression = term(value)
        room = max(self.carry, EXACT_PLACES) if expression.exact else self.carry
        if not expression.irrational and decimals(expression) <= room:
            kept = term(
                trimmed(expression) if expression.exact or not value else rounded(value, room),
                expression.exact,
            )
        else:
            kept = term(rounded(expression, self.carry), exact=False)
        self._drafts[-1].lines.append(_Line(symbol, expression, kept))
        return kept

    def state(self, formula: str) -> None:
        self._drafts[-1].lines.append(formula)

    def show(self, block: Block) -> None:
        self._drafts[-1].blocks.append(block)

    def is_exact(self, name: str, places: int) -> tuple[bool, ...]:
        """For each entry of a result, whether it needs no rounding."""
        return tuple(term(value).exact and decimals(value) <= places for value in self.values[name])

    def written(self, asked: Iterable[str], places: int) -> tuple[Step, ...] | None:
        """The steps, in which each asked value ends at `places`. None if that would round one of them twice."""
        last = next(reversed(self.values))
        keys = {id(value): name for name in asked for value in self.values[name]}
        steps = []
        for draft in self._drafts:
            lines = []
            for line in draft.lines:
                if isinstance(line, str):
                    lines.append(line)
                elif id(line.kept) not in keys or (line.kept.exact and decimals(line.kept) <= places):
                    lines.append(line.tex(line.kept))
                elif (key := rounded(line.kept, places)) != rounded(line.expression, places):
                    return None
                else:
                    # Nothing is computed from the last result, so its guard digits can go.
                    lines.append(line.tex(key) if keys[id(line.kept)] == last else line.tex(line.kept, key))
            steps.append(Step(draft.title, tuple(lines), tuple(draft.blocks)))
        return tuple(steps)
