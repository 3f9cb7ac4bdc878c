"""A threshold neuron on one line, for problems that pass many inputs through it: the sum, then the step."""

from collections.abc import Iterable
from decimal import Decimal
from operator import mul

from qbank.content.blocks import Paragraph
from qbank.core.numbers import ONE, Vector, plain
from qbank.maths.notation import Notation
from qbank.maths.terms import total
from qbank.maths.work import Work
from qbank.networks import sums
from qbank.networks.activations import piecewise


def weighted_sum(w: Vector, x: Vector, bias: Decimal, work: Work) -> Decimal:
    """w·x + b. `bias` is as the course prints it, so a threshold is subtracted."""
    s = total(map(mul, w, x))
    if work.slips(sums.BIAS_DROPPED):
        return s
    if work.slips(sums.BIAS_SUBTRACTED):
        bias = -bias
    if len(x) > 1 and work.slips(sums.BIAS_PER_INPUT):
        bias *= len(x)
    return s - bias if work.notation.threshold else s + bias


def fires(z: Decimal, at_zero: int | None, work: Work) -> bool:
    if z:
        return z > 0
    return fires_at_zero(at_zero, work.notation) != work.slips(piecewise.AT_ZERO_FLIPPED)


def explain_tie(z: Iterable[Decimal], work: Work) -> None:
    if work.writing and not all(z):
        work.show(Paragraph(work.notation.write("Where $<z> = 0$, use the value that the question gives for 0.")))


def fires_at_zero(at_zero: int | None, notation: Notation) -> bool:
    """A problem that does not say follows the course."""
    return (notation.conventions.at_zero if at_zero is None else at_zero) == ONE


def sum_formula(inputs: int, notation: Notation) -> str:
    products = " + ".join(f"w_{{{i}}}x_{{{i}}}" for i in range(1, inputs + 1))
    return f"{notation.z} = {products} {notation.plus} {notation.b}"


def linear_tex(terms: Iterable[tuple[Decimal, str]]) -> str:
    """A sum of multiples of symbols as a textbook prints it, like `-x + 2y - 3`."""
    tex = ""
    for factor, name in terms:
        if factor:
            sign = (" - " if factor < 0 else " + ") if tex else "-" * (factor < 0)
            tex += f"{sign}{'' if name and abs(factor) == 1 else plain(factor.copy_abs())}{name}"
    return tex or "0"
