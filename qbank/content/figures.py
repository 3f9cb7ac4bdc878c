"""Figures. A `Drawing` is geometry, in millimetres from the top left; the others describe one briefly."""

from math import hypot
from typing import Literal

from msgspec import Struct

from qbank.core.terse import Terse

Point = tuple[float, float]


class Shape(Terse, frozen=True, tag=str.lower):
    pass


class Line(Shape, frozen=True):
    points: tuple[Point, ...]
    style: Literal["plain", "thin", "thick", "dashed"] = "plain"


class Polygon(Shape, frozen=True):
    points: tuple[Point, ...]
    fill: Literal["black", "grey", "none"] = "black"


class Circle(Shape, frozen=True):
    centre: Point
    radius: float
    fill: Literal["black", "grey", "none"] = "none"


class Label(Shape, frozen=True):
    """Text with maths at 8 pt, centred vertically on its point."""

    at: Point
    text: str
    align: Literal["left", "center", "right"] = "center"


AnyShape = Line | Polygon | Circle | Label


class Drawing(Struct, frozen=True, tag="drawing"):
    width: float
    height: float
    shapes: tuple[AnyShape, ...]
    alt: str  # text with maths: all that it shows, for someone who cannot see it


class NeuronDiagram(Struct, frozen=True, tag="neuron"):
    """Each field but `activation` is LaTeX."""

    inputs: tuple[str, ...]
    weights: tuple[str, ...]
    bias: str
    z: str
    a: str
    activation: str


class Column(Struct, frozen=True, omit_defaults=True):
    """One layer of a network diagram: LaTeX for its nodes and its incoming edges, and a caption."""

    nodes: tuple[str, ...]
    caption: str
    edges: str = ""


class NetworkDiagram(Struct, frozen=True, tag="network"):
    columns: tuple[Column, ...]


Figure = Drawing | NeuronDiagram | NetworkDiagram


def arrow(*points: Point, style: Literal["plain", "thin"] = "plain") -> list[AnyShape]:
    """A line through the points, with a head at the last."""
    length = 1.5 if style == "plain" else 1.2
    x, y = points[-1]
    base_x, base_y = towards(points[-1], points[-2], length)
    side_x, side_y = (y - base_y) / 3, (base_x - x) / 3
    head = ((x, y), (base_x + side_x, base_y + side_y), (base_x - side_x, base_y - side_y))
    return [Line((*points[:-1], (base_x, base_y)), style), Polygon(head)]


def towards(start: Point, end: Point, distance: float) -> Point:
    """The point at this distance from `start` on the way to `end`."""
    share = distance / hypot(end[0] - start[0], end[1] - start[1])
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
