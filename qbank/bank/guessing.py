"""How well a student can do on a choice question by looking at the options alone."""

from collections.abc import Sequence
from itertools import chain, product

import numpy as np

from qbank.questions.question import Question
from qbank.questions.tells import CERTAIN, tells

# The rules in the order of the rows of `tells`.
_ENDS = ("least", "greatest", "second least", "second greatest")
_TRAITS = (
    "distance from the mean",
    "distance from the others",
    "number of entries shared with the others",
    "number of signs shared with the others",
    "number of mirror images among the others",
    "distance to its nearest neighbour",
    "value",
    "size",
    "distance from 0.5",
    "number of zeros",
    "number of ones",
    "number of minus signs",
    "first entry",
    "last entry",
    "largest entry",
    "spread",
    "length",
    "number of digits before any final zeros",
)
_RULES = [f"take the option with the {end} {trait}" for end, trait in product(_ENDS, _TRAITS)]


def best_rule(questions: Sequence[Question]) -> tuple[str, float]:
    """The blind rule that finds the key most often in these numerical choices, and how often it does."""
    scores = np.zeros(len(_RULES))
    for question in questions:
        options = sorted(question.options, key=lambda option: option.mistake is not None)
        answers = [tuple(chain.from_iterable(option.values.values())) for option in options]
        excess = tells(answers, [True] * len(answers), np.arange(len(answers))[:, None], question.places)
        scores += excess[: len(_RULES), 0] + CERTAIN // len(answers)
    # Of rules that do equally well, the order by value is the plainest.
    best = max(range(len(_RULES)), key=lambda rule: (scores[rule], _RULES[rule].endswith("value")))
    return _RULES[best], float(scores[best]) / (CERTAIN * len(questions))
