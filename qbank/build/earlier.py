"""What a folder holds from an earlier build, and how none of it is lost."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from shutil import copyfile

from msgspec.structs import replace

from qbank.build.folder import file_stems, new_folder, require_replaceable
from qbank.content.text import counted, listed
from qbank.core.errors import QbankError
from qbank.documents.compact_key import NAME as COMPACT_KEY
from qbank.exams import answer_sheets
from qbank.exams.record import FILE_NAME, Paper, Record, read_record
from qbank.marking.columns import answer_columns
from qbank.render.spreadsheet import csv_bytes

DOCUMENTS = ("questions", "key", "solutions")
ENDINGS = ("pdf", "tex", "docx")
SHEETS = ("answer-sheets.pdf", "answer-sheets.tex", answer_sheets.FILE_NAME)
RESPONSES = "responses.csv"
SCANNING = ("scanned", "desk")  # what scanning and the marking desk keep
PREVIEW = "preview"
STUDENTS = "papers"  # the folder of a file for each student
_WITH_LANGUAGE = re.compile(r"([^.]+)\.lang-[-a-zA-Z]+\.(?:pdf|docx|html)")


def own_names(versions: Sequence[str], large: bool) -> dict[str, str]:
    """The name of each version's own file, without its ending."""
    stems = zip(versions, file_stems(versions), strict=True)
    return {version: f"{STUDENTS}/{stem}{'-large' * large}" for version, stem in stems}


def page_names(head: Record, versions: Sequence[str]) -> dict[str, str]:
    """The same for HTML. A sheet has one paper, so that goes beside its PDF."""
    return own_names(versions, large=False) if head.exam else dict.fromkeys(versions, "questions")


def with_language(names: dict[str, str], language: str) -> dict[str, str]:
    return {version: f"{name}.lang-{language}" if language else name for version, name in names.items()}


def blank_responses(papers: Sequence[Paper]) -> bytes:
    """The table that the instructor fills in, and `qbank grade` reads."""
    columns = answer_columns(papers)
    header = ["student", "name"] if papers[0].student else ["student", "name", "version"]
    rows = [[each.student.id, each.student.name] if each.student else ["", "", each.version] for each in papers]
    return csv_bytes([header + columns, *(row + [""] * len(columns) for row in rows)])


