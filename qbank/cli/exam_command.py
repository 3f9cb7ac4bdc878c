"""`qbank exam`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from qbank.cli import building, options

# With fewer papers, a process to draw them would cost more than it saves.
MANY_VERSIONS, LONG_ROSTER = 12, 300  # bytes: about as many students


@click.command("exam")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--versions", metavar="N|NAMES", help="How many different papers, or sets like A,B,C,D.  [default: 1]")
@click.option("--roster", type=click.Path(path_type=Path), metavar="FILE", help="A class list: one paper each.")
@click.option("--id-column", metavar="HEADING", help="The roster's column of ids, if it is not found.")
@click.option("--name-column", metavar="HEADINGS", help="And of names, like 'Given,Family'.")
@building.defaults
@options.language
@options.seed
@building.avoid
@options.paper
@building.large_print
@click.option(
    "--answer-sheets/--no-answer-sheets", default=None, help="End each paper with sheets that can be scanned."
)
@building.per_student
@building.compact_key
@click.option("--preview", metavar="ID", help="Write only this student's or version's paper and key, in preview/.")
@click.option("--redraw", metavar="N", multiple=True, help="New numbers for question N of the exam in -o DIR.")
@click.option("--only", metavar="IDS", multiple=True, help="With --redraw: for these students or versions alone.")
@click.option("--rekey", is_flag=True, help="Correct your own questions' keys, on the papers as they were printed.")
@options.folder
@options.printing
@options.force
@building.workers
def command(file: Path, workers: int | None, **chosen: Any) -> None:
    """Build an exam, with a different paper for every student.

    FILE is an exam file; `qbank init` writes one. For a late student, add them to the roster and build into the same
    folder: no other paper changes.
    """
    from qbank.core.workers import head_start

    early = workers is None and _many_papers(chosen["versions"], chosen["roster"])
    with head_start("qbank.exams.drawing_apart") if early else nullcontext(), building.progress() as progress:
        from qbank.api.exam import exam

        build = exam(file, workers=workers, progress=progress, **options.given(chosen))
    building.report(build)


def _many_papers(versions: str | None, roster: Path | None) -> bool:
    """A guess, made before anything that could read the files has loaded."""
    if roster is not None:
        return roster.is_file() and roster.stat().st_size >= LONG_ROSTER
    return versions is not None and versions.isdecimal() and int(versions[:9]) >= MANY_VERSIONS
