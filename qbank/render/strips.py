"""Tables that are too wide for large print. Shrinking one to fit would undo what large print is for."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from qbank.content.blocks import Block, Table
from qbank.content.text import spans, text_width
from qbank.documents.document import USUAL_PRINT, Layout

EMPTY_CELL, CELL_PADDING = 8, 5  # millimetres, as the Typst preamble has them
OVERHANG = 1.1  # as much of the line as a grid may want, since a little shrinking reads better than a cut


def in_strips(blocks: Iterable[Block], room: float, layout: Layout) -> list[Block]:
    """In large print, each wide table as several, one under another, that all have its first column."""
    if layout.font_size <= USUAL_PRINT:
        return list(blocks)
    return [each for block in blocks for each in (_strips(block, room) if isinstance(block, Table) else [block])]


def _strips(table: Table, room: float) -> list[Table]:
    if table.to_fill or table.merged:
        return [table]
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [max(text_width(cell) or EMPTY_CELL for cell in column) + CELL_PADDING for column in columns]
    wraps = bool(table.widths) or widths[0] + max(widths[1:], default=0) > OVERHANG * room
    least = [max(map(unbroken_width, column)) + CELL_PADDING for column in columns] if wraps else widths
    most = int(room if wraps else OVERHANG * room)
    # The narrowest limit that needs no more strips makes them even.
    groups = min((_groups(least, limit) for limit in range(most // 2, most + 1)), key=len)
    strips = []
    for group in groups:
        header, *rows = zip(*(columns[at] for at in group), strict=True)
        shares = _shares([least[at] for at in group], [widths[at] for at in group], room) if wraps else ()
        strips.append(replace(table, header=header, rows=tuple(rows), widths=shares))
    return strips


def _groups(widths: Sequence[float], limit: float) -> list[list[int]]:
    groups = [[0]]
    for at in range(1, len(widths)):
        if groups[-1][1:] and sum(widths[each] for each in (*groups[-1], at)) > limit:
            groups.append([0])
        groups[-1].append(at)
    return groups


def _shares(least: Sequence[float], wanted: Sequence[float], room: float) -> tuple[float, ...]:
    """Each column has room for its longest word, and what is spare goes by how much it holds."""
    spare = max(0, room - sum(least))
    widths = [low + spare * high / sum(wanted) for low, high in zip(least, wanted, strict=True)]
    return tuple(round(width / sum(widths), 3) for width in widths)


def unbroken_width(text: str) -> float:
    """Of its longest word or formula."""
    pieces = (
        piece for is_maths, stretch in spans(text) for piece in ([f"${stretch}$"] if is_maths else stretch.split())
    )
    return max(map(text_width, pieces), default=0)
