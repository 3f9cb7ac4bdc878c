"""An exam paper as a student gets it. Nothing here reads an answer."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from msgspec.structs import replace

from qbank.bank.prose import checked_blocks
from qbank.content.blocks import AnswerSpace, Block, Equations, Heading, Item, Paragraph
from qbank.content.language import _
from qbank.content.text import literal
from qbank.documents.answer_sheets import how_to_choose, how_to_correct, how_to_write
from qbank.documents.document import USUAL_PRINT, Document, Layout, brief
from qbank.documents.labels import date_label, duration_label, marks_label
from qbank.documents.questions import question_item
from qbank.exams.record import Front, Paper
from qbank.questions.fields import fields_of, worth_of
from qbank.questions.question import Question

_prose = lru_cache(maxsize=256)(checked_blocks)


def exam_paper(title: str, front: Front, paper: Paper, layout: Layout) -> Document:
    blocks, numbered = list[Block](_prose(front.instructions)), enumerate(paper.questions, 1)
    if front.answer_sheets:
        blocks += _about_sheets(layout)
    headed = False
    for place, section in enumerate(front.sections, 1):
        questions = dict(islice(numbered, section.count))
        # After a heading, a section without one would seem to belong to it.
        if headed := headed or bool(section.title or section.instructions):
            heading = literal(section.title) or _("Section %(number)s", number=place)
            blocks.append(Heading(heading, marks(questions.values())))
        blocks += _prose(section.instructions)
        blocks += [_with_marks(question_item(str(number), each, layout), each) for number, each in questions.items()]
    if front.answer_sheets and layout.font_size == USUAL_PRINT:
        blocks = list(map(_without_blanks, blocks))
    student = paper.student
    details = (literal(front.course), date_label(front.date), duration_label(front.duration), marks(paper.questions))
    return Document(
        title=literal(title),
        subtitle="" if student else whose(paper),
        details=tuple(filter(None, details)),
        fields=(
            (_("Name"), literal(student.name) if student else ""),
            (_("ID"), literal(student.id) if student else ""),
        ),
        footer=f"{whose(paper)} · {brief(title)}",
        blocks=tuple(blocks),
        appendix=formula_sheet(front, paper),
    )


def _about_sheets(layout: Layout) -> list[Block]:
    """A sheet's own guide is small, so large print repeats it."""
    where = _("Give your answers on the answer sheets at the end of this paper.")
    guide = (how_to_choose(), how_to_write(), how_to_correct()) if layout.font_size > USUAL_PRINT else ()
    return [Paragraph(" ".join((where, *guide)))]


def _without_blanks(block: Block) -> Block:
    """An answer that is written beside its question would not be scanned."""
    if not isinstance(block, Item):
        return block
    return replace(block, below=tuple(each for each in block.below if not isinstance(each, AnswerSpace)))


def whose(paper: Paper) -> str:
    version = _("Version %(version)s", version=brief(paper.version))
    return f"{version} · {brief(paper.student.name)}" if paper.student and paper.student.name else version


def marks(questions: Iterable[Question]) -> str:
    return marks_label(worth_of(questions))


def formula_sheet(front: Front, paper: Paper) -> tuple[Block, ...]:
    blocks: tuple[Block, ...]
    if isinstance(front.formula_sheet, str):
        blocks = _prose(front.formula_sheet)
    else:
        # In an instructor's own question, the formula may be the very thing that is asked.
        asked = [each for _, each in sorted(paper.by_slot().items()) if front.formula_sheet and not each.source]
        blocks = _formulas_of(asked)
    return (Heading(_("Formula sheet")), *blocks) if blocks else ()


def _formulas_of(questions: Iterable[Question]) -> tuple[Equations, ...]:
    """Each group of formulas once, without the words around it, which would answer questions on the ideas."""
    blocks = (block for question in questions for block in question.solution.formula)
    return tuple(dict.fromkeys(block for block in blocks if isinstance(block, Equations)))


def _with_marks(item: Item, question: Question) -> Item:
    fields = fields_of(question)
    split = f": {' + '.join(str(field.marks) for field in fields)}" if 1 < len(fields) <= 6 and question.points else ""
    worth, first = f"({marks([question])}{split})", item.blocks[0]
    if isinstance(first, Paragraph) and not first.label:
        return replace(item, blocks=(replace(first, label=worth), *item.blocks[1:]))
    return replace(item, blocks=(Paragraph("", worth), *item.blocks))
