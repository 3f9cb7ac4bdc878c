"""A build: a record's papers printed into a folder, all at once or not at all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from math import ceil
from pathlib import Path

from msgspec.structs import replace

from qbank.build.earlier import RESPONSES, STUDENTS, Earlier, blank_responses, own_names, page_names, with_language
from qbank.build.folder import Destination, put, require_replaceable
from qbank.build.printing import Printing, print_into
from qbank.build.sheets import would_be_unreadable, write_description
from qbank.build.word import advice, keep_edited
from qbank.content.text import listed
from qbank.core.errors import QbankError
from qbank.core.workers import Workers, cores
from qbank.documents.booklets import booklets, own_booklet, screen_booklet, weight
from qbank.documents.compact_key import compact_key
from qbank.documents.document import Booklet
from qbank.exams.record import FILE_NAME, Paper, Record, Student, record_pieces
from qbank.render.typst.fonts import no_font, printable

# The weight of one compile. The embedded engine's memory grows with it; pdflatex's does not, but it is slow to start.
BATCH = {"embedded": 1_300, "latex": 6_000}
WORTH_PROCESSES = 800  # questions in all; for fewer, starting processes would take longer than it saves

Progress = Callable[[int, int], None]  # papers done, and in all


@dataclass(frozen=True)
class Build:
    folder: Path
    files: list[Path]
    record: Record
    notes: tuple[str, ...] = ()  # what the user should know


@dataclass(frozen=True)
class Job:
    """Papers to print. They may still be being drawn, so `head` is the record without them."""

    head: Record
    versions: Sequence[str]
    papers: Iterable[Paper]
    printing: Printing
    together: bool = True  # the three files that hold every paper
    singly: bool = False  # a file for each paper
    progress: Progress | None = None
    compact_key: bool = False
    redrawn: Sequence[Paper] = ()  # the earlier papers as --redraw leaves them, which needs no --force
    as_printed: bool = False  # no earlier paper may change
    language: str = ""  # if not the folder's; it goes in the papers' names, so that no rebuild replaces them


def processes_for(papers: int, questions: int, asked: int | None) -> int:
    """One paper, however long, is left to threads: they share their memory."""
    if asked is not None:
        return asked
    return cores() if papers > 1 and questions >= WORTH_PROCESSES else 0


def require_fonts(students: Iterable[Student], printing: Printing) -> None:
    lacking = [f"the name of {each.id} ({each.name})" for each in students if not printable(f"{each.name} {each.id}")]
    if lacking and printing.format != ("json",):
        raise no_font(lacking, "spell the name in other letters in the roster")


def build(
    job: Job, into: Destination, earlier: Earlier, pool: Workers, force: bool = False, save: bool = True
) -> Build:
    """Print the papers and, with `save`, write their record."""
    papers, loss, folder, place, notes = job.papers, "", into.folder, into.aside, []
    if save and (earlier.record or earlier.damaged):
        papers = list(papers)
        loss = unasked = earlier.at_risk(papers) or earlier.marked_otherwise(job.head)
        if job.redrawn and earlier.record:
            expected = Earlier(folder, replace(earlier.record, papers=tuple(job.redrawn)))
            unasked = expected.at_risk(papers) or expected.marked_otherwise(job.head)
            if not force and earlier.marking_files():
                raise QbankError(
                    f"{folder} has responses or grades, which new numbers would make wrong. To leave a question out, "
                    "use `qbank grade --drop`. To redraw all the same, and move those to replaced/, add --force."
                )
        if unasked and job.as_printed:
            raise QbankError(f"--rekey keeps the papers as they were printed, but {unasked}. Undo that change.")
        if unasked and not force:
            raise QbankError(
                f"{folder} already holds other papers, and marking them needs its {FILE_NAME}: {unasked}. "
                "Choose another folder with -o, or replace them with --force."
                + " If they have been sat, correct a key with --rekey."
                * earlier.has_own_questions
            )
    if save and not force and (strangers := earlier.strangers(job.printing.format)):
        raise QbankError(
            f"{folder} has no {FILE_NAME}, so its {listed(strangers)} may be your own work. "
            "Choose another folder with -o, or replace what is there with --force."
        )
    prints_sheets = bool(job.head.sheet_plan) and job.together and job.printing.format != ("json",)
    if prints_sheets and not force and (strangers := earlier.sheet_files(ours=False)):
        raise QbankError(
            f"no earlier build in {folder} had answer sheets, so its {listed(strangers)} may be your own work. "
            "Choose another folder with -o, or replace what is there with --force."
        )
    done: list[Paper] = []
    compact = job.compact_key or earlier.has_compact_key  # one that is there is kept up to date
    names = print_into(place, _booklets(job, iter(papers), earlier, compact, done), pool)
    names.sort(key=lambda name: ("/" in name, name.endswith(".tex"), not name.startswith("questions"), name))
    record = replace(job.head, papers=tuple(done))
    if record.exam and job.together and job.printing.format != ("json",):
        if loss or not earlier.responses_filled_in():
            names.append(put(place, RESPONSES, blank_responses(done)).name)
        elif not earlier.record or len(done) > len(earlier.record.papers):
            notes.append(f"{RESPONSES} has been edited, so it is left as it is. Add the new rows to it yourself.")
    if prints_sheets:
        names.append(write_description(place, record))
    if save:
        with (place / FILE_NAME).open("wb") as file:
            file.writelines(record_pieces(record))
        names.append(FILE_NAME)
    dropped = earlier.sheet_files(ours=True) if save and not loss and not record.sheet_plan else []
    outdated = [] if loss else earlier.outdated_keys(set(names))
    touched = (*names, *dropped, *outdated, *(earlier.stale(set(names), done) if loss else ()))
    require_replaceable(folder / name for name in touched)
    if loss and (kept := earlier.put_away(always=bool(job.redrawn))):
        notes.append(f"The old record, with any responses and grades, is now in {kept}.")
        notes += [f"Answers to the old papers do not fit the new ones: grade them with {kept}."] * (not earlier.damaged)
    if not loss and earlier.corrected:
        notes.append(f"The old record is now in {earlier.keep_copy()}.")
    if not loss and (prints_sheets or dropped) and would_be_unreadable(folder, place):
        notes.append(f"To scan answer sheets that were printed before this build, use {earlier.keep_copy()}.")
    has_grown = save and not loss and earlier.record and len(done) > len(earlier.record.papers)
    if has_grown and (short := earlier.documents(without=touched)):
        notes.append(f"The new papers are not in {listed(short)}. Add those kinds to --format to write them again.")
    notes += keep_edited(folder, touched)
    if record.exam and "docx" in job.printing.format:
        notes += advice(bool(record.sheet_plan))
    files = into.move_in(names)
    for name in (*dropped, *outdated):
        (folder / name).unlink()
    if outdated:
        notes.append(f"Removed {listed(outdated)}, which had the old keys.")
    if dropped:
        notes.append(f"Removed {listed(dropped)}, since the exam no longer has answer sheets.")
    if loss and (stale := earlier.stale(set(names), done)):
        for name in stale:
            (folder / name).unlink()
        what = dict.fromkeys(f"files in {STUDENTS}/" if "/" in name else name for name in stale)
        notes.append(f"Removed {listed(list(what))}, which belonged to the old papers.")
    return Build(folder, files, record, tuple(notes))


def _own_files(job: Job, earlier: Earlier) -> Iterator[tuple[bool, Printing, dict[str, str]]]:
    """The papers to print singly, by size of print and format. Files that are already there are kept up to date.

    Word files may have been edited, so they are written only when they are asked for.
    """
    asked = job.printing.singly(has_sheets=bool(job.head.sheet_plan))
    for large, ending in product((False, True), dict.fromkeys(("pdf", *asked))):
        there = earlier.own_files(large, ending) if job.together and job.printing.format != ("json",) else {}
        everyone_had = earlier.record is not None and len(there) == len(earlier.record.papers)
        everyone = everyone_had or (job.singly and ending in asked and large == job.head.large_print)
        yield (
            large,
            replace(job.printing, format=(ending,)),
            with_language(own_names(job.versions, large), job.language) if everyone else there,
        )


def _web_pages(job: Job, earlier: Earlier) -> dict[str, str]:
    """The papers to write as HTML, which always has a file to a paper. These too are kept up to date."""
    there = earlier.web_pages() if job.together and job.printing.format != ("json",) else {}
    everyone_had = earlier.record is not None and len(there) == len(earlier.record.papers)
    return (
        with_language(page_names(job.head, job.versions), job.language)
        if everyone_had or "html" in job.printing.format
        else there
    )


def _booklets(
    job: Job, papers: Iterator[Paper], earlier: Earlier, compact: bool, done: list[Paper]
) -> Iterator[tuple[Booklet, Printing]]:
    """Booklets in batches, with each paper added to `done` as it is taken."""
    first = next(papers)
    papers, total = chain([first], papers), len(job.versions)
    own_files, web_pages = list(_own_files(job, earlier)), _web_pages(job, earlier)
    joined = job.printing.without("html")
    most = max(1, BATCH[job.printing.engine] // weight(first))
    # A short first batch gives the other cores work sooner.
    while batch := tuple(islice(papers, most if done or total <= most else ceil(most / 3))):
        done += batch
        if job.together and job.printing.format != ("json",):
            for booklet in booklets(replace(job.head, papers=batch)):
                # No student gets a key or solutions that hold several papers, so those are spared the descriptions.
                alone = total <= (most if booklet.name == "questions" else 1)
                yield (
                    replace(booklet, tagged=booklet.tagged and alone),
                    joined.of_sheets if booklet.sheets_alone else joined,
                )
        for large, printing, names in own_files:
            for paper in (each for each in batch if each.version in names):
                booklet = own_booklet(names[paper.version], replace(job.head, large_print=large), paper)
                yield booklet, printing
        for paper in (each for each in batch if each.version in web_pages):
            yield screen_booklet(web_pages[paper.version], job.head, paper), replace(job.printing, format=("html",))
        if job.progress:
            job.progress(len(done), total)
    if compact and job.together and job.printing.format != ("json",):
        yield compact_key(replace(job.head, papers=tuple(done))), joined
