"""Every student's answers, as data for templates/html/report.js, which lays a script out only when it is opened."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from itertools import count

from markupsafe import Markup as Safe

from qbank.content.text import listed, literal
from qbank.core.numbers import ZERO, Vector, plain
from qbank.marking.analysis import Analysis
from qbank.marking.items import ExamItem
from qbank.marking.results import Results
from qbank.marking.scripts import Answer, Marked, Script, shown_mark
from qbank.marking.tallies import counted_as, identity
from qbank.marking.typed import with_fractions
from qbank.maths.work import Mistake
from qbank.questions.answers import answer_words
from qbank.questions.fields import AnswerField
from qbank.questions.question import Part, Question
from qbank.render.html.blocks import Html, script_data

Content = int | str  # the number of a piece of HTML that is stored once, or plain text
Places = Mapping[tuple[str, str], int]  # of each mistake in the report, by its identity

_REASONS = {
    "right": "",
    "blank": "Not answered.",
    "carried": "Error carried forward, so it earns its marks.",
    "guessed": "Right, but it could be guessed, and the part that it comes from is wrong.",
}


def scripts_data(
    results: Results, analysis: Analysis, places: Places, items: Mapping[ExamItem, int], html: Html
) -> Safe:
    packer = _Packer(places, items, html)
    rows = {script.student.id: row for row, script in enumerate(results.scripts)}
    data = {
        "scripts": [packer.script(script) for script in results.scripts],
        "made": [sorted(rows[student] for student in tally.students) for tally in analysis.mistakes],
        "pieces": list(packer.pieces),
    }
    return script_data(data)


def given(question: Question, answer: Answer) -> str:
    """What the student answered, as text with maths."""
    if answer.field.kind == "mark":
        return f"written, and given {_marks(sum(answer.cell.values, ZERO), answer.field.marks)}"
    return with_fractions(answer.cell.typed, answer.field) or answer_words(question, answer.field, answer.cell.values)


def key(question: Question, answer: Answer) -> str:
    field = answer.field
    return field.final if field.kind == "mark" else answer_words(question, field, field.key)


def _numbers(part: Part, values: Vector) -> str:
    """As plain text, which is a tenth of the size of MathML."""
    if part.names:
        return part.names[int(values[0])]
    across = part.columns or len(values)
    rows = (", ".join(map(plain, values[start : start + across])) for start in range(0, len(values), across))
    text = "; ".join(rows).replace("-", "−")
    return f"[{text}]" if len(values) > 1 else text


def _marks(score: Decimal, out_of: Decimal) -> str:
    return f"{shown_mark(score)} / {shown_mark(out_of)}".replace("-", "−")


class _Packer:
    def __init__(self, places: Places, items: Mapping[ExamItem, int], html: Html) -> None:
        self._places, self._text = places, html.text
        self.pieces: dict[str, int] = defaultdict(count().__next__)
        link = Safe('<a href="#question-{}">{}</a> {}')
        self._items = {
            item: self.pieces[str(link.format(place, item.number, item.name.replace("_", " ")))]
            for item, place in items.items()
        }

    def script(self, script: Script) -> list[object]:
        """For each question of the paper: its number in the exam, its marks, whether it lost any, and its answers."""
        counted = {marked.number: marked for marked in script.marked}
        why = dict.fromkeys(script.unchosen, "not chosen")
        return [
            self._question(counted[number])
            if number in counted
            else [str(slot), why.get(number, "dropped"), 0, [[""] * 4]]
            for number, slot in enumerate(script.paper.by_slot(), 1)
        ]

    def _question(self, marked: Marked) -> list[object]:
        answers = [self._answer(marked, answer) for answer in marked.answers]
        return [
            self._items[marked.item],
            _marks(marked.score, marked.out_of) + ("" if marked.counts else ", not counted"),
            int(marked.score < marked.out_of),
            answers,
        ]

    def _answer(self, marked: Marked, answer: Answer) -> list[Content]:
        """What was asked, the answer, the key and the reason."""
        question, field, values = marked.question, answer.field, answer.cell.values
        if field.kind == "mark":
            asked = () if question.tasks else question.parts
            right = "; ".join(_numbers(part, question.answer[part.name]) for part in asked)
            mark = _marks(sum(values, ZERO), field.marks) if field.label else ""
            return [
                field.label,
                mark,
                right or self._piece(field.final),
                self.pieces[str(self._by_hand(question, answer))],
            ]
        reason = self.pieces[str(self._reason(marked, answer))]
        if part := field.part:
            right = "for example " * bool(part.conditions) + _numbers(part, field.key)
            typed = answer.cell.typed  # a fraction stays as it was written
            written = _numbers(part, values) if values and "/" not in typed else typed
            return [self._piece(f"{field.label} ${part.symbol}$".lstrip()), written, right, reason]
        chosen = self._option(question, field, values) if values else answer.cell.typed
        return [field.label, chosen, self._option(question, field, field.key), reason]

    def _piece(self, text: str) -> int:
        return self.pieces[str(self._text(text))]

    def _option(self, question: Question, field: AnswerField, values: Vector) -> Content:
        if field.ticked:
            return answer_words(question, field, values)
        option = field.choices[int(values[0])]
        if option.text:
            return self._piece(f"({option.label}) {option.text}")
        return f"({option.label}) " + "; ".join(_numbers(part, option.values[part.name]) for part in question.parts)

    def _reason(self, marked: Marked, answer: Answer) -> Safe:
        question = marked.question
        if answer.outcome != "wrong":
            return self._text(_REASONS[answer.outcome])
        if answer.field.ticked and answer.cell.values:
            links = [self._link(question, question.mistakes[slip.mistake]) for slip in answer.slips]
            earned = _marks(answer.earned() * answer.field.marks, answer.field.marks)
            return Safe("{}. By its rule, {}.").format(Safe("; ").join(links) or "Some are left blank", earned)
        penalty = " A wrong choice costs marks." if marked.score < 0 and answer.field.kind == "choice" else ""
        if not answer.slips:
            return self._text(_unexplained(answer) + penalty)
        first, *others = (question.mistakes[slip.mistake] for slip in answer.slips)
        step = f", at step {answer.slips[0].step}" if answer.slips[0].step else ""
        causes = [each.label for each in others] + ["a slip in the arithmetic"] * answer.near
        also = f" Or: {'; '.join(causes)}." if causes else ""
        return self._link(question, first) + self._text(f"{step}.{also}{penalty}")

    def _by_hand(self, question: Question, answer: Answer) -> Safe:
        said = [self._text("Marked by hand.")]
        said += [self._link(question, question.mistakes[slip.mistake]) + "." for slip in answer.slips]
        if (remark := answer.remark) and remark.missed:
            steps = listed([str(step) for step in remark.missed])
            said.append(self._text(f"No marks for step{'s' * (len(remark.missed) > 1)} {steps}."))
        if remark and remark.comment:
            said.append(self._text(f"“{literal(remark.comment)}”"))
        return Safe(" ").join(said)

    def _link(self, question: Question, mistake: Mistake) -> Safe:
        link = Safe('<a href="#mistake-{}">{}</a>')
        return Safe("; ").join(
            link.format(self._places[identity(question, name)], self._text(question.mistakes[name].label))
            for name in counted_as(question, mistake.name)
        )


def _unexplained(answer: Answer) -> str:
    if answer.right_boxes and not answer.failure:
        return f"The quiz marks each box: {answer.right_boxes} of {len(answer.boxes)} right."
    if not answer.cell.values:
        return "Typed in as wrong, or could not be read."
    if answer.follows:
        return "It follows from their earlier answer, but that is too far from the key to carry marks."
    if answer.near:
        return "Out in a last digit, as a slip in the arithmetic would leave it."
    return answer.failure or "No known mistake gives this."
