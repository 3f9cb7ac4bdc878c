"""How well a student can do on a choice question by looking at the options alone."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from qbank.questions.cues import in_units, traits
from qbank.questions.question import Question
from qbank.questions.solved import joined

_POSITIONS = {"least": 0, "greatest": -1, "second least": 1, "second greatest": -2}


def best_rule(questions: Sequence[Question]) -> tuple[str, float]:
    """The blind rule that finds the key most often in these numerical choices, and how often it does."""
    scores = defaultdict[str, float](float)
    for question in questions:
        key, *distractors = sorted(question.options, key=lambda option: option.mistake is not None)
        answers = in_units([joined(option.values) for option in (key, *distractors)], question.places)
        parts = [len(values) for values in key.values.values()]
        found = traits(answers, np.arange(len(question.options))[:, None], parts, question.places)
        by_trait = {trait: values[:, 0].tolist() for trait, values in found.items()}
        for trait, values in by_trait.items():
            for end, position in _POSITIONS.items():
                wanted = sorted(values)[position]
                scores[f"take the option with the {end} {trait}"] += (values[0] == wanted) / values.count(wanted)
    # Of rules that do equally well, the first is the plainest.
    best = max(scores, key=scores.__getitem__)
    return best, scores[best] / len(questions)
