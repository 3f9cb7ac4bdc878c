"""The activations: what each is called, how it is stated, and which function computes it."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

from qbank.core.errors import unknown
from qbank.core.numbers import Vector, plain
from qbank.core.reading import slug
from qbank.maths.notation import LayerNames, Notation
from qbank.maths.work import Work
from qbank.networks import piecewise, smooth
from qbank.networks.mistakes import OTHER_ACTIVATION
from qbank.questions.network import Layer


@dataclass(frozen=True)
class Activation:
    name: str
    title: str
    aliases: tuple[str, ...]
    apply: Callable[[Vector, Layer, LayerNames, Work], Vector]
    formula: str
    why: str
    cue: str
    confused_with: tuple[str, ...] = ()
    low: int | None = None
    high: int | None = None
    smooth: bool = False  # needs a calculator, and saturates
    discrete: bool = False  # its output is a class
    stated: bool = False  # courses differ on it, so a question gives the formula


ACTIVATIONS = {
    activation.name: activation
    for activation in (
        Activation(
            "linear",
            "linear",
            ("identity", "purelin", "none"),
            piecewise.linear,
            "f(<z>) = <z>",
            "A linear activation passes $<z>$ on unchanged.",
            "Linear: what goes in comes out.",
            confused_with=("relu", "sigmoid", "step", "sign", "satlin"),
        ),
        Activation(
            "relu",
            "ReLU",
            ("poslin", "rectifier", "rectified_linear"),
            piecewise.relu,
            r"f(<z>) = \max(0, <z>)",
            "ReLU keeps a positive $<z>$ and turns a negative one into 0.",
            "ReLU: positives pass, negatives become 0.",
            confused_with=("leaky_relu", "sigmoid", "step", "satlin"),
            low=0,
        ),
        Activation(
            "leaky_relu",
            "leaky ReLU",
            ("leakyrelu", "lrelu", "leaky"),
            piecewise.leaky_relu,
            r"f(<z>) = \begin{cases} <z> & \text{if } <z> \ge 0 \\ <alpha><z> & \text{if } <z> < 0 \end{cases}",
            "Leaky ReLU keeps a positive $<z>$ and multiplies a negative one by the slope.",
            "Leaky ReLU: positives pass, negatives shrink.",
            stated=True,
        ),
        Activation(
            "sigmoid",
            "sigmoid",
            ("logistic", "logsig", "binary_sigmoid", "log_sigmoid", "unipolar_sigmoid"),
            smooth.sigmoid,
            r"f(<z>) = \frac{1}{1 + e^{-<z>}}",
            "The sigmoid squeezes $<z>$ into the range from 0 to 1.",
            "Sigmoid: flip the sign, exponentiate, add 1, invert.",
            confused_with=("tanh", "bipolar_sigmoid"),
            low=0,
            high=1,
            smooth=True,
        ),
        Activation(
            "tanh",
            "tanh",
            ("tansig", "hyperbolic_tangent"),
            smooth.tanh,
            r"f(<z>) = \tanh(<z>) = \frac{e^{<z>} - e^{-<z>}}{e^{<z>} + e^{-<z>}}",
            "The hyperbolic tangent squeezes $<z>$ into the range from $-1$ to 1.",
            "Tanh keeps the sign and stays inside $-1$ and 1.",
            confused_with=("sigmoid", "bipolar_sigmoid"),
            low=-1,
            high=1,
            smooth=True,
        ),
        Activation(
            "softmax",
            "softmax",
            ("soft_max", "normalised_exponential", "normalized_exponential"),
            smooth.softmax,
            r"<a_j> = \frac{e^{<z_j>}}{\sum_{k} e^{<z_k>}}",
            "Softmax takes all the entries together and turns them into shares that add up to 1.",
            "Softmax: exponentiate, total, divide.",
            confused_with=("sigmoid",),
            low=0,
            high=1,
            smooth=True,
        ),
        Activation(
            "bipolar_sigmoid",
            "bipolar sigmoid",
            ("bipolar", "bipolar_continuous"),
            smooth.bipolar_sigmoid,
            r"f(<z>) = \frac{2}{1 + e^{-<z>}} - 1",
            "The bipolar sigmoid stretches the sigmoid over the range from $-1$ to 1.",
            "Bipolar: twice the sigmoid, less 1.",
            confused_with=("sigmoid", "tanh"),
            low=-1,
            high=1,
            smooth=True,
            stated=True,
        ),
        Activation(
            "satlin",
            "satlin",
            ("saturating_linear", "ramp"),
            piecewise.satlin,
            r"f(<z>) = \min(1, \max(0, <z>))",
            "The saturating linear function keeps $<z>$ between 0 and 1 and clips it outside them.",
            "Satlin: a floor at 0, a ceiling at 1.",
            confused_with=("relu", "step", "sigmoid"),
            low=0,
            high=1,
            stated=True,
        ),
        Activation(
            "step",
            "step",
            ("hardlim", "hard_limit", "heaviside", "threshold", "binary_step", "unit_step"),
            piecewise.step,
            r"f(<z>) = \begin{cases} <cases> \end{cases}",
            "The step function looks only at which side of 0 $<z>$ is on.",
            "Step: only the sign counts; the output is 0 or 1.",
            confused_with=("sign", "relu"),
            low=0,
            high=1,
            discrete=True,
            stated=True,
        ),
        Activation(
            "sign",
            "sign",
            ("hardlims", "symmetric_hard_limit", "signum", "sgn", "bipolar_step"),
            piecewise.sign,
            r"f(<z>) = \begin{cases} <cases> \end{cases}",
            "The sign function looks only at which side of 0 $<z>$ is on.",
            "Sign: only the sign counts; the output is $-1$ or 1.",
            confused_with=("step",),
            low=-1,
            high=1,
            discrete=True,
            stated=True,
        ),
    )
}

_BY_ANY_NAME = {name: each for each in ACTIVATIONS.values() for name in (each.name, *each.aliases)}


def activation_named(name: str) -> Activation:
    if slug(name) not in _BY_ANY_NAME:
        raise unknown("activation", name, ACTIVATIONS)
    return _BY_ANY_NAME[slug(name)]


def passes(z: Decimal, activation: str) -> bool:
    """Whether it is the activation's job to pass this value on as it is."""
    if activation == "satlin":
        return 0 <= z <= 1
    return activation == "linear" or (activation in ("relu", "leaky_relu") and z >= 0)


