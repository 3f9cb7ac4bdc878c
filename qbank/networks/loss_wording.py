"""How the families about losses state them, and the targets that they draw."""

from dataclasses import dataclass
from decimal import Decimal

from numpy.random import Generator

from qbank.core.numbers import Vector
from qbank.maths.notation import Notation, symbol
from qbank.questions.network import Loss
from qbank.questions.spec import Spec


@dataclass(frozen=True)
class Stated:
    title: str
    formula: str  # in which <sum> and <mean> vanish for a single output
    why: str
    cue: str


_SQUARE = "(<output> - <target>)^{2}"
_SQUARING = "Squaring makes every error count, whatever its sign."

LOSSES: dict[Loss, Stated] = {
    "squared": Stated(
        "the squared error",
        f"<sum>{_SQUARE}",
        _SQUARING,
        "Subtract, square, add.",
    ),
    "half_squared": Stated(
        "half the squared error",
        rf"\frac{{1}}{{2}}<sum>{_SQUARE}",
        f"{_SQUARING} The half is there to cancel the 2 in the derivative.",
        "Subtract, square, add, and halve last.",
    ),
    "mean_squared": Stated(
        "the mean squared error",
        f"<mean><sum>{_SQUARE}",
        f"{_SQUARING} The mean makes the loss independent of the number of outputs.",
        "Read the name backwards: error, squared, mean.",
    ),
    "cross_entropy": Stated(
        "the cross-entropy",
        r"-<sum><target>\ln(<output>)",
        "Cross-entropy is large when the true class is given a small probability.",
        r"Minus $\ln$ of the true class's probability.",
    ),
    "binary_cross_entropy": Stated(
        "the binary cross-entropy",
        r"-<sum>[<target>\ln(<output>) + (1 - <target>)\ln(1 - <output>)]",
        "Each output is the probability of a 1, and pays for the probability that it gave to its target.",
        r"Target 1 takes $\ln(<a>)$, target 0 takes $\ln(1 - <a>)$; then change the sign.",
    ),
}


def loss_formula(name: Loss, outputs: int, notation: Notation, layer: int = 0) -> str:
    j, formula = "j" if outputs > 1 else "", f"{notation.loss} = {LOSSES[name].formula}"
    for gap, filling in {
        "<output>": symbol(notation.conventions.a, j, layer),
        "<target>": symbol(notation.target, j),
        "<sum>": j and r"\sum_{j} ",
        "<mean>": j and rf"\frac{{1}}{{{outputs}}}",
    }.items():
        formula = formula.replace(gap, filling)
    return formula


def squared_error(spec: Spec) -> Loss:
    """The squared error as the course has it."""
    return "half_squared" if spec.conventions.half else "squared"


def one_hot(classes: int, rng: Generator) -> Vector:
    true = rng.integers(classes)
    return tuple(Decimal(int(j == true)) for j in range(classes))


def two_valued(low: int, count: int, rng: Generator) -> Vector:
    """Targets of 1 or `low`. If there are several, both occur."""
    values = [1, low, *rng.choice([1, low], count).tolist()][: max(2, count)]
    return tuple(map(Decimal, rng.permutation(values).tolist()[:count]))
