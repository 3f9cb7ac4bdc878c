"""By running the neuron on every row of its truth table."""

import numpy as np

from oracles import instead
from oracles.gate_weights import all_inputs, checked_weights, works
from oracles.perceptron import exact, printed, step

__all__ = ["truth", "works"]


def name_of(on):
    odd = [row.bit_count() % 2 == 1 for row in range(len(on))]
    rest = len(on) - 1
    patterns = {
        "AND": [False] * rest + [True],
        "OR": [False] + [True] * rest,
        "NAND": [True] * rest + [False],
        "NOR": [True] + [False] * rest,
        "XOR": odd,
        "XNOR": [not each for each in odd],
    }
    return next((name for name, pattern in patterns.items() if pattern == on), "other")


def weighted_sums(w, b, inputs, mistake):
    w = instead(mistake, w, weight_signs_lost=abs(w), weights_ignored=w * 0 + 1, weights_reversed=w[::-1])
    b = instead(mistake, b, bias_dropped=0, bias_subtracted=-b, bias_per_input=len(w) * b)
    return [w @ x + b for x in inputs]


def table(question, conventions, mistake):
    problem, values = question["data"], {}
    w, (b,) = exact(problem["w"]), exact([problem["b"]])
    hidden = problem.get("hidden")
    inputs = all_inputs(problem, len(hidden["W"][0] if hidden else w), mistake)
    if hidden:
        W = np.array([exact(row) for row in hidden["W"]])
        neurons = zip(W.T if mistake == "transposed" else W, exact(hidden["b"]), strict=True)
        sums = [weighted_sums(row, bias, inputs, mistake) for row, bias in neurons]
        h = [[step(z, problem, conventions, mistake) for z in column] for column in sums]
        values = {f"h{number}": column for number, column in enumerate(h, 1)}
        passed = instead(mistake, h, z_passed_on=sums, hidden_swapped=h[::-1], inputs_for_hidden=np.transpose(inputs))
        inputs = np.transpose(np.array(passed, object))
    z = weighted_sums(w, b, inputs, mistake)
    a = [step(each, problem, conventions, mistake) for each in z]
    name = name_of([each == 1 for each in a])
    if mistake == "and_or_confused":
        name = {"AND": "OR", "OR": "AND", "NAND": "NOR", "NOR": "NAND"}.get(name, name)
    return values | {"z": printed(z), "a": a, "gate": [question["parts"][-1]["names"].index(name)]}


def boundary(problem, mistake):
    """The line through (p, 0) and (0, c)."""
    (w1, w2), (b,) = exact(problem["w"]), exact([problem["b"]])
    b = instead(mistake, b, bias_dropped=0, bias_subtracted=-b, bias_per_input=2 * b)
    level = instead(mistake, 0, boundary_at_half=exact(["0.5"])[0], boundary_at_one=1)
    slope, c, p = -w1 / w2, (level - b) / w2, (level - b) / w1
    slope, c, p = instead(
        mistake,
        (slope, c, p),
        slope_sign_lost=(-slope, c, p),
        intercept_sign_lost=(slope, -c, -p),
        both_signs_lost=(-slope, -c, -p),
        slope_inverted=(-w2 / w1, c, p),
        slope_of_weights=(w2 / w1, c, p),
        intercepts_swapped=(slope, p, c),
        weights_reversed=(-w2 / w1, p, c),
        not_divided=(-w1, -b, -b),
        intercept_not_divided=(slope, -b, p),
        multiplied_not_divided=(-w1 * w2, -b * w2, -b * w1),
    )
    if mistake == "intercept_inverted":
        c, p = -w2 / b, -w1 / b
    return {"slope": printed([slope]), "intercept": printed([c]), "x1_intercept": printed([p])}


def truth(question, conventions, mistake):
    """A choice of weights has no one value, so the question's own is returned if it is what it is said to be."""
    match question["data"]["find"]:
        case "weights":
            return checked_weights(question, conventions, mistake)
        case "boundary":
            return boundary(question["data"], mistake)
    return table(question, conventions, mistake)
