"""The derivative of each activation, and the link of the chain rule that uses it."""

from collections.abc import Callable
from decimal import Decimal

from qbank.core.numbers import ONE, ZERO, Vector, plain
from qbank.maths.notation import Notation
from qbank.maths.terms import tanh, total
from qbank.maths.work import Work
from qbank.networks import backward_mistakes as m
from qbank.networks.activations import bends
from qbank.networks.activations.piecewise import slope
from qbank.networks.names import LayerNames
from qbank.questions.network import Layer

Function = Callable[[Decimal], Decimal]

# The smooth activations: f of z, and f' in terms of a = f(z).
SMOOTH: dict[str, tuple[Function, Function]] = {
    "sigmoid": (lambda z: (1 + tanh(z / 2)) / 2, lambda a: a * (1 - a)),
    "tanh": (tanh, lambda a: 1 - a**2),
    "bipolar_sigmoid": (lambda z: tanh(z / 2), lambda a: (1 - a**2) / 2),
}

_TWO_SIDES = r"f'(<z>) = \begin{cases} 1 & \text{if } %s \\ %s & \text{otherwise} \end{cases}"
_FORMULAS = {
    "linear": "f'(<z>) = 1",
    "relu": _TWO_SIDES % ("<z> > 0", "0"),
    "leaky_relu": _TWO_SIDES % ("<z> > 0", "<alpha>"),
    "satlin": _TWO_SIDES % ("0 < <z> < 1", "0"),
    "sigmoid": "f'(<z>) = <a>(1 - <a>)",
    "tanh": "f'(<z>) = 1 - <a>^{2}",
    "bipolar_sigmoid": r"f'(<z>) = \frac{1 - <a>^{2}}{2}",
    "softmax": r"\delta_{j} = <a_j>\left(\frac{\partial <L>}{\partial <a_j>} - "
    r"\sum_{k} <a_k>\frac{\partial <L>}{\partial <a_k>}\right)",
}


def heading(names: LayerNames, title: str) -> str:
    return f"Layer {names.number}: {title}" if names.number else title[0].upper() + title[1:]


def slope_formula(layer: Layer, notation: Notation) -> str:
    return notation.write(_FORMULAS[layer.activation].replace("<alpha>", plain(slope(layer))))


def through_activation(
    by_a: Vector, z: Vector, a: Vector, layer: Layer, hidden: bool, names: LayerNames, work: Work
) -> Vector:
    """The deltas ∂L/∂z of a layer, from its ∂L/∂a."""
    if bends(z, layer) and work.slips(m.HIDDEN_SLOPE_LEFT_OUT if hidden else m.STOPPED_AT_OUTPUT, ahead=1):
        return by_a
    if layer.activation != "sigmoid" and work.slips(m.SIGMOID_SLOPE_USED, ahead=1):
        return tuple(g * value * (1 - value) for g, value in zip(by_a, a, strict=True))
    if work.slips(m.OUTPUT_AS_SLOPE, ahead=1):
        return tuple(g * value for g, value in zip(by_a, a, strict=True))
    if layer.activation == "softmax":
        return _through_softmax(by_a, a, names, work)

    work.step(heading(names, "find the activation's derivative."))
    slopes = [work.let(f"f'({name})", value) for name, value in zip(names.z, _slopes(z, a, layer, work), strict=True)]
    work.step(heading(names, f"multiply the two derivatives to get {'each' if len(a) > 1 else 'the'} delta."))
    return tuple(work.let(delta, g * s) for delta, g, s in zip(names.delta, by_a, slopes, strict=True))


def _slopes(z: Vector, a: Vector, layer: Layer, work: Work) -> Vector:
    if layer.activation in SMOOTH:
        f, derivative = SMOOTH[layer.activation]
        if work.slips(m.SLOPE_OF_Z):
            a = z
        if work.slips(m.ACTIVATED_TWICE):
            a = tuple(map(f, a))
        if layer.activation != "tanh" and work.slips(m.TANH_SLOPE_USED):
            _, derivative = SMOOTH["tanh"]
        return tuple(map(derivative, a))
    # At a corner the derivative is the flatter side's, as in PyTorch.
    below = {"linear": ONE, "leaky_relu": slope(layer)}.get(layer.activation, ZERO)
    return tuple(below if value <= 0 or (layer.activation == "satlin" and value >= 1) else ONE for value in z)


def _through_softmax(by_a: Vector, a: Vector, names: LayerNames, work: Work) -> Vector:
    work.step(heading(names, "weight these derivatives by the outputs and add them, since softmax links them all."))
    symbol = work.notation.write(r"\sum_{k} <a_k>\frac{\partial <L>}{\partial <a_k>}")
    mean = work.let(symbol, total(value * g for value, g in zip(a, by_a, strict=True)))
    work.step(heading(names, "subtract that sum from each derivative, and multiply by the output."))
    return tuple(work.let(delta, value * (g - mean)) for delta, value, g in zip(names.delta, a, by_a, strict=True))
