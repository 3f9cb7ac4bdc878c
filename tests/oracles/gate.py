"""By running the neuron on every row of its truth table."""

from fractions import Fraction

import numpy as np

from oracles import instead
from oracles.gate_weights import all_inputs, checked_weights, works
from oracles.perceptron import exact, printed, step

__all__ = ["truth", "works"]


def name_of(on):
    if len(on) == 2:
        return "NOT" if on == [True, False] else "other"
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
    hidden, at_the_step = problem.get("hidden"), instead(mistake, mistake, rows_and_sides_swapped="sides_swapped")
    inputs = all_inputs(problem, len(hidden["W"][0] if hidden else w), mistake)
    if hidden:
        W = np.array([exact(row) for row in hidden["W"]])
        neurons = zip(W.T if mistake == "transposed" else W, exact(hidden["b"]), strict=True)
        sums = [weighted_sums(row, bias, inputs, mistake) for row, bias in neurons]
        h = [[step(z, problem, conventions, at_the_step) for z in column] for column in sums]
        values = {f"h{number}": column for number, column in enumerate(h, 1)}
        passed = instead(mistake, h, z_passed_on=sums, hidden_swapped=h[::-1], inputs_for_hidden=np.transpose(inputs))
        inputs = np.transpose(np.array(passed, object))
    z = weighted_sums(instead(mistake, w, rows_and_weights_reversed=w[::-1]), b, inputs, mistake)
    a = [step(each, problem, conventions, at_the_step) for each in z]
    name = name_of([each == 1 for each in a])
    if mistake == "and_or_confused":
        name = {"AND": "OR", "OR": "AND", "NAND": "NOR", "NOR": "NAND"}.get(name, name)
    return values | {"z": printed(z), "a": a, "gate": [question["parts"][-1]["names"].index(name)]}


def boundary(problem, mistake):
    """The line through (p, 0) and (0, c). Each number is a top and a bottom, since an upright line has no slope."""
    (w1, w2), (b,) = exact(problem["w"]), exact([problem["b"]])
    b = instead(mistake, b, bias_dropped=0, bias_subtracted=-b, bias_per_input=2 * b)
    right_side = instead(mistake, 0, boundary_at_half=Fraction(1, 2), boundary_at_one=1) - b
    slope, c, p = (-w1, w2), (right_side, w2), (right_side, w1)
    line = instead(
        mistake,
        [slope, c, p],
        slope_sign_lost=[(w1, w2), c, p],
        intercept_sign_lost=[slope, (b, w2), (b, w1)],
        both_signs_lost=[(w1, w2), (b, w2), (b, w1)],
        slope_inverted=[(-w2, w1), c, p],
        slope_of_weights=[(w2, w1), c, p],
        intercepts_swapped=[slope, p, c],
        weights_reversed=[(-w2, w1), p, c],
        swapped_with_signs_kept=[(w2, w1), (b, w1), (b, w2)],
        inverted_with_sign_kept=[(-w2, w1), (b, w2), (b, w1)],
        intercept_inverted=[slope, (-w2, b), (-w1, b)],
        not_divided=[(-w1, 1), (-b, 1), (-b, 1)],
        intercept_not_divided=[slope, (-b, 1), p],
        multiplied_not_divided=[(-w1 * w2, 1), (-b * w2, 1), (-b * w1, 1)],
    )
    named = zip(("slope", "intercept", "x1_intercept"), line, strict=True)
    return {name: printed([top / bottom]) for name, (top, bottom) in named if bottom}


def truth(question, conventions, mistake):
    """A choice of weights has no one value, so the question's own is returned if it is what it is said to be."""
    match question["data"]["find"]:
        case "weights":
            return checked_weights(question, conventions, mistake)
        case "boundary":
            return boundary(question["data"], mistake)
    return table(question, conventions, mistake)
