"""The activations by name, and a = f(z) for any of them. Each class holds its formula, derivative, range and words."""

from collections.abc import Iterable, Mapping
from decimal import Decimal

from msgspec.structs import replace

from qbank.content.language import _
from qbank.core.errors import unknown
from qbank.core.numbers import plain
from qbank.core.reading import slug
from qbank.maths.arrays import Array
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Work, declared
from qbank.networks.activations import piecewise, smooth
from qbank.networks.activations.base import Activation
from qbank.networks.activations.piecewise import LeakyReLU, Linear, ReLU, Satlin, Sign, UnitStep, at_zero, slope
from qbank.networks.activations.smooth import BipolarSigmoid, Sigmoid, Tanh
from qbank.networks.activations.softmax import Softmax
from qbank.networks.names import LayerNames
from qbank.questions.network import Layer

SKIPPED_ACTIVATION = Mistake(
    "skipped_activation",
    "activation skipped",
    "That is $<z>$, the value before the activation. One step remains: apply the activation to it.",
    skips=True,
)
SIGMOID_USED = Mistake(
    "sigmoid_used",
    "the sigmoid used instead",
    "That is what the sigmoid gives. The question names another activation: read it again.",
)
TANH_USED = Mistake(
    "tanh_used", "tanh used instead", "That is what tanh gives. The question names another activation: read it again."
)
SIGN_USED = Mistake(
    "sign_used",
    "the sign function used instead",
    "That is what the sign function gives. The question names another activation: read it again.",
)
STEP_USED = Mistake(
    "step_used",
    "the step function used instead",
    "That is what the step function gives. The question names another activation: read it again.",
)
# All but those of softmax, with the commonest first.
ENTRYWISE_MISTAKES = tuple(
    dict.fromkeys((SKIPPED_ACTIVATION, *smooth.MISTAKES, *piecewise.MISTAKES, *declared(globals())))
)

_USED = {"sigmoid": SIGMOID_USED, "tanh": TANH_USED, "sign": SIGN_USED, "step": STEP_USED}
_ALL = (Linear(), ReLU(), LeakyReLU(), Sigmoid(), Tanh(), Softmax(), BipolarSigmoid(), Satlin(), UnitStep(), Sign())
_BY_ANY_NAME = {name: each for each in _ALL for name in (each.name, *each.aliases)}
ACTIVATIONS = {each.name: each for each in _ALL}


def activation_named(name: str) -> Activation:
    if slug(name) not in _BY_ANY_NAME:
        raise unknown("activation", name, ACTIVATIONS)
    return _BY_ANY_NAME[slug(name)]


def bends(z: Iterable[Decimal], layer: Layer) -> bool:
    return not all(map(ACTIVATIONS[layer.activation].passes, z))


def activate(z: Array, layer: Layer, names: LayerNames, work: Work, skipped: Mistake = SKIPPED_ACTIVATION) -> Array:
    """a = f(z), with its steps. `skipped` is the mistake of leaving it out."""
    if bends(z.flat, layer) and work.slips(skipped, ahead=1):
        return z
    layer = confused(layer, _USED, work)
    return ACTIVATIONS[layer.activation].worked(z, layer, names, work)


def confused(layer: Layer, used: Mapping[str, Mistake], work: Work) -> Layer:
    """The layer with another activation, if this pass makes the mistake of using it. A z of 0 keeps its side."""
    for name in ACTIVATIONS[layer.activation].confused_with:
        if name in used and work.slips(used[name], ahead=1):
            return replace(layer, activation=name, at_zero=None if at_zero(layer) == 1 else ACTIVATIONS[name].off)
    return layer


def formula(layer: Layer, notation: Notation) -> str:
    """f(z) as LaTeX, with the layer's slope or its value at 0."""
    return _filled(ACTIVATIONS[layer.activation].formula_for(layer), layer, notation)


def derivative_formula(layer: Layer, notation: Notation) -> str:
    return _filled(ACTIVATIONS[layer.activation].derivative_formula, layer, notation)


def _filled(tex: str, layer: Layer, notation: Notation) -> str:
    tex = tex.replace("<if>", rf"\text{{{_('if')} }}").replace("<otherwise>", rf"\text{{{_('otherwise')}}}")
    return notation.write(tex.replace("<alpha>", plain(slope(layer))))
