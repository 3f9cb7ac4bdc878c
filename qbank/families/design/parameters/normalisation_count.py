"""The trainable parameters and the running statistics of a network with batch or layer normalisation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from math import prod
from typing import Any, Literal

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Paragraph
from qbank.content.language import _
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ONE, ZERO
from qbank.families.design.parameters._architecture import MOST_UNITS, Architecture, Widths
from qbank.families.design.parameters.convolutional_count import CHANNELS_LEFT_OUT
from qbank.families.design.parameters.convolutional_shapes import Convolutions
from qbank.families.design.parameters.dense_count import BIASES_LEFT_OUT, ONE_BIAS_PER_LAYER
from qbank.families.design.parameters.dense_shapes import BATCH
from qbank.maths.notation import Notation
from qbank.maths.terms import total
from qbank.maths.work import Mistake, Values, Work
from qbank.networks.settings import INPUTS, NEURONS
from qbank.questions.calculation import Calculation, Wording
from qbank.questions.family import Unsuited
from qbank.questions.question import AnswerKind, Part
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec

STATISTICS_TRAINED = Mistake(
    "statistics_trained",
    "means and variances counted as trainable",
    r"That is what you get if each mean and variance is trained too. Only $\gamma$ and $\beta$ are.",
)
NORMALISATION_LEFT_OUT = Mistake(
    "normalisation_left_out",
    "normalisation left out",
    r"That is what you get if normalisation learns nothing. It learns a $\gamma$ and a $\beta$ for each feature.",
    skips=True,
)
SHIFT_LEFT_OUT = Mistake(
    "shift_left_out",
    "one parameter for each feature",
    r"That is what you get with one parameter for each feature. There are two, a scale and a shift.",
    skips=True,
)
NORMALISED_AS_ONE = Mistake(
    "normalised_as_one",
    "one scale and shift for each layer",
    "That is what you get if a whole layer counts as one feature. Each neuron or channel is a feature.",
)
NORMALISED_BY_EXAMPLE = Mistake(
    "normalised_by_example",
    "a scale and shift for each example",
    "That is what you get if the examples of a batch count as the features. No count depends on the batch size.",
)
NORMALISED_BY_INPUTS = Mistake(
    "normalised_by_inputs",
    "features counted by a layer's inputs",
    "That is what you get if a layer's inputs or input channels count as the features. Its outputs are normalised.",
)
NORMALISED_BY_POSITION = Mistake(
    "normalised_by_position",
    "a scale and shift for each position",
    "That is what you get if each position of each channel is a feature. A channel is normalised as a whole.",
)
OUTPUT_NORMALISED = Mistake(
    "output_normalised",
    "output layer normalised too",
    "That is what you get if the output layer is normalised too. Here it is not.",
)
VARIANCES_LEFT_OUT = Mistake(
    "variances_left_out",
    "running variances left out",
    "That is what you get with one running statistic for each feature. There are two, the mean and the variance.",
)
ABSENT_BIASES_COUNTED = Mistake(
    "absent_biases_counted",
    "absent <biases|thresholds> counted",
    r"That is what you get if the normalised layers have <biases|thresholds>. Here $\beta$ takes their place.",
)

Over = Literal["batch", "layer"]
NORMALISATION = Setting[Over | None]("normalisation", Over, "batch or layer normalisation", None)


class Normalised(Architecture, frozen=True, kw_only=True):
    """Each convolution and each hidden dense layer is followed by normalisation."""

    normalisation: Over
    bias: bool = True  # in those layers

    @property
    def convolutional(self) -> bool:
        return any(each.filters for each in self.layers)


@dataclass(frozen=True)
class NormalisationPlan:
    network: Widths | Convolutions
    over: Over
    bias: bool
    batch: int | None


class NormalisationCount(Calculation[NormalisationPlan, Normalised]):
    variants = ("normalisation_count",)
    settings = (NORMALISATION, INPUTS, NEURONS, BATCH)
    problem_type = Normalised

    def usual(self, spec: Spec) -> Sequence[str]:
        return self.variants if NORMALISATION(spec) else ()

    def takes(self, data: Mapping[str, Any]) -> bool:
        return "normalisation" in data

    def plan(self, spec: Spec, rng: Generator) -> NormalisationPlan:
        if len(NEURONS(spec)) == 1:
            raise Unsuited("only hidden layers are normalised. Make neurons list two layers or more.")
        over = NORMALISATION(spec) or ("layer" if spec.level == "medium" and rng.integers(2) else "batch")
        convolutional = spec.level == "hard" and over == "batch" and not (INPUTS(spec) or NEURONS(spec))
        network = Convolutions.of(Spec(difficulty="medium")) if convolutional else Widths.of(spec)
        return NormalisationPlan(network, over, spec.level != "hard", BATCH(spec))

    def draw(self, plan: NormalisationPlan, rng: Generator) -> Normalised:
        if isinstance(plan.network, Convolutions):
            network = Normalised(*plan.network.draw(rng), batch=int(rng.integers(8, 65)), normalisation=plan.over)
        else:
            batch, inputs, *neurons = plan.network.draw(rng)
            network = Normalised((inputs,), neurons=tuple(neurons), batch=batch, normalisation=plan.over)
        return replace(network, bias=plan.bias, batch=plan.batch or network.batch)

    def featured(self, problem: Normalised) -> dict[str, float]:
        return {STATISTICS_TRAINED.name: 0.3}

    def checked(self, problem: Normalised) -> Normalised:
        replace(problem, batch=None).checked()
        limits.within("batch", 1 if problem.batch is None else problem.batch, 1, MOST_UNITS)
        if problem.convolutional and problem.normalisation == "layer":
            raise QbankError(
                'libraries differ on layer normalisation after a convolution. Use normalisation = "batch".'
            )
        if not problem.convolutional and len(problem.neurons) < 2:
            raise QbankError("nothing is normalised. Give a convolution or a hidden layer.")
        return problem

    def solve(self, problem: Normalised, work: Work) -> None:
        work.step("Count the weights and <biases|thresholds> of each layer.")
        layers = _layers(problem)
        counts = [work.let(f"N^{{[{each.number}]}}", _connections(each, problem.bias, work)) for each in layers]
        N = work.result("layers", work.let(r"N_{\mathrm{layers}}", total(counts)))

        work.step("Count the features that are normalised: each neuron or channel is one.")
        normalised = [each for each in layers if each.normalised or work.slips(OUTPUT_NORMALISED)]
        F = work.let("F", total(_features(each, problem.batch, work) for each in normalised))

        work.step(r"Each feature has a scale $\gamma$ and a shift $\beta$, which are trained.")
        learnt = work.unless(
            2, {STATISTICS_TRAINED: lambda: 4, SHIFT_LEFT_OUT: lambda: 1, NORMALISATION_LEFT_OUT: lambda: 0}
        )
        work.result("trainable", work.let(r"N_{\mathrm{trainable}}", N + learnt * F))
        if problem.normalisation == "batch":
            work.step("Each feature also keeps a running mean and variance, which are not trained.")
            work.result("running", work.let(r"N_{\mathrm{running}}", F if work.slips(VARIANCES_LEFT_OUT) else 2 * F))
        else:
            work.show(lambda: Paragraph(_("Layer normalisation keeps no running statistics.")))
            work.result("running", ZERO)

    def parts(self, problem: Normalised, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        words = _("the number of parameters outside the normalisation layers")
        layers = Part("layers", r"N_{\mathrm{layers}}", words, whole=True, share=2)
        trainable = Part(
            "trainable", r"N_{\mathrm{trainable}}", _("the number of trainable parameters"), whole=True, share=2
        )
        running = Part("running", r"N_{\mathrm{running}}", _("the number of running statistics"), whole=True)
        if kind == "choice":
            return (trainable,)
        return (layers, trainable, running) if problem.normalisation == "batch" else (layers, trainable)

    def wording(self, problem: Normalised, values: Values, notation: Notation) -> Wording:
        if problem.convolutional:
            where = _(
                "Batch normalisation, with a learnt scale and shift, follows each convolution and hidden layer."
                if problem.neurons[1:]
                else "Batch normalisation, with a learnt scale and shift, follows each convolution."
            )
        else:
            where = _(
                "Batch normalisation, with a learnt scale and shift, follows each hidden layer."
                if problem.normalisation == "batch"
                else "Layer normalisation, with a learnt scale and shift, follows each hidden layer."
            )
        if problem.bias:
            bias = notation.say(
                "Every filter and neuron has a <bias>." if problem.convolutional else "Every neuron has a <bias>."
            )
        else:
            bias = notation.say(
                "Only the output layer has <biases|thresholds>."
                if problem.neurons
                else "The filters have no <biases|thresholds>."
            )
        notes = [where, bias, *([_("The batch size is %(size)s.", size=problem.batch)] if problem.batch else [])]
        rules = [r"N_{\mathrm{trainable}} = N_{\mathrm{layers}} + 2F"]
        if problem.normalisation == "batch":
            notes.append(_("Count each stored mean or variance as one running statistic."))
            rules.append(r"N_{\mathrm{running}} = 2F")
        why = _("Count the layers as usual. Then count the $F$ features that are normalised.")
        cue = notation.cue("Scale and shift are learnt; mean and variance are measured.")
        return problem.worded(" ".join(notes), why, rules, cue, notation)


@dataclass(frozen=True)
class _Layer:
    number: int
    inputs: int  # or input channels
    units: int  # neurons or filters
    normalised: bool = True
    kernel: int = 0
    positions: int = 1


def _layers(problem: Normalised) -> list[_Layer]:
    """Those that have weights."""
    layers, sides, n = [], problem.inputs[:-1], problem.inputs[-1]
    for number, stage in enumerate(problem.layers, 1):
        sides = stage.window.output(sides)
        if stage.filters:
            layers.append(_Layer(number, n, stage.filters, kernel=stage.kernel_size, positions=prod(sides)))
            n = stage.filters
    for number, (inputs, m) in enumerate(pairwise((n * prod(sides), *problem.neurons)), 1):
        layers.append(_Layer(len(problem.layers) + number, inputs, m, number < len(problem.neurons)))
    return layers


def _connections(layer: _Layer, bias: bool, work: Work) -> Decimal:
    n, m, k = map(work.number, (layer.inputs, layer.units, layer.kernel))
    weights = work.unless(k * k * n * m, {CHANNELS_LEFT_OUT: n > 1 and (lambda: k * k * m)}) if k else n * m
    if layer.normalised and not bias:
        return weights + m if work.slips(ABSENT_BIASES_COUNTED) else weights
    return weights + work.unless(m, {BIASES_LEFT_OUT: lambda: ZERO, ONE_BIAS_PER_LAYER: lambda: ONE})


def _features(layer: _Layer, batch: int | None, work: Work) -> Decimal:
    wrong = {
        NORMALISED_AS_ONE: lambda: 1,
        NORMALISED_BY_EXAMPLE: batch is not None and (lambda: batch),
        NORMALISED_BY_INPUTS: lambda: layer.inputs,
        NORMALISED_BY_POSITION: layer.positions > 1 and (lambda: layer.units * layer.positions),
    }
    return work.number(work.unless(layer.units, wrong))
