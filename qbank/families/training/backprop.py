"""Backpropagation through a small network: deltas, gradients and updated weights."""

from dataclasses import replace

from numpy.random import Generator

from qbank.content.language import _
from qbank.families.forward import layer, network
from qbank.maths.arrays import Array
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Mistake, Values, Work, crossed
from qbank.networks import cross_entropies, deltas, descent, losses, squared_errors, sums
from qbank.networks import settings as shared
from qbank.networks.activations import bends
from qbank.networks.deltas import SLOPE_OF_Z, output_delta, partials, through_activation  # noqa: F401 (the commonest)
from qbank.networks.descent import bias_gradient, descend, weight_gradient
from qbank.networks.levels import TENTHS, Level
from qbank.networks.names import names_of
from qbank.networks.training import STEEP, Training, TrainingPlan, extended, plan_of
from qbank.questions.calculation import Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Problem
from qbank.questions.question import Difficulty
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

UPDATED_WEIGHTS_USED = Mistake(
    "updated_weights_used",
    "updated weights used for the hidden deltas",
    "That is what you get if the deltas go back through the new weights. Find every gradient before any update.",
)
OUTER_PRODUCT_REVERSED = Mistake(
    "outer_product_reversed",
    "outer product reversed",
    "That is what you get if the gradient is transposed. Lay it out as $W$ is: each entry belongs to one weight.",
)
HIDDEN_SLOPE_LEFT_OUT = Mistake(
    "hidden_slope_left_out",
    "hidden layer's derivative left out",
    "That is what you get if a hidden delta is not multiplied by $f'(<z>)$. Every layer has that factor.",
    skips=True,
)
WEIGHTS_LEFT_OUT = Mistake(
    "weights_left_out",
    "deltas passed back without the weights",
    "That is what you get if a delta goes back unweighted. Multiply it by the weight of the link that it crosses.",
    skips=True,
)
BACK_TRANSPOSED = Mistake(
    "back_transposed",
    "$W$ not transposed on the way back",
    "That is what you get if $W$ is used as in the forward pass. Going back, take the weights that leave each neuron.",
)
ONE_PATH_ONLY = Mistake(
    "one_path_only",
    "only one path followed back",
    "That is what you get from the next layer's first neuron alone. Add the share of every neuron that is fed.",
)
PATHS_SWAPPED = Mistake(
    "paths_swapped",
    "outgoing weights paired in reverse",
    "That is what you get if the hidden neurons take their outgoing weights in reverse order. Follow each link.",
)
Z_FOR_INPUT = Mistake(
    "z_for_input",
    "$<z>$ in place of $<a>$ in a gradient",
    "That is what you get with the previous layer's $<z>$. What crosses a weight is that layer's output, $<a>$.",
)
PATHS_AND_PRODUCT_REVERSED = Mistake(
    "paths_and_product_reversed",
    "outgoing weights and outer product both reversed",
    "That is what you get if a hidden layer takes its outgoing weights in reverse, and its gradient is transposed.",
)

MOST_LAYERS = 4  # each has up to five parts, and parts are lettered

SIZES = {"easy": (2, 2, 1), "medium": (2, 2, 1), "hard": (2, 2, 2)}
HIDDEN = {"easy": ("relu",), "medium": ("sigmoid", "tanh"), "hard": ("tanh", "sigmoid", "relu")}
# A hidden gradient is a product of several factors below 1, so weights are larger here than in a forward pass.
WEIGHTS = Numbers("-1.9", "1.9", 1)
LEVELS: dict[Difficulty, Level] = {
    "easy": Level(Numbers(-2, 2), TENTHS, TENTHS, ("linear",)),
    "medium": Level(Numbers(-2, 2), WEIGHTS, TENTHS, ("sigmoid", "linear")),
    "hard": Level(Numbers("0.5", "1.5", 1), WEIGHTS, TENTHS, ("softmax", "sigmoid")),
}


