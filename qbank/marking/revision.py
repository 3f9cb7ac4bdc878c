"""Fresh questions on the slips in a script."""

from dataclasses import dataclass

from qbank.exams.record import Record
from qbank.exams.showing import question_showing
from qbank.families import solver_of
from qbank.marking.scripts import Script
from qbank.maths.work import Mistake
from qbank.questions.question import Question
from qbank.questions.spec import Spec

FEW_SLIPS = 3  # up to this many get two questions each; more get one each
DRAWS = 6  # for each slip, since other numbers may come to the same answer


@dataclass(frozen=True)
class Practice:
    mistake: Mistake
    questions: tuple[Question, ...]


def practice_for(script: Script, record: Record, on_the_exam: frozenset[str]) -> list[Practice]:
    """Questions like the ones where the slips were made, with numbers that are on nobody's paper and new answers."""
    slips: dict[Mistake, Question] = {}
    for marked in script.marked:
        for answer in marked.answers:
            if answer.slips:
                slips.setdefault(marked.question.mistakes[answer.slips[0].mistake], marked.question)
    taken, practice = set(on_the_exam), []
    answers = [marked.question.answer for marked in script.marked]  # the feedback prints each of these
    for mistake, missed in slips.items():
        spec, questions = _like(missed, record), list[Question]()
        for draw in range(DRAWS):
            slot = (script.student.id, mistake.name, draw)
            if not (question := question_showing(missed.family, mistake.name, spec, taken, record.seed, *slot)):
                break
            # A mistake with only a few possible answers still gets a question.
            if not question.answer or question.answer not in answers or (draw == DRAWS - 1 and not questions):
                questions.append(question)
                answers.append(question.answer)
            if len(questions) == (2 if len(slips) <= FEW_SLIPS else 1):
                break
        if questions:
            practice.append(Practice(mistake, tuple(questions)))
    return practice


def _like(question: Question, record: Record) -> Spec:
    """The same level and activations. A number is asked for, since options would show the way."""
    solver = None if question.source == question.family else solver_of(question)
    return Spec(
        difficulty=question.difficulty,
        answer="number" if question.parts else None,
        places=question.places,
        settings=solver.settings_like(question) if solver else {},
        conventions=record.conventions,
    )
