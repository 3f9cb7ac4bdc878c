"""Reading a responses table against the papers. Every fault is found in one pass, and none becomes a mark."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from qbank.content.text import counted, listed
from qbank.core.errors import QbankError
from qbank.core.numbers import ZERO
from qbank.core.tables import InputTable, Row
from qbank.exams.answer_any import AnswerAny, optional_in
from qbank.exams.headings import NAMES
from qbank.exams.record import Paper, Record, Student
from qbank.marking.cells import ABSENT, AWAITED, BLANK, WRONG, Cell, read_cell
from qbank.marking.columns import columns_named, titled
from qbank.marking.identity import ID_HEADINGS, Identities
from qbank.marking.items import ExamItem
from qbank.marking.register import Register, plain_id
from qbank.marking.typed import split_parts
from qbank.questions.fields import AnswerField, fields_of, is_hand_marked
from qbank.questions.question import Question

MOST_FAULTS = 200  # reading stops here, since the file is probably another exam's

VERSION_HEADINGS = ("version", "key version", "exam version", "paper")
HEADINGS = (*ID_HEADINGS, *NAMES, *VERSION_HEADINGS)  # by which the header is found in a file
_AWAITED = f"'{AWAITED}' awaits review. Run qbank review, or type over it."


@dataclass(frozen=True)
class Response:
    student: Student
    paper: Paper
    cells: dict[int, tuple[Cell, ...]]  # by the question's number on the paper
    unchosen: tuple[int, ...] = ()  # the questions that were theirs to leave, and have no cells
    in_vain: frozenset[int] = frozenset()  # those that they chose, and that are dropped


@dataclass(frozen=True)
class Responses:
    present: list[Response]
    absent: list[Student]
    notes: list[str]  # what the instructor should know was assumed


def read_responses(
    table: InputTable,
    record: Record,
    items: Mapping[str, Sequence[ExamItem]],
    dropped: Container[ExamItem],
    zero_unreadable: bool,
) -> Responses:
    kept = {
        version: [number for number, item in enumerate(in_order, 1) if item not in dropped]
        for version, in_order in items.items()
    }
    return _Reader(table, record, kept, zero_unreadable).read()


class _Reader:
    def __init__(self, table: InputTable, record: Record, kept: Mapping[str, list[int]], zero_unreadable: bool) -> None:
        self.table, self.kept, self.zero_unreadable = table, kept, zero_unreadable
        self.register, self.rules, self.optional = Register(record), record.answer_any, optional_in(record.answer_any)
        self.present: list[Response] = []
        self.absent: list[Student] = []
        self.faults: dict[str, None] = {}  # these two are sets that keep their order
        self.notes = dict.fromkeys(table.notes)
        self.student_rows: dict[str, int] = {}
        self.paper_rows: dict[str, int] = {}
        self.identities = Identities(table, self.register)
        if not self.identities.id_columns:
            raise self._no_column("student", "Head the column of ids 'student'.")
        self.version_column = table.column(*VERSION_HEADINGS)
        if self.version_column is None and self.register.needs_version:
            raise self._no_column("version", "This exam has no roster, so each row must say which paper was sat.")
        self.columns = self._answer_columns(max(len(paper.questions) for paper in record.papers))
        self.usual_width = Counter(len(row.cells) for row in (table.header, *table.rows)).most_common(1)[0][0]

    def _no_column(self, name: str, why: str) -> QbankError:
        return QbankError(f"{self.table.source}, row {self.table.header.number}: there is no '{name}' column. {why}")

    def _answer_columns(self, questions: int) -> dict[int, dict[str, int]]:
        """The place of each question's columns, by the letter of the part or by none."""
        if not (named := columns_named(self.table.header.cells)):
            raise self._no_column("1", "Head each question's column with its number: 1, 2, 3a, 3b.")
        columns: dict[int, dict[str, int]] = defaultdict(dict)
        for index, (number, letter) in named.items():
            with self._at(self.table.header, index):
                if letter in columns[number]:
                    raise QbankError(f"question {number}{letter} has two columns. Keep one.")
                if 1 <= number <= questions:
                    columns[number][letter] = index
                elif titled(self.table.header.cell(index)):  # a form's own question, such as "9. Any comments?"
                    self._note(self.table.header, index, f"ignored, as the exam has {counted(questions, 'question')}.")
                elif any(row.cell(index) for row in self.table.rows):
                    raise QbankError(f"the exam has {counted(questions, 'question')}. Is this another exam's table?")
        return columns

    def _place(self, row: Row, column: int | None) -> str:
        heading = " ".join(self.table.header.cell(column).split())[:30]
        return f"row {row.number}" if column is None else f"row {row.number}, column {heading}"

    @contextmanager
    def _at(self, row: Row, column: int | None = None) -> Iterator[None]:
        try:
            yield
        except QbankError as error:
            self._fault(row, column, str(error))

    def _fault(self, row: Row, column: int | None, fault: str) -> None:
        self.faults[f"{self._place(row, column)}: {fault}"] = None

    def read(self) -> Responses:
        for row in self.table.rows:
            if len(self.faults) >= MOST_FAULTS:
                break
            if row.cells != self.table.header.cells:  # as where two tables were joined
                with self._at(row):
                    self._check_width(row)
                    self._read_row(row)
        for rule in () if self.faults else self.rules:
            self._check_entered(rule)
        if self.faults:
            faults = list(self.faults)[:MOST_FAULTS]
            count = f"{'at least ' if len(faults) == MOST_FAULTS else ''}{counted(len(faults), 'fault')}"
            raise QbankError("\n  ".join((f"{self.table.source} has {count}, so nothing was graded.", *faults)))
        if not self.present:
            raise QbankError(f"{self.table.source} has no answers in it yet. Fill in a row for each student.")
        if self.register.roster:
            present = {response.student.id for response in self.present}
            self.absent = [student for student in self.register.roster if student.id not in present]
        return Responses(self.present, self.absent, list(self.notes))

    def _check_width(self, row: Row) -> None:
        """An unquoted 0,5 in a comma-separated file moves every later answer along by one."""
        width = len(self.table.header.cells)
        if len(row.cells) <= width or not self.table.is_text:
            return
        halves = any(left.lstrip("-−").isdecimal() and right.isdecimal() for left, right in pairwise(row.cells[1:]))
        if any(row.cells[width:]) or (halves and len(row.cells) > self.usual_width):
            raise QbankError(
                f"it has {len(row.cells)} cells under {width} headings. "
                'Put quotes round an answer that has a comma in it, like "0,5".'
            )

    def _read_row(self, row: Row) -> None:
        said = {row.cell(index).lower() for parts in self.columns.values() for index in parts.values()} - {""}
        id_column = self.identities.column_in(row)
        if not said and not row.cell(id_column):
            return  # a version that nobody sat
        if self.identities.is_summary(row):
            self._note(row, None, "skipped, as it is a summary and not a student.")
            return
        if row.cell(id_column) == AWAITED:
            self._fault(row, id_column, _AWAITED)
            return
        student = paper = None
        with self._at(row, id_column):
            student = self._student(row)
        if student is None:
            return
        # A table with names is a class list, like the blank one, and has a row for those who stayed away.
        if said - {AWAITED} == {ABSENT} or (not said and self.identities.name_columns):
            self.absent.append(student)
            return
        with self._at(row, self.version_column):
            paper = self._paper(row, student)
        if paper is None:
            return
        if not said:
            self._note(row, None, f"{student.id} has no answers and scores 0. Type '{ABSENT}' if they were away.")
        kept = self.kept[paper.version]
        cells = {number: self._cells(row, number, paper.questions[number - 1]) for number in kept}
        unchosen = tuple(n for n in kept if n in self.optional and not any(cell.typed for cell in cells[n]))
        in_vain = frozenset(number for number in self.optional.difference(kept) if self._has_answer(row, number))
        response = Response(student, paper, {n: cells[n] for n in kept if n not in unchosen}, unchosen, in_vain)
        self.present.append(response)
        for rule in self.rules:
            given = len(rule.best(dict.fromkeys([*response.cells, *in_vain], ZERO)))
            if given < rule.count and self._may_be_unmarked(row, response, rule):
                self._note(row, None, f"{student.id} has {given} of the {rule.count} to be answered in {_span(rule)}.")

    def _has_answer(self, row: Row, number: int) -> bool:
        return any(row.cell(column).lower() not in BLANK for column in self.columns[number].values())

    def _may_be_unmarked(self, row: Row, response: Response, rule: AnswerAny) -> bool:
        """An empty cell, unlike a dash, does not say that a written question was left."""
        written = (
            n for n in rule.numbers if n in response.unchosen and is_hand_marked(response.paper.questions[n - 1])
        )
        return any(not row.cell(column) for number in written for column in self.columns[number].values())

    def _check_entered(self, rule: AnswerAny) -> None:
        """A part that a whole class left out has more likely not been marked or typed in."""
        left = [(each.paper, n) for each in self.present for n in rule.numbers if n in each.unchosen]
        columns = [column for number in rule.numbers for column in self.columns[number].values()]
        if not left or any(row.cell(column) for row in self.table.rows for column in columns):
            return
        if any(is_hand_marked(paper.questions[number - 1]) for paper, number in left):
            self._fault(self.table.header, None, f"{_span(rule)} have no marks yet. Type those that were answered.")
        else:
            self.notes[f"nobody answered any of {_span(rule)}. Have their answers been typed in?"] = None

    def _note(self, row: Row, column: int | None, note: str) -> None:
        self.notes[f"{self._place(row, column)}: {note}"] = None

    def _student(self, row: Row) -> Student:
        student = self.identities.student(row)
        if doubt := self.identities.check_name(row, student):
            self._note(row, None, doubt)
        first = self.student_rows.setdefault(student.id if self.register.roster else plain_id(student.id), row.number)
        if first != row.number:
            raise QbankError(f"student {student.id[:40]} is repeated from row {first}. Keep one of the two rows.")
        return student

    def _paper(self, row: Row, student: Student) -> Paper:
        paper = self.register.paper(student, row.cell(self.version_column))
        if paper.student and (first := self.paper_rows.setdefault(paper.version, row.number)) != row.number:
            raise QbankError(f"the paper made for {paper.version} was sat in row {first}, and there is only one.")
        if paper.student not in (None, student):
            self._note(row, self.version_column, f"{student.id} is marked on the paper made for {paper.version}.")
        return paper

    def _cells(self, row: Row, number: int, question: Question) -> tuple[Cell, ...]:
        fields = fields_of(question, number)
        columns = self._columns_used(row, number, tuple(field.letter for field in fields))
        if number in self.optional and not self._has_answer(row, number):
            return ()
        together = len(columns) < len(fields)
        cells = []
        for position, field in enumerate(fields if columns else ()):
            column = columns[0 if together else position]
            if row.cell(column) == AWAITED:
                self._fault(row, column, _AWAITED)
                continue
            try:
                typed = _share(row.cell(column), question, fields, position) if together else row.cell(column)
                cells.append(read_cell(typed, question, field))
            except QbankError as error:
                cells.append(self._unreadable(row, column, field, error))
        return tuple(cells)

    def _columns_used(self, row: Row, number: int, letters: tuple[str, ...]) -> list[int]:
        """Where a row has its answer. All the parts may be together under 3, and a lone answer may be under 3a."""
        have = self.columns[number]
        if tuple(have) == letters:
            return list(have.values())
        ways = [way for way in (letters, ("",) if letters[0] else ("a",)) if have.keys() >= set(way)]
        if not ways:
            missing = listed([f"{number}{letter}" for letter in letters if letter not in have], "or")
            self._fault(self.table.header, None, f"there is no column {missing}.")
            return []
        way = next((way for way in ways if any(row.cell(have[each]).lower() not in BLANK for each in way)), ways[0])
        for letter, column in have.items():
            if letter not in way and row.cell(column).lower() not in BLANK:
                wanted = listed([f"{number}{each}" for each in way])
                self._fault(row, column, f"on this student's paper, question {number} goes under {wanted} alone.")
        return [have[letter] for letter in way]

    def _unreadable(self, row: Row, column: int, field: AnswerField, error: QbankError) -> Cell:
        if field.kind == "mark":
            self._fault(row, column, str(error))
        elif self.zero_unreadable:
            self._note(row, column, f"'{row.cell(column)[:40]}' cannot be read, and is marked wrong.")
        elif row.cell(column).lower() == ABSENT:
            self._fault(row, column, f"it says '{ABSENT}', but the row has answers. Type this one, or remove those.")
        else:
            self._fault(row, column, f"{error} If that is what was written, type '{WRONG}'.")
        return Cell(row.cell(column)[:40])


def _span(rule: AnswerAny) -> str:
    return f"questions {rule.numbers[0]} to {rule.numbers[-1]}"


def _share(typed: str, question: Question, fields: Sequence[AnswerField], position: int) -> str:
    """One part's share of a cell that answers them all."""
    if typed.lower() in (*BLANK, WRONG):
        return typed
    if not (shares := split_parts(typed, question)):
        columns = listed([field.id for field in fields])
        raise QbankError(f"'{typed[:40]}' does not give each part in order. Part them with ; or use columns {columns}.")
    return shares[position]
