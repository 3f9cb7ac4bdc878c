"""Measure the handicaps of the options lottery, and write qbank/questions/handicaps.json.

    python benchmarks/calibrate.py [FAMILY ...]

Run it after changing how a family draws or which mistakes it has. It takes a few seconds for each kind of question.
"""

import json
import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import product
from pathlib import Path
from unittest.mock import patch

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

import numpy as np
from promises import kinds_of_question

from qbank.exams.streams import stream
from qbank.families import family_named
from qbank.questions import options
from qbank.questions.calculation import Calculation
from qbank.questions.family import Exhausted
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import Spec
from qbank.questions.tells import CERTAIN

PLANS = 60  # each with the most problems that a lottery takes
PLACES = (2, 3)  # more places behave as 3 do
ROUNDS, HATS = 12, 150
AIM = 0.025  # above chance
MARGIN = 0.01  # above the least that any lottery could reach; aiming lower costs many more problems
TARGET = Path(options.__file__).with_name("handicaps.json")


class Collected(Exception):
    pass


def problems(name, constraints, level, places):
    """The tables of tells of many problems, by kind of question."""
    found = defaultdict(list)

    def collect(lottery):
        found[lottery.kind] += [table.astype(np.float32) for table in lottery.excess]
        raise Collected

    def never_fair(excess, handicap):
        return [], len(excess) == options.MOST_PROBLEMS

    family, spec = family_named(name), Spec(difficulty=level, answer="choice", places=places, **constraints)
    with patch.object(options.Lottery, "draw", collect), patch.object(options, "fill_hat", never_fair):
        for index in range(PLANS if constraints else 4 * PLANS):
            rng = stream(0, "calibrate", name, level, index)
            with suppress(Collected, Exhausted):
                family.question(family.plan(spec, rng), spec, rng, ())
    return found


def mean_tells(tables, handicap, rng):
    total = 0
    for _ in range(HATS):
        entered, fair = [], False
        while not fair:
            entered.append(tables[rng.integers(len(tables))])
            hat, fair = options.fill_hat(entered, handicap)
        total = total + np.concatenate(entered)[hat].mean(0)
    return total / HATS


def least_possible(tables):
    """The best rule's excess under the best lottery over all the sets. A featured mistake can hold it above 0."""
    table, lead, tickets = np.concatenate(tables), 0 * tables[0][0], 400
    for _ in range(tickets):
        lead += table[(table @ np.exp((lead - lead.max()) / CERTAIN)).argmin()]
    return max(0, lead.max() / tickets)


def fitted(tables):
    """Raise the handicap of each rule that beats the aim, and lower the rest, in shrinking steps."""
    rng, starts = stream(0), np.zeros(tables[0].shape[1])
    aim = max(AIM * CERTAIN, least_possible(tables) + MARGIN * CERTAIN)
    for step in np.linspace(1.6, 0.4, ROUNDS):
        handicap = {rule: round(start) for rule, start in enumerate(starts.tolist()) if round(start)}
        starts = np.clip(starts + step * (mean_tells(tables, handicap, rng) - aim), 0, CERTAIN)
    return {rule: round(start) for rule, start in enumerate(starts.tolist()) if round(start)}


def calibrated(name, level, places):
    tables = defaultdict(list)
    # With no constraints a family can draw kinds that it otherwise does not, such as a network of mixed activations.
    for constraints in [{}, *(each for family, each in kinds_of_question() if family == name and each)]:
        for kind, found in problems(name, constraints, level, places).items():
            tables[kind] += found
    return {kind: fitted(found) for kind, found in tables.items()}


def main(names):
    names = names or {name: None for name, _ in kinds_of_question()}
    calculations = [name for name in names if isinstance(family_named(name), Calculation)]
    jobs = list(product(calculations, DIFFICULTIES, PLACES))
    handicaps = {kind: rules for kind, rules in options.handicaps().items() if kind.split()[0] not in names}
    with ProcessPoolExecutor() as pool:
        for job, found in zip(jobs, pool.map(calibrated, *zip(*jobs, strict=True)), strict=True):
            print(*job, flush=True)
            handicaps |= found
    lines = [f"{json.dumps(kind)}:{json.dumps(handicaps[kind], separators=(',', ':'))}" for kind in sorted(handicaps)]
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
