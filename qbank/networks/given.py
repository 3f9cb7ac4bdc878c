"""A problem that a user typed: checked, with its activations under their own names."""

from msgspec.structs import replace

from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.networks.activations import activation_named
from qbank.questions.network import Layer, Problem


def checked(problem: Problem) -> Problem:
    limits.within("the number of inputs", len(problem.x), 1, limits.WIDTH)
    limits.within("the number of layers", len(problem.layers), 1, limits.LAYERS)
    layers, inputs = [], len(problem.x)
    for number, layer in enumerate(problem.layers, 1):
        try:
            layers.append(_checked_layer(layer, inputs))
        except QbankError as error:
            raise QbankError(f"layer {number}: {error}" if len(problem.layers) > 1 else str(error)) from None
        inputs = len(layer.W)
    return replace(problem, layers=tuple(layers))


def _checked_layer(layer: Layer, inputs: int) -> Layer:
    limits.within("the number of neurons", len(layer.W), 1, limits.WIDTH)
    for number, row in enumerate(layer.W, 1):
        if len(row) != inputs:
            raise QbankError(
                f"row {number} of W has {counted(len(row), 'weight')} for {counted(inputs, 'input')}. "
                "Give a row for each neuron, with a weight for each input."
            )
    if len(layer.b) != len(layer.W):
        raise QbankError(
            f"b has {counted(len(layer.b), 'value')} for {counted(len(layer.W), 'neuron')}. "
            "Give one bias for each row of W."
        )
    return checked_activation(layer, len(layer.W))


def checked_activation(layer: Layer, neurons: int) -> Layer:
    activation = activation_named(layer.activation)
    if activation.name == "softmax" and neurons == 1:
        raise QbankError("softmax needs two or more neurons: of one alone it is always 1. Try sigmoid.")
    if activation.name == "leaky_relu" and layer.alpha is None:
        raise QbankError("leaky_relu needs its slope. Give alpha, such as 0.01 or 0.1.")
    if activation.name != "leaky_relu" and layer.alpha is not None:
        raise QbankError(f"alpha is the slope of leaky_relu, but the activation is {activation.name}.")
    if not activation.discrete and layer.at_zero is not None:
        raise QbankError(f"at_zero is for step and sign, but the activation is {activation.name}.")
    return replace(layer, activation=activation.name)
