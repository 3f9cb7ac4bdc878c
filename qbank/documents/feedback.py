"""One student's feedback: their marks, each slip and its step, the right working, and practice on the slips."""

from collections.abc import Iterator, Sequence

from qbank.content.blocks import Block, Field, Heading, Paragraph, Table
from qbank.content.language import _, all_of, captioned, ngettext, numerals
from qbank.content.text import bracketed, literal
from qbank.core.numbers import ZERO, plain
from qbank.documents.document import Booklet, Document, Layout, brief
from qbank.documents.key import answer_cell
from qbank.documents.labels import best_label, id_label, question_label
from qbank.documents.questions import question_item
from qbank.documents.solutions import solution_blocks
from qbank.exams.record import Record
from qbank.marking.revision import Practice
from qbank.marking.scripts import Answer, Marked, Script, shown_mark
from qbank.marking.typed import with_fractions
from qbank.marking.verdict import explanation, tick_remarks
from qbank.questions.answers import answer_words, key_words
from qbank.questions.fields import is_hand_marked
from qbank.questions.question import Question


def feedback_booklet(name: str, record: Record, script: Script, practice: Sequence[Practice]) -> Booklet:
    """Made from one script alone, so it can hold nothing of another student's."""
    student, title, layout = script.student, literal(record.title), Layout(record.paper_size)
    rules = (rule for rule in script.rules if 0 < rule.count < len(rule.numbers))
    blocks: list[Block] = [_summary(script), *(Paragraph(best_label(rule)) for rule in rules)]
    if sum(marked.score for marked in script.marked if marked.counts) < 0:
        blocks.append(Paragraph(_("Your marks add up to less than 0, but a total is never negative.")))
    for marked in script.marked:
        if marked.score < marked.out_of or any(_markers_words(marked.question, each) for each in marked.answers):
            blocks += _review(marked)
    blocks += _practice(practice, layout)
    fields = (
        (_("Name"), literal(student.name)),
        (id_label(record.exam), literal(student.id)),
        (_("Score"), _out_of(script)),
    )
    document = Document(
        title=title,
        subtitle=_("Feedback"),
        fields=tuple(field for field in fields if field[1]),
        footer=_("%(title)s: feedback", title=brief(record.title)),
        blocks=tuple(blocks),
    )
    return Booklet(name, layout, (document,))


def _out_of(scored: Script | Marked) -> str:
    return numerals(f"{shown_mark(scored.score)} / {shown_mark(scored.out_of)}").replace("-", "−")


def _summary(script: Script) -> Table:
    counted = {marked.number: marked for marked in script.marked}
    rows: list[tuple[str, ...]] = []
    for number in range(1, len(script.paper.questions) + 1):
        why = _("not chosen") if number in script.unchosen else _("not counted")
        rows += _rows(counted[number]) if number in counted else [(str(number), "", "", why, "")]
        if number in counted and not counted[number].counts:
            rows.append(("", "", "", _("not counted: only your best answers count"), ""))
    return Table(
        (_("No."), _("Your answer"), _("Right answer"), _("Comment"), _("Marks")),
        tuple(rows),
        (0.06, 0.27, 0.27, 0.27, 0.13),
    )


def _rows(marked: Marked) -> Iterator[tuple[str, ...]]:
    """A row for each part, with the question's marks on the first."""
    question, marks = marked.question, _out_of(marked) if marked.counts else f"({_out_of(marked)})"
    if is_hand_marked(question) and not marked.answers[1:]:
        yield str(marked.number), "", "", _comment(question, marked.answers[0]), marks
        return
    for answer in marked.answers:
        field = answer.field
        comment = _comment(question, answer)
        if field.label and (field.ticked or field.kind == "mark") and answer.outcome != "blank":
            score = sum(answer.cell.values, ZERO) if field.kind == "mark" else answer.earned() * field.marks
            comment += numerals(f" ({shown_mark(score)}\u00a0/\u00a0{field.marks})").replace("-", "−")
        if field.kind == "mark":
            yield field.id, "", "", comment, marks
        else:  # an option in words is too long for a cell
            key = key_words(question, field, brief=True)
            yield field.id, _written(question, answer, brief=True), key, comment, marks
        marks = ""


