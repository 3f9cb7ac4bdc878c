"""Booklets as the bytes of their .tex and .pdf files."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Literal

from msgspec import Struct

from qbank.documents.document import Booklet
from qbank.outputs import embedded, latex
from qbank.reading import convert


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
    """The files to write, by name."""
    overrides = None if printing.templates is None else Path(printing.templates)
    engine = latex if printing.engine == "latex" else embedded
    files: dict[str, bytes] = {}
    # Both engines work outside the interpreter, so threads run them side by side.
    # PyLaTeX prints the whole log when a run fails; our error gives the cause alone.
    with redirect_stdout(StringIO()), ThreadPoolExecutor() as pool:
        pdfs = {
            f"{booklet.name}.pdf": pool.submit(engine.compile_pdf, engine.source(booklet, overrides), booklet.name)
            for booklet in (reversed(booklets) if "pdf" in printing.format else ())
        }
        for booklet in booklets if "tex" in printing.format else ():
            source = latex.source(booklet, overrides)
            files |= {f"{booklet.name}.tex": source.text.encode(), **source.images}
        return {name: pdf.result() for name, pdf in reversed(pdfs.items())} | files
