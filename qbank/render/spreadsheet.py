"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable
from decimal import Decimal

from qbank.core.numbers import plain

Cell = str | Decimal


def csv_bytes(rows: Iterable[Iterable[Cell]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(map(_inert, row) for row in rows)
    text = file.getvalue()
    # Excel shows accents rightly only after a byte order mark.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _inert(cell: Cell) -> str:
    """Text that a spreadsheet will not run as a formula."""
    if isinstance(cell, Decimal):
        return plain(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
