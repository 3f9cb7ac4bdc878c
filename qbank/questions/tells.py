"""Tells: what a test-wise student can see in a set of options without reading the question.

A blind rule orders the options by one trait and picks from the top or the bottom: the largest, the second
shortest, the one nearest the mean. A tell is how much likelier than chance one such rule is to pick the key.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from qbank.core.numbers import Vector

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Chances are whole numbers out of this, and values whole numbers of units, so every machine agrees on ties.
CERTAIN = 60


def in_units(answers: Sequence[Vector], places: int) -> Floats:
    units: Floats = np.rint(np.array([list(map(float, answer)) for answer in answers]) * 10.0**places)
    return units


def tells(answers: Sequence[Vector], believable: Sequence[bool], sets: Indices, places: int) -> Floats:
    """A row for each rule and a column for each set. `sets` has a column of indices per set, the key's on top."""
    values = in_units(answers, places)
    between = _likenesses(values, 10.0**places)[:, sets[:, None], sets[None]]
    nearest = (between[0] + _far_from_itself(len(sets))).min(0)
    traits = np.concatenate([between.sum(1), nearest[None], _traits(answers, values, 10.0**places)[:, sets]])
    lower, higher = traits[:, 1:] < traits[:, :1], traits[:, 1:] > traits[:, :1]
    level = ~(lower | higher)
    everyone = remaining = _chances(lower, level, higher)
    if not all(believable):
        # The same rules again, after striking out the options that cannot be right.
        standing = np.array(believable)[sets[1:]]
        remaining = _chances(lower & standing, level & standing, higher & standing)
    excess: Floats = np.array([everyone, remaining]) - CERTAIN // len(sets)
    return excess.reshape(-1, sets.shape[1])


def _traits(answers: Sequence[Vector], values: Floats, one: float) -> Floats:
    texts = [[str(value) for value in answer] for answer in answers]
    by_entry = np.array([values, np.abs(values), np.abs(2 * values - one), values == 0, values == one, values < 0])
    others = [
        values[:, 0],
        values[:, -1],
        values.max(1),
        values.max(1) - values.min(1),
        [sum(map(len, answer)) for answer in texts],
        [sum(len(text.rstrip("0")) for text in answer) for answer in texts],
    ]
    return np.concatenate([by_entry.sum(2), others])


def _likenesses(values: Floats, one: float) -> Floats:
    """For each pair of answers: squared distance, distance, entries and signs shared, and mirror images."""
    first, second = values[:, None], values[None]
    squared = np.square(first - second).sum(2)  # summed over a set, this ranks by distance from the mean
    together = first + second
    mirrored = (together == 0).all(2) | (together == one).all(2)
    np.fill_diagonal(mirrored, False)
    shared, signs = (first == second).sum(2), ((first < 0) == (second < 0)).sum(2)
    return np.array([squared, np.rint(np.sqrt(squared)), shared, signs, mirrored])


@cache
def _far_from_itself(options: int) -> Floats:
    return np.diag(np.full(options, np.inf))[:, :, None]


def _chances(lower: NDArray[np.bool_], level: NDArray[np.bool_], higher: NDArray[np.bool_]) -> Floats:
    """For the least, most, second least and second most of each trait, with ties split evenly."""
    below, tied, above = (side.view(np.int8).sum(1, dtype=np.int8) for side in (lower, level, higher))
    ends = np.array([below, above])
    picked = np.concatenate([ends == 0, (ends <= 1) & (ends + tied >= 1)])
    chances: Floats = picked * (CERTAIN / (tied + 1.0))
    return chances
