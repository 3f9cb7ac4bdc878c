"""The blocks that questions and documents are made of. Templates know these, and no family.

A `str` is text with maths (see `text.py`) unless its comment says LaTeX.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from qbank.content.figures import Figure


class Base(Struct, frozen=True, omit_defaults=True, tag=str.lower, gc=False):
    pass


class Heading(Base, frozen=True):
    text: str
    aside: str = ""


class Paragraph(Base, frozen=True):
    text: str
    label: str = ""  # in bold, before the text


class Equations(Base, frozen=True):
    """LaTeX formulas side by side. They wrap, and one that is wider than the page shrinks to fit."""

    formulas: tuple[str, ...]


class Table(Base, frozen=True):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # With widths (shares of the line), rows are ruled lightly and text wraps. Without, it is a boxed grid.
    widths: tuple[float, ...] = ()
    to_fill: bool = False  # a grid across the whole line, whose empty cells have room to write in
    # In a grid: the row and column of each empty cell that is part of the one to its left. The header is row 0.
    merged: tuple[tuple[int, int], ...] = ()

    @property
    def spanning(self) -> list[list[tuple[str, int]]]:
        """The header and the rows. Each cell has the number of columns that it takes."""
        lines: list[list[tuple[str, int]]] = []
        for row, cells in enumerate((self.header, *self.rows)):
            starts = [column for column in range(len(cells)) if (row, column) not in self.merged]
            lines.append([(cells[start], end - start) for start, end in pairwise([*starts, len(cells)])])
        return lines

    @property
    def shares(self) -> list[float]:
        """Of the columns to fill, after the first. A word, such as that for the total, needs more than a number."""
        return [max(10, 3 * len(heading)) / 10 for heading in self.header[1:]]


class List(Base, frozen=True):
    """Each item is blocks, which may hold another list. It has at least one."""

    items: tuple[tuple[Block, ...], ...]
    labels: tuple[str, ...] = ()  # one for each item, such as `1.` or `(a)`; without them, items have bullets

    @property
    def labelled(self) -> list[tuple[str, tuple[Block, ...]]]:
        return list(zip(self.labels or ("•",) * len(self.items), self.items, strict=True))

    @property
    def start(self) -> int | None:
        """The first number, if the labels count on as in `1.`, `2.`, which a format can then do itself."""
        if not self.labels or not (first := self.labels[0].removesuffix(".")).isdecimal():
            return None
        counted = all(label == f"{number}." for number, label in enumerate(self.labels, int(first)))
        return int(first) if counted else None


class Code(Base, frozen=True):
    lines: str  # printed exactly, in a fixed-width font: nothing in it is maths


class Picture(Base, frozen=True):
    figure: Figure


class Image(Base, frozen=True):
    data: bytes
    format: Literal["png", "jpg"]
    alt: str
    width: float  # millimetres


class Step(Struct, frozen=True, omit_defaults=True, gc=False):
    title: str
    lines: tuple[str, ...]  # LaTeX
    blocks: tuple[Block, ...] = ()


class Steps(Base, frozen=True):
    steps: tuple[Step, ...]
    first: int = 1


class Options(Base, frozen=True):
    options: tuple[tuple[str, str], ...]  # label and text
    columns: int


class AnswerSpace(Base, frozen=True):
    height: float  # millimetres of room for working
    blanks: tuple[str, ...] = ()  # each is followed by a line to write on


class Field(Base, frozen=True):
    """A label in the margin beside its blocks, such as `Given`."""

    label: str
    blocks: tuple[Block, ...]


class Item(Base, frozen=True):
    """A numbered question: `blocks` beside the figure, then `below` at full width."""

    number: str
    blocks: tuple[Block, ...]
    figure: Figure | None = None
    below: tuple[Block, ...] = ()
    breakable: bool = False  # it may not fit on one page; even then `blocks` stay together if they can
    tags: tuple[str, ...] = ()  # lines of small print in the right margin, such as its outcomes
    joined_by: str = ""  # "OR", in the middle of a line above it, if it is an alternative to the item before

    @property
    def overhang(self) -> int:
        """The further millimetres that a long number, such as P10, needs to keep clear of the text."""
        return 2 * max(0, len(self.number) - 2)


Block = (
    Heading
    | Paragraph
    | Equations
    | Table
    | List
    | Code
    | Picture
    | Image
    | Steps
    | Options
    | AnswerSpace
    | Field
    | Item
)
