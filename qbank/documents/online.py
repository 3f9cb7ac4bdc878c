"""Questions as an online quiz asks them: whole, or one number at a time."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from qbank.content.blocks import Block, Equations, Field, Paragraph
from qbank.content.figures import Figure, NeuronDiagram
from qbank.content.language import _, language
from qbank.core.numbers import plain
from qbank.documents.boxes import Cloze, LettersBox, Menu, NumberBox, box_of, options_of
from qbank.documents.gaps import Gap
from qbank.documents.online_ticks import statement_gaps, ticked_boxes, ticked_request, ticked_solution
from qbank.documents.parts import illustrated_stem
from qbank.documents.scheme import marking_scheme
from qbank.documents.solutions import slip_blocks, solution_blocks
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Part, Question
from qbank.questions.write_up import as_sentence, final_answer, request


class Essay(Struct, frozen=True):
    scheme: tuple[Block, ...]  # for whoever marks it


class Online(Struct, frozen=True):
    stem: tuple[Block, ...]
    answer: Menu | NumberBox | LettersBox | Essay | tuple[Cloze, ...]
    solution: tuple[Block, ...]
    question: Question  # with the request and the working of only what is asked
    gaps: tuple[Gap, ...] = ()  # what its boxes ask for, in order


def whole(question: Question, gaps: Sequence[Gap], instructions: tuple[Block, ...]) -> Online:
    """A question as `posing.as_posed` leaves it: its fields are all numbers and names, or it has only one."""
    fields, typed = fields_of(question), [_typed(question, gap) for gap in gaps if gap.form != "entry"]
    stem, solution = _stem(question, instructions), _solution(question, *typed)
    if (only := fields[0]).ticked:
        asked, boxes = (*stem, *ticked_request(only)), ticked_boxes(question, only)
        return Online(asked, boxes, ticked_solution(question, only), question, statement_gaps(only))
    if fields[0].kind == "choice":
        return Online(stem, options_of(question), solution, question)
    if fields[0].kind == "mark":
        scheme, slips = marking_scheme([question])[1:], slip_blocks(question)  # its heading has a paper's number
        return Online(stem, Essay((*scheme, *slips)), (*solution, *slips), question)
    if len(gaps) == 1:
        return Online(
            (*stem, *_how_to_type(question, gaps[0]), *_as_decimals(question, gaps)),
            box_of(question, gaps[0]),
            solution,
            question,
            tuple(gaps),
        )
    by_field = [[gap for gap in gaps if gap.field == place] for place in range(len(fields))]
    parts = tuple(_cloze(question, own) for own in by_field)
    return Online((*stem, *_as_decimals(question, gaps)), parts, solution, question, tuple(gaps))


def one_number(question: Question, gap: Gap, instructions: tuple[Block, ...]) -> Online:
    """One number of one part, as a question that stands alone. Its working stops before the parts that follow."""
    field, part = fields_of(question)[gap.field], question.parts[gap.field]
    named, final = part.named, final_answer((part,), question.answer)
    if gap.form != "entry":
        final += f" {_typed(question, gap)}"
    elif field.size > 1:
        named, found = _entry(field, part, gap.entry)
        final += f" {found}"

    if question.plain_ask:
        ask = Paragraph(request(named, question.places if question.says_to_round and not part.whole else None))
        stem = (*question.stem[:-1], ask)
    else:
        stem = (*question.stem, Paragraph(_("Here, give only %(part)s.", part=named)))

    solution = replace(question.solution, find=as_sentence(named), final=final)
    if later := question.parts[gap.field + 1 :]:
        last = min(part.step, *(each.step - 1 for each in later))
        solution = replace(solution, steps=solution.steps[: max(last, 0)], model_answer=())
    how = (*_how_to_type(question, gap), *_as_decimals(question, [gap]))
    return Online(
        (*_stem(replace(question, stem=stem), instructions), *how),
        box_of(question, gap),
        _solution(replace(question, solution=solution)),
        replace(question, stem=stem, solution=solution),
        (gap,),
    )


def explained(question: Question, gaps: Sequence[Gap]) -> Question:
    """With what was to be typed for each vector that is asked as one number, for feedback that stands alone."""
    how, solution = [each for gap in gaps for each in _how_to_type(question, gap)], question.solution
    typed = [_typed(question, gap) for gap in gaps if gap.form != "entry"]
    find = " ".join((solution.find, *(each.text for each in how))) if solution.find else ""
    final = " ".join((solution.final, *(each for each in typed if each not in solution.final)))
    return replace(question, stem=(*question.stem, *how), solution=replace(solution, find=find, final=final))


def _entry(field: AnswerField, part: Part, entry: int) -> tuple[str, str]:
    """Its name, and a sentence that gives its value."""
    value, number = f"${plain(field.key[entry])}$", entry + field.counted_from
    if not part.columns:
        return (
            _("entry %(entry)s of %(part)s", entry=number, part=part.named),
            _("So entry %(entry)s is %(value)s.", entry=number, value=value),
        )
    place = field.row_and_column(entry)
    return (
        _("the entry in row %(row)s, column %(column)s of %(part)s", **place, part=part.named),
        _("So the entry in row %(row)s, column %(column)s is %(value)s.", **place, value=value),
    )


def _as_decimals(question: Question, gaps: Sequence[Gap]) -> tuple[Paragraph, ...]:
    """No box works out what is typed in it: Moodle reads 1/2 as 1."""
    if all(gap.form == "digits" or question.parts[gap.field].names for gap in gaps):
        return ()
    said = [_("Type numbers as whole numbers or decimals, never as fractions or formulas.")]
    if language().decimal_comma:  # in English, both platforms drop a comma as a separator of thousands
        said.append(_("Use a decimal comma, or a point if this site is set to English. Do not group thousands."))
    return (Paragraph(" ".join(said)),)


def _how_to_type(question: Question, gap: Gap) -> tuple[Paragraph, ...]:
    field, symbol = fields_of(question)[gap.field], f"${question.parts[gap.field].symbol}$"
    if gap.form == "entry":
        return ()
    if gap.form == "sum":
        return (Paragraph(_("Type the sum of the entries of %(symbol)s.", symbol=symbol)),)
    if gap.form == "digits":
        how = _("Type the entries of %(symbol)s in order as one string of digits, with no spaces.", symbol=symbol)
    else:
        entries = [f"u_{{{entry + field.counted_from}}}" for entry in range(field.size)]
        total = " + ".join(f"{'' if n == 1 else n}{u}" for n, u in zip(gap.coefficients, entries, strict=True))
        values = {"symbol": symbol, "entries": f"${', '.join(entries)}$", "total": f"${total}$"}
        how = _("Write the entries of %(symbol)s as %(entries)s, and type the value of %(total)s.", **values)
    return (Paragraph(f"{how} {_('Go row by row.')}" if field.rows > 1 and field.columns > 1 else how),)


def _typed(question: Question, gap: Gap) -> str:
    field, symbol = fields_of(question)[gap.field], f"${question.parts[gap.field].symbol}$"
    value = plain(gap.value(field.key)).zfill(field.size if gap.form == "digits" else 0)
    return _("For %(symbol)s, the number to type is %(value)s.", symbol=symbol, value=f"${value}$")


def _cloze(question: Question, gaps: Sequence[Gap]) -> Cloze:
    field, part = fields_of(question)[gaps[0].field], question.parts[gaps[0].field]
    boxes = tuple(box_of(question, gap) for gap in gaps)
    if how := _how_to_type(question, gaps[0]):
        return Cloze(f"{field.label} {how[0].text}".lstrip(), (boxes,))
    return Cloze(f"{field.label} ${part.symbol} =$".lstrip(), field.in_rows(boxes))


def _stem(question: Question, instructions: tuple[Block, ...]) -> tuple[Block, ...]:
    """Questions are met singly, so each carries its section's instructions."""
    return (*instructions, *illustrated_stem(replace(question, figure=_shared(question.figure, question.stem))))


def _shared(figure: Figure | None, stem: tuple[Block, ...]) -> Figure | None:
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


def _solution(question: Question, *remarks: str) -> tuple[Block, ...]:
    """It appears under the question, so it does not repeat it. Nor does it name a letter, which Canvas hides."""
    solution = replace(question.solution, final="\n".join((question.solution.final, *remarks)))
    blocks = solution_blocks(replace(question, options=(), tasks=(), solution=solution))
    return tuple(each for each in blocks if not (isinstance(each, Field) and each.blocks is question.stem))