class Backprop(Training):
    name = "backprop"
    summary = "deltas, gradients and updated weights in a small network"
    settings = (
        *(shared.ACTIVATION, shared.HIDDEN_ACTIVATION, shared.ALPHA, shared.LR, shared.INPUTS, shared.NEURONS),
        *(*shared.OF_INPUTS, *shared.OF_WEIGHTS),
    )
    shapes = ("layer", "network")
    answers = ("number", "written", "choice")
    borrows = (
        *(deltas.ERROR_REVERSED, descent.RATE_LEFT_OUT, descent.GRADIENT_ADDED, deltas.STOPPED_AT_OUTPUT),
        *(squared_errors.HALF_LOST, losses.HALF_ADDED, deltas.SLOPE_TWICE, deltas.ACTIVATED_TWICE),
        *(deltas.OUTPUT_AS_SLOPE, descent.INPUT_LEFT_OUT, deltas.TARGET_LEFT_OUT, descent.BIAS_NOT_UPDATED),
        *(descent.WEIGHT_FOR_INPUT, descent.INPUTS_REVERSED, deltas.LOSS_FOR_ERROR, deltas.SIGMOID_SLOPE_USED),
        *(cross_entropies.LOG_TEN, sums.BIAS_DROPPED, sums.BIAS_PER_INPUT, sums.TRANSPOSED),
        *crossed(squared_errors.HALF_LOST, OUTER_PRODUCT_REVERSED, PATHS_SWAPPED),
        *crossed(descent.INPUTS_REVERSED, sums.BIAS_DROPPED, deltas.ACTIVATED_TWICE),
    )

    def plan(self, spec: Spec, rng: Generator) -> TrainingPlan:
        if len(shared.NEURONS(spec)) == 1 or len(shared.NEURONS(spec)) > MOST_LAYERS:
            raise Unsuited(f"a backprop question has 2 to {MOST_LAYERS} layers. Give the neurons of each, such as 2,1.")
        level, (inputs, *neurons) = LEVELS[spec.level], SIZES[spec.level]
        output, loss = self.output_and_loss(spec, level.activations, shared.NEURONS(spec)[-1:] != (1,), rng)
        if output == "softmax":
            neurons[-1] = 2
        sizes = (shared.INPUTS(spec) or inputs, *(shared.NEURONS(spec) or neurons))
        asked = shared.HIDDEN_ACTIVATION(spec)
        hidden = [name for name in asked or shared.ACTIVATION(spec) if name in STEEP and name != "softmax"]
        if asked and not hidden:
            raise Unsuited(f"no gradient passes through {asked[0]}. Use another, such as sigmoid.")
        activations = (*(pick(hidden or HIDDEN[spec.level], rng) for _size in sizes[2:]), output)
        if {"sigmoid", "bipolar_sigmoid"} & set(activations):
            level = replace(level, weights=WEIGHTS)
        plan = plan_of(sizes, activations, loss, level, spec, rng)
        # One option holds one matrix, so a choice stops at the gradient unless a learning rate is asked for.
        if spec.answer == "choice" and not shared.LR(spec):
            return replace(plan, lr=None, update_bias=False, descends=False)
        return replace(plan, update_bias=plan.update_bias and spec.level == "hard")

    def solve(self, problem: Problem, work: Work) -> None:
        delta, gradients = output_delta(problem, work), {}
        for number in range(len(problem.layers), 0, -1):
            db = bias_gradient(problem, number, delta, work)
            x = work.carried(f"a[{number - 1}]") if number > 1 else work.array(problem.x)
            if number > 1 and work.slips(Z_FOR_INPUT, ahead=1):
                x = work.carried(f"z[{number - 1}]")
            hidden, square = number < len(problem.layers), len(delta) == len(x) > 1
            twice = hidden and square and work.slips(PATHS_AND_PRODUCT_REVERSED, ahead=1)
            if twice or (square and work.slips(OUTER_PRODUCT_REVERSED, ahead=1)):
                dW = weight_gradient(problem, number, x, delta, work)
            else:
                dW = weight_gradient(problem, number, delta, x, work)
            gradients[number] = dW, db
            if number > 1:
                delta = work.result(f"dz[{number - 1}]", _hidden_delta(problem, number - 1, delta, dW, work))
        for number, (dW, db) in gradients.items():
            descend(problem, number, dW, db, work)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        deep, course = len(problem.layers) > 1, notation.conventions
        tag = "l" if deep else ""
        delta, z, b = (symbol(name, "j", tag) for name in (r"\delta", course.z, notation.b_name))
        source = symbol(course.a, "i", "l-1") if deep else "x_{i}"
        rules = [
            f"{notation.partial(symbol('w', notation.weight_index('j', 'i'), tag))} = {delta} {source}",
            f"{notation.partial(b)} = {'-' if notation.threshold else ''}{delta}",
        ]
        why = [_("A weight's gradient is the delta where it ends times the value where it starts.")]
        if deep:
            back = symbol("w", notation.weight_index("k", "j"), "l+1") + symbol(r"\delta", "k", "l+1")
            rules.insert(0, rf"{delta} = f'({z}) \sum_{{k}} {back}")
            why.insert(0, _("A hidden neuron's delta gathers the deltas that it feeds, each through its weight."))
        cue = notation.cue("Values go forward and deltas come back, through the old weights. Update last.")
        forward = (network if deep else layer).FAMILY.wording(problem, values, notation)
        wording = extended(forward, problem, values, " ".join(why), rules, cue, notation)
        # The blanks name each part, and there are too many for one sentence to.
        ask = [_("Work forward to the loss, then back to each layer's deltas and gradients.")]
        if problem.lr is not None:
            ask.append(
                notation.say("Then find the new weights and <biases|thresholds>.")
                if problem.update_bias
                else _("Then find the new weights.")
            )
        return wording.asking(" ".join(ask))


def _hidden_delta(problem: Problem, number: int, delta: Array, dW: Array, work: Work) -> Array:
    """δ = (Wᵀ δ) ⊙ f'(z), from the W, δ and ∂L/∂W of the next layer."""
    hidden, W, lr = problem.layers[number - 1], work.array(problem.layers[number].W), problem.lr or 0
    z, a, names = work.carried(f"z[{number}]"), work.carried(f"a[{number}]"), names_of(problem, number, work.notation)
    names.step("Bring each delta back through the old weights.", work)
    da = work.unless(
        work.let(lambda: partials(names.a, work.notation), W.T @ delta),
        {
            UPDATED_WEIGHTS_USED: lr > 0 and (lambda: (W - lr * dW).T @ delta),
            BACK_TRANSPOSED: len(a) == len(delta) > 1 and (lambda: W @ delta),
            PATHS_SWAPPED: len(a) > 1 and (lambda: W.T[::-1] @ delta),
            PATHS_AND_PRODUCT_REVERSED: len(a) == len(hidden.W[0]) > 1 and (lambda: W.T[::-1] @ delta),
            WEIGHTS_LEFT_OUT: lambda: work.array([delta.sum()] * len(a)),
            ONE_PATH_ONLY: len(delta) > 1 and (lambda: W[0] * delta[0]),
        },
    )
    if bends(z, hidden) and work.slips(HIDDEN_SLOPE_LEFT_OUT, ahead=1):
        return da
    return through_activation(da, z, a, hidden, names, work)


FAMILY = Backprop()
