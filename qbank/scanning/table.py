"""responses.csv, which scanning shares with people. No reading replaces what a person typed."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from qbank.core.errors import QbankError
from qbank.core.tables import InputTable
from qbank.exams.record import Paper, Student
from qbank.marking.cells import AWAITED
from qbank.marking.columns import answer_columns, columns_named
from qbank.marking.decisions import SCAN, same_text
from qbank.marking.identity import Identities
from qbank.marking.register import Register
from qbank.marking.responses import VERSION_HEADINGS
from qbank.render.spreadsheet import verbatim_csv
from qbank.scanning.store import STUDENT, RowHistory

VERSION = "version"

Cells = list[str]

_ANYONE = Student("", "")


class ResponsesFile:
    """Every row and column of the file, whether or not it is ours."""

    def __init__(self, read: InputTable, register: Register, papers: Iterable[Paper]) -> None:
        self.register = register
        self._identities = Identities(read, register)
        if not self._identities.id_columns:
            raise QbankError(f"{read.source} has no '{STUDENT}' column. Head the column of ids '{STUDENT}'.")
        if stray := next((row for row in read.rows if any(row.cells[len(read.header.cells) :])), None):
            raise QbankError(f'{read.source}, row {stray.number}, has more cells than headings. Quote one like "0,5".')
        self.header = list(read.header.cells)
        self.rows = [[row.cell(place) for place in range(len(self.header))] for row in read.rows]
        self.places = {f"{number}{letter}": place for place, (number, letter) in columns_named(self.header).items()}
        self.places[STUDENT] = self._identities.id_columns[0]
        for name, place in ((VERSION, read.column(*VERSION_HEADINGS)), (SCAN, read.column(SCAN))):
            if place is not None:
                self.places[name] = place
        self.answers = answer_columns(papers)
        self.as_saved = self.encoded()
        for column in self.answers if register.roster else (VERSION, *self.answers, SCAN):
            if column not in self.places:
                self.places[column] = len(self.header)
                for cells in (self.header, *self.rows):
                    cells.append(column if cells is self.header else "")

    def get(self, cells: Cells, column: str) -> str:
        return cells[self.places[column]] if column in self.places else ""

    def new_row(self, given: Mapping[str, str]) -> Cells:
        self.rows.append(cells := [""] * len(self.header))
        for column, text in given.items():
            cells[self.places[column]] = text
        return cells

    def remove(self, cells: Cells) -> None:
        self.rows = [each for each in self.rows if each is not cells]

    def version_in(self, cells: Cells) -> str | None:
        """Of the paper that a row answers. A student on the roster has their own, unless the row says otherwise."""
        with suppress(QbankError, KeyError, StopIteration):
            typed = ((cells[place], self.header[place]) for place in self._identities.id_columns)
            fitting = (found[0] for each in typed if len(found := self.register.fitting(*each)) == 1)
            return self.register.paper(
                next(fitting) if self.register.roster else _ANYONE, self.get(cells, VERSION)
            ).version
        return None

    def by_script(self) -> dict[str, Cells]:
        """The first row of each script, from the foot up. Its name is its version with a roster, or else its scan."""
        name_of = self.version_in if self.register.roster else lambda cells: self.get(cells, SCAN)
        return {name: cells for cells in reversed(self.rows) if (name := name_of(cells))}

    def note_typing(self, cells: Cells, row: RowHistory, pages: Iterable[Collection[str]]) -> None:
        """Settle each cell that is not as scanning left it. `pages` has the columns of each sheet."""
        for columns in (self.answers, *pages):
            # A spreadsheet that was open during a scan saves its old, empty cells over the new ones.
            lost = sum(row.written.get(column, [""])[-1] not in ("", AWAITED) for column in columns)
            if (lost > 1 or columns is self.answers) and not any(self.get(cells, column) for column in columns):
                row.written = {column: texts for column, texts in row.written.items() if column not in columns}
                row.settled -= set(columns)
        for column in self.answers if self.register.roster else (STUDENT, *self.answers):
            text = self.get(cells, column)
            if text == AWAITED or (column == STUDENT and not text):
                row.settled.discard(column)
            elif not any(same_text(text, each) for each in row.written.get(column, [""])):
                row.settled.add(column)

    def fill(self, cells: Cells, row: RowHistory, texts: Mapping[str, str]) -> None:
        for column, text in texts.items():
            if column not in row.settled:
                old = self.get(cells, column)
                row.written[column] = [text] if same_text(old, text) else [old, text]
                cells[self.places[column]] = old if same_text(old, text) else text

    @property
    def changed(self) -> bool:
        return self.encoded() != self.as_saved

    def encoded(self) -> bytes:
        """Cells are as they were typed. Scanning adds only numbers, letters and the names of options."""
        return verbatim_csv([self.header, *self.rows])


def require_closed(path: Path) -> None:
    """A spreadsheet that has the table open would save its old copy over the new one."""
    for lock in (path.with_name(f".~lock.{path.name}#"), path.with_name(f"~${path.name}")):
        if lock.exists():
            raise QbankError(f"{path} is open in a spreadsheet. Save it, close it and try again, or delete {lock}.")
    try:
        if path.exists():
            path.open("r+b").close()
    except PermissionError:
        raise QbankError(f"{path} cannot be written. If it is open in a spreadsheet, close it and try again.") from None
