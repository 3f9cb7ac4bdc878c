"""Printing every student's feedback."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from qbank.documents.document import Booklet
from qbank.documents.feedback import feedback_booklet
from qbank.marking.results import Results
from qbank.marking.revision import practice_for
from qbank.outputs.build import Progress, processes_for
from qbank.outputs.folder import aside, file_stems, move_in, put
from qbank.outputs.fonts import printable
from qbank.outputs.graded import ENDING, FEEDBACK, STAMP, stamp
from qbank.outputs.printing import Printing, print_into
from qbank.outputs.workers import workers
from qbank.papers.record import Student


def write_feedback(
    folder: Path, results: Results, printing: Printing, processes: int | None, progress: Progress | None
) -> list[Path]:
    """A PDF for each script, in order."""
    questions = sum(len(script.marked) for script in results.scripts)
    with workers(processes_for(questions, processes)) as pool, aside(folder) as place:
        names = print_into(place, ((booklet, printing) for booklet in _booklets(results, progress)), pool)
        put(place, STAMP, stamp(results))
        return move_in(place, [*names, STAMP], folder)[:-1]


def _booklets(results: Results, progress: Progress | None) -> Iterator[Booklet]:
    record, scripts = results.record, results.scripts
    on_the_exam = frozenset(question.fingerprint for paper in record.papers for question in paper.questions)
    stems = file_stems([script.student.id for script in scripts])
    for done, (stem, script) in enumerate(zip(stems, scripts, strict=True), 1):
        practice = practice_for(script, record, on_the_exam)
        # One name that no font has must not hold up the class. The file's name still says whose it is.
        id, name = (words if printable(words) else "" for words in (script.student.id, script.student.name))
        yield feedback_booklet(
            f"{FEEDBACK}/{stem}{ENDING}", record, replace(script, student=Student(id, name)), practice
        )
        if progress:
            progress(done, len(scripts))
