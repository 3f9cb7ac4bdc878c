"""How often the best fixed rule, and a decision tree, find the key from the options alone.

    python benchmarks/guessing.py [KIND ...]

It needs the test extra. A KIND is a family, such as loss, or the start of a kind's name, such as neuron-tanh.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from blind_rules import scores
from guessed import QUESTIONS, choice_questions
from learning_judge import tree_score, tree_text
from promises import kinds_of_question, label


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", default=[""], metavar="KIND")
    parser.add_argument("--questions", type=int, default=QUESTIONS, help="of each kind")
    parser.add_argument("--leaves", type=int, nargs="+", default=[5], help="of each tree to try")
    parser.add_argument("--why", action="store_true", help="print the best rule and the first tree")
    asked = parser.parse_args()
    print("| kind | best fixed rule |", *(f"tree of {leaves} leaves |" for leaves in asked.leaves))
    print("| --- " * (2 + len(asked.leaves)) + "|")
    for kind in (kind for kind in kinds_of_question() if label(kind).startswith(tuple(asked.kinds))):
        questions = choice_questions(*kind, count=asked.questions)
        rule, score = max(scores(questions).items(), key=lambda scored: scored[1])
        numerical = bool(questions[0].parts)
        trees = [f"{tree_score(questions, leaves):.1%}" if numerical else "" for leaves in asked.leaves]
        print(f"| `{label(kind)}` | {score:.1%} |", " | ".join(trees), "|", flush=True)
        if asked.why:
            print(rule, tree_text(questions, asked.leaves[0]) if numerical else "", sep="\n")


if __name__ == "__main__":
    main()
