"""A problem that a user typed, and the family that solves it."""

from typing import Any

from qbank.errors import QbankError
from qbank.families import family_named
from qbank.maths.problem import Problem
from qbank.questions.calculation import Calculation
from qbank.reading import convert, slug


def given_problem(data: Any, where: str = "") -> tuple[Calculation[Any, Any], Any]:
    """The family and the checked problem, from the data of a problem file. A network needs no `family` key."""
    try:
        if not isinstance(data, dict):
            raise QbankError("a problem is a table of keys, such as x and layers.")
        named = [value for key, value in data.items() if slug(key) == "family"]
        data = {key: value for key, value in data.items() if slug(key) != "family"}
        family = family_named(str(named[0]) if named else _family_of(convert(data, Problem)))
        if not isinstance(family, Calculation):
            raise QbankError(f"{family.name} questions have nothing to calculate.")
        return family, family.checked(convert(data, family.problem_type))
    except QbankError as error:
        raise QbankError(f"{where}: {error}" if where else str(error)) from None


def _family_of(problem: Problem) -> str:
    if len(problem.layers) != 1:
        return "network"
    return "layer" if len(problem.layers[0].W) > 1 else "neuron"
