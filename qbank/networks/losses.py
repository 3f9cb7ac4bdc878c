"""The losses, each with its steps and its mistakes, and their derivatives with respect to the outputs."""

from dataclasses import dataclass
from decimal import Decimal

from qbank.core.numbers import ZERO, Vector
from qbank.maths.terms import exp, ln, total
from qbank.maths.work import Work
from qbank.networks import loss_mistakes as m
from qbank.networks.names import LayerNames
from qbank.questions.network import Loss

CROSS_ENTROPIES: tuple[Loss, ...] = ("cross_entropy", "binary_cross_entropy")

# Logits this far apart give a probability that rounds away, so its logarithm is taken from them instead.
WIDEST_GAP = 7


@dataclass(frozen=True)
class Output:
    """What a loss is computed from. `z` and `activation` are empty if only the outputs are known."""

    a: Vector
    y: Vector
    names: LayerNames
    z: Vector = ()
    activation: str = ""


def loss(name: Loss, output: Output, work: Work) -> None:
    """The result `loss`."""
    a, y = output.a, output.y
    if y != y[::-1] and work.slips(m.TARGETS_REVERSED, ahead=1):
        y = y[::-1]
    if len(a) > 1 and name != "cross_entropy" and work.slips(m.LAST_OUTPUT_LEFT_OUT, ahead=1):
        a, y = a[:-1], y[:-1]
    compute = _cross_entropy if name in CROSS_ENTROPIES else _squared_error
    work.result("loss", [compute(name, Output(a, y, output.names, output.z, output.activation), work)])


def divisor(name: Loss, outputs: int, work: Work) -> int:
    """What the sum over the outputs is divided by."""
    if name == "half_squared":
        return 1 if work.slips(m.HALF_LOST) else 4 if work.slips(m.HALF_SQUARED_TOO) else _or_mean(2, outputs, work)
    if name == "mean_squared":
        if outputs > 1 and work.slips(m.SUM_FOR_MEAN):
            return 1
        if outputs > 2 and work.slips(m.ONE_FEWER):
            return outputs - 1
        return 2 * outputs if work.slips(m.HALF_ADDED) else outputs
    return 2 if work.slips(m.HALF_ADDED) else _or_mean(1, outputs, work)


def _or_mean(by: int, outputs: int, work: Work) -> int:
    return by * outputs if outputs > 1 and work.slips(m.MEAN_FOR_SUM) else by


def _squared_error(name: Loss, output: Output, work: Work) -> Decimal:
    names, outputs, L = output.names, len(output.names.a), work.notation.loss
    divided = name == "half_squared" or (name == "mean_squared" and outputs > 1)
    work.step("Subtract the target from the output." if outputs == 1 else "Subtract each target from its output.")
    differences = [f"{a} - {y}" for a, y in zip(names.a, names.y, strict=True)]
    pairs = list(zip(output.a, [-y for y in output.y] if work.slips(m.TARGET_ADDED) else output.y, strict=True))
    errors = [work.let(symbol, a - y) for symbol, (a, y) in zip(differences, pairs, strict=False)]

    work.step("Square the error." if outputs == 1 else "Square each error.")
    symbols = [f"({difference})^{{2}}" for difference in differences] if divided or outputs > 1 else [L]
    squares = [work.let(symbol, error**2) for symbol, error in zip(symbols, errors, strict=False)]
    if work.slips(m.NOT_SQUARED):
        squares = [abs(error) for error in errors]
    if work.slips(m.DOUBLED_NOT_SQUARED):
        squares = [2 * abs(error) for error in errors]
    if work.slips(m.SQUARES_SUBTRACTED):
        squares = [a * a - y * y for a, y in pairs]
    if min(errors) < 0 and work.slips(m.NEGATIVE_SQUARE):
        squares = [error * abs(error) for error in errors]
    if outputs > 1 and work.slips(m.SQUARED_AFTER_ADDING):
        squares = [total(errors) ** 2]

    value = squares[0]
    if outputs > 1:
        work.step("Add the squares.")
        value = work.let(work.notation.write(r"\sum_{j} (<a_j> - <y_j>)^{2}") if divided else L, total(squares))
    if divided:
        work.step("Halve the result." if name == "half_squared" else f"Divide by the number of outputs, {outputs}.")
    if (by := divisor(name, outputs, work)) > 1:
        value = work.let(L, value / by)
    return value.sqrt() if work.slips(m.ROOT_TAKEN) else value


