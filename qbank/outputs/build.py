"""A build: a record's papers printed into a folder, all at once or not at all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from msgspec.structs import replace

from qbank.documents.booklets import booklets, own_booklet, weight
from qbank.documents.document import Booklet
from qbank.errors import QbankError
from qbank.outputs.earlier import RESPONSES, STUDENTS, Earlier, blank_responses
from qbank.outputs.folder import aside, file_stems, move_in, put
from qbank.outputs.fonts import no_font, printable
from qbank.outputs.printing import Printing, print_into
from qbank.outputs.workers import Workers, cores
from qbank.papers.record import FILE_NAME, Paper, Record, Student, record_pieces

# The weight of one compile. The embedded engine's memory grows with it; pdflatex's does not, but it is slow to start.
BATCH = {"embedded": 1_000, "latex": 6_000}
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


def processes_for(questions: int, asked: int | None) -> int:
    if asked is not None:
        return asked
    return cores() if questions >= WORTH_PROCESSES else 0


def require_fonts(students: Iterable[Student], printing: Printing) -> None:
    lacking = [f"the name of {each.id} ({each.name})" for each in students if not printable(f"{each.name} {each.id}")]
    if lacking and printing.format != ("json",):
        raise no_font(lacking, "spell the name in other letters in the roster")


def build(job: Job, earlier: Earlier, pool: Workers, force: bool = False, save: bool = True) -> Build:
    """Print the papers and, with `save`, write their record."""
    papers, loss, folder, notes = job.papers, "", earlier.folder, []
    if save and (earlier.record or earlier.damaged):
        papers = list(papers)
        if (loss := earlier.at_risk(papers)) and not force:
            raise QbankError(
                f"{folder} already holds other papers, and marking them needs its {FILE_NAME}: {loss}. "
                "Choose another folder with -o, or replace them with --force."
            )
    with aside(folder) as place:
        done: list[Paper] = []
        names = print_into(place, _booklets(job, iter(papers), done), pool)
        names.sort(key=lambda name: ("/" in name, name.endswith(".tex"), not name.startswith("questions"), name))
        record = replace(job.head, papers=tuple(done))
        if record.exam and job.together and job.printing.format != ("json",):
            if loss or not earlier.responses_filled_in():
                names.append(put(place, RESPONSES, blank_responses(done)).name)
            elif earlier.record and len(done) > len(earlier.record.papers):
                notes.append(f"{RESPONSES} has been edited, so it is left as it is. Add the new rows to it yourself.")
        if save:
            with (place / FILE_NAME).open("wb") as file:
                file.writelines(record_pieces(record))
            names.append(FILE_NAME)
        if loss and (kept := earlier.put_away()):
            notes.append(f"The old record, with any responses and grades, is now in {kept}.")
        files = move_in(place, names, folder)
    if loss:
        earlier.remove_stale(names)
    return Build(folder, files, record, tuple(notes))


def _booklets(job: Job, papers: Iterator[Paper], done: list[Paper]) -> Iterator[tuple[Booklet, Printing]]:
    """Booklets in batches, with each paper added to `done` as it is taken."""
    first = next(papers)
    papers, total = chain([first], papers), len(job.versions)
    most = max(1, BATCH[job.printing.engine] // weight(first))
    stems = dict(zip(job.versions, file_stems(job.versions), strict=True))
    large = "-large" * job.head.large_print
    while batch := tuple(islice(papers, most)):
        done += batch
        if job.together and job.printing.format != ("json",):
            for booklet in booklets(replace(job.head, papers=batch)):
                yield replace(booklet, tagged=total <= most), job.printing
        for paper in batch if job.singly else ():
            name = f"{STUDENTS}/{stems[paper.version]}{large}"
            yield own_booklet(name, job.head, paper), replace(job.printing, format=("pdf",))
        if job.progress:
            job.progress(len(done), total)
