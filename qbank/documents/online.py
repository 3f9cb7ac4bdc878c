"""Questions as an online quiz asks them: whole, or one number at a time."""

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.blocks import Block, Equations, Field, Paragraph, Picture
from qbank.content.figures import Figure, NeuronDiagram
from qbank.content.text import listed
from qbank.core.numbers import plain
from qbank.documents.fields import Choices, NumberBox, field_of, options_of
from qbank.documents.scheme import marking_scheme
from qbank.documents.solutions import slip_blocks, solution_blocks
from qbank.maths.work import relation
from qbank.questions.question import Part, Question


class Gaps(Struct, frozen=True):
    """One part of a question that has several fields, laid out as its answer is."""

    label: str
    share: int
    rows: tuple[tuple[Choices | NumberBox, ...], ...]


class Essay(Struct, frozen=True):
    scheme: tuple[Block, ...]  # for whoever marks it


class Online(Struct, frozen=True):
    stem: tuple[Block, ...]
    answer: Choices | NumberBox | Essay | tuple[Gaps, ...]
    solution: tuple[Block, ...]


def whole(question: Question, instructions: tuple[Block, ...]) -> Online:
    stem, solution = _stem(question, instructions), _solution(question)
    if question.kind == "choice":
        return Online(stem, options_of(question), solution)
    if question.kind == "written":
        (_, *scheme), slips = marking_scheme([question]), slip_blocks(question)  # its heading has a paper's number
        return Online(stem, Essay((*scheme, *slips)), (*solution, *slips))
    if sum(map(len, question.answer.values())) == 1:
        return Online(stem, field_of(question, question.parts[0]), solution)
    labels = question.part_labels if len(question.parts) > 1 else [""]
    return Online(stem, tuple(map(_gaps, [question] * len(labels), question.parts, labels)), solution)


def one_number(question: Question, part: Part, entry: int, instructions: tuple[Block, ...]) -> Online:
    """One number of one part, as a question that stands alone. Its working stops before the parts that follow."""
    named, value = part.named, question.answer[part.name][entry]
    final = f"${part.symbol} {relation(not part.rounded)} {part.tex(question.answer[part.name])}$."
    if len(question.answer[part.name]) > 1:
        row, column = divmod(entry, part.columns or 1)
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
        field_of(question, part, entry),
        _solution(replace(question, solution=solution)),
    )


def _gaps(question: Question, part: Part, label: str) -> Gaps:
    fields = tuple(field_of(question, part, entry) for entry in range(len(question.answer[part.name])))
    width = part.columns or len(fields)
    rows = tuple(fields[start : start + width] for start in range(0, len(fields), width))
    return Gaps(f"({label}) " * bool(label) + f"${part.symbol} =$", part.share, rows)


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
