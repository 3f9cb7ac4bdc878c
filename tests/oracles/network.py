import mpmath
from mpmath import mpf


def activate(z, layer):
    name = layer["activation"]
    if name == "softmax":
        return [1 / sum(mpmath.exp(other - value) for other in z) for value in z]
    at_zero = mpf(str(layer.get("at_zero", 1)))
    f = {
        "linear": lambda v: v,
        "relu": lambda v: (v + abs(v)) / 2,
        "leaky_relu": lambda v: v if v > 0 else v * mpf(str(layer["alpha"])),
        "sigmoid": mpmath.sigmoid,
        "tanh": mpmath.tanh,
        "bipolar_sigmoid": lambda v: mpmath.tanh(v / 2),
        "satlin": lambda v: sorted((mpf(0), v, mpf(1)))[1],
        "step": lambda v: mpf(v > 0) if v else at_zero,
        "sign": lambda v: mpmath.sign(v) if v else at_zero,
    }[name]
    return [f(mpmath.chop(value, mpf("1e-55"))) for value in z]


def forward(problem, biases=lambda inputs: 1):
    """Every z[l] and a[l]. `biases` says how many times a neuron with so many inputs adds its bias."""
    a, values = [mpf(str(value)) for value in problem["x"]], {}
    for number, layer in enumerate(problem["layers"], 1):
        W = mpmath.matrix([[mpf(str(w)) for w in row] for row in layer["W"]])
        z = list(W * mpmath.matrix(a) + biases(len(a)) * mpmath.matrix([mpf(str(b)) for b in layer["b"]]))
        a = activate(z, layer)
        values |= {f"z[{number}]": z, f"a[{number}]": a}
    return values


def truth(question, conventions):
    return forward(question["problem"])
