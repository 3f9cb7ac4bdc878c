"""Choosing wrong options that do not give the key away.

Mistakes scatter around the right answer, so left alone the key is the middle option, the one most like the
rest. No single set of options can fool every blind rule, but a lottery over sets can. So a question lists the
sets that its problem allows and fills a hat with them, each chosen to lower whichever rules are doing best so
far. If some rule would still beat chance, the sets of another problem join in. Then one set is drawn.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Generic, TypeVar

import numpy as np
from numpy.random import Generator

from qbank.numbers import Vector
from qbank.questions.tells import CERTAIN, Floats, Indices, in_units, tells

T = TypeVar("T")

APART = 3  # tolerances between any two options
MOST_CANDIDATES = 10  # of one problem, which bounds the number of sets
TICKETS = 16  # sets in the hat
PATIENCE = 0.01  # leeway added with each problem entered


@dataclass(frozen=True)
class Candidate:
    mistake: str
    values: Vector  # all the parts, end to end
    believable: bool  # it could be an answer to a question like this
    alone: bool  # clear of the key and of every other mistake, so that it has one diagnosis


def stand_alone(answers: Sequence[Vector], tolerances: Vector, places: int) -> list[bool]:
    """For each answer, whether it is well apart from all the others."""
    values = in_units(answers, places)
    gaps = np.maximum(in_units([tolerances], places) * APART, 1)
    alone: list[bool] = ((np.abs(values[:, None] - values[None]) < gaps).all(2).sum(1) == 1).tolist()
    return alone


@cache
def _sets(candidates: int, wrong: int) -> Indices:
    """A column of indices for every set of options. The key is 0."""
    return np.array([(0, *others) for others in combinations(range(1, candidates + 1), wrong)]).T


class Lottery(Generic[T]):
    """The options of one question. Enter problems until it is `fair`, then `draw`.

    `leeway` is how far above chance the best rule may be on one hat. Different rules do best on different
    questions, so over a paper each stays much nearer to chance than that.
    """

    def __init__(self, options: int, featured: Mapping[str, float], leeway: float, places: int, rng: Generator) -> None:
        self.options, self.featured, self.leeway, self.places, self.rng = (
            options,
            featured,
            leeway,
            places,
            rng,
        )
        self.problems = 0
        self.fair = False
        self._entries: list[tuple[T, list[Candidate], Indices]] = []
        self._excess: list[Floats] = []  # for each entry: by how much each set serves each rule, over chance
        self._hat: list[int] = []

    def enter(self, problem: T, key: Vector, candidates: Sequence[Candidate]) -> bool:
        """Add a problem's sets. False if too few of its mistakes stand alone to make one."""
        usable = self._usable(candidates)
        if len(usable) < self.options - 1:
            return False
        sets = _sets(len(usable), self.options - 1)
        names = [each.mistake for each in usable]
        for name in (name for name, share in self.featured.items() if share == 1 and name in names):
            sets = sets[:, (sets == names.index(name) + 1).any(0)]
        sets = sets[:, self.rng.permutation(sets.shape[1])]

        answers, believable = (
            [key, *(each.values for each in usable)],
            [True, *(each.believable for each in usable)],
        )
        excess = [tells(answers, believable, sets, self.places)]
        for name, share in self.featured.items():
            offered = (sets == (names.index(name) + 1 if name in names else -1)).any(0)
            # Falling short of a share counts as a tell does, four times over.
            excess.append(4 * (round(CERTAIN * share) - CERTAIN * offered[None].astype(np.float64)))
        self._entries.append((problem, usable, sets))
        self._excess.append(np.concatenate(excess).T)
        self.fair = self._fill_hat() <= self.leeway + PATIENCE * self.problems
        self.problems += 1
        return True

    def draw(self) -> tuple[T, tuple[str, ...]]:
        """A problem, and the mistakes to offer with it."""
        ticket = self._hat[self.rng.integers(TICKETS)]
        for problem, usable, sets in self._entries:
            if ticket < sets.shape[1]:
                return problem, tuple(usable[index - 1].mistake for index in sets[1:, ticket])
            ticket -= sets.shape[1]
        raise AssertionError("every ticket belongs to an entry")

    def _usable(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Unbelievable answers come in only where they are featured or needed to make up a set."""
        alone = [candidates[index] for index in self.rng.permutation(len(candidates)) if candidates[index].alone]
        alone.sort(key=lambda each: (each.mistake not in self.featured, not each.believable))
        good = sum(each.believable or each.mistake in self.featured for each in alone)
        return alone[: max(min(good, MOST_CANDIDATES), self.options - 1)]

    def _fill_hat(self) -> float:
        """Fill the hat afresh. Returns how far above chance the best rule scores on it."""
        excess = np.concatenate(self._excess)
        lead = np.zeros(excess.shape[1])
        self._hat = []
        for _ in range(TICKETS):
            pressure = np.maximum(lead + CERTAIN, 0)
            ticket = int((excess @ (pressure * pressure * pressure)).argmin())
            self._hat.append(ticket)
            lead += excess[ticket]
        return float(lead.max()) / (CERTAIN * TICKETS)
