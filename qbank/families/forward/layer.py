"""One layer: z = Wx + b, then a = f(z)."""

from numpy.random import Generator

from qbank.content.blocks import Paragraph
from qbank.maths.notation import Notation
from qbank.maths.work import Values
from qbank.networks import mistakes as m
from qbank.networks import settings as shared
from qbank.networks import wording as say
from qbank.networks.dense import (
    ACTIVATION_MISTAKES,
    SOFTMAX_MISTAKES,
    SUM_MISTAKES,
    Dense,
    Shape,
    one_layer,
)
from qbank.networks.forward import names_of
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.spec import Spec

# Inputs and neurons.
SIZES = {"easy": ((2, 2),), "medium": ((3, 2), (3, 3)), "hard": ((4, 3), (4, 4))}


class OneLayer(Dense):
    name = "layer"
    summary = "z = Wx + b and a for a layer, softmax included"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, shared.NEURONS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    mistakes = (
        m.TRANSPOSED,
        m.SHARED_BIAS,
        m.SKIPPED_ACTIVATION,
        m.BIAS_PER_INPUT,
        *SOFTMAX_MISTAKES,
        *SUM_MISTAKES,
        m.BIASES_SUMMED,
        *ACTIVATION_MISTAKES,
    )

    def plan(self, spec: Spec, rng: Generator) -> Shape:
        return one_layer(SIZES[spec.level], spec, rng)

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        names, numbers = names_of(problem, 1, notation), say.network_numbers(problem, notation)
        rule, activation = say.layer_formula(problem, 1, notation), say.activation_phrase(layer, notation)
        why = f"Each {notation.neuron_axis} of $W$ holds one neuron's weights, and each neuron has its own <bias>."
        return Wording(
            stem=(Paragraph(f"A layer computes ${rule}$ and then applies {activation}."), numbers),
            figure=say.network_diagram(problem, notation),
            given=(numbers, Paragraph(f"The activation is {activation}.")),
            formula=say.formulas(why, (rule, f"{names.a_vector} = f({names.z_vector})"), problem, notation),
            cue=say.cue(
                f"One {notation.neuron_axis}, one neuron, one <bias>.",
                layer,
                notation,
            ),
        )


FAMILY = OneLayer()
