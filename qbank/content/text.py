r"""Text with maths: plain words, with LaTeX between dollar signs. `\$` is a dollar sign itself."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from qbank.core.numbers import plain

_MATHS = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def literal(words: str) -> str:
    """A user's words, such as a name or a title, as text in which nothing is maths."""
    return words.replace("$", r"\$")


def spans(text: str) -> Iterator[tuple[bool, str]]:
    """The stretches of a text in order, each with whether it is maths."""
    for index, stretch in enumerate(_MATHS.split(text)):
        if index % 2:
            yield True, stretch
        elif stretch:
            yield False, stretch.replace(r"\$", "$")


def listed(items: Sequence[str], word: str = "and") -> str:
    """`a, b and c`."""
    return f" {word} ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(count: int | Decimal, noun: str) -> str:
    """`1 mark`, `2 marks`."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def row_tex(values: Sequence[Decimal]) -> str:
    """A number, or a list of them on one line."""
    entries = ", ".join(map(plain, values))
    return entries if len(values) == 1 else f"[{entries}]"


def matrix_tex(rows: Sequence[Sequence[Decimal]]) -> str:
    body = r" \\ ".join(" & ".join(map(plain, row)) for row in rows)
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
