"""The gradient of an output. The key is the forward pass differentiated numerically, with no chain rule."""

from mpmath import diff
from printed import number

from oracles import instead
from oracles.activations import activate, derivative
from oracles.network import forward


def numerically(x, w, z, layers):
    def onwards(value, n):
        """The output, from layer n's z."""
        (a,) = activate([value], layers[n])
        if n + 1 == len(layers):
            return a
        return onwards(number(layers[1]["W"][0][0]) * a + number(layers[1]["b"][0]), 1)

    def moved(by):
        """The rate of the output, as one product of the first sum changes."""
        return diff(lambda h: onwards(z[0] + by(h), 0), 0)

    pairs = list(zip(w, x, strict=True))
    return {f"dz[{n + 1}]": [diff(lambda v, n=n: onwards(v, n), z[n])] for n in range(len(layers))} | {
        "dW[1]": [moved(lambda h, u=u, v=v: (u + h) * v - u * v) for u, v in pairs],
        "dx": [moved(lambda h, u=u, v=v: u * (v + h) - u * v) for u, v in pairs],
    }


def slope(z, a, layer, mistake):
    """Mistakes in a formula are those of the activations that are drawn."""
    return instead(
        mistake,
        derivative(z, layer),
        output_as_slope=a,
        slope_of_z=z * (1 - z) if layer["activation"] == "sigmoid" else 1 - z**2,
        activated_twice=derivative(a, layer),
        sigmoid_slope_used=a * (1 - a),
        tanh_slope_used=1 - a**2,
    )


def gradients(problem, mistake):
    layers, values = problem["layers"], forward(problem, mistake)
    x, w = list(map(number, problem["x"])), list(map(number, layers[0]["W"][0]))
    z, a = ([values[f"{name}[{n + 1}]"][0] for n in range(len(layers))] for name in "za")
    if mistake is None:
        return values | numerically(x, w, z, layers)

    slopes = [slope(*each, mistake) for each in zip(z, a, layers, strict=True)]
    rate = instead(mistake, slopes[0], slope_left_out=1, slope_reused=slopes[-1])
    if len(layers) == 2:
        values["dz[2]"] = slopes[1:]
        rate *= slopes[1] * instead(mistake, number(layers[1]["W"][0][0]), link_left_out=1)
    for_w = instead(mistake, x, weight_for_input=w, input_left_out=[1] * len(x), inputs_reversed=x[::-1])
    for_x = instead(mistake, w, input_for_weight=x)
    return values | {"dz[1]": [rate], "dW[1]": [rate * v for v in for_w], "dx": [rate * v for v in for_x]}
