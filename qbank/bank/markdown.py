"""Markdown, read by markdown-it. Links, HTML and indented code are left as they were typed."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from textwrap import dedent
from typing import TYPE_CHECKING

from qbank.bank.pieces import HELD_MATHS, Aside, Mark, Piece, as_blocks, as_line, code, listing, table
from qbank.content.text import Run, Style, counted
from qbank.core.errors import QbankError

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.tree import SyntaxTreeNode

MOST_NESTED = 20  # lists and emphasis; markdown-it would drop what lies deeper

_ITEM = r"(?:[-*•]|\(?(?:[a-z\d]|[ivx]+)\)|\d\.)[ \t]"
_BEFORE_ITEM = re.compile(rf"\n(?=[ \t]*{_ITEM})")
_MAY_BE_MARKDOWN = re.compile(rf"[*_`|\\]|~~~|^[ \t]*(?:[+#]|\d+[.)]\s|{_ITEM})", re.MULTILINE)
# What a lecturer means as typed, though Markdown would not.
_AS_TYPED = re.compile(
    r"(?P<markdown>\\.|(?<!\S)\*\*\w+\*\*)"
    rf"|(?<=[^\W_]|[)\]'{HELD_MATHS}])\*\*?(?=[^\W_]|[(\[{HELD_MATHS}]|[-−.]\d)"  # 2*3*4 and x**2
    r"|_{3,}|__(?:init|call|len|getitem|name|main)__"  # a blank to fill in, and Python's names
    r"|^[ \t]*#(?!#+ | [A-Z])"  # as in "# of weights"
    r"|^[ \t]*(?:\d+[.)]|[-+*])(?=[ \t]*$)",  # the end of a sentence, or a lone sign
    re.MULTILINE,
)
_PLUS = re.compile(r"^[ \t]*\+(?= )", re.MULTILINE)
_RULE = re.compile(r"^ *(?=.*\|)\|?(?>(?: *:?-+:? *\|)*)(?: *:?-+:?)?(?<=..)$", re.MULTILINE)  # |---|:-:|
_STYLES = {"strong": Style.BOLD, "em": Style.ITALIC}


def read_blocks(text: str, aside: Aside) -> Iterable[Piece]:
    text = re.sub(r"^([ \t]*)•(?=[ \t])", r"\1-", dedent(text), flags=re.MULTILINE)
    if len(_PLUS.findall(text)) == 1:  # a sum that goes on, and no list
        text = _PLUS.sub(lambda plus: aside.hold(Run(plus[0])), text)
    source = aside.with_markdown(_BEFORE_ITEM.sub("\n\n", _guarded(text, aside)))
    if not _MAY_BE_MARKDOWN.search(source):  # the library takes longer to load than most exams' text to read
        return [
            piece for each in re.split(r"\n\s*\n", source) for piece in (*aside.pieces(each), Mark.END_OF_PARAGRAPH)
        ]
    return _Reader(source, aside).read(inline=False)


def read_line(text: str, aside: Aside) -> Iterable[Piece]:
    source = aside.with_markdown(_guarded(text, aside))
    return _Reader(source, aside).read(inline=True) if _MAY_BE_MARKDOWN.search(source) else aside.pieces(source)


def _guarded(text: str, aside: Aside) -> str:
    text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
    return _AS_TYPED.sub(lambda found: found["markdown"] or aside.hold(Run(found[0])), text)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"maxNesting": 2 * MOST_NESTED})
    parser.enable(["table", "list", "fence", "heading", "emphasis", "backticks", "escape", "newline"])
    parser.block.ruler.before("paragraph", "end_of_table", _ends_table, {"alt": ["blockquote"]})
    return parser


def _ends_table(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A line that is not written as the row above it is, even with no blank line between them."""
    if not silent or state.parentType != "table":
        return False
    above, typed = (state.getLines(each, each + 1, 0, False).strip() for each in (line - 1, line))
    return not typed.startswith("|") if above.startswith("|") else "|" not in typed


class _Reader:
    def __init__(self, source: str, aside: Aside) -> None:
        self.source, self.aside = source, aside
        self.lines = source.split("\n")

    def read(self, inline: bool) -> list[Piece]:
        from markdown_it.tree import SyntaxTreeNode

        tokens = _parser().parseInline(self.source) if inline else _parser().parse(self.source)
        if any(each.level > MOST_NESTED for token in tokens for each in (token, *(token.children or ()))):
            raise QbankError("its lists or emphasis are nested too deeply.")
        return self.inside(SyntaxTreeNode(tokens))

    def inside(self, node: "SyntaxTreeNode") -> list[Piece]:
        return [piece for child in node.children for piece in self.pieces(child)]

    def pieces(self, node: "SyntaxTreeNode") -> Iterable[Piece]:
        match node.type:
            case "text":
                return self.aside.pieces(node.content)
            case "code_inline":
                return self.aside.pieces(node.content, Style.CODE)
            case "softbreak":
                return [Run(" ")]
            case "hardbreak":
                return [Mark.END_OF_LINE]
            case "strong" | "em":
                return [_STYLES[node.type], *self.inside(node), Mark.END_OF_STYLE]
            case "heading":
                return [Style.BOLD, *self.inside(node), Mark.END_OF_STYLE, Mark.END_OF_PARAGRAPH]
            case "paragraph":
                if rule := _RULE.search(node.children[0].content.partition("\n")[2]):
                    raise QbankError(f"the table needs a heading for each column of '{rule[0].strip()[:40]}'.")
                return [*self.inside(node), Mark.END_OF_PARAGRAPH]
            case "fence":
                return code(_as_typed(node.content, self.aside))
            case "bullet_list" | "ordered_list":
                return [listing((as_blocks(self.inside(item)) for item in node.children), _labels(node))]
            case "table":
                return [table([list(self.cells(row)) for section in node.children for row in section.children])]
        return self.inside(node)

    def cells(self, row: "SyntaxTreeNode") -> Iterator[str]:
        """markdown-it would drop the cells that have no column."""
        typed = self.lines[row.map[0]].strip() if row.map else ""
        found = re.split(r"(?<!\\)\|", typed.removeprefix("|").rstrip("| "))
        if row.parent and row.parent.type == "tbody" and len(found) > len(row.children):
            shown = " ".join(as_line(self.aside.pieces(typed)).split())[:40]
            raise QbankError(
                f"the table has {counted(len(row.children), 'column')}, and the row '{shown}' has {len(found)} cells. "
                r"For a bar in a cell, write \|."
            )
        return (as_line(self.inside(cell)) for cell in row.children)


def _as_typed(lines: str, aside: Aside) -> str:
    """Code that only markdown-it took for code may have had pieces set aside."""
    return "".join(piece.text for piece in aside.pieces(lines) if isinstance(piece, Run))


def _labels(node: "SyntaxTreeNode") -> list[str]:
    """The numbers as typed, unless they are all the same, which in Markdown means counting on."""
    if node.type == "bullet_list":
        return []
    typed = [int(item.info) for item in node.children]
    numbers = typed if len(set(typed)) > 1 else range(typed[0], typed[0] + len(typed))
    return [f"{number}{node.markup}" for number in numbers]
