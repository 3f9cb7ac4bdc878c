"""A problem that a user typed, and the family that solves it."""

from collections.abc import Iterable
from decimal import localcontext
from typing import Any

from qbank.core.errors import QbankError, at
from qbank.core.numbers import ARITHMETIC
from qbank.core.reading import slug
from qbank.families import family_named
from qbank.questions.calculation import Calculation
from qbank.questions.network import Problem

# A problem that names no family goes to the first of these that takes it. So does a network that names the wrong one.
UNNAMED = ("neuron", "layer", "network", "loss", "gradient", "backprop")


def given_problem(data: Any, where: str = "") -> tuple[Calculation[Any, Any], Any]:
    """The family and the checked problem, from the data of a problem file. A network needs no `family` key."""
    with at(where), localcontext(ARITHMETIC):
        if not isinstance(data, dict):
            raise QbankError("a problem is a table of keys, such as x and layers.")
        named = [str(value) for key, value in data.items() if slug(str(key)) == "family"]
        data = {str(key): value for key, value in data.items() if slug(str(key)) != "family"}
        solver = _solver(slug(named[0]) if named else "", {slug(key): value for key, value in data.items()})
        return solver, solver.checked(solver.read(data))


def _solver(named: str, data: dict[str, Any]) -> Calculation[Any, Any]:
    others: Iterable[Calculation[Any, Any]] = filter(None, (family_named(name).solver({}) for name in UNNAMED))
    if named:
        if not (own := family_named(named).solver(data)):
            raise QbankError(f"{named} questions have nothing to calculate.")
        is_network = own.problem_type is Problem or (named in UNNAMED and "layers" in data)
        if not is_network or own.takes(data):
            return own
        # Those on its topic come first, so that a training problem without a target is told so.
        others = sorted(others, key=lambda each: each.tags != own.tags) if "layers" in data else ()
    if solver := next((each for each in others if each.takes(data)), None):
        return solver
    raise QbankError(
        "a network needs layers, each with W, b and activation. "
        'For another kind of problem, name its family, like family = "perceptron".'
    )
