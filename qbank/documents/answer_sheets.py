"""A paper's answer sheets. They lie within 210 by 279 mm, so that one geometry serves A4 and Letter."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import to_builtins
from msgspec.structs import replace

from qbank.content.language import _, language
from qbank.content.text import literal
from qbank.core.errors import QbankError
from qbank.documents import sheet_rows
from qbank.documents.document import PAGE_HEIGHT, PAGE_WIDTH
from qbank.documents.drawing import Lettering, PrintedSheet, SheetDrawing, outlined, written
from qbank.documents.labels import choice_label, id_label, version_label
from qbank.documents.sheet_rows import BOX_HEIGHT, BOX_WIDTH, BUBBLE, LEFT, RIGHT, Blank
from qbank.exams import answer_sheets as stored
from qbank.exams.answer_sheets import AnswerSheets, SheetBox, SheetPage, digits_of
from qbank.exams.digit_boxes import digits_for
from qbank.exams.record import Digits, Paper, Record
from qbank.questions.fields import fields_of
from qbank.questions.question import Question, Task

CODES = ((12, 12, 16, 16), (182, 12, 16, 16), (182, 251, 16, 16), (12, 251, 16, 16))
TOP, BOTTOM = 32, 248  # of the room between the codes
BESIDE_CODE, BETWEEN_CODES = 33, 144
EXAMPLES = 152  # where they begin
NOTICE = 7  # the height of a line that says which questions to answer
MOST_PAGES = 10**stored.PAGE_DIGITS - 1


def sheets_head(record: Record) -> AnswerSheets:
    """The exam is named by what it was first drawn for, so that correcting its title spoils no sheet."""
    occasion = record.exam.drawn_for if record.exam else ()
    size = (PAGE_WIDTH[record.paper_size], PAGE_HEIGHT[record.paper_size])
    return AnswerSheets(exam=digits_of(occasion or record.title, stored.EXAM_DIGITS), page_mm=size, pages=())


def sheet_pages(record: Record, paper: Paper) -> list[SheetPage]:
    """As they are stored."""
    return _described(paper, _drawings(record, paper))


def printed_sheets(record: Record, paper: Paper) -> tuple[PrintedSheet, ...]:
    """There are none unless the exam asks for them."""
    head, drawings = sheets_head(record), _drawings(record, paper)
    return tuple(
        PrintedSheet(
            drawing,
            _heading(record, paper, page),
            tuple((head.code(page, corner).payload, mm) for corner, mm in enumerate(page.codes)),
        )
        for drawing, page in zip(drawings, _described(paper, drawings), strict=True)
    )


def how_to_choose() -> str:
    return _("Use a dark pen. For a choice, fill in one bubble.")


def how_to_select() -> str:
    return _("Where a row says “all that apply”, fill in every bubble that you select.")


def how_to_judge() -> str:
    return _("For a statement, fill in %(true)s for true or %(false)s for false.", true=_("T"), false=_("F"))


def how_to_write() -> str:
    return _(
        "For a number, write one digit to a box, on either side of the printed point. If it is negative, put a dash "
        "in the ± box. Zeros at either end may be left blank."
    )


def how_to_correct() -> str:
    return _("To change a choice or a number, cross it out and give the whole of it again after the word Correction.")


def _drawings(record: Record, paper: Paper) -> tuple[SheetDrawing, ...]:
    if not (plan := record.sheet_plan):
        return ()
    numbered = enumerate(paper.by_slot().items(), 1)
    blanks = tuple(each for at, (slot, question) in numbered for each in _blanks(question, at, plan.digits[slot - 1]))
    notices = [(str(rule.numbers[0]), choice_label(rule)) for rule in record.answer_any]
    notices += [(str(number), _("OR")) for rule in record.answer_any for number in rule.after_or]
    return _laid_out(blanks, tuple(notices), 0 if paper.student else plan.id_digits, id_label(record.exam), language())


def _blanks(question: Question, number: int, planned: Digits) -> Iterator[Blank]:
    digits = digits_for(question, planned)
    for field in fields_of(question, number):
        part = field.part
        asked = "" if not part else f"${part.symbol}$" if part.symbol else part.words
        yield Blank(
            column=field.id,
            number=str(number),
            label=f"{field.label} {asked}".strip(),
            kind=field.kind,
            options=field.options,
            rows=field.rows,
            columns=field.columns,
            digits=replace(digits, places=0) if part and part.whole else digits,
            points=float(field.marks),
            counted_from=field.counted_from,
        )


def _described(paper: Paper, drawings: tuple[SheetDrawing, ...]) -> list[SheetPage]:
    if not drawings:
        return []
    # Only what is printed: with a digest of the key, a student could try each answer against it.
    asked = [
        (each.stem, each.figure, list(map(each.option_text, each.options)), list(map(_printed, each.tasks)))
        for each in paper.questions
    ]
    digest = digits_of(
        [paper.version, list(_leaves(to_builtins(asked))), [each.boxes for each in drawings]], stored.DIGEST_DIGITS
    )
    name, count = digits_of(paper.version, stored.PAPER_DIGITS), len(drawings)
    return [
        SheetPage(version=paper.version, page=at, pages=count, paper=name, digest=digest, codes=CODES, boxes=each.boxes)
        for at, each in enumerate(drawings, 1)
    ]


def _printed(task: Task) -> tuple[object, ...]:
    return task.text, [option.text for option in task.options]


def _leaves(data: object) -> Iterator[object]:
    """Its words and numbers, in a form that is the same after a record is saved and read: 1 comes back as 1.0."""
    if isinstance(data, dict | list | tuple):
        for each in data.values() if isinstance(data, dict) else data:
            yield from _leaves(each)
    elif data:
        yield float(data) if isinstance(data, int) else data


@lru_cache(maxsize=16)
def _laid_out(
    blanks: tuple[Blank, ...], notices: tuple[tuple[str, str], ...], id_digits: int, caption: str, _language: object
) -> tuple[SheetDrawing, ...]:
    """Every page asks for the id, since pages get separated."""
    blank_page, top = (_identity(id_digits, caption), TOP + 14) if id_digits else (SheetDrawing(), TOP)
    guide = _guide({blank.kind for blank in blanks})
    pages, y = [blank_page + guide.drawing.lowered(top)], top + guide.height
    for row in _rows(blanks, dict(notices)):
        if y + row.height > BOTTOM:
            pages.append(blank_page)
            y = top
        if len(pages) > MOST_PAGES:
            raise QbankError(f"a paper can have at most {MOST_PAGES} answer sheets. Ask fewer or smaller questions.")
        pages[-1] += row.drawing.lowered(y)
        y += row.height
    return tuple(pages)


def _rows(blanks: tuple[Blank, ...], notices: dict[str, str]) -> Iterator[sheet_rows.SheetRow]:
    """A question's notice is part of its first row, so that the two stay on one page."""
    for blank in blanks:
        for row in sheet_rows.rows_of(blank):
            if words := notices.pop(blank.number, ""):
                notice = written(Lettering(words, LEFT, NOTICE / 2, RIGHT - LEFT, 9, bold=True))
                row = sheet_rows.SheetRow(NOTICE + row.height, notice + row.drawing.lowered(NOTICE))
            yield row