@dataclass(frozen=True)
class Earlier:
    folder: Path
    record: Record | None  # None if there is none, or if it cannot be read
    damaged: bool = False
    corrected: bool = False  # `record` has corrected keys, which the folder does not have yet

    def at_risk(self, papers: Sequence[Paper]) -> str:
        """What replacing the record with these papers would lose, or nothing."""
        if self.record is None:
            return "it cannot be read" if self.damaged else ""
        new = {paper.version: paper for paper in papers}
        gone = [paper.version for paper in self.record.papers if paper.version not in new]
        changed = [old.version for old in self.record.papers if old.version in new and not _same(old, new[old.version])]
        losses = [(changed, "change"), (gone, "be left out")]
        return listed([f"{counted(len(each), 'paper')} would {what} ({_some(each)})" for each, what in losses if each])

    def marked_otherwise(self, head: Record) -> str:
        """The same questions are other papers if other ones count."""
        return "its answer_any would change" * bool(self.record and self.record.answer_any != head.answer_any)

    def responses_filled_in(self) -> bool:
        path = self.folder / RESPONSES
        return path.exists() and (self.record is None or path.read_bytes() != blank_responses(self.record.papers))

    def marking_files(self) -> list[Path]:
        """None until the responses are filled in, scanned or graded."""
        from qbank.build import graded  # slow to load, and seldom needed

        marking = (RESPONSES, graded.GRADES, graded.import_name("*"), graded.REPORT, graded.FEEDBACK, graded.EARLIER)
        found = [path for pattern in (*marking, *SCANNING) for path in self.folder.glob(pattern)]
        return found if self.responses_filled_in() or any(path.name != RESPONSES for path in found) else []

    def put_away(self, always: bool = False) -> Path | None:
        """Keep marks and responses with the record that they belong to, in a folder of their own."""
        if not (found := self.marking_files()) and not self.damaged and not always:
            return None
        require_replaceable(file for path in found for file in (path, *path.glob("**/*")) if file.is_file())
        kept = self.keep_copy()
        for path in found:
            path.replace(kept / path.name)
        return kept

    def keep_copy(self) -> Path:
        """A new folder with all that scanning and marking the old papers need."""
        kept = new_folder(self.folder / "replaced")
        for name in (FILE_NAME, answer_sheets.FILE_NAME):
            if (self.folder / name).exists():
                copyfile(self.folder / name, kept / name)
        return kept

    def sheet_files(self, ours: bool) -> list[str]:
        """Those that the record accounts for, or else those that only have such a name."""
        had_sheets = self.damaged or bool(self.record and self.record.sheet_plan)
        return [name for name in SHEETS if had_sheets == ours and (self.folder / name).exists()]

    def strangers(self, formats: Collection[str]) -> list[str]:
        """Files that a build would replace, in a folder where no record says that they are qbank's."""
        names = [f"{name}.{ending}" for name in DOCUMENTS for ending in ENDINGS if ending in formats]
        names += ["questions.html"] * ("html" in formats)
        return [name for name in names if not self.record and (self.folder / name).exists()]

    @property
    def has_compact_key(self) -> bool:
        return bool(self.record and self.record.exam and any(self.folder.glob(f"{COMPACT_KEY}.*")))

    @property
    def has_own_questions(self) -> bool:
        return bool(self.record and self.record.exam and any(each.source for each in self.record.papers[0].questions))

    def own_files(self, large: bool, ending: str = "pdf") -> dict[str, str]:
        """The names of the students' own files that are there in one size of print, by version."""
        names = own_names([paper.version for paper in self.record.papers] if self.record else [], large)
        return {version: name for version, name in names.items() if (self.folder / f"{name}.{ending}").exists()}

    def web_pages(self) -> dict[str, str]:
        """The same for the papers that are there as HTML."""
        names = page_names(self.record, [paper.version for paper in self.record.papers]) if self.record else {}
        return {version: name for version, name in names.items() if (self.folder / f"{name}.html").exists()}

    def _in_other_languages(self, papers: Sequence[Paper]) -> list[str]:
        """Those of the earlier papers that are not among these."""
        old, new = self.record.papers if self.record else (), {paper.version: paper for paper in papers}
        kept = {paper.version for paper in old if paper.version in new and _same(paper, new[paper.version])}
        names = (own_names([paper.version for paper in old], large) for large in (False, True))
        stems = {name for each in names for version, name in each.items() if version not in kept} | {"questions"}
        paths = (*self.folder.glob("questions.*.html"), *self.folder.glob(f"{STUDENTS}/*.*.*"))
        there = sorted(path.relative_to(self.folder).as_posix() for path in paths)
        return [name for name in there if (found := _WITH_LANGUAGE.fullmatch(name)) and found[1] in stems]

    def documents(self, without: Collection[str] = ()) -> list[str]:
        """The files that are there, of those that hold every paper."""
        names = (f"{name}.{ending}" for name in (*DOCUMENTS, COMPACT_KEY) for ending in ENDINGS)
        return [name for name in names if name not in without and (self.folder / name).exists()]

    def outdated_keys(self, written: Collection[str]) -> list[str]:
        """The files that would still give a key that has been corrected."""
        if not self.corrected:
            return []
        previews = (path for name in ("key", "solutions") for path in self.folder.glob(f"{PREVIEW}/*-{name}.*"))
        names = [name for name in self.documents(without=written) if not name.startswith("questions")]
        return [*names, *(f"{PREVIEW}/{path.name}" for path in previews if path.suffix[1:] in ENDINGS)]

    def stale(self, written: Collection[str], papers: Sequence[Paper]) -> list[str]:
        """The files to remove once there are other papers. A key left over from these would be a wrong key."""
        names = self.documents()
        for large, ending in product((False, True), ("pdf", "docx")):
            names += [f"{name}.{ending}" for name in self.own_files(large, ending).values()]
        names += [f"{name}.html" for name in self.web_pages().values()]
        names += [*self._in_other_languages(papers), *self.sheet_files(ours=True)]
        return [name for name in (*names, RESPONSES) if name not in written and (self.folder / name).exists()]


def earlier_in(folder: Path) -> Earlier:
    try:
        return Earlier(folder, read_record(folder) if (folder / FILE_NAME).exists() else None)
    except QbankError:
        return Earlier(folder, None, damaged=True)


def _same(old: Paper, new: Paper) -> bool:
    """A name may be corrected, but the questions must be as they were."""
    return (old.student is None, len(old.questions)) == (new.student is None, len(new.questions)) and all(
        replace(one, mistakes={}) == replace(other, mistakes={})
        for one, other in zip(old.questions, new.questions, strict=True)
    )


def _some(versions: list[str]) -> str:
    return ", ".join(versions[:3]) + ", ..." * (len(versions) > 3)
