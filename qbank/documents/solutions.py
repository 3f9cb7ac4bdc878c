"""A worked solution: given, to find, formula, cue, steps, final answer, and where the wrong answers come from."""

from qbank.content.blocks import Block, Field, Heading, Paragraph, Steps
from qbank.content.language import _
from qbank.documents.key import wrong_answers
from qbank.documents.labels import question_label
from qbank.questions.question import Question, level_name, topic_name

MOST_SLIPS = 3


def numbered_solution(number: str, question: Question) -> tuple[Block, ...]:
    topic = question.source.replace("_", " ") or topic_name(question.family)
    heading = Heading(question_label(number), f"{topic}, {level_name(question.difficulty)}")
    return heading, *solution_blocks(question), *slip_blocks(question)


def solution_blocks(question: Question) -> tuple[Block, ...]:
    solution, key = question.solution, question.key
    fields: list[tuple[str, tuple[Block, ...]]] = [
        (_("Given"), solution.given) if solution.given else (_("Question"), question.stem),
        (_("To find"), _paragraph(solution.find)),
        (_("Formula"), solution.formula),
        (_("Model answer"), solution.model_answer),
        (_("Memory cue"), _paragraph(solution.cue)),
        (_("Steps"), (Steps(solution.steps),) if solution.steps else ()),
        (_("Final answer"), (Paragraph(solution.final, label=f"({key.label})" if key else ""),)),
    ]
    return tuple(Field(label, blocks) for label, blocks in fields if blocks)


def slip_blocks(question: Question) -> tuple[Block, ...]:
    paragraphs = []
    for option in question.options:
        if option.mistake:
            said = _("“%(option)s”", option=option.text) if option.text else f"{question.values_text(option.values)}."
            paragraphs.append(Paragraph(f"{said} {question.mistakes[option.mistake].advice}", f"({option.label})"))
    if not question.options:
        for written, (name, *_others) in wrong_answers(question, MOST_SLIPS):
            paragraphs.append(Paragraph(f"{written}. {question.mistakes[name].advice}"))
    label = _("Wrong options") if question.options else _("Common slips")
    return (Field(label, tuple(paragraphs)),) if paragraphs else ()


def _paragraph(text: str) -> tuple[Block, ...]:
    return (Paragraph(text),) if text else ()
