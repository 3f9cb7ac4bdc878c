"""The marking scheme: what each part and each step of a question is worth."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise

from msgspec.structs import replace

from qbank.content.blocks import Block, Heading, Paragraph, Steps
from qbank.content.text import counted
from qbank.numbers import ZERO, rounded, trimmed
from qbank.questions.question import Question

UNITS = (Decimal("0.5"), Decimal("0.25"))  # a marker gives no finer marks


def worth_of(questions: Iterable[Question]) -> Decimal:
    return trimmed(sum((Decimal(str(each.points)) for each in questions), ZERO))


def part_marks(question: Question) -> list[Decimal]:
    """They add up to the question's points. Where a person marks, they are round numbers if they can be."""
    shares, points = [0, *accumulate(part.share for part in question.parts)], worth_of([question])
    for unit in (*(UNITS if question.kind == "written" else ()), Decimal("0.01")):
        totals = [rounded(points * share / shares[-1] / unit, 0) * unit for share in shares[:-1]]
        marks = [trimmed(after - before) for before, after in pairwise([*totals, points])]
        if all(mark > 0 for mark in marks):
            break
    return marks


def step_marks(question: Question) -> list[Decimal]:
    """Each part's marks, spread over the steps that lead to it. The step that completes it always has some."""
    marks, start = [ZERO] * len(question.solution.steps), 0
    for part, worth in sorted(zip(question.parts, part_marks(question), strict=True), key=lambda each: each[0].step):
        end = min(max(part.step, 1), len(marks))
        steps = range(min(start, end - 1), end)
        unit = next((unit for unit in UNITS if worth % unit == 0 and worth > unit), None) or worth or UNITS[0]
        earned = [worth / unit * done // len(steps) * unit for done in range(len(steps) + 1)]
        for step, (before, after) in zip(steps, pairwise(earned), strict=True):
            marks[step] += after - before
        start = end
    return list(map(trimmed, marks))


def marking_scheme(questions: Sequence[Question]) -> list[Block]:
    """For the questions that are marked by hand."""
    blocks: list[Block] = []
    for number, question in enumerate(questions, 1):
        if question.kind != "written":
            continue
        solution, total = question.solution, counted(worth_of([question]), "mark")
        by_step = bool(solution.steps and question.parts)
        aside = f"{total}, with each step's in brackets" if by_step else total
        blocks += [Heading(f"Marking question {number}", aside), *solution.model_answer]
        if by_step:
            steps = (
                replace(step, title=f"{step.title} [{mark}]") if mark else step
                for step, mark in zip(solution.steps, step_marks(question), strict=True)
            )
            blocks.append(Steps(tuple(steps)))
        else:
            blocks.append(Paragraph(solution.final, "For full marks:"))
    return blocks
