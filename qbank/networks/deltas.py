"""The chain rule from the loss to δ = ∂L/∂z: at the output, and through any layer's activation."""

from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache

from qbank.content.language import _
from qbank.core.numbers import ZERO, plain
from qbank.maths.arrays import Array, array, each
from qbank.maths.notation import Notation, symbol
from qbank.maths.terms import dot
from qbank.maths.work import Mistake, Values, Work, declared
from qbank.networks import losses, squared_errors
from qbank.networks.activations import ACTIVATIONS, bends, derivative_formula
from qbank.networks.cross_entropies import CROSS_ENTROPIES, cancels
from qbank.networks.forward import forward
from qbank.networks.names import LayerNames, names_of
from qbank.questions.network import Layer, Loss, Problem

ERROR_REVERSED = Mistake(
    "error_reversed",
    "$<y> - <a>$ in place of $<a> - <y>$",
    "That is what you get if the error has the wrong sign. The derivative has $<a> - <y>$: output minus target.",
)
SLOPE_OF_Z = Mistake(
    "slope_of_z",
    "$<z>$ put into the derivative in place of $<a>$",
    "That is what you get if $<z>$ goes into the derivative's formula. It is written in terms of the output, $<a>$.",
)
STOPPED_AT_OUTPUT = Mistake(
    "stopped_at_output",
    "chain stopped at the output",
    "That is what you get from the derivative with respect to $<a>$. Carry on through the activation to $<z>$.",
    skips=True,
)
ACTIVATED_TWICE = Mistake(
    "activated_twice",
    "$f'(<a>)$ in place of $f'(<z>)$",
    "That is what you get if $<a>$ goes through the activation again. The derivative's formula takes $<a>$ as it is.",
)
OUTPUT_AS_SLOPE = Mistake(
    "output_as_slope",
    "$f(<z>)$ in place of $f'(<z>)$",
    "That is what you get if the chain uses the activation's value. It uses the activation's derivative.",
)
SLOPE_TWICE = Mistake(
    "slope_twice",
    "derivative used after it had cancelled",
    "That is what you get if $<a> - <y>$ is multiplied by $<a>(1 - <a>)$. With this loss, that factor cancels.",
)
SIGMOID_SLOPE_USED = Mistake(
    "sigmoid_slope_used",
    "the sigmoid's derivative used instead",
    "That is what you get with $<a>(1 - <a>)$, the sigmoid's derivative. This activation has another.",
)
TANH_SLOPE_USED = Mistake(
    "tanh_slope_used",
    "the derivative of tanh used instead",
    "That is what you get with $1 - <a>^{2}$, the derivative of tanh. This activation has another.",
)
LOSS_FOR_ERROR = Mistake(
    "loss_for_error",
    "the loss in place of its derivative",
    "That is what you get if the chain starts from the loss itself. It starts from the derivative of the loss.",
)
TARGET_LEFT_OUT = Mistake(
    "target_left_out",
    "target left out of the error",
    "That is what you get if the output alone is used as the error. Subtract the target from it.",
    skips=True,
)
MISTAKES = declared(globals())


def output_delta(problem: Problem, work: Work) -> Array:
    """The forward pass, the loss, and the last layer's deltas, which are the result `dz[l]`."""
    _shared(_up_to_delta, problem, work)
    delta: Array = work.carried(f"dz[{len(problem.layers)}]")
    return delta


def _shared(stage: Callable[[Problem, Work], object], problem: Problem, work: Work) -> None:
    """Work a stage. Mistakes that come after it share its true results, which is much quicker."""
    true = _true(stage, problem, work.notation) if work.makes and not work.answers else None
    if true and not any(mistake.name in true.chances for mistake in work.makes):
        work.take(true)
    else:
        stage(problem, work)


@lru_cache(maxsize=2)
def _true(stage: Callable[[Problem, Work], object], problem: Problem, notation: Notation) -> Work:
    stage(problem, work := Work(notation))
    return work


def _up_to_delta(problem: Problem, work: Work) -> None:
    assert problem.loss and problem.target, "a training problem has been checked"
    _shared(forward, problem, work)
    last, name, layer = len(problem.layers), problem.loss, problem.layers[-1]
    z, a, y = work.carried(f"z[{last}]"), work.carried(f"a[{last}]"), work.array(problem.target)
    names, simple = names_of(problem, last, work.notation), cancels(name, layer.activation)
    losses.loss(name, z, a, y, layer, names, work)

    # A one-hot target adds up to 1, which leaves a softmax's delta as a - y.
    weight = sum(problem.target) if name == "cross_entropy" else 1
    if any(y) and (simple or name not in CROSS_ENTROPIES) and work.slips(TARGET_LEFT_OUT, ahead=1):
        y = 0 * y
    if simple:
        names.step(r"Find $\delta$, in which the two derivatives cancel.", work)
        if name == "cross_entropy" and layer.activation == "sigmoid":
            delta = work.let(names.delta, y * (a - 1))
        else:
            delta = work.let(names.delta, a - y if weight == 1 else weight * a - y)
        delta = _rescaled(name, delta, work)
        delta = work.unless(
            delta, {STOPPED_AT_OUTPUT: lambda: _by_output(name, a, y), SLOPE_TWICE: lambda: delta * a * (1 - a)}
        )
    else:
        work.step(
            "Differentiate the loss with respect to each output."
            if len(a) > 1
            else "Differentiate the loss with respect to the output."
        )
        da = _rescaled(name, work.let(lambda: partials(names.a, work.notation), _by_output(name, a, y)), work)
        if work.slips(LOSS_FOR_ERROR):
            da = 0 * da + work.values["loss"][0]
        stopped = bends(z, layer) and work.slips(STOPPED_AT_OUTPUT, ahead=1)
        delta = da if stopped else through_activation(da, z, a, layer, names, work)
    work.result(f"dz[{last}]", delta)


