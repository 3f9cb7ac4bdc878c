"""An activation alone: a = f(z). The problem is a layer with W = I and b = 0, so that its input is z."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _
from qbank.content.text import row_tex
from qbank.core.numbers import ONE, ZERO
from qbank.maths.arrays import Array, array
from qbank.maths.notation import Notation
from qbank.maths.terms import exp, ln, maximum, mean, minimum, total
from qbank.maths.work import Mistake, Values, Work, declared
from qbank.networks import activations, wording
from qbank.networks import settings as shared
from qbank.networks.activations import ACTIVATIONS, activate, confused, piecewise, softmax
from qbank.networks.activations.base import Wrong, where
from qbank.networks.activations.smooth import LARGEST_EXPONENT
from qbank.networks.calculation import NetworkCalculation
from qbank.networks.dense import could_be_output, in_range
from qbank.networks.levels import LIVE_RANGE, STRAIGHT, empty_layer
from qbank.networks.names import names_of
from qbank.questions.calculation import Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.network import Layer, Problem
from qbank.questions.question import DIFFICULTIES, AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

RELU_USED = Mistake(
    "relu_used", "ReLU used instead", "That is what ReLU gives. The question names another activation: read it again."
)
LEAKY_RELU_USED = Mistake(
    "leaky_relu_used",
    "leaky ReLU used instead",
    "That is what leaky ReLU gives. The question names another activation: read it again.",
)
BIPOLAR_SIGMOID_USED = Mistake(
    "bipolar_sigmoid_used",
    "the bipolar sigmoid used instead",
    "That is what the bipolar sigmoid gives. The question names another activation: read it again.",
)
SATLIN_USED = Mistake(
    "satlin_used",
    "clipping to 0 and 1 used instead",
    "That is what clipping to 0 and 1 gives. The question names another activation: read it again.",
)
SIGN_FLIPPED = Mistake(
    "sign_flipped",
    "sign of $<z>$ reversed",
    "That is the activation of $-<z>$. Put $<z>$ in with the sign that it has.",
)
SLOPE_AS_FLOOR = Mistake(
    "slope_as_floor",
    "slope used as the output",
    "That is what you get if a negative $<z>$ is replaced by the slope. Multiply the two.",
)
NO_LOWER_LIMIT = Mistake(
    "no_lower_limit",
    "not clipped at 0",
    "That is what you get if values are clipped at 1 only. A negative $<z>$ gives 0.",
)
STOPPED_AT_EXPONENTIAL = Mistake(
    "stopped_at_exponential",
    "stopped at $e^{-<z>}$",
    "That is $e^{-<z>}$. Carry on: add 1, then divide by the result.",
    skips=True,
)
ONE_NOT_ADDED = Mistake(
    "one_not_added",
    "1 left out of the denominator",
    "That is what you get if the denominator is $e^{-<z>}$ alone. It is $1 + e^{-<z>}$.",
    skips=True,
)
BASE_TEN = Mistake(
    "base_ten",
    "power of 10 in place of $e$",
    r"That is what you get with a power of 10. The base is $e \approx 2.718$: use the $e^{x}$ key.",
)
EXPONENTIAL_SKIPPED = Mistake(
    "exponential_skipped",
    "exponential left out",
    "That is what you get with $-<z>$ in place of $e^{-<z>}$. Raise $e$ to that power before adding 1.",
    skips=True,
)
FACTOR_LEFT_OUT = Mistake(
    "factor_left_out",
    "1 in place of 2 on top",
    "That is what you get with 1 on top of the fraction. The bipolar sigmoid has 2 there.",
)
SINH_USED = Mistake(
    "sinh_used",
    r"$\sinh$ in place of $\tanh$",
    r"That is $\sinh(<z>)$. For $\tanh$, divide $e^{<z>} - e^{-<z>}$ by $e^{<z>} + e^{-<z>}$, not by 2.",
)
DERIVATIVE_USED = Mistake(
    "derivative_used",
    "derivative in place of the function",
    "That is the derivative $f'(<z>)$, which training uses. The output is $f(<z>)$ itself.",
)
SQUARES_NORMALISED = Mistake(
    "squares_normalised",
    "squares in place of exponentials",
    "That is what you get if the entries are squared. Softmax raises $e$ to the power of each entry.",
)
RELU_BEFORE_SOFTMAX = Mistake(
    "relu_before_softmax",
    "negative entries zeroed before softmax",
    "That is what you get if negative entries are set to 0 first. Softmax takes them as they are.",
)
JUMP_AT_HALF = Mistake(
    "jump_at_half",
    "jump placed at 0.5",
    "That is what you get if the jump is at 0.5, as when a probability is rounded. It is at $<z> = 0$.",
)
JUMP_AT_ONE = Mistake(
    "jump_at_one",
    "jump placed at 1",
    "That is what you get if $<z>$ has to pass 1. The jump is at $<z> = 0$; 1 is only the output.",
)
LARGEST_ONLY = Mistake(
    "largest_only",
    "only the largest entry kept",
    "That is what you get if the largest entry wins and the rest are switched off. Every entry gets its own value.",
)
RUNNING_TOTAL = Mistake(
    "running_total",
    "entries added up on the way",
    "That is what you get if each entry is added to those before it. The activation takes each entry alone.",
)
MEAN_SUBTRACTED = Mistake(
    "mean_subtracted",
    "entries measured from their mean",
    "That is what you get if each entry is measured from the mean of them all. Take each as it is.",
)
ONE_ADDED = Mistake(
    "one_added",
    "1 added to $<z>$",
    "That is what you get if the constant input, 1, is added to $<z>$. The <bias> is already part of $<z>$.",
)
FLOOR_AT_ONE = Mistake("floor_at_one", "compared with 1, not 0", r"That is $\max(1, <z>)$. ReLU compares with 0.")
ZERO_OUTSIDE = Mistake(
    "zero_outside",
    "values above 1 set to 0",
    "That is what you get if a value above 1 is switched off. It is held at 1.",
)
LIMITS_SWAPPED = Mistake(
    "limits_swapped",
    "the two limits swapped",
    "That is what you get if low values go to 1 and high ones to 0. Each goes to the nearer limit.",
)

USED = {
    "relu": RELU_USED,
    "leaky_relu": LEAKY_RELU_USED,
    "bipolar_sigmoid": BIPOLAR_SIGMOID_USED,
    "satlin": SATLIN_USED,
}
# The step of a sigmoid's working at which a mistake is made. Any other is made at the first.
SIGMOID_STEP = {BASE_TEN: 2, EXPONENTIAL_SKIPPED: 2, STOPPED_AT_EXPONENTIAL: 3, ONE_NOT_ADDED: 3, FACTOR_LEFT_OUT: 4}
EASY = ("relu", "step", "sign", "leaky_relu")
LN_TEN = ln(Decimal(10))  # 10^z = e^(z ln 10)


def _wrong_smooth(z: Array, layer: Layer) -> Wrong:
    """What each of this file's mistakes gives in place of f(z), as does the next."""
    name, f = layer.activation, ACTIVATIONS[layer.activation]
    top, shift = (2, 1) if name == "bipolar_sigmoid" else (1, 0)
    sigmoid = name in ("sigmoid", "bipolar_sigmoid")
    return {
        BASE_TEN: lambda: f.value(z * LN_TEN, layer),
        DERIVATIVE_USED: name != "softmax" and (lambda: f.derivative(z, f.value(z, layer), layer)),
        STOPPED_AT_EXPONENTIAL: sigmoid and (lambda: exp(-z)),
        ONE_NOT_ADDED: sigmoid and (lambda: top / exp(-z) - shift),
        EXPONENTIAL_SKIPPED: sigmoid and (lambda: top / (1 - z) - shift),
        FACTOR_LEFT_OUT: name == "bipolar_sigmoid" and (lambda: 1 / (1 + exp(-z)) - 1),
        SIGN_FLIPPED: name == "tanh" and (lambda: f.value(-z, layer)),
        SINH_USED: name == "tanh" and (lambda: (exp(z) - exp(-z)) / 2),
        SQUARES_NORMALISED: name == "softmax" and (lambda: z**2 / total(z**2)),
        RELU_BEFORE_SOFTMAX: name == "softmax" and min(z) < 0 and (lambda: f.value(maximum(0, z), layer)),
    }


