"""The files of a grading. Grading again loses no earlier marks, and leaves no file that disagrees with the new ones."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import count
from pathlib import Path

import msgspec

from qbank.marking.results import Results
from qbank.outputs.folder import write_files
from qbank.outputs.gradebook import IMPORTS

GRADES, REPORT, FEEDBACK, EARLIER = "grades.csv", "report.html", "feedback", "earlier-grades"
_STAMP = f"{FEEDBACK}/.marks"  # says which marks the feedback was made from


def import_name(platform: str) -> str:
    return f"grades-{platform}.csv"


def feedback_names(ids: Sequence[str]) -> list[str]:
    """A file for each student, without its ending. No two are the same, even where case is ignored."""
    stems = [re.sub(r"[^\w@-]", "_", id)[:60] for id in ids]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{FEEDBACK}/{stem}{'' if uses[stem.casefold()] == 1 else '-' + _digest(id.encode())[:8]}-feedback"
        for id, stem in zip(ids, stems, strict=True)
    ]


def write_grades(folder: Path, files: Mapping[str, bytes], results: Results) -> list[Path]:
    """A grades.csv that differs from the new one is kept, since it may be another sitting's or edited by hand."""
    old = folder / GRADES
    stale: list[Path] = []
    if old.is_file() and (before := old.read_bytes()) != files[GRADES]:
        names = (f"{EARLIER}/grades-{number}.csv" for number in count(1))
        files = {next(name for name in names if not (folder / name).exists()): before, **files}
        stale += [folder / name for name in map(import_name, IMPORTS) if name not in files]
    stamp = folder / _STAMP
    if not stamp.is_file() or stamp.read_bytes() != _marks(results):
        stale += [stamp, *(folder / FEEDBACK).glob("*-feedback.pdf")]
    written = write_files(folder, files)
    for path in stale:
        path.unlink(missing_ok=True)
    return written


def stamp_feedback(folder: Path, results: Results) -> None:
    write_files(folder, {_STAMP: _marks(results)})


def _marks(results: Results) -> bytes:
    """A digest of all that the feedback says."""
    scripts = [
        (script.student, [(m.question.fingerprint, m.score, [a.entry for a in m.answers]) for m in script.marked])
        for script in results.scripts
    ]
    return _digest(msgspec.json.encode((results.record.title, scripts))).encode()


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()
