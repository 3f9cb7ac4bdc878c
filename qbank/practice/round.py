"""One question from its first prompt to its outcome: the tries, the hints and the mistakes made."""

from dataclasses import dataclass

from qbank.content.language import N_, _
from qbank.marking.typed import read_answer, read_option
from qbank.marking.verdict import Verdict, explanation
from qbank.maths.notation import Conventions
from qbank.maths.work import Values
from qbank.practice.history import Outcome
from qbank.practice.prompts import TRIES, Hint, Prompt, prompts
from qbank.questions.question import Question

CARRIED = N_("That follows from your own earlier answer, so the method is right. Do it again from the corrected value.")


@dataclass(frozen=True)
class Reply:
    right: bool
    diagnosis: str = ""
    settled: bool = True  # False if the student is to try again


class Round:
    def __init__(self, question: Question, conventions: Conventions) -> None:
        self.question, self.conventions = question, conventions
        self.waiting = prompts(question)
        self.made: list[str] = []
        self.hints_given = 0  # for the present prompt
        self._tries = 0
        self._answers: Values = {}
        self._helped = self._failed = self._erred = False

    @property
    def prompt(self) -> Prompt:
        return self.waiting[0]

    @property
    def outcome(self) -> Outcome:
        if self._failed or (self.waiting and self._erred):
            return "wrong"
        return "skipped" if self.waiting else "helped" if self._helped or self._erred else "right"

    def hint(self) -> Hint | None:
        hints = self.prompt.hints
        if self.hints_given == len(hints):
            return None
        self._helped = True
        self.hints_given += 1
        return hints[self.hints_given - 1]

    def give_up(self) -> None:
        self._failed = True
        self.waiting.clear()

    def answer(self, typed: str) -> Reply:
        """An answer that cannot be read raises `QbankError`, and costs nothing."""
        verdict, carried = self._verdict(typed)
        self._tries += 1
        self._erred |= not verdict.right
        if verdict.slips and not carried and verdict.slips[0].mistake not in self.made:
            self.made.append(verdict.slips[0].mistake)
        settled = verdict.right or self._tries == TRIES
        if settled:
            self._failed |= not verdict.right
            self._tries = self.hints_given = 0
            self.waiting.pop(0)
        if verdict.right:
            return Reply(True)
        return Reply(False, _(CARRIED) if carried else explanation(self.question, verdict), settled)

    def _verdict(self, typed: str) -> tuple[Verdict, bool]:
        """The verdict, and whether a wrong answer only carries an earlier error forward."""
        prompt, part = self.prompt, self.prompt.part
        if part is None:
            return prompt.judge_option(read_option(typed, self.question)), False
        self._answers[part.name] = values = read_answer(typed, self.question, part)
        verdict = prompt.judge(part, values)
        if verdict.right or not self._failed:
            return verdict, False
        from qbank.marking.carried import credits  # slow to load, and the first question must not wait

        return verdict, credits(self.question, self._answers, self.conventions)[part.name] in ("carried", "unworked")
