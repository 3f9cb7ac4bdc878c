"""The geometry of neuron and network diagrams, worked out once for every format."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, product

from msgspec.structs import replace

from qbank.content.figures import (
    AnyShape,
    Circle,
    Column,
    Drawing,
    Figure,
    Label,
    NetworkDiagram,
    NeuronDiagram,
    Point,
    Polygon,
    arrow,
    towards,
)
from qbank.content.language import Language, _, in_turn, language, local_text, ngettext, numerals

MOST_ROWS = 6
DOTS = r"\vdots"


def draw(figure: Figure) -> Drawing:
    return _drawn(figure, language())


@lru_cache(maxsize=512)
def _drawn(figure: Figure, spoken: Language) -> Drawing:
    """The alt text and the numbers are in the student's language, so each language has drawings of its own."""
    drawing = _geometry(figure)
    if not spoken.decimal_comma:
        return drawing
    shapes = (
        replace(each, text=local_text(numerals(each.text))) if isinstance(each, Label) else each
        for each in drawing.shapes
    )
    return replace(drawing, shapes=tuple(shapes), alt=numerals(drawing.alt))


def _geometry(figure: Figure) -> Drawing:
    if isinstance(figure, NeuronDiagram):
        return _neuron(figure)
    if isinstance(figure, NetworkDiagram):
        return _network(figure)
    return figure


def _elided(labels: tuple[str, ...]) -> tuple[str, ...]:
    return labels if len(labels) <= MOST_ROWS else (*labels[: MOST_ROWS - 2], DOTS, labels[-1])


def _symbols(tex: str) -> str:
    return re.sub(r"\\math[a-z]+|\\(?=[a-z])|[{}_^]", "", tex)


def _width(*labels: str) -> float:
    """A safe guess at the widest label, in millimetres."""
    return max(1.65 * len(_symbols(label).replace(" ", "")) + 2 * ("=" in label) + 1 for label in labels)


def _neuron(neuron: NeuronDiagram) -> Drawing:
    inputs, weights = _elided(neuron.inputs), _elided(neuron.weights)
    gap, radius = 6.0, 3.4
    height = max(gap * len(inputs) + 1, 20.0)
    middle = height / 2 + 1.2
    start = _width(*inputs)
    bend = start + _width(*weights) + 1
    total = (bend + 7 + len(inputs) / 2, middle)
    box = total[0] + radius + _width(neuron.z) + 3
    tip = box + 6.4 + 4.5

    shapes: list[AnyShape] = []
    for row, (x, w) in enumerate(zip(inputs, weights, strict=True)):
        y = middle + gap * (row - (len(inputs) - 1) / 2)
        if x == DOTS:
            shapes.append(Label((start / 2, y - 1), f"${DOTS}$"))
            continue
        shapes += arrow((start, y), (bend, y), towards(total, (bend, y), radius))
        shapes += [Label((start - 0.8, y), f"${x}$", "right"), Label(((start + bend) / 2, y - 2), f"${w}$")]
    corners = ((box, middle - 3.2), (box + 6.4, middle - 3.2), (box + 6.4, middle + 3.2), (box, middle + 3.2))
    shapes += [
        Circle(total, radius, "grey"),
        Label(total, r"$\Sigma$"),
        *arrow((total[0], middle - radius - 4), (total[0], middle - radius)),
        Label((total[0] - 1, middle - radius - 5.8), f"${neuron.bias}$", "left"),
        *arrow((total[0] + radius, middle), (box, middle)),
        Label(((total[0] + radius + box - 1) / 2, middle - 2.2), f"${neuron.z}$"),
        Polygon(corners, "grey"),
        Label((box + 3.2, middle), "$f$"),
        Label((box + 3.2, middle + 5.8), neuron.activation),
        *arrow((box + 6.4, middle), (tip, middle)),
        Label((tip + 0.7, middle), f"${neuron.a}$", "left"),
    ]
    width = max(tip + _width(neuron.a), total[0] + _width(neuron.bias), box + 3.2 + len(neuron.activation) * 0.75)
    pairs = zip(neuron.inputs, neuron.weights, strict=True)
    alt = _(
        "A neuron. Inputs: %(inputs)s. The products are summed with %(bias)s to give %(z)s, "
        "and %(activation)s turns that into the output %(a)s.",
        inputs=in_turn(_("%(input)s with weight %(weight)s", input=f"${x}$", weight=f"${w}$") for x, w in pairs),
        bias=f"${neuron.bias}$",
        z=f"${neuron.z}$",
        activation=neuron.activation,
        a=f"${neuron.a}$",
    )
    return Drawing(width, height, tuple(shapes), alt)


def _network(network: NetworkDiagram) -> Drawing:
    columns = network.columns
    radius, gap, top = 2.7, 6.6, 5.0
    rows = max(len(_elided(column.nodes)) for column in columns)
    spacing = max(20.0, max(len(column.caption) for column in columns) * 1.45 + 1)
    left = max(5.0, len(columns[0].caption) * 0.83)  # half the caption, in a wide font
    shapes: list[AnyShape] = []
    centres: list[list[Point]] = []
    for index, column in enumerate(columns):
        x, nodes = left + index * spacing, _elided(column.nodes)
        centres.append([])
        for row, node in enumerate(nodes):
            centre = (x, top + gap * (row + (rows - len(nodes) + 1) / 2))
            if node != DOTS:
                centres[-1].append(centre)
                shapes.append(Circle(centre, radius, "grey" if index else "none"))
            if column is columns[-1] and node != DOTS:
                shapes += arrow((x + radius, centre[1]), (x + radius + 4, centre[1]))
                shapes.append(Label((x + radius + 4.7, centre[1]), f"${node}$", "left"))
            elif node:
                shapes.append(Label(centre, f"${node}$"))
        shapes.append(Label((x, top + gap * rows + 2), column.caption))
        if column.edges:
            shapes.append(Label((x - spacing / 2, 2.4), f"${column.edges}$"))
    for before, after in pairwise(centres):
        for source, target in product(before, after):
            shapes += arrow(towards(source, target, radius), towards(target, source, radius), style="thin")
    right = max(radius + 4.7 + _width(*columns[-1].nodes), len(columns[-1].caption) * 0.75)
    width = left + spacing * (len(columns) - 1) + right
    return Drawing(width, top + gap * rows + 4, tuple(shapes), " ".join(_network_in_words(network)))


def _network_in_words(network: NetworkDiagram) -> Iterator[str]:
    inputs, *layers = network.columns
    yield ngettext(
        "A fully connected network with %(count)s input.",
        "A fully connected network with %(count)s inputs.",
        len(inputs.nodes),
    )
    yield from _nodes_in_words(inputs)
    for number, layer in enumerate(layers, 1):
        count = len(layer.nodes)
        if layer.caption == ngettext("%(count)s neuron", "%(count)s neurons", count):
            yield ngettext(
                "Layer %(layer)s has %(count)s neuron.", "Layer %(layer)s has %(count)s neurons.", count, layer=number
            )
        else:
            yield ngettext(
                "Layer %(layer)s has %(count)s neuron (%(caption)s).",
                "Layer %(layer)s has %(count)s neurons (%(caption)s).",
                count,
                layer=number,
                caption=layer.caption,
            )
        if layer.edges:
            yield _("The arrows into it are marked %(label)s.", label=f"${layer.edges}$")
        yield from _nodes_in_words(layer)


def _nodes_in_words(column: Column) -> Iterator[str]:
    if any(column.nodes):
        labels = (f"${node}$" for node in _elided(column.nodes) if node)
        yield _("From the top: %(labels)s.", labels=in_turn(labels))
