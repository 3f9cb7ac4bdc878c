"""One neuron: z = w·x + b, then a = f(z)."""

from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.maths.notation import Notation
from qbank.maths.work import Values
from qbank.networks import mistakes as m
from qbank.networks import settings as shared
from qbank.networks import wording as say
from qbank.networks.dense import ACTIVATION_MISTAKES, SUM_MISTAKES, Dense, Shape, output_activation, shape_of
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.spec import Spec

INPUTS = {"easy": 2, "medium": 3, "hard": 5}

# With these, a skipped activation shows on one side of 0 only, or points at the key, so it is offered less often.
SKIPPED_SHARE = {"relu": 0.12, "leaky_relu": 0.3, "satlin": 0.1, "step": 0.1, "sign": 0.1}


class Neuron(Dense):
    name = "neuron"
    summary = "z and a for one neuron"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    mistakes = (m.BIAS_PER_INPUT, m.SKIPPED_ACTIVATION, *SUM_MISTAKES, *ACTIVATION_MISTAKES)

    def plan(self, spec: Spec, rng: Generator) -> Shape:
        sizes = (shared.INPUTS(spec) or INPUTS[spec.level], 1)
        return shape_of(sizes, (output_activation(spec, rng, softmax=False),), spec, rng)

    def featured(self, problem: Problem) -> dict[str, float]:
        skipped = SKIPPED_SHARE.get(problem.layers[0].activation, 0.5)
        return {m.BIAS_PER_INPUT.name: 0.52, m.SKIPPED_ACTIVATION.name: skipped}

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        numbers = Equations(say.neuron_numbers(problem, notation))
        activation = say.activation_phrase(layer, notation)
        inputs = "inputs, weights" if len(problem.x) > 1 else "input, weight"
        subtracts = ", and subtracts the threshold" if notation.threshold else ""
        weighted_sum = rf"{notation.z} = \sum_{{i}} w_{{i}}x_{{i}} {notation.plus} {notation.b}"
        why = "Each input counts through its own weight; the <bias> belongs to the neuron, so it is used once."
        return Wording(
            stem=(
                Paragraph(
                    f"A neuron has the {inputs} and {notation.bias} below{subtracts}. Its activation is {activation}."
                ),
                numbers,
            ),
            figure=say.neuron_diagram(problem, notation),
            given=(numbers, Paragraph(f"The activation is {activation}.")),
            formula=say.formulas(why, (weighted_sum, f"{notation.a} = f({notation.z})"), problem, notation),
            cue=say.cue(
                "Multiply the pairs, add them, <bias> once, then activate.",
                layer,
                notation,
            ),
        )


FAMILY = Neuron()
