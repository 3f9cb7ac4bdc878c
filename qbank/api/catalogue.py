"""What qbank can ask, as plain data."""

from typing import Any

from qbank.families import family_named, family_names
from qbank.maths.activations import ACTIVATIONS
from qbank.maths.notation import Conventions, notation
from qbank.outputs.terminal import sentence


def catalogue() -> dict[str, list[dict[str, Any]]]:
    names = notation(Conventions())
    return {
        "families": [
            {
                "name": family.name,
                "summary": family.summary,
                "answers": family.answers,
                "mistakes": [
                    {"name": each.name, "label": sentence(names.write(each.label))} for each in family.mistakes
                ],
            }
            for family in map(family_named, family_names())
        ],
        "activations": [{"name": each.name, "aliases": each.aliases} for each in ACTIVATIONS.values()],
    }
