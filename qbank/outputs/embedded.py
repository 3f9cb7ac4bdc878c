"""The embedded engine: Typst source from the templates, compiled by the typst wheel."""

import re
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import tylax
import typst

from qbank.content.text import spans, tex_width
from qbank.documents.document import Booklet
from qbank.errors import QbankError
from qbank.outputs.templates import Markup, Source
from qbank.outputs.typography import typeset

_WORDS = re.compile(r"\\(?:text|textrm|mbox)\s*\{([^{}]*)\}")
_STAND_IN = re.compile(r"upright\(Q Q ([\d ]+)\)")
_CONVERSION = tylax.L2TOptions(frac_to_slash=False, expand_macros=False)


def string(words: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@lru_cache(maxsize=16384)
def maths(tex: str) -> str:
    """LaTeX maths as Typst maths."""
    # tylax would pass the words in \text{...} on as markup, so they go round it.
    words: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        words.append(re.sub(r"\\([%&#_$ ])", r"\1", found[1]))
        return rf"\mathrm{{QQ{len(words) - 1}}}"

    converted = tylax.latex_to_typst(_WORDS.sub(set_aside, tex), options=_CONVERSION)
    if converted.count("cases(") == 1:
        converted = converted.replace("&", "&quad ")
    if words:
        converted = _STAND_IN.sub(lambda found: f" {string(words[int(found[1].replace(' ', ''))])} ", converted)
    return converted.strip()


def _inline(tex: str) -> str:
    # A short equation in a sentence stays on one line.
    return f"#box(${maths(tex)}$);" if "=" in tex and tex_width(tex) < 50 else f"${maths(tex)}$"


@lru_cache(maxsize=4096)
def text(marked: str) -> str:
    """Text with maths as Typst markup."""
    return "".join(_inline(each) if is_maths else f"#{string(typeset(each))};" for is_maths, each in spans(marked))


TYPST = Markup("typst", {"text": text, "maths": maths, "string": string})


def source(booklet: Booklet, overrides: Path | None) -> Source:
    return TYPST.source("booklet.typ.j2", booklet, overrides)


@cache
def _fonts() -> typst.Fonts:
    # The wheel's own fonts only, so that a seed gives the same bytes on every machine.
    return typst.Fonts(include_system_fonts=False)


def compile_pdf(source: Source, name: str) -> bytes:
    with TemporaryDirectory() as root:  # all that the document can read
        source.write_images(Path(root))
        try:
            pdf = typst.Compiler(source.text.encode(), root=root, font_paths=_fonts()).compile(format="pdf")
        except typst.TypstError as error:
            raise QbankError(f"{name}.pdf could not be typeset: {error.message}") from None
    assert isinstance(pdf, bytes)
    return pdf
