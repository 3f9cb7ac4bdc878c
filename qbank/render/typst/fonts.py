"""Which fonts can print some words. Typst would print an empty box for a letter that no font has."""

import re
from functools import cache, lru_cache

import typst

from qbank.content.text import unstyled
from qbank.core.errors import QbankError
from qbank.render.typst.flat_maths import LETTERS
from qbank.render.typst.maths import string

FAMILIES = '("New Computer Modern", "New Computer Modern Math", "Libertinus Serif")'

_DEVANAGARI = re.compile("[\u0900-\u097f][\u0900-\u097f\u200c\u200d]*")
_JOINING = '("Noto Serif Devanagari", "Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari", "Lohit Devanagari")'
_ANY_UNUSUAL = re.compile(f"[^\0-\u017f‘’“”–—…{LETTERS}]")  # a letter that the engine's fonts may lack
_UNUSUAL = re.compile(rf"[a-zA-Z]{{0,20}}(?:{_ANY_UNUSUAL.pattern}[a-zA-Z]*)+")  # and a word with one


@cache
def _fonts(machines: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=machines)


@lru_cache(maxsize=1024)
def _can_print(words: str, machines: bool) -> bool:
    # The archival standard forbids empty boxes, so under it Typst refuses to print one.
    source = f"#set text(font: {FAMILIES}, fallback: {str(machines).lower()})\n#{string(words)}"
    try:
        typst.Compiler(source.encode(), font_paths=_fonts(machines)).compile(pdf_standards="a-2b", timestamp=0)
    except typst.TypstError:
        return False
    return True


def printable(words: str) -> bool:
    return not _ANY_UNUSUAL.search(words) or _can_print(words, False) or _can_print(words, True)


def built_in_will_do(text: str) -> bool:
    """Whether the engine's own fonts print it rightly."""
    letters = " ".join(sorted(set(_ANY_UNUSUAL.findall(unstyled(text)))))
    return not letters or (not _DEVANAGARI.search(letters) and _can_print(letters, False))


def with_conjuncts(source: str) -> str:
    """The engine's own Devanagari has every letter but joins none, so a font of the machine's comes first."""
    if not _DEVANAGARI.search(source):
        return source
    return f'#show regex("{_DEVANAGARI.pattern}"): set text(font: {_JOINING} + {FAMILIES})\n{source}'


def fonts_for(source: str) -> typst.Fonts:
    """The engine's own fonts if they will do, so that a seed gives the same bytes on every machine."""
    lines = filter(_ANY_UNUSUAL.search, source.split("\n"))
    words = sorted({word for line in lines for word in _UNUSUAL.findall(line)})
    if not words or (_can_print(" ".join(words), False) and not any(map(_DEVANAGARI.search, words))):
        return _fonts(False)
    if not _can_print(" ".join(words), True):
        raise no_font([f"'{word[:30]}'" for word in words if not printable(word)], "write it in other letters")
    return _fonts(True)


def no_font(what: list[str], otherwise: str) -> QbankError:
    more = f" and {len(what) - 10} more" * (len(what) > 10)
    return QbankError(
        f"no font on this machine can print {', '.join(what[:10])}{more}. Install a font for that script, such as "
        f"Noto (on Debian or Ubuntu, fonts-noto-core or fonts-noto-cjk), or {otherwise}."
    )
