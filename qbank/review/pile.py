"""The pile on the desk: every script, and each thing in it that needs a person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from typing import Literal, NamedTuple

from qbank.core.errors import QbankError
from qbank.exams.answer_any import optional_in
from qbank.exams.record import Paper, Record
from qbank.marking.cells import ABSENT, AWAITED, read_cell
from qbank.marking.decisions import SCAN, Change, Decision, in_force, same_text
from qbank.marking.items import ExamItem, paper_items
from qbank.marking.register import Register, plain_id
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Question
from qbank.scanning.scripts import CurrentSheets, unplaced
from qbank.scanning.store import STUDENT, RowHistory, Scan, Store
from qbank.scanning.table import VERSION, Cells, ResponsesFile

PAGES, CELLS, OTHERS = "pages", "cells", "others"  # queues; each written question has one too

State = Literal[
    "open",
    "clash",  # the table no longer holds what was decided
    "found",  # it was taken for unanswered, and its page has been scanned since
    "done",
    "idle",  # it holds nothing up, as an absent student's does not
]
LEFT = ("open", "clash", "found")


def digest(*things: object) -> str:
    return blake2b(repr(things).encode(), digest_size=8).hexdigest()


class Asked(NamedTuple):
    """One field of one paper."""

    number: int
    question: Question
    field: AnswerField
    queue: str


class Papers:
    """What is worked out once for a record."""

    def __init__(self, record: Record) -> None:
        self.record, self.register = record, Register(record)
        self.by_version = {paper.version: paper for paper in record.papers}
        self.named = bool(self.register.roster)
        self.optional = optional_in(record.answer_any)
        self.slip_keys: dict[str, dict[str, str]] = {}  # by queue and mistake, once that queue is opened
        self.asked: dict[str, dict[str, Asked]] = defaultdict(dict)  # by version and column
        written: dict[tuple[ExamItem, str], str] = {}
        for version, items in paper_items(record).items():
            for number, (question, item) in enumerate(zip(self.by_version[version].questions, items, strict=True), 1):
                for each in fields_of(question, number):
                    queue = CELLS
                    if each.kind == "mark":
                        queue = written.setdefault((item, each.label), f"question-{digest(item, each.letter)}")
                    self.asked[version][each.id] = Asked(number, question, each, queue)
        self.written = {
            queue: f"Question {item.number}{label}: {item.name.replace('_', ' ')}"
            for (item, label), queue in sorted(written.items())
        }


@dataclass(eq=False)
class PiledScript:
    """A row of the table, and its scans."""

    name: str
    paper: Paper
    cells: Cells
    scans: list[Scan]
    decided: dict[str, Change] = field(default_factory=dict)  # by column
    tasks: dict[str, "CellTask"] = field(default_factory=dict)

    @property
    def sheets(self) -> list[Scan]:
        return [scan for scan in self.scans if scan.kind == "sheet"]


@dataclass(eq=False)
class CellTask:
    """A doubtful cell, or a written answer."""

    key: str  # it goes in addresses, so it names nobody
    queue: str
    script: PiledScript
    column: str
    asked: Asked | None  # None for an id
    state: State = "idle"

    @property
    def pictures(self) -> list[str]:
        """Of the pages that show it."""
        return [scan.image for scan in self.script.sheets if any(each.column == self.column for each in scan.readings)]

    @property
    def is_unwritten(self) -> bool:
        """Whether it is a written answer of a scanned script, and no scan shows writing in its frame."""
        readings = (each for scan in self.script.sheets for each in scan.readings if each.column == self.column)
        return self.queue != CELLS and bool(self.script.sheets) and not any(each.shows_writing for each in readings)

    def signs_of_writing(self, text: str) -> int:
        """An absence speaks of every cell. A blank that may have lost pencil counts once, however often scanned."""
        readings = (each for scan in self.script.sheets for each in scan.readings if each.text != "")
        own = [each for each in readings if text == ABSENT or each.column == self.column]
        return len({each.column for each in own}) + sum(not each.looks_blank for each in own)

    def outdates(self, decided: Change, doubted: str | None) -> bool:
        """Whether writing has turned up since. `doubted` is what scanning has sent back to review."""
        if decided.signs is None:
            return doubted == decided.text
        is_unanswered = doubted is not None or decided.is_unanswered
        return is_unanswered and self.signs_of_writing(decided.text) > decided.signs


@dataclass(eq=False)
class PageTask:
    key: str
    queue: str
    scan: Scan
    state: State


Task = CellTask | PageTask


class Pile:
    def __init__(
        self,
        papers: Papers,
        layout: CurrentSheets | None,
        store: Store,
        table: ResponsesFile,
        decisions: Sequence[Decision],
    ) -> None:
        self.papers, self.layout, self.store, self.table = papers, layout, store, table
        self.reviews = {(review.script, review.column): review for review in store.reviews}
        self.scripts: dict[str, PiledScript] = {}
        for script in self._scripts():
            # A row that names another student's paper is that of whoever sat it.
            is_borrowed = papers.named and not script.scans and table.get(script.cells, VERSION)
            if script.name not in self.scripts or is_borrowed:
                self.scripts[script.name] = script
        self.list_ids()
        self.scanned = any(script.sheets for script in self.scripts.values())
        self.recall(decisions)

        self.titles = {PAGES: "Pages to place", CELLS: "Doubtful cells", **papers.written, OTHERS: "Other pages"}
        self.queues: dict[str, list[Task]] = {queue: [] for queue in self.titles}
        tasks: list[Task] = [*self._page_tasks()]
        tasks += (task for script in self.scripts.values() for task in self._tasks_of(script))
        self.tasks: dict[str, Task] = {task.key: task for task in tasks}
        for task in sorted(self.tasks.values(), key=_order):
            self.queues[task.queue].append(task)
        for script in self.scripts.values():
            self.judge(script)

    def _scripts(self) -> Iterator[PiledScript]:
        table, scans = self.table, defaultdict(list)
        for scan in self.store.scans.values():
            if scan.script and self.layout and (scan.kind == "other" or self.layout.page_of(scan)):
                scans[scan.script].append(scan)
        for cells in table.rows:
            id, version = table.get(cells, STUDENT), table.version_in(cells)
            name = version if self.papers.named else table.get(cells, SCAN) or (id and f"student {plain_id(id)}")
            if name and version:
                yield PiledScript(name, self.papers.by_version[version], cells, scans[name])

    def _page_tasks(self) -> Iterator[PageTask]:
        waiting = {scan.name for scan in unplaced(self.store.scans.values(), self.layout)}
        for scan in self.store.scans.values():
            key = digest(scan.name)
            if scan.assigned:
                yield PageTask(key, PAGES, scan, "done")
            elif scan.kind == "other":
                yield PageTask(key, OTHERS, scan, "done")
            elif scan.name in waiting:
                yield PageTask(key, PAGES, scan, "open")

    def _tasks_of(self, script: PiledScript) -> Iterator[CellTask]:
        columns: dict[str, Asked | None] = {} if self.papers.named or not script.scans else {STUDENT: None}
        for column, asked in (columns | self.papers.asked[script.paper.version]).items():
            queue = asked.queue if asked else CELLS
            if queue != CELLS or column in script.decided or self.table.get(script.cells, column) == AWAITED:
                script.tasks[column] = CellTask(digest(script.name, column), queue, script, column, asked)
                yield script.tasks[column]

    def list_ids(self) -> None:
        known = (script for script in reversed(self.scripts.values()) if self.id_of(script) not in ("", AWAITED))
        self.by_id = {plain_id(self.id_of(script)): script for script in known}

    def id_of(self, script: PiledScript) -> str:
        return self.table.get(script.cells, STUDENT)

    def text_of(self, task: CellTask) -> str:
        return self.table.get(task.script.cells, task.column)

    def owner(self, change: Change) -> PiledScript | None:
        """Scanning may have joined its row to another, or given it a name since."""
        script = self.scripts.get(change.script)
        if not script and not self.papers.named:
            script = self.by_id.get(plain_id(change.student))
        return script if script and script.paper.version == change.version else None

    def recall(self, decisions: Sequence[Decision]) -> None:
        for each in self.scripts.values():
            each.decided.clear()
        for _, decision in in_force(decisions):
            self.note(decision)

    def note(self, decision: Decision) -> None:
        for change in decision.changes:
            if script := self.owner(change):
                asked = self.papers.asked[change.version].get(change.column)
                if not change.remark or (asked and asked.question.fingerprint == change.remark.question):
                    script.decided[change.column] = change

    def said(self, script: PiledScript) -> set[str]:
        """All that its answers' cells hold."""
        return {self.table.get(script.cells, column).lower() for column in self.table.answers} - {""}

    @property
    def is_open_ended(self) -> bool:
        """With neither a roster nor scans, only the marker knows whether there is another script."""
        return not (self.papers.named or self.scanned)

    def is_untyped(self, script: PiledScript) -> bool:
        """Whether it has marks for written answers, and nothing for any of its other questions."""
        columns = (column for column, asked in self.papers.asked[script.paper.version].items() if asked.queue == CELLS)
        others = [self.table.get(script.cells, column) for column in columns]
        return bool(others and not any(others) and self.said(script) - {ABSENT})

    def judge(self, script: PiledScript) -> None:
        """Bring the states of its tasks up to date."""
        said = self.said(script)
        away = said - {AWAITED} == {ABSENT}
        sat = bool(said - {AWAITED} or (said and script.sheets) or not self.scanned)
        is_markable = sat and self.id_of(script) != AWAITED  # its row may yet be joined to another
        doubted = self.store.rows.get(script.name, RowHistory()).doubted
        for task in script.tasks.values():
            text, decided = self.text_of(task), script.decided.get(task.column)
            is_doubted = decided and text == AWAITED and task.outdates(decided, doubted.get(task.column))
            if decided and ((decided.unseen and task.pictures) or is_doubted):
                is_replaced = _is_settled(text, task.asked) and not same_text(text, decided.text)
                task.state = "done" if is_replaced else "found"
            elif decided and not same_text(text, decided.text):
                task.state = "clash"
            elif _is_settled(text, task.asked):
                task.state = "done"
            elif away or (task.queue != CELLS and script.sheets and not is_markable):
                task.state = "idle"
            else:
                task.state = "open" if is_markable or text == AWAITED else "idle"

    def seen(self, task: Task) -> str:
        """Changes with anything that a decision on it rests on."""
        if isinstance(task, PageTask):
            return digest(task.scan.kind, task.scan.script, task.scan.code, task.scan.assigned)
        script, question = task.script, task.asked and task.asked.question.fingerprint
        return digest(self.text_of(task), script.decided.get(task.column), question, task.pictures)

    def listed(self, queue: str) -> list[Task]:
        return [task for task in self.queues[queue] if task.state != "idle"]

    def left(self, queue: str) -> int:
        return sum(task.state in LEFT for task in self.queues[queue])

    @property
    def is_answered(self) -> bool:
        return any(map(self.said, self.scripts.values()))

    @property
    def is_done(self) -> bool:
        return not self.next_left() and self.is_answered

    def next_left(self, queue: str = PAGES, after: Task | None = None, onward: bool = True) -> Task | None:
        """The next in its queue, then any that were skipped there, then the first of the other queues."""
        tasks = self.queues[queue]
        start = tasks.index(after) + 1 if after in tasks and after else 0
        others = (task for other in self.queues.values() if onward for task in other)
        return next((task for run in (tasks[start:], tasks, others) for task in run if task.state in LEFT), None)

    def beside(self, task: Task, step: int) -> Task | None:
        tasks = [each for each in self.queues[task.queue] if each.state != "idle" or each is task]
        place = tasks.index(task) + step
        return tasks[place] if 0 <= place < len(tasks) else None

    @cached_property
    def by_file(self) -> dict[tuple[str, int], Scan]:
        return {(scan.file, scan.number): scan for scan in self.store.scans.values()}


def _is_settled(text: str, asked: Asked | None) -> bool:
    if not asked or asked.queue == CELLS or text.lower() == ABSENT:
        return text != AWAITED
    try:
        read_cell(text, asked.question, asked.field)
    except QbankError:
        return False
    return True


def _order(task: Task) -> tuple[bool, str]:
    """Ids come first. Scanned written answers are shuffled, since the order of the roster would name them."""
    if isinstance(task, PageTask) or task.queue == CELLS:
        return isinstance(task, CellTask) and task.column != STUDENT, ""
    return not task.script.sheets, task.key if task.script.sheets else ""
