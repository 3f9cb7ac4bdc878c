"""What knowing nothing earns, what honest work keeps, and how often the right slip is named.

    python benchmarks/marks.py [QUESTIONS]

It needs the test extra. QUESTIONS is the number at each level of each family.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from strategies import best_fixed_way, blamed, kept, named, rate
from support import drawn

from qbank.families import family_named, family_names
from qbank.questions.question import DIFFICULTIES

LEARNT = 18  # other papers, whose answers a student has by heart


def main(count: int) -> None:
    print("| family | best fixed way: easy | medium | hard | later marks kept | falsely blamed | real slip named |")
    print("| --- " * 7 + "|")
    for name in (name for name in family_names() if "number" in family_named(name).answers):
        levels = [drawn(name, count + LEARNT, seed=1, answer="number", difficulty=level) for level in DIFFICULTIES]
        everything = [question for level in levels for question in level]
        figures = [best_fixed_way(level[:count], level[count:])[1] for level in levels]
        figures += [rate(kept, everything[::5]), rate(blamed, everything), rate(named, everything)]
        print(f"| `{name}` |", " | ".join("" if each is None else f"{each:.1%}" for each in figures), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 300)
