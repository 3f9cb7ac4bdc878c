"""Several layers, each with its own activation."""

from numpy.random import Generator

from qbank.content.blocks import Paragraph
from qbank.content.text import listed
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Values
from qbank.networks import mistakes as m
from qbank.networks import settings as shared
from qbank.networks import wording as say
from qbank.networks.dense import SOFTMAX_MISTAKES, Dense, Shape, output_activation, shape_of
from qbank.questions.calculation import Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Problem
from qbank.questions.spec import Spec

SIZES = {"easy": (2, 2, 1), "medium": (3, 2, 1), "hard": (3, 3, 2, 1)}
HIDDEN = {"easy": ("relu",), "medium": ("relu", "sigmoid", "tanh"), "hard": ("relu", "leaky_relu", "tanh")}


class Network(Dense):
    name = "network"
    summary = "a forward pass through several layers"
    settings = (
        shared.ACTIVATION,
        shared.HIDDEN_ACTIVATION,
        shared.ALPHA,
        shared.INPUTS,
        shared.NEURONS,
        *shared.OF_INPUTS,
        *shared.OF_WEIGHTS,
    )
    mistakes = (
        m.Z_PASSED_ON,
        m.HIDDEN_ACTIVATION_REUSED,
        m.STOPPED_EARLY,
        m.SKIPPED_ACTIVATION,
        m.BIAS_PER_INPUT,
        m.TRANSPOSED,
        m.OUTPUT_BIAS_DROPPED,
        m.BIAS_DROPPED,
        m.SHARED_BIAS,
        m.SIGN_LOST,
        m.BIAS_SUBTRACTED,
        m.OUTPUT_ACTIVATION_THROUGHOUT,
        m.EXPONENT_SIGN,
        m.WEIGHTS_REVERSED,
        m.TERM_LEFT_OUT,
        m.BIAS_AFTER_ACTIVATION,
        m.SLOPE_IGNORED,
        *SOFTMAX_MISTAKES,
    )

    def plan(self, spec: Spec, rng: Generator) -> Shape:
        if len(shared.NEURONS(spec)) == 1:
            raise Unsuited("a network has two or more layers. Give the neurons of each, such as 3,2.")
        inputs, *neurons = SIZES[spec.level]
        output = output_activation(spec, rng, softmax=shared.NEURONS(spec)[-1:] != (1,))
        if output == "softmax":
            neurons[-1] = 3 if spec.level == "hard" else 2
        sizes = (shared.INPUTS(spec) or inputs, *(shared.NEURONS(spec) or neurons))
        hidden = shared.HIDDEN_ACTIVATION(spec) or tuple(name for name in shared.ACTIVATION(spec) if name != "softmax")
        hidden = hidden or tuple(name for name in HIDDEN[spec.level] if name != output) or HIDDEN[spec.level]
        return shape_of(sizes, (*(pick(hidden, rng) for _ in sizes[2:]), output), spec, rng)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        layers: dict[str, list[str]] = {}
        for number, layer in enumerate(problem.layers, 1):
            layers.setdefault(say.activation_phrase(layer, notation), []).append(str(number))
        activations = " ".join(
            f"Layers {listed(numbers)} use {phrase}." if numbers[1:] else f"Layer {numbers[0]} uses {phrase}."
            for phrase, numbers in layers.items()
        )
        course = notation.conventions
        z, a, b = (symbol(name, layer="l", bold=True) for name in (course.z, course.a, notation.b_name))
        rule = f"{z} = {notation.product('W^{[l]}', symbol(course.a, layer='l-1', bold=True))} {notation.plus} {b}"
        start = f"{symbol(course.a, layer='0', bold=True)} = {symbol('x', bold=True)}"
        numbers = say.network_numbers(problem, notation)
        return Wording(
            stem=(
                Paragraph(f"Layer $l$ of a network computes ${rule}$, starting from ${start}$. {activations}"),
                numbers,
            ),
            figure=say.network_diagram(problem, notation),
            given=(numbers, Paragraph(activations)),
            formula=say.formulas(
                "Work one layer at a time: its output, after the activation, is the next layer's input.",
                (rule, f"{a} = f^{{[l]}}({z})", start),
                problem,
                notation,
            ),
            cue=notation.cue(
                "Pass on $<a>$, never $<z>$, and check each layer's activation.",
            ),
        )


FAMILY = Network()
