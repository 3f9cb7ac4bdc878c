"""A training step by the chain rule, since finite differences have no steps in which to go wrong."""

import numpy as np
from printed import number

from oracles import instead
from oracles.activations import activate, derivative
from oracles.loss import loss
from oracles.network import forward

# The derivatives that textbooks write in terms of the output.
FROM_OUTPUT = {
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a**2,
    "bipolar_sigmoid": lambda a: (1 - a**2) / 2,
}
# Losses and activations whose derivatives cancel, so that a student never writes f'(z).
CANCELLING = (("binary_cross_entropy", "sigmoid"), ("cross_entropy", "sigmoid"), ("cross_entropy", "softmax"))


def array(numbers):
    return np.frompyfunc(number, 1, 1)(np.array(numbers, object))


def over(targets, outputs):
    """A target of 0 has no term in the loss, even where its output is 0."""
    return array([y and y / a for y, a in zip(targets, outputs, strict=True)])


def slopes(z, a, layer, mistake):
    """f'(z) of each neuron."""
    formula = FROM_OUTPUT.get(layer["activation"])
    match mistake:
        case "slope_of_z" if formula:
            return formula(z)
        case "activated_twice" if formula:
            return formula(array(activate(a, layer)))
        case "output_as_slope":
            return a
        case "sigmoid_slope_used":
            return FROM_OUTPUT["sigmoid"](a)
        case "tanh_slope_used":
            return FROM_OUTPUT["tanh"](a)
    return formula(a) if formula else array([derivative(value, layer) for value in z])


def through_activation(by_output, z, a, layer, mistake):
    if layer["activation"] == "softmax" and mistake not in ("output_as_slope", "sigmoid_slope_used"):
        return (np.diag(a) - np.outer(a, a)) @ by_output
    return by_output * slopes(z, a, layer, mistake)


def output_deltas(problem, z, a, cost, mistake):
    y, name, layer = array(problem["target"]), problem["loss"], problem["layers"][-1]
    y = instead(mistake, y, target_left_out=0 * y)
    scale = instead(mistake, 1, error_reversed=-1, half_lost=2, half_added=number("0.5"))
    scale = instead(mistake, scale, reversed_without_rate=-1, reversed_without_input=-1)
    if name.endswith("squared"):
        by_output = (a - y) * 2 / {"squared": 1, "half_squared": 2, "mean_squared": len(a)}[name]
    else:
        by_output = -over(y, a) + (over(1 - y, 1 - a) if name == "binary_cross_entropy" else 0)
    by_output = instead(mistake, by_output * scale, loss_for_error=np.full(len(a), cost))
    if mistake == "stopped_at_output":
        return by_output
    if (name, layer["activation"]) in CANCELLING:
        delta = y * (a - 1) if (name, layer["activation"]) == ("cross_entropy", "sigmoid") else a - y
        return delta * instead(mistake, scale, slope_twice=a * (1 - a))
    return through_activation(by_output, z, a, layer, mistake)


def passed_back(W, delta, mistake):
    """The derivative of the loss with respect to each input of a layer."""
    match mistake:
        case "weights_left_out":
            W = np.ones(W.shape, int)
        case "back_transposed" if W.shape[0] == W.shape[1]:
            W = W.T
        case "paths_swapped":
            W = W[:, ::-1]
        case "one_path_only":
            W, delta = W[:1], delta[:1]
    return delta @ W


def weight_gradient(delta, x, W, mistake):
    match mistake:
        case "input_left_out" | "reversed_without_input":
            return np.outer(delta, np.ones(len(x), int))
        case "inputs_reversed":
            return np.outer(delta, x[::-1])
        case "weight_for_input":
            return delta[:, None] * W
        case "outer_product_reversed" if len(x) == len(delta):
            return np.outer(x, delta)
    return np.outer(delta, x)


def updated(old, gradient, rate, mistake):
    rate = instead(mistake, rate, rate_left_out=1, reversed_without_rate=1, rate_twice=rate**2, gradient_added=-rate)
    return (0 if mistake == "change_only" else old) - gradient * rate


def trained(problem, mistake):
    layers, values = problem["layers"], forward(problem, mistake)
    z = [None] + [array(values[f"z[{n}]"]) for n in range(1, len(layers) + 1)]
    a = [array(problem["x"])] + [array(values[f"a[{n}]"]) for n in range(1, len(layers) + 1)]
    values["loss"] = [loss(problem["loss"], a[-1], problem["target"], mistake)]
    delta = output_deltas(problem, z[-1], a[-1], values["loss"][0], mistake)
    for n in range(len(layers), 0, -1):
        W, b = array(layers[n - 1]["W"]), array(layers[n - 1]["b"])
        dW = weight_gradient(delta, z[n - 1] if mistake == "z_for_input" and n > 1 else a[n - 1], W, mistake)
        if mistake == "paths_and_product_reversed" and n < len(layers) and len(W) == len(W.T):
            dW = dW.T
        values |= {f"dz[{n}]": list(delta), f"db[{n}]": list(delta), f"dW[{n}]": list(dW.flat)}
        if "lr" in problem:
            rate = number(problem["lr"])
            new_W = updated(W, dW, rate, mistake)
            if problem.get("update_bias", True) and mistake != "bias_not_updated":
                b = updated(b, delta, rate, mistake)
            values |= {f"new W[{n}]": list(new_W.flat), f"new b[{n}]": list(b)}
            W = new_W if mistake == "updated_weights_used" else W
        if n > 1:
            delta = passed_back(W, delta, mistake)
            if mistake == "paths_and_product_reversed" and len(delta) == len(a[n - 2]):
                delta = delta[::-1]
            if mistake != "hidden_slope_left_out":
                delta = through_activation(delta, z[n - 1], a[n - 1], layers[n - 2], mistake)
    return values