def _cross_entropy(name: Loss, output: Output, work: Work) -> Decimal:
    binary, a, y = name == "binary_cross_entropy", output.a, output.y
    if work.slips(m.SQUARED_ERROR_USED, ahead=1):
        return total((value - target) ** 2 for value, target in zip(a, y, strict=True))
    if not binary and len(a) > 1 and 1 in y and work.slips(m.WRONG_CLASS, ahead=1):
        rival = max((j for j in range(len(a)) if y[j] != 1), key=a.__getitem__)
        y = tuple(Decimal(j == rival) for j in range(len(a)))
    if 0 in y and work.slips(m.TARGETS_IGNORED, ahead=1):
        y = (Decimal(1),) * len(a)
    if work.slips(m.LABELS_SWAPPED, ahead=1):
        a = tuple(1 - value for value in a)
    if not binary and work.slips(m.BINARY_USED, ahead=1):
        binary = True

    # Each term is an output, whether it is for the outcome 1 or 0, and the target's weight on that outcome.
    terms = [
        (j, outcome, target if outcome else 1 - target)
        for j, target in enumerate(y)
        for outcome in ((1, 0) if binary else (1,))
        if target != 1 - outcome
    ]
    if binary and {0, 1} <= set(y):
        kept = 1 if work.slips(m.ZEROS_LEFT_OUT, ahead=1) else 0 if work.slips(m.ONES_LEFT_OUT, ahead=1) else None
        terms = [each for each in terms if kept in (None, each[1])]

    wanted = [(j, outcome) for j, outcome, _ in terms]
    logs = _from_logits(wanted, output, work) if _is_extreme(name, output) else _logs(wanted, a, output.names, work)
    if any(weight != 1 for *_, weight in terms):
        work.step("Weight each logarithm by its target, add, and change the sign.")
    else:
        work.step("Change the sign." if len(logs) == 1 else "Add the logarithms and change the sign.")
    value = total(log if weight == 1 else weight * log for log, (*_, weight) in zip(logs, terms, strict=True))
    value = work.let(work.notation.loss, value if work.slips(m.MINUS_LOST) else -value)
    by = divisor(name, len(output.names.a), work)
    return value if by == 1 else value / by


def _probability(j: int, outcome: int, names: LayerNames) -> str:
    return names.a[j] if outcome else f"1 - {names.a[j]}"


def _logs(wanted: list[tuple[int, int]], a: Vector, names: LayerNames, work: Work) -> list[Decimal]:
    if not all(outcome for _, outcome in wanted):
        work.step("Where the target is not 1, find the probability of a 0.")
    probabilities = [a[j] if outcome else work.let(_probability(j, 0, names), 1 - a[j]) for j, outcome in wanted]
    work.step(
        "Take the logarithm of the target's probability."
        if len(wanted) == 1
        else "Take the logarithm of each probability that counts."
    )
    if work.slips(m.LOG_SKIPPED):
        return [-p for p in probabilities]
    logs = [
        work.let(rf"\ln({_probability(j, outcome, names)})", ln(p))
        for (j, outcome), p in zip(wanted, probabilities, strict=True)
    ]
    base = 10 if work.slips(m.LOG_TEN) else 2 if work.slips(m.LOG_TWO) else None
    return logs if base is None else [log / ln(Decimal(base)) for log in logs]


def _is_extreme(name: Loss, output: Output) -> bool:
    """Whether the logarithms are taken from z."""
    if not cancels(name, output.activation):
        return False
    z = (*output.z, ZERO) if output.activation == "sigmoid" else output.z  # a sigmoid is a softmax against 0
    return max(z) - min(z) > WIDEST_GAP


def _from_logits(wanted: list[tuple[int, int]], output: Output, work: Work) -> list[Decimal]:
    work.step("A probability is too near 0 or 1 to use as rounded, so take the logarithms from $<z>$.")
    z, symbols = output.z, [rf"\ln({_probability(j, outcome, output.names)})" for j, outcome in wanted]
    if output.activation == "softmax":
        largest = max(z)
        log_total = ln(total(exp(value - largest) for value in z))
        return [work.let(symbol, z[j] - largest - log_total) for symbol, (j, _) in zip(symbols, wanted, strict=True)]
    # ln(sigmoid(u)) = u - ln(1 + e^u) = -ln(1 + e^-u), and 1 - sigmoid(z) = sigmoid(-z).
    logits = [z[j] if outcome else -z[j] for j, outcome in wanted]
    return [
        work.let(symbol, u - ln(1 + exp(u)) if u < 0 else -ln(1 + exp(-u)))
        for symbol, u in zip(symbols, logits, strict=True)
    ]


def cancels(name: Loss | None, activation: str) -> bool:
    """Whether the loss's logarithm undoes the activation's exponential, which makes the derivative simple."""
    return name in {"sigmoid": CROSS_ENTROPIES, "softmax": ("cross_entropy",)}.get(activation, ())


def derivative(name: Loss, a: Decimal, y: Decimal, by: int) -> Decimal:
    """∂L/∂a for one output, where the sum is divided `by`."""
    if name not in CROSS_ENTROPIES:
        return a - y if by == 2 else 2 * (a - y) if by == 1 else 2 * (a - y) / by
    if name == "cross_entropy" or y == 1:
        return -(y / a) if y else ZERO
    return (1 - y) / (1 - a) - y / a if y else 1 / (1 - a)
