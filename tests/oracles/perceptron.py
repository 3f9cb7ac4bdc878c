"""In exact fractions, with the bias as the weight of a constant input."""

from fractions import Fraction

import numpy as np
from mpmath import mpf


def exact(numbers):
    return np.array([Fraction(str(number)) for number in numbers])


def printed(fractions):
    return [mpf(each.numerator) / each.denominator for each in map(Fraction, fractions)]


def step(z, problem, conventions):
    low = -1 if problem.get("activation") == "sign" else 0
    on = z >= 0 if problem.get("at_zero", conventions["at_zero"]) == 1 else z > 0
    return 1 if on else low


def truth(question, conventions):
    problem, errors = question["data"], []
    w, rate = exact([*problem["w"], problem.get("b", 0)]), Fraction(str(problem.get("lr", 1)))
    for row, target in list(zip(problem["x"], exact(problem["target"]), strict=True)) * problem.get("epochs", 1):
        x = exact([*row, 1])
        errors.append(target - (w @ x if problem.get("rule") == "delta" else step(w @ x, problem, conventions)))
        w = w + x * (rate * errors[-1])
    return {"e": printed(errors), "w": printed(w[:-1]), "b": printed(w[-1:]), "theta": printed(-w[-1:])}