def _heading(record: Record, paper: Paper, page: SheetPage) -> SheetDrawing:
    version = version_label(literal(paper.version), bool(paper.student))
    whose = " · ".join(filter(None, (paper.student.name, paper.student.id))) if paper.student else ""
    count = _("Answer sheet %(page)s of %(pages)s", page=page.page, pages=page.pages)
    warning = _("Hand in every answer sheet. Do not write on its back or near its corner codes.")
    return written(
        Lettering(literal(" ".join(record.title.split())), BESIDE_CODE, 15.5, BETWEEN_CODES, 14, bold=True),
        Lettering(literal(" ".join(whose.split())) or version, BESIDE_CODE, 24.5, BETWEEN_CODES - 44, 12),
        Lettering(count, BESIDE_CODE + BETWEEN_CODES - 40, 24.5, 40, 10, "right"),
        Lettering(warning, BESIDE_CODE, 259, BETWEEN_CODES, 8, "center"),
    )


def _identity(id_digits: int, caption: str) -> SheetDrawing:
    left, y = RIGHT - id_digits * BOX_WIDTH, TOP + 3.5
    name = SheetBox(column="name", mm=(LEFT, y, left - LEFT - 6, BOX_HEIGHT), frame=True)
    digits = [
        SheetBox(column="student", mm=(left + at * BOX_WIDTH, y, BOX_WIDTH, BOX_HEIGHT), position=at)
        for at in range(id_digits)
    ]
    captions = Lettering(_("Name"), LEFT, y - 2.6, 40, 8), Lettering(caption, left, y - 2.6, RIGHT - left, 8)
    return outlined(name, *digits) + written(*captions)


def _guide(kinds: set[str]) -> sheet_rows.SheetRow:
    """How to fill in the kinds of answer that the paper has, with an example of each."""
    drawing, y = SheetDrawing(), 0.0
    lines = [
        (how_to_choose(), _example_choice(), 7, {"choice", "name", "select", "truth"}),
        (how_to_select(), SheetDrawing(), 4, {"select"}),
        (how_to_judge(), SheetDrawing(), 4, {"truth"}),
        (how_to_write(), _example_number(), 10, {"numbers"}),
        (how_to_correct(), SheetDrawing(), 6, {"choice", "name", "select", "truth", "numbers"}),
        (_("Keep a written answer inside its frame."), SheetDrawing(), 4, {"mark"}),
    ]
    for words, example, height, wanted_for in lines:
        if kinds & wanted_for:
            width = (EXAMPLES - 24 if example.letterings else RIGHT) - LEFT
            drawing += (written(Lettering(words, LEFT, 0, width, 8.5, wraps=True)) + example).lowered(y + height / 2)
            y += height
    return sheet_rows.SheetRow(y + 4, drawing + SheetDrawing(bars=((LEFT, y + 1, RIGHT - LEFT, 0.25),)))


def _example_choice() -> SheetDrawing:
    rings = tuple((EXAMPLES + 11.5 * at, -BUBBLE / 2, BUBBLE, BUBBLE) for at in range(4))
    letters = [Lettering(letter, mm[0] - 4, 0, 3, 9, "right") for letter, mm in zip("ABCD", rings, strict=True)]
    return SheetDrawing(rings=rings, discs=rings[1:2]) + written(_example("B"), *letters)


def _example_number() -> SheetDrawing:
    like = SheetBox(column="", mm=(EXAMPLES, -BOX_HEIGHT / 2, BOX_WIDTH, BOX_HEIGHT))
    drawing = sheet_rows.number_boxes(like, Digits(3, 3))
    filled = [
        Lettering(each, box.mm[0], 0, BOX_WIDTH, 14, "center")
        for each, box in zip("−  407 ", drawing.boxes, strict=True)
    ]
    return replace(drawing, boxes=()) + written(_example("$-4.07$"), *(each for each in filled if each.text.strip()))


def _example(answer: str) -> Lettering:
    return Lettering(_("For %(answer)s:", answer=answer), EXAMPLES - 23, 0, 18, 8.5, "right")
