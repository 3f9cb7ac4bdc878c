"""Training on one example: the forward pass, the loss, the deltas and gradients, and one step of gradient descent."""

from decimal import Decimal
from functools import lru_cache

from qbank.core.numbers import ZERO, Matrix, Vector
from qbank.maths.notation import Notation
from qbank.maths.terms import total
from qbank.maths.work import Work
from qbank.networks import backward_mistakes as m
from qbank.networks.forward import forward
from qbank.networks.losses import CROSS_ENTROPIES, Output, cancels, derivative, divisor, loss
from qbank.networks.names import LayerNames, names_of
from qbank.networks.slopes import heading, through_activation
from qbank.questions.network import Loss, Problem


def train(problem: Problem, work: Work) -> None:
    """The results are `loss` and, for each layer, `dz[l]`, `dW[l]`, `db[l]`, `new W[l]` and `new b[l]`."""
    assert problem.loss and problem.target, "a training problem has been checked"
    last, a = len(problem.layers), _forward(problem, work)
    names, activation = names_of(problem, last, work.notation), problem.layers[-1].activation
    output = Output(a, work.given(problem.target), names, work.carried(f"z[{last}]"), activation)
    loss(problem.loss, output, work)

    delta = work.result(f"dz[{last}]", _output_delta(problem, problem.loss, output, work))
    gradients = {}
    for number in range(last, 0, -1):
        dW, _ = gradients[number] = _gradients(problem, number, delta, work)
        if number > 1:
            delta = work.result(f"dz[{number - 1}]", _hidden_delta(problem, number, delta, dW, work))
    if problem.lr is not None:
        for number, (dW, db) in gradients.items():
            _descend(problem, number, problem.lr, dW, db, work)


def _forward(problem: Problem, work: Work) -> Vector:
    """Most mistakes come after the forward pass, and share the true one."""
    if work.mistake is None or work.mistake.name in (true := _true_forward(problem, work.notation)).chances:
        return tuple(forward(problem, work))
    work.values.update(true.values)
    return work.values[f"a[{len(problem.layers)}]"]


@lru_cache(maxsize=1)
def _true_forward(problem: Problem, notation: Notation) -> Work:
    work = Work(notation)
    forward(problem, work)
    return work


def weights_name(kind: str, number: int, W: Matrix, notation: Notation) -> str:
    """The name of a result shaped like W. It is laid out as the course prints W, and a T says so if that differs."""
    return f"{kind}W{'T' if _is_transposed(W, notation) else ''}[{number}]"


def bias_name(kind: str, number: int, notation: Notation) -> str:
    return f"{kind}{'theta' if notation.threshold else 'b'}[{number}]"


def _is_transposed(W: Matrix, notation: Notation) -> bool:
    return notation.neuron_axis == "column" and len(W) > 1 and len(W[0]) > 1


def _weights_result(kind: str, number: int, rows: Matrix, work: Work) -> Matrix:
    shown = work.notation.shown_weights(rows)
    name, width = weights_name(kind, number, rows, work.notation), len(shown[0])
    values = work.result(name, [value for row in shown for value in row])
    return work.notation.shown_weights(tuple(values[i : i + width] for i in range(0, len(values), width)))


def _output_delta(problem: Problem, name: Loss, output: Output, work: Work) -> Vector:
    a, y, names = output.a, output.y, output.names
    if (
        any(y)
        and (cancels(name, output.activation) or name not in CROSS_ENTROPIES)
        and work.slips(m.TARGET_LEFT_OUT, ahead=1)
    ):
        y = (ZERO,) * len(y)
    by, reversed_ = divisor(name, len(a), work), work.slips(m.ERROR_REVERSED, ahead=1)
    if cancels(name, output.activation):
        work.step(heading(names, "find the delta, in which the derivatives cancel."))
        if work.slips(m.STOPPED_AT_OUTPUT):
            return tuple(derivative(name, value, target, 1) for value, target in zip(a, y, strict=True))
        delta = tuple(map(work.let, names.delta, _cancelled(name, a, y, output)))
        if work.slips(m.SLOPE_TWICE):
            delta = tuple(d * value * (1 - value) for d, value in zip(delta, a, strict=True))
    else:
        work.step(f"Differentiate the loss with respect to {'each' if len(a) > 1 else 'the'} output.")
        by_a = tuple(
            work.let(work.notation.partial(symbol, inline=True), derivative(name, value, target, by))
            for symbol, value, target in zip(names.a, a, y, strict=True)
        )
        if work.slips(m.LOSS_FOR_ERROR):
            by_a = work.values["loss"] * len(a)
        delta = through_activation(by_a, output.z, a, problem.layers[-1], False, names, work)
    if name in CROSS_ENTROPIES and by > 1:
        delta = tuple(d / by for d in delta)
    return tuple(-d for d in delta) if reversed_ else delta


