r"""Text with maths: plain words, with LaTeX between dollar signs. `\$` is a dollar sign itself.

A switch sets the style of the words after it. It is U+FDD0 plus the `Style`: Unicode keeps those code points for a
program's own use, so no character that can be typed, such as `*`, has a meaning here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import IntFlag
from typing import NamedTuple

from qbank.core.numbers import plain

MATHS = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)
_FIRST_SWITCH = 0xFDD0
SWITCH = re.compile("([\ufdd0-\ufddf])")


class Style(IntFlag):
    PLAIN = 0
    BOLD = 1
    ITALIC = 2
    UNDERLINED = 4
    CODE = 8


class Run(NamedTuple):
    """Words in one style, or one formula as LaTeX. A formula has its own fonts, so its style is plain."""

    text: str
    is_maths: bool = False
    style: Style = Style.PLAIN


def switch(style: Style) -> str:
    return chr(_FIRST_SWITCH + style)


def switched_to(character: str) -> Style:
    return Style(ord(character) - _FIRST_SWITCH)


def unstyled(text: str) -> str:
    return text if text.isascii() else SWITCH.sub("", text)


def literal(words: str) -> str:
    """A user's words, such as a name or a title, as text in which nothing is maths or has a style."""
    return unstyled(words).replace("$", r"\$")


def runs(text: str) -> Iterator[Run]:
    """All that a renderer needs to know of a text."""
    style = Style.PLAIN
    for index, piece in enumerate(SWITCH.split(text)):
        if index % 2:
            style = switched_to(piece)
            continue
        for place, stretch in enumerate(MATHS.split(piece)):
            if place % 2:
                yield Run(stretch, True)
            elif stretch:
                yield Run(stretch.replace(r"\$", "$"), False, style)


def text_of(found: Iterable[Run]) -> str:
    """The text that has these runs. It ends in the plain style, so texts can be joined."""
    text, style = "", Style.PLAIN
    for run in found:
        # A backslash at the end of some words must not reach the dollar sign of a formula.
        if run.text and (run.style != style or (run.is_maths and text.endswith("\\"))):
            text += switch(style := run.style)
        text += f"${run.text}$" if run.is_maths else literal(run.text)
    return text + switch(Style.PLAIN) if style else text


def spans(text: str) -> Iterator[tuple[bool, str]]:
    """The runs of a text without their styles, each with whether it is maths."""
    return ((run.is_maths, run.text) for run in runs(text))


def listed(items: Sequence[str], word: str = "and") -> str:
    """`a, b and c`."""
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def first_few(items: Sequence[str], most: int) -> list[str]:
    """`a`, `b` and `3 more`, for a message."""
    return [*items[:most], f"{len(items) - most} more"] if len(items) > most else list(items)


def counted(count: int | Decimal, noun: str) -> str:
    """`1 mark`, `2 marks`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def row_tex(values: Sequence[Decimal]) -> str:
    """A number, or a list of them on one line."""
    entries = ", ".join(map(plain, values))
    return entries if len(values) == 1 else f"[{entries}]"


def matrix_tex(rows: Sequence[Sequence[Decimal]]) -> str:
    return bracketed(map(plain, row) for row in rows)


def bracketed(rows: Iterable[Iterable[str]]) -> str:
    """A matrix of entries that are LaTeX."""
    body = r" \\ ".join(map(" & ".join, rows))
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


_MATRIX = re.compile(r"\\begin\{\w+\}(.*?)\\end\{\w+\}")
_UNPRINTED = re.compile(r"\\(?:math[a-z]+|boldsymbol|text|tilde|left|right)|[{}^_ ]")


def tex_width(tex: str) -> float:
    """A generous guess at a formula's width at 10 pt, in millimetres, for choosing a layout."""
    tex = _MATRIX.sub(lambda matrix: "[" + max(matrix[1].split(r"\\"), key=len).replace("&", "000") + "]", tex)
    printed = re.sub(r"\\[a-zA-Z]+", "=", _UNPRINTED.sub("", tex))
    return 1.7 * len(printed) + 2.9 * printed.count("=") + sum(map(printed.count, "+-"))


def text_width(text: str) -> float:
    return sum(tex_width(stretch) if is_maths else 1.75 * len(stretch) for is_maths, stretch in spans(text))
