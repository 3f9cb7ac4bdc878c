"""The sets of distractors that one problem's mistakes allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import numpy as np
from numpy.random import Generator

from qbank.core.numbers import Vector
from qbank.maths.work import Values
from qbank.questions.cues import Flags, Floats, Indices, in_units, simply_related
from qbank.questions.solved import joined

APART = 3  # units in the last place between any two options, where the value is rounded
MOST_CANDIDATES = 12  # of one problem
MOST_SETS = 96
RELATED = 3  # flaws in a distractor that is simply related to the key; one that is unbelievable has one


@dataclass(frozen=True)
class Candidate:
    mistake: str
    values: Vector  # all the parts, end to end
    believable: bool  # it could be an answer to a question like this
    alone: bool  # clear of the key and of every other mistake, so that it has one diagnosis


@dataclass(frozen=True)
class OptionSets:
    mistakes: list[str | None]  # behind each answer; the first is the key, with None
    answers: Floats  # a column for each
    parts: list[int]  # the number of entries in each part of an answer
    believable: Flags
    members: Indices  # a column of answers for each set, with the key on top
    flaws: Indices  # of each set: what in it points at the key, featured mistakes aside
    varied: bool  # no set has a part that is the same in all its options

    def first(self, count: int) -> "OptionSets":
        return replace(self, members=self.members[:, :count], flaws=self.flaws[:count])


def stand_alone(answers: Sequence[Vector], tolerances: Vector, places: int) -> list[bool]:
    """For each answer, whether it is well apart from all the others."""
    values = in_units(answers, places)
    gaps = np.array([APART if tolerance else 1 for tolerance in tolerances])[:, None, None]
    alone: list[bool] = ((np.abs(values[:, None] - values[:, :, None]) < gaps).all(0).sum(0) == 1).tolist()
    return alone


def option_sets(
    key: Values,
    candidates: Sequence[Candidate],
    options: int,
    featured: Mapping[str, float],
    places: int,
    rng: Generator,
) -> OptionSets | None:
    """A sample of the sets, or None if too few mistakes stand alone to make one."""
    alone = [candidates[index] for index in rng.permutation(len(candidates)).tolist() if candidates[index].alone]
    if len(alone) < options - 1:
        return None
    # Unbelievable answers come in only where they are featured or needed to make up a set.
    alone.sort(key=lambda each: (each.mistake not in featured, not each.believable))
    good = sum(each.believable or each.mistake in featured for each in alone)
    usable = alone[: max(min(good, MOST_CANDIDATES), options - 1)]

    mistakes = [None, *(each.mistake for each in usable)]
    answers = in_units([joined(key), *(each.values for each in usable)], places)
    parts = [len(values) for values in key.values()]

    members = _every_set(len(usable), options - 1)
    for name in (name for name, share in featured.items() if share == 1 and name in mistakes):
        offered = (members == mistakes.index(name)).any(0)
        members = members[:, offered] if offered.any() else members
    varied, related = True, simply_related(answers, places)
    if len(parts) > 1:
        differs = np.logical_or.reduceat(answers != answers[:, :1], np.cumsum([0, *parts[:-1]]))
        varying = differs[:, members].any(1).sum(0)
        members, varied = members[:, varying == varying.max()], varying.max() == len(parts)
        related[1:] |= ~differs[0, 1:]  # the first part right and a later one wrong

    believable = np.array([True, *(each.believable for each in usable)])
    flaws = ((RELATED * related + ~believable) * [name not in featured for name in mistakes])[members].sum(0)
    if len(answers) > 1:  # each slip leaves some entries right, so the key tends to be the option most like the rest
        shared = (answers[:, :, None] == answers[:, None]).sum(0)[members[:, None], members].sum(0)
        flaws = flaws + (options * shared[0] > shared.sum(0))
    # In random order, with the less flawed tending to come first.
    sample = np.argsort(flaws / 2 - rng.gumbel(size=len(flaws)))[:MOST_SETS]
    return OptionSets(mistakes, answers, parts, believable, members[:, sample], flaws[sample], varied)


@cache
def _every_set(candidates: int, distractors: int) -> Indices:
    return np.array([(0, *others) for others in combinations(range(1, candidates + 1), distractors)]).T
