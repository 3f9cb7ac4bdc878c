"""An activation alone: a = f(z)."""

from dataclasses import dataclass
from decimal import Decimal

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.text import row_tex
from qbank.core.numbers import ZERO
from qbank.maths.notation import Notation
from qbank.maths.work import Values, Work
from qbank.networks import mistakes as m
from qbank.networks import settings as shared
from qbank.networks import wording as say
from qbank.networks.activations import ACTIVATIONS, activate, bends, passes
from qbank.networks.calculation import NetworkCalculation
from qbank.networks.dense import ACTIVATION_MISTAKES, SOFTMAX_MISTAKES, could_be_output, output_activation
from qbank.networks.forward import names_of
from qbank.networks.levels import LIVE_RANGE, STRAIGHT, empty_layer
from qbank.questions.calculation import Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.network import Layer, Problem
from qbank.questions.question import DIFFICULTIES, AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

EASY = ("relu", "step", "sign", "leaky_relu")


@dataclass(frozen=True)
class Plan:
    layer: Layer
    entries: int
    numbers: Numbers
    zero: bool  # one entry is 0, to test the value there
    bent: int | None  # how many entries a piecewise activation changes


class ActivationAlone(NetworkCalculation[Plan]):
    """The problem is a layer with W = I and b = 0, so that its input is z."""

    name = "activation"
    summary = "f(z) alone"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, *shared.OF_INPUTS)
    tags = ("forward_pass",)
    mistakes = tuple(
        dict.fromkeys(
            (
                m.SKIPPED_ACTIVATION,
                *ACTIVATION_MISTAKES,
                *SOFTMAX_MISTAKES,
                *m.OTHER_ACTIVATION.values(),
                *(m.SIDES_SWAPPED, m.SIGN_FLIPPED, m.SLOPE_AS_FLOOR, m.NO_LOWER_LIMIT),
                *(m.STOPPED_AT_EXPONENTIAL, m.ONE_NOT_ADDED, m.BASE_TEN, m.EXPONENTIAL_SKIPPED),
                *(m.FACTOR_LEFT_OUT, m.SINH_USED, m.SLOPE_USED, m.SQUARES_NORMALISED, m.RELU_BEFORE_SOFTMAX),
                *(m.JUMP_AT_HALF, m.JUMP_AT_ONE, m.LARGEST_ONLY, m.RUNNING_TOTAL),
                *(m.MEAN_SUBTRACTED, m.ONE_ADDED, m.FLOOR_AT_ONE, m.ZERO_OUTSIDE, m.LIMITS_SWAPPED, m.CENTRED_RAMP),
            )
        )
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        easy = spec.level == "easy" and not shared.ACTIVATION(spec)
        name = pick(EASY, rng) if easy else output_activation(spec, rng, softmax=shared.INPUTS(spec) != 1)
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
        entries = shared.INPUTS(spec) or entries
        numbers = numbers.overridden("values of z", shared.INPUT_RANGE(spec), shared.INPUT_DECIMALS(spec))
        even = name in ("relu", "leaky_relu", "satlin") and not shared.INPUT_RANGE(spec)
        bent = (entries + (name == "satlin")) // 2 if even else None
        return Plan(empty_layer(name, spec, rng), entries, numbers, activation.discrete and entries > 3, bent)

    def draw(self, plan: Plan, rng: Generator) -> Problem:
        size = range(plan.entries)
        z = list(plan.numbers.draw(plan.entries, rng))
        if plan.zero:
            z[pick(size, rng)] = ZERO
        if len(set(z)) < min(len(z), 5):
            raise Redraw("entries of z repeat")
        if min(map(abs, z)) < STRAIGHT.get(plan.layer.activation, 0):
            raise Redraw(f"z is so near 0 that the {plan.layer.activation} hardly changes it")
        two_sided = plan.numbers.signed and Decimal(plan.numbers.high) > 0 and plan.layer.activation != "softmax"
        if len(z) > 2 and two_sided and not min(z) < 0 < max(z):
            raise Redraw("z needs a positive and a negative entry")
        if plan.bent is not None and sum(not passes(value, plan.layer.activation) for value in z) != plan.bent:
            raise Redraw("too many or too few entries of z pass unchanged")
        identity = tuple(tuple(Decimal(i == j) for i in size) for j in size)
        return Problem(tuple(z), (replace(plan.layer, W=identity, b=(ZERO,) * len(z)),))

    def vet(self, problem: Problem, values: Values, places: int) -> None:
        if not self.believable(problem, values):
            raise Redraw(f"the numbers saturate the {problem.layers[0].activation}")

    def solve(self, problem: Problem, work: Work) -> None:
        (layer,), z = problem.layers, work.given(problem.x)
        skipped = bends(z, layer) and work.slips(m.SKIPPED_ACTIVATION, ahead=1)
        work.result("a[1]", z if skipped else activate(z, layer, names_of(problem, 1, work.notation), work))

    def parts(self, problem: Problem, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        whole = ACTIVATIONS[problem.layers[0].activation].discrete
        return (Part("a[1]", names_of(problem, 1, notation).a_vector, "the output", whole=whole),)

    def featured(self, problem: Problem) -> dict[str, float]:
        return {m.SKIPPED_ACTIVATION.name: 0.15}

    def believable(self, problem: Problem, values: Values) -> bool:
        return could_be_output(problem.layers[0], values["a[1]"])

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        z = f"{names_of(problem, 1, notation).z_vector} = {row_tex(problem.x)}"
        activation = say.activation_phrase(layer, notation)
        unit = "A neuron" if len(problem.x) == 1 else "A layer"
        numbers = Equations((z,))
        return Wording(
            stem=(
                Paragraph(f"{unit} has the pre-activation below. Its activation is {activation}."),
                numbers,
            ),
            given=(numbers, Paragraph(f"The activation is {activation}.")),
            formula=say.formulas("", (), problem, notation),
            cue=say.cue("", layer, notation),
        )


FAMILY = ActivationAlone()
