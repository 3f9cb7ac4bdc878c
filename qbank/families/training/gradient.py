"""One step of gradient descent on one neuron, through the chain rule."""

from numpy.random import Generator

from qbank.families.forward import neuron
from qbank.maths.notation import Notation
from qbank.maths.work import Values
from qbank.networks import backward_mistakes as slip
from qbank.networks import loss_mistakes, sums
from qbank.networks import settings as shared
from qbank.networks.activations import smooth
from qbank.networks.levels import HUNDREDTHS, TENTHS, Level
from qbank.networks.training import STEEP, Plan, Training, plan_of
from qbank.networks.training_wording import extended
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.question import Difficulty
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

INPUTS = {"easy": 2, "medium": 2, "hard": 3}
LEVELS: dict[Difficulty, Level] = {
    "easy": Level(Numbers(-2, 3), TENTHS, TENTHS, ("linear", "relu"), (), live_range=STEEP),
    "medium": Level(
        Numbers(-2, 3), TENTHS, TENTHS, ("sigmoid", "sigmoid", "tanh"), (), negative_weight=True, live_range=STEEP
    ),
    "hard": Level(
        Numbers("-1.9", "1.9", 1),
        HUNDREDTHS,
        HUNDREDTHS,
        ("sigmoid", "tanh", "bipolar_sigmoid"),
        (),
        negative_weight=True,
        double_negative=True,
        live_range=STEEP,
    ),
}


class Gradient(Training):
    name = "gradient"
    summary = "one gradient-descent step on one neuron, through the chain rule"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.LR, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    mistakes = (
        *(slip.ERROR_REVERSED, slip.GRADIENT_ADDED, slip.RATE_LEFT_OUT, slip.SLOPE_OF_Z, slip.STOPPED_AT_OUTPUT),
        *(loss_mistakes.HALF_LOST, loss_mistakes.HALF_ADDED, slip.INPUT_LEFT_OUT, slip.WEIGHT_FOR_INPUT),
        *(slip.ACTIVATED_TWICE, slip.OUTPUT_AS_SLOPE, slip.SLOPE_TWICE, slip.SIGMOID_SLOPE_USED, slip.TANH_SLOPE_USED),
        *(slip.LOSS_FOR_ERROR, slip.TARGET_LEFT_OUT, slip.INPUTS_REVERSED, slip.RATE_TWICE, slip.CHANGE_ONLY),
        *(slip.BIAS_NOT_UPDATED, loss_mistakes.LOG_TEN, loss_mistakes.MINUS_LOST),
        *(sums.BIAS_DROPPED, sums.BIAS_PER_INPUT, sums.SIGN_LOST, smooth.EXPONENT_SIGN),
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        level = LEVELS[spec.level]
        activation, loss = self.output_and_loss(spec, level.activations, False, rng)
        return plan_of((shared.INPUTS(spec) or INPUTS[spec.level], 1), (activation,), loss, level, spec, rng)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        sign = "-" if notation.threshold else ""
        return extended(
            neuron.FAMILY.wording(problem, values, notation),
            problem,
            "A weight moves $<z>$, which moves $<a>$, which moves the loss. The chain rule multiplies the three rates.",
            (rf"{notation.partial('w_{i}')} = \delta x_{{i}}", rf"{notation.partial(notation.b)} = {sign}\delta"),
            notation.cue(
                "Output minus target gives the delta its sign; delta times input is the gradient; step against it.",
            ),
            notation,
        )


FAMILY = Gradient()
