"""The cells of an .xlsx file as the text that was typed in them."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from functools import cache, partial
from itertools import islice
from typing import Any

_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # in a cell's format; a per cent sign here does not scale the number


class Numeric(str):
    """The digits of a cell that holds a number, so their point is a decimal one in any language."""


def sheets_in(data: bytes, most_bytes: int) -> dict[str, Iterator[Iterable[str]]]:
    """The rows of each sheet that is not hidden, by its name."""
    if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > most_bytes:
        raise ValueError(f"unpacked, it passes the limit of {most_bytes // 10**6} MB")
    typed, results = _cells(data, results=False), cache(partial(_cells, data, results=True))

    def texts(name: str) -> Iterator[Iterable[str]]:
        read = 0  # rows of results; most workbooks have no formula, and are gone through once
        for place, row in enumerate(typed[name]):
            if any(cell.data_type == "f" for cell in row):
                row = tuple(map(_worked_out, row, next(islice(results()[name], place - read, None))))
                read = place + 1
            yield map(_shown, row)

    return {name: texts(name) for name in typed}


def _cells(data: bytes, results: bool) -> dict[str, Iterator[tuple[Any, ...]]]:
    import openpyxl

    sheets: list[Any] = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results).worksheets
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs write wrong ones
    return {sheet.title: islice(sheet.rows, 2**20) for sheet in sheets if sheet.sheet_state == "visible"}


def _worked_out(typed: Any, result: Any) -> Any:
    """A program that writes a formula may store no result, which must not pass for an empty cell."""
    return typed if result.value is None and result.data_type == "n" else result


def _shown(cell: Any) -> str:
    value = getattr(cell.value, "text", cell.value)  # an array formula has one
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) not in (int, float):
        return "" if value is None else str(value)
    if "%" in _LITERAL.sub("", cell.number_format or ""):
        return f"{100 * value:.15g}%"
    digits = Numeric(f"{value:.15g}")
    # An id kept as a number gets its leading zeros from the cell's format.
    return digits.zfill(len(cell.number_format)) if re.fullmatch("0+", cell.number_format or "") else digits
