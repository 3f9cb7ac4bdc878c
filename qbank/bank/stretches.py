"""Which parts of an instructor's text are maths."""

import re
import unicodedata
from collections.abc import Iterator

from qbank.bank.commands import ALIASES, SYMBOLS, WORDS, WRAPPERS
from qbank.core.errors import QbankError

LONGEST = 20_000  # characters in one text

CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
DISPLAYED = ("$$", r"\[")

_MARK = re.compile(r"\$\$?|\\.", re.DOTALL)
_AMOUNT = re.compile(r"\.?\d|<<|…")  # a variable stands for a number, and so do the dots that list it
_AFTER_AMOUNT = re.compile(r"(?<=[\d>…])\$(?![^\s.,;:!?)/|])")
_AS_IT_OPENS = re.compile(r"(?<=[\s(\[/|])\$(?:\.\d|[^\s.,;:!?)|])")
_UNTIL_MARK = re.compile(r"(?:[^$\\]|\\[^(\[])*+")
_LATEX = re.compile(r"\\[a-zA-Z]|^[^\s^_{]*[\^_{]\S*$")
# In "double quotes", TOML reads the \t of \times as a tab, and so on.
_ESCAPED = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\x1b": "e"}
_EATEN = re.compile(f"([{''.join(_ESCAPED)}])([a-zA-Z]+)")
_COMMANDS = {*SYMBOLS, *WRAPPERS, *WORDS, *ALIASES, r"\begin", r"\right"}


def check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise QbankError(f"a text can have {LONGEST:,} characters, and this has {len(text):,}.")


def stretches(text: str) -> Iterator[tuple[str, str]]:
    r"""Words and maths in turn, each with the mark that opened it, which for words is empty. A price gets `\$`."""
    check_length(text)
    text = unicodedata.normalize("NFC", text)
    opener, stretch, done = "", "", 0
    while mark := _MARK.search(text, done):
        stretch += text[done : mark.start()]
        piece = "$" if opener == "$" == mark[0][0] else mark[0]  # in $a$$b$, the next begins at once
        done = mark.start() + len(piece)
        if piece == CLOSERS.get(opener):
            _check_backslashes(stretch, opener in DISPLAYED)
            yield opener, stretch
            opener = stretch = ""
        elif opener or piece not in CLOSERS:
            stretch += piece
        elif piece == "$" and _is_price(text, mark.start()):
            stretch += r"\$"
        else:
            yield "", stretch
            opener, stretch = piece, ""
    stretch += text[done:]
    if opener:
        shown = " ".join(stretch[:30].split())
        raise QbankError(rf"the maths that starts '{opener}{shown}' is never closed. For a dollar sign, write \$.")
    yield "", stretch


def _is_price(text: str, at: int) -> bool:
    """Whether this dollar sign is on a number, and the next one does not stand where maths would end."""
    if not (_AMOUNT.match(text, at + 1) or _AFTER_AMOUNT.match(text, at)):
        return False
    between = next(_UNTIL_MARK.finditer(text, at + 1))[0]
    following = at + 1 + len(between)
    if _LATEX.search(between):
        return False
    if not text.startswith("$", following) or re.search(r"\n\s*\n", between):
        return True
    if not _AMOUNT.match(text, at + 1):
        return bool(_AFTER_AMOUNT.match(text, following) or _AS_IT_OPENS.match(text, following))
    another_price = _AMOUNT.match(text, following + 1) and not between[-1].isdigit()
    return bool(another_price or _AS_IT_OPENS.match(text, following))


def _check_backslashes(tex: str, displayed: bool) -> None:
    for control, rest in _EATEN.findall(tex):
        command = f"\\{_ESCAPED[control]}{rest}"
        # A displayed formula may well have a line that starts with e or u.
        if command in _COMMANDS and not (displayed and command in (r"\ne", r"\nu")):
            raise QbankError(f"{command} has lost its backslash. Put text with LaTeX between 'single quotes'.")
