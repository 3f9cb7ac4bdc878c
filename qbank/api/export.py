"""Exporting an exam to Moodle or Canvas."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.api._context import own_context
from qbank.api.exam import repeats
from qbank.build.folder import DEFAULT_PARENT, writing_to
from qbank.build.papers import Progress, processes_for
from qbank.content.language import speak
from qbank.core import limits
from qbank.core import workers as working
from qbank.core.errors import QbankError, at, unknown
from qbank.core.reading import slug
from qbank.documents.quiz import quiz_of
from qbank.exams.dealing import Dealer, deal
from qbank.exams.drawing_apart import drawing_on
from qbank.exams.exam_file import read_exam
from qbank.exams.record import FILE_NAME, Front, Record, encode_record, fingerprints_in, read_record
from qbank.exams.seeds import exam_seed
from qbank.exams.takers import takers_of
from qbank.platforms import canvas, moodle
from qbank.platforms.posing import as_posed, require_like_parts

PLATFORMS = {"moodle": moodle, "canvas": canvas}
USUAL_VERSIONS = 30
MOST_QUESTIONS = 10_000  # counting every version; no site would take a larger file


@dataclass(frozen=True)
class Export:
    file: Path
    record_file: Path
    record: Record
    pools: list[str]  # a line about each Moodle category or Canvas group


@own_context
def export(
    platform: str,
    file: str | Path,
    *,
    versions: int = USUAL_VERSIONS,
    output: str | Path | None = None,
    seed: int | None = None,
    avoid: str | Path | Sequence[str | Path] = (),
    force: bool = False,
    workers: int | None = 0,
    progress: Progress | None = None,
    **defaults: Any,
) -> Export:
    """Write an exam file as an import, and its record.

    The arguments are the options of `qbank export`; see `exam` for `workers`.
    """
    if (name := slug(platform)) not in PLATFORMS:
        raise unknown("platform", platform, PLATFORMS)
    file, writer = Path(file), PLATFORMS[name]
    exam = read_exam(file, **defaults)
    speak(exam.conventions.spoken)
    path = DEFAULT_PARENT / f"{file.stem}-{name}" if output is None else Path(output)
    if output is None or path.is_dir():
        path /= file.stem + writer.ENDING
    # Named after the whole file name, so that it is neither a paper exam's record nor the other platform's.
    record_file, ending = path.with_name(f"{path.name}.{FILE_NAME}"), path.suffix.lower()
    foreign = ending in (".json", ".xml", ".zip") or (path.exists() and not record_file.exists())
    if ending != writer.ENDING and foreign:
        raise QbankError(f"{path} is not a name for a {name.title()} import. Give one that ends in {writer.ENDING}.")

    seed = exam_seed(file, exam, seed)
    dealer = Dealer(exam, seed, fingerprints_in(avoid), _earlier(record_file, seed), "online")
    with at(str(file)):
        require_like_parts(dealer, writer.applied)
        record = as_posed(_drawn(dealer, versions, workers, progress), writer.applied)
        data, pools = writer.export(quiz_of(record))
    pools += [
        f"Students cannot choose online, so each is dealt {rule.count} of the exam file's questions "
        f"{rule.numbers[0]} to {rule.numbers[-1]}."
        for rule in dealer.rules
    ]
    pools += repeats(record, dealer)
    saved = encode_record(record)
    with writing_to(path.parent, new=output is None) as into:
        if not force:
            _protect(into.folder / record_file.name, saved, into.folder / path.name, data)
        record_file, path = into.write({record_file.name: saved, path.name: data})
    return Export(path, record_file, record, pools)


def _earlier(record_file: Path, seed: int) -> Front | None:
    """That of an export with this seed in the same place, whose problems a corrected title must not change."""
    with suppress(QbankError):  # there is none, or it is damaged and `_protect` has its say
        record = read_record(record_file)
        if record.seed == seed and record.exam and record.exam.drawn_for[:1] == ("online",):
            return record.exam
    return None


def _drawn(dealer: Dealer, versions: int, workers: int | None, progress: Progress | None) -> Record:
    takers, papers = takers_of(versions), []
    limits.within("the number of questions in all versions", versions * len(dealer.slots), 1, MOST_QUESTIONS)
    with working.workers(processes_for(versions, versions * len(dealer.slots), workers)) as pool:
        for paper in deal(dealer, takers, draw_all=drawing_on(pool)):
            papers.append(paper)
            if progress:
                progress(len(papers), versions)
    return replace(dealer.head(), papers=tuple(papers))


def _protect(record_file: Path, record: bytes, path: Path, data: bytes) -> None:
    """An earlier export of the same questions may be replaced. Any other file may not."""
    held, new = (record_file, record) if record_file.exists() else (path, data)
    if held.exists() and held.read_bytes() != new:
        raise QbankError(
            f"{held} already holds other questions. Choose another name with -o, or replace it with --force."
        )
