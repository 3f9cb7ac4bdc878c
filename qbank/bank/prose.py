"""An instructor's text with maths, checked and made into blocks. Only what these functions return is safe to print."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from qbank.bank.commands import ALIASES, GREEK, SIGNS
from qbank.bank.stretches import DISPLAYED, check_length, stretches
from qbank.bank.tex import checked_maths
from qbank.content.blocks import Equations, Paragraph, Table
from qbank.content.text import counted, literal, text_width
from qbank.core.errors import QbankError

Prose = Paragraph | Equations | Table

WIDEST_GRID = 150  # millimetres; the cells of a wider table wrap

_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"(?=.*\|)\|?(?: *:?-+:? *\|)*+(?: *:?-+:?)?(?<=..)")  # |---|:-:|
_ITEM = re.compile(r"\n\s*\n|\n(?=[ \t]*(?:[-*•]|\(?[a-z\d]\)|\d\.)[ \t])")  # a blank line, or a line of a list
_PASTED_SIGN = re.compile(
    f"(?<![Α-ώ])[{''.join(GREEK.values())}](?![Α-ώ])|[{''.join(sorted({*SIGNS.values()} - {*'×÷±¬…'}))}]"
)


def checked_text(text: str) -> str:
    """One paragraph, such as an option, with all its maths in the line."""
    return _line([(bool(opener), stretch) for opener, stretch in stretches(text)])


def checked_blocks(text: str) -> tuple[Prose, ...]:
    """Paragraphs, displayed formulas, and tables as Markdown writes them."""
    check_length(text)
    lines, done = text.split("\n"), 0
    blocks: list[Prose] = []
    for rule, line in enumerate(lines):
        if rule > done and "|" in lines[rule - 1] and _RULE.fullmatch(line.strip()):
            is_row = re.compile(r"\s*\|" if line.lstrip().startswith("|") else r".*\|").match
            body = list(takewhile(is_row, lines[rule + 1 :]))
            blocks += [*_paragraphs("\n".join(lines[done : rule - 1])), _table(lines[rule - 1], line, body)]
            done = rule + 1 + len(body)
    return (*blocks, *_paragraphs("\n".join(lines[done:])))


def in_one_line(block: Prose) -> str:
    match block:
        case Paragraph():
            return block.text
        case Equations():
            return f"${block.formulas[0]}$"
        case Table():
            return "; ".join(", ".join(filter(None, row)) for row in (block.header, *block.rows))


def _table(header: str, rule: str, body: list[str]) -> Table:
    count = len(re.findall("-+", rule))
    rows = []
    for typed in (header, *body):
        cells = list(_cells(typed))
        if any(cells[count:]):
            raise QbankError(
                f"the table has {counted(count, 'column')}, and the row '{typed.strip()[:40]}' has {len(cells)} cells. "
                r"For a bar in a cell, write \|."
            )
        rows.append((*cells, *[""] * count)[:count])
    widths = [max(map(text_width, column)) + 5 for column in zip(*rows, strict=True)]
    if sum(widths) <= WIDEST_GRID:
        return Table(rows[0], tuple(rows[1:]))
    shares = [min(max(width, 20), WIDEST_GRID / 2) for width in widths]
    return Table(rows[0], tuple(rows[1:]), tuple(round(share / sum(shares), 3) for share in shares))


def _cells(row: str) -> Iterator[str]:
    """A bar within maths parts no cells."""
    cell: list[tuple[bool, str]] = []
    for opener, stretch in stretches(row.strip().removeprefix("|")):
        for index, piece in enumerate([stretch] if opener else _BAR.split(stretch)):
            if index:
                yield _line(cell)
                cell = []
            cell.append((True, piece) if opener else (False, piece.replace(r"\|", "|")))
    if last := _line(cell):
        yield last


def _paragraphs(text: str) -> list[Paragraph | Equations]:
    blocks: list[Paragraph | Equations] = []
    pending: list[tuple[bool, str]] = []

    def end_paragraph() -> None:
        if line := _line(pending):
            blocks.append(Paragraph(line))
        pending.clear()

    for opener, stretch in stretches(text):
        if opener in DISPLAYED:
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
    return blocks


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
