"""Exporting an exam to Moodle or Canvas."""

from dataclasses import dataclass
from pathlib import Path

from qbank.documents.quiz import quiz_of
from qbank.errors import QbankError, unknown
from qbank.outputs import canvas, moodle
from qbank.outputs.folder import new_folder, write_files
from qbank.papers.exam import draw_exam
from qbank.papers.exam_file import read_exam
from qbank.papers.record import FILE_NAME, Record, encode_record
from qbank.papers.seeds import exam_seed
from qbank.reading import slug

PLATFORMS = {"moodle": moodle, "canvas": canvas}
USUAL_VERSIONS = 30


@dataclass(frozen=True)
class Export:
    file: Path
    record_file: Path
    record: Record
    pools: list[str]  # a line about each Moodle category or Canvas group


def export(
    platform: str,
    file: str | Path,
    *,
    versions: int = USUAL_VERSIONS,
    output: str | Path | None = None,
    seed: int | None = None,
    force: bool = False,
) -> Export:
    """Write an exam file as an import, and its record. The arguments are the options of `qbank export`."""
    if (name := slug(platform)) not in PLATFORMS:
        raise unknown("platform", platform, PLATFORMS)
    file, writer = Path(file), PLATFORMS[name]
    exam = read_exam(file)
    path = new_folder(f"{file.stem}-{name}") if output is None else Path(output)
    if output is None or path.is_dir():
        path /= file.stem + writer.ENDING
    if path.suffix.lower() != writer.ENDING and (path.exists() or path.suffix.lower() == ".json"):
        raise QbankError(f"{path} is not a name for a {name.title()} import. Give one that ends in {writer.ENDING}.")

    record = draw_exam(exam, exam_seed(file, exam, seed), versions)
    data, pools = writer.export(quiz_of(record))
    # Named after the whole file name, so that it is neither a paper exam's record nor the other platform's.
    record_file, saved = path.with_name(f"{path.name}.{FILE_NAME}"), encode_record(record)
    if not force:
        _protect(record_file, saved, path, data)
    write_files(path.parent, {record_file.name: saved, path.name: data})
    return Export(path, record_file, record, pools)


def _protect(record_file: Path, record: bytes, path: Path, data: bytes) -> None:
    """An earlier export of the same questions may be replaced. Any other file may not."""
    held, new = (record_file, record) if record_file.exists() else (path, data)
    if held.exists() and held.read_bytes() != new:
        raise QbankError(
            f"{held} already holds other questions. Choose another name with -o, or replace it with --force."
        )
