"""Which parts of an instructor's text are maths, and which are code. Neither is read as Markdown or as LaTeX text.

A dollar sign may be a price, which no Markdown or LaTeX library tells from maths such as `$ 2 + x $`.
"""

import re
import unicodedata
from collections.abc import Iterator

from qbank.bank.commands import ALIASES, DISPLAYS, ENVIRONMENTS, OTHER_ENVIRONMENTS, SYMBOLS, WORDS, WRAPPERS
from qbank.bank.comments import OPENER, comment_at, refuse_unseen
from qbank.bank.respelling import without_comments
from qbank.core.errors import QbankError

LONGEST = 20_000  # characters in one text

CODE = "code"  # in place of an opener; the stretch has its own marks
CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]", r"\begin{math}": r"\end{math}"}
INLINE = ("$", r"\(", r"\begin{math}")
CLOSERS |= {rf"\begin{{{name}}}": rf"\end{{{name}}}" for name in (*DISPLAYS, *ENVIRONMENTS, *OTHER_ENVIRONMENTS)}

_MARK = r"\$\$?|\\(?:begin|end)\{[a-zA-Z*]+\}|\\."
_CODE = (
    r"(?P<fence>`{3,}+).*?(?:(?P=fence)`*|\Z)",
    r"(?P<tildes>(?<!\S)~{3,}+)\w*\n.*?(?P=tildes)~*",
    r"(?<!`)(?P<ticks>``?+)(?!`)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`)",
    r"\\verb\*?(?P<bar>[^\sa-zA-Z])[^\n]*?(?P=bar)",
    r"\\begin\{(?P<listing>verbatim|lstlisting|minted)\}.*?\\end\{(?P=listing)\}",
)
# LaTeX's ``quotes'' start as code does.
_QUOTE = r"(?<![`\w])(?:``(?=[^`]{1,500}?''(?![^`\n]*(?<!\s)`))|`(?=[^`\n]{1,100}?'(?![^`\n]*(?<!\s)`)))|''?(?!\w)"
_IN_WORDS = re.compile(f"(?P<quote>{_QUOTE})|(?P<code>{'|'.join(_CODE)})|(?P<note>{OPENER})|{_MARK}", re.DOTALL)
LATEX_IN_WORDS = re.compile(r"""\\[a-zA-Z\\'"^~,; ]""")
_USUAL_MATHS = r"(?<!\\)(?:\$\$.*?\$\$|\$[^$]*\$|\\\(.*?\\\)|\\\[.*?\\\])"
_NOT_WORDS = re.compile("|".join((*_CODE[:3], _USUAL_MATHS)), re.DOTALL)
# Words within maths may hold maths of their own.
_IN_MATHS = re.compile(
    r"\\(?:text[a-z]*|mbox|emph) ?\{(?>(?:[^{}]|\{(?>(?:[^{}]|\{[^{}]*\})*)\})*)\}|" + _MARK, re.DOTALL
)
_QUOTES = {"``": ("“", "''"), "`": ("‘", "'")}

_AMOUNT = re.compile(r"\.?\d|<<|…")  # a variable stands for a number, and so do the dots that list it
_AFTER_AMOUNT = re.compile(r"(?<=[\d>…])\$(?![^\s.,;:!?)/|*}])")
_AS_IT_OPENS = re.compile(r"(?<=[\s(\[/|*{])\$(?:\.\d|[^\s.,;:!?)|])")
_UNTIL_MARK = re.compile(r"(?>(?:[^$\\`]++|\\[^(\[])*)")
_OF_WORDS = r"text[a-z]{2}|emph|underline|item|hline|[a-z]+rule|(?:begin|end)\{(?:item|enum|tab|cent|eq|align\b)"
_LATEX = re.compile(rf"\\(?!{_OF_WORDS})[a-zA-Z]|^[^\s^_{{\\]*[\^_{{]\S*$")
# In "double quotes", TOML reads the \t of \times as a tab, and so on.
_ESCAPED = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\x1b": "e"}
_EATEN = re.compile(f"([{''.join(_ESCAPED)}])([a-zA-Z]+)")
_COMMANDS = {*SYMBOLS, *WRAPPERS, *WORDS, *ALIASES, r"\begin", r"\right"}
_IN_DISPLAYS = _COMMANDS - {r"\ne", r"\nu"}  # a displayed formula may well have a line that starts with e or u
_IN_TEXT = {r"\textbf", r"\textit", r"\texttt", r"\begin", r"\emph"}


def check_length(text: str) -> None:
    if len(text) > LONGEST:
        raise QbankError(f"a text can have {LONGEST:,} characters, and this has {len(text):,}.")


def stretches(text: str, comments: bool = True) -> Iterator[tuple[str, str]]:
    r"""Words, maths and code in turn, each with its opening mark, which for words is empty. A price gets `\$`.

    Comments are left out, unless the text is from before they were read.
    """
    check_length(text)
    text = unicodedata.normalize("NFC", text)
    pasted = "%" in text and bool(LATEX_IN_WORDS.search(_NOT_WORDS.sub("", text)))
    opener, stretch, done, unquote = "", "", 0, ""
    while mark := (_IN_MATHS if opener else _IN_WORDS).search(text, done):
        stretch += text[done : mark.start()]
        piece = "$" if opener == "$" == mark[0][0] else mark[0]  # in $a$$b$, the next begins at once
        done = mark.start() + len(piece)
        if piece == CLOSERS.get(opener):
            yield opener, without_comments(_checked(stretch, _COMMANDS if opener in INLINE else _IN_DISPLAYS))
            opener = stretch = ""
        elif mark.lastgroup == "note" and comments and (end := comment_at(text, mark.start(), pasted)):
            stretch, done = stretch.rstrip(" \t") if text[end - 1] == "\n" else stretch, end
        elif mark.lastgroup == "code":
            yield from (("", _checked(stretch, _IN_TEXT)), (CODE, piece))
            stretch = ""
        elif mark.lastgroup == "quote":
            piece, unquote = _QUOTES.get(piece) or (
                ("’”"[len(piece) - 1], "") if piece == unquote else (piece, unquote)
            )
            stretch += piece
        elif opener or piece not in CLOSERS:
            stretch += piece
        elif piece == "$" and _is_price(text, mark.start()):
            stretch += r"\$"
        else:
            yield "", _checked(stretch, _IN_TEXT)
            opener, stretch = piece, ""
    stretch += text[done:]
    if opener:
        shown = " ".join(stretch[:30].split())
        advice = r"For a dollar sign, write \$." if "$" in opener else f"End it with {CLOSERS[opener]}."
        raise QbankError(f"the maths that starts '{opener}{shown}' is never closed. {advice}")
    yield "", _checked(stretch, _IN_TEXT)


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


def _checked(typed: str, commands: set[str]) -> str:
    """As it is, unless TOML has eaten the start of one of these commands, or it hides words that would print."""
    refuse_unseen(typed)
    for control, rest in _EATEN.findall(typed):
        if (command := f"\\{_ESCAPED[control]}{rest}") in commands:
            raise QbankError(f"{command} has lost its backslash. Put text with LaTeX between 'single quotes'.")
    return typed
