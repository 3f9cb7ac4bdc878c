"""The embedded engine: Typst source from the templates, compiled by the typst wheel."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby, zip_longest
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import typst

from qbank.content.blocks import Table
from qbank.content.diagrams import draw
from qbank.content.figures import Drawing, Figure
from qbank.content.language import Language, language
from qbank.content.text import Style, runs, text_width
from qbank.core.errors import QbankError
from qbank.documents.document import Booklet
from qbank.render.breaking import Pieces, flow, pieces
from qbank.render.outline import levels
from qbank.render.speech import description, in_words
from qbank.render.strips import CELL_PADDING, EMPTY_CELL
from qbank.render.templates import INLINE_ROOM, Markup, Source
from qbank.render.typography import for_pages
from qbank.render.typst.flat_maths import RAISED, flat, flat_end
from qbank.render.typst.fonts import FAMILIES, fonts_for, with_conjuncts
from qbank.render.typst.maths import maths, string
from qbank.render.typst.shapes import codes_svg, shapes_svg

FEW_ROWS = 10  # they fit on a page in large print

_TALL = re.compile(r"frac|\^\{\[|\\(?:begin|sum|prod|int|sqrt|left|binom|under|over[bs])")
_STYLES = {Style.BOLD: "strong", Style.ITALIC: "emph", Style.UNDERLINED: "underline"}
# Typst's cache tells equal things apart by where they stand in a file. All that is evaluated stands at this one place,
# so what one compile has laid out serves the next.
_MAIN = b'#eval(read("source.typ"), mode: "markup")'

# What a text or a row of formulas is made of: words, or else Typst code.
Run = tuple[bool, str]


def _formula(found: Pieces, displayed: bool, indent: int = 0) -> Iterator[Run]:
    """A piece that is too wide shrinks to fit the line, less the indent."""
    for index, (piece, wide) in enumerate(found):
        if index:
            yield True, " "
        if not wide and (line := flat(piece)):
            yield from _flat_runs(line)
            continue
        start, end = (piece, "") if wide else flat_end(piece)
        code = f"$display({maths(start)})$" if displayed or "matrix" in piece else f"${maths(start)}$"
        code = _joined([(False, code), *_flat_runs(end)]) if end else code
        if _TALL.search(piece):
            code = f"tall({code})"
        elif len(piece) > 12 or "=" in piece:
            code = f"box({code})"  # so that it is not broken
        yield False, f"fit({code}, less: {indent})" if wide else code


def _flat_runs(line: str) -> Iterator[Run]:
    for place, stretch in enumerate(line.split(RAISED)):
        yield (False, f"raised({string(stretch)})") if place % 2 else (True, stretch)


def _described(tex: str, written: Iterable[Run], spoken: Language | None) -> Iterable[Run]:
    """With a language, the formula is one element however many pieces it is set in, and has its words."""
    if spoken is None:
        return written
    code, words = _joined(written), in_words(tex)
    return [(False, f"said({string(words)}, {code})" if words else f"pdf.artifact({code})")]  # a space has no words


def _joined(row: Iterable[Run]) -> str:
    """A string where one will do: Typst lays equal strings out only once."""
    terms: list[str] = []
    for is_words, group in groupby(row, itemgetter(0)):
        found = [each for _, each in group]
        terms += [string("".join(found))] if is_words else found
    return "+".join(terms) or '""'


def _words(words: str, style: Style) -> Run:
    words = for_pages(words, code=Style.CODE in style)
    if not style:
        return True, words
    styled = f"text(1.1em, raw({string(words)}))" if Style.CODE in style else string(words)
    for each, function in _STYLES.items():
        styled = f"{function}({styled})" if each in style else styled
    return False, styled


def code(lines: str) -> str:
    """Lines of a program as a Typst expression."""
    return f"text(1.1em, raw({string(for_pages(lines, code=True))}, block: true))"


@lru_cache(maxsize=16384)
def value(marked: str, spoken: Language | None = None) -> str:
    """Text with maths as a Typst expression."""
    written: list[Run] = []
    for each, is_maths, style in runs(marked):
        if is_maths:
            written += _described(each, _formula(pieces(each, INLINE_ROOM), False), spoken)
        else:
            written.append(_words(each, style))
    return _joined(written)


def text(marked: str, spoken: Language | None = None) -> str:
    """Text with maths as Typst markup."""
    return f"#({value(marked, spoken)});"


@lru_cache(maxsize=16384)
def formulas(row: tuple[str, ...], room: float, indent: int = 0, spoken: Language | None = None) -> str:
    """Formulas as a Typst expression."""
    written: list[Run] = []
    for gap, found in flow(row, room):
        written += {"": [], "space": [(False, "gap")], "line": [(True, "\n")]}[gap]
        written += _described(" ".join(piece for piece, _wide in found), _formula(found, True, indent), spoken)
    return _joined(written)


def is_small(table: Table, room: float) -> bool:
    """Whether a table fits by a wide margin. Measuring it would lay it out several times over."""
    rows = (table.header, *table.rows)
    widths = (max(EMPTY_CELL, *map(text_width, column)) + CELL_PADDING for column in zip_longest(*rows, fillvalue=""))
    one_line = all(cell.isascii() and "\n" not in cell and r"\\" not in cell for row in rows for cell in row)
    return one_line and len(rows) <= FEW_ROWS and sum(widths) < 0.8 * room


_FILTERS: list[Callable[..., Any]] = [text, value, code, formulas, string, shapes_svg, codes_svg, is_small]
# `lettering` is for a figure's labels, which its own description covers.
TYPST = Markup(
    "typst", {each.__name__: each for each in _FILTERS} | {"lettering": value}, {"fonts": FAMILIES, "levels": levels}
)


@lru_cache(maxsize=8)
def _describing(spoken: Language) -> Markup:
    """The same, with words for each formula and figure."""
    worded: list[Callable[..., str]] = [text, value, formulas]
    filters = {each.__name__: partial(each, spoken=spoken) for each in worded}
    return replace(TYPST, filters={**TYPST.filters, **filters, "draw": _described_drawing})


def _described_drawing(figure: Figure) -> Drawing:
    return msgspec.structs.replace(draw(figure), alt=description(figure))


def source(booklet: Booklet, overrides: Path | None) -> Source:
    markup = _describing(language()) if booklet.tagged else TYPST
    found = markup.source("booklet.typ.j2", booklet, overrides)
    return replace(found, text=markup.render("tags.typ.j2", overrides, booklet=booklet) + found.text)


def compile_pdf(source: Source, name: str, tagged: bool = False, checked: bool = True) -> bytes:
    """A tagged file must pass the engine's PDF/UA-1 check. One that is not `checked` makes no claim to."""
    standards = ["ua-1"] * (tagged and checked)
    pdf: bytes = _compiled(source, f"{name}.pdf", format="pdf", pdf_tags=tagged, pdf_standards=standards)
    return pdf


def free_memory() -> None:
    """Typst keeps what it has laid out for ten more compiles, and has no call to drop it."""
    for _ in range(11):
        typst.Compiler(b"", font_paths=fonts_for("")).compile(format="svg")


def compile_pngs(markup: str, ppi: float) -> list[bytes]:
    """A picture of each page."""
    pages = _compiled(Source(markup, {}), "a figure", format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


def _compiled(source: Source, what: str, **options: Any) -> Any:
    with TemporaryDirectory() as root:  # all that the document can read
        source.write_images(Path(root))
        Path(root, "source.typ").write_bytes(with_conjuncts(source.text).encode())
        (main := Path(root, "main.typ")).write_bytes(_MAIN)
        try:
            return typst.Compiler(main, root=root, font_paths=fonts_for(source.text)).compile(**options)
        except typst.TypstError as error:
            raise QbankError(f"{what} could not be typeset: {error.message}") from None
