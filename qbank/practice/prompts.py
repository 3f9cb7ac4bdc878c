"""A question as the things that a tutor asks in turn, each with its hints. The terminal and the page share them."""

from dataclasses import dataclass

from msgspec.structs import replace

from qbank.core.numbers import Vector
from qbank.marking.verdict import Verdict, judge
from qbank.questions.fields import AnswerField, fields_of, part_fields
from qbank.questions.question import Option, Part, Question, Slip, answer_text

TRIES = 2


@dataclass(frozen=True)
class Hint:
    step: int  # of the solution, from 1; or 0 for the memory cue
    worked: bool = True  # otherwise only what to do


@dataclass(frozen=True)
class Prompt:
    question: Question
    field: AnswerField
    steps: range  # of the solution, that lead to its answer

    @property
    def part(self) -> Part | None:
        """None for a choice among the question's options."""
        return self.field.part

    @property
    def hints(self) -> list[Hint]:
        """The last step holds the answer, so the student is first told only what it is."""
        if not self.steps:
            return [Hint(0)] if self.question.solution.cue else []
        return [*map(Hint, self.steps[:-1]), Hint(self.steps[-1], worked=False), Hint(self.steps[-1])]

    @property
    def answer(self) -> str:
        """A sentence that gives it away."""
        if self.part is not None:
            which = "One" if self.part.conditions else "The"
            return f"{which} answer is {answer_text((self.part,), self.question.answer)}."
        key = next(option for option in self.question.options if option.mistake is None)
        return f"The answer is ({key.label}) {self.question.option_text(key)}"

    def judge(self, part: Part, values: Vector) -> Verdict:
        """Earlier parts are settled by now, so a mistake that spoils them is named only if no other fits."""
        verdict = judge(self.question, part, values)
        return replace(verdict, slips=tuple(filter(self.is_new, verdict.slips)) or verdict.slips)

    def judge_option(self, option: Option) -> Verdict:
        return Verdict(False, (Slip(option.mistake, option.values, 0),)) if option.mistake else Verdict(True)

    def is_new(self, slip: Slip) -> bool:
        """Whether the slip leaves every earlier part right."""
        question = self.question
        earlier = question.parts[: question.parts.index(self.part)] if self.part else ()
        return all(
            part.accepts(slip.values[part.name], question.answer[part.name], question.places) for part in earlier
        )


def prompts(question: Question) -> list[Prompt]:
    steps = len(question.solution.steps)
    if question.options:
        return [Prompt(question, fields_of(question)[0], range(1, steps + 1))]
    asked, done = [], 0
    for part, field in zip(question.parts, part_fields(question), strict=True):
        last = part.step or steps
        # One step can complete several parts.
        asked.append(Prompt(question, field, range(max(1, min(done + 1, last)), last + 1)))
        done = max(done, last)
    return asked
