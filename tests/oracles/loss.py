"""The losses of one example."""

import mpmath
from mpmath import mpf

from oracles import instead
from oracles.activations import activate


def loss(name, outputs, targets, mistake=None):
    if mistake == "targets_reversed":
        targets = targets[::-1]
    pairs = [(a, mpf(str(y))) for a, y in zip(outputs, targets, strict=True)]
    name = instead(mistake, name, squared_error_used="squared", binary_used="binary_cross_entropy")
    if mistake == "mean_of_the_rest":
        pairs = pairs[:-1]
    kept = pairs[:-1] if mistake == "last_output_left_out" else pairs
    n = len(pairs)
    if name.endswith("squared"):
        divisor = {"squared": 1, "half_squared": 2, "mean_squared": n}[name]
        divisor = instead(mistake, divisor, half_lost=1, sum_for_mean=1, one_fewer=n - 1, half_squared_too=4)
        value = squares(kept, mistake) / divisor
    else:
        value = cross_entropy(kept, name.startswith("binary"), mistake)
    value /= instead(mistake, 1, half_added=2, mean_for_sum=n)
    return mpmath.sqrt(value) if mistake == "root_taken" else value


def squares(pairs, mistake):
    if mistake == "squared_after_adding":
        return sum(a - y for a, y in pairs) ** 2
    return sum(
        instead(
            mistake,
            (a - y) ** 2,
            not_squared=abs(a - y),
            doubled_not_squared=2 * abs(a - y),
            negative_square=(a - y) * abs(a - y),
            squares_subtracted=a**2 - y**2,
            target_added=(a + y) ** 2,
        )
        for a, y in pairs
    )


def cross_entropy(pairs, binary, mistake):
    # The probability that each output which counts gives to its target, with its weight in the sum.
    ones = [(a, y) for a, y in pairs if y != 0]
    zeros = [(1 - a, 1 - y) for a, y in pairs if y != 1 and binary]
    match mistake:
        case "zeros_left_out":
            terms = ones
        case "ones_left_out":
            terms = zeros
        case "targets_ignored":
            terms = [(a, 1) for a, _ in pairs]
        case "wrong_class":
            terms = [(max(a for a, y in pairs if y == 0), 1)]
        case "labels_swapped":
            terms = [(1 - p, weight) for p, weight in ones + zeros]
        case "entropy_taken":
            terms = [(p, p) for a, _ in pairs for p in ([a, 1 - a] if binary else [a])]
        case "weighted_by_itself":
            terms = [(p, p * weight) for p, weight in ones + zeros]
        case _:
            terms = ones + zeros
    if mistake == "log_skipped":
        return sum(weight * p for p, weight in terms)
    likelihood = mpmath.fprod(p**weight for p, weight in terms)
    base = instead(mistake, mpmath.e, log_two=2, log_ten=10)
    return instead(mistake, -1, minus_lost=1) * mpmath.log(likelihood, base)


def truth(question, conventions, mistake):
    data = question["data"]
    a = activate([mpf(z) for z in data["z"]], data, mistake) if "z" in data else [mpf(value) for value in data["a"]]
    return {"a[1]": a, "loss": [loss(data["loss"], a, data["target"], mistake)]}