def _wrong_piecewise(z: Array, layer: Layer) -> Wrong:
    name, f, several = layer.activation, ACTIVATIONS[layer.activation], len(z) > 1
    off = Decimal(f.low or 0)
    return {
        SIGN_FLIPPED: lambda: f.value(-z, layer),
        ONE_ADDED: lambda: f.value(z + 1, layer),
        MEAN_SUBTRACTED: several and (lambda: f.value(z - mean(z), layer)),
        RUNNING_TOTAL: several and (lambda: f.value(array([*accumulate(z)]), layer)),
        LARGEST_ONLY: several and (lambda: where(z < max(z), off, f.value(z, layer))),
        FLOOR_AT_ONE: name == "relu" and (lambda: maximum(1, z)),
        SLOPE_AS_FLOOR: name == "leaky_relu" and min(z) < 0 and (lambda: where(z < 0, piecewise.slope(layer), z)),
        NO_LOWER_LIMIT: name == "satlin" and (lambda: minimum(1, z)),
        ZERO_OUTSIDE: name == "satlin" and (lambda: where(z > 1, ZERO, maximum(0, z))),
        LIMITS_SWAPPED: name == "satlin" and (lambda: where(z < 0, ONE, where(z > 1, ZERO, z))),
        JUMP_AT_HALF: f.discrete and (lambda: f.value(z - Decimal("0.5"), layer)),
        JUMP_AT_ONE: f.discrete and (lambda: where(z > 1, ONE, off)),
    }


@dataclass(frozen=True)
class Plan:
    layer: Layer
    entries: int
    numbers: Numbers
    zero: bool  # one entry is 0, to test the value there
    bent: int | None  # how many entries a piecewise activation changes


