"""The activations that need no calculator, each with its steps and its mistakes."""

from collections.abc import Callable
from decimal import Decimal
from itertools import accumulate

from qbank.core.numbers import ONE, ZERO, Vector, plain
from qbank.maths.notation import LayerNames
from qbank.maths.terms import maximum, minimum, term
from qbank.maths.work import Work, relation
from qbank.networks import mistakes as m
from qbank.questions.network import Layer

DEFAULT_SLOPE = Decimal("0.1")


def slope(layer: Layer) -> Decimal:
    return DEFAULT_SLOPE if layer.alpha is None else layer.alpha


def at_zero(layer: Layer) -> Decimal:
    return ONE if layer.at_zero is None else layer.at_zero


def _each(f: Callable[[Decimal], Decimal], z: Vector, names: LayerNames, work: Work) -> Vector:
    if work.slips(m.SIGN_FLIPPED):
        z = tuple(-value for value in z)
    if min(z) < 0 and work.slips(m.ABSOLUTE_VALUE):
        z = tuple(map(abs, z))
    if work.slips(m.ONE_ADDED):
        z = tuple(value + 1 for value in z)
    if len(z) > 1 and work.slips(m.MEAN_SUBTRACTED):
        z = tuple(value - sum(z, ZERO) / len(z) for value in z)
    if len(z) > 1 and work.slips(m.RUNNING_TOTAL):
        z = tuple(accumulate(z))
    if len(z) > 1 and work.slips(m.LARGEST_ONLY):
        z = tuple(value if value == max(z) else min(value, -value) for value in z)
    return tuple(work.let(a, f(value)) for a, value in zip(names.a, z, strict=True))


def linear(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    work.step("Apply the identity.")
    return _each(lambda value: value, z, names, work)


def relu(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    work.step("Apply ReLU.")
    choose = minimum if work.slips(m.SIDES_SWAPPED) else maximum
    floor = 1 if work.slips(m.FLOOR_AT_ONE) else 0
    return _each(lambda value: choose(floor, value), z, names, work)


def leaky_relu(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    work.step("Apply leaky ReLU: the slope acts only on a negative value.")
    alpha = slope(layer)

    def f(value: Decimal) -> Decimal:
        if len(z) > 1 and work.slips(m.SIDES_SWAPPED):
            return value if value < 0 else alpha * value
        if value >= 0:
            return alpha * value if work.slips(m.SLOPE_ON_POSITIVE) else value
        if work.slips(m.SLOPE_IGNORED):
            return ZERO
        if work.slips(m.SLOPE_AS_FLOOR):
            return alpha
        return -alpha * value if work.slips(m.SLOPE_SIGN_LOST) else alpha * value

    return _each(f, z, names, work)


def satlin(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    work.step("Clip to the range from 0 to 1.")
    if work.slips(m.NO_LOWER_LIMIT):
        return tuple(minimum(1, value) for value in z)
    if work.slips(m.ZERO_OUTSIDE):
        return tuple(value if 0 < value < 1 else ZERO for value in z)
    if work.slips(m.LIMITS_SWAPPED):
        return tuple(ONE if value < 0 else ZERO if value > 1 else value for value in z)
    if work.slips(m.CENTRED_RAMP):
        z = tuple(value + Decimal("0.5") for value in z)
    return _each(lambda value: minimum(1, maximum(0, value)), z, names, work)


def step(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    return _jump(z, ZERO, at_zero(layer), names, work)


def sign(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    return _jump(z, -ONE, at_zero(layer), names, work)


def _jump(z: Vector, low: Decimal, on_edge: Decimal, names: LayerNames, work: Work) -> Vector:
    work.step("Compare with 0 to choose the output.")
    edge = ZERO
    if 0 in z and work.slips(m.AT_ZERO_FLIPPED):
        on_edge = low if on_edge == 1 else ONE
    if work.slips(m.JUMP_AT_HALF):
        edge = Decimal("0.5")
    if work.slips(m.JUMP_AT_ONE):
        edge, on_edge = ONE, low
    if work.writing:
        for name, value in zip(names.z, z, strict=True):
            side = "" if value == 0 else " > 0" if value > 0 else " < 0"
            work.state(f"{name} {relation(term(value).exact)} {plain(value)}{side}")
    return _each(lambda value: on_edge if value == edge else ONE if value > edge else low, z, names, work)
