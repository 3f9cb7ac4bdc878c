"""Whose row it is, from the ids and the name in it."""

from collections import Counter

from qbank.core.errors import QbankError
from qbank.core.tables import InputTable, Row, loose
from qbank.exams.headings import IDENTIFIERS, id_in, name_columns, name_in
from qbank.exams.record import Student
from qbank.marking.names import agrees, resembling, same_script, words_of
from qbank.marking.register import Register

ID_HEADINGS = ("student", *IDENTIFIERS)
_SUMMARIES = ("total", "totals", "average", "overallaverage", "mean", "pointspossible")


class Identities:
    def __init__(self, table: InputTable, register: Register) -> None:
        self.table, self.register = table, register
        self.id_columns = self._id_columns()
        self.name_columns = name_columns(table, taken=self.id_columns)
        self._rows_named = Counter(name_in(row, self.name_columns) for row in table.rows)

    def _id_columns(self) -> list[int]:
        """Best first. In some exports, Student holds the names and another column the ids."""
        table = self.table
        columns = table.columns(*ID_HEADINGS)
        if table.columns("completion time"):  # Microsoft Forms numbers its rows under ID
            columns = [column for column in columns if column or loose(table.header.cell(0)) != "id"]
        if not self.register.roster:
            return sorted(columns, key=lambda column: not any(row.cell(column) for row in table.rows))[:1]
        known = {column: sum(bool(self._fitting(row, column)) for row in table.rows) for column in columns}
        columns.sort(key=lambda column: -known[column])
        filled = {column: sum(bool(row.cell(column)) for row in table.rows) for column in columns}
        # A column of some other numbers may fit a student by chance.
        return columns[:1] + [column for column in columns[1:] if 0 < filled[column] <= 2 * known[column]]

    def _fitting(self, row: Row, column: int) -> list[Student]:
        return self.register.fitting(row.cell(column), self.table.header.cell(column))

    def column_in(self, row: Row) -> int:
        """The column that says whose row this is."""
        return max(self.id_columns, key=lambda column: (len(self._fitting(row, column)) == 1, bool(row.cell(column))))

    def is_summary(self, row: Row) -> bool:
        """A row such as a spreadsheet's total."""
        label = next(filter(None, row.cells), "")
        return loose(label) in _SUMMARIES and not self._fitting(row, self.column_in(row))

    def student(self, row: Row) -> Student:
        column = self.column_in(row)
        if not id_in(row, column):
            raise QbankError("the student's id is missing.")
        if not self.register.roster:
            return Student(id_in(row, column), name_in(row, self.name_columns))
        student = self.register.student(row.cell(column), self.table.header.cell(column))
        for other in self.id_columns:
            if (fitting := self._fitting(row, other)) and student not in fitting:
                raise QbankError(
                    f"'{row.cell(column)}' is {_called(student)}, but '{row.cell(other)}' in the same row is "
                    f"{_called(fitting[0])}. Correct one of them."
                )
        return student

    def check_name(self, row: Row, student: Student) -> str:
        """Refuses a name that is someone else's. Gives a note on one that is only doubtful."""
        name = name_in(row, self.name_columns)
        written, listed = words_of(name[:200]), words_of(student.name)
        if not self.register.roster or not listed or agrees(written, listed):
            return ""
        clash = f"the id is that of {_called(student)}, but the name is '{name[:60]}'"
        if others := self.register.named(written):
            raise QbankError(f"{clash}, whose id is {others[0].id}. Correct the id or the name.")
        alike = resembling(written, listed)
        # A stranger's name on several rows is that of whoever typed them into a form.
        if alike == len(written) or self._rows_named[name] > 1:
            return ""
        if not alike and len(written) > 1 and same_script(written, listed):
            raise QbankError(f"{clash}. Correct the id, or empty the name if they are one person.")
        return f"{clash}. The row is marked by its id."


def _called(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else f"student {student.id}"
