"""Questions as students see them. Of an answer, nothing here reads more than its shape."""

from math import ceil

from msgspec import json

from qbank.content.blocks import AnswerSpace, Block, Equations, Item, Options, Paragraph, Picture
from qbank.content.diagrams import draw
from qbank.content.language import _
from qbank.content.text import tex_width, text_width
from qbank.documents.document import USUAL_PRINT, Layout
from qbank.questions.fields import part_fields
from qbank.questions.question import Question

NUMBER_WIDTH = 8  # millimetres, as are the rest
GAP = 4
NARROWEST_TEXT = 78
ROOM_PER_LINE = 3.2  # of working, for each line of the model solution
MOST_ROWS = 4  # of a matrix that gets a line for each
SHORT = 1_200  # characters in a question of words and numbers that is sure to fit on a page


def question_item(number: str, question: Question, layout: Layout) -> Item:
    full = layout.line_width - NUMBER_WIDTH
    blocks, figure, beside = list(question.stem), question.figure, full
    formulas = [formula for block in blocks if isinstance(block, Equations) for formula in block.formulas]
    if figure is not None:
        beside = full - draw(figure).width - GAP
        if beside < max(NARROWEST_TEXT, *map(tex_width, formulas), 0):
            blocks.insert(-1, Picture(figure))
            figure, beside = None, full

    below: list[Block] = []
    if question.kind == "choice":
        options = tuple((option.label, question.option_text(option)) for option in question.options)
        widest = max(text_width(text) for _, text in options) + 8
        narrow, wide = (_columns(len(options), widest, room) for room in (beside, full))
        (blocks if narrow == wide and widest < beside else below).append(Options(options, wide))
    else:
        below += _answer_space(question, layout)
    return Item(number, tuple(blocks), figure, tuple(below), breakable=_may_be_long((*blocks, *below), layout))


def _may_be_long(blocks: tuple[Block, ...], layout: Layout) -> bool:
    """Whether the engine must measure it, to see if it can stay on one page."""
    plain = all(isinstance(block, Paragraph | Equations | Options | AnswerSpace) for block in blocks)
    return not plain or layout.font_size > USUAL_PRINT or len(json.encode(blocks)) > SHORT


def _columns(options: int, widest: float, room: float) -> int:
    return next((columns for columns in (options, ceil(options / 2), 2) if columns * widest <= room), 1)


def _answer_space(question: Question, layout: Layout) -> list[Block]:
    groups: list[list[str]] = [[]]  # each starts a line, so that a matrix's rows stay together
    longest = 0
    for field, part in zip(part_fields(question), question.parts, strict=True):
        name, rows = f"{field.label} ${part.symbol}".lstrip(), field.rows if field.columns > 1 else 1
        if 1 < rows <= MOST_ROWS:
            first = _("%(part)s, row 1:", part=f"{name}$")
            groups += [[first, *(_("row %(row)s:", row=row) for row in range(2, rows + 1))], []]
        else:
            groups[-1].append(f"{name} =$")
        longest = max(longest, field.size // rows)
    lines = sum(len(step.lines) for step in question.solution.steps)
    # Handwriting is no larger for large print, so the room is not either.
    height = min(100, max(32, 12 + ROOM_PER_LINE * lines)) * USUAL_PRINT / layout.font_size
    spaces: list[Block] = [AnswerSpace(height)] if question.kind == "written" else []
    across = 2 if longest > 1 else len(question.parts) or 1  # a line for several numbers takes half the page
    return spaces + [
        AnswerSpace(0, tuple(blanks[at : at + across])) for blanks in groups for at in range(0, len(blanks), across)
    ]
