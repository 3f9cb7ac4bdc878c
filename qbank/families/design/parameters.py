"""Parameter counts and shapes, for dense and convolutional networks."""

from dataclasses import dataclass

from numpy.random import Generator

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.families.design import _parameter_mistakes as m
from qbank.families.design._parameter_wording import count_wording, shape_wording, volume_wording
from qbank.families.design._parameters import Architecture, Stage, count, count_symbols, shape_symbol, shapes, volumes
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Values, Work
from qbank.networks import convolution_mistakes as size
from qbank.networks import settings as shared
from qbank.networks.window_wording import MOST_SIDE, check_window
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.question import AnswerKind, Difficulty, Part
from qbank.questions.spec import Spec

MOST_UNITS = 1_000_000  # inputs, neurons, filters or examples
MOST_STAGES = 24
MOST_OUTPUTS = 12  # of a drawn network

# The number of dense layers, and the least and most units in one.
DENSE: dict[Difficulty, tuple[int, int, int]] = {"easy": (2, 2, 12), "medium": (3, 13, 60), "hard": (4, 20, 300)}
STAGES: dict[Difficulty, tuple[str, ...]] = {
    "easy": ("convolution",),
    "medium": ("convolution", "pooling", "convolution"),
    "hard": ("convolution", "pooling", "convolution", "pooling"),
}


@dataclass(frozen=True)
class Plan:
    variant: str
    level: Difficulty
    sizes: tuple[int, ...]  # of the inputs and each dense layer; 0 for one to draw
    layer: int


