"""Blocks as lines of plain text."""

import textwrap
from collections.abc import Iterable

from qbank.content.blocks import (
    AnswerSpace,
    Block,
    Equations,
    Field,
    Heading,
    Image,
    Item,
    Options,
    Paragraph,
    Picture,
    Steps,
    Table,
)
from qbank.content.diagrams import draw
from qbank.content.text import spans
from qbank.outputs import plain_maths
from qbank.outputs.typography import without_controls

INDENT = "  "


def sentence(text: str) -> str:
    """Text with maths on one line."""
    return "".join(plain_maths.one_line(each) if is_maths else without_controls(each) for is_maths, each in spans(text))


def as_text(blocks: Iterable[Block], width: int = 80) -> str:
    return "\n".join(line.rstrip() for line in _all(blocks, width)).strip("\n")


def _all(blocks: Iterable[Block], width: int, indent: str = "") -> list[str]:
    return [indent + line for block in blocks for line in _lines(block, width - len(indent))]


def _wrapped(text: str, width: int, label: str = "") -> list[str]:
    lines = [line for each in sentence(text).split("\n") for line in textwrap.wrap(each, max(20, width - len(label)))]
    return [(" " * len(label) if index else label) + line for index, line in enumerate(lines)]


def _lines(block: Block, width: int) -> list[str]:
    match block:
        case Heading():
            return ["", *_wrapped(block.text, width)]
        case Paragraph():
            return _wrapped(block.text, width, block.label and f"{block.label} ")
        case Equations():
            return _formulas(block.formulas, width)
        case Field():
            return ["", block.label, *_all(block.blocks, width, INDENT)]
        case Steps():
            lines = []
            for number, step in enumerate(block.steps, block.first):
                lines += _wrapped(step.title, width, f"{number}. ")
                lines += [2 * INDENT + line for tex in step.lines for line in plain_maths.lines(tex)]
                lines += _all(step.blocks, width, 2 * INDENT)
            return lines
        case Table():
            rows = [[sentence(cell) for cell in row] for row in (block.header, *block.rows)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            head, *body = ("  ".join(map(str.rjust, row, widths)) for row in rows)
            return [head, "─" * len(head), *body]
        case Options():
            return [line for label, text in block.options for line in _wrapped(text, width, f"({label}) ")]
        case Picture() | Image():
            return _wrapped(f"[Figure: {block.alt if isinstance(block, Image) else draw(block.figure).alt}]", width)
        case Item():
            return ["", f"{block.number}.", *_all((*block.blocks, *block.below), width, INDENT)]
        case AnswerSpace():
            return []


def _formulas(formulas: tuple[str, ...], width: int) -> list[str]:
    rows: list[list[str]] = []
    for box in map(plain_maths.lines, formulas):
        if rows and len(rows[-1][0]) + 4 + len(box[0]) <= width:
            rows[-1] = plain_maths.side_by_side([rows[-1], ["    "], box])
        else:
            rows.append(box)
    return [line for row in rows for line in row]
