"""An instructor's text with maths, checked and made into blocks. Only what these functions return is safe to print."""

import re
import unicodedata
from collections.abc import Iterator

from qbank.bank.commands import ALIASES, GREEK, SIGNS, SYMBOLS, WORDS, WRAPPERS
from qbank.bank.tex import checked_maths
from qbank.content.blocks import Equations, Paragraph
from qbank.content.text import literal
from qbank.errors import QbankError

LONGEST = 20_000  # characters in one text

_MARK = re.compile(r"(\$\$?|\\.)", re.DOTALL)
CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_DISPLAYED = ("$$", r"\[")
_ITEM = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*•]|\(?[a-z\d]\)|\d\.)[ \t])")  # a blank line, or a line of a list
_PASTED_SIGN = re.compile(
    f"(?<![Α-ώ])[{''.join(GREEK.values())}](?![Α-ώ])|[{''.join(sorted({*SIGNS.values()} - {*'×÷±¬…'}))}]"
)
# In "double quotes", TOML reads the \t of \times as a tab, and so on.
_ESCAPED = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\x1b": "e"}
_EATEN = re.compile(f"([{''.join(_ESCAPED)}])([a-zA-Z]+)")
_COMMANDS = {*SYMBOLS, *WRAPPERS, *WORDS, *ALIASES, r"\begin", r"\right"}


def checked_text(text: str) -> str:
    """One paragraph, such as an option, with all its maths in the line."""
    return _line([(bool(opener), stretch) for opener, stretch in stretches(text)])


def checked_blocks(text: str) -> tuple[Paragraph | Equations, ...]:
    """Paragraphs and displayed formulas."""
    blocks: list[Paragraph | Equations] = []
    pending: list[tuple[bool, str]] = []

    def end_paragraph() -> None:
        if line := _line(pending):
            blocks.append(Paragraph(line))
        pending.clear()

    for opener, stretch in stretches(text):
        if opener in _DISPLAYED:
            end_paragraph()
            blocks.append(Equations((checked_maths(stretch),)))
        elif opener:
            pending.append((True, stretch))
        else:
            for index, words in enumerate(_ITEM.split(re.sub(r"[ \t]+", " ", stretch))):
                if index:
                    end_paragraph()
                pending.append((False, words))
    end_paragraph()
    return tuple(blocks)


def stretches(text: str) -> Iterator[tuple[str, str]]:
    """Words and maths in turn, as typed. Each comes with the mark that opened it, which for words is empty."""
    if len(text) > LONGEST:
        raise QbankError(f"a text can have {LONGEST:,} characters, and this has {len(text):,}.")
    opener = stretch = ""
    for piece in _MARK.split(unicodedata.normalize("NFC", text)):
        if piece == CLOSERS.get(opener) or (opener, piece) == ("$", "$$"):
            _check_backslashes(stretch, opener in _DISPLAYED)
            yield opener, stretch
            opener, stretch = "$" * (piece != CLOSERS[opener]), ""  # in $a$$b$, the next begins at once
        elif not opener and piece in CLOSERS:
            yield "", stretch
            opener, stretch = piece, ""
        else:
            stretch += piece
    if opener:
        shown = " ".join(stretch[:30].split())
        raise QbankError(rf"the maths that starts '{opener}{shown}' is never closed. For a dollar sign, write \$.")
    yield "", stretch


def _check_backslashes(tex: str, displayed: bool) -> None:
    for control, rest in _EATEN.findall(tex):
        command = f"\\{_ESCAPED[control]}{rest}"
        # A displayed formula may well have a line that starts with e or u.
        if command in _COMMANDS and not (displayed and command in (r"\ne", r"\nu")):
            raise QbankError(f"{command} has lost its backslash. Put text with LaTeX between 'single quotes'.")


def _line(pieces: list[tuple[bool, str]]) -> str:
    return "".join(f"${checked_maths(piece)}$" if is_maths else _words(piece) for is_maths, piece in pieces).strip()


def _words(typed: str) -> str:
    if command := re.search(r"\\[a-zA-Z]+|\\\\|\\$", typed):
        raise QbankError(f"{command[0][:40]} is outside the maths, where LaTeX is not read. Put maths between $ signs.")
    words = re.sub(r"[^\S\u00a0]+", " ", re.sub(r"\\([$%&#_{}])", r"\1", typed))
    if odd := next((each for each in words if unicodedata.category(each) in ("Cc", "Cs", "Co", "Cn")), None):
        raise QbankError(f"the character U+{ord(odd):04X} cannot be printed. If it is LaTeX, use 'single quotes'.")
    # pdflatex has no σ or ≤ outside maths.
    return _PASTED_SIGN.sub(lambda sign: f"${ALIASES[sign[0]]}$", literal(words))
