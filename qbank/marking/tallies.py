"""Who made each mistake, and who could have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from qbank.content.language import N_, _
from qbank.content.text import literal
from qbank.marking.items import ExamItem
from qbank.marking.scripts import Answer, Marked
from qbank.maths.work import Mistake
from qbank.questions.fields import is_hand_marked
from qbank.questions.question import Question

# Mistakes that families word differently, with a label that fits them all. A name alone does not make two the same:
# `weights_swapped` is one thing in a gate and another in a recurrent network.
IN_COMMON = {
    "biases_left_out": N_("biases left out"),
    "error_reversed": N_("the error has the wrong sign"),
    "no_exponentials": N_("softmax without exponentials"),
    "skipped_activation": N_("activation skipped"),
}


class StudentWork(NamedTuple):
    student: str  # the id
    marked: Marked


class Example(NamedTuple):
    student: str
    marked: Marked
    answer: Answer
    paired: bool  # its option is this slip together with another


@dataclass
class Tally:
    """One mistake. Students are counted once, however often they made it."""

    code: str  # as grades.csv has it
    label: str  # for the whole class, so it says which question where that is needed
    mistake: Mistake  # as its example words it
    example: Example
    students: set[str] = field(default_factory=set)
    certain: set[str] = field(default_factory=set)  # with an answer that no other mistake gives
    could: set[str] = field(default_factory=set)  # with a question on which it would have shown
    wordings: dict[Mistake, set[ExamItem]] = field(default_factory=lambda: defaultdict(set))  # and where each was made

    @property
    def rate(self) -> float:
        return len(self.students) / len(self.could)


def mistake_code(question: Question, name: str) -> str:
    return f"{question.source}/{name}" if question.is_own else name


def identity(question: Question, name: str) -> tuple[str, str]:
    """What is the same wherever a mistake is the same."""
    code = mistake_code(question, name)
    return code, IN_COMMON.get(code) or question.mistakes[name].label


def counted_as(question: Question, name: str) -> list[str]:
    """The mistakes that one of a marked question's counts towards: itself, or each of two slips at once."""
    if "+" not in name or question.is_own:
        return [name]
    apart = name.split("+")
    return apart if all(each in question.mistakes for each in apart) else [name]


def tallies_of(attempts: Sequence[StudentWork]) -> list[Tally]:
    """The commonest first. An answer that several mistakes give counts towards the likeliest alone."""
    tallies: dict[tuple[str, str], Tally] = {}
    could = _could_have_made(attempts)
    for student, marked in attempts:
        question = marked.question
        for answer, blamed, name in _made(marked):
            mistake, example = question.mistakes[name], Example(student, marked, answer, name != blamed)
            code, label = key = identity(question, name)
            if (tally := tallies.get(key)) is None:
                where = f" ({literal(question.source.replace('_', ' '))})" if question.is_own else ""
                label = _(label) if code in IN_COMMON else label
                tally = tallies[key] = Tally(code, label + where, mistake, example, could=could[key])
            if answer.slips == answer.made:
                if not tally.certain or (tally.example.paired and not example.paired):
                    tally.mistake, tally.example = mistake, example
                tally.certain.add(student)
            tally.students.add(student)
            tally.could.add(student)  # a second slip is not among its question's own
            tally.wordings[question.mistakes[blamed]].add(marked.item)
    return sorted(tallies.values(), key=lambda tally: (-len(tally.students), -tally.rate, tally.code))


def _could_have_made(attempts: Sequence[StudentWork]) -> dict[tuple[str, str], set[str]]:
    """The students, by mistake. Versions of a question mostly show the same ones, so each list is gone through once."""
    alike: dict[tuple[str, ...], tuple[Question, set[str]]] = {}
    could: dict[tuple[str, str], set[str]] = defaultdict(set)
    for student, marked in attempts:
        question = marked.question
        alike.setdefault((question.family, question.source, *_detectable(marked)), (question, set()))[1].add(student)
    for (_family, _source, *shown), (question, students) in alike.items():
        for name in (each for one in shown for each in counted_as(question, one)):
            could[identity(question, name)] |= students
    return could


def _made(marked: Marked) -> Iterator[tuple[Answer, str, str]]:
    """An answer, the mistake that its feedback names, and one that it counts towards."""
    for answer in marked.answers:
        for slip in answer.made:
            yield from ((answer, slip.mistake, name) for name in counted_as(marked.question, slip.mistake))


def _detectable(marked: Marked) -> list[str]:
    question = marked.question
    if is_hand_marked(question) and not any(answer.remark for answer in marked.answers):
        return []
    if question.options:
        return [option.mistake for option in question.options if option.mistake]
    offered = [option.mistake for task in question.tasks for option in task.options if option.mistake]
    return [*offered, *(slip.mistake for slip in question.slips)]
