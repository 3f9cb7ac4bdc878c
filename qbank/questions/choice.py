"""The problem and the options of a multiple-choice question."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from msgspec import Struct
from msgspec.structs import astuple
from numpy.random import Generator

from qbank.core.numbers import Vector, all_rounded, decimals
from qbank.maths.work import Values
from qbank.questions.network import Problem
from qbank.questions.options import Candidate, Lottery, stand_alone
from qbank.questions.solved import ProblemT, Solved, joined
from qbank.questions.spec import Spec


class Advice(Protocol[ProblemT]):  # type: ignore[misc]
    name: str

    def believable(self, problem: ProblemT, values: Values) -> bool: ...

    def featured(self, problem: ProblemT) -> Mapping[str, float]: ...


def choose(
    family: Advice[ProblemT],
    draws: Iterable[Solved[ProblemT]],
    spec: Spec,
    rng: Generator,
    passed_over: Callable[[], None],
    given: bool = False,
) -> tuple[Solved[ProblemT], list[str | None]] | None:
    """One of the draws, and the mistake behind each of its options in order, with None for the key."""
    lottery: Lottery[Solved[ProblemT]] | None = None
    for solved in draws:
        lottery = lottery or _lottery(family, solved, spec, rng)
        found = candidates(solved, family.believable)
        # Two options that can be struck out on sight would leave a coin toss. A given problem has no better draw.
        thin = not given and sum(each.alone and each.believable for each in found) < spec.options - 2
        if thin or not lottery.enter(solved, joined(solved.key), found):
            passed_over()
        elif lottery.fair:
            break
    if lottery is None or not lottery.excess:
        return None
    solved, offered = lottery.draw()
    names = [None, *(slip.mistake for slip in solved.slips if slip.mistake in offered)]
    return solved, [names[index] for index in rng.permutation(len(names))]


def _lottery(
    family: Advice[ProblemT], solved: Solved[ProblemT], spec: Spec, rng: Generator
) -> Lottery[Solved[ProblemT]]:
    problem = solved.problem
    shares = {spec.shows: 1.0} if spec.shows else family.featured(problem)
    featured = {name: share for name, share in shares.items() if name in solved.work.chances}
    # The words in a problem, such as its activation and its loss, say what kind it is.
    words = [problem.layers[-1].activation] if isinstance(problem, Problem) else []
    words += [value for value in astuple(problem) if isinstance(value, str)] if isinstance(problem, Struct) else []
    kind = (family.name, spec.level, *words, *solved.key, *featured, spec.options, min(spec.places, 3))
    return Lottery(" ".join(map(str, filter(None, kind))), spec.options, featured, spec.places, rng)


def candidates(solved: Solved[ProblemT], believable: Callable[[ProblemT, Values], bool]) -> list[Candidate]:
    """The slips, as they would do for options."""
    wrong, last, places = [joined(slip.values) for slip in solved.slips], solved.parts[-1].name, solved.places
    tolerances = tuple(each for part in solved.parts for each in part.tolerances(solved.key[part.name], places))
    _, *apart = stand_alone([joined(solved.key), *wrong], tolerances, places)
    digits = max(map(decimals, solved.work.values[last]))

    def stands_out(values: Vector) -> bool:
        """A round number does, among answers that need a calculator, and the reverse."""
        is_round = places > 1 and values == all_rounded(values, places - 1)
        return is_round if digits > places + 6 else digits + 1 < places and not is_round

    return [
        Candidate(
            slip.mistake, values, not stands_out(slip.values[last]) and believable(solved.problem, slip.values), alone
        )
        for slip, values, alone in zip(solved.slips, wrong, apart, strict=True)
    ]
