"""Questions as students see them. Nothing here reads an answer."""

from math import ceil

from qbank.content.blocks import AnswerSpace, Block, Equations, Item, Options, Picture
from qbank.content.diagrams import draw
from qbank.content.text import tex_width, text_width
from qbank.documents.document import Layout
from qbank.questions.question import Question

NUMBER_WIDTH = 8  # millimetres, as are the rest
GAP = 4
NARROWEST_TEXT = 78
ROOM_PER_LINE = 3.2  # of working, for each line of the model solution
MOST_ROWS = 30  # of matrices, in a question that is sure to fit on a page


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
        below.append(_answer_space(question))
    rows = sum(formula.count(r"\\") + 1 for formula in formulas)
    return Item(number, tuple(blocks), figure, tuple(below), breakable=rows > 2 * MOST_ROWS)


def _columns(options: int, widest: float, room: float) -> int:
    return next((columns for columns in (options, ceil(options / 2), 2) if columns * widest <= room), 1)


def _answer_space(question: Question) -> AnswerSpace:
    blanks = tuple(f"${part.symbol} =$" for part in question.parts)
    if len(blanks) > 1:
        blanks = tuple(f"({label}) {blank}" for label, blank in zip(question.part_labels, blanks, strict=True))
    if question.kind == "number":
        return AnswerSpace(0, blanks)
    lines = sum(len(step.lines) for step in question.solution.steps)
    return AnswerSpace(min(100, max(32, 12 + ROOM_PER_LINE * lines)), blanks)
