"""Building a practice sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qbank.documents.booklets import booklets
from qbank.outputs.folder import new_folder, protect_record, write_files
from qbank.outputs.printing import printed, printing_of
from qbank.papers.record import FILE_NAME, Paper, Record, encode_record, paper_size_named
from qbank.papers.sheet import draw_sheet
from qbank.papers.streams import new_seed
from qbank.questions.spec import Spec
from qbank.reading import convert

TITLE = "Neural networks: practice sheet"


@dataclass(frozen=True)
class Build:
    folder: Path
    files: list[Path]
    record: Record


def sheet(
    *families: str,
    count: int | None = None,
    seed: int | None = None,
    title: str = TITLE,
    paper: str = "a4",
    output: str | Path | None = None,
    format: str | Sequence[str] = "pdf,tex",
    engine: str = "embedded",
    templates: str | Path | None = None,
    force: bool = False,
    **constraints: Any,
) -> Build:
    """Write questions, key, solutions and the record. The arguments are the options of `qbank sheet`."""
    spec, printing = convert(constraints, Spec), printing_of(format, engine, templates)
    paper_size = paper_size_named(paper)
    seed = new_seed() if seed is None else seed
    papers = (Paper("1", None, draw_sheet(families, count, spec, seed)),)
    record = Record(title=title, seed=seed, paper_size=paper_size, conventions=spec.conventions, papers=papers)
    folder = new_folder(f"sheet-{seed}") if output is None else Path(output)
    saved = encode_record(record)
    if not force:
        protect_record(folder, saved)
    files = printed(booklets(record), printing) | {FILE_NAME: saved}
    # A key left over from other papers would be a wrong key.
    stale = [folder / f"{name}.{ending}" for name in ("questions", "key", "solutions") for ending in ("pdf", "tex")]
    written = write_files(folder, files)
    for path in set(stale).difference(written) if force else ():
        path.unlink(missing_ok=True)
    return Build(folder, written, record)
