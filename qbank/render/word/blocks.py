"""Blocks as Word's paragraphs and tables, each in a named style.

The numbers of questions and the letters of options are typed, not counted by Word: the key and the marking go by
them, so deleting one must not move the rest.
"""

import re
from collections.abc import Iterator, Sequence
from typing import assert_never

from msgspec.structs import replace

from qbank.content.blocks import (
    AnswerSpace,
    Block,
    Code,
    Equations,
    Field,
    Heading,
    Image,
    Item,
    List,
    Options,
    Paragraph,
    Picture,
    Steps,
    Table,
)
from qbank.content.diagrams import draw
from qbank.content.text import text_width
from qbank.documents.parts import option_columns
from qbank.documents.questions import GAP
from qbank.render.strips import in_strips
from qbank.render.word import pictures
from qbank.render.word.equations import DISPLAY
from qbank.render.word.fitting import WIDER, width_of
from qbank.render.word.markup import NEW_LIST, SAME_LIST, TAB, emus, run
from qbank.render.word.paragraphs import (
    BULLET,
    FIELD,
    NUMBER,
    STEP,
    Place,
    formulas,
    labels_alone,
    paragraph,
    words,
)
from qbank.render.word.tables import at_least, grid, row, table

BULLETS = 1  # the id of their numbering
RIGHT_TAB, RULED_TAB, LEFT_TAB = 'w:val="right"', 'w:val="left" w:leader="underscore"', 'w:val="left"'
MOST_KEPT = 12  # paragraphs of a step that stay on one page
LINE, CHARACTER = 5, 1.8  # millimetres of height, and of width
_TAG, _PICTURE_HEIGHT = re.compile("<[^>]*>"), re.compile(r'<wp:extent cx="\d+" cy="(\d+)"')


class Writer:
    """It gathers the images that it meets."""

    def __init__(self) -> None:
        self.images: dict[str, bytes] = {}

    def blocks(self, blocks: Sequence[Block], place: Place, together: bool = False) -> str:
        """`together` keeps them on one page."""
        written = []
        blocks = in_strips(blocks, place.room / WIDER, place.layout)
        for at, block in enumerate(blocks):
            last = at == len(blocks) - 1
            keep = place.keep if last else together or _leads_on(block, blocks[at + 1 : at + 3])
            written.append(self._block(block, replace(place.later if at else place, keep=keep), together))
        return "".join(written) or labels_alone(place)

    def image(self, image: Image, width: float, room: float) -> str:
        self.images[pictures.image_id(image)] = image.data
        return pictures.image(image, width, room)

    def _block(self, block: Block, place: Place, together: bool) -> str:
        match block:
            case Heading():
                aside = block.aside and TAB + _styled(words(block.aside, place), "HeadingAside")
                style = "Heading2" if place.left else "Heading1"
                return paragraph(words(block.text, place) + aside, place, style, [(place.right, RIGHT_TAB)])
            case Paragraph():
                label = block.label and words(block.label, place, bold=True) + run(" ")
                return paragraph(label + words(block.text, place), place)
            case Equations():
                return _equations(block.formulas, place)
            case Table():
                return table(block, place)
            case List():
                return self._list(block, place, together)
            case Code():
                return labels_alone(place) + paragraph(run(block.lines.expandtabs(4)), place.later, "Code")
            case Picture():
                return paragraph(pictures.figure(block.figure, place), place, "Figure")
            case Image():
                return paragraph(self.image(block, block.width * place.unit, place.room * place.unit), place, "Figure")
            case Steps():
                return "".join(self._steps(block, place))
            case Options():
                return _options(block, place)
            case AnswerSpace():
                return _answer_space(block, place)
            case Field():
                label = words(block.label, place, bold=True)
                inner = place.beside(label, FIELD, "Solution", "SolutionText")
                if text_width(block.label) > FIELD:
                    return labels_alone(replace(inner, left=place.left)) + self.blocks(block.blocks, inner.later)
                return self.blocks(block.blocks, inner)
            case Item():
                return self._item(block, place)
            case _:
                assert_never(block)

    def _item(self, item: Item, place: Place) -> str:
        joint = item.joined_by and paragraph(words(item.joined_by, place), replace(place, keep=True), "Alternative")
        number = words(f"{item.number}.", place, bold=True)
        indent = NUMBER + item.overhang  # a PDF hangs the number in the margin, but a table's cell has none
        inner = place.beside(number, indent, "Question", "QuestionText")
        stem = replace(inner, keep=bool(item.below) or place.keep)
        tag_width = place.layout.tag_width * bool(item.tags)
        below = replace(inner.later, right=place.right - tag_width)
        rest = self.blocks(item.below, below, together=not item.breakable)
        if not item.figure and not item.tags:
            written = self.blocks(item.blocks, stem, together=True)
            if _height(written, stem.room, place.unit) > pictures.TALLEST:  # it would only leave a page empty
                written = self.blocks(item.blocks, stem)
            return joint + written + rest
        cells, widths = [], []
        if item.figure:
            widths.append(draw(item.figure).width + GAP)
            beside = stem.cell(widths[-1], "SideFigure")
            cells.append(paragraph(pictures.figure(item.figure, beside), beside))
        if item.tags:
            widths.append(tag_width)
            beside = stem.cell(tag_width, "Outcomes")
            cells.append(paragraph(words("\n".join(item.tags), beside), beside))
        widths.insert(0, place.right - sum(widths))
        cells.insert(0, self.blocks(item.blocks, replace(stem, right=widths[0])))
        # Word cuts off a row that may not split and is taller than a page.
        whole = "<w:cantSplit/>" * (_height(cells[0], widths[0] - indent, place.unit) < pictures.TALLEST)
        return joint + grid([row(cells, widths, place, whole)], widths, replace(place, keep=stem.keep)) + rest

    def _list(self, block: List, place: Place, together: bool) -> str:
        """Word counts the items where it can. A list within an item has a count of its own."""
        written, place = [labels_alone(place)], place.later
        for at, (label, blocks) in enumerate(block.labelled):
            counted = block.start is not None or not block.labels
            style = "ListNumber" if block.labels else "ListBullet"
            inner = place.beside("" if counted else words(label, place), BULLET, style, "ListContinue")
            if counted:
                mark = f"{SAME_LIST}{place.depth};" if at else f"{NEW_LIST}{place.depth},{block.start};"
                number = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{mark if block.labels else BULLETS}"/></w:numPr>'
                inner = replace(inner, numbering=number)
            keep = place.keep if at == len(block.items) - 1 else together
            written.append(self.blocks(blocks, replace(inner, keep=keep, depth=place.depth + 1), together))
        return "".join(written)

    def _steps(self, block: Steps, place: Place) -> Iterator[str]:
        for at, step in enumerate(block.steps):
            inner = (place.later if at else place).beside(run(f"{block.first + at}."), STEP, "Step")
            yield paragraph(words(step.title, inner), replace(inner, keep=bool(step.lines or step.blocks)))
            yield _equations(step.lines, replace(inner.later, keep=False))
            yield self.blocks(step.blocks, replace(inner.later, keep=False))