class Parameters(Calculation[Plan, Architecture]):
    name = "parameters"
    summary = "parameter counts and shapes, dense and convolutional"
    settings = (shared.INPUTS, shared.NEURONS)
    tags = ("design",)
    variants = ("dense_count", "dense_shapes", "conv_count", "conv_shapes")
    problem_type = Architecture
    mistakes = (
        m.BIASES_LEFT_OUT,
        m.CHANNELS_LEFT_OUT,
        m.SHAPE_TRANSPOSED,
        m.ONE_BIAS_PER_LAYER,
        m.INPUT_BIASES,
        m.BIAS_PER_CHANNEL,
        m.BIASES_BY_INPUTS,
        m.BIAS_PER_WEIGHT,
        m.OUTPUT_BIASES_LEFT_OUT,
        m.NETWORK_INPUTS_REUSED,
        m.LAST_LAYER_LEFT_OUT,
        m.FIRST_LAYER_LEFT_OUT,
        m.BIAS_UNIT_CONNECTED,
        m.INPUT_WEIGHTS,
        m.SIZES_ADDED,
        m.CONNECTIONS_TWICE,
        m.FILTERS_LEFT_OUT,
        m.KERNEL_NOT_SQUARED,
        m.WEIGHTS_NOT_SHARED,
        m.BIAS_PER_POSITION,
        m.POOLING_WEIGHTS,
        m.POOLING_IGNORED,
        m.FLATTENED_ONE_CHANNEL,
        m.LAYER_BEFORE,
        m.LAYER_AFTER,
        m.BIAS_INSIDE_WEIGHTS,
        m.BATCH_IN_WEIGHTS,
        m.BATCH_LEFT_OUT,
        m.NETWORK_OUTPUTS_USED,
        m.SQUARE_WEIGHTS,
        m.ONE_NEURON_ONLY,
        m.CHANNELS_KEPT,
        m.CHANNELS_MULTIPLIED,
        m.CHANNELS_POOLED,
        size.STRIDE_IGNORED,
        size.ONE_SIDE_PADDED,
        size.PADDING_IGNORED,
        size.FIRST_POSITION_MISSED,
        size.ROUNDED_UP,
        size.KERNEL_IGNORED,
        size.FOUR_SIDES_PADDED,
        size.KERNEL_ADDED,
        size.KERNEL_TWICE,
        size.DIVIDED_BY_KERNEL,
        size.PADDING_SUBTRACTED,
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        dense = shared.INPUTS(spec) or shared.NEURONS(spec)
        variant = self.variant(spec, self.variants[:2] if dense else self.variants, rng)
        neurons = shared.NEURONS(spec) or (0,) * DENSE[spec.level][0]
        # A layer in the middle can be confused with the one on either side.
        layer = pick(range(2, len(neurons)) or range(1, len(neurons) + 1), rng)
        return Plan(variant, spec.level, (shared.INPUTS(spec) or 0, *neurons), layer)

    def draw(self, plan: Plan, rng: Generator) -> Architecture:
        if plan.variant.startswith("conv"):
            return _draw_convolutional(plan, rng)
        _, least, most = DENSE[plan.level]
        batch, *drawn = (least + rng.permutation(most - least + 1)[: len(plan.sizes) + 1]).tolist()
        if least > MOST_OUTPUTS:
            drawn[-1] = int(rng.integers(2, MOST_OUTPUTS + 1))
        inputs, *neurons = (fixed or each for fixed, each in zip(plan.sizes, drawn, strict=True))
        if plan.variant == "dense_count":
            return Architecture((inputs,), neurons=tuple(neurons))
        batch = None if plan.level == "easy" else batch
        return Architecture((inputs,), neurons=tuple(neurons), find="shapes", layer=plan.layer, batch=batch)

    def featured(self, problem: Architecture) -> dict[str, float]:
        counts = {m.BIASES_LEFT_OUT.name: 0.4, m.CHANNELS_LEFT_OUT.name: 0.4}
        return counts if problem.find == "count" else {}

    def checked(self, problem: Architecture) -> Architecture:
        _check_keys(problem)
        limits.within("the number of layers", len(problem.layers), 0, MOST_STAGES)
        limits.within("the number of dense layers", len(problem.neurons), 0, limits.LAYERS)
        for name, sizes in (("inputs", problem.inputs), ("neurons", problem.neurons), ("batch", (problem.batch,))):
            for each in sizes:
                limits.within(
                    name, 1 if each is None else each, 1, MOST_SIDE if sizes[1:] and name == "inputs" else MOST_UNITS
                )
        if problem.layer is not None:
            limits.within("layer", problem.layer, 1, len(problem.neurons))
        sides = problem.inputs[:2]
        for number, stage in enumerate(problem.layers, 1):
            try:
                if (stage.filters is None) == (stage.pool is None):
                    raise QbankError('give filters for a convolution, or pool = "max" or "average", but not both.')
                limits.within("filters", 1 if stage.filters is None else stage.filters, 1, MOST_UNITS)
                check_window(stage.window, sides, stage.stride)
            except QbankError as error:
                raise QbankError(f"layer {number}: {error}") from None
            sides = tuple(len(stage.window.starts(side, 0)) for side in sides)
        return problem

    def solve(self, problem: Architecture, work: Work) -> None:
        (count if problem.find == "count" else volumes if problem.layers else shapes)(problem, work)

    def parts(self, problem: Architecture, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        if problem.find == "count":
            w, b = count_symbols(notation)
            weights = Part("weights", w, "the number of weights", whole=True)
            biases = Part("biases", b, notation.write("the number of <biases|thresholds>"), whole=True)
            total = Part("total", "N", "the total number of parameters", whole=True)
            return (total,) if kind == "choice" else (weights, biases, total)
        if problem.layers:
            outputs = [
                _shape_part("shape", symbol(notation.conventions.a, layer=number), number)
                for number in range(1, len(problem.layers) + 1)
            ]
            flat = Part("flattened", r"n_{\mathrm{flat}}", "the last output's flattened length", whole=True)
            return (outputs[-1],) if kind == "choice" else (*outputs, flat)
        arrays = [("W", "W"), ("b", notation.b_name)]
        arrays += [("z", notation.conventions.z)] if problem.batch else []
        parts = tuple(
            _shape_part(name, symbol(shown, layer=number, bold=name != "W"), number)
            for number in problem.asked
            for name, shown in arrays
        )
        return parts[:: len(arrays)] if kind == "choice" else parts

    def wording(self, problem: Architecture, values: Values, notation: Notation) -> Wording:
        say = count_wording if problem.find == "count" else volume_wording if problem.layers else shape_wording
        return say(problem, notation)


def _shape_part(name: str, array: str, layer: int) -> Part:
    return Part(f"{name}[{layer}]", shape_symbol(array), "", whole=True)


def _draw_convolutional(plan: Plan, rng: Generator) -> Architecture:
    counting, stages = plan.variant == "conv_count", list[Stage]()
    side, channels = int(rng.integers(24, 65)), pick((3, 4), rng)
    inputs = (side, side, channels)
    for kind in STAGES[plan.level][: 3 if counting else 4]:
        if kind == "pooling":
            stage = Stage(2, pool="max")
        else:
            kernel = pick([each for each in (3, 5, 7) if each != channels], rng)  # or two slips would agree
            channels += int(rng.integers(2, 15))
            stride = 2 if plan.level != "easy" and not stages else 1
            stage = Stage(kernel, filters=channels, stride=stride, padding=int(rng.integers(1, kernel // 2 + 1)))
        side = len(stage.window.starts(side, 0))
        stages.append(stage)
    if side < 2:
        raise Redraw("the image shrinks to a point")
    neurons = (int(rng.integers(3, 11)),) if counting and plan.level == "hard" else ()
    return Architecture(inputs, tuple(stages), neurons, "count" if counting else "shapes")


def _check_keys(problem: Architecture) -> None:
    if len(problem.inputs) not in ((3,) if problem.layers else (1, 3)):
        raise QbankError(
            "inputs is an image's height, width and channels, like [32, 32, 3], or for a dense network one number. "
            "Give the sizes of dense layers as neurons."
        )
    if (
        not problem.neurons
        and (problem.find == "count" or not problem.layers)
        and all(each.pool for each in problem.layers)
    ):
        raise QbankError("the network has no parameters. Give neurons, or layers with filters.")
    dense_shapes = problem.find == "shapes" and not problem.layers
    if dense_shapes and len(problem.inputs) > 1:
        raise QbankError("for the shapes of a dense network, give inputs as one number.")
    if not dense_shapes and (problem.layer is not None or problem.batch is not None):
        raise QbankError('layer and batch are for the shapes of a dense network, with find = "shapes".')


FAMILY = Parameters()
