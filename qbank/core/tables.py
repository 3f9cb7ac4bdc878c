"""Tables as spreadsheets and course platforms save them: CSV, tab-separated text and .xlsx."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.reading import decoded, encoding_note, read_bytes
from qbank.core.workbooks import Numeric, sheets_in

SEPARATORS = ",;\t|"
HEADER_WITHIN = 50  # rows from the top
_OLD_EXCEL, _ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class InputTable:
    source: str  # what messages call it, such as a file's name
    header: Row
    rows: tuple[Row, ...]  # below the header, without empty rows
    is_text: bool = False  # so a stray separator shifts the cells after it
    notes: tuple[str, ...] = ()  # on what was assumed in reading it

    @classmethod
    def of(cls, source: str, records: Iterable[Mapping[str, str]]) -> "InputTable":
        """Rows that are in memory, each as its cells by heading. They are numbered from 1."""
        records = list(records)
        headings = tuple({heading: None for record in records for heading in record})
        rows = _rows([record.get(heading, "") for heading in headings] for record in records)
        return cls(source, Row(0, headings), tuple(rows))

    def columns(self, *names: str) -> list[int]:
        """Every column that has one of these names, matched loosely, in the order of the names."""
        headings = [loose(cell) for cell in self.header.cells]
        wanted = dict.fromkeys(filter(None, map(loose, names)))
        return [index for name in wanted for index, heading in enumerate(headings) if heading == name]

    def column(self, *names: str) -> int | None:
        """The column that has the first of these names to be there."""
        for first in self.columns(*names):
            heading = self.header.cells[first]
            found = self.columns(heading)
            if any(row.cell(other) != row.cell(first) for other in found[1:] for row in self.rows):
                raise QbankError(f"{self.source} has {len(found)} columns called '{heading}'. Rename all but one.")
            return first
        return None


def loose(heading: str) -> str:
    """A heading without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", heading).casefold()))


def read_table(
    path: Path, headings: Iterable[str], is_header: Callable[[Row], bool] | None = None, most_bytes: int | None = None
) -> InputTable:
    """Its header is the first row that `is_header`, or that has the most of these headings, or else the widest."""
    wanted = set(map(loose, headings))

    def fit(row: Row) -> tuple[int, int]:
        if is_header and is_header(row):
            return len(wanted) + 1, 0
        found = wanted.intersection(map(loose, row.cells))
        return len(found), 0 if found else sum(map(bool, row.cells))

    data = read_bytes(path, most_bytes)
    if data.startswith(_OLD_EXCEL):
        raise QbankError(f"{path} is an old or password-protected Excel workbook. Save it as plain .xlsx or as CSV.")
    is_text = not data.startswith(_ZIP)
    text, is_unicode = decoded(data, path) if is_text else ("", True)
    try:
        # Each sheet of a workbook, or the text split at each separator.
        readings = _splits(text) if is_text else _sheets(data, most_bytes or limits.UNPACKED_BYTES)
        tops = {name: list(islice(rows, HEADER_WITHIN)) for name, rows in readings.items()}
        fits = {name: max(map(fit, top), default=(0, 0)) for name, top in tops.items()}
        filled = [name for name in tops if not is_text and fits[name][0] and tops[name][1:]]
        best = max(filled or fits, key=fits.__getitem__)
        top, rest = tops[best], readings[best]
        if not top:
            raise QbankError(f"{path} is empty{'' if is_text else ', or its sheet is hidden'}.")
        header = max(top, key=fit)
        rows = tuple(row for row in (*top, *islice(rest, limits.ROWS)) if row.number > header.number)
    except _Unreadable as error:
        raise QbankError(f"{path} cannot be read as a table: {error}. Save it again as .xlsx or CSV.") from None
    if len(rows) > limits.ROWS:
        raise QbankError(f"{path} has more than the limit of {limits.ROWS:,} rows.")
    notes = [] if is_unicode else [encoding_note(path, (cell for row in (header, *rows) for cell in row.cells))]
    if others := [f"'{name}'" for name in filled if name != best]:
        notes.append(f"only the sheet '{best}' of {path} is read, and not {', '.join(others)}. Put all rows on one.")
    return InputTable(str(path), header, rows, is_text, tuple(notes))


class _Unreadable(Exception):
    pass


def _rows(table: Iterable[Iterable[str]]) -> Iterator[Row]:
    try:
        for number, cells in enumerate(table, 1):
            row = Row(number, tuple(map(_tidied, cells)))
            if any(row.cells):
                yield row
    except Exception as error:  # a damaged workbook fails in many ways, and only once it is read
        raise _Unreadable(error) from None


def _tidied(cell: str) -> str:
    """`="0041"` is how exports make Excel keep leading zeros."""
    if isinstance(cell, Numeric):
        return cell
    cell = unicodedata.normalize("NFC", cell.strip())
    return cell[2:-1] if len(cell) > 2 and cell.startswith('="') and cell.endswith('"') else cell


def _splits(text: str) -> dict[str, Iterator[Row]]:
    return {each: _rows(csv.reader(io.StringIO(text), delimiter=each, skipinitialspace=True)) for each in SEPARATORS}


def _sheets(data: bytes, most_bytes: int) -> dict[str, Iterator[Row]]:
    try:
        return {name: _rows(rows) for name, rows in sheets_in(data, most_bytes).items()} or {"": iter(())}
    except Exception as error:
        raise _Unreadable(error) from None