def _written(question: Question, answer: Answer, brief: bool = False) -> str:
    part, values = answer.field.part, answer.cell.values
    in_part = not values and any(each is not None for each in answer.boxes)
    if (values or in_part) and (written := with_fractions(answer.cell.typed, answer.field)):
        return written
    if part and in_part:
        entries = [r"\text{?}" if each is None else plain(each) for each in answer.boxes]
        if part.columns and len(entries) == answer.field.size:
            return f"${part.symbol} = {bracketed(answer.field.in_rows(entries))}$"
        return f"${part.symbol} = [{', '.join(entries)}]$"
    if not values:
        words = _("a wrong answer") if answer.outcome == "wrong" else _("blank")
        return captioned(f"${part.symbol}$", words) if part else words
    return answer_words(question, answer.field, values, brief)


def _comment(question: Question, answer: Answer) -> str:
    if answer.field.kind == "mark" and not answer.slips:
        return _("marked by your instructor")
    if answer.field.ticked and answer.outcome == "wrong" and answer.field.choices[1:] and answer.cell.values:
        return _("partly right") if answer.earned() > 0 else _("wrong")
    if answer.slips:
        return question.mistakes[answer.slips[0].mistake].label
    if answer.right_boxes and answer.outcome == "wrong":
        return _("partly right")
    return {
        "right": _("right"),
        "carried": _("error carried forward"),
        "guessed": _("no work leads to it"),
        "wrong": _("wrong"),
        "blank": _("not answered"),
    }[answer.outcome]


def _review(marked: Marked) -> Iterator[Block]:
    question = marked.question
    yield Heading(question_label(marked.number), _out_of(marked))
    told: set[str] = set()
    answers = [each for each in marked.answers if each.outcome != "right"]
    remarks = [paragraph for each in answers for paragraph in _remarks(question, each, told)]
    working = solution_blocks(question)
    # The question comes first, then what they wrote, then how it should have gone.
    asked = 2 if question.solution.find else 1
    yield from working[:asked]
    if remarks:
        yield Field(_("Your answer"), tuple(remarks))
    yield from working[asked:]


def _remarks(question: Question, answer: Answer, told: set[str]) -> Iterator[Paragraph]:
    field = answer.field
    label = field.label if question.tasks else ""
    if field.kind == "mark":
        yield from (Paragraph(words, label) for words in _markers_words(question, answer))
        return
    written = _written(question, answer).rstrip(".")
    if not (field.ticked and answer.cell.values):
        yield Paragraph(f"{written}. {_remark(question, answer, told)}", label)
        return
    yield Paragraph(f"{written}.", label)
    yield from map(Paragraph, tick_remarks(question, field, answer.cell.values))


def _markers_words(question: Question, answer: Answer) -> list[str]:
    """What was said of a written answer at the marking desk."""
    if not (remark := answer.remark):
        return []
    said = [explanation(question, answer.verdict)] if answer.slips else []
    if missed := [str(step) for step in remark.missed]:
        said.append(
            ngettext(
                "Step %(steps)s below earned no marks.",
                "Steps %(steps)s below earned no marks.",
                len(missed),
                steps=all_of(missed),
            )
        )
    if remark.comment:
        said.append(_("Your marker says: %(comment)s", comment=literal(remark.comment)))
    return said


def _remark(question: Question, answer: Answer, told: set[str]) -> str:
    if answer.outcome == "carried":
        return _("This follows from your earlier answer, so it earns its marks.")
    if answer.outcome == "guessed":
        return _("This is right, but it could be guessed, so it earns marks only with the part that it comes from.")
    if not answer.cell.values:
        return ""
    if answer.follows and not answer.slips:
        return _("This follows from your earlier answer, but that is too far from the right one to carry any marks.")
    if not answer.slips:
        step = answer.field.part.step if answer.field.part and not answer.failure else 0
        where = _("It is reached at step %(step)s below.", step=step) if step else ""
        return f"{explanation(question, answer.verdict)} {where}".rstrip()
    slip = answer.slips[0]
    if slip.mistake in told:
        return _("This comes from the same slip.")
    told.add(slip.mistake)
    steps = question.solution.steps
    said = [explanation(question, answer.verdict)]
    if 0 < slip.step <= len(steps):
        said.append(_("It happens at step %(step)s: “%(title)s”", step=slip.step, title=steps[slip.step - 1].title))
    return " ".join(said)


def _practice(practice: Sequence[Practice], layout: Layout) -> Iterator[Block]:
    if not practice:
        return
    answers: list[tuple[str, str]] = []
    for each in practice:
        yield Heading(_("Practice: %(slip)s", slip=each.mistake.label))
        for question in each.questions:
            number = _("P%(number)s", number=len(answers) + 1)
            answers.append((number, answer_cell(question).replace("\n", ", ")))
            yield question_item(number, question, layout)
    yield Heading(_("Answers to the practice questions"))
    yield from (Paragraph(answer, label=f"{number}.") for number, answer in answers)
