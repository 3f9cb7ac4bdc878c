"""The CPU time to draw, solve and word one question, for every family at every level."""

import time

from qbank.exams.sheet import draw_question
from qbank.families import family_named, family_names
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import Spec

QUESTIONS = 100
TARGET = 10  # milliseconds


def milliseconds(name: str, spec: Spec) -> float:
    family = family_named(name)
    draw_question(family, spec, set(), 0)  # files are read on first use
    start = time.process_time()
    for seed in range(1, QUESTIONS + 1):
        draw_question(family, spec, set(), seed)
    return (time.process_time() - start) * 1000 / QUESTIONS


def report() -> None:
    print(f"| ms a question, choice / written (target {TARGET}) | {' | '.join(DIFFICULTIES)} |\n{'| --- ' * 4}|")
    for name in family_names():
        cells = (
            " / ".join(
                f"{milliseconds(name, Spec(difficulty=level, answer=kind)):.1f}" for kind in ("choice", "written")
            )
            for level in DIFFICULTIES
        )
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)
