"""Own questions in parts that share a setup. A lone select-all or true-or-false question is a setup with one part."""

from collections import defaultdict
from collections.abc import Callable, Container
from copy import copy
from decimal import Decimal
from functools import partial
from math import gcd
from pathlib import Path
from string import ascii_lowercase

from msgspec import UNSET
from msgspec.structs import replace
from numpy.random import Generator, default_rng

from qbank.bank.entries import PartEntry, QuestionEntry
from qbank.bank.own import OwnQuestion, Reprints
from qbank.bank.parametrised import MOST_PARTS, WORKED_OPTIONS, Parametrised
from qbank.bank.prose import Prose, checked_blocks
from qbank.bank.recipe import Recipe
from qbank.bank.tasks import OwnTask, as_printed, kind_of
from qbank.bank.variables import placeholders
from qbank.content.blocks import Paragraph
from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError, at, unknown
from qbank.core.numbers import ONE, plain
from qbank.questions.answers import key_words
from qbank.questions.family import Exhausted
from qbank.questions.fields import fields_of
from qbank.questions.question import AnswerKind, Question, Task, answer_text
from qbank.questions.spec import Spec
from qbank.questions.write_up import request

DRAWS = 30  # of a problem, for one whose choices all have enough options that differ
_LONE_KEYS = ("right", "wrong", "true", "false")


def has_tasks(entry: QuestionEntry) -> bool:
    return bool(entry.part) or kind_of(_lone_part(entry)) in ("select_all", "true_false")


def _lone_part(entry: QuestionEntry) -> PartEntry:
    true, false = entry.true or (), entry.false or ()
    return PartEntry(
        answer=entry.answer, right=entry.right, wrong=entry.wrong, true=true, false=false, rule=entry.rule or None
    )


