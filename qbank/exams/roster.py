"""A class list, as Canvas, Moodle, Blackboard, Google Classroom or a spreadsheet saves it."""

import re
from dataclasses import dataclass
from pathlib import Path

from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError, at, unknown
from qbank.core.reading import slug
from qbank.core.tables import InputTable, Row, loose, read_table
from qbank.exams.headings import EMAILS, IDENTIFIERS, LOGINS, NAMES, USERNAMES, id_in, name_columns, name_in
from qbank.exams.record import Student

LONGEST = 120  # characters in a name or an id

# The columns that a grade import needs, by the record's names for them.
PLATFORM = {
    "sis_user_id": ("sis user id",),
    "sis_login_id": ("sis login id",),
    "username": USERNAMES,
    "email": EMAILS,
    "section": ("section",),
}

_CANVAS_ROWS = ("pointspossible", "manualposting", "muted")
_SWALLOWED = re.compile(r"\n.*[,;\t|]")
_ROUNDED_BY_EXCEL = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Roster:
    students: tuple[Student, ...]
    notes: tuple[str, ...]  # on what was skipped or assumed


def read_roster(path: Path, id_column: str | None = None, name_column: str | None = None) -> Roster:
    """`name_column` may name several columns, with commas between."""
    named = [each.strip() for each in name_column.split(",")] if name_column else []
    table = read_table(path, (*IDENTIFIERS, *NAMES, *named, *filter(None, [id_column])))
    ids, logins = _id_column(table, id_column), table.columns(*LOGINS)
    names = _name_columns(table, named, ids)
    platform = {key: table.column(*headings) for key, headings in PLATFORM.items()}
    if is_canvas := table.column("sis login id", "sis user id") is not None:
        platform["canvas_id"] = table.column("id")
    for column in table.columns(*IDENTIFIERS):  # any of them finds the student at marking
        if column not in (ids, *platform.values()):
            platform[slug(table.header.cell(column))] = column

    students: dict[str, tuple[Student, Row]] = {}
    notes, without_id = list(table.notes), []
    for row in table.rows:
        id = next(filter(None, (id_in(row, column) for column in (ids, *logins))), "")
        name = name_in(row, names)
        if reason := _not_a_student(row, id, name, table):
            notes.append(f"{path}, row {row.number}: skipped '{(name or max(row.cells, key=len))[:60]}', {reason}.")
            continue
        if is_canvas and len(names) == 1 and name.count(",") == 1:  # its names are for sorting: "Müller, Zoë"
            name = " ".join(reversed([each.strip() for each in name.split(",")])).strip()
        _check(row, table, id, [row.cell(column) for column in names])
        if other := students.get(id.casefold()):
            raise QbankError(
                f"{path}: the id {id} is repeated, in rows {other[1].number} and {row.number}. "
                "Remove one, or choose another column with --id-column."
            )
        identifiers = {key: id_in(row, column) for key, column in platform.items() if id_in(row, column)}
        students[id.casefold()] = Student(id, name, identifiers), row
        if not id_in(row, ids):
            without_id.append(id)
    if without_id:
        notes.append(
            f"{path}: {counted(len(without_id), 'student')} with no {table.header.cell(ids)} will go by a login or "
            f"an email address, such as {without_id[0]}."
        )
    if not students:
        raise QbankError(f"{path} has no students with an id under its header, which is row {table.header.number}.")
    limits.within(f"the number of students in {path}", len(students), 1, limits.VERSIONS)
    return Roster(tuple(student for student, _ in students.values()), tuple(notes))


def _id_column(table: InputTable, heading: str | None) -> int:
    if heading:
        return _asked_for(table, heading)
    # Moodle has an ID number column even where the site fills none in.
    columns = (table.column(name) for name in IDENTIFIERS)
    found = next((column for column in columns if any(row.cell(column) for row in table.rows)), None)
    if found is None and (found := table.column(*IDENTIFIERS)) is None:
        raise _no_column(table, "ids", "--id-column")
    return found


def _name_columns(table: InputTable, headings: list[str], ids: int) -> list[int]:
    if headings:
        return [_asked_for(table, heading) for heading in headings]
    if found := name_columns(table, taken=[ids]):
        for column in found:
            table.column(table.header.cell(column))  # refuses a heading that is there twice
        return found
    if sum(map(bool, table.header.cells)) > len({ids, *table.columns(*IDENTIFIERS)}):
        raise _no_column(table, "names", "--name-column")
    return []  # a list of ids alone: students write their names in


def _asked_for(table: InputTable, heading: str) -> int:
    if (column := table.column(heading)) is None:
        raise QbankError(f"{table.source}: {unknown('column', heading, filter(None, table.header.cells))}")
    return column


def _no_column(table: InputTable, what: str, option: str) -> QbankError:
    headings = ", ".join(cell[:30] for cell in table.header.cells[:12] if cell)
    return QbankError(
        f"{table.source} has no column of {what} that qbank knows. Its header, row {table.header.number}, has: "
        f"{headings}. Name the column with {option}, or add a header such as id,name."
    )


def _not_a_student(row: Row, id: str, name: str, table: InputTable) -> str:
    if not id:
        return "a row of grade settings" if set(map(loose, row.cells)) & {*_CANVAS_ROWS} else "which has no id"
    if row.cells == table.header.cells:
        return "a repeat of the header"
    if loose(name) in ("studenttest", "teststudent") or any(cell.endswith("_previewuser") for cell in row.cells):
        return "the platform's test student"
    alone = sum(map(bool, row.cells)) == 1 < sum(map(bool, table.header.cells))
    if alone and (" " in id or not re.search(r"[\d@]", id)):
        return "which is a note, not a student"
    return "which is a total" if loose(id) in ("total", "totals") else ""


def _check(row: Row, table: InputTable, id: str, names: list[str]) -> None:
    with at(f"{table.source}, row {row.number}"):
        # An unclosed quote takes in the rows below it, separators and all.
        if any(len(cell) > LONGEST or _SWALLOWED.search(cell) for cell in (id, *names)) or "\n" in id:
            raise QbankError(
                f"an id or a name has several rows or over {LONGEST} characters. Is a quote mark unclosed?"
            )
        if table.is_text and any(row.cells[len(table.header.cells) :]):
            raise QbankError('it has more cells than the header. Put a name that has a comma in "quotes".')
        if not table.is_text and any(cell.startswith("=") for cell in (id, *names)):
            raise QbankError("a formula has no result. Open the file in a spreadsheet, and save it.")
        if _ROUNDED_BY_EXCEL.fullmatch(id):
            raise QbankError(f"a spreadsheet has rounded the id to {id}. Export the roster again, with ids as text.")
