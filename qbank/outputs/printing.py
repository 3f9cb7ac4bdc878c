"""Booklets as .tex and .pdf files."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import Struct

from qbank.documents.document import Booklet
from qbank.outputs import embedded, latex
from qbank.outputs.folder import put
from qbank.outputs.joining import join_pdfs, join_sources
from qbank.outputs.workers import Workers, workers
from qbank.reading import convert

LONG_JOIN = 100  # batches


class Printing(Struct, frozen=True, kw_only=True):
    format: tuple[Literal["pdf", "tex", "json"], ...] = ("pdf", "tex")
    engine: Literal["embedded", "latex"] = "embedded"
    templates: str | None = None  # a folder of overrides

    def __post_init__(self) -> None:
        if self.engine == "latex" and "pdf" in self.format:
            latex.require_tex()


def printing_of(format: str | Sequence[str], engine: str, templates: str | Path | None) -> Printing:
    formats = format.split(",") if isinstance(format, str) else list(format)
    return convert({"format": formats, "engine": engine, "templates": templates and str(templates)}, Printing)


def printed(booklets: Sequence[Booklet], printing: Printing) -> dict[str, bytes]:
    """The files of booklets that are few enough to hold in memory, by name."""
    with TemporaryDirectory() as folder, workers() as pool:
        names = print_into(Path(folder), ((booklet, printing) for booklet in booklets), pool)
        return {name: Path(folder, name).read_bytes() for name in names}


def print_into(folder: Path, jobs: Iterable[tuple[Booklet, Printing]], pool: Workers) -> list[str]:
    """Write any number of booklets, taking a few at a time, and give the names of the files."""
    parts: dict[str, list[Path]] = {}
    images: dict[str, Path] = {}
    for number, (files, needed) in enumerate(pool.map(_print, jobs)):
        for name, data in files.items():
            parts.setdefault(name, []).append(put(folder, f"{name}.{number}", data))
            if len(parts[name]) == 2 and name.endswith(".pdf"):
                import_module("pikepdf")  # for joining; loaded at the end, it would leave the other cores idle
        images |= {name: put(folder, name, data) for name, data in needed.items() if name not in images}
    # A process keeps the memory of its compiles, so a long join gets a new one.
    long = pool.apart and any(len(each) > LONG_JOIN for each in parts.values())
    with workers(min(pool.count, 2)) if long else nullcontext(pool) as joiners:
        list(joiners.map(_join, ((each, folder / name) for name, each in parts.items())))
    return [*parts, *images]


def _print(booklet: Booklet, printing: Printing) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The booklet's files, and the images that its LaTeX source needs."""
    overrides = None if printing.templates is None else Path(printing.templates)
    files, images = {}, {}
    source = cache(lambda engine: engine.source(booklet, overrides))
    if "pdf" in printing.format and printing.engine == "latex":
        files[f"{booklet.name}.pdf"] = latex.compile_pdf(source(latex), booklet.name)
    elif "pdf" in printing.format:
        files[f"{booklet.name}.pdf"] = embedded.compile_pdf(source(embedded), booklet.name, booklet.tagged)
    if "tex" in printing.format:
        files[f"{booklet.name}.tex"], images = source(latex).text.encode(), source(latex).images
    return files, images


def _join(parts: list[Path], whole: Path) -> None:
    (join_pdfs if whole.suffix == ".pdf" else join_sources)(parts, whole)
