"""The files of a grading. Grading again loses no earlier marks, and leaves no file that disagrees with the new ones."""

from collections.abc import Mapping
from hashlib import blake2b
from itertools import count
from pathlib import Path

import msgspec

from qbank.marking.results import Results
from qbank.outputs.folder import write_files
from qbank.outputs.gradebook import IMPORTS

GRADES, REPORT, FEEDBACK, EARLIER = "grades.csv", "report.html", "feedback", "earlier-grades"
ENDING = "-feedback"  # of a student's file, so that no other file in the folder is taken for one
STAMP = f"{FEEDBACK}/.marks"  # says which marks the feedback was made from


def import_name(platform: str) -> str:
    return f"grades-{platform}.csv"


def write_grades(folder: Path, files: Mapping[str, bytes], results: Results) -> list[Path]:
    """A grades.csv that differs from the new one is kept, since it may be another sitting's or edited by hand."""
    old = folder / GRADES
    before = old.read_bytes() if old.is_file() else None
    stale: list[Path] = []
    if before != files[GRADES]:
        stale += [folder / name for name in map(import_name, IMPORTS) if name not in files]
    if before and before != files[GRADES]:
        names = (f"{EARLIER}/grades-{number}.csv" for number in count(1))
        files = {next(name for name in names if not (folder / name).exists()): before, **files}
    stamped = folder / STAMP
    if not stamped.is_file() or stamped.read_bytes() != stamp(results):
        stale += [stamped, *(folder / FEEDBACK).glob(f"*{ENDING}.pdf")]
    written = write_files(folder, files)
    for path in stale:
        path.unlink(missing_ok=True)
    return written


def stamp(results: Results) -> bytes:
    """A digest of all that the feedback says."""
    scripts = [
        (script.student, [(m.question.fingerprint, m.score, [a.entry for a in m.answers]) for m in script.marked])
        for script in results.scripts
    ]
    return blake2b(msgspec.json.encode((results.record.title, scripts)), digest_size=16).hexdigest().encode()
