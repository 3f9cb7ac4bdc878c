"""The rows of an answer sheet: bubbles, digit boxes and frames. Nothing here can see an answer."""

from collections.abc import Iterator
from itertools import product
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.language import _, language
from qbank.content.text import literal, text_width
from qbank.core.errors import QbankError
from qbank.documents.drawing import Lettering, SheetDrawing, outlined, written
from qbank.exams.answer_sheets import SheetBox
from qbank.exams.record import Digits
from qbank.questions.fields import FieldKind
from qbank.questions.ticks import NO, TRUTH_LETTERS, YES

# Millimetres. The reader looks 1 mm around each box, so nothing but a point comes closer than that.
LEFT, RIGHT = 12, 198
ANSWERS, SPARES = 48, 132  # where boxes begin
HALF = 64  # the widest answer that has its spare boxes beside it
BOX_WIDTH, BOX_HEIGHT, BUBBLE = 6, 8, 5
AFTER_SIGN, POINT, BETWEEN_ENTRIES = 1.5, 2.5, 5
NUMBER_LINE, BUBBLE_LINE = 10, 7
MOST_ROWS = 6  # of a matrix in one piece, which with its spare boxes must fit on a page
# The discs of a point, and of the tail that makes it a comma: how far right and down each is, and its size.
DOT = (0, 0, 0.9)
TAIL = (
    (0.4, 0.45, 0.5),
    (0.42, 0.7, 0.45),
    (0.38, 0.95, 0.4),
    (0.3, 1.18, 0.36),
    (0.2, 1.38, 0.32),
    (0.08, 1.55, 0.28),
)
SMALL = 7  # points


class Blank(Struct, frozen=True, kw_only=True):
    """An answer field without its key."""

    column: str
    number: str  # of the question
    label: str
    kind: FieldKind
    options: tuple[str, ...]
    rows: int
    columns: int
    digits: Digits
    points: float
    counted_from: int = 1


class SheetRow(Struct, frozen=True):
    """It is never split between pages. Its drawing begins at height 0."""

    height: float
    drawing: SheetDrawing


def rows_of(blank: Blank) -> list[SheetRow]:
    if blank.kind == "mark":
        return [_frame(blank)]
    if blank.kind == "truth":
        return [_statements(blank)]
    return list(_numbers(blank)) if blank.kind == "numbers" else [_bubbles(blank)]


def number_width(digits: Digits) -> float:
    return BOX_WIDTH * (1 + digits.whole + digits.places) + AFTER_SIGN + POINT * bool(digits.places)


def number_boxes(like: SheetBox, digits: Digits) -> SheetDrawing:
    """A sign box where `like` is, then the digits' boxes and the point."""
    x, y = like.mm[:2]
    units_end = x + BOX_WIDTH * (1 + digits.whole) + AFTER_SIGN
    boxes = [
        replace(like, mm=(units_end - BOX_WIDTH * (power + 1) + POINT * (power < 0), *like.mm[1:]), power=power)
        for power in range(digits.whole - 1, -digits.places - 1, -1)
    ]
    left, top = units_end + POINT / 2 - 0.45, y + BOX_HEIGHT - 1.6
    dots = (DOT, *TAIL) if language().decimal_comma else (DOT,)
    point = tuple((left + right, top + down, size, size) for right, down, size in dots if digits.places)
    sign = Lettering("±", x - 3.2, y + BOX_HEIGHT / 2, 2.2, SMALL, "right")
    return outlined(replace(like, sign=True), *boxes) + SheetDrawing(discs=point, letterings=(sign,))


def _label(blank: Blank, y: float) -> SheetDrawing:
    number = Lettering(blank.number, LEFT, y, 6.5, 10, "right", bold=True)
    return written(number, Lettering(blank.label, LEFT + 8.5, y, 22)) if blank.label else written(number)


def _correction(x: float, y: float) -> SheetDrawing:
    """The word before the spare boxes that begin at x."""
    return written(Lettering(_("Correction"), x - 17.5, y, 12, SMALL, "right"))


def _frame(blank: Blank) -> SheetRow:
    height = min(160, 50 + 10 * ceil(blank.points))
    frame = SheetBox(column=blank.column, mm=(LEFT + 8.5, 2, RIGHT - LEFT - 8.5, height), frame=True)
    under = written(Lettering(blank.label, LEFT, 10, 6.5, 10, "right")) if blank.label else SheetDrawing()
    return SheetRow(height + 4, outlined(frame) + _label(replace(blank, label=""), 5) + under)


