"""Choosing wrong options that do not give the key away.

Mistakes scatter around the right answer, so left alone the key is the middle option, the one most like the
rest. No single set of options can fool every blind rule, but a lottery over sets can. So a question lists the
sets that its problem allows and fills a hat with them, each chosen to lower whichever rules are doing best so
far. If some rule would still do well, the sets of another problem join in. Then one set is drawn.

Rules that lean towards the key in most questions of a kind start with a handicap, so that they are lowered
first. benchmarks/calibrate.py measures the handicaps. A kind that has none looks through more problems instead.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import Generic, TypeVar

import msgspec
import numpy as np
from numpy.random import Generator

from qbank.core.numbers import Vector
from qbank.questions.tells import CERTAIN, Floats, Indices, in_units, tells

T = TypeVar("T")

APART = 3  # tolerances between any two options
MOST_CANDIDATES = 10  # of one problem, which bounds the number of sets
MOST_PROBLEMS = 8
TICKETS = 16  # sets in the hat
SHORTFALL = 4  # falling short of a featured mistake's share counts as this many tells

# How far above chance the best rule may be on one hat, and how much further with each problem entered.
# Different rules do best on different questions, so over a paper each stays much nearer to chance.
LEEWAY, PATIENCE = 0.5, 0.05
LEEWAY_WITHOUT_HANDICAPS = 0.05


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
def handicaps() -> dict[str, dict[int, int]]:
    """For each kind of question, the head start of each rule that has one, in the units of a tell."""
    return msgspec.json.decode(
        files(__package__).joinpath("handicaps.json").read_bytes(), type=dict[str, dict[int, int]]
    )


@cache
def _sets(candidates: int, wrong: int) -> Indices:
    """A column of indices for every set of options. The key is 0."""
    return np.array([(0, *others) for others in combinations(range(1, candidates + 1), wrong)]).T


def fill_hat(excess: Sequence[Floats], handicap: Mapping[int, int] | None) -> tuple[list[int], bool]:
    """A hat of rows from the problems' tables of tells, and whether it is fair enough to draw from."""
    table = np.concatenate(excess)
    lead = np.zeros(table.shape[1])
    for rule, start in (handicap or {}).items():
        lead[rule : rule + 1] = start * TICKETS
    hat = []
    for _ in range(TICKETS):
        pressure = np.maximum(lead + CERTAIN, 0)
        hat.append(int((table @ (pressure * pressure * pressure)).argmin()))
        lead += table[hat[-1]]
    leeway = (LEEWAY_WITHOUT_HANDICAPS if handicap is None else LEEWAY) + PATIENCE * (len(excess) - 1)
    return hat, len(excess) == MOST_PROBLEMS or lead.max() <= leeway * CERTAIN * TICKETS


class Lottery(Generic[T]):
    """The options of one question. Enter problems until it is `fair`, then `draw`."""

    def __init__(self, kind: str, options: int, featured: Mapping[str, float], places: int, rng: Generator) -> None:
        self.kind, self.options, self.featured, self.places, self.rng = kind, options, featured, places, rng
        self.fair = False
        self.excess: list[Floats] = []  # for each problem: a row of tells for each of its sets
        self._entries: list[tuple[T, list[Candidate], Indices]] = []
        self._hat: list[int] = []

    def enter(self, problem: T, key: Vector, candidates: Sequence[Candidate]) -> bool:
        """Add a problem's sets. False if too few of its mistakes stand alone to make one."""
        usable = self._usable(candidates)
        if len(usable) < self.options - 1:
            return False
        sets = _sets(len(usable), self.options - 1)
        places = {each.mistake: index for index, each in enumerate(usable, 1)}
        for name in (name for name, share in self.featured.items() if share == 1 and name in places):
            sets = sets[:, (sets == places[name]).any(0)]
        sets = sets[:, self.rng.permutation(sets.shape[1])]

        answers, believable = [key, *(each.values for each in usable)], [True, *(each.believable for each in usable)]
        excess = [tells(answers, believable, sets, self.places)]
        for name, share in self.featured.items():
            offered = (sets == places.get(name, -1)).any(0)[None]
            excess.append(SHORTFALL * (round(CERTAIN * share) - float(CERTAIN) * offered))
        self._entries.append((problem, usable, sets))
        self.excess.append(np.concatenate(excess).T)
        self._hat, self.fair = fill_hat(self.excess, handicaps().get(self.kind))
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
