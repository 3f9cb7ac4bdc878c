"""Choosing weights for a gate. Each row of its table is an inequality, and any weights that meet them all are right."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import count
from operator import mul

from qbank.content.blocks import Paragraph
from qbank.core.numbers import ONE, Vector, rounded
from qbank.families.design import _gate_mistakes as m
from qbank.families.design._gate import Circuit, in_each_row, sums, table
from qbank.families.design._logic import gap, simplest_weights
from qbank.maths.notation import Notation, symbol
from qbank.maths.terms import total
from qbank.maths.work import Work
from qbank.networks.threshold import fires_at_zero, linear_tex

RELATIONS = {"<": "<", "<=": r"\le", ">=": r"\ge", ">": ">"}


def relation(on: bool, problem: Circuit, notation: Notation) -> str:
    """How z must compare with 0 for this output."""
    return (">" if on else "<") + ("=" if on == fires_at_zero(problem.at_zero, notation) else "")


def answer_name(problem: Circuit) -> str:
    return "weights" if problem.b is None else "w"


def choose_weights(problem: Circuit, work: Work) -> None:
    """The result is one set that works: `w` for a given bias, or else `weights`, which ends with the printed bias."""
    names, pattern = work.notation, simplest_weights(problem.truth)
    assert pattern is not None, "a gate that one neuron cannot compute is refused before this"
    symbols = [symbol("w", i) for i in range(1, len(pattern) + 1)]
    work.step("Write what each row needs.")
    for row, on in zip(problem.x, problem.truth, strict=True) if work.writing else ():
        terms = [*zip(row, symbols, strict=True), (names.shown_bias(ONE), names.b)]
        work.state(f"{linear_tex(terms)} {RELATIONS[relation(on, problem, names)]} 0")

    if problem.b is None:
        w, b = _with_bias(pattern, symbols, problem, work)
    else:
        w, b = _for_bias(pattern, symbols, problem.b, problem, work), problem.b
    if work.slips(m.OPPOSITE_GATE):
        w, b = [-value for value in w], -b
    answer = [*_miscopied(w, problem, work), *([names.shown_bias(b)] if problem.b is None else [])]
    work.result(answer_name(problem), answer)

    work.step("Check every row.")
    if work.writing:
        z = sums(tuple(w), Decimal(b), problem.x, names.z, problem, work)
        work.show(table(problem, {names.z: z, names.a: problem.target}))


def _with_bias(
    pattern: tuple[int, ...], symbols: list[str], problem: Circuit, work: Work
) -> tuple[Sequence[Decimal], Decimal]:
    names = work.notation
    work.step("Choose weights: positive for an input that helps the neuron to fire, negative for one that stops it.")
    unit = 1 if problem.low else 2  # so that the bias is a whole number
    w = [work.let(name, Decimal(unit * size)) for name, size in zip(symbols, pattern, strict=True)]
    _explain_sizes(pattern, work)
    work.step("Add the products in each row.")
    s = in_each_row(names.sum_name, [total(map(mul, w, work.given(row))) for row in problem.x], problem, work)
    off = max(value for value, on in zip(s, problem.truth, strict=True) if not on)
    on = min(value for value, on in zip(s, problem.truth, strict=True) if on)

    work.step("Put the cut halfway between the largest sum that must not fire and the smallest that must.")
    cut = (off + on) / 2
    if work.slips(m.FIRES_TOO_EASILY):
        cut -= on - off
    if work.slips(m.FIRES_TOO_RARELY):
        cut += on - off
    if work.slips(m.TIE_ON_WRONG_SIDE):
        cut = off if fires_at_zero(problem.at_zero, names) else on
    if work.slips(m.BIAS_SIGN_CONFUSED):
        cut = -cut
    return w, names.shown_bias(work.let(names.b, cut if names.threshold else -cut))


def _for_bias(
    pattern: tuple[int, ...], symbols: list[str], b: Decimal, problem: Circuit, work: Work
) -> Sequence[Decimal]:
    work.step("Give the weights a common size $u$, with a minus sign for an input that stops the neuron.")
    for name, size in zip(symbols, pattern, strict=True) if work.writing else ():
        work.state(f"{name} = {linear_tex([(Decimal(size), 'u')])}")
    _explain_sizes(pattern, work)

    work.step("The rows nearest to the boundary set limits on $u$.")
    off, on = gap(pattern, problem.truth)
    (needed,) = work.given((abs(b),))
    for multiple, fired in ((on, True), (off, False)) if b < 0 else ((off, False), (on, True)):
        if multiple and work.writing:
            row = linear_tex([(Decimal(multiple), "u"), (b, "")])
            work.state(f"{row} {RELATIONS[relation(fired, problem, work.notation)]} 0")
            work.let(rf"u_{{\mathrm{{{'min' if fired == (b < 0) else 'max'}}}}}", needed / abs(multiple))

    work.step("Choose a simple $u$ that is clear of the limits.")
    middle = (rounded(-2 * b / (off + on), places) for places in count())
    u = next(each for each in middle if off * each < -b < on * each)
    near, far = sorted((abs(off), abs(on)))
    if work.slips(m.UNIT_WEIGHTS):
        u = ONE
    if work.slips(m.WEIGHTS_TOO_SMALL):
        u = rounded(abs(b) / (far + Decimal("0.5")), 1 if u % 1 or abs(b) < 3 else 0)
    if near and work.slips(m.WEIGHTS_TOO_LARGE):
        u *= 2
    if (edge := off if fires_at_zero(problem.at_zero, work.notation) else on) and work.slips(m.TIE_ON_WRONG_SIDE):
        u = -b / edge
    u = work.let("u", u)
    return [work.let(name, size * Decimal(u)) for name, size in zip(symbols, pattern, strict=True)]


def _explain_sizes(pattern: tuple[int, ...], work: Work) -> None:
    if work.writing and len(set(map(abs, pattern)) - {0}) > 1:
        work.show(Paragraph("An input that can outweigh another gets a larger weight."))


def _miscopied(w: Sequence[Decimal], problem: Circuit, work: Work) -> Sequence[Decimal]:
    """The weights, after any slip in choosing their signs and order."""
    ahead = 2 - work.steps  # back at the step where they are chosen
    if min(w) < 0 < max(w) and work.slips(m.NEGATION_IGNORED, ahead):
        return [abs(value) for value in w]
    if problem.b is None and work.slips(m.WEIGHT_SIGNS_REVERSED, ahead):
        return [-value for value in w]
    if w[-1] > 0 and work.slips(m.LAST_SIGN_REVERSED, ahead):
        return [*w[:-1], -w[-1]]
    if w[0] > 0 and len(w) > 1 and work.slips(m.FIRST_SIGN_REVERSED, ahead):
        return [-w[0], *w[1:]]
    if len(w) > 1 and work.slips(m.INPUT_IGNORED, ahead):
        return [*w[:-1], 0 * w[-1]]
    return w[::-1] if len(w) > 2 and work.slips(m.WEIGHTS_SWAPPED, ahead) else w


def row_coefficients(row: Vector, problem: Circuit, notation: Notation) -> Vector:
    """What multiplies each entry of the answer in this row's z."""
    return (*row, notation.shown_bias(ONE)) if problem.b is None else row
