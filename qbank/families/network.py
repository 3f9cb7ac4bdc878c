"""Several layers, each with its own activation."""

from numpy.random import Generator

from qbank.content.blocks import Paragraph
from qbank.content.text import listed
from qbank.families import _wording as say
from qbank.families._dense import SOFTMAX_MISTAKES, Dense, Shape, output_activation, shape_of
from qbank.maths import mistakes as m
from qbank.maths.notation import Notation, symbol
from qbank.maths.problem import Problem
from qbank.maths.work import Values
from qbank.questions.calculation import Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.spec import Spec

SIZES = {"easy": (2, 2, 1), "medium": (3, 2, 1), "hard": (3, 3, 2, 1)}
HIDDEN = {"easy": ("relu",), "medium": ("relu", "sigmoid", "tanh"), "hard": ("relu", "leaky_relu", "tanh")}


class Network(Dense):
    name = "network"
    summary = "a forward pass through several layers"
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
        if len(spec.neurons) == 1:
            raise Unsuited("a network has two or more layers. Give the neurons of each, such as 3,2.")
        inputs, *neurons = SIZES[spec.level]
        output = output_activation(spec, rng, softmax=spec.neurons[-1:] != (1,))
        if output == "softmax":
            neurons[-1] = 3 if spec.level == "hard" else 2
        sizes = (spec.inputs or inputs, *(spec.neurons or neurons))
        hidden = spec.hidden_activation or tuple(name for name in spec.activation if name != "softmax")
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
                "Aage hamesha $<a>$ bhejo, $<z>$ nahin; har layer ka activation alag se dekho.",
            ),
        )


FAMILY = Network()
