"""The arithmetic of a parametrised question: its variables, conditions and steps, and a draw that meets them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import prod

from msgspec import Struct
from numpy.random import Generator

from qbank.bank.entries import QuestionEntry
from qbank.bank.formulas import Formula
from qbank.bank.functions import Shape, settled
from qbank.bank.shapes import Given, Quantity, entries, mapped, shaped
from qbank.bank.variables import Constant, RandomVariable, Variable, new_name, read_variable
from qbank.core import limits
from qbank.core.errors import at
from qbank.core.numbers import decimals, trimmed
from qbank.questions.calculation import Redraw

MOST_VARIABLES = 40
MOST_CONDITIONS = 20
MOST_STEPS = 20
# The arithmetic that one question may spend on draws, counted in sums. It is under a second's work.
EFFORT = 200_000


class Drawn(Struct, frozen=True):
    """The problem as a record keeps it, with the formulas so that marking can carry an error forward."""

    values: dict[str, Given]
    steps: dict[str, str]


@dataclass
class Effort:
    left: int = field(default=EFFORT, compare=False)
    failure: str = field(default="its formulas are too long to try more draws", compare=False)


class Recipe:
    def __init__(self, entry: QuestionEntry) -> None:
        limits.within("the number of variables", len(entry.variables), 0, MOST_VARIABLES)
        limits.within("the number of conditions", len(entry.conditions), 0, MOST_CONDITIONS)
        limits.within("the number of [[question.step]] tables", len(entry.step), 1, MOST_STEPS)
        self.variables: dict[str, Variable] = {}
        self.steps: dict[str, Formula] = {}
        self.shapes: dict[str, Shape] = {}
        for name, typed in entry.variables.items():
            with at(f"variables, {name[:40]}"):
                self.variables[name] = read_variable(typed, self.shapes)
                self.shapes[name] = self.variables[name].shape
                new_name(name, ())
        for number, step in enumerate(entry.step, 1):
            with at(f"step {number}"):
                name = new_name(step.name.strip(), self.names)
                self.steps[name] = Formula(step.formula, self.names, shapes=self.shapes)
                self.shapes[name] = self.steps[name].shape
        with at("conditions"):
            self.conditions = [Formula(text, self.names, True, self.shapes) for text in entry.conditions]
        self.whole = {name for name, step in zip(self.steps, entry.step, strict=True) if step.whole}
        formulas = [*self.variables.values(), *self.steps.values(), *self.conditions]
        self.cost = sum(each.cost if isinstance(each, Formula) else 7 + prod(each.shape) for each in formulas)

    @property
    def names(self) -> list[str]:
        return [*self.variables, *self.steps]

    @property
    def shared(self) -> list[str]:
        """The variables that many papers share, such as a learning rate."""
        found: list[str] = []
        for name, variable in self.variables.items():
            few = isinstance(variable, Constant) or (isinstance(variable, RandomVariable) and variable.has_few_values)
            if few or (isinstance(variable, Formula) and variable.names <= set(found)):
                found.append(name)
        return found

    def linked(self) -> set[str]:
        """The variables that follow from others, or that others follow from, by a formula or an equation."""
        made = {name: each.names for name, each in self.variables.items() if isinstance(each, Formula) and each.names}
        equations = (each.names for each in self.conditions if each.equates and len(each.names) > 1)
        return set(made).union(*made.values(), *equations)

    def needed_for(self, step: str) -> set[str]:
        """The variables that go into a step, directly or through earlier ones."""
        needed = {step}
        for name, formula in reversed(self.steps.items()):
            if name in needed:
                needed |= formula.names
        return needed & self.variables.keys()

    def draw(self, effort: Effort, rng: Generator) -> dict[str, Quantity]:
        """Values of the variables that meet the conditions."""
        failures = Counter[str]()
        while effort.left > 0:
            effort.left -= self.cost
            try:
                return self._attempt(rng)
            except Redraw as failure:
                failures[str(failure)] += 1
        if failures:
            effort.failure = failures.most_common(1)[0][0]
        raise Redraw(effort.failure)

    def worked_again(self, recorded: Mapping[str, Quantity]) -> dict[str, Quantity]:
        """A paper's variables. Those that were drawn stay, and those that follow from them are worked out."""
        given = dict(recorded)
        for name, variable in self.variables.items():
            if name in given and isinstance(variable, Formula) and variable.names <= given.keys():
                given[name] = _worked(variable, given)
            elif name in given and isinstance(variable, Constant):
                given[name] = shaped(variable.rows, variable.shape)
        return given

    def _attempt(self, rng: Generator) -> dict[str, Quantity]:
        given: dict[str, Quantity] = {}
        for name, variable in self.variables.items():
            given[name] = _worked(variable, given) if isinstance(variable, Formula) else variable.draw(rng)
            if max(map(decimals, entries(given[name]))) > limits.PLACES:
                raise Redraw(f"the variable {name} has over {limits.PLACES} decimals, so it cannot be printed exactly")
        # Conditions on the variables come first, since they may be there to keep a step from dividing by zero.
        self._meet([each for each in self.conditions if each.names <= given.keys()], given)
        values = dict(given)
        for name, formula in self.steps.items():
            values[name] = _value(formula, values)
            if name in self.whole and any(decimals(settled(each)) for each in entries(values[name])):
                raise Redraw(f"the step {name} is not a whole number")
        self._meet([each for each in self.conditions if not each.names <= given.keys()], values)
        return given

    def _meet(self, conditions: list[Formula], values: Mapping[str, Quantity]) -> None:
        for condition in conditions:
            if not _value(condition, values):
                raise Redraw(f"the condition '{condition.text}' rarely or never holds")


def _worked(variable: Formula, given: Mapping[str, Quantity]) -> Quantity:
    return mapped(lambda value: trimmed(settled(value)), _value(variable, given))


def _value(formula: Formula, values: Mapping[str, Quantity]) -> Quantity:
    try:
        return formula.value(values)
    except OverflowError:
        raise Redraw(f"'{formula.text}' reaches a number or a power that is too large") from None
    except ArithmeticError:
        raise Redraw(
            f"'{formula.text}' divides by zero, or takes a root, a log or an entry that does not exist"
        ) from None
