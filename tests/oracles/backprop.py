"""Gradients by finite differences, at so many digits that they are exact for any test."""

import mpmath
from mpmath import mpf
from printed import number

from oracles import chain_rule
from oracles.loss import loss
from oracles.network import forward


def loss_of(problem):
    return loss(problem["loss"], forward(problem)[f"a[{len(problem['layers'])}]"], problem["target"])


def slope(problem, before, layer, *path):
    """The derivative of the loss with respect to one weight or bias."""
    h, holder = mpf(2) ** -230, problem["layers"][layer]
    for key in path[:-1]:
        holder = holder[key]
    stated = holder[path[-1]]
    holder[path[-1]] = number(stated) + h
    nudged = loss_of(problem)
    holder[path[-1]] = stated
    return (nudged - before) / h


@mpmath.workdps(140)
def trained(problem):
    before = loss_of(problem)
    values = forward(problem) | {"loss": [before]}
    for index, layer in enumerate(problem["layers"]):
        rows, columns, n = range(len(layer["W"])), range(len(layer["W"][0])), f"[{index + 1}]"
        # Nudging a bias nudges its neuron's z by as much.
        values[f"dz{n}"] = values[f"db{n}"] = [slope(problem, before, index, "b", j) for j in rows]
        values[f"dW{n}"] = [slope(problem, before, index, "W", j, i) for j in rows for i in columns]
        if "lr" in problem:
            for name, old in (("W", [w for row in layer["W"] for w in row]), ("b", layer["b"])):
                rate = mpf(str(problem["lr"])) if name == "W" or problem.get("update_bias", True) else 0
                steps = zip(old, values[f"d{name}{n}"], strict=True)
                values[f"new {name}{n}"] = [number(value) - rate * gradient for value, gradient in steps]
    return values


def truth(question, conventions, mistake):
    """With the results for a course that transposes W, or has thresholds."""
    problem = question["problem"]
    values = trained(problem) if mistake is None else chain_rule.trained(problem, mistake)
    for index, layer in enumerate(problem["layers"], 1):
        inputs = len(layer["W"][0])
        for kind in ("d", "new ") if "lr" in problem else ("d",):
            W = values[f"{kind}W[{index}]"]
            values[f"{kind}WT[{index}]"] = [value for i in range(inputs) for value in W[i::inputs]]
            values[f"{kind}theta[{index}]"] = [-value for value in values[f"{kind}b[{index}]"]]
    return values
