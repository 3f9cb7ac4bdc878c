"""The perceptron rule and the delta rule: after each example, w ← w + η e x and b ← b + η e, where e = t − a."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import cycle, islice
from operator import add
from typing import Literal

from msgspec import Struct

from qbank.content.blocks import Paragraph, Table
from qbank.core.numbers import ONE, ZERO, Matrix, Vector, plain
from qbank.families.training import _perceptron_mistakes as m
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Work
from qbank.networks.threshold import explain_tie, fires, weighted_sum


class Epoch(Struct, frozen=True, omit_defaults=True, gc=False):
    x: Matrix  # a row for each example
    target: Vector
    w: Vector = ()  # at the start; zeros unless given
    b: Decimal = ZERO
    lr: Decimal = ONE
    rule: Literal["perceptron", "delta"] = "perceptron"
    activation: Literal["step", "sign"] | None = None  # for the perceptron rule
    at_zero: Literal[-1, 0, 1] | None = None
    epochs: int | None = None  # one, unless this or the next is given
    presentations: int | None = None

    @property
    def length(self) -> int:
        """How many times an example is presented."""
        return self.presentations or (self.epochs or 1) * len(self.x)

    @property
    def low(self) -> Decimal:
        """The output of a neuron that does not fire."""
        return -ONE if self.activation == "sign" else ZERO


def train(problem: Epoch, work: Work) -> None:
    """The results are `z`, `a` and `e` for each presentation, then the final `w`, and `b` or `theta`."""
    names, size = work.notation, len(problem.x)
    start = work.given((*problem.w, names.shown_bias(problem.b)))
    weights, rows = start, []
    presented = islice(cycle(zip(problem.x, problem.target, strict=True)), problem.length)
    for count, (inputs, target) in enumerate(presented):
        x, (t,) = work.given(inputs), work.given((target,))
        which = f"Example {count % size + 1}"
        if problem.length > size:
            which = f"Epoch {count // size + 1}, {which.lower()}"

        work.step(f"{which}: find the weighted sum.")
        used = start if count and work.slips(m.OLD_WEIGHTS) else weights
        z = work.let(names.z, weighted_sum(used[:-1], x, used[-1], work))
        work.step(f"{which}: compare the output with the target.")
        a = work.let(names.a, _output(z, problem, work))
        e = work.let("e", _error(t, a, problem, work))

        learnt = work.answers["e"][count] if "e" in work.answers else e
        skipped = (count == problem.length - 1 > 0 and work.slips(m.LAST_EXAMPLE_SKIPPED)) or (
            weights is not start and work.slips(m.FIRST_UPDATE_ONLY)
        )
        if learnt and not skipped:
            work.step(f"{which}: update the weights and the <bias>.")
            weights = _updated(weights, x, learnt, problem.lr, work)
        elif work.writing:
            work.show(Paragraph("The output is right, so nothing changes."))
        rows.append((z, a, e, *weights))
        if work.writing and (count % size == size - 1 or count == problem.length - 1):
            work.show(table(problem, names, rows[count - count % size :], count // size + 1))

    for column, name in enumerate(("z", "a", "e")):
        work.result(name, (row[column] for row in rows))
    work.step("Read off the final values.")
    *w, bias = map(work.let, weight_symbols(len(problem.w), names), weights)
    work.result("w", w)
    work.result(bias_name(names), (bias,))


def _output(z: Decimal, problem: Epoch, work: Work) -> Decimal:
    if problem.rule == "delta":
        return (ONE if z >= 0 else -ONE) if work.slips(m.OUTPUT_THRESHOLDED) else z
    if work.slips(m.STEP_SKIPPED):
        return z
    if work.writing and z:
        work.state(f"{work.notation.z} = {plain(z)} {'>' if z > 0 else '<'} 0")
    explain_tie((z,), work)
    return ONE if fires(z, problem.at_zero, work) else problem.low


def _error(t: Decimal, a: Decimal, problem: Epoch, work: Work) -> Decimal:
    e = t - a
    if not e:
        return (ONE if t > 0 else -ONE) if problem.rule == "perceptron" and work.slips(m.UPDATE_WHEN_RIGHT) else e
    if work.slips(m.ERROR_REVERSED):
        return -e
    if e < 0 and work.slips(m.ERROR_SIGN_LOST):
        return -e
    if work.slips(m.TARGET_FOR_ERROR):
        return t
    if abs(e) != 1 and work.slips(m.ERROR_SIZE_IGNORED):
        return ONE.copy_sign(e)
    return 2 * e if abs(e) != 2 and work.slips(m.ERROR_DOUBLED) else e


def _updated(weights: Vector, x: Vector, e: Decimal, lr: Decimal, work: Work) -> Vector:
    """The weights and then the bias, after one example."""
    *w, bias = weights
    if lr != 1 and work.slips(m.RATE_LEFT_OUT):
        lr = ONE
    if work.slips(m.FIXED_CHANGE):
        x = (ONE,) * len(x)
    if min(x) < 0 and work.slips(m.INPUT_SIGN_LOST):
        x = tuple(map(abs, x))
    if work.slips(m.WEIGHTS_REPLACED):
        w, bias = [ZERO] * len(w), ZERO
    change = lr * e
    new = [old + change * value for old, value in zip(w, x, strict=True)]

    if work.slips(m.BIAS_NOT_UPDATED):
        change = ZERO
    if work.slips(m.BIAS_MOVED_BACKWARDS):
        change = -change
    new.append(bias - change if work.notation.threshold else bias + change)
    return tuple(map(work.let, weight_symbols(len(x), work.notation), new))


def bias_name(notation: Notation) -> str:
    """The result that holds the bias as the course prints it."""
    return "theta" if notation.threshold else "b"


def weight_symbols(inputs: int, notation: Notation) -> list[str]:
    return [*(symbol("w", i) for i in range(1, inputs + 1)), notation.b]


def examples(problem: Epoch) -> Table:
    header = ("Example", *(f"${symbol('x', i)}$" for i in range(1, len(problem.w) + 1)), "$t$")
    rows = enumerate(zip(problem.x, problem.target, strict=True), 1)
    return Table(header, tuple((str(number), *_cells((*x, t))) for number, (x, t) in rows))


def table(problem: Epoch, notation: Notation, worked: Sequence[Vector] = (), epoch: int = 1) -> Table:
    """One epoch, with its working or with room for it."""
    given = examples(problem)
    found = [f"${name}$" for name in (notation.z, notation.a, "e")]
    found += [f"new ${name}$" for name in weight_symbols(len(problem.w), notation)]
    filled = list(map(_cells, worked)) or [("",) * len(found)] * problem.length
    corner = f"Epoch {epoch}" if problem.length > len(problem.x) else "Example"
    return Table((corner, *given.header[1:], *found), tuple(map(add, given.rows, filled)))


def _cells(values: Vector) -> tuple[str, ...]:
    return tuple(f"${plain(value)}$" for value in values)
