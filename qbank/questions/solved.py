"""A problem with its key, and with what each of the family's mistakes would give."""

from collections.abc import Callable, Iterable
from decimal import Decimal, localcontext
from itertools import chain
from typing import Generic, TypeVar

from qbank import limits
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Values, Work
from qbank.numbers import Vector, all_rounded, near_tie
from qbank.questions.question import Part, Slip

ProblemT = TypeVar("ProblemT")

SLIP_DIGITS = 38  # enough for any wrong answer that is kept, and quicker than the full precision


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
        self.slips: list[Slip] = []

    def answer(self, work: Work) -> Values:
        """Run a pass, and round what the question asks for."""
        self._solve(self.problem, work)
        return {part.name: all_rounded(work.values[part.name], self.places) for part in self.parts}

    def is_right(self, answer: Values) -> bool:
        return all(part.accepts(answer[part.name], self.key[part.name], self.places) for part in self.parts)

    def near_a_tie(self) -> bool:
        return any(near_tie(value, self.places) for part in self.parts for value in self.work.values[part.name])

    def survives_rounding(self) -> bool:
        """Whether a student who rounds every step to the stated places still gets the mark."""
        try:
            return self.is_right(self.answer(Work(self.notation, places=self.places)))
        except ArithmeticError:
            return False

    def find_slips(self, mistakes: Iterable[Mistake]) -> None:
        with localcontext(prec=SLIP_DIGITS):
            for mistake in [each for each in mistakes if each.name in self.work.chances]:
                try:
                    answer = self.answer(Work(self.notation, mistake))
                except ArithmeticError:
                    continue  # a student whose slip divides by zero notices it
                if not self.is_right(answer) and self._could_be_written(answer):
                    self.slips.append(Slip(mistake.name, answer, self.work.chances[mistake.name]))

    def _could_be_written(self, answer: Values) -> bool:
        return all(
            len(values) == len(self.key[name]) and max(map(Decimal.adjusted, values)) < 2 * limits.WHOLE_DIGITS
            for name, values in answer.items()
        )