def _leads_on(block: Block, ahead: Sequence[Block]) -> bool:
    """Words stay with the question, options or room for an answer that they introduce."""
    if isinstance(block, Paragraph) and isinstance(ahead[0], Paragraph):
        ahead = ahead[1:] or ahead
    return isinstance(block, Paragraph | Options | AnswerSpace) and isinstance(
        ahead[0], Item | Options | AnswerSpace if isinstance(block, Paragraph) else AnswerSpace
    )


def _height(xml: str, room: float, unit: float) -> float:
    """A generous guess, in millimetres, from the characters, breaks, rows and pictures of what has been written."""
    characters = len(_TAG.sub("", xml))
    starts = sum(map(xml.count, ("<w:p>", "<w:br/>", "<m:mr>", "<m:f>")))
    side_by_side = xml.count("<w:tc>") - xml.count("<w:tr>")
    drawn = sum(map(int, _PICTURE_HEIGHT.findall(xml))) / emus(1)
    return LINE * unit * (CHARACTER * characters / max(room, 1) + starts - side_by_side) + drawn


def _styled(runs: str, style: str) -> str:
    return runs.replace("<w:r><w:t ", f'<w:r><w:rPr><w:rStyle w:val="{style}"/></w:rPr><w:t ')


def _equations(row: Sequence[str], place: Place) -> str:
    contents = list(formulas(row, place))
    written = []
    for at, content in enumerate(contents):
        here = replace(place.later if at else place, keep=place.keep or at < len(contents) - 1 < MOST_KEPT)
        if here.labels:
            content = content.removeprefix(DISPLAY[0]).removesuffix(DISPLAY[1])  # it shares its line
        written.append(paragraph(content, here, "Equation"))
    return "".join(written)


def _options(block: Options, place: Place) -> str:
    def option(label: str, text: str, where: Place) -> str:
        inner = where.beside(run(f"({label})"), NUMBER, "Option")
        return paragraph(words(text, inner), inner)

    widest = max(width_of(text) for _label, text in block.options) + NUMBER + 1
    columns = min(block.columns, option_columns(len(block.options), widest, place.room))
    starts = range(0, len(block.options), columns)
    places = [replace(place.later, keep=place.keep or start != starts[-1]) for start in starts]
    if columns == 1:
        return labels_alone(place) + "".join(option(*each, at) for each, at in zip(block.options, places, strict=True))
    widths, rows = [place.room / columns] * columns, []
    for start, where in zip(starts, places, strict=True):
        cells = [option(*each, where.cell(widths[0], "Option")) for each in block.options[start : start + columns]]
        rows.append(row(cells + [""] * (columns - len(cells)), widths, place))
    return grid(rows, widths, place)


def _answer_space(block: AnswerSpace, place: Place) -> str:
    written = labels_alone(place)
    place = place.later
    if block.height:
        box = replace(place, keep=place.keep or bool(block.blanks))
        inside = paragraph("", box.cell(box.room, "TableText"))
        height = at_least(min(block.height * place.unit, pictures.TALLEST))
        written += grid([row([inside], [box.room], box, height)], [box.room], box, "WorkingSpace")
    across = 2 if len(block.blanks) < 3 or place.room < 120 else 3
    if any(text_width(blank) > place.room / across - 20 for blank in block.blanks):
        across = 1
    width = place.room / across
    for start in range(0, len(block.blanks), across):
        blanks = block.blanks[start : start + across]
        ends = [place.left + width * (at + 1) for at in range(len(blanks))]
        tabs = [stop for end in ends for stop in ((end - GAP, RULED_TAB), (end, LEFT_TAB))][:-1]
        line = TAB.join(words(blank, place) + run(" ") + TAB for blank in blanks)
        keep = place.keep or start + across < len(block.blanks)
        written += paragraph(line, replace(place, keep=keep), "AnswerLine", tabs)
    return written
