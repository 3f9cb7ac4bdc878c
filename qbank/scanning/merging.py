"""Bringing the table up to date with all the scans so far."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Set
from dataclasses import replace

from qbank.exams.record import Record
from qbank.marking.cells import ABSENT, AWAITED, BLANK, NO_MARKS
from qbank.marking.decisions import SCAN, same_text
from qbank.marking.register import plain_id
from qbank.questions.fields import fields_of
from qbank.scanning.crops import Crop, crops_of
from qbank.scanning.deciding import Proposal, check_ids, checked, decide, id_alone, is_untouched
from qbank.scanning.scripts import CurrentSheets, ScannedScript, faults_in, scripts_of
from qbank.scanning.store import STUDENT, Fault, Review, RowHistory, Store
from qbank.scanning.table import VERSION, Cells, ResponsesFile

MAYBE_UNREAD = f"No sheet was found, but an unreadable page may be theirs. Scan it again, or type '{ABSENT}'."
TYPED_BEFORE = {
    BLANK[-1]: "It was given as blank before this sheet was scanned.",
    NO_MARKS: "It was given no marks before this sheet was scanned.",
    ABSENT: f"The student was given as absent, but a sheet of theirs has marks. If they were away, type '{ABSENT}'.",
}


class Merge:
    """Changes the table and the store, in memory. `new` names the scans that have just been given.

    With `only`, just those scripts are filled in again, and any that gain a page. That is quick for a large class.
    """

    def __init__(
        self,
        store: Store,
        table: ResponsesFile,
        layout: CurrentSheets,
        record: Record,
        new: Container[str],
        only: Set[str] | None = None,
    ) -> None:
        self.store, self.table, self.layout = store, table, layout
        self.papers = {paper.version: paper for paper in record.papers}
        self.named = bool(table.register.roster)
        self.crops: list[Crop] = []
        self.faults: list[Fault] = []
        owners = {name: scan.script for name, scan in store.scans.items()}
        self.shown: dict[str, set[str]] = defaultdict(set)  # by script, the columns with writing in earlier scans
        for scan in filter(layout.is_read, store.scans.values()):
            self.shown[scan.script].update(each.column for each in scan.readings if each.shows_writing)
        self.checked: dict[str, set[str]] = defaultdict(set)  # and those of them that a person has settled

        self.rows = table.by_script()
        for name, cells in self.rows.items():
            self._note_typing(name, cells)
        if not self.named:
            self._join_rows()
        typed = {
            name: table.get(cells, STUDENT) for name, cells in self.rows.items() if STUDENT in self._row(name).settled
        }
        self.scripts = scripts_of(store.scans.values(), layout, self.named, typed)
        self.arrived = {name for name, scan in store.scans.items() if scan.script != owners[name]}
        gained = {store.scans[name].script for name in self.arrived}
        left_alone = set() if only is None else self.scripts.keys() - only - gained
        store.reviews = [review for review in store.reviews if review.script in left_alone]
        decided = {
            name: id_alone(script)
            if name in left_alone
            else decide(script, layout.by_version[script.version], self.papers[script.version])
            for name, script in self.scripts.items()
        }
        check_ids(decisions for name, decisions in decided.items() if name not in typed)
        for script in (each for each in self.scripts.values() if each.name not in left_alone):
            self._enter(script, checked(decided[script.name], self.papers[script.version], record.conventions))
            self.faults += faults_in(script, layout, self._whose(script), new)
        self.unseen = list(self._without_sheets())

    def _row(self, name: str) -> RowHistory:
        return self.store.rows.setdefault(name, RowHistory())

    def _whose(self, script: ScannedScript) -> str:
        id = self.table.get(self.rows[script.name], STUDENT) if script.name in self.rows else AWAITED
        return f"student {id}" if id != AWAITED else f"a script of paper {script.version}"

    def _note_typing(self, name: str, cells: Cells) -> None:
        pages = self.layout.by_version.get(self.table.version_in(cells) or "", [])
        columns = [{box.column for box in page.boxes}.intersection(self.table.answers) for page in pages]
        self.table.note_typing(cells, self._row(name), columns)
        self.checked[name] = self._row(name).settled & self.shown[name]

    def _join_rows(self) -> None:
        """Rows that a person has given one id become one, unless that would lose something typed."""
        table, alike = self.table, defaultdict(list)
        for name, cells in reversed(self.rows.items()):
            if (id := table.get(cells, STUDENT)) not in ("", AWAITED):
                alike[plain_id(id), table.version_in(cells)].append(name)
        for first, *others in alike.values():
            kept, row = self.rows[first], self._row(first)
            for other in others:
                cells, settled = self.rows[other], self._row(other).settled
                ours = {table.places[column] for column in (STUDENT, SCAN, *table.answers)}
                typed = {place for place, text in enumerate(cells) if text and place not in ours}
                # A blank for a sheet that one row lacked gives way to what was typed from it in the other.
                given_up = row.settled.intersection(self._unchecked_blanks(other))
                typed |= {table.places[column] for column in settled - given_up - {STUDENT}}
                held = {table.places[column] for column in row.settled.difference(self._unchecked_blanks(first))}
                held |= {place for place in typed - ours if kept[place]}
                if STUDENT not in settled | row.settled or any(kept[place] != cells[place] for place in typed & held):
                    continue
                own = (each for scan in self.store.scans.values() if scan.script == first for each in scan.readings)
                hidden = {each.column for each in own if each.is_hidden}
                self.shown[first] |= hidden.intersection(self._unchecked_blanks(other))
                for place in typed:
                    kept[place] = cells[place]
                row.settled |= settled
                row.doubted |= self._row(other).doubted
                self.checked[first] |= self.checked[other]
                table.remove(cells)
                del self.rows[other], self.store.rows[other]
                for scan in self.store.scans.values():
                    scan.script = first if scan.script == other else scan.script

    def _cells_for(self, name: str, version: str, id: str | None) -> Cells:
        """The script's row. Without a roster it takes one that has its id, or else an unused one of its version."""
        table = self.table
        if name not in self.rows:
            free = [] if self.named else [cells for cells in table.rows if not table.get(cells, SCAN)]
            free = [cells for cells in free if table.version_in(cells) == version]
            own = (cells for cells in free if id and plain_id(table.get(cells, STUDENT)) == plain_id(id))
            unused = (cells for cells in free if sum(map(bool, cells)) == 1)
            cells = next(own, None) or next(unused, None)
            self.rows[name] = cells or table.new_row({STUDENT if self.named else VERSION: version})
            if not self.named:
                self.rows[name][table.places[SCAN]] = name
            self._note_typing(name, self.rows[name])
        return self.rows[name]

    def _enter(self, script: ScannedScript, decisions: Mapping[str, Proposal]) -> None:
        texts = {column: AWAITED if each.doubt else each.text or "" for column, each in decisions.items()}
        if is_untouched(decisions):
            advice = f"If the student was there, type '{BLANK[-1]}' under each question."
            first, whose = script.scans[0], f" ({self._whose(script)})" * (script.name in self.rows)
            self.faults.append(Fault("empty", f"{first.place}{whose}: nothing is written on it. {advice}", first.image))
            if not self.named and script.name not in self.rows:
                return
            texts = dict.fromkeys(texts, "")
        elif not any(text for column, text in texts.items() if column != STUDENT):
            texts[next(iter(texts))] = BLANK[-1]  # an empty row would be an absent student
        id = decisions.get(STUDENT, Proposal(None))
        cells = self._cells_for(script.name, script.version, None if id.doubt else id.text)
        self._doubt_typing(script)
        for column, typed in self._row(script.name).doubted.items():
            if column in decisions:
                decisions = {**decisions, column: replace(decisions[column], doubt=TYPED_BEFORE[typed])}
                texts[column] = AWAITED
        self.table.fill(cells, self._row(script.name), texts)
        for column in sorted(decisions, key=lambda column: column != STUDENT):
            if self.table.get(cells, column) == AWAITED:
                self._review(script.name, script.version, column, decisions[column])

    def _unchecked_blanks(self, name: str) -> dict[str, str]:
        """What a person gave, by column, for no answer before any scan showed writing there."""
        row, cells = self._row(name), self.rows[name]
        given = {column: self.table.get(cells, column) for column in row.settled - self.checked[name] - {STUDENT}}
        blanks = {column: BLANK[-1] for column, text in given.items() if text.lower() in BLANK}
        # A 0 that scanning never asked for was given with the paper in hand.
        zeros = {column for column, text in given.items() if column in row.written and same_text(text, NO_MARKS)}
        return blanks | dict.fromkeys(zeros & self._frames(cells), NO_MARKS) if zeros else blanks

    def _frames(self, cells: Cells) -> set[str]:
        paper = self.papers.get(self.table.version_in(cells) or "")
        numbered = enumerate(paper.questions if paper else (), 1)
        return {each.id for number, question in numbered for each in fields_of(question, number) if each.kind == "mark"}

    def _doubt_typing(self, script: ScannedScript) -> None:
        """A blank, a frame's 0 or an absence goes back to review when a sheet that was not there shows writing."""
        row, cells = self._row(script.name), self.rows[script.name]
        row.doubted = {column: typed for column, typed in row.doubted.items() if column not in row.settled}
        if not (arrived := [scan for scan in script.scans if scan.name in self.arrived]):
            return
        earlier = {each.column for scan in script.scans if scan not in arrived for each in scan.readings}
        readings = (each for scan in arrived for each in scan.readings if each.text != "")
        # A black-and-white scan may have lost pencil, but says nothing new of a place that has been seen.
        written = {each.column for each in readings if not (each.looks_blank and each.column in earlier)}
        shown = self.shown[script.name]  # a blank may have come here from a row that was joined to this one
        doubted = {
            column: typed for column, typed in self._unchecked_blanks(script.name).items() if column in written | shown
        }
        if written - shown:
            doubted |= {column: ABSENT for column in row.settled if self.table.get(cells, column).lower() == ABSENT}
        row.settled -= doubted.keys()
        row.doubted |= sorted(doubted.items())

    def _review(self, name: str, version: str, column: str, decision: Proposal) -> None:
        crops = crops_of(decision.seen)
        self.crops += crops
        scans = {scan.name: scan for scan, _ in decision.seen}.values()
        review = Review(
            script=name,
            student=self.table.get(self.rows[name], STUDENT),
            version=version,
            column=column,
            proposed=decision.text,
            reason=decision.doubt,
            places=tuple(scan.place for scan in scans),
            crops=tuple(crop.name for crop in crops),
            pages=tuple(scan.image for scan in scans),
        )
        self.store.reviews.append(review)

    def _without_sheets(self) -> Iterator[str]:
        """The students of whom nothing has been scanned or typed. `grade` takes them for absent."""
        unread = tuple(
            (scan, None) for scan in self.store.scans.values() if scan.kind == "unreadable" and not scan.code
        )
        for version, paper in self.papers.items():
            if not paper.student or version in self.scripts:
                continue
            typed = self._row(version).settled if version in self.rows else ()
            if not typed:
                yield version
            if unread or version in self.rows:
                cells, first = self._cells_for(version, version, None), self.table.answers[0]
                waits = bool(unread and not typed)
                texts = dict.fromkeys(self._row(version).written, "") | ({first: AWAITED} if waits else {})
                self.table.fill(cells, self._row(version), texts)
                if waits:
                    self._review(version, version, first, Proposal(None, MAYBE_UNREAD, unread[:3]))
