"""The columns of a responses table that hold the answers."""

from collections.abc import Iterable

from qbank.papers.record import Paper
from qbank.questions.question import Question


def question_columns(number: int, question: Question) -> tuple[str, ...]:
    """`3a` and `3b` for the parts of a number question. A letter, one number or a written question's mark is `3`."""
    if question.kind == "number" and len(question.parts) > 1:
        return tuple(f"{number}{label}" for label in question.part_labels)
    return (str(number),)


def answer_columns(papers: Iterable[Paper]) -> list[str]:
    """The columns that any of the papers needs, in order."""
    needed = {
        (number, column)
        for paper in papers
        for number, question in enumerate(paper.questions, 1)
        for column in question_columns(number, question)
    }
    return [column for _, column in sorted(needed)]