def bends(z: Vector, layer: Layer) -> bool:
    return not all(passes(value, layer.activation) for value in z)


def activate(z: Vector, layer: Layer, names: LayerNames, work: Work) -> Vector:
    """a = f(z), with its steps."""
    activation = ACTIVATIONS[layer.activation]
    for other in activation.confused_with:
        if work.slips(OTHER_ACTIVATION[other], ahead=1):
            activation = ACTIVATIONS[other]
    return activation.apply(z, layer, names, work)


def formula(layer: Layer, notation: Notation) -> str:
    """The layer's activation as LaTeX, with its slope or its value at 0."""
    activation = ACTIVATIONS[layer.activation]
    tex = activation.formula
    if activation.discrete:
        tex = tex.replace("<cases>", _cases(Decimal(activation.low or 0), piecewise.at_zero(layer)))
    return notation.write(tex.replace("<alpha>", plain(piecewise.slope(layer)) + r"\,"))


def _cases(low: Decimal, at_zero: Decimal) -> str:
    rows = [("1", r"\ge" if at_zero == 1 else ">"), (plain(low), r"\le" if at_zero == low else "<")]
    if at_zero not in (1, low):
        rows.insert(1, (plain(at_zero), "="))
    return r" \\ ".join(rf"{value} & \text{{if }} <z> {relation} 0" for value, relation in rows)
