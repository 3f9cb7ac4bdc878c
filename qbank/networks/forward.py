"""The forward pass: z = Wx + b and a = f(z), layer by layer."""

from decimal import Decimal

from qbank.core.numbers import ZERO, Matrix, Vector
from qbank.maths.notation import LayerNames, Notation, layer_names
from qbank.maths.terms import total
from qbank.maths.work import Work
from qbank.networks import mistakes as m
from qbank.networks.activations import activate, bends
from qbank.questions.network import Layer, Problem


def names_of(problem: Problem, number: int, notation: Notation) -> LayerNames:
    """The symbols of a layer, counted from 1."""
    W = problem.layers[number - 1].W
    return layer_names(notation, number if len(problem.layers) > 1 else 0, len(W[0]), len(W))


def forward(problem: Problem, work: Work) -> Vector:
    """The network's output. Each layer's values are the results `z[l]` and `a[l]`."""
    x = work.given(problem.x)
    last = len(problem.layers)
    for number, layer in enumerate(problem.layers, 1):
        names = names_of(problem, number, work.notation)
        if number == last > 1 and len(x) == len(layer.b) and work.slips(m.STOPPED_EARLY, ahead=1):
            work.result(f"z[{number}]", work.values[f"z[{number - 1}]"])
            return work.result(f"a[{number}]", x)

        products = multiply(layer.W, x, layer.b, names, work)
        sums = add_up(products, names, work)
        forgotten = number == last > 1 and work.slips(m.OUTPUT_BIAS_DROPPED, ahead=1)
        z = work.result(f"z[{number}]", sums if forgotten else add_bias(sums, layer.b, len(x), names, work))

        linear = layer.activation == "linear"
        if bends(z, layer) and work.slips(m.SKIPPED_ACTIVATION if number == last else m.Z_PASSED_ON, ahead=1):
            a = z
        elif not linear and work.slips(m.BIAS_AFTER_ACTIVATION):
            a = tuple(value + b for value, b in zip(activate(sums, layer, names, work), layer.b, strict=True))
        elif not linear and len(x) > 1 and layer.activation != "softmax" and work.slips(m.ACTIVATION_PER_PRODUCT):
            activated = [activate(column, layer, names, work) for column in zip(*products, strict=True)]
            a = tuple(map(total, zip(*activated, layer.b, strict=True)))
        else:
            a = activate(z, _as_activated(problem, number, work), names, work)
        x = work.result(f"a[{number}]", a)
    return x


def _as_activated(problem: Problem, number: int, work: Work) -> Layer:
    """The layer whose activation this pass applies at layer `number`."""
    layer, hidden = problem.layers[number - 1], number < len(problem.layers)
    other = problem.layers[-1 if hidden else max(0, number - 2)]
    mistake = m.OUTPUT_ACTIVATION_THROUGHOUT if hidden else m.HIDDEN_ACTIVATION_REUSED
    differs = other.activation not in (layer.activation, "softmax", "linear")
    return other if differs and work.slips(mistake, ahead=1) else layer


def multiply(W: Matrix, x: Vector, b: Vector, names: LayerNames, work: Work) -> Matrix:
    """Each weight times its input. A lone neuron takes a step for each product, a layer for each neuron."""
    if len(W) == len(x) > 1 and work.slips(m.TRANSPOSED, ahead=1):
        W = tuple(zip(*W, strict=True))
    if len(x) > 1 and work.slips(m.WEIGHTS_REVERSED, ahead=1):
        W = tuple(row[::-1] for row in W)
    if work.slips(m.ADDED_NOT_MULTIPLIED, ahead=1):
        return tuple(tuple(w + value for w, value in zip(row, x, strict=True)) for row in W)
    if work.slips(m.BIAS_BEFORE_WEIGHTS, ahead=1):
        return tuple(
            tuple(w * (value + bias) for w, value in zip(row, x, strict=True)) for row, bias in zip(W, b, strict=True)
        )

    lone = len(W) == 1 and not names.number
    products = []
    for j, row in enumerate(W):
        if not lone:
            work.step(f"{_which(names, j)}: multiply the pairs.")
        line = []
        for i, (w, value) in enumerate(zip(row, x, strict=True)):
            if lone:
                work.step(f"Multiply input {i + 1} by its weight.")
            line.append(work.let(names.products[j][i], _product(w, value, work)))
        products.append(tuple(line))
    return tuple(products)


def _which(names: LayerNames, j: int) -> str:
    if not names.number:
        return f"Neuron {j + 1}"
    return f"Layer {names.number}, neuron {j + 1}" if len(names.z) > 1 else f"Layer {names.number}"


def _product(w: Decimal, x: Decimal, work: Work) -> Decimal:
    product = w * x
    if product < 0:
        return -product if work.slips_once(m.SIGN_LOST) else product
    return -product if w < 0 and work.slips(m.DOUBLE_NEGATIVE) else product


def add_up(products: Matrix, names: LayerNames, work: Work) -> Vector:
    if len(products[0]) == 1:
        return tuple(row[0] for row in products)
    work.step("Add the products." if len(products) == 1 else "Add each neuron's products.")
    if work.slips(m.TERM_LEFT_OUT):
        products = tuple(row[:-1] for row in products)
    if work.slips(m.FIRST_TERM_LEFT_OUT):
        products = tuple(row[1:] for row in products)
    return tuple(work.let(s, total(row)) for s, row in zip(names.s, products, strict=True))


def add_bias(sums: Vector, b: Vector, inputs: int, names: LayerNames, work: Work) -> Vector:
    work.step("<Add|Subtract> the <bias> once." if len(b) == 1 else "<Add|Subtract> each neuron's own <bias> once.")
    if inputs > 1 and work.slips(m.BIAS_PER_INPUT):
        b = tuple(inputs * bias for bias in b)
    # With two inputs, twice is once per input.
    if inputs != 2 and work.slips(m.BIAS_TWICE):
        b = tuple(2 * bias for bias in b)
    if work.slips(m.BIAS_SUBTRACTED):
        b = tuple(-bias for bias in b)
    if len(b) > 1 and work.slips(m.SHARED_BIAS):
        b = (b[0],) * len(b)
    if len(b) > 1 and work.slips(m.BIASES_SUMMED):
        b = (total(b),) * len(b)
    if work.slips(m.BIAS_DROPPED) or work.mistake is m.BIAS_BEFORE_WEIGHTS:
        b = (ZERO,) * len(b)
    if work.notation.threshold:
        return tuple(work.let(z, s - (-bias)) for z, s, bias in zip(names.z, sums, b, strict=True))
    return tuple(work.let(z, s + bias) for z, s, bias in zip(names.z, sums, b, strict=True))
