"""Tables: those that a document has, and those without rules that set things side by side."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec.structs import replace

from qbank.content.blocks import Table
from qbank.render.strips import unbroken_width
from qbank.render.word.fitting import WIDER, shrunk, width_of
from qbank.render.word.markup import twips
from qbank.render.word.paragraphs import Place, labels_alone, paragraph, spacer, text_size, words

PADDING = 1.5  # millimetres at each side of a cell, as the table styles have it
NARROWEST, SLACK = 6, 1.5  # the width of words is a guess
ROOM_TO_WRITE = 9
MOST_COLUMNS = 63  # Word will not open a file with more
MOST_KEPT = 20  # rows of a grid that stay on one page
LONG_ROW = 1_500  # characters, past which a row may have to run over a page
_WHOLE, _AFTER = "<w:cantSplit/>", '<w:spacing w:after="100"/>'


def row(
    cells: Iterable[str], widths: Sequence[float], place: Place, properties: str = _WHOLE, across: Sequence[int] = ()
) -> str:
    """`across` is the number of columns that each cell takes, if any takes several."""
    written = ""
    for cell, width, count in zip(cells, widths, across or [1] * len(widths), strict=True):
        span = f'<w:gridSpan w:val="{count}"/>' * (count > 1)
        written += f'<w:tc><w:tcPr><w:tcW w:w="{place.twips(width)}" w:type="dxa"/>{span}</w:tcPr>'
        written += f"{cell or spacer()}</w:tc>"
    return f"<w:tr>{properties and f'<w:trPr>{properties}</w:trPr>'}{written}</w:tr>"


def at_least(millimetres: float) -> str:
    return f'<w:cantSplit/><w:trHeight w:val="{twips(millimetres)}" w:hRule="atLeast"/>'


def grid(rows: Iterable[str], widths: Sequence[float], place: Place, style: str = "Layout", head: bool = False) -> str:
    columns = "".join(f'<w:gridCol w:w="{place.twips(width)}"/>' for width in widths)
    return (
        f'{labels_alone(place)}<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/>'
        f'<w:tblW w:w="{sum(map(place.twips, widths))}" w:type="dxa"/>'
        f'<w:tblInd w:w="{place.twips(place.left)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f'<w:tblLook w:val="{"0620" if head else "0600"}"/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>'
        f"{''.join(rows)}</w:tbl>{spacer('<w:keepNext/>' * place.keep + _AFTER * (style != 'Layout'))}"
    )


def table(block: Table, place: Place) -> str:
    if len(block.header) > MOST_COLUMNS:
        first, rest = (
            replace(
                block, header=block.header[part], rows=tuple(each[part] for each in block.rows), widths=(), merged=()
            )
            for part in (slice(MOST_COLUMNS), slice(MOST_COLUMNS, None))
        )
        return table(first, place) + table(rest, place.later)
    widths, points = _columns(block, place)
    lines = block.spanning
    together = not block.widths and len(lines) <= MOST_KEPT
    rows = []
    for number, line in enumerate(lines):
        texts, columns = zip(*line, strict=True)
        own = [sum(widths[end - count : end]) for count, end in zip(columns, accumulate(columns), strict=True)]
        style = ("TableText" if number else "TableHeading") if block.widths else "TableEntry"
        keep = not number or (together and (place.keep or number < len(block.rows)))
        cells = (replace(place.cell(width - 2 * PADDING, style), keep=keep) for width in own)
        filled = (
            paragraph(words(text, cell, block.to_fill and not number, points), cell)
            for text, cell in zip(texts, cells, strict=True)
        )
        rows.append(row(filled, own, place, _row_properties(texts, not number, block.to_fill), columns))
    return grid(rows, widths, place, "RuledTable" if block.widths else "TableGrid", head=True)


def _row_properties(texts: Sequence[str], head: bool, to_fill: bool) -> str:
    if head:
        return "<w:cantSplit/><w:tblHeader/>"
    return (
        at_least(ROOM_TO_WRITE) if to_fill and not all(texts) else "<w:cantSplit/>" * (sum(map(len, texts)) < LONG_ROW)
    )


def _columns(block: Table, place: Place) -> tuple[list[float], float]:
    """Their widths, and the size of type if the usual one is too large."""
    if block.widths:
        return [place.room * share / sum(block.widths) for share in block.widths], 0
    columns = list(zip(block.header, *block.rows, strict=True))
    wanted = [max(NARROWEST, *map(width_of, column)) + 2 * PADDING + SLACK for column in columns]
    if block.to_fill:
        return [wanted[0], *((place.room - wanted[0]) * share / sum(block.shares) for share in block.shares)], 0
    if sum(wanted) <= place.room:
        return wanted, 0
    # Words wrap before anything shrinks.
    least = [WIDER * max(map(unbroken_width, column)) + 2 * PADDING + SLACK for column in columns]
    if (spare := place.room - sum(least)) > 0:
        share = spare / (sum(wanted) - sum(least))
        return [low + share * (high - low) for low, high in zip(least, wanted, strict=True)], 0
    return [each * place.room / sum(least) for each in least], shrunk(sum(least), place.room, text_size(place.layout))
