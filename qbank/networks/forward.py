"""The forward pass: z = Wx + b and a = f(z), layer by layer."""

from qbank.maths.arrays import Array
from qbank.maths.work import Mistake, Work, declared
from qbank.networks import activations
from qbank.networks.activations import ACTIVATIONS, activate
from qbank.networks.names import LayerNames, names_of
from qbank.networks.sums import weighted_sum, weights_and_biases
from qbank.questions.network import Layer, Problem

BIAS_AFTER_ACTIVATION = Mistake(
    "bias_after_activation",
    "<bias> after the activation",
    "That is what you get if the <bias> comes after the activation. It is part of $<z>$, so it comes first.",
)
ACTIVATION_PER_PRODUCT = Mistake(
    "activation_per_product",
    "activation applied to each product",
    "That is what you get if the activation is applied to each product. Apply it once, to the whole of $<z>$.",
)
OF_ONE_LAYER = declared(globals())

Z_PASSED_ON = Mistake(
    "z_passed_on",
    "$<z>$ passed on in place of $<a>$",
    "That is what you get if a hidden layer passes on $<z>$. The next layer receives $<a>$, after the activation.",
    skips=True,
)


def forward(problem: Problem, work: Work) -> Array:
    """The network's output. Each layer's values are the results `z[l]` and `a[l]`."""
    x = work.array(problem.x)
    for number, layer in enumerate(problem.layers, 1):
        names = names_of(problem, number, work.notation)
        z = work.result(f"z[{number}]", weighted_sum(x, layer, names, work))
        x = work.result(f"a[{number}]", output(x, z, layer, names, work, hidden=number < len(problem.layers)))
    return x


def output(x: Array, z: Array, layer: Layer, names: LayerNames, work: Work, hidden: bool) -> Array:
    """a = f(z), where the activation can also come at the wrong point in the sum."""
    activation = ACTIVATIONS[layer.activation]
    if activation.name != "linear" and work.slips(BIAS_AFTER_ACTIVATION):
        W, b = weights_and_biases(layer)
        return activation.value(W @ x, layer) + b
    if activation.name not in ("linear", "softmax") and len(x) > 1 and work.slips(ACTIVATION_PER_PRODUCT):
        W, b = weights_and_biases(layer)
        return work.array(activation.value(W * x, layer).sum(axis=1)) + b
    return activate(z, layer, names, work, Z_PASSED_ON if hidden else activations.SKIPPED_ACTIVATION)
