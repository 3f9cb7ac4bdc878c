"""Questions as an online quiz asks them: whole, or one number at a time."""

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.blocks import Block, Equations, Field, Paragraph, Picture
from qbank.content.figures import Figure, NeuronDiagram
from qbank.content.text import listed
from qbank.core.numbers import plain
from qbank.documents.boxes import Menu, NumberBox, box_of, options_of
from qbank.documents.scheme import marking_scheme
from qbank.documents.solutions import slip_blocks, solution_blocks
from qbank.maths.work import relation
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Question


class Gaps(Struct, frozen=True):
    """One part of a question that has several fields, laid out as its answer is."""

    label: str
    share: int
    rows: tuple[tuple[Menu | NumberBox, ...], ...]


class Essay(Struct, frozen=True):
    scheme: tuple[Block, ...]  # for whoever marks it


class Online(Struct, frozen=True):
    stem: tuple[Block, ...]
    answer: Menu | NumberBox | Essay | tuple[Gaps, ...]
    solution: tuple[Block, ...]


def whole(question: Question, instructions: tuple[Block, ...]) -> Online:
    stem, solution = _stem(question, instructions), _solution(question)
    first, *others = fields = fields_of(question)
    if first.kind == "choice":
        return Online(stem, options_of(question), solution)
    if first.kind == "mark":
        (_, *scheme), slips = marking_scheme([question]), slip_blocks(question)  # its heading has a paper's number
        return Online(stem, Essay((*scheme, *slips)), (*solution, *slips))
    if not others and first.size == 1:
        return Online(stem, box_of(question, first), solution)
    return Online(stem, tuple(_gaps(question, field) for field in fields), solution)


def one_number(question: Question, field: AnswerField, entry: int, instructions: tuple[Block, ...]) -> Online:
    """One number of one part, as a question that stands alone. Its working stops before the parts that follow."""
    part = field.part
    assert part is not None
    named, value = part.named, field.key[entry]
    final = f"${part.symbol} {relation(not part.rounded)} {part.tex(question.answer[part.name])}$."
    if field.size > 1:
        row, column = divmod(entry, field.columns)
        place = f"the entry in row {row + 1}, column {column + 1}" if part.columns else f"entry {entry + 1}"
        named = f"{place} of {named}"
        final = f"{final[:-1]}, so {place} is ${plain(value)}$."

    everything, ask = listed([each.named for each in question.parts]), question.stem[-1]
    if isinstance(ask, Paragraph) and ask.text.startswith(f"Find {everything}."):
        rounding = "" if part.whole else ask.text.removeprefix(f"Find {everything}.")
        stem = (*question.stem[:-1], Paragraph(f"Find {named}.{rounding}"))
    else:
        stem = (*question.stem, Paragraph(f"{named}.", label="Here, give only"))

    solution = replace(question.solution, find=f"{named[0].upper()}{named[1:]}.", final=final)
    if later := question.parts[question.parts.index(part) + 1 :]:
        last = min(part.step, *(each.step - 1 for each in later))
        solution = replace(solution, steps=solution.steps[: max(last, 0)], model_answer=())
    return Online(
        _stem(replace(question, stem=stem), instructions),
        box_of(question, field, entry),
        _solution(replace(question, solution=solution)),
    )


def _gaps(question: Question, field: AnswerField) -> Gaps:
    assert field.part is not None
    rows = field.in_rows([box_of(question, field, entry) for entry in range(field.size)])
    return Gaps(f"{field.label} ${field.part.symbol} =$".lstrip(), field.share, rows)


def _stem(question: Question, instructions: tuple[Block, ...]) -> tuple[Block, ...]:
    """Questions are met singly, so each carries its section's instructions."""
    if question.figure is None:
        return (*instructions, *question.stem)
    return (*instructions, *question.stem[:-1], Picture(_shared(question.figure, question.stem)), question.stem[-1])


def _shared(figure: Figure, stem: tuple[Block, ...]) -> Figure:
    """A neuron whose numbers are all in the stem is drawn without them, so that one picture serves every version."""
    if not isinstance(figure, NeuronDiagram):
        return figure
    stated = {
        tex.partition(" = ")[2].strip("[]") for each in stem if isinstance(each, Equations) for tex in each.formulas
    }
    symbols = []
    for labels in (figure.inputs, figure.weights, (figure.bias,)):
        names, _, numbers = zip(*(label.partition(" = ") for label in labels), strict=True)
        if ", ".join(numbers) not in stated:
            return figure
        symbols.append(names)
    return replace(figure, inputs=symbols[0], weights=symbols[1], bias=symbols[2][0])


def _solution(question: Question) -> tuple[Block, ...]:
    """It appears under the question, so it does not repeat it. Nor does it name a letter, which Canvas hides."""
    blocks = solution_blocks(replace(question, options=()))
    return tuple(each for each in blocks if not (isinstance(each, Field) and each.blocks is question.stem))