class InParts(OwnQuestion[None]):
    def __init__(self, entry: QuestionEntry, file: Path) -> None:
        parts = entry.part or (_lone_part(entry),)
        self.form = "several-part" if entry.part else kind_of(parts[0]).replace("_", "-")
        calculated = tuple(key for key in Parametrised.keys if key != "find") if entry.step or entry.variables else ()
        self.keys = (*calculated, "rule", *(("part",) if entry.part else _LONE_KEYS))
        limits.within("the number of [[question.part]] tables", len(parts), 1, MOST_PARTS)
        self.tasks: list[OwnTask] = []
        if entry.part:
            for letter, part in zip(ascii_lowercase, parts, strict=False):
                with at(f"part ({letter})"):
                    if not (part.text.strip() or part.find):
                        raise QbankError("say what it asks, as 'text'.")
                    self.tasks.append(
                        OwnTask(part, letter * (len(parts) > 1), entry.variables, entry.rule or "balanced")
                    )
            entry = _with_total(entry)
        else:
            self.tasks.append(OwnTask(parts[0], "", entry.variables, "balanced"))
        if not entry.text.strip():
            raise QbankError(f"give {'the setup that the parts share' if entry.part else 'the question'} as 'text'.")

        self.calculation = self._calculation(entry, file) if calculated else None
        if not self.calculation and any(task.find for task in self.tasks):
            raise QbankError("'find' names a step, and there is none. Add [[question.step]] tables.")
        super().__init__(entry, file)
        self.fixed = self.calculation is None
        self.mistakes = (
            *(self.calculation.mistakes if self.calculation else ()),
            *(mistake for task in self.tasks for mistake in task.mistakes),
        )
        names = [mistake.name for mistake in self.mistakes]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise QbankError(f"qbank names an option's mistake '{twice}'. Rename your mistake of that name.")
        kinds = {task.kind for task in self.tasks}
        self.answers = ("number" if "number" in kinds else "written" if kinds == {"written"} else "choice",)

    def _calculation(self, entry: QuestionEntry, file: Path) -> Parametrised:
        """The setup's numbers and steps, as a question that asks for every step that a part finds."""
        found, steps = [task.find for task in self.tasks if task.find], [step.name.strip() for step in entry.step]
        for task in self.tasks:
            if task.find and task.find not in steps and steps:
                raise QbankError(f"part ({task.letter or 'a'}): find: {unknown('step', task.find, steps)}")
        if steps and found != [name for name in steps if name in found]:
            raise QbankError("the parts must find different steps, in the order of the steps. Reorder them.")
        alone = replace(entry, answer=None, find=tuple(found), right="", wrong=())
        calculation = Parametrised(replace(alone, part=UNSET, true=UNSET, false=UNSET, rule=UNSET), file)
        shown = (text for task in self.tasks for text in task.shown)
        told = (text for task in self.tasks for text in (task.entry.solution, task.final))
        calculation.sort_variables([entry.text, *shown], [entry.solution, *told])
        late = self._shown_late(calculation.recipe) - placeholders(entry.text, entry.variables)
        calculation.listed = [name for name in calculation.recipe.variables if name in {*calculation.listed, *late}]
        return calculation

    def _shown_late(self, recipe: Recipe) -> set[str]:
        """The variables that a part needs before any part's text shows them. Online, it has no later part to read."""
        shown, offered, missed, unoffered = set[str](), set[str](), set[str](), set[str]()
        for task in self.tasks:
            shown |= placeholders(task.entry.text, recipe.variables)
            offered.update(*(placeholders(text, recipe.variables) for text in task.shown))
            missed |= recipe.needed_for(task.find) - shown
            unoffered |= recipe.needed_for(task.find) - offered
        # One that only an option shows may be that part's answer, unless there is no way to work it out.
        return (missed & shown) | (unoffered - recipe.linked())

    def blocks(self, text: str) -> tuple[Prose, ...]:
        return self.calculation.blocks(text) if self.calculation else checked_blocks(text)

    def kind(self, spec: Spec) -> AnswerKind:
        """Each part has its own kind, whatever the section asks of its other questions."""
        return super().kind(replace(spec, answer=None))

    def plan(self, spec: Spec, rng: Generator) -> None:
        self.kind(spec)

    def question(self, plan: None, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        failure = ""
        for _draw in range(DRAWS):
            setup = self._setup(spec, rng, taken)
            try:
                offer = partial(self._with_options, setup, spec, rng)
                return self._joined(setup, [self._task(task, setup, rng, offer) for task in self.tasks])
            except Exhausted as error:
                failure = str(error)
        raise QbankError(f"{self.file}: {self.name}: {failure}")

    def asked_again(self, old: Question, plan: None, spec: Spec) -> Question:
        setup = self.unchanging("written", old.places)
        if self.calculation:
            setup = _without_request(self.calculation.on_the_numbers_of(old, replace(spec, answer="number")))
        printed = defaultdict(tuple, {task.letter: task.options for task in old.tasks})

        def kept(task: Task, step: str) -> Task:
            options = printed[task.letter]
            answers = {None: setup.answer} | {slip.mistake: slip.values for slip in setup.slips}
            if not options or any(each.values != {step: answers.get(each.mistake, {}).get(step)} for each in options):
                raise Reprints(WORKED_OPTIONS)
            return replace(task, options=options)

        try:
            tasks = [self._task(task, setup, default_rng(0), kept) for task in self.tasks]
        except Exhausted:
            raise Reprints("two of its options would be the same") from None
        return self._joined(
            setup, [replace(each, options=as_printed(each.options, printed[each.letter])) for each in tasks]
        )

    def _setup(self, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        if self.calculation:
            shows = spec.shows if any(each.name == spec.shows for each in self.calculation.mistakes) else None
            drawn = self.calculation.question(None, replace(spec, answer="number", shows=shows), rng, taken)
            return _without_request(drawn)
        return self.once(self.unchanging("written", spec.places), taken)

    def _task(self, own: OwnTask, setup: Question, rng: Generator, offer: Callable[[Task, str], Task]) -> Task:
        """`offer` gives a choice the options that come from a step."""
        task = own.task(self.calculation.problem_of(setup).values if self.calculation else {}, rng)
        if len({option.text for option in task.options}) < len(task.options):
            raise Exhausted("two options of a part come to the same. Change them, or add a condition.")
        if not own.find:
            return task
        place, part = next((at, each) for at, each in enumerate(setup.parts) if each.name == own.find)
        rounds = setup.says_to_round and not part.whole and own.kind != "choice"
        ask = request(part.named, setup.places if rounds else None, " " if task.text else "").strip()
        text = task.text
        if text and isinstance(text[-1], Paragraph):
            text = (*text[:-1], replace(text[-1], text=f"{text[-1].text} {ask}".strip()))
        elif ask:
            text += (Paragraph(ask),)
        steps = (setup.parts[place - 1].step if place else 0, part.step)
        task = replace(task, text=text, steps=steps)
        if own.kind == "choice":
            return offer(task, own.find)
        if own.kind == "written":
            return replace(task, final=answer_text((part,), setup.answer))
        return replace(task, part=own.find)

    def _with_options(self, setup: Question, spec: Spec, rng: Generator, task: Task, step: str) -> Task:
        """From the mistakes, apart from any that would print another part's key."""
        assert self.calculation
        telling = {
            slip.mistake
            for slip in setup.slips
            for part in setup.parts
            if part.name != step and part.matches(slip.values[step], setup.answer[part.name], setup.places)
        }
        chooser = copy(self.calculation)
        chooser.asked, chooser.mistakes = [step], tuple(each for each in chooser.mistakes if each.name not in telling)
        asked = replace(self.settled(spec), answer="choice", places=setup.places, shows=None)
        try:
            choice = chooser.pose(chooser.problem_of(setup), asked, rng)
        except QbankError:
            raise Exhausted(
                f"part ({task.letter or 'a'}): a choice of {asked.options} needs "
                f"{counted(asked.options - 1, 'mistake')} that give {step} clearly different values, none of them "
                "another part's answer. Add mistakes, or ask for fewer options or a number answer."
            ) from None
        options = tuple(replace(each, text=choice.option_text(each)) for each in choice.options)
        return replace(task, options=options)

    def _joined(self, setup: Question, tasks: list[Task]) -> Question:
        """Only what is answered with numbers stays among the setup's own parts and slips."""
        unit = gcd(*(task.share for task in tasks))
        tasks = [replace(task, share=task.share // unit) for task in tasks]
        shares = {task.part: task.share for task in tasks}
        parts = tuple(replace(part, share=shares[part.name]) for part in setup.parts if part.name in shares)
        slips = tuple(
            slip
            for slip in setup.slips
            if not all(part.accepts(slip.values[part.name], setup.answer[part.name], setup.places) for part in parts)
        )
        named = {slip.mistake for slip in slips} | {option.mistake for task in tasks for option in task.options}
        mistakes = {each.name: setup.mistakes.get(each.name, each) for each in self.mistakes if each.name in named}
        kind = tasks[0].kind if not tasks[1:] and tasks[0].kind in ("select_all", "true_false") else "parts"
        question = replace(setup, kind=kind, parts=parts, slips=slips, tasks=tuple(tasks), mistakes=mistakes)
        final = "\n".join(f"{field.label} {key_words(question, field)}".lstrip() for field in fields_of(question))
        return self.signed(replace(question, solution=replace(setup.solution, find="", final=final)))


def _without_request(setup: Question) -> Question:
    return replace(setup, stem=setup.stem[:-1], plain_ask=False)


def _with_total(entry: QuestionEntry) -> QuestionEntry:
    total = sum((part.points for part in entry.part or ()), Decimal())
    if entry.answer:
        raise QbankError("each part has its own 'answer'. Leave out the question's.")
    if entry.points not in (ONE, total):
        raise QbankError(f"the parts' points add up to {plain(total)}, not {plain(entry.points)}. Leave the total out.")
    return replace(entry, points=total)
