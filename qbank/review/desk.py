"""The decisions that can be made. Each is checked against the folder as it is, and saved before it returns."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from qbank.api.scan import keep
from qbank.build.folder import Destination
from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ZERO, narrow, plain
from qbank.exams.record import Paper, Student
from qbank.marking.cells import ABSENT, AWAITED, BLANK, NO_MARKS, WRONG, read_cell
from qbank.marking.decisions import Change, Decision, Remark, in_force, same_text, working_of
from qbank.marking.register import plain_id
from qbank.review import moves, schemes
from qbank.review.files import Files
from qbank.review.pile import CELLS, Asked, CellTask, PageTask, Pile, PiledScript, Task
from qbank.scanning.assigning import assigned
from qbank.scanning.store import STUDENT
from qbank.scanning.table import VERSION

WORKING, ASIDE = "working", "aside"  # what a page can be, other than a sheet
LONGEST_ID = 120


class Outdated(QbankError):
    """The browser showed something that has changed since."""


class Form(Struct, kw_only=True, forbid_unknown_fields=True):
    """What the browser sends. Each action reads the fields that it needs."""

    tab: str = ""
    at: str = ""  # a task's key, or a queue
    seen: str = ""
    text: str = ""
    steps: tuple[int, ...] = ()
    slip: str = ""
    comment: str = ""
    student: str = ""
    version: str = ""
    sheet: str = ""
    decision: int = -1
    drop: str = ""
    negative: str = ""


class Desk:
    def __init__(self, folder: Path) -> None:
        self.files = Files(folder)

    @property
    def pile(self) -> Pile:
        return self.files.pile

    @contextmanager
    def _deciding(self, form: Form) -> Iterator[tuple[Destination, Task]]:
        with self.files.writing() as into:
            task = self.pile.tasks.get(form.at)
            if not task or self.pile.seen(task) != form.seen:
                raise Outdated("not saved: another tab, a scan or an edit of the table has changed this. Look again.")
            yield into, task

    def _change(self, task: CellTask, text: str, remark: Remark | None = None) -> Change:
        script = task.script
        return Change(
            script=script.name,
            student=text if task.column == STUDENT else self.pile.id_of(script),
            version=script.paper.version,
            column=task.column,
            before=self.pile.text_of(task),
            text=text,
            remark=remark,
            unseen=text in (BLANK[-1], ABSENT) and not task.pictures,
            signs=task.signs_of_writing(text),
            unwritten=text == NO_MARKS and task.is_unwritten,
        )

    def settle(self, form: Form) -> str:
        """A doubtful cell, or a written answer. Gives a label for what was done."""
        with self._deciding(form) as (into, task):
            if not isinstance(task, CellTask):
                raise QbankError("that is a page, and not a cell.")
            text = " ".join(unicodedata.normalize("NFC", narrow(form.text)).split())
            if not task.asked:
                return self._settle_id(into, task, _checked_id(text), form.tab)
            remark = None if task.queue == CELLS else _remark(task.asked, form, text)
            change = self._change(task, self._cell(task, task.asked, text), remark)
            label = f"{change.text} in column {task.column}"
            self.files.enter(into, Decision(tab=form.tab, label=label, changes=(change,)))
            return label

    def _cell(self, task: CellTask, asked: Asked, text: str) -> str:
        if not text:
            wanted = "type what was written, or 'blank'" if task.queue == CELLS else "award steps, or give a mark"
            raise QbankError(f"{wanted}.")
        if text.lower() == ABSENT:
            others = (self.pile.table.get(task.script.cells, c) for c in self.pile.table.answers if c != task.column)
            if any(each.lower() not in ("", AWAITED, ABSENT) for each in others):
                raise QbankError("this student has other answers, so was not absent.")
            return ABSENT
        if text.lower() in BLANK:
            return BLANK[-1]
        cell = read_cell(text, asked.question, asked.field)
        if asked.field.kind == "mark":
            return plain(sum(cell.values, ZERO))
        if text.lower() == WRONG:
            return WRONG
        return text.upper() if asked.field.kind == "choice" else text

    def _settle_id(self, into: Destination, task: CellTask, id: str, tab: str) -> str:
        change, other = self._change(task, id), self.pile.by_id.get(plain_id(id))
        decision = Decision(tab=tab, label=f"id {id}", changes=(change,))
        if not other or other is task.script:
            self.files.enter(into, decision)
        elif other.paper is not task.script.paper or not other.scans:
            raise QbankError(f"the table has student {id} already, on version {other.paper.version}. Check both ids.")
        else:  # their sheets were taken for two students'
            with self.files.moving(into, decision):
                task.script.cells[self.pile.table.places[STUDENT]] = id
        return decision.label

    def place(self, form: Form) -> str:
        """Say what a page is: a sheet, which is then read; extra working; or nothing to mark."""
        with self._deciding(form) as (into, task):
            files = self.files
            if not isinstance(task, PageTask) or not files.sheets or not files.layout:
                raise QbankError("that is not a page.")
            if task.scan.kind == "sheet":
                raise QbankError("this page has been read. Undo that to place it again.")
            scan, label = replace(task.scan, kind="other", code=None, script="", assigned=True), "a page set aside"
            if form.sheet != ASIDE and not scan.image:
                raise QbankError("this file has no picture to read. Scan it again, or set it aside.")
            if form.sheet == WORKING:
                scan.script, label = self._script(form.student).name, f"extra working of {form.student.strip()}"
            elif form.sheet != ASIDE:
                paper = self._paper(form.student if self.pile.papers.named else form.version)
                pages = {str(page.page): page for page in files.layout.by_version[paper.version]}
                if form.sheet not in pages:
                    raise QbankError(f"paper {paper.version} has {counted(len(pages), 'sheet')}. Say which this is.")
                if (coded := files.layout.page_of(task.scan)) and coded is not pages[form.sheet]:
                    raise QbankError(f"a corner code says that this is sheet {coded.page} of paper {coded.version}.")
                scan, images = assigned(files.folder, files.sheets, pages[form.sheet], task.scan)
                label = f"sheet {form.sheet} of paper {paper.version}" + ", to be read by eye" * (not images)
                keep(into, images)
            with files.moving(into, Decision(tab=form.tab, label=label)):
                files.store.scans[scan.name] = scan
            return label

    def _paper(self, typed: str) -> Paper:
        papers = self.pile.papers
        if not papers.named:
            return papers.register.paper(Student("", ""), typed.strip())
        if not typed.strip():
            raise QbankError("type the student's id.")
        return papers.register.paper(papers.register.student(typed.strip(), STUDENT), "")

    def _script(self, id: str) -> PiledScript:
        pile = self.pile
        found = pile.scripts.get(self._paper(id).version) if pile.papers.named else pile.by_id.get(plain_id(id.strip()))
        if not found:
            raise QbankError(f"the table has no row for student '{id.strip()[:40]}'.")
        return found

    def find(self, form: Form) -> Task:
        """A student's answer to the question of a queue. Without a roster, a new id is given a row."""
        pile = self.pile
        if not pile.papers.named and plain_id(_checked_id(form.student.strip())) not in pile.by_id:
            self._add(form.student.strip(), self._paper(form.version), form.tab)
        script = self._script(form.student)
        if form.version.strip() and self._paper(form.version) is not script.paper:
            raise QbankError(f"the table has that student on version {script.paper.version}. Check the id.")
        if not (task := next((task for task in script.tasks.values() if task.queue == form.at), None)):
            raise QbankError("that student's paper does not have this question.")
        return task

    def _add(self, id: str, paper: Paper, tab: str) -> None:
        with self.files.writing() as into:
            table, version = self.files.table, paper.version
            if plain_id(id) in self.pile.by_id:  # by another desk, just now
                return
            unused = (row for row in table.rows if sum(map(bool, row)) == 1 and table.get(row, VERSION) == version)
            (next(unused, None) or table.new_row({VERSION: version}))[table.places[STUDENT]] = id
            change = Change(script="", student=id, version=version, column=STUDENT, before="", text=id)
            self.files.enter(into, Decision(tab=tab, label=f"student {id} on version {version}", changes=(change,)))

    def lost(self) -> list[Change]:
        """Decisions whose cells have gone back to how they were, as when an old copy is saved over the table."""
        clashes = (task for task in self.pile.tasks.values() if isinstance(task, CellTask) and task.state == "clash")
        return [
            self._change(task, decided.text, decided.remark)
            for task in clashes
            if (decided := task.script.decided[task.column]) and self.pile.text_of(task) in ("", AWAITED)
        ]

    def restore(self, form: Form) -> str:
        with self.files.writing() as into:
            return self._enter_all(into, self.lost(), form, "put back")

    def unanswered(self, queue: str) -> list[Change]:
        """The unmarked answers to a written question that can be saved as blank all at once."""
        return [
            self._change(task, BLANK[-1], Remark(task.asked.question.fingerprint))
            for task in (self.pile.queues[queue] if queue in self.pile.papers.written else ())
            if isinstance(task, CellTask) and task.asked and task.state == "open" and self._seems_left(task, task.asked)
        ]

    def _seems_left(self, task: CellTask, asked: Asked) -> bool:
        """Its frame is empty and there is no extra working. In hand, it is optional and the student was there."""
        pile, script = self.pile, task.script
        if not pile.scanned:
            return asked.number in pile.papers.optional and bool(pile.said(script))
        review = pile.reviews.get((script.name, task.column))
        return bool(review and review.proposed == "") and not any(scan.kind == "other" for scan in script.scans)

    def skip_empty(self, form: Form) -> str:
        with self.files.writing() as into:
            return self._enter_all(into, self.unanswered(form.at), form, "not answered")

    def _enter_all(self, into: Destination, changes: list[Change], form: Form, what: str) -> str:
        if str(len(changes)) != form.seen or not changes:
            raise Outdated("not saved: the list has changed. Look again.")
        label = f"{counted(len(changes), 'cell')} {what}"
        self.files.enter(into, Decision(tab=form.tab, label=label, changes=tuple(changes)))
        return label

    def to_undo(self, tab: str) -> tuple[int, Decision] | None:
        """This tab's last decision that nothing has changed since. A tab that has made none takes anyone's."""
        decisions = self.files.decisions
        first = next((place for place, each in enumerate(decisions) if each.tab == tab), len(decisions))
        own = [(place, each) for place, each in in_force(decisions) if each.tab == tab or place < first]
        return next((each for each in reversed(own) if self._stands(each[1])), None)

    def _stands(self, decision: Decision) -> bool:
        pile = self.pile
        if move := moves.move_in(decision):
            rows = {name: pile.scripts[name].cells for name in move.after.rows if name in pile.scripts}
            return moves.still_stands(move.after, pile.store, pile.table, rows)
        for change in decision.changes:
            script = pile.owner(change)
            if not script or script.decided.get(change.column) is not change:
                return False
            if not same_text(pile.table.get(script.cells, change.column), change.text):
                return False
            if not change.script and pile.said(script):  # a row's id cannot go while it has answers
                return False
        return True

    def undo(self, form: Form) -> tuple[str, str]:
        """Gives the label of what was undone, and the key of its task."""
        with self.files.writing() as into:
            found = self.to_undo(form.tab)
            if not found or found[0] != form.decision:
                raise Outdated("not undone: that has been changed since.")
            place, done = found
            changes = tuple(replace(each, before=each.text, text=each.before, remark=None) for each in done.changes)
            undoing = Decision(tab=form.tab, label=done.label, changes=changes, undoes=place)
            if move := moves.move_in(done):
                with self.files.moving(into, replace(undoing, changes=())):
                    moves.put_back(move.before, self.files.store, self.files.table)
            else:
                self.files.enter(into, undoing)
        script = self.pile.owner(changes[0]) if changes else None
        if script and changes[0].column in script.tasks:
            return done.label, script.tasks[changes[0].column].key
        pages = (task for task in self.pile.tasks.values() if isinstance(task, PageTask))
        return done.label, next((task.key for task in pages if move and task.scan.name in move.before.scans), "")


