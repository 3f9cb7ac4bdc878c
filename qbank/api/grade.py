"""Grading an exam from a table of responses, or an online quiz from its platform's download."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from qbank.api._context import own_context
from qbank.build import graded
from qbank.build.earlier import RESPONSES
from qbank.build.folder import writing_to
from qbank.content.language import speak
from qbank.content.text import first_few
from qbank.core.errors import QbankError, unknown
from qbank.core.numbers import read_number
from qbank.core.reading import slug
from qbank.core.tables import read_table
from qbank.exams.answer_sheets import FILE_NAME as SHEETS
from qbank.exams.answer_sheets import read_sheets
from qbank.exams.record import FILE_NAME, Record, read_record, record_file
from qbank.marking.analysis import Analysis, analyse
from qbank.marking.decisions import read_decisions
from qbank.marking.remarks import with_remarks
from qbank.marking.responses import HEADINGS
from qbank.marking.results import Results, mark_class
from qbank.platforms.downloads.agreement import Agreement
from qbank.platforms.downloads.quiz_results import FOR_MARKS, has_codes, is_download, mark_quiz, read_download
from qbank.platforms.gradebook import IMPORTS, grades_table
from qbank.render.html.report import report
from qbank.scanning.scripts import CurrentSheets, unplaced
from qbank.scanning.store import read_store

PAGES_NAMED = 3  # in a note; the desk has them all


@dataclass(frozen=True)
class Grading:
    folder: Path
    files: list[Path]
    feedback: list[Path]  # one for each script, in order
    results: Results
    analysis: Analysis
    outdated: list[Path]  # earlier feedback that no longer holds, where it is now kept
    agreement: Agreement | None = None  # of an online quiz: how the marks compare with the platform's


@own_context
def grade(
    folder: str | Path,
    responses: str | Path | None = None,
    *,
    drop: int | str | Sequence[int | str] = (),
    negative: str | float | Decimal = 0,
    zero_unreadable: bool = False,
    marks: str | Path | None = None,
    attempt: str | None = None,
    as_paper: bool = False,
    platform: str | Sequence[str] = (),
    assignment: str | None = None,
    feedback: bool = True,
    output: str | Path | None = None,
    engine: str = "embedded",
    templates: str | Path | None = None,
    workers: int | None = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Grading:
    """Write the grades, the report and the feedback. The arguments are the options of `qbank grade`.

    `workers` and `progress` are as for `exam`, and serve the feedback.
    """
    source = Path(folder)
    path = _record_in(source)
    if responses is None and _is_exports(path):
        raise QbankError(
            f"{path} is an online quiz's record. Give the download of its responses too: "
            "Moodle's Responses report, or Canvas's student analysis."
        )
    responses = path.with_name(RESPONSES) if responses is None else Path(responses)
    if not responses.exists():
        raise QbankError(f"there is no {responses}. Give the table of responses, or scan the answer sheets first.")
    platforms = list(map(slug, _listed(platform)))
    for name in set(platforms) - set(IMPORTS):
        raise unknown("platform", name, IMPORTS)
    if assignment and not platforms:
        raise QbankError("an assignment is the heading in a platform's import. Give --platform canvas or moodle too.")
    if feedback:  # the engines take a while to load, and only the feedback needs them
        from qbank.build.feedback import write_feedback
        from qbank.build.printing import printing_of

        printing = printing_of("pdf", engine, templates)
    folder = Path(output) if output is not None else source.parent if source.is_file() else source
    for name in (graded.GRADES, *map(graded.import_name, IMPORTS)):
        for given in (responses, *([] if marks is None else [Path(marks)])):
            if (folder / name).exists() and given.exists() and (folder / name).samefile(given):
                raise QbankError(f"{given} is where the grades go. Give the table of responses, under another name.")

    with writing_to(folder) as into:
        record, agreement = read_record(path), None
        speak(record.conventions.spoken)
        online = _is_exports(path) or _was_drawn_online(record)
        if online and output is None and path.name != FILE_NAME and (folder / FILE_NAME).exists():
            raise QbankError(
                f"{folder} holds a paper exam, whose grades would be replaced. Choose another folder with -o."
            )
        table = read_download(responses) if online else read_table(responses, HEADINGS)
        if online and is_download(table, record):
            grades = None if marks is None else read_download(Path(marks))
            quiz = mark_quiz(record, table, grades, _listed(drop), read_number(negative), attempt or "best", as_paper)
            if quiz.unmarked and platforms:
                raise QbankError(
                    f"an import would lack the marks for the written question {quiz.unmarked[0].number}. "
                    f"{FOR_MARKS} Or leave it out with --drop."
                )
            results, agreement = quiz.results, quiz.agreement
        elif has_codes(table):
            raise QbankError(f"{responses} is from an online quiz. Give the export's record, NAME.{FILE_NAME}.")
        elif marks or attempt or as_paper:
            raise QbankError("--marks, --attempt and --as-paper are for the download of an online quiz.")
        else:
            results = mark_class(record, table, _listed(drop), read_number(negative), zero_unreadable)
            results = with_remarks(results, read_decisions(path.parent), table)
            results = replace(results, notes=[*_pages_to_place(path.parent), *results.notes])
        analysis = analyse(results.scripts)
        files = {graded.GRADES: grades_table(results), graded.REPORT: report(results, analysis)}
        files |= {graded.import_name(name): IMPORTS[name](results, assignment) for name in platforms}
        written, outdated = graded.write_grades(into, files, results)
        pdfs = write_feedback(into, results, printing, workers, progress) if feedback else []
    return Grading(folder, written, pdfs, results, analysis, outdated, agreement)


def _pages_to_place(folder: Path) -> list[str]:
    """Such a page may be a reprint, whose student's row was filled in from a copy that they did not use."""
    try:
        scans = read_store(folder).scans.values()
        if all(scan.kind != "unreadable" for scan in scans) or not (folder / SHEETS).exists():
            return []
        layout = CurrentSheets(read_sheets(folder))
    except QbankError as error:  # the marks rest on the table alone
        return [f"the scans could not be checked for unreadable pages: {error}"]
    if not (places := [scan.place for scan in unplaced(scans, layout)]):
        return []
    return [
        f"nothing could be read from {'; '.join(first_few(places, PAGES_NAMED))}. "
        "In qbank review, place each page whose answers are not in the table; any other has nothing to mark."
    ]


def _record_in(source: Path) -> Path:
    """A paper exam's, or else that of the folder's one export."""
    exports = sorted(source.glob(f"*.{FILE_NAME}")) if source.is_dir() and not (source / FILE_NAME).exists() else []
    if exports[1:]:
        raise QbankError(f"{source} holds several exports. Give the record of one, such as {exports[0]}.")
    return exports[0] if exports else record_file(source)


def _is_exports(path: Path) -> bool:
    return path.name.endswith((f".xml.{FILE_NAME}", f".zip.{FILE_NAME}"))


def _was_drawn_online(record: Record) -> bool:
    return record.exam is not None and record.exam.drawn_for[:1] == ("online",)


def _listed(given: int | str | Sequence[int | str]) -> list[str]:
    each = [given] if isinstance(given, int | str) else given
    return [entry.strip() for value in each for entry in str(value).split(",") if entry.strip()]
