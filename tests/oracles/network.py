import mpmath
from mpmath import mpf
from printed import TINY, number


def activate(z, layer):
    name = layer["activation"]
    if name == "softmax":
        return [1 / sum(mpmath.exp(other - value) for other in z) for value in z]
    at_zero = number(layer.get("at_zero", 1))
    f = {
        "linear": lambda v: v,
        "relu": lambda v: (v + abs(v)) / 2,
        "leaky_relu": lambda v: v if v > 0 else v * number(layer["alpha"]),
        "sigmoid": mpmath.sigmoid,
        "tanh": mpmath.tanh,
        "bipolar_sigmoid": lambda v: mpmath.tanh(v / 2),
        "satlin": lambda v: sorted((mpf(0), v, mpf(1)))[1],
        "step": lambda v: mpf(v > 0) if v else at_zero,
        "sign": lambda v: mpmath.sign(v) if v else at_zero,
    }[name]
    # A sum that is 0 in decimals leaves a crumb in binary, which a jump would take for a sign.
    return [f(mpmath.chop(value, TINY) if name in ("step", "sign") else value) for value in z]


def forward(problem, biases=lambda inputs: 1):
    """Every z[l] and a[l]. `biases` says how many times a neuron with so many inputs adds its bias."""
    a, values = [number(value) for value in problem["x"]], {}
    for index, layer in enumerate(problem["layers"], 1):
        rows = zip(layer["W"], layer["b"], strict=True)
        z = [mpmath.fdot(map(number, row), a) + biases(len(a)) * number(b) for row, b in rows]
        a = activate(z, layer)
        values |= {f"z[{index}]": z, f"a[{index}]": a}
    return values


def truth(question, conventions):
    return forward(question["problem"])
