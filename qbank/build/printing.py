"""Booklets as files, in each format."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from qbank.build.folder import put
from qbank.build.joining import join_pdfs, join_sources
from qbank.build.word import join_word, word_batch
from qbank.core.errors import QbankError
from qbank.core.pdfium import open_pdf
from qbank.core.reading import convert
from qbank.core.workers import Workers, workers
from qbank.documents.document import Booklet
from qbank.documents.portions import lines, portions
from qbank.exams.record import checked_words
from qbank.render.latex import engine as latex
from qbank.render.templates import Source
from qbank.render.typst import engine as embedded

LONG_JOIN = 100  # batches
LONG_DOCUMENT, PORTION = 5_000, 1_500  # lines; a thousand take about 30 MB to lay out
WORTH_FREEING = 3_000  # lines; what shorter papers leave in the engine's memory speeds up the next
NUMBERING = ("typst/booklet.typ.j2", "typst/preamble.typ.j2")  # the templates that carry page numbers across portions

Format = Literal["pdf", "tex", "docx", "html", "json"]


class Printing(Struct, frozen=True, kw_only=True):
    format: tuple[Format, ...] = ("pdf", "tex")
    engine: Literal["embedded", "latex"] = "embedded"
    templates: str | None = None  # a folder of overrides

    def __post_init__(self) -> None:
        if self.engine == "latex" and "pdf" in self.format:
            latex.require_tex()

    def without(self, format: str) -> "Printing":
        return replace(self, format=tuple(each for each in self.format if each != format))

    def singly(self, has_sheets: bool = False) -> tuple[Format, ...]:
        """Of one student's own file: a PDF, unless only other kinds are asked for and they hold all of the paper."""
        word: tuple[Format, ...] = ("docx",) if "docx" in self.format else ()
        pdf = not set(self.format) <= {"docx", "html"} or (word and has_sheets)
        return ("pdf", *word) if pdf else word

    @property
    def of_sheets(self) -> "Printing":
        """Scanning needs every box in its place, so answer sheets are a PDF where the papers are Word files."""
        return replace(self, format=(*self.without("docx").format, "pdf")) if "docx" in self.format else self


class _Printed(NamedTuple):
    files: dict[str, bytes]
    images: dict[str, bytes]  # that its LaTeX source needs
    inaccessible: str  # why its PDF failed the PDF/UA-1 check, if it did


def printing_of(format: str | Sequence[str], engine: str, templates: str | Path | None) -> Printing:
    formats = format.split(",") if isinstance(format, str) else list(format)
    folder = templates and checked_words("the name of the templates' folder", str(templates))
    return convert({"format": formats, "engine": engine, "templates": folder}, Printing)


def printed(booklets: Sequence[Booklet], printing: Printing) -> dict[str, bytes]:
    """The files of booklets that are few enough to hold in memory, by name."""
    with TemporaryDirectory() as folder, workers() as pool:
        names = print_into(Path(folder), ((booklet, printing) for booklet in booklets), pool)
        return {name: Path(folder, name).read_bytes() for name in names}


def print_into(folder: Path, jobs: Iterable[tuple[Booklet, Printing]], pool: Workers) -> list[str]:
    """Write any number of booklets, taking a few at a time, and give the names of the files."""
    parts: dict[str, list[Path]] = {}
    images: dict[str, Path] = {}
    warned = False
    for number, (files, needed, inaccessible) in enumerate(pool.map(_print, _in_portions(jobs, pool))):
        if inaccessible and not warned:
            print(f"Warning: {inaccessible}", file=sys.stderr)
            warned = True
        for name, data in files.items():
            parts.setdefault(name, []).append(put(folder, f"{name}.{number}", data))
            if len(parts[name]) == 2 and name.endswith(".pdf") and not pool.apart:
                import_module("pypdfium2")  # for joining; loaded at the end, it would leave the other cores idle
        images |= {name: put(folder, name, data) for name, data in needed.items() if name not in images}
    # A process keeps the memory of its compiles, so a long join gets a new one.
    long = pool.apart and any(len(each) > LONG_JOIN for each in parts.values())
    with workers(min(pool.count, 2)) if long else nullcontext(pool) as joiners:
        list(joiners.map(_join, ((each, folder / name) for name, each in parts.items())))
    return [*parts, *images]


