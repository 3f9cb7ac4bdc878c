"""The question families, in a folder to a topic. A family is a module, or a folder of its kinds, that has `FAMILY`.

Another package adds one with an entry point in the group `qbank.families`. docs/extending.md has the model to follow.
"""

import pkgutil
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qbank.core.errors import QbankError, unknown
from qbank.core.reading import slug
from qbank.questions.family import Family
from qbank.questions.question import Question

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from qbank.questions.calculation import Calculation

# What a sheet covers unless told otherwise, and the settings of most of its questions: a first course's activations.
FORWARD_PASS = ("neuron", "activation", "concept", "layer", "network", "augmented")
FIRST_COURSE: dict[str, dict[str, Any]] = {
    "easy": {"activation": ("relu",)},
    "medium": {"activation": ("relu", "sigmoid")},
    "hard": {"activation": ("sigmoid",)},
}
# No package or own question can take these names. One that has a later family's name had it first, and keeps it.
RESERVED = (*FORWARD_PASS, "loss", "gradient", "backprop", "perceptron", "gate", "parameters", "convolution")


@cache
def _built_in() -> dict[str, str]:
    """Each one's module, found without importing any."""
    modules = dict[str, str]()
    for topic in pkgutil.iter_modules(__path__):
        if topic.ispkg:
            inside = pkgutil.iter_modules([str(Path(each, topic.name)) for each in __path__])
            modules |= {each.name: f"{__name__}.{topic.name}.{each.name}" for each in inside}
        else:
            modules[topic.name] = f"{__name__}.{topic.name}"
    names = (*FORWARD_PASS, *sorted(name for name in modules if not name.startswith("_")))
    return {name: modules[name] for name in names}


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    points = {slug(point.name): point for point in entry_points(group="qbank.families")}
    return {name: point for name, point in points.items() if name not in RESERVED}


def family_names() -> tuple[str, ...]:
    return tuple(dict.fromkeys((*_built_in(), *sorted(_installed()))))


@cache
def family_named(name: str) -> Family[Any]:
    if slug(name) in RESERVED or (slug(name) in _built_in() and slug(name) not in _installed()):
        family = import_module(_built_in()[slug(name)]).FAMILY
    elif slug(name) in _installed():
        point = _installed()[slug(name)]
        try:
            family = point.load()
        except Exception as error:
            raise QbankError(f"the family '{name}' ({point.value}) failed to load: {error}") from error
    else:
        raise unknown("family", name, family_names())
    if not isinstance(family, Family) or getattr(family, "name", "") != slug(name):
        raise QbankError(f"the family '{name}' must be an instance of qbank's Family with the name '{slug(name)}'.")
    return family


def solver_of(question: Question) -> "Calculation[Any, Any] | None":
    """What solved a recorded question. None if it was no calculation, or its family is not installed."""
    with suppress(QbankError):
        return family_named(question.family).solver(question.problem_data or {})
    return None
