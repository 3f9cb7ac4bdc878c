"""A problem that a user typed, and the family that solves it."""

from typing import Any

from qbank.core.errors import QbankError
from qbank.core.reading import convert, slug
from qbank.families import family_named
from qbank.questions.calculation import Calculation
from qbank.questions.network import Problem

# The families whose problem is any network. Which of them solves one follows from its shape and its keys.
BY_SHAPE = ("neuron", "layer", "network", "augmented", "activation", "gradient", "backprop")
TRAINING_KEYS = {"target", "loss", "lr", "update_bias"}


def given_problem(data: Any, where: str = "") -> tuple[Calculation[Any, Any], Any]:
    """The family and the checked problem, from the data of a problem file. A network needs no `family` key."""
    try:
        if not isinstance(data, dict):
            raise QbankError("a problem is a table of keys, such as x and layers.")
        named = [str(value) for key, value in data.items() if slug(str(key)) == "family"]
        data = {str(key): value for key, value in data.items() if slug(str(key)) != "family"}
        family = family_named(_family_of(slug(named[0]) if named else "", data))
        if (solver := family.solver({slug(key): value for key, value in data.items()})) is None:
            raise QbankError(f"{family.name} questions have nothing to calculate.")
        return solver, solver.checked(convert(data, solver.problem_type))
    except QbankError as error:
        raise QbankError(f"{where}: {error}" if where else str(error)) from None


def _family_of(named: str, data: dict[str, Any]) -> str:
    keys = {slug(key): value for key, value in data.items()}
    if named and (kind := family_named(named).solver(keys)) and kind.takes(keys):
        return named  # one of its kinds knows the problem for its own, whatever its shape
    if named in ("", "loss") and keys.keys() & {"a", "z"} and "layers" not in keys:
        return "loss"
    if named not in ("", *BY_SHAPE) and not (named == "loss" and "layers" in keys):
        return named
    if "layers" not in keys:
        raise QbankError(
            "a network needs layers, each with W, b and activation. "
            'For another kind of problem, name its family, like family = "perceptron".'
        )
    layers = convert(data, Problem).layers
    if named == "augmented" and len(layers) == 1 and not keys.keys() & TRAINING_KEYS:
        return named
    lone = len(layers) == 1 and len(layers[0].W) == 1
    if keys.keys() & TRAINING_KEYS or named in ("loss", "gradient", "backprop"):
        return "gradient" if lone else "backprop"
    return "neuron" if lone else "layer" if len(layers) == 1 else "network"