def _in_portions(jobs: Iterable[tuple[Booklet, Printing]], pool: Workers) -> Iterator[tuple[Booklet, Printing]]:
    """The same jobs, with several for a long document's PDF. They are laid out twice, for "page x of y"."""
    for booklet, printing in jobs:
        if not _too_long(booklet, printing):
            yield booklet, printing
            continue
        yield booklet, printing.without("pdf")
        pdf = replace(printing, format=("pdf",))
        # Until the pages are counted, it matters only whether any come before.
        drafts = [
            replace(booklet, documents=(portion,), duplex=False, tagged=False, pages_before=number, pages=0)
            for number, portion in enumerate(portions(booklet.documents[0], PORTION))
        ]
        numbered = (replace(draft, documents=(replace(draft.documents[0], sheets=()),)) for draft in drafts)
        *starts, pages = accumulate(pool.map(_count_pages, ((draft, pdf) for draft in numbered)), initial=0)
        for draft, start in zip(drafts, starts, strict=True):
            yield replace(draft, duplex=booklet.duplex and draft is drafts[-1], pages_before=start, pages=pages), pdf


def _too_long(booklet: Booklet, printing: Printing) -> bool:
    """pdflatex forgets each page once it is set, and a booklet of several documents is a batch already."""
    if printing.engine != "embedded" or "pdf" not in printing.format or len(booklet.documents) > 1:
        return False
    own_numbering = printing.templates and any(Path(printing.templates, name).exists() for name in NUMBERING)
    return not own_numbering and lines(booklet.documents[0].blocks) > LONG_DOCUMENT


def _count_pages(booklet: Booklet, printing: Printing) -> int:
    (pdf,) = _print(booklet, printing).files.values()
    with open_pdf(pdf) as opened:
        return len(opened)


def _print(booklet: Booklet, printing: Printing) -> _Printed:
    overrides = None if printing.templates is None else Path(printing.templates)
    files, images, inaccessible = {}, {}, ""
    source = cache(
        lambda engine: _whole(
            engine.source(booklet, overrides), booklet, overrides, "latex" if engine is latex else "typst"
        )
    )
    if "pdf" in printing.format and printing.engine == "latex":
        files[f"{booklet.name}.pdf"] = latex.compile_pdf(source(latex), booklet.name)
    elif "pdf" in printing.format:
        files[f"{booklet.name}.pdf"], inaccessible = _embedded_pdf(source(embedded), booklet, overrides)
        if booklet.pages is not None or lines(booklet.documents[0].blocks) >= WORTH_FREEING:
            embedded.free_memory()
    if "tex" in printing.format:
        files[f"{booklet.name}.tex"], images = source(latex).text.encode(), source(latex).images
    if "docx" in printing.format:
        files[f"{booklet.name}.docx"] = word_batch(booklet, overrides)
    if "html" in printing.format:
        from qbank.render.html.paper import paper_html  # seldom wanted

        files[f"{booklet.name}.html"] = paper_html(booklet.documents[0]).encode()
    return _Printed(files, images, inaccessible)


def _embedded_pdf(source: Source, booklet: Booklet, overrides: Path | None) -> tuple[bytes, str]:
    """A user's template may have no heading, or an image with no description. Its file keeps the tags that it has."""
    try:
        return embedded.compile_pdf(source, booklet.name, booklet.tagged), ""
    except QbankError as error:
        if not (booklet.tagged and overrides and any(overrides.glob("typst/*.j2"))):
            raise
        why = str(error).partition("could not be typeset: ")[2].partition("\n")[0].rstrip(".")
    return embedded.compile_pdf(source, booklet.name, booklet.tagged, checked=False), (
        f"with your Typst templates, the PDFs are tagged but fail the check for screen readers ({why}). "
        "Set the title as #headed(level: 1)[...], and give each image and formula an alt."
    )


def _whole(source: Source, booklet: Booklet, overrides: Path | None, folder: str) -> Source:
    """A user's booklet template may know nothing of answer sheets or covers."""
    if any(sheet.codes[0][0] not in source.text for sheet in booklet.documents[0].sheets):
        raise QbankError(
            "your booklet template leaves out the answer sheets. Copy the lines that include the two sheet templates "
            "from the built-in one, or build with --no-answer-sheets."
        )
    for own in overrides.glob(f"{folder}/booklet.*.j2") if overrides and booklet.documents[0].cover else ():
        if b"document.cover" not in own.read_bytes():
            raise QbankError(f"{own} leaves out the cover. Copy the lines with document.cover from the built-in one.")
    return source


def _join(parts: list[Path], whole: Path) -> None:
    {".pdf": join_pdfs, ".docx": join_word}.get(whole.suffix, join_sources)(parts, whole)
