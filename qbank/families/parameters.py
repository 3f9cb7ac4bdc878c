"""Parameter counts and shapes, for dense and convolutional networks."""

from dataclasses import dataclass

from numpy.random import Generator

from qbank import limits
from qbank.content.blocks import Block, Equations, Paragraph, Table
from qbank.content.figures import Column, NetworkDiagram
from qbank.content.text import counted, listed
from qbank.errors import QbankError
from qbank.families._windows import MOST_SIDE, by, check_window
from qbank.maths import convolution_mistakes as size
from qbank.maths import parameter_mistakes as m
from qbank.maths.notation import Notation, symbol
from qbank.maths.parameters import Architecture, Stage, count, count_symbols, shape_symbol, shapes, volumes
from qbank.maths.windows import FORMULA
from qbank.maths.work import Values, Work
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.question import AnswerKind, Difficulty, Part
from qbank.questions.spec import Spec

MOST_UNITS = 1_000_000  # inputs, neurons, filters or examples
MOST_STAGES = 24
MOST_DRAWN_NODES = 12  # in a layer of a diagram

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
        size.PADDING_SUBTRACTED,
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        dense = spec.inputs or spec.neurons
        variant = self.variant(spec, self.variants[:2] if dense else self.variants, rng)
        neurons = spec.neurons or (0,) * DENSE[spec.level][0]
        # A layer in the middle can be confused with the one on either side.
        layer = pick(range(2, len(neurons)) or range(1, len(neurons) + 1), rng)
        return Plan(variant, spec.level, (spec.inputs or 0, *neurons), layer)

    def draw(self, plan: Plan, rng: Generator) -> Architecture:
        if plan.variant.startswith("conv"):
            return _draw_convolutional(plan, rng)
        _, least, most = DENSE[plan.level]
        batch, *drawn = (least + rng.permutation(most - least + 1)[: len(plan.sizes) + 1]).tolist()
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
                Part(f"shape[{number}]", shape_symbol(symbol(notation.conventions.a, layer=number)), "", whole=True)
                for number in range(1, len(problem.layers) + 1)
            ]
            flat = Part("flattened", r"n_{\mathrm{flat}}", "the length of the last output when flattened,", whole=True)
            return (outputs[-1],) if kind == "choice" else (*outputs, flat)
        arrays = {"W": "W", "b": notation.b_name} | ({"z": notation.conventions.z} if problem.batch else {})
        parts = tuple(
            Part(f"{name}[{number}]", shape_symbol(symbol(shown, layer=number, bold=name != "W")), "", whole=True)
            for number in problem.asked
            for name, shown in arrays.items()
        )
        return parts[:: len(arrays)] if kind == "choice" else parts

    def wording(self, problem: Architecture, values: Values, notation: Notation) -> Wording:
        stem, figure = _described(problem, notation), None
        if (
            not problem.layers
            and len(problem.inputs) == 1
            and max(*problem.inputs, *problem.neurons) <= MOST_DRAWN_NODES
        ):
            columns = [Column(("",) * each, counted(each, "neuron")) for each in problem.neurons]
            figure = NetworkDiagram((Column(("",) * problem.inputs[0], counted(problem.inputs[0], "input")), *columns))
        w, b = count_symbols(notation)
        if problem.find == "count":
            why = "Count each layer alone, then add. Inputs and pooling layers have no parameters."
            rules = [rf"\text{{convolution: }} {w} + {b} = k^{{2}}CF + F"] if problem.layers else []
            rules += [FORMULA] if problem.layers and problem.neurons else []
            rules += [rf"\text{{dense: }} {w} + {b} = nm + m"] if problem.neurons else []
            why += r" A convolution has $F$ filters of size $k \times k$ on $C$ channels." if problem.layers else ""
            why += " A dense layer has $n$ inputs and $m$ neurons." if problem.neurons else ""
            cue = notation.cue(
                "What goes in times what comes out, plus one <bias> for each neuron or filter.",
                "Andar guna bahar, aur har neuron ya filter ka ek <bias>.",
            )
        elif problem.layers:
            stem += (
                Paragraph(
                    f"Layer $l$ gives ${symbol(notation.conventions.a, layer='l')}$. Write a shape as [height, width, channels]."
                ),
            )
            why, rules = "The window sets the height and the width. The filters set the channels.", [FORMULA]
            cue = notation.cue("As many channels as filters.", "Jitne filter, utne channel.")
        else:
            z, a, bias = (
                symbol(name, layer=layer, bold=True)
                for name, layer in (
                    (notation.conventions.z, "l"),
                    (notation.conventions.a, "l-1"),
                    (notation.b_name, "l"),
                )
            )
            rules = [f"{z} = {notation.product('W^{[l]}', a)} {notation.plus} {bias}"]
            axis = "row" if notation.conventions.product == "xW" else "column"
            batch = (
                f" A batch of {counted(problem.batch, 'example')} goes through at once, one to a {axis}."
                if problem.batch
                else ""
            )
            layout = f"Layer $l$ computes ${rules[0]}$, where ${bias}$ is a {axis} and the inputs are layer 0.{batch}"
            stem += (Paragraph(f"{layout} Write a shape as [rows, columns]."),)
            why = "In a matrix product the inner sizes must match, and the outer ones give the result's shape."
            cue = notation.cue(
                "Inner sizes match; outer sizes stay.", "Andar ke size milte hain, bahar ke bachte hain."
            )
        formula = (Paragraph(why), Equations(tuple(rules)))
        return Wording(stem=stem, figure=figure, given=stem, formula=formula, cue=cue)


def _described(problem: Architecture, notation: Notation) -> tuple[Block, ...]:
    counting = problem.find == "count"
    if len(problem.inputs) == 1:
        *hidden, outputs = problem.neurons
        layers = f"{'hidden layers' if hidden[1:] else 'a hidden layer'} of {listed(list(map(str, hidden)))} neurons"
        parts = [counted(problem.inputs[0], "input"), *([layers] if hidden else []), counted(outputs, "output neuron")]
        biases = f" Every neuron has a {notation.bias}." if counting else ""
        return (Paragraph(f"A fully connected network has {', then '.join(parts)}.{biases}"),)
    rows = [
        (
            f"convolution, {counted(stage.filters, 'filter')}" if stage.filters else f"{stage.pool} pooling",
            by(stage.window.size),
            str(stage.window.stride),
            str(stage.padding),
        )
        for stage in problem.layers
    ]
    rows += [(f"fully connected, {counted(each, 'neuron')}", "–", "–", "–") for each in problem.neurons]
    image = f"A network takes a {by(problem.inputs[:2])} image with {counted(problem.inputs[2], 'channel')}."
    biases = f" Every filter{' and neuron' if problem.neurons else ''} has a {notation.bias}." if counting else ""
    return (
        Paragraph(f"{image} Padding is on every side.{biases}"),
        Table(
            ("Layer", "Kind", "Window", "Stride", "Padding"),
            tuple((str(number), *row) for number, row in enumerate(rows, 1)),
        ),
    )


def _draw_convolutional(plan: Plan, rng: Generator) -> Architecture:
    counting, stages = plan.variant == "conv_count", []
    side, channels = int(rng.integers(24, 65)), int(rng.integers(2, 5))
    inputs = (side, side, channels)
    for kind in STAGES[plan.level][: 3 if counting else 4]:
        if kind == "pooling":
            stage = Stage(2, pool="max")
        else:
            channels += int(rng.integers(2, 15))
            kernel = pick((3, 5, 7), rng)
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
