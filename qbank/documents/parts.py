"""The fields that have words or a rule of their own, as students see them after the question's stem."""

from math import ceil

from msgspec.structs import replace

from qbank.content.blocks import AnswerSpace, Block, Options, Paragraph, Picture
from qbank.content.language import _
from qbank.content.text import text_width
from qbank.documents.labels import marks_label
from qbank.questions.answers import rule_words
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Question

LEAST_ROOM, ROOM_PER_MARK, MOST_ROOM = 15, 12, 100  # millimetres, for a written part


def option_columns(options: int, widest: float, room: float) -> int:
    return next((columns for columns in (options, ceil(options / 2), 2) if columns * widest <= room), 1)


def illustrated_stem(question: Question) -> list[Block]:
    """For a screen, where the figure comes before the last block, which says what to find."""
    figure = () if question.figure is None else (Picture(question.figure),)
    return [*question.stem[:-1], *figure, *question.stem[-1:]]


def field_text(field: AnswerField, marks: bool = False) -> tuple[Block, ...]:
    """Its own words, after its letter."""
    label = f"{field.label} [{marks_label(field.marks)}]" if marks and field.label else field.label
    first, *others = field.text or (None,)
    if isinstance(first, Paragraph) and not first.label:
        return replace(first, label=label), *filter(None, others)
    return (Paragraph("", label), *field.text) if label else field.text


def field_options(field: AnswerField, room: float = 0) -> tuple[Block, ...]:
    """In as many columns as fit, though statements each have a line."""
    options = tuple((option.label, option.text) for option in field.choices if option.text)
    if not options:
        return ()
    widest = max(text_width(text) for _label, text in options) + 8
    return (Options(options, 1 if field.kind == "truth" else option_columns(len(options), widest, room)),)


def field_words(field: AnswerField, marks: bool = False) -> tuple[Block, ...]:
    """Its own words and its rule, if it has either."""
    rule = (Paragraph(words),) if (words := rule_words(field)) else ()
    return *(field_text(field, marks) if field.text else ()), *rule


def field_blocks(field: AnswerField, room: float = 0, marks: bool = False) -> tuple[Block, ...]:
    return *field_words(field, marks), *field_options(field, room)


def part_blocks(question: Question) -> tuple[Block, ...]:
    """All that follows the stem, on a screen. There is nothing unless the question has tasks."""
    return tuple(block for field in fields_of(question) for block in field_blocks(field)) if question.tasks else ()


def printed_parts(question: Question, room: float, scale: float = 1) -> list[Block]:
    """The same on paper, each with its marks and a place to answer. `scale` is that of the room for writing."""
    return [
        block
        for field in fields_of(question)
        for block in (*field_blocks(field, room, marks=bool(question.points)), *_place_to_answer(field, scale))
    ]


def _place_to_answer(field: AnswerField, scale: float) -> list[AnswerSpace]:
    if field.kind == "mark":
        return [AnswerSpace(scale * min(MOST_ROOM, LEAST_ROOM + ROOM_PER_MARK * float(field.marks)))]
    if field.kind == "truth":
        blanks = [f"({letter})" for letter in field.options] if field.rows > 1 else [_("True or false:")]
        return [AnswerSpace(0, tuple(blanks))]
    if not field.part:
        return []
    lines = answer_labels(replace(field, letter=""))
    return [AnswerSpace(0, tuple(lines[at : at + 2])) for at in range(0, len(lines), 2)]


def answer_labels(field: AnswerField) -> list[str]:
    """Of the lines that numbers are written on. A matrix has one for each row."""
    name = f"{field.label} ${field.part.symbol if field.part else ''}".lstrip()
    if field.rows == 1 or field.columns == 1:
        return [f"{name} =$"]
    first, *others = (row + field.counted_from for row in range(field.rows))
    return [_("%(part)s, row %(row)s:", part=f"{name}$", row=first), *(_("row %(row)s:", row=row) for row in others)]
