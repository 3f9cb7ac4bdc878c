"""The columns of a responses table that hold the answers."""

import re
from collections.abc import Iterable

from qbank.papers.record import Paper
from qbank.questions.question import Question

# 3a, 3 (a), Q3.a, Question 3, and the "3. Find z" or "3 (2 marks)" of a form. Stu3 is from a bubble-sheet reader.
_HEADING = re.compile(
    r"(?:q|qn|question|answer|response|item|stu)?[ ._#-]*0*(\d{1,4})(?:\.0)?"
    r"(?:[ ._-]*\(?([a-z])\)?)?(?:[.:)](?: .*)?| ?[(\[][\d.,/ ]+(?:marks?|points?|pts?)?[)\]])?",
    re.DOTALL,
)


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


def column_named(heading: str) -> tuple[int, str] | None:
    """The question's number and the part's letter, if any, that a heading stands for."""
    found = _HEADING.fullmatch(" ".join(heading[:200].lower().split()))
    return (int(found[1]), found[2] or "") if found else None
