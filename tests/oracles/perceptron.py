"""In exact fractions, with the bias as the weight of a constant input."""

from fractions import Fraction

import numpy as np
from mpmath import mpf

from oracles import instead


def exact(numbers):
    return np.array([Fraction(str(number)) for number in numbers])


def printed(fractions):
    return [mpf(each.numerator) / each.denominator for each in map(Fraction, fractions)]


def step(z, problem, conventions, mistake=None):
    low = -1 if problem.get("activation") == "sign" else 0
    on_at_zero = problem.get("at_zero", conventions["at_zero"]) == 1
    on = z > 0 if z else on_at_zero != (mistake == "at_zero_flipped")
    return 1 if on != (mistake == "sides_swapped") else low


def output(w, x, problem, conventions, mistake):
    z = w[:-1] @ x[:-1] if mistake == "bias_dropped" else w @ x
    if problem.get("rule") == "delta":
        return instead(mistake, z, output_thresholded=1 if z >= 0 else -1)
    return instead(mistake, step(z, problem, conventions, mistake), step_skipped=z)


def error_of(target, a, mistake):
    if target == a:
        return instead(mistake, 0, update_when_right=1 if target == 1 else -1)
    return instead(
        mistake,
        target - a,
        error_reversed=a - target,
        error_sign_lost=abs(target - a),
        error_size_ignored=1 if target > a else -1,
        target_for_error=target,
    )


def change(x, error, rate, mistake):
    """Of each weight, and last of the bias."""
    x = instead(
        mistake,
        x,
        fixed_change=[1] * len(x),
        input_sign_lost=abs(x),
        bias_not_updated=[*x[:-1], 0],
        bias_moved_backwards=[*x[:-1], -1],
    )
    return exact(x) * error * instead(mistake, rate, rate_left_out=1, error_doubled=2 * rate)


def truth(question, conventions, mistake):
    problem, errors = question["data"], []
    w = start = exact([*problem["w"], problem.get("b", 0)])
    rate = Fraction(str(problem.get("lr", 1)))
    examples = list(zip(problem["x"], exact(problem["target"]), strict=True)) * problem.get("epochs", 1)
    for shown, (row, target) in enumerate(examples, 1):
        x = exact([*row, 1])
        a = output(start if mistake == "old_weights" else w, x, problem, conventions, mistake)
        stopped = instead(mistake, False, last_example_skipped=shown == len(examples), first_update_only=any(errors))
        errors.append(error_of(target, a, mistake))
        if not stopped:
            kept = 0 if mistake == "weights_replaced" and errors[-1] else w
            w = kept + change(x, errors[-1], rate, mistake)
    return {"e": printed(errors), "w": printed(w[:-1]), "b": printed(w[-1:]), "theta": printed(-w[-1:])}
