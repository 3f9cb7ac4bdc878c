"""How many parameters a network has, and the shapes of its arrays."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from qbank.content.blocks import Paragraph
from qbank.core.numbers import ONE, ZERO, Vector, plain
from qbank.families.design import _parameter_mistakes as m
from qbank.maths.notation import Notation, symbol
from qbank.maths.terms import total
from qbank.maths.work import Work
from qbank.networks.windows import Window, output_size


class Stage(Struct, frozen=True, omit_defaults=True, gc=False):
    """A convolutional layer, which has `filters`, or a pooling layer."""

    kernel_size: int
    filters: int | None = None
    pool: Literal["max", "average"] | None = None
    stride: int | None = None  # 1, or for pooling the window's size
    padding: int = 0

    @property
    def window(self) -> Window:
        return Window((self.kernel_size,) * 2, self.stride or (self.kernel_size if self.pool else 1), self.padding)


class Architecture(Struct, frozen=True, omit_defaults=True, gc=False):
    inputs: tuple[int, ...]  # how many, or an image's height, width and channels
    layers: tuple[Stage, ...] = ()
    neurons: tuple[int, ...] = ()  # in each dense layer, after those
    find: Literal["count", "shapes"] = "count"
    layer: int | None = None  # the one dense layer whose shapes are wanted
    batch: int | None = None

    @property
    def asked(self) -> range:
        """The dense layers whose shapes are wanted."""
        return range(self.layer or 1, (self.layer or len(self.neurons)) + 1)


def count(problem: Architecture, work: Work) -> None:
    """The results are `parameters[l]` for each layer, then `weights`, `biases` and `total`."""
    volume = first = work.given(map(Decimal, problem.inputs))
    counts: list[tuple[Decimal, Decimal]] = []
    for number, stage in enumerate(problem.layers, 1):
        channels = volume[-1]
        if problem.neurons:
            volume = _volume(volume, stage, number, work)
        else:  # the sizes matter only to a student who wrongly uses them
            sides = (len(stage.window.starts(int(side), 0)) for side in volume[:2])
            volume = work.given(map(Decimal, (*sides, stage.filters or channels)))
        if stage.filters:
            work.step(f"Layer {number}: count the filters' weights and <biases|thresholds>.")
            channels = first[-1] if counts and work.slips(m.NETWORK_INPUTS_REUSED) else channels
            counts.append(_record(*_filters(stage, channels, volume, work), number, work))
        else:
            if not problem.neurons:
                work.step(f"Layer {number}: pooling.")
            if work.writing:
                work.show(Paragraph("Pooling has no parameters, and keeps the number of channels."))
            work.result(f"parameters[{number}]", (ZERO,))
            if work.slips(m.POOLING_WEIGHTS):
                counts.append((stage.kernel_size**2 * channels, ZERO))

    inputs = _flattened(volume, work) if problem.neurons else ZERO
    for number, neurons in enumerate(work.given(map(Decimal, problem.neurons)), len(problem.layers) + 1):
        work.step(f"Layer {number}: inputs times neurons, and a <bias> for each neuron.")
        if counts and not problem.layers and work.slips(m.NETWORK_INPUTS_REUSED):
            inputs = first[0]
        feeds_on = not problem.layers and number < len(problem.neurons)
        counts.append(_record(*_dense(inputs, neurons, feeds_on, work), number, work))
        inputs = neurons
    _add_up(counts, first[0] if len(first) == 1 else ZERO, work)


def _filters(stage: Stage, channels: Decimal, volume: Vector, work: Work) -> tuple[Decimal, Decimal]:
    k, filters = work.given((Decimal(stage.kernel_size), Decimal(stage.filters or 0)))
    area = k if work.slips(m.KERNEL_NOT_SQUARED) else k * k
    weights = area if work.slips(m.CHANNELS_LEFT_OUT) else area * channels
    if work.slips(m.FILTERS_LEFT_OUT):
        return weights, ONE
    if work.slips(m.WEIGHTS_NOT_SHARED):
        weights *= volume[0] * volume[1]
    if work.slips(m.BIAS_PER_CHANNEL):
        return weights * filters, channels * filters
    if work.slips(m.BIAS_PER_POSITION):
        return weights * filters, volume[0] * volume[1] * filters
    return weights * filters, _biases(channels, filters, weights * filters, work)


def _dense(inputs: Decimal, neurons: Decimal, feeds_on: bool, work: Work) -> tuple[Decimal, Decimal]:
    if feeds_on and work.slips(m.BIAS_UNIT_CONNECTED):
        neurons += 1
    weights = inputs + neurons if work.slips(m.SIZES_ADDED) else inputs * neurons
    if work.slips(m.CONNECTIONS_TWICE):
        weights *= 2
    return weights, _biases(inputs, neurons, weights, work)


def _biases(inputs: Decimal, units: Decimal, weights: Decimal, work: Work) -> Decimal:
    if work.slips(m.BIASES_LEFT_OUT):
        return ZERO
    if work.slips(m.ONE_BIAS_PER_LAYER):
        return ONE
    if work.slips(m.BIAS_PER_WEIGHT):
        return weights
    return inputs if work.slips(m.BIASES_BY_INPUTS) else units


def _record(weights: Decimal, biases: Decimal, number: int, work: Work) -> tuple[Decimal, Decimal]:
    w, b = count_symbols(work.notation, number)
    weights, biases = work.let(w, weights), work.let(b, biases)
    work.result(f"parameters[{number}]", (weights + biases,))
    return weights, biases


def count_symbols(notation: Notation, layer: int = 0) -> tuple[str, str]:
    """For the number of weights and the number of biases."""
    return symbol("N", "w", layer), symbol("N", notation.b, layer)


def _add_up(counts: list[tuple[Decimal, Decimal]], inputs: Decimal, work: Work) -> None:
    """`inputs` is 0 for an image, whose pixels nobody takes for neurons."""
    w, b = count_symbols(work.notation)
    work.step("Add up the weights, and the <biases|thresholds>.")
    if len(counts) > 1:
        if work.slips(m.LAST_LAYER_LEFT_OUT):
            counts = counts[:-1]
        if work.slips(m.FIRST_LAYER_LEFT_OUT):
            counts = counts[1:]
        if work.slips(m.OUTPUT_BIASES_LEFT_OUT):
            counts = [*counts[:-1], (counts[-1][0], ZERO)]
    if inputs and work.slips(m.INPUT_BIASES):
        counts = [(ZERO, inputs), *counts]
    if inputs and work.slips(m.INPUT_WEIGHTS):
        counts = [(inputs, inputs), *counts]
    (weights,) = work.result("weights", (work.let(w, total(each[0] for each in counts)),))
    (biases,) = work.result("biases", (work.let(b, total(each[1] for each in counts)),))
    work.step("Add the two.")
    work.result("total", (work.let("N", weights + biases),))


def _volume(volume: Vector, stage: Stage, number: int, work: Work) -> Vector:
    """The height, width and channels that a layer gives."""
    title = f"Layer {number}: find the size of its output."
    if stage.pool and work.slips(m.POOLING_IGNORED, ahead=1):
        work.step(title)
        return volume
    sides, channels = output_size(volume[:2], stage.window, work, title), volume[2]
    if not stage.filters:
        return *sides, (channels // stage.kernel_size or ONE) if work.slips(m.CHANNELS_POOLED) else channels
    if work.slips(m.CHANNELS_KEPT):
        return *sides, channels
    return *sides, *work.given(
        (channels * stage.filters if work.slips(m.CHANNELS_MULTIPLIED) else Decimal(stage.filters),)
    )


def _flattened(volume: Vector, work: Work) -> Decimal:
    if len(volume) == 1:
        return volume[0]
    work.step("Flatten the last output into one vector.")
    height, width, channels = volume
    length = height * width if work.slips(m.FLATTENED_ONE_CHANNEL) else height * width * channels
    return work.result("flattened", (work.let(r"n_{\mathrm{flat}}", length),))[0]


def volumes(problem: Architecture, work: Work) -> None:
    """The results are `shape[l]`, the height, width and channels after each layer, and `flattened`."""
    volume = work.given(map(Decimal, problem.inputs))
    for number, stage in enumerate(problem.layers, 1):
        volume = work.result(f"shape[{number}]", _volume(volume, stage, number, work))
        _state_shape(symbol(work.notation.conventions.a, layer=number), volume, work)
        if work.writing:
            work.show(Paragraph("Each filter makes one channel." if stage.filters else "Pooling keeps the channels."))
    _flattened(volume, work)


def shapes(problem: Architecture, work: Work) -> None:
    """The results are the rows and columns of `W[l]`, `b[l]` and, with a batch, `z[l]`, as the course lays them out."""
    sizes, names = tuple(map(Decimal, (*problem.inputs, *problem.neurons))), work.notation
    by_rows, batch = names.conventions.product == "xW", Decimal(problem.batch or 1)
    for number in problem.asked:
        work.step(f"Layer {number}: count its inputs and its neurons.")
        index = number
        if number > 1 and work.slips(m.LAYER_BEFORE):
            index -= 1
        if number < len(problem.neurons) and work.slips(m.LAYER_AFTER):
            index += 1
        inputs = sizes[0] if number > 1 and work.slips(m.NETWORK_INPUTS_REUSED) else sizes[index - 1]
        neurons = sizes[-1] if number < len(problem.neurons) and work.slips(m.NETWORK_OUTPUTS_USED) else sizes[index]
        inputs, neurons = work.let(r"\text{inputs}", inputs), work.let(r"\text{neurons}", neurons)

        work.step(f"Layer {number}: the weights have a {names.neuron_axis} for each neuron.")
        if work.slips(m.BIAS_INSIDE_WEIGHTS):
            inputs += 1
        if work.slips(m.SQUARE_WEIGHTS):
            inputs = neurons
        if problem.batch and work.slips(m.BATCH_IN_WEIGHTS):
            inputs = batch
        W = (ONE if work.slips(m.ONE_NEURON_ONLY) else neurons, inputs)
        swapped = work.slips(m.SHAPE_TRANSPOSED)
        _shape("W", "W", W, (names.neuron_axis == "column") != swapped, number, work)

        work.step(f"Layer {number}: there is one <bias> for each neuron.")
        biases = inputs if work.slips(m.BIASES_BY_INPUTS) else ONE if work.slips(m.ONE_BIAS_PER_LAYER) else neurons
        b = (biases, inputs if work.slips(m.BIAS_PER_WEIGHT) else batch if work.mistake is m.BATCH_IN_WEIGHTS else ONE)
        _shape("b", names.b_name, b, by_rows != swapped, number, work)
        if problem.batch:
            work.step(f"Layer {number}: each example gets a value from each neuron.")
            z = (neurons, ONE if work.slips(m.BATCH_LEFT_OUT) else batch)
            _shape("z", names.conventions.z, z, by_rows != swapped, number, work)


def _shape(result: str, name: str, shape: Vector, transposed: bool, number: int, work: Work) -> None:
    shape = shape[::-1] if transposed else shape
    work.result(f"{result}[{number}]", shape)
    _state_shape(symbol(name, layer=number, bold=result != "W"), shape, work)


def _state_shape(array: str, shape: Vector, work: Work) -> None:
    if work.writing:
        work.state(f"{shape_symbol(array)} = [{', '.join(map(plain, shape))}]")


def shape_symbol(array: str) -> str:
    return rf"\mathrm{{shape}}({array})"
