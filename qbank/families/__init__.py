"""The question families. Each module here whose name has no leading underscore defines one, as `FAMILY`.

Another package adds one with an entry point in the group `qbank.families`. `neuron.py` is the model to follow.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from qbank.errors import QbankError, unknown
from qbank.questions.family import Family
from qbank.reading import slug

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

# What a sheet covers unless told otherwise.
FORWARD_PASS = ("neuron", "activation", "concept", "layer", "network", "augmented")
# And the activations that most of its questions use, being those that a first course teaches.
FIRST_ACTIVATIONS = {"easy": ("relu",), "medium": ("relu", "sigmoid"), "hard": ("sigmoid",)}


@cache
def _built_in() -> tuple[str, ...]:
    found = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    return (*FORWARD_PASS, *(name for name in found if name not in FORWARD_PASS))


@cache
def _installed() -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points

    points = {slug(point.name): point for point in entry_points(group="qbank.families")}
    return {name: point for name, point in points.items() if name not in _built_in()}


def family_names() -> tuple[str, ...]:
    return (*_built_in(), *sorted(_installed()))


@cache
def family_named(name: str) -> Family[Any]:
    if slug(name) in _built_in():
        family = import_module(f"{__name__}.{slug(name)}").FAMILY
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
