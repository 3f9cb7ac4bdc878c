"""The files of a record: questions, key and solutions."""

from qbank.content.text import literal
from qbank.documents.document import Booklet, Document, Layout
from qbank.documents.key import key_table
from qbank.documents.questions import question_item
from qbank.documents.solutions import numbered_solution
from qbank.papers.record import Paper, Record


def booklets(record: Record) -> tuple[Booklet, ...]:
    layout = Layout(record.paper_size)
    return (
        Booklet("questions", layout, tuple(_questions(record, paper, layout) for paper in record.papers)),
        Booklet("key", layout, tuple(_key(record, paper) for paper in record.papers)),
        Booklet("solutions", layout, tuple(_solutions(record, paper) for paper in record.papers)),
    )


def _questions(record: Record, paper: Paper, layout: Layout) -> Document:
    # No seed here: with it, a student could print the key.
    title = literal(record.title)
    items = tuple(question_item(str(number), each, layout) for number, each in enumerate(paper.questions, 1))
    return Document(title=title, fields=(("Name", ""), ("Date", "")), footer=title, blocks=items)


def _key(record: Record, paper: Paper) -> Document:
    title = literal(record.title)
    return Document(
        title=title, subtitle="Key", footer=f"Key, seed {record.seed}", blocks=(key_table(paper.questions),)
    )


def _solutions(record: Record, paper: Paper) -> Document:
    blocks = [block for number, each in enumerate(paper.questions, 1) for block in numbered_solution(str(number), each)]
    title = literal(record.title)
    return Document(title=title, subtitle="Worked solutions", footer=f"{title}: solutions", blocks=tuple(blocks))
