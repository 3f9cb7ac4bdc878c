"""Gradients by central differences, at so many digits that they are exact for any test."""

from copy import deepcopy

import mpmath
from mpmath import mpf

from oracles.loss import loss
from oracles.network import forward


def loss_of(problem):
    return loss(problem["loss"], forward(problem)[f"a[{len(problem['layers'])}]"], problem["target"])


def slope(problem, layer, *path):
    """The derivative of the loss with respect to one weight or bias."""
    h, losses = mpf("1e-35"), []
    for nudge in (h, -h):
        nudged = deepcopy(problem)
        holder = nudged["layers"][layer]
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = mpf(str(holder[path[-1]])) + nudge
        losses.append(loss_of(nudged))
    return (losses[0] - losses[1]) / (2 * h)


@mpmath.workdps(140)
def trained(problem):
    values = forward(problem) | {"loss": [loss_of(problem)]}
    for index, layer in enumerate(problem["layers"]):
        rows, columns, n = range(len(layer["W"])), range(len(layer["W"][0])), f"[{index + 1}]"
        # Nudging a bias nudges its neuron's z by as much.
        values[f"dz{n}"] = values[f"db{n}"] = [slope(problem, index, "b", j) for j in rows]
        values[f"dW{n}"] = [slope(problem, index, "W", j, i) for j in rows for i in columns]
        if "lr" in problem:
            for name, old in (("W", [w for row in layer["W"] for w in row]), ("b", layer["b"])):
                rate = mpf(str(problem["lr"])) if name == "W" or problem.get("update_bias", True) else 0
                steps = zip(old, values[f"d{name}{n}"], strict=True)
                values[f"new {name}{n}"] = [mpf(str(value)) - rate * gradient for value, gradient in steps]
    return values


def truth(question, conventions):
    """With the results for a course that transposes W, or has thresholds."""
    problem = question["problem"]
    values = trained(problem)
    for number, layer in enumerate(problem["layers"], 1):
        inputs = len(layer["W"][0])
        for kind in ("d", "new ") if "lr" in problem else ("d",):
            W = values[f"{kind}W[{number}]"]
            values[f"{kind}WT[{number}]"] = [value for i in range(inputs) for value in W[i::inputs]]
            values[f"{kind}theta[{number}]"] = [-value for value in values[f"{kind}b[{number}]"]]
    return values
