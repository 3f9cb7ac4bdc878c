"""The forward pass, through one neuron, one layer or several."""

from printed import number

from oracles import instead
from oracles.activations import activate


def products(W, x, mistake):
    """The terms of each neuron's sum."""
    if mistake == "transposed" and len(W) == len(x):
        W = list(zip(*W, strict=True))
    if mistake == "weights_reversed":
        W = [row[::-1] for row in W]
    term = instead(
        mistake,
        lambda w, v: w * v,
        added_not_multiplied=lambda w, v: w + v,
        double_negative=lambda w, v: -w * v if w < 0 and v < 0 else w * v,
    )
    kept = slice(None)
    if len(x) > 1:
        kept = instead(mistake, kept, term_left_out=slice(-1), first_term_left_out=slice(1, None))
    return [[term(w, v) for w, v in zip(row, x, strict=True)][kept] for row in W]


def biases(W, b, mistake):
    """What each neuron adds to its products."""
    return [
        instead(
            mistake,
            own,
            bias_dropped=0,
            bias_subtracted=-own,
            bias_twice=2 * own,
            bias_per_input=len(row) * own,
            bias_per_input_and_skipped=len(row) * own,
            bias_before_weights=sum(row) * own,  # w(x + b) = wx + wb
            shared_bias=b[0],
            biases_summed=sum(b),
        )
        for row, own in zip(W, b, strict=True)
    ]


def lose_a_sign(terms):
    """Make the first negative product positive. Returns whether there was one."""
    for row in terms:
        for index, term in enumerate(row):
            if term < 0:
                row[index] = -term
                return True
    return False


def forward(problem, mistake=None):
    """Every z[l] and a[l]."""
    x, layers, values = [number(value) for value in problem["x"]], problem["layers"], {}
    sign_to_lose = mistake == "sign_lost"
    for index, layer in enumerate(layers, 1):
        last = index == len(layers)
        W, b = [list(map(number, row)) for row in layer["W"]], list(map(number, layer["b"]))
        if mistake == "output_bias_dropped" and last:
            b = [0] * len(b)
        if mistake == "output_activation_throughout":
            layer = layers[-1]
        if mistake == "hidden_activation_reused" and last:
            layer = layers[-2]

        terms = products(W, x, mistake)
        if sign_to_lose:
            sign_to_lose = not lose_a_sign(terms)
        z = [sum(row) + bias for row, bias in zip(terms, biases(W, b, mistake), strict=True)]

        match mistake:
            case "skipped_activation" | "bias_per_input_and_skipped":
                a = z if last else activate(z, layer)
            case "z_passed_on":
                a = activate(z, layer) if last else z
            case "bias_after_activation":
                a = [value + bias for value, bias in zip(activate(list(map(sum, terms)), layer), b, strict=True)]
            case "activation_per_product":
                a = [sum(activate(row, layer)) + bias for row, bias in zip(terms, b, strict=True)]
            case "stopped_early" if last:
                z, a = values[f"z[{index - 1}]"], x
            case _:
                a = activate(z, layer, mistake)
        values |= {f"z[{index}]": z, f"a[{index}]": a}
        x = a
    return values


def truth(question, conventions, mistake):
    return forward(question["problem"], mistake)
