import mpmath
from mpmath import mpf

from oracles.network import activate


def loss(name, outputs, targets):
    pairs = [(a, mpf(str(y))) for a, y in zip(outputs, targets, strict=True)]
    if name.endswith("squared"):
        scale = {"squared": 1, "half_squared": 2, "mean_squared": len(pairs)}[name]
        return mpmath.norm([y - a for a, y in pairs]) ** 2 / scale
    # Minus the log of the likelihood, which is a product over the outputs.
    likelihood = mpmath.fprod(a**y * ((1 - a) ** (1 - y) if name.startswith("binary") else 1) for a, y in pairs)
    return -mpmath.log(likelihood)


def truth(question, conventions):
    data = question["data"]
    a = activate([mpf(z) for z in data["z"]], data) if "z" in data else [mpf(value) for value in data["a"]]
    return {"a[1]": a, "loss": [loss(data["loss"], a, data["target"])]}
