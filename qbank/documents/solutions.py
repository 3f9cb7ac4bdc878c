"""A worked solution: given, to find, formula, cue, steps, final answer, and where the wrong answers come from."""

from qbank.content.blocks import Block, Field, Heading, Paragraph, Steps
from qbank.documents.key import wrong_answers
from qbank.questions.question import Question

MOST_SLIPS = 3


def numbered_solution(number: str, question: Question) -> tuple[Block, ...]:
    heading = Heading(
        f"Question {number}", f"{(question.source or question.family).replace('_', ' ')}, {question.difficulty}"
    )
    return heading, *solution_blocks(question), *slip_blocks(question)


def solution_blocks(question: Question) -> tuple[Block, ...]:
    solution, key = question.solution, question.key
    fields: list[tuple[str, tuple[Block, ...]]] = [
        ("Given", solution.given) if solution.given else ("Question", question.stem),
        ("To find", _paragraph(solution.find)),
        ("Formula", solution.formula),
        ("Model answer", solution.model_answer),
        ("Memory cue", _paragraph(solution.cue)),
        ("Steps", (Steps(solution.steps),) if solution.steps else ()),
        ("Final answer", (Paragraph(solution.final, label=f"({key.label})" if key else ""),)),
    ]
    return tuple(Field(label, blocks) for label, blocks in fields if blocks)


def slip_blocks(question: Question) -> tuple[Block, ...]:
    paragraphs = []
    for option in question.options:
        if option.mistake:
            said = f"“{option.text}”" if option.text else f"{question.values_text(option.values)}."
            paragraphs.append(Paragraph(f"{said} {question.mistakes[option.mistake].advice}", f"({option.label})"))
    if not question.options:
        for written, (name, *_) in wrong_answers(question, MOST_SLIPS):
            paragraphs.append(Paragraph(f"{written}. {question.mistakes[name].advice}"))
    label = "Wrong options" if question.options else "Common slips"
    return (Field(label, tuple(paragraphs)),) if paragraphs else ()


def _paragraph(text: str) -> tuple[Block, ...]:
    return (Paragraph(text),) if text else ()
