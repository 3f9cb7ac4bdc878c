"""Printing every student's feedback."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from qbank.build.folder import Destination, put, require_replaceable
from qbank.build.graded import FEEDBACK, STAMPS, feedback_files, stamp
from qbank.build.papers import Progress, processes_for
from qbank.build.printing import Printing, print_into
from qbank.build.reprinting import PRINTED, Reprinting
from qbank.core.workers import workers
from qbank.documents.document import Booklet
from qbank.documents.feedback import feedback_booklet
from qbank.exams.record import Student
from qbank.marking.results import Results
from qbank.marking.revision import Stock, practice_for
from qbank.render.typst.fonts import printable


def write_feedback(
    into: Destination, results: Results, printing: Printing, processes: int | None, progress: Progress | None
) -> list[Path]:
    """A PDF for each script, in order. One that is sure to come out the same is left as it is."""
    paths = [into.folder / FEEDBACK / name for name in feedback_files(results)]
    require_replaceable(paths)  # before the slow part
    reprinting = Reprinting(into.folder, printing, results.record.conventions)
    booklets = reprinting.needed(_booklets(results, progress))
    questions = sum(len(script.marked) for script in results.scripts)
    with workers(processes_for(len(results.scripts), questions, processes)) as pool:
        names = print_into(into.aside, ((booklet, printing) for booklet in booklets), pool)
    stamps = {name: stamp(results.record, script) for name, script in feedback_files(results).items()}
    put(into.aside, STAMPS, json.encode(stamps))
    put(into.aside, PRINTED, reprinting.encoded(into.aside))
    into.move_in([*names, STAMPS, PRINTED])
    return paths


def _booklets(results: Results, progress: Progress | None) -> Iterator[Booklet]:
    record, scripts = results.record, results.scripts
    stock = Stock(record, frozenset(question.fingerprint for paper in record.papers for question in paper.questions))
    for done, (file, script) in enumerate(feedback_files(results).items(), 1):
        practice = practice_for(script, stock)
        # One name that no font has must not hold up the class. The file's name still says whose it is.
        id, name = (words if printable(words) else "" for words in (script.student.id, script.student.name))
        yield feedback_booklet(
            f"{FEEDBACK}/{Path(file).stem}", record, replace(script, student=Student(id, name)), practice
        )
        if progress:
            progress(done, len(scripts))