def _bubbles(blank: Blank) -> SheetRow:
    """Each follows its letter or name."""
    names = [literal(option) for option in blank.options]
    room = 3 if blank.kind != "name" else min(HALF - BUBBLE, ceil(max(map(text_width, names))) + 1)
    pitch = room + BUBBLE + 3.5
    across = max(1, int((HALF + 6.5) // pitch))
    lines = ceil(len(names) / across)
    drawing = _label(blank, BUBBLE_LINE / 2) + _correction(SPARES, BUBBLE_LINE / 2)
    for start, (place, option) in product((ANSWERS, SPARES), enumerate(blank.options)):
        x, y = start - 3 + room + place % across * pitch, 1 + place // across * BUBBLE_LINE
        bubble = SheetBox(column=blank.column, mm=(x, y, BUBBLE, BUBBLE), option=option, spare=start == SPARES)
        drawing += _bubble(replace(bubble, several=blank.kind == "select"), names[place], room)
    if blank.kind == "select":
        drawing += written(Lettering(_("all that apply"), LEFT + 14.5, BUBBLE_LINE / 2, 16, SMALL, "right"))
    return SheetRow(lines * BUBBLE_LINE, drawing)


def _bubble(box: SheetBox, name: str, room: float) -> SheetDrawing:
    x, y = box.mm[:2]
    return outlined(box) + written(Lettering(name, x - room - 1, y + BUBBLE / 2, room, 9, "right"))


def _statements(blank: Blank) -> SheetRow:
    """A line for each, with a bubble for true and one for false."""
    drawing, names = _label(blank, BUBBLE_LINE / 2), {TRUTH_LETTERS[YES]: _("T"), TRUTH_LETTERS[NO]: _("F")}
    for entry, letter in enumerate(blank.options):
        middle = (entry + 0.5) * BUBBLE_LINE
        drawing += _correction(SPARES, middle)
        if blank.rows > 1:
            drawing += written(Lettering(f"({letter})", ANSWERS - 14, middle, 7, 9, "right"))
        for start, (place, option) in product((ANSWERS, SPARES), enumerate(names)):
            mm = (start + place * (BUBBLE + 6.5), middle - BUBBLE / 2, BUBBLE, BUBBLE)
            box = SheetBox(column=blank.column, mm=mm, option=option, entry=entry, spare=start == SPARES)
            drawing += _bubble(box, names[option], 3)
    return SheetRow(blank.rows * BUBBLE_LINE + 2 * (blank.rows > 1), drawing)


def _numbers(blank: Blank) -> Iterator[SheetRow]:
    """In the answer's shape. A matrix that is too large comes in pieces, and a long row is set as a column."""
    fitting = int((RIGHT - 2 - ANSWERS + BETWEEN_ENTRIES) // (number_width(blank.digits) + BETWEEN_ENTRIES))
    if not fitting:
        raise QbankError(
            f"question {blank.number} needs {blank.digits.whole + blank.digits.places} digit boxes for one number, "
            'which is more than a line of an answer sheet holds. Give it fewer places, or answer = "written".'
        )
    turned = blank.rows == 1 and blank.columns > fitting
    if turned:
        blank = replace(blank, rows=blank.columns, columns=1)
    pieces = list(product(_even_pieces(blank.rows, MOST_ROWS), _even_pieces(blank.columns, fitting)))
    for rows, columns in pieces:
        ends = {"first": rows[0] + blank.counted_from, "last": rows[-1] + blank.counted_from}
        sides = {"left": columns[0] + blank.counted_from, "right": columns[-1] + blank.counted_from}
        if blank.columns == 1 and (turned or pieces[1:]):
            caption = _("Entries %(first)s to %(last)s, from the top down", **ends)
        elif pieces[1:] and len(columns) == 1:
            caption = _("Rows %(first)s to %(last)s of column %(column)s", **ends, column=sides["left"])
        elif pieces[1:]:
            caption = _("Rows %(first)s to %(last)s, columns %(left)s to %(right)s", **ends, **sides)
        else:
            caption = ""
        yield _piece(blank, rows, columns, caption)


def _even_pieces(count: int, most: int) -> list[range]:
    pieces = ceil(count / most)
    return [range(ceil(count * at / pieces), ceil(count * (at + 1) / pieces)) for at in range(pieces)]


def _piece(blank: Blank, rows: range, columns: range, caption: str) -> SheetRow:
    several = blank.rows * blank.columns > 1
    pitch = number_width(blank.digits) + BETWEEN_ENTRIES
    width, height = len(columns) * pitch - BETWEEN_ENTRIES, len(rows) * NUMBER_LINE
    top = 1.5 * several + 4 * bool(caption)
    spare_x, spare_y = (SPARES, top) if width <= HALF else (ANSWERS, top + height + 1)
    drawing = _label(blank, top + NUMBER_LINE / 2) + _correction(spare_x, spare_y + NUMBER_LINE / 2)
    if caption:
        drawing += written(Lettering(caption, ANSWERS, 3.3, RIGHT - ANSWERS, 8))
    for left, upper, spare in ((ANSWERS, top, False), (spare_x, spare_y, True)):
        for (down, row), (along, column) in product(enumerate(rows), enumerate(columns)):
            mm = (left + along * pitch, upper + 1 + down * NUMBER_LINE, BOX_WIDTH, BOX_HEIGHT)
            like = SheetBox(column=blank.column, mm=mm, entry=row * blank.columns + column, spare=spare)
            drawing += number_boxes(like, blank.digits)
    if several:  # with none around the spare boxes, which would then look like more of the answer
        drawing += _brackets(ANSWERS - 4.3, ANSWERS + width + 2, top, height)
    return SheetRow(spare_y + height + 1.5 * several, drawing)


def _brackets(left: float, right: float, top: float, height: float) -> SheetDrawing:
    pen, tip = 0.25, 1.0
    uprights = [(x, top, pen, height) for x in (left, right - pen)]
    tips = [(x, y, tip, pen) for x in (left, right - tip) for y in (top, top + height - pen)]
    return SheetDrawing(bars=(*uprights, *tips))
