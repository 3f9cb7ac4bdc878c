"""The marking scheme: what each part and each step of a question is worth."""

import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from qbank.content.blocks import Block, Heading, Paragraph, Steps
from qbank.content.language import _
from qbank.core.numbers import ZERO, trimmed
from qbank.documents.labels import marks_label
from qbank.questions.fields import shared_out, worth_of
from qbank.questions.question import Question

UNITS = (Decimal(1), Decimal("0.5"), Decimal("0.25"))  # a marker gives no finer marks
_SIGN = re.compile(r" [-+] |\\(?:times|cdot|frac|approx)")


def step_marks(question: Question) -> list[Decimal]:
    """Marks follow the work, which is the number of signs in a step. Every step has some, if there are enough."""
    points = worth_of([question])
    work = [max(1, len(_SIGN.findall(" ".join(step.lines)))) for step in question.solution.steps]
    unit = next((unit for unit in UNITS if 2 * unit * len(work) <= points), UNITS[-1])
    least = unit if unit * len(work) <= points else ZERO
    return [trimmed(least + mark) for mark in shared_out(points - least * len(work), work, unit)]


def marking_scheme(questions: Sequence[Question]) -> list[Block]:
    """For the questions that are marked by hand."""
    blocks: list[Block] = []
    for number, question in enumerate(questions, 1):
        if question.kind != "written":
            continue
        solution, total = question.solution, marks_label(worth_of([question]))
        by_step = bool(solution.steps and question.parts)
        aside = _("%(marks)s; each bracket covers the steps since the last", marks=total) if by_step else total
        blocks += [Heading(_("Marking question %(number)s", number=number), aside), *solution.model_answer]
        if by_step:
            steps = (
                replace(step, title=f"{step.title} [{mark}]") if mark else step
                for step, mark in zip(solution.steps, step_marks(question), strict=True)
            )
            blocks.append(Steps(tuple(steps)))
        else:
            blocks.append(Paragraph(solution.final, _("For full marks:")))
    return blocks
