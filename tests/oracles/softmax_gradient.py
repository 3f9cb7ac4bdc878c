"""Softmax with cross-entropy. The key is the loss differentiated numerically, so it does not assume a - y."""

from mpmath import diff, ln
from printed import number

from oracles import instead
from oracles.activations import activate, softmax
from oracles.network import forward


def slopes(loss, z):
    return [diff(lambda v, j=j: loss(softmax([*z[:j], v, *z[j + 1 :]], None)), z[j]) for j in range(len(z))]


def gradients(problem, mistake):
    y = list(map(number, problem["target"]))
    true, classes = y.index(1), range(len(y))
    if "W" in problem:
        layer = {"W": problem["W"], "b": problem["b"], "activation": "linear"}
        z = forward({"x": problem["x"], "layers": [layer]}, mistake)["z[1]"]
    else:
        z = list(map(number, problem["z"]))
    a = activate(
        z, {"activation": "softmax"}, instead(mistake, mistake, powers_of_ten="base_ten", powers_of_two="base_two")
    )
    if mistake == "softmax_twice":
        a = softmax(a, None)

    if mistake is None:
        delta = slopes(lambda p: -ln(p[true]), z)
    elif mistake == "squared_error_gradient":
        delta = slopes(lambda p: sum((p[j] - y[j]) ** 2 for j in classes), z)
    elif mistake == "stopped_at_output":
        delta = [-1 / a[j] if j == true else 0 for j in classes]
    else:
        rival = max((j for j in classes if j != true), key=a.__getitem__)
        delta = [
            instead(
                mistake,
                a[j] - y[j],
                error_reversed=y[j] - a[j],
                target_left_out=a[j],
                slope_twice=(a[j] - y[j]) * a[j] * (1 - a[j]),
                true_class_only=a[j] - 1 if j == true else 0,
                one_from_every_class=a[j] - 1,
                rival_as_target=a[j] - (j == rival),
                averaged_over_classes=(a[j] - y[j]) / len(y),
            )
            for j in classes
        ]
    values = {"z[1]": z, "a[1]": a, "dz[1]": delta}
    if "W" in problem:
        x = problem["x"]
        dW = [
            [
                d * number(v)
                for v in instead(mistake, x, input_left_out=[1] * len(x), weight_for_input=w, inputs_reversed=x[::-1])
            ]
            for d, w in zip(delta, problem["W"], strict=True)
        ]
        values["dW[1]"] = [entry for row in dW for entry in row]
        values["dWT[1]"] = [entry for column in zip(*dW, strict=True) for entry in column]
    return values
