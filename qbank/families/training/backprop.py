"""Backpropagation through a small network: deltas, gradients and updated weights."""

from collections.abc import Mapping
from dataclasses import replace

from numpy.random import Generator

from qbank.families.forward import layer, network
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Values
from qbank.networks import backward_mistakes as slip
from qbank.networks import loss_mistakes, sums
from qbank.networks import settings as shared
from qbank.networks.levels import TENTHS, Level
from qbank.networks.training import STEEP, Plan, Training, plan_of
from qbank.networks.training_wording import extended
from qbank.questions.calculation import Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Problem
from qbank.questions.question import Difficulty
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

MOST_LAYERS = 4  # each has up to five parts, and parts are lettered

SIZES = {"easy": (2, 2, 1), "medium": (2, 2, 1), "hard": (2, 2, 2)}
HIDDEN = {"easy": ("relu",), "medium": ("sigmoid", "tanh"), "hard": ("tanh", "sigmoid", "relu")}
# A hidden gradient is a product of several factors below 1, so weights are larger here than in a forward pass.
WEIGHTS = Numbers("-1.9", "1.9", 1)
LEVELS: dict[Difficulty, Level] = {
    "easy": Level(Numbers(-2, 2), TENTHS, TENTHS, ("linear",), (), live_range=STEEP),
    "medium": Level(Numbers(-2, 2), WEIGHTS, TENTHS, ("sigmoid", "linear"), (), live_range=STEEP),
    "hard": Level(Numbers("0.5", "1.5", 1), WEIGHTS, TENTHS, ("softmax", "sigmoid"), (), live_range=STEEP),
}


class Backprop(Training):
    name = "backprop"
    summary = "deltas, gradients and updated weights in a small network"
    settings = (
        shared.ACTIVATION,
        shared.HIDDEN_ACTIVATION,
        shared.ALPHA,
        shared.LR,
        shared.INPUTS,
        shared.NEURONS,
        *shared.OF_INPUTS,
        *shared.OF_WEIGHTS,
    )
    answers = ("number", "written", "choice")
    mistakes = (
        *(slip.UPDATED_WEIGHTS_USED, slip.ERROR_REVERSED, slip.SLOPE_OF_Z, slip.OUTER_PRODUCT_REVERSED),
        *(slip.RATE_LEFT_OUT, slip.GRADIENT_ADDED, slip.HIDDEN_SLOPE_LEFT_OUT, slip.STOPPED_AT_OUTPUT),
        *(loss_mistakes.HALF_LOST, loss_mistakes.HALF_ADDED, slip.WEIGHTS_LEFT_OUT, slip.BACK_TRANSPOSED),
        *(slip.ONE_PATH_ONLY, slip.PATHS_SWAPPED, slip.SLOPE_TWICE, slip.ACTIVATED_TWICE, slip.OUTPUT_AS_SLOPE),
        *(slip.INPUT_LEFT_OUT, slip.Z_FOR_INPUT, slip.TARGET_LEFT_OUT, slip.BIAS_NOT_UPDATED),
        *(loss_mistakes.LOG_TEN, sums.BIAS_DROPPED, sums.TRANSPOSED),
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        if len(shared.NEURONS(spec)) == 1 or len(shared.NEURONS(spec)) > MOST_LAYERS:
            raise Unsuited(f"a backprop question has 2 to {MOST_LAYERS} layers. Give the neurons of each, such as 2,1.")
        level, (inputs, *neurons) = LEVELS[spec.level], SIZES[spec.level]
        output, loss = self.output_and_loss(spec, level.activations, shared.NEURONS(spec)[-1:] != (1,), rng)
        if output == "softmax":
            neurons[-1] = 2
        sizes = (shared.INPUTS(spec) or inputs, *(shared.NEURONS(spec) or neurons))
        hidden = [
            name
            for name in shared.HIDDEN_ACTIVATION(spec) or shared.ACTIVATION(spec)
            if name in STEEP and name != "softmax"
        ]
        if shared.HIDDEN_ACTIVATION(spec) and not hidden:
            raise Unsuited(
                f"no gradient passes through {shared.HIDDEN_ACTIVATION(spec)[0]}. Use another, such as sigmoid."
            )
        activations = (*(pick(hidden or HIDDEN[spec.level], rng) for _ in sizes[2:]), output)
        if {"sigmoid", "bipolar_sigmoid"} & set(activations):
            level = replace(level, weights=WEIGHTS)
        plan = plan_of(sizes, activations, loss, level, spec, rng)
        # One option holds one matrix, so a choice stops at the gradient unless a learning rate is asked for.
        if spec.answer == "choice" and not shared.LR(spec):
            return replace(plan, lr=None, update_bias=False, descends=False)
        return replace(plan, update_bias=plan.update_bias and spec.level == "hard")

    def featured(self, problem: Problem) -> Mapping[str, float]:
        return {**super().featured(problem), slip.OUTER_PRODUCT_REVERSED.name: 0.15}

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        deep, course = len(problem.layers) > 1, notation.conventions
        tag, plain_rows = "l" if deep else "", notation.neuron_axis == "row"
        delta, z, b = (symbol(name, "j", tag) for name in (r"\delta", course.z, notation.b_name))
        source = symbol(course.a, "i", "l-1") if deep else "x_{i}"
        rules = [
            f"{notation.partial(symbol('w', 'ji' if plain_rows else 'ij', tag))} = {delta} {source}",
            f"{notation.partial(b)} = {'-' if notation.threshold else ''}{delta}",
        ]
        why = "A weight's gradient is the delta where it ends times the value where it starts."
        if deep:
            back = symbol("w", "kj" if plain_rows else "jk", "l+1") + symbol(r"\delta", "k", "l+1")
            rules.insert(0, rf"{delta} = f'({z}) \sum_{{k}} {back}")
            why = f"A hidden neuron's delta gathers the deltas that it feeds, each through its weight. {why}"
        cue = notation.cue(
            "Values go forward and deltas come back, through the old weights. Update last.",
        )
        forward = (network if deep else layer).FAMILY.wording(problem, values, notation)
        return extended(forward, problem, why, tuple(rules), cue, notation)


FAMILY = Backprop()
