"""A problem with its key, and with what each of the family's mistakes would give."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal, localcontext
from itertools import chain
from operator import ne
from typing import Generic, TypeVar

from qbank.core import limits
from qbank.core.numbers import Vector, all_rounded, decimals, near_tie, unit
from qbank.maths.notation import Notation
from qbank.maths.work import Both, Mistake, Values, Work
from qbank.questions.question import Part, Slip
from qbank.questions.slips import starts_like_arithmetic

ProblemT = TypeVar("ProblemT")

SLIP_DIGITS = 38  # enough for any wrong answer that is kept, and quicker than the full precision
LEAST_UNITS = 10  # in the last place of a rounded key, so that it has two significant figures


def joined(values: Values) -> Vector:
    return tuple(chain.from_iterable(values.values()))


class Solved(Generic[ProblemT]):
    def __init__(
        self,
        problem: ProblemT,
        solve: Callable[[ProblemT, Work], None],
        parts: tuple[Part, ...],
        notation: Notation,
        places: int,
    ) -> None:
        self.problem, self.parts, self.notation, self.places = problem, parts, notation, places
        self._solve = solve
        self.work = Work(notation)  # the true pass
        self.key = self.answer(self.work)
        self.parts = tuple(part.inexact(map(ne, self.key[part.name], self.work.values[part.name])) for part in parts)
        self.needless: list[Mistake] = []  # mistakes that give the key
        self.slips: list[Slip] = []
        self.unrounded: dict[str, Vector] = {}  # the last part of each slip
        self.never_rounded = False  # nor is any other version of its question

    @property
    def is_exact(self) -> bool:
        return not any(part.rounded for part in self.parts)

    def exact_on_the_other_side(self) -> bool:
        """Whether it is exact even with a result's sign changed. If not, "no rounding" would give that sign away."""
        for name, values in list(self.work.values.items())[:-1]:
            work = Work(self.notation, answers={name: tuple(-value for value in values)})
            with suppress(ArithmeticError, LookupError):
                if any(map(ne, self.answer(work).values(), (tuple(work.values[part.name]) for part in self.parts))):
                    return False
        return True

    def answer(self, work: Work) -> Values:
        """Run a pass, and round what the question asks for."""
        self._solve(self.problem, work)
        return {part.name: all_rounded(work.values[part.name], self.places) for part in self.parts}

    def is_right(self, answer: Values) -> bool:
        return all(part.accepts(answer[part.name], self.key[part.name], self.places) for part in self.parts)

    def near_a_tie(self) -> bool:
        return any(near_tie(value, self.places) for part in self.parts for value in self.work.values[part.name])

    def places_needed(self) -> int:
        """The fewest places, from those asked for, at which every value is exact or has two significant figures."""
        values = [value for part in self.parts if part.rounded for value in self.work.values[part.name] if value]
        needed = (
            min(decimals(value), 1 - value.adjusted())
            for value in values
            if abs(value) < LEAST_UNITS * unit(self.places)
        )
        return max([self.places, *(each for each in needed if each <= limits.PLACES)])

    def rounded_by_hand(self, guard: int = 0) -> Values | None:
        """What a student gets who rounds every step to the stated places, and this many more."""
        try:
            return self.answer(Work(self.notation, places=self.places + guard))
        except ArithmeticError:
            return None

    def survives_rounding(self) -> bool:
        return (answer := self.rounded_by_hand()) is not None and self.is_right(answer)

    def allow_for_rounding(self) -> None:
        """Give a tolerance to any exact value that honest rounding would miss. A drawn problem is redrawn instead."""
        answer = self.rounded_by_hand() or self.key
        self.parts = tuple(part.inexact(map(ne, self.key[part.name], answer[part.name])) for part in self.parts)

    def like_arithmetic(self) -> list[Slip]:
        """The slips that a student could not be blamed for, since a wrong last digit explains them as well."""
        return [each for each in self.slips if starts_like_arithmetic(self.parts, each.values, self.key, self.places)]

    def find_slips(self, mistakes: Iterable[Mistake], in_pairs: bool) -> None:
        """Make each mistake that can happen here and, `in_pairs`, each pair of those that gave a wrong answer."""
        chances = self.work.chances
        with localcontext(prec=SLIP_DIGITS):
            for mistake in mistakes:
                if mistake.name in chances:
                    self._make(mistake, chances[mistake.name])
                elif in_pairs and isinstance(mistake, Both):
                    names = mistake.first.name, mistake.second.name
                    if all(name in self.unrounded for name in names):
                        self._make(mistake, min(chances[name] for name in names))

    def _make(self, mistake: Mistake, step: int) -> None:
        try:
            answer = self.answer(work := Work(self.notation, mistake))
        except ArithmeticError:
            return  # a student whose slip divides by zero notices it
        if len(work.makes) > max(1, len(work.chances)):
            return  # one of the two leaves no room for the other
        if self.is_right(answer):
            self.needless.append(mistake)
        elif self._could_be_written(answer):
            self.slips.append(Slip(mistake.name, answer, step))
            self.unrounded[mistake.name] = work.values[self.parts[-1].name]

    def _could_be_written(self, answer: Values) -> bool:
        return all(
            len(values) == len(self.key[name]) and max(map(Decimal.adjusted, values)) < 2 * limits.WHOLE_DIGITS
            for name, values in answer.items()
        )
