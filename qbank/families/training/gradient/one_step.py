"""One step of gradient descent on one neuron, through the chain rule."""

from msgspec.structs import replace
from numpy.random import Generator

from qbank.core.numbers import ONE
from qbank.families.forward import neuron
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Values, Work, crossed, declared
from qbank.networks import cross_entropies, deltas, descent, losses, squared_errors, sums
from qbank.networks import settings as shared
from qbank.networks.activations import smooth
from qbank.networks.deltas import SLOPE_OF_Z, output_delta
from qbank.networks.descent import bias_gradient, descend, weight_gradient
from qbank.networks.levels import HUNDREDTHS, TENTHS, Level
from qbank.networks.training import Training, TrainingPlan, extended, plan_of
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.question import Difficulty
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

REVERSED_WITHOUT_RATE = Mistake(
    "reversed_without_rate",
    "error reversed, and learning rate left out",
    r"That is what you get with $<y> - <a>$ for the error and no $\eta$. Use $<a> - <y>$, and multiply by $\eta$.",
)
REVERSED_WITHOUT_INPUT = Mistake(
    "reversed_without_input",
    "error reversed, and input left out of the gradient",
    "That is what you get with $<y> - <a>$ for the error and the delta alone for each weight's gradient.",
)

INPUTS = {"easy": 2, "medium": 2, "hard": 3}
LEVELS: dict[Difficulty, Level] = {
    "easy": Level(Numbers(-2, 3), TENTHS, TENTHS, ("linear", "relu")),
    "medium": Level(Numbers(-2, 3), TENTHS, TENTHS, ("sigmoid", "sigmoid", "tanh"), negative_weight=True),
    "hard": Level(
        Numbers("-1.9", "1.9", 1),
        HUNDREDTHS,
        HUNDREDTHS,
        ("sigmoid", "tanh", "bipolar_sigmoid"),
        negative_weight=True,
        double_negative=True,
    ),
}


class OneStep(Training):
    settings = (shared.ACTIVATION, shared.ALPHA, shared.LR, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    shapes = ("neuron",)
    borrows = (
        *(deltas.ERROR_REVERSED, SLOPE_OF_Z, *descent.MISTAKES, *deltas.MISTAKES),
        *(squared_errors.HALF_LOST, losses.HALF_ADDED, cross_entropies.LOG_TEN, cross_entropies.MINUS_LOST),
        *(sums.BIAS_DROPPED, sums.BIAS_PER_INPUT, sums.SIGN_LOST, smooth.EXPONENT_SIGN),
    )
    pairs = (
        *crossed(squared_errors.HALF_LOST, sums.BIAS_DROPPED, sums.BIAS_PER_INPUT),
        *crossed(descent.INPUTS_REVERSED, deltas.ERROR_REVERSED, sums.BIAS_DROPPED, sums.BIAS_PER_INPUT),
    )
    mistakes = tuple(dict.fromkeys((*borrows, *declared(globals()), *pairs)))  # one error is likelier than two

    def usual(self, spec: Spec) -> tuple[str, ...]:
        return ("squared_error",)

    def plan(self, spec: Spec, rng: Generator) -> TrainingPlan:
        level = LEVELS[spec.level]
        activation, loss = self.output_and_loss(spec, level.activations, False, rng)
        return plan_of((shared.INPUTS(spec) or INPUTS[spec.level], 1), (activation,), loss, level, spec, rng)

    def solve(self, problem: Problem, work: Work) -> None:
        delta, x = output_delta(problem, work), work.array(problem.x)
        if problem.lr not in (None, 1) and work.slips(REVERSED_WITHOUT_RATE):
            delta, problem = work.result("dz[1]", -delta), replace(problem, lr=ONE)
        if work.slips(REVERSED_WITHOUT_INPUT):
            delta, x = work.result("dz[1]", -delta), 0 * x + 1
        db = bias_gradient(problem, 1, delta, work)
        dW = weight_gradient(problem, 1, delta, x, work)
        descend(problem, 1, dW, db, work)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        sign = "-" if notation.threshold else ""
        rules = rf"{notation.partial('w_{i}')} = \delta x_{{i}}", rf"{notation.partial(notation.b)} = {sign}\delta"
        why = notation.say(
            "A weight moves $<z>$, which moves $<a>$, which moves the loss. The chain rule multiplies the three rates."
        )
        cue = notation.cue(
            "Output minus target gives the delta its sign; delta times input is the gradient; step against it."
        )
        return extended(neuron.FAMILY.wording(problem, values, notation), problem, values, why, rules, cue, notation)
