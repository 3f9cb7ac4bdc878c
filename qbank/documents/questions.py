"""Questions as students see them. Of an answer, nothing here reads more than its shape."""

from msgspec import json

from qbank.content.blocks import AnswerSpace, Block, Code, Equations, Item, List, Options, Paragraph, Picture, Table
from qbank.content.diagrams import draw
from qbank.content.language import _, all_of
from qbank.content.text import tex_width, text_width
from qbank.documents.document import USUAL_PRINT, Layout
from qbank.documents.parts import answer_labels, option_columns, printed_parts
from qbank.questions.fields import part_fields
from qbank.questions.question import Question

NUMBER_WIDTH = 8  # millimetres, as are the rest
GAP = 4
NARROWEST_TEXT = 78
LINES_BESIDE = 7  # the most that a stem's words may take beside a figure
ROWS_BESIDE = 20  # of tables, matrices and blocks
ROOM_PER_LINE = 3.2  # of working, for each line of the model solution
USUAL_ROOM = (32, 100)  # the least and the most, unless the exam file sets it
MOST_LINES = 6  # for answers, in a question that is sure to fit on a page
SHORT = 1_200  # characters in a question of words and numbers that is sure to fit on a page


def question_item(
    number: str, question: Question, layout: Layout, room: int | None = None, tags: tuple[str, ...] = ()
) -> Item:
    """`room` is for working, in millimetres. If it is not given, a written question has what its solution needs."""
    full = layout.line_width - NUMBER_WIDTH - layout.tag_width * bool(tags)
    blocks, figure, beside = list(question.stem), question.figure, full
    formulas = [formula for block in blocks if isinstance(block, Equations) for formula in block.formulas]
    if figure is not None:
        beside = full - draw(figure).width - GAP
        words = sum(text_width(block.text) for block in blocks if isinstance(block, Paragraph))
        narrowest = max(NARROWEST_TEXT, words / LINES_BESIDE, *map(tex_width, formulas))
        if beside < narrowest or _may_run_on(blocks):
            blocks.insert(-1, Picture(figure))
            figure, beside = None, full

    below: list[Block] = []
    scale = USUAL_PRINT / layout.font_size  # handwriting is no larger for large print, so the room is not either
    if question.kind == "choice":
        options = tuple((option.label, question.option_text(option)) for option in question.options)
        widest = max(text_width(text) for _, text in options) + 8
        narrow, wide = (option_columns(len(options), widest, width) for width in (beside, full))
        (blocks if narrow == wide and widest < beside else below).append(Options(options, wide))
    elif question.tasks:
        below += printed_parts(question, full, scale)
    else:
        below += [AnswerSpace(_usual_room(question) * scale)] * (question.kind == "written") + _answer_lines(question)
    if room is not None:
        below = _with_room(below, room * scale)
    long = (room or 0) > USUAL_ROOM[1] or _may_be_long((*blocks, *below), layout)
    return Item(number, tuple(blocks), figure, tuple(below), breakable=long, tags=tags)


def _may_run_on(stem: list[Block]) -> bool:
    """Whether it may need a second page, which nothing beside a figure can have in LaTeX."""
    tables = [block for block in stem if isinstance(block, Table)]
    formulas = (formula for block in stem if isinstance(block, Equations) for formula in block.formulas)
    rows = len(stem) + sum(len(table.rows) for table in tables) + sum(formula.count(r"\\") for formula in formulas)
    wraps = any(table.widths for table in tables) or any(isinstance(block, List | Code) for block in stem)
    return wraps or rows > ROWS_BESIDE


def _may_be_long(blocks: tuple[Block, ...], layout: Layout) -> bool:
    """Whether the engine must measure it, to see if it can stay on one page."""
    plain = all(isinstance(block, Paragraph | Equations | Options | AnswerSpace) for block in blocks)
    lines = sum(isinstance(block, AnswerSpace) for block in blocks)
    return not plain or lines > MOST_LINES or layout.font_size > USUAL_PRINT or len(json.encode(blocks)) > SHORT


def answers_wanted(question: Question) -> tuple[Block, ...]:
    """In place of the lines for answers, which also tell a student what to give and how to letter it."""
    if question.tasks or question.options or len(question.parts) < 2:
        return ()
    wanted = [f"{field.label}\u00a0${field.part.symbol}$" for field in part_fields(question) if field.part]
    return (Paragraph(_("Label your answers %(parts)s.", parts=all_of(wanted))),)


def _usual_room(question: Question) -> float:
    lines = sum(len(step.lines) for step in question.solution.steps)
    return min(USUAL_ROOM[1], max(USUAL_ROOM[0], 12 + ROOM_PER_LINE * lines))


def _with_room(below: list[Block], height: float) -> list[Block]:
    """In place of each usual room or, if there is none, before the lines for answers."""
    spaces = {at: each for at, each in enumerate(below) if isinstance(each, AnswerSpace)}
    rooms: list[Block] = [AnswerSpace(height)] * bool(height)
    if usual := {at for at, each in spaces.items() if each.height}:
        return [block for at, each in enumerate(below) for block in (rooms if at in usual else [each])]
    first = min(spaces, default=len(below))
    return below[:first] + rooms + below[first:]


def _answer_lines(question: Question) -> list[AnswerSpace]:
    """A matrix has a line for each row."""
    groups: list[list[str]] = [[]]  # each starts a line, so that a matrix's rows stay together
    longest = 0
    for field in part_fields(question):
        if (labels := answer_labels(field))[1:]:
            groups += [labels, []]
        else:
            groups[-1] += labels
        longest = max(longest, field.size // len(labels))
    across = 2 if longest > 1 else len(question.parts) or 1  # a line for several numbers takes half the page
    return [
        AnswerSpace(0, tuple(blanks[at : at + across])) for blanks in groups for at in range(0, len(blanks), across)
    ]
