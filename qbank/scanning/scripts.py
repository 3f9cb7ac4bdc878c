"""Which scans make up each student's script, and which pages are missing, repeated or out of place."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Reversible
from dataclasses import dataclass, field

from msgspec.structs import replace

from qbank.content.text import listed
from qbank.exams.answer_sheets import AnswerSheets, SheetPage
from qbank.marking.register import plain_id
from qbank.scanning.store import STUDENT, Fault, Reading, Scan


class CurrentSheets:
    """The sheets as they are now. A scan is judged against them each time, since a rebuild can outdate it."""

    def __init__(self, sheets: AnswerSheets) -> None:
        self.exam = sheets.exam
        self.by_version: dict[str, list[SheetPage]] = defaultdict(list)
        for page in sheets.pages:
            self.by_version[page.version].append(page)
        self._by_code = {sheets.code(page, 0): page for page in sheets.pages}
        self._versions = {page.paper: page.version for page in sheets.pages}

    def page_of(self, scan: Scan) -> SheetPage | None:
        return self._by_code.get(replace(scan.code, corner=0)) if scan.code else None

    def version_of(self, scan: Scan) -> str | None:
        return self._versions.get(scan.code.paper) if scan.code and scan.code.exam == self.exam else None

    def is_read(self, scan: Scan) -> bool:
        return scan.kind == "sheet" and self.page_of(scan) is not None

    def trouble_with(self, scan: Scan) -> Fault | None:
        version = self.version_of(scan)
        if scan.code and version is None:
            whose = "another exam" if scan.code.exam != self.exam else "a paper that is no longer in this exam"
            return Fault("foreign", f"{scan.place}: it is a sheet of {whose}.", scan.image)
        if scan.code and not self.page_of(scan):
            why = "was printed before that paper changed, so its answers are to other questions"
            return Fault("stale", f"{scan.place}: sheet {scan.code.page} of paper {version} {why}.", scan.image)
        if scan.kind != "unreadable":
            return None
        which = f" (sheet {scan.code.page} of paper {version})" if scan.code else ""
        return Fault("unreadable", f"{scan.place}{which} is unreadable: {scan.why}", scan.image)


@dataclass
class ScannedScript:
    """One student's sheets."""

    name: str
    version: str
    read: dict[int, list[Scan]] = field(default_factory=dict)  # by the sheet's number
    unread: dict[int, list[Scan]] = field(default_factory=dict)  # stale or unreadable

    @property
    def scans(self) -> list[Scan]:
        return [scan for number in sorted(self.read) for scan in self.read[number]]

    @property
    def ids(self) -> list[Reading]:
        return [each for scan in self.scans for each in scan.readings if each.column == STUDENT]


def scripts_of(
    scans: Iterable[Scan], layout: CurrentSheets, named: bool, typed_ids: Mapping[str, str]
) -> dict[str, ScannedScript]:
    """A scan that is new is given to a script, and stays with it. `typed_ids` are by script."""
    scripts: dict[str, ScannedScript] = {}
    of_version: dict[str, list[ScannedScript]] = defaultdict(list)
    for scan in sorted(scans, key=lambda scan: not scan.script):
        version = layout.version_of(scan)
        if not scan.code or version is None or not (named or scan.kind == "sheet"):
            continue
        if not scan.script:
            scan.script = version if named else _owner(scan, scan.code.page, of_version[version], typed_ids)
        if scan.script not in scripts:
            scripts[scan.script] = ScannedScript(scan.script, version)
            of_version[version].append(scripts[scan.script])
        script = scripts[scan.script]
        (script.read if layout.is_read(scan) else script.unread).setdefault(scan.code.page, []).append(scan)
    return scripts


def _owner(scan: Scan, number: int, scripts: list[ScannedScript], typed_ids: Mapping[str, str]) -> str:
    """Without a roster, by the id on it. Failing that, by where it lay: the ids then differ, and go to review."""
    id = next((each for each in scan.readings if each.column == STUDENT), Reading(STUDENT))
    for script in scripts:
        known = [typed_ids[script.name]] if script.name in typed_ids else [each.text or "" for each in script.ids]
        if id.text and plain_id(id.text) in map(plain_id, known):
            return script.name
    lacking = [
        script
        for script in scripts
        if number not in script.read and script.name not in typed_ids
        if id.doubt or any(each.doubt for each in script.ids)
    ]
    for script in reversed(lacking):
        before = script.read.get(number - 1, [])
        if len(scripts) == 1 or any(each.file == scan.file and 0 < scan.number - each.number <= 2 for each in before):
            return script.name
    return scan.name


def unplaced(scans: Reversible[Scan], layout: CurrentSheets | None) -> list[Scan]:
    """The unreadable pages that wait for a person, of scans in the order that they came."""
    waiting, read_later = [], set()
    for scan in reversed(scans):
        sheet = scan.script, scan.code
        # An earlier or empty copy of a sheet is no better scan: an unreadable one may be the reprint that replaced it.
        if scan.kind == "sheet" and scan.script and any(each.shows_writing for each in scan.readings):
            read_later.add(sheet)
        may_be_ours = not scan.code or (layout and layout.page_of(scan))
        if scan.kind == "unreadable" and may_be_ours and not scan.assigned and sheet not in read_later:
            waiting.append(scan)
    return waiting[::-1]


def faults_in(script: ScannedScript, layout: CurrentSheets, whose: str, new: Container[str]) -> Iterator[Fault]:
    """A repeat is told when it is new. A gap is told until it is filled."""
    pages = layout.by_version[script.version]
    for page in pages:
        which, scans = f"sheet {page.page} of {len(pages)} of {whose}", script.read.get(page.page, [])
        if scans[1:] and any(scan.name in new for scan in scans):
            yield Fault("repeated", f"{listed([scan.place for scan in scans])} are each {which}.", scans[-1].image)
        elif not scans and page.page not in script.unread:
            others = [scan.place for each in (*script.read.values(), *script.unread.values()) for scan in each]
            yield Fault("missing", f"{_capital(which)} is missing. Another of them is {others[0]}.")


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
