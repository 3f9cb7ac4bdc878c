"""The decision boundary of a neuron with two inputs: the line where z = 0."""

from decimal import Decimal

from qbank.content.blocks import Paragraph, Picture
from qbank.core.numbers import ONE, ZERO
from qbank.families.design import _gate_mistakes as m
from qbank.families.design._gate import Circuit, point
from qbank.families.design._plane import plane
from qbank.maths.work import Work
from qbank.networks import sums
from qbank.networks.threshold import fires, linear_tex, weighted_sum


def boundary(problem: Circuit, work: Work) -> None:
    """The results are the `slope` and `intercept` of x2 = m x1 + c, and `x1_intercept`, where each exists."""
    b = problem.b or ZERO
    work.step("On the boundary, $<z> = 0$.")
    if work.writing:
        work.state(f"{linear_tex(zip((*problem.w, b), ('x_{1}', 'x_{2}', ''), strict=True))} = 0")
    if work.slips(m.BOUNDARY_AT_ONE):
        b -= 1
    if work.slips(m.BOUNDARY_AT_HALF):
        b -= Decimal("0.5")
    if work.slips(sums.BIAS_DROPPED):
        b = ZERO
    w1, w2, right = work.given((*problem.w, -b))
    if work.slips(sums.WEIGHTS_REVERSED):
        w1, w2 = w2, w1

    if problem.w[1]:
        work.step("Move the other terms across.")
        if work.writing:
            work.state(f"{linear_tex([(w2, 'x_{2}')])} = {linear_tex([(-w1, 'x_{1}'), (right, '')])}")
        across = Decimal(-w1)
        if work.slips(m.BOTH_SIGNS_LOST):
            across, right = w1, -right
        if work.slips(m.SLOPE_SIGN_LOST):
            across = w1
        if work.slips(m.INTERCEPT_SIGN_LOST):
            right = -right
        work.step("Divide by $w_{2}$ for the slope.")
        if work.slips(m.SLOPE_INVERTED):
            slope = -w2 / w1
        elif work.slips(m.SLOPE_OF_WEIGHTS):
            slope = w2 / w1
        else:
            slope = _divided(across, w2, work)
        work.result("slope", (work.let("m", slope),))
        work.step("Divide by $w_{2}$ for the intercept.")
        c = right if work.slips(m.INTERCEPT_NOT_DIVIDED) else _intercept(right, w2, w1, work)
        work.result("intercept", (work.let("c", c),))
    if problem.w[0]:
        work.step("Put $x_{2} = 0$ and divide by $w_{1}$.")
        work.result("x1_intercept", (work.let("p", _intercept(right, w1, w2, work)),))

    work.step("Test a point to see which side fires, and draw the line.")
    if work.writing:
        _draw(problem, work)


def _divided(value: Decimal, weight: Decimal, work: Work) -> Decimal:
    if work.slips(m.NOT_DIVIDED):
        return value
    return value * weight if work.slips(m.MULTIPLIED_NOT_DIVIDED) else value / weight


def _intercept(right: Decimal, weight: Decimal, other: Decimal, work: Work) -> Decimal:
    if work.slips(m.INTERCEPT_INVERTED):
        return weight / right
    return _divided(right, other if work.slips(m.INTERCEPTS_SWAPPED) else weight, work)


def _draw(problem: Circuit, work: Work) -> None:
    w, b = problem.w, problem.b or ZERO
    tested = (ZERO, ZERO) if b else (ONE, ZERO) if w[0] else (ZERO, ONE)
    (bias,) = work.given((work.notation.shown_bias(b),))
    z = weighted_sum(work.given(w), work.given(tested), bias, work)
    z = work.let(f"{work.notation.z}{point(tested)}", z)
    side = f"the side {'with' if z > 0 else 'away from'} ${point(tested)}$"
    work.show(Paragraph(f"The neuron fires on {side}, which is shaded. A filled point is an input that makes it fire."))
    corners = [(row, fires(w[0] * row[0] + w[1] * row[1] + b, problem.at_zero, work)) for row in problem.x]
    work.show(Picture(plane(w, b, corners)))