class ActivationAlone(NetworkCalculation[Plan]):
    name = "activation"
    summary = "f(z) alone"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, *shared.OF_INPUTS)
    tags = ("forward_pass",)
    # The mistakes that any question can make with an activation are commoner than this file's.
    mistakes = (*activations.ENTRYWISE_MISTAKES, *softmax.MISTAKES, piecewise.SIDES_SWAPPED, *declared(globals()))

    def output_activations(self, spec: Spec) -> tuple[str, ...]:
        return EASY if spec.level == "easy" and not shared.ACTIVATION(spec) else super().output_activations(spec)

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        name = self.output_activation(spec, rng, softmax=shared.INPUTS(spec) != 1)
        activation, grade = ACTIVATIONS[name], DIFFICULTIES.index(spec.level)
        if name == "softmax":
            entries, numbers = (2, 3, 4)[grade], Numbers("-0.9", 2, max(1, grade))
        elif activation.smooth:
            entries, numbers = 1, Numbers(*LIVE_RANGE[name], grade + 1)
        elif name == "satlin":
            entries, numbers = (4, 5, 5)[grade], Numbers(*LIVE_RANGE[name], max(1, grade))
        else:
            reach = (6, 2, 2)[grade]
            entries, numbers = (4, 5, 5)[grade], Numbers(-reach, reach, grade, factor=False)
        entries, numbers = shared.INPUTS(spec) or entries, shared.as_inputs(numbers, spec, "values of z")
        even = name in ("relu", "leaky_relu", "satlin") and not shared.INPUT_RANGE(spec)
        bent = (entries + (name == "satlin")) // 2 if even else None
        return Plan(empty_layer(name, spec, rng), entries, numbers, activation.discrete and entries > 3, bent)

    def draw(self, plan: Plan, rng: Generator) -> Problem:
        name, size = plan.layer.activation, range(plan.entries)
        z = list(plan.numbers.draw(plan.entries, rng))
        if plan.zero:
            z[pick(size, rng)] = ZERO
        if len(set(z)) < min(len(z), 5):
            raise Redraw("entries of z repeat")
        if min(map(abs, z)) < STRAIGHT.get(name, 0):
            raise Redraw(f"z is so near 0 that the {name} hardly changes it")
        two_sided = plan.numbers.signed and Decimal(plan.numbers.high) > 0 and name != "softmax"
        if len(z) > 2 and two_sided and not min(z) < 0 < max(z):
            raise Redraw("z needs a positive and a negative entry")
        if plan.bent not in (None, len(z) - sum(map(ACTIVATIONS[name].passes, z))):
            raise Redraw("too many or too few entries of z pass unchanged")
        identity = tuple(tuple(Decimal(i == j) for i in size) for j in size)
        return Problem(tuple(z), (replace(plan.layer, W=identity, b=(ZERO,) * len(z)),))

    def vet(self, problem: Problem, values: Values, places: int) -> None:
        (layer,), a = problem.layers, values["a[1]"]
        if not in_range(layer, a) or (len(a) > 1 and not any(a)):
            raise Redraw(f"the numbers saturate the {layer.activation}")

    def solve(self, problem: Problem, work: Work) -> None:
        (layer,), z = problem.layers, work.array(problem.x)
        wrong = _wrong_smooth if ACTIVATIONS[layer.activation].smooth else _wrong_piecewise
        steps = SIGMOID_STEP if "sigmoid" in layer.activation and min(z) >= -LARGEST_EXPONENT else {}
        for mistake, output in wrong(z, layer).items():
            if output and work.slips(mistake, ahead=steps.get(mistake, 1)):
                work.result("a[1]", output())
                return
        work.result("a[1]", activate(z, confused(layer, USED, work), names_of(problem, 1, work.notation), work))

    def parts(self, problem: Problem, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        whole = ACTIVATIONS[problem.layers[0].activation].discrete
        return (Part("a[1]", names_of(problem, 1, notation).a_vector, _("the output"), whole=whole),)

    def featured(self, problem: Problem) -> dict[str, float]:
        return {activations.SKIPPED_ACTIVATION.name: 0.15}

    def believable(self, problem: Problem, values: Values) -> bool:
        (layer,), z, a = problem.layers, problem.x, values["a[1]"]
        if layer.activation in ("linear", "leaky_relu") and len(z) > 2 and min(z) < 0 < max(z):
            return min(a) < 0 < max(a)  # as every key is
        if layer.activation in STRAIGHT and max(map(abs, z)) > LIVE_RANGE[layer.activation][1]:
            return in_range(layer, a)  # the user's range lets a key come nearer to saturation
        return could_be_output(layer, a)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        numbers = Equations((f"{names_of(problem, 1, notation).z_vector} = {row_tex(problem.x)}",))
        stem = _(
            "A neuron has the pre-activation below. Its activation is %(activation)s."
            if len(problem.x) == 1
            else "A layer has the pre-activation below. Its activation is %(activation)s.",
            activation=wording.activation_phrase(layer, notation),
        )
        return Wording(
            stem=(Paragraph(stem), numbers),
            given=(numbers, Paragraph(wording.activation_sentence(layer, notation))),
            formula=wording.formulas("", (), problem, notation),
            cue=wording.cue("", layer, notation),
        )


FAMILY = ActivationAlone()
