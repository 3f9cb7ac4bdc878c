"""Own questions that are the same in every version, apart from the order of their options."""

from collections.abc import Container
from decimal import localcontext
from pathlib import Path

from msgspec.structs import replace
from numpy.random import Generator

from qbank.bank.entries import QuestionEntry, WrongOption
from qbank.bank.own import OTHERWISE_ASKED, OwnQuestion, Reprints
from qbank.bank.prose import checked_text
from qbank.bank.tasks import as_printed, shuffled
from qbank.content.blocks import Paragraph
from qbank.content.language import _
from qbank.core import limits
from qbank.core.errors import QbankError, at
from qbank.core.numbers import ARITHMETIC
from qbank.core.reading import convert
from qbank.families._given import given_problem
from qbank.maths.notation import notation
from qbank.maths.work import Mistake, Work
from qbank.questions.family import Exhausted
from qbank.questions.question import Option, Question
from qbank.questions.spec import Spec


class Fixed(OwnQuestion[Question]):
    """The plan is the whole question."""

    def question(self, plan: Question, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        return self.signed(replace(self.once(plan, taken), options=shuffled(plan.options, rng)))


class FixedProblem(Fixed):
    """A problem as `qbank solve` takes it. Its family words it, works it and supplies the mistakes."""

    form = "fixed problem"
    keys = ("problem", "places", "options")

    def __init__(self, entry: QuestionEntry, file: Path) -> None:
        super().__init__(entry, file)
        self.calculation, self.problem = given_problem(entry.problem, "problem")
        self.family, self.mistakes = self.calculation.name, self.calculation.mistakes
        self.summary = self.summary or self.calculation.summary
        self.offer(*self.calculation.answers)

    def plan(self, spec: Spec, rng: Generator) -> Question:
        asked = replace(self.settled(spec), answer=self.kind(spec))
        with at(f"question '{self.name}'"):
            try:
                posed = self._posed(asked, rng)
            except Exhausted:
                if spec.answer or self.entry.answer:
                    raise
                # Nobody asked for a choice. A number question has parts and places of its own.
                with at("too few mistakes give different options, so it asks for numbers"):
                    posed = self._posed(replace(asked, answer="number"), rng)
        solution = replace(posed.solution, cue=self.cue or posed.solution.cue)
        solution = replace(solution, model_answer=(*solution.model_answer, *self.explanation))
        caution = () if self._survives_rounding(posed, asked) else (Paragraph(_("Do not round until the last step.")),)
        stem = (*self.text, *self.image, *posed.stem, *caution)
        return replace(posed, stem=stem, plain_ask=posed.plain_ask and not caution, solution=solution)

    def asked_again(self, old: Question, plan: Question, spec: Spec) -> Question:
        """Its key is its family's, so only the instructor's words can be corrected."""
        own = (*self.text, *self.image)
        same_text = old.stem[: len(own)] == own and len(old.stem) == len(plan.stem)  # a family's words may be newer
        if not same_text or (old.fingerprint, old.kind) != (plan.fingerprint, plan.kind):
            raise Reprints(OTHERWISE_ASKED)
        solution = replace(old.solution, cue=plan.solution.cue, model_answer=plan.solution.model_answer)
        return replace(old, solution=solution)

    def _posed(self, spec: Spec, rng: Generator) -> Question:
        problem = self.calculation.under(spec.conventions, self.problem)
        return self.calculation.pose(problem, replace(spec, places=self.calculation.places_for(problem, spec)), rng)

    def _survives_rounding(self, posed: Question, spec: Spec) -> bool:
        """Whether rounding every step still earns the mark. A drawn problem that fails this is redrawn."""
        student = Work(notation(spec.conventions), places=posed.places)
        try:
            with localcontext(ARITHMETIC):
                self.calculation.solve(self.calculation.problem_of(posed), student)
        except ArithmeticError:
            return False
        return all(
            part.accepts(student.values[part.name], posed.answer[part.name], posed.places) for part in posed.parts
        )


class InWords(Fixed):
    """A choice if it has wrong options, and otherwise a written question."""

    form = "fixed"
    keys = ("right", "wrong")

    def __init__(self, entry: QuestionEntry, file: Path) -> None:
        super().__init__(entry, file)
        if not self.text:
            raise QbankError("give the question as 'text', or give a 'problem'.")
        with at("right"):
            self.right = checked_text(entry.right)
        if not self.right and (entry.wrong or not self.explanation):
            raise QbankError("give the right answer as 'right'.")
        limits.within("the number of wrong options", len(entry.wrong), 0, limits.OPTIONS - 1)
        self.options, self.mistakes = [Option("", {}, None, self.right)], ()
        for number, typed in enumerate(entry.wrong, 1):
            with at(f"wrong {number}"):
                self._add(
                    f"wrong_{number}", convert(typed if isinstance(typed, dict) else {"text": typed}, WrongOption)
                )
        self.offer(*(("choice", "written") if entry.wrong else ("written",)))

    def _add(self, name: str, wrong: WrongOption) -> None:
        text = checked_text(wrong.text)
        if not text or any(text == option.text for option in self.options):
            raise QbankError("this option is empty, or is the same as another. Change it or leave it out.")
        advice = checked_text(wrong.advice) or _("The right answer is: %(answer)s", answer=self.right)
        self.options.append(Option("", {}, name, text))
        self.mistakes += (Mistake(name, checked_text(wrong.label) or _("chose “%(option)s”", option=text), advice),)

    def plan(self, spec: Spec, rng: Generator) -> Question:
        kind = self.kind(spec)
        return replace(
            self.unchanging(kind, spec.places, self.right or _("See the model answer.")),
            options=tuple(self.options) if kind == "choice" else (),
            mistakes={mistake.name: mistake for mistake in self.mistakes},
        )

    def asked_again(self, old: Question, plan: Question, spec: Spec) -> Question:
        return self.signed(replace(plan, options=as_printed(plan.options, old.options)))
