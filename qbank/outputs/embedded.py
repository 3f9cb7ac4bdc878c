"""The embedded engine: Typst source from the templates, compiled by the typst wheel."""

from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from qbank.content.text import spans, tex_width
from qbank.documents.document import Booklet
from qbank.errors import QbankError
from qbank.outputs.breaking import pieces
from qbank.outputs.fonts import FAMILIES, fonts_for
from qbank.outputs.templates import INLINE_ROOM, Markup, Source
from qbank.outputs.typography import typeset
from qbank.outputs.typst_maths import maths, string


def _inline(tex: str) -> str:
    # A short equation in a sentence stays on one line.
    if "=" in tex or tex_width(tex) > INLINE_ROOM / 2:
        return " ".join(
            f"#{'fit' if wide else 'box'}(${maths(piece)}$);" for piece, wide in pieces(tex, INLINE_ROOM)
        )
    return f"${maths(tex)}$"


@lru_cache(maxsize=4096)
def text(marked: str) -> str:
    """Text with maths as Typst markup."""
    return "".join(_inline(each) if is_maths else f"#{string(typeset(each))};" for is_maths, each in spans(marked))


TYPST = Markup("typst", {"text": text, "maths": maths, "string": string}, {"fonts": FAMILIES})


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
