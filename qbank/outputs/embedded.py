"""The embedded engine: Typst source from the templates, compiled by the typst wheel."""

import re
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from qbank.content.text import spans
from qbank.documents.document import Booklet
from qbank.errors import QbankError
from qbank.outputs.breaking import pieces
from qbank.outputs.fonts import FAMILIES, fonts_for
from qbank.outputs.templates import INLINE_ROOM, Markup, Source
from qbank.outputs.typography import typeset
from qbank.outputs.typst_maths import maths, string

_TALL = re.compile(r"frac|\\(?:begin|sum|prod|int|sqrt|left|binom)")


@lru_cache(maxsize=4096)
def formula(tex: str, wide: bool, displayed: bool, indent: int = 0) -> str:
    """Maths that is never broken. If it is wide, it shrinks to fit the line less the indent."""
    body = f"$display({maths(tex)})$" if displayed else f"${maths(tex)}$"
    body = f"tall({body})" if _TALL.search(tex) else f"box({body})"
    return f"#fit({body}, less: {indent});" if wide else f"#{body};"


def _inline(tex: str) -> str:
    if len(tex) < 12 and "=" not in tex:
        return f"${maths(tex)}$"
    return " ".join(formula(piece, wide, "matrix" in piece) for piece, wide in pieces(tex, INLINE_ROOM))


@lru_cache(maxsize=4096)
def text(marked: str) -> str:
    """Text with maths as Typst markup."""
    return "".join(_inline(each) if is_maths else f"#{string(typeset(each))};" for is_maths, each in spans(marked))


TYPST = Markup("typst", {"text": text, "maths": maths, "formula": formula, "string": string}, {"fonts": FAMILIES})


def source(booklet: Booklet, overrides: Path | None) -> Source:
    return TYPST.source("booklet.typ.j2", booklet, overrides)


def compile_pdf(source: Source, name: str, tagged: bool = False) -> bytes:
    pdf: bytes = _compiled(source, f"{name}.pdf", format="pdf", pdf_tags=tagged)
    return pdf


def compile_pngs(markup: str, ppi: float) -> list[bytes]:
    """A picture of each page."""
    pages = _compiled(Source(markup, {}), "a figure", format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


def _compiled(source: Source, what: str, **options: Any) -> Any:
    with TemporaryDirectory() as root:  # all that the document can read
        source.write_images(Path(root))
        try:
            return typst.Compiler(source.text.encode(), root=root, font_paths=fonts_for(source.text)).compile(**options)
        except typst.TypstError as error:
            raise QbankError(f"{what} could not be typeset: {error.message}") from None
