"""What can be practised: each family is a topic, and so are an instructor's own questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.errors import QbankError
from qbank.papers.practice import question_showing
from qbank.papers.sheet import chosen_families, draw_question
from qbank.papers.streams import stream
from qbank.questions.family import Exhausted, Family, RanOut, Unsuited
from qbank.questions.question import DIFFICULTIES, AnswerKind, Difficulty, Question
from qbank.questions.spec import Spec

OWN = "course"  # the topic of the instructor's own questions
MARKABLE: tuple[AnswerKind, ...] = ("number", "choice")  # typing a number is the better practice


@dataclass(frozen=True)
class Topic:
    name: str
    summary: str
    spec: Spec
    families: dict[Difficulty, Sequence[Family[Any]]]  # at each level that is on offer

    def levels_near(self, level: Difficulty) -> list[Difficulty]:
        return sorted(self.families, key=lambda each: abs(DIFFICULTIES.index(each) - DIFFICULTIES.index(level)))

    def draw(self, level: Difficulty, taken: set[str], seed: int, *slot: str | int) -> Question:
        """A question at this level that is not taken. It is added to those taken."""
        families, failure = self.families[level], QbankError()
        order = stream(seed, *slot).permutation(len(families)) if len(families) > 1 else [0]
        for family in (families[index] for index in order):
            try:
                return draw_question(family, self._spec(family, level), taken, seed, *slot)
            except (Exhausted, Unsuited) as error:
                failure = failure if isinstance(failure, RanOut) else error
        raise failure

    def knows(self, mistake: str) -> bool:
        return any(_knows(family, mistake) for families in self.families.values() for family in families)

    def showing(self, mistake: str, level: Difficulty, taken: set[str], seed: int, *slot: str | int) -> Question | None:
        """A question in which the mistake would show, at this level if it can."""
        offered = ((near, family) for near in self.levels_near(level) for family in self.families[near])
        for near, family in offered:
            if _knows(family, mistake):
                question = question_showing(family, mistake, self._spec(family, near), taken, seed, *slot)
                return question if question and question.difficulty in self.families else None
        return None

    def _spec(self, family: Family[Any], level: Difficulty) -> Spec:
        return replace(self.spec, difficulty=level, answer=_answer(family, self.spec))


def chosen_topics(names: Sequence[str], spec: Spec, bank: str | Path | Sequence[str | Path] = ()) -> list[Topic]:
    """The named families and the bank's questions or, with neither, the forward pass."""
    if spec.answer == "written":
        raise QbankError("a written answer cannot be marked at once. Use --answer number or choice.")
    levels = (spec.difficulty,) if spec.difficulty else DIFFICULTIES
    topics = []
    for family in chosen_families(names, spec) if names or not bank else ():
        if _answer(family, spec) is None:
            raise QbankError(f"{family.name} questions take written answers only, which cannot be marked at once.")
        family.kind(replace(spec, answer=_answer(family, spec)))  # refuses a variant that it lacks
        topics.append(Topic(family.name, family.summary, spec, dict.fromkeys(levels, (family,))))
    return [*topics, _own_topic([bank] if isinstance(bank, str | Path) else bank, spec)] if bank else topics


def _own_topic(paths: Sequence[str | Path], spec: Spec) -> Topic:
    from qbank.bank import load_bank

    families: dict[Difficulty, list[Family[Any]]] = {}
    for question in load_bank(paths).select(difficulty=spec.difficulty):
        if _answer(question, spec):
            families.setdefault(question.difficulty, []).append(question)
    if not families:
        raise QbankError("every question in the bank takes a written answer, which cannot be marked at once.")
    return Topic(OWN, "questions from your instructor", replace(spec, variant=()), dict(families))


def _answer(family: Family[Any], spec: Spec) -> AnswerKind | None:
    return next((kind for kind in (spec.answer, *MARKABLE) if kind in family.answers), None)


def _knows(family: Family[Any], mistake: str) -> bool:
    return any(each.name == mistake for each in family.mistakes)
