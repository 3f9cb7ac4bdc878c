"""One neuron: z = w·x + b, then a = f(z)."""

from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import N_, _, ngettext
from qbank.maths.notation import Notation
from qbank.maths.work import Values
from qbank.networks import activations, forward, sums, wording
from qbank.networks import settings as shared
from qbank.networks.dense import Dense, Shape, shape_of
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.spec import Spec

INPUTS = {"easy": 2, "medium": 3, "hard": 5}

# With these it shows on every problem, and an option with a = z points at the key, so it is offered less often.
SKIPPED_SHARE = {"step": 0.08, "sign": 0.08}


class Neuron(Dense):
    name = "neuron"
    summary = "z and a for one neuron"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    borrows = (
        sums.BIAS_PER_INPUT,
        activations.SKIPPED_ACTIVATION,
        *sums.OF_ONE_NEURON,
        *forward.OF_ONE_LAYER,
        *activations.ENTRYWISE_MISTAKES,
    )

    def plan(self, spec: Spec, rng: Generator) -> Shape:
        activation = self.output_activation(spec, rng, softmax=False)
        return shape_of((shared.INPUTS(spec) or INPUTS[spec.level], 1), (activation,), spec, rng)

    def featured(self, problem: Problem) -> dict[str, float]:
        skipped = SKIPPED_SHARE.get(problem.layers[0].activation, 0.47)
        return {sums.BIAS_PER_INPUT.name: 0.52, activations.SKIPPED_ACTIVATION.name: skipped}

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        if notation.threshold:
            neuron = ngettext(
                "A neuron has the input, weight and threshold below, and subtracts the threshold.",
                "A neuron has the inputs, weights and threshold below, and subtracts the threshold.",
                len(problem.x),
            )
        else:
            neuron = ngettext(
                "A neuron has the input, weight and bias below.",
                "A neuron has the inputs, weights and bias below.",
                len(problem.x),
            )
        activation = _("Its activation is %(activation)s.", activation=wording.activation_phrase(layer, notation))
        numbers = Equations(wording.neuron_numbers(problem, notation))
        weighted_sum = rf"{notation.z} = \sum_{{i}} w_{{i}}x_{{i}} {notation.plus} {notation.b}"
        why = N_("Each input counts through its own weight; the <bias> belongs to the neuron, so it is used once.")
        return Wording(
            stem=(Paragraph(f"{neuron} {activation}"), numbers),
            figure=wording.neuron_diagram(problem, notation),
            given=(numbers, Paragraph(wording.activation_sentence(layer, notation))),
            formula=wording.formulas(why, (weighted_sum, f"{notation.a} = f({notation.z})"), problem, notation),
            cue=wording.cue(N_("Multiply the pairs, add them, <bias> once, then activate."), layer, notation),
        )


FAMILY = Neuron()