def _cancelled(name: Loss, a: Vector, y: Vector, output: Output) -> list[Decimal]:
    pairs = zip(a, y, strict=True)
    if name == "cross_entropy" and output.activation == "sigmoid":
        return [target * (value - 1) for value, target in pairs]
    if name == "cross_entropy" and total(output.y) != 1:
        return [sum(map(Decimal, output.y), ZERO) * value - target for value, target in pairs]
    return [value - target for value, target in pairs]


def _hidden_delta(problem: Problem, number: int, delta: Vector, dW: Matrix, work: Work) -> Vector:
    """The deltas of the layer before layer `number`."""
    W, names = problem.layers[number - 1].W, names_of(problem, number - 1, work.notation)
    work.step(heading(names, "bring each delta back through the old weights."))
    if problem.lr is not None and work.slips(m.UPDATED_WEIGHTS_USED):
        W = tuple(tuple(w - problem.lr * g for w, g in zip(*rows, strict=True)) for rows in zip(W, dW, strict=True))
    if len(W) == len(W[0]) > 1 and work.slips(m.BACK_TRANSPOSED):
        W = tuple(zip(*W, strict=True))
    if len(W[0]) > 1 and work.slips(m.PATHS_SWAPPED):
        W = tuple(row[::-1] for row in W)
    if work.slips(m.WEIGHTS_LEFT_OUT):
        W = tuple((Decimal(1),) * len(row) for row in W)
    if len(W) > 1 and work.slips(m.ONE_PATH_ONLY):
        W, delta = W[:1], delta[:1]
    by_a = tuple(
        work.let(work.notation.partial(symbol, inline=True), total(w * d for w, d in zip(leaving, delta, strict=True)))
        for symbol, leaving in zip(names.a, zip(*W, strict=True), strict=True)
    )
    z, a = work.carried(f"z[{number - 1}]"), work.carried(f"a[{number - 1}]")
    return through_activation(by_a, z, a, problem.layers[number - 2], True, names, work)


def _gradients(problem: Problem, number: int, delta: Vector, work: Work) -> tuple[Matrix, Vector]:
    """The gradients of a layer's weights, and of its biases or thresholds."""
    notation, W = work.notation, problem.layers[number - 1].W
    names, db = names_of(problem, number, notation), tuple(map(notation.shown_bias, delta))
    if problem.update_bias:
        work.step(heading(names, "take <|minus >delta as the <bias>'s gradient."))
        db = tuple(work.let(notation.partial(b, inline=True), g) for b, g in zip(names.b, db, strict=True))
    db = work.result(bias_name("d", number, notation), db)

    work.step(heading(names, "multiply delta by input for each weight's gradient."))
    x = problem.x if number == 1 else work.carried(f"a[{number - 1}]")
    if number > 1 and work.slips(m.Z_FOR_INPUT):
        x = work.values[f"z[{number - 1}]"]
    if len(x) > 1 and work.slips(m.INPUTS_REVERSED):
        x = x[::-1]
    if work.slips(m.INPUT_LEFT_OUT):
        x = (Decimal(1),) * len(x)
    inputs = W if work.slips(m.WEIGHT_FOR_INPUT) else (x,) * len(W)
    dW = tuple(
        tuple(work.let(notation.partial(w, inline=True), d * value) for w, value in zip(symbols, row, strict=True))
        for symbols, d, row in zip(names.w, delta, inputs, strict=True)
    )
    if len(W) == len(x) > 1 and work.slips(m.OUTER_PRODUCT_REVERSED):
        dW = tuple(zip(*dW, strict=True))
    return _weights_result("d", number, dW, work), db


def _descend(problem: Problem, number: int, rate: Decimal, dW: Matrix, db: Vector, work: Work) -> None:
    notation, layer = work.notation, problem.layers[number - 1]
    names = names_of(problem, number, notation)
    b = tuple(map(notation.shown_bias, layer.b))
    if problem.update_bias:
        work.step(heading(names, rf"subtract $\eta$ times its gradient from {_each_bias(names)}."))
        b = b if work.slips(m.BIAS_NOT_UPDATED) else _stepped(names.new_b, b, db, rate, work)
    work.result(bias_name("new ", number, notation), b)
    work.step(heading(names, r"subtract $\eta$ times its gradient from each weight."))
    W = tuple(_stepped(*rows, rate, work) for rows in zip(names.new_w, layer.W, dW, strict=True))
    _weights_result("new ", number, W, work)


def _each_bias(names: LayerNames) -> str:
    return "each <bias>" if len(names.b) > 1 else "the <bias>"


def _stepped(symbols: list[str], old: Vector, gradient: Vector, rate: Decimal, work: Work) -> Vector:
    if rate != 1 and work.slips(m.RATE_LEFT_OUT):
        rate = Decimal(1)
    if rate != 1 and work.slips(m.RATE_TWICE):
        rate = rate * rate
    if work.slips(m.GRADIENT_ADDED):
        rate = -rate
    if work.slips(m.CHANGE_ONLY):
        old = (ZERO,) * len(old)
    return tuple(work.let(symbol, w - rate * g) for symbol, w, g in zip(symbols, old, gradient, strict=True))
