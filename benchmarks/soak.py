"""Draw many questions of every kind, and check each against the oracle and the promises.

    python benchmarks/soak.py [QUESTIONS]

It needs the test extra.
"""

import gc
import os
import random
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from promises import check_promises, kinds_of_question
from support import spec_with

from qbank.exams.sheet import draw_question
from qbank.families import family_named
from qbank.maths.notation import Conventions
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import Spec

BATCH = 1000
KINDS: dict[str, list[dict[str, tuple[str]]]] = {}
for family, constraints in kinds_of_question():
    KINDS.setdefault(family, []).append(constraints)


def spec_of(seed: int) -> tuple[str, Spec]:
    """Families take turns. Half of the questions use a course's own conventions, and a quarter other places."""
    rng, name = random.Random(seed), list(KINDS)[seed % len(KINDS)]
    own = Conventions(
        product=rng.choice(["Wx", "WTx", "xW"]),
        z=rng.choice(["z", "net", "y_in"]),
        a=rng.choice(["a", "out", "y"]),
        bias=rng.choice(["bias", "threshold"]),
        bias_column=rng.choice(["first", "last"]),
        at_zero=rng.choice([0, 1]),
        half=rng.random() < 0.5,
    )
    return name, spec_with(
        difficulty=rng.choice(DIFFICULTIES),
        answer=rng.choice(family_named(name).answers),
        places=rng.choice([3, 3, 3, 3, 3, 3, 4, 6]),
        conventions=rng.choice([Conventions(), own]),
        **rng.choice(KINDS[name]),
    )


def faults(seeds: range) -> list[tuple[str, str]]:
    gc.set_threshold(50_000)
    found = []
    for seed in seeds:
        name, spec = spec_of(seed)
        try:
            check_promises(draw_question(family_named(name), spec, set(), seed), spec)
        except Exception as error:
            found.append((name, f"seed {seed}, {name}: {error!r:.300}"))
    return found


def main(questions: int) -> None:
    start, counts = time.perf_counter(), Counter[str]()
    batches = [range(first, min(first + BATCH, questions)) for first in range(0, questions, BATCH)]
    with ProcessPoolExecutor() as pool:
        for batch, found in zip(batches, pool.map(faults, batches), strict=True):
            for name, fault in found:
                counts[name] += 1
                print(fault, flush=True)
            if batch.stop % (10 * BATCH) == 0:
                print(f"{batch.stop:,} checked", file=sys.stderr, flush=True)
    print(f"{questions:,} questions, {counts.total()} faults {dict(counts) or ''}, {time.perf_counter() - start:.0f} s")
    sys.exit(bool(counts))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
