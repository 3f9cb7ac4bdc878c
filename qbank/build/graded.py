"""The files of a grading. Grading again loses no earlier marks, and leaves no file that disagrees with the new ones."""

from collections.abc import Mapping
from hashlib import blake2b
from itertools import count
from pathlib import Path

import msgspec

from qbank.build.folder import Destination, file_stems, put, require_replaceable
from qbank.documents.feedback import feedback_booklet
from qbank.exams.record import Record
from qbank.marking.results import Results
from qbank.marking.scripts import Script
from qbank.platforms.gradebook import IMPORTS

GRADES, REPORT, FEEDBACK, EARLIER = "grades.csv", "report.html", "feedback", "earlier-grades"
ENDING = "-feedback"  # of a student's file, so that no other file in the folder is taken for one
STAMPS = f"{FEEDBACK}/.marks"  # says which marks each file was made from


def import_name(platform: str) -> str:
    return f"grades-{platform}.csv"


def write_grades(into: Destination, files: Mapping[str, bytes], results: Results) -> tuple[list[Path], list[Path]]:
    """Gives the files written, and where any feedback that no longer holds has gone.

    A grades.csv that differs from the new one is kept, since it may be another sitting's or edited by hand.
    """
    folder = into.folder
    before = (folder / GRADES).read_bytes() if (folder / GRADES).is_file() else None
    places = ((f"{EARLIER}/grades-{number}.csv", f"{EARLIER}/{FEEDBACK}-{number}") for number in count(1))
    old_grades, old_feedback = next(pair for pair in places if not any((folder / name).exists() for name in pair))
    imports: list[Path] = []
    if before != files[GRADES]:
        imports = [folder / name for name in map(import_name, IMPORTS) if name not in files]
        if before:
            files = {old_grades: before, **files}
    there = sorted((folder / FEEDBACK).glob(f"*{ENDING}.pdf"))
    holding = _still_holding(folder, results) if there else {}
    stale = [path for path in there if path.name not in holding]

    for name, data in files.items():
        put(into.aside, name, data)
    require_replaceable([*stale, *imports, *(folder / name for name in files)])
    # First, so that at no moment does old feedback lie beside new grades.
    moved = []
    for path in stale:
        (kept := folder / old_feedback).mkdir(parents=True, exist_ok=True)
        moved.append(path.replace(kept / path.name))
    for path in imports:
        path.unlink(missing_ok=True)
    if (folder / STAMPS).exists():
        into.write({STAMPS: msgspec.json.encode(holding)})
    return into.move_in(files), moved


def feedback_files(results: Results) -> dict[str, Script]:
    stems = file_stems([script.student.id for script in results.scripts])
    return {f"{stem}{ENDING}.pdf": script for stem, script in zip(stems, results.scripts, strict=True)}


def stamp(record: Record, script: Script) -> str:
    """A digest of what a student's feedback says. Its practice follows from that, and is slow to draw."""
    said = feedback_booklet("", record, script, practice=()).documents
    return blake2b(msgspec.json.encode(said), digest_size=16).hexdigest()


def _still_holding(folder: Path, results: Results) -> dict[str, str]:
    """The stamps of the feedback that these marks would give again."""
    try:
        stamps = msgspec.json.decode((folder / STAMPS).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return {}
    return {
        name: stamps[name]
        for name, script in feedback_files(results).items()
        if name in stamps and stamps[name] == stamp(results.record, script)
    }
