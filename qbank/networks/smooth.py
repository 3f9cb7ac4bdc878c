"""The activations built on the exponential, each with its steps and its mistakes."""

import math
from decimal import Decimal

from qbank.core.numbers import ZERO, Vector
from qbank.maths import terms
from qbank.maths.notation import LayerNames
from qbank.maths.terms import exp, ln, total
from qbank.maths.work import Work
from qbank.networks import mistakes as m
from qbank.questions.network import Layer

# Above this, an exponential is too long to print, and the working takes the form that avoids it.
LARGEST_EXPONENT = 12
FAR_LEFT = Decimal(-100)  # a slip that lands beyond this gives the same answer, without overflow
LN_TEN = ln(Decimal(10))


def sigmoid(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    if work.slips(m.SLOPE_USED, ahead=1):
        return tuple(a * (1 - a) for a in map(_sigmoid, z))
    return _over_denominator(1, z, names.a, names, work)


def bipolar_sigmoid(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    if work.slips(m.SLOPE_USED, ahead=1):
        return tuple(2 * a * (1 - a) for a in map(_sigmoid, z))
    fractions = [rf"\frac{{2}}{{1 + e^{{-{name}}}}}" for name in names.z]
    doubled = _over_denominator(1 if work.slips(m.FACTOR_LEFT_OUT, ahead=4) else 2, z, fractions, names, work)
    work.step("Subtract 1.")
    if work.slips(m.SHIFT_LEFT_OUT):
        return doubled
    return tuple(work.let(a, value - 1) for a, value in zip(names.a, doubled, strict=True))


def _sigmoid(z: Decimal) -> Decimal:
    return (1 + terms.tanh(z / 2)) / 2


def _over_denominator(top: int, z: Vector, symbols: list[str], names: LayerNames, work: Work) -> Vector:
    """top / (1 + e^-z), one operation to a step."""
    if work.slips(m.EXPONENT_SIGN, ahead=1):
        z = tuple(-value for value in z)
    if work.slips(m.BASE_TEN, ahead=2):
        z = tuple(value * LN_TEN for value in z)
    if work.mistake is None and min(z) < -LARGEST_EXPONENT:
        return _far_left(top, z, symbols, names, work)
    if min(z) < FAR_LEFT:
        z = tuple(max(value, FAR_LEFT) for value in z)

    work.step("Change the sign of $<z>$.")
    exponents = [work.let(f"-{name}", -value) for name, value in zip(names.z, z, strict=True)]
    work.step("Raise $e$ to that power.")
    if work.slips(m.EXPONENTIAL_SKIPPED):
        return tuple(top / (1 + value) for value in exponents)
    powers = [work.let(f"e^{{-{name}}}", exp(value)) for name, value in zip(names.z, exponents, strict=True)]
    work.step("Add 1 to get the denominator.")
    if work.slips(m.STOPPED_AT_EXPONENTIAL):
        return tuple(powers)
    if work.slips(m.ONE_NOT_ADDED):
        return tuple(top / value for value in powers)
    below = [work.let(f"1 + e^{{-{name}}}", 1 + value) for name, value in zip(names.z, powers, strict=True)]
    work.step("Take the reciprocal." if top == 1 else "Divide 2 by the denominator.")
    if work.slips(m.RECIPROCAL_SKIPPED):
        return tuple(below)
    return tuple(work.let(symbol, top / value) for symbol, value in zip(symbols, below, strict=True))


def _far_left(top: int, z: Vector, symbols: list[str], names: LayerNames, work: Work) -> Vector:
    work.step("Where $e^{-<z>}$ would be huge, multiply the top and bottom of the fraction by $e^{<z>}$.")
    results = []
    for symbol, name, value in zip(symbols, names.z, z, strict=True):
        if value < 0:
            power = work.let(f"e^{{{name}}}", exp(value))
            results.append(work.let(symbol, (power if top == 1 else top * power) / (power + 1)))
        else:
            results.append(work.let(symbol, top / (1 + work.let(f"e^{{-{name}}}", exp(-value)))))
    return tuple(results)


def tanh(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    work.step("Apply the hyperbolic tangent.")
    if work.slips(m.SIGN_FLIPPED):
        z = tuple(-value for value in z)
    if work.slips(m.TAN_USED):
        return tuple(Decimal(math.tan(value)) for value in z)
    if work.slips(m.SINH_USED):
        return tuple((exp(value) - exp(-value)) / 2 for value in z)
    if work.slips(m.SLOPE_USED):
        return tuple(1 - terms.tanh(value) ** 2 for value in z)
    if work.slips(m.BASE_TEN):
        z = tuple(value * LN_TEN for value in z)
    return tuple(work.let(a, terms.tanh(value)) for a, value in zip(names.a, z, strict=True))


def softmax(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    exponents = names.z
    if work.slips(m.NO_EXPONENTIALS, ahead=1):
        return _shares(z)
    if work.slips(m.SIGMOIDS_NORMALISED, ahead=1):
        return _shares(tuple(map(_sigmoid, z)))
    if work.slips(m.SQUARES_NORMALISED, ahead=1):
        return _shares(tuple(value * value for value in z))
    if work.slips(m.NEGATED_LOGITS, ahead=1):
        z = tuple(-value for value in z)
    if work.slips(m.BASE_TEN, ahead=1):
        z = tuple(value * LN_TEN for value in z)
    if min(z) < 0 and work.slips(m.ABSOLUTE_VALUE, ahead=1):
        z = tuple(map(abs, z))
    if min(z) < 0 and work.slips(m.RELU_BEFORE_SOFTMAX, ahead=1):
        z = tuple(max(ZERO, value) for value in z)

    largest = max(z)
    shifted = not -LARGEST_EXPONENT / 3 <= largest <= LARGEST_EXPONENT
    if shifted:
        work.step("Subtract the largest entry, $m$, from each. The shares stay the same, and the numbers small.")
        exponents = [f"{name} - m" for name in names.z]
        z = tuple(work.let(name, value - largest) for name, value in zip(exponents, z, strict=True))
    work.step("Raise $e$ to the power of each entry.")
    powers = [work.let(f"e^{{{name}}}", exp(value)) for name, value in zip(exponents, z, strict=True)]
    work.step("Add the exponentials.")
    whole = work.let("T", total(powers))
    work.step("Divide each exponential by that total.")
    if not shifted and work.slips(m.NOT_NORMALISED):
        return tuple(powers)
    return tuple(work.let(a, power / whole) for a, power in zip(names.a, powers, strict=True))


def _shares(values: Vector) -> Vector:
    return tuple(value / sum(values, ZERO) for value in values)