def _by_output(name: Loss, a: Array, y: Array) -> Array:
    """∂L/∂a."""

    def of_logarithms(a: Decimal, y: Decimal) -> Decimal:
        if name == "cross_entropy" or y == 1:
            return -(y / a) if y else ZERO
        return (1 - y) / (1 - a) - y / a if y else 1 / (1 - a)

    if name in CROSS_ENTROPIES:
        return each(of_logarithms, a, y)
    by = squared_errors.divisor(name, len(a))
    return a - y if by == 2 else 2 * (a - y) if by == 1 else 2 * (a - y) / by


def _rescaled(name: Loss, derivative: Array, work: Work) -> Array:
    """A derivative of the loss, after a mistake in its sign or in the loss's factor."""
    if name == "half_squared" and work.slips(squared_errors.HALF_LOST):
        return 2 * derivative
    if name != "half_squared" and work.slips(losses.HALF_ADDED):
        return derivative / 2
    return -derivative if work.slips(ERROR_REVERSED) else derivative


def through_activation(da: Array, z: Array, a: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
    """δ = ∂L/∂a ⊙ f'(z)."""
    if layer.activation != "sigmoid" and work.slips(SIGMOID_SLOPE_USED, ahead=1):
        return da * a * (1 - a)
    if work.slips(OUTPUT_AS_SLOPE, ahead=1):
        return da * a
    if layer.activation == "softmax":
        work.step("Softmax links all its outputs, so weight these derivatives by the outputs and add them.")
        mean = work.let(work.notation.write(r"\sum_{k} <a_k>\frac{\partial <L>}{\partial <a_k>}"), dot(a, da))
        work.step("Subtract that sum from each derivative, and multiply by the output.")
        return work.let(names.delta, a * (da - mean))

    names.step("Find the activation's derivative.", work)
    slopes = work.let(
        lambda: [f"f'({name})" for name in names.z], ACTIVATIONS[layer.activation].derivative(z, a, layer)
    )
    slopes = misread_slopes(slopes, z, a, layer, work)
    names.step(r"Multiply the two derivatives to get $\delta$.", work)
    return work.let(names.delta, da * slopes)


def misread_slopes(slopes: Array, z: Array, a: Array, layer: Layer, work: Work) -> Array:
    """f'(z), or what a misuse of a smooth activation's formula gives for it."""
    f = ACTIVATIONS[layer.activation]
    wrong = {
        SLOPE_OF_Z: f.smooth and (lambda: f.derivative(z, z, layer)),
        ACTIVATED_TWICE: f.smooth and (lambda: f.derivative(a, f.value(a, layer), layer)),
        TANH_SLOPE_USED: f.smooth and f.name != "tanh" and (lambda: 1 - a**2),
    }
    return work.unless(slopes, wrong)


def partials(symbols: list[str], notation: Notation) -> list[str]:
    return [notation.partial(name, inline=True) for name in symbols]


def slope_formulas(problem: Problem, notation: Notation) -> list[str]:
    """Each layer's f', marked with its layer if they differ."""
    slopes = [derivative_formula(layer, notation) for layer in problem.layers]
    marked = [tex.replace("f'(", f"(f^{{[{n}]}})'(", 1) for n, tex in enumerate(slopes, 1)]
    return marked if len(set(slopes)) > 1 else slopes


def corner_slopes(problem: Problem, values: Values) -> list[str]:
    """A sentence for each corner that some z lies on, since courses differ on the slope there."""
    sentences = []
    for number, layer in enumerate(problem.layers, 1):
        f = ACTIVATIONS[layer.activation]
        for z in (corner for corner in f.corners if corner in values[f"z[{number}]"]):
            at = array([Decimal(z)])
            (slope,) = f.derivative(at, f.value(at, layer), layer)
            sentences.append(_(f.at_corner, z=z, slope=plain(slope)))
    return list(dict.fromkeys(sentences))


def delta_formulas(problem: Problem, notation: Notation) -> tuple[str, ...]:
    """Those of the output's delta, and then of each derivative f' that is needed."""
    assert problem.loss and problem.target
    layer, number = problem.layers[-1], names_of(problem, len(problem.layers), notation).number
    j, course = "j" if len(layer.W) > 1 else "", notation.conventions
    delta, z, a = (symbol(name, j, number) for name in (r"\delta", course.z, course.a))
    y, slopes = symbol(notation.target, j), slope_formulas(problem, notation)

    if cancels(problem.loss, layer.activation):
        error = f"{a} - {y}"
        if problem.loss == "cross_entropy" and layer.activation == "sigmoid":
            error = f"{y}({a} - 1)"
        elif problem.loss == "cross_entropy" and sum(problem.target) != 1:
            error = rf"{a} \sum_{{k}} {symbol(notation.target, 'k')} - {y}"
        return f"{delta} = {error}", *dict.fromkeys(slopes[:-1])
    by_output = {
        "half_squared": f"{a} - {y}",
        "squared": f"2({a} - {y})",
        "mean_squared": rf"\frac{{2({a} - {y})}}{{{len(layer.W)}}}" if j else f"2({a} - {y})",
        "cross_entropy": rf"-\frac{{{y}}}{{{a}}}",
        "binary_cross_entropy": rf"\frac{{1 - {y}}}{{1 - {a}}} - \frac{{{y}}}{{{a}}}",
    }[problem.loss]
    chain = () if layer.activation == "softmax" else (rf"{delta} = {notation.partial(a)} \cdot f'({z})",)
    return f"{notation.partial(a)} = {by_output}", *chain, *dict.fromkeys(slopes)