def _checked_id(id: str) -> str:
    if not id or id == AWAITED:
        raise QbankError("type the student's id.")
    if len(id) > LONGEST_ID or not id.isprintable() or not id[0].isalnum():
        raise QbankError(f"an id starts with a letter or a digit, and has at most {LONGEST_ID} characters.")
    return id


def _remark(asked: Asked, form: Form, text: str) -> Remark:
    awards = schemes.awards(asked)
    if form.slip not in ("", *(each.mistake.name for each in schemes.likely_slips(asked))):
        raise QbankError("this question has no such slip.")
    given = [each for each in awards if each.last in form.steps]
    by_steps = given and same_text(text, plain(sum((each.marks for each in given), ZERO)))
    missed = tuple(number for each in awards if by_steps and each not in given for number in each.numbers)
    steps = tuple(number for each in given for number in each.numbers)
    working = working_of(asked.question) if steps else ""
    return Remark(asked.question.fingerprint, steps, missed, form.slip, _comment(form.comment), working)


def _comment(typed: str) -> str:
    """One comment that no font has would hold up the whole class's feedback."""
    if len(typed) > limits.COMMENT:
        raise QbankError(f"a comment can have at most {limits.COMMENT:,} characters.")
    plain_lines = ("".join(" " if unicodedata.category(c) == "Cc" else c for c in line) for line in typed.splitlines())
    comment = "\n".join(filter(None, (" ".join(line.split()) for line in plain_lines)))
    if not comment.isascii():
        from qbank.render.typst.fonts import no_font, printable

        if not printable(comment):
            raise no_font([f"'{word[:30]}'" for word in comment.split() if not printable(word)], "reword the comment")
    return comment
