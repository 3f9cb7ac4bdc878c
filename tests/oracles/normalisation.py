"""Batch and layer normalisation, an output at a time, and running statistics."""

from mpmath import fsum, sqrt

from oracles import instead
from oracles.optimiser import numbers


def truth(question, conventions, mistake):
    problem = {key: numbers(value) for key, value in question["data"].items()}
    return (at_test_time if "running_mean" in problem else in_training)(problem, mistake)


def statistics(values, sample, mistake):
    n = len(values)
    mu = fsum(values) / n
    squares = [
        instead(mistake, (x - mu) ** 2, values_squared=x * x, deviations_not_squared=abs(x - mu)) for x in values
    ]
    right, other = (n - 1, n) if sample else (n, n - 1)
    return mu, fsum(squares) / instead(mistake, right, other_divisor=other, squares_not_averaged=1)


def z_score(x, mu, variance, epsilon, mistake):
    top = instead(mistake, x - mu, mean_not_subtracted=x, deviation_reversed=mu - x)
    return top / instead(
        mistake,
        sqrt(variance + epsilon),
        root_left_out=variance + epsilon,
        epsilon_outside_root=sqrt(variance) + epsilon,
        not_divided=1,
    )


def affine(z, gamma, beta, mistake):
    slope, offset = instead(
        mistake,
        (gamma, beta),
        scale_and_shift_left_out=(1, 0),
        shift_left_out=(gamma, 0),
        scale_left_out=(1, beta),
        scale_and_shift_swapped=(beta, gamma),
        shifted_before_scaling=(gamma, gamma * beta),
        shift_subtracted=(gamma, -beta),
        divided_by_scale=(gamma and 1 / gamma, beta),
    )
    return slope * z + offset


def in_training(problem, mistake):
    X, batch = problem["x"], problem["over"] == "batch"
    batch = instead(mistake, batch, other_axis=not batch)
    cells = [(i, j) for i in range(len(X)) for j in range(len(X[0]))]
    found, y = {}, []
    for i, j in [[each - 1 for each in problem["entry"]]] if problem["entry"] else cells:
        peers = instead(
            mistake, [row[j] for row in X] if batch else X[i], all_values_pooled=[X[r][c] for r, c in cells]
        )
        mu, variance = found[j if batch else i] = statistics(peers, problem["variance"] == "sample", mistake)
        z = z_score(X[i][j], mu, variance, problem["epsilon"], mistake)
        y.append(affine(z, problem["gamma"][j], problem["beta"][j], mistake))
    means, variances = zip(*found.values(), strict=True)
    return {"mean": means, "variance": variances, "y": y}


def at_test_time(problem, mistake):
    old, batch = (
        (problem["running_mean"], problem["running_variance"]),
        (problem["batch_mean"], problem["batch_variance"]),
    )
    batch = statistics(problem["batch"], problem["unbiased"], mistake) if problem["batch"] else batch
    new = old
    if m := problem["momentum"]:
        a, b = instead(mistake, (1 - m, m), momentum_reversed=(m, 1 - m), old_statistics_not_decayed=(1, m))
        of_roots = (a * sqrt(old[1]) + b * sqrt(batch[1])) ** 2
        new = a * old[0] + b * batch[0], instead(mistake, a * old[1] + b * batch[1], deviations_blended=of_roots)
    used = instead(mistake, new, batch_statistics_at_test=batch, old_statistics_used=old)
    z = [z_score(x, *used, problem["epsilon"], mistake) for x in problem["x"]]
    y = [affine(each, problem["gamma"], problem["beta"], mistake) for each in z]
    return {"batch variance": [batch[1]], "mean": [new[0]], "variance": [new[1]], "normalised": z, "y": y}
