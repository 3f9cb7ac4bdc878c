"""A parametrised question is a `Calculation` whose solver is read from a file, so it keeps the same promises."""

import re
from collections.abc import Container, Iterable, Sequence
from decimal import Decimal, localcontext
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from numpy.random import Generator

from qbank.bank.entries import MistakeEntry, QuestionEntry, checked_name
from qbank.bank.formulas import Formula
from qbank.bank.functions import settled
from qbank.bank.own import OTHERWISE_ASKED, OwnQuestion, Reprints
from qbank.bank.prose import Prose, checked_blocks, checked_text
from qbank.bank.recipe import EFFORT, Drawn, Effort, Recipe
from qbank.bank.shapes import Given, Quantity, as_given, as_quantity, described
from qbank.bank.tex import checked_maths
from qbank.bank.variables import PLACEHOLDER, filled, given_tex, placeholders, usual_symbol
from qbank.content.blocks import Equations
from qbank.content.language import _
from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError, at, unknown
from qbank.core.numbers import ARITHMETIC, decimals, rounded
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Values, Work
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import Exhausted, RanOut, Unsuited
from qbank.questions.question import AnswerKind, Part, Question
from qbank.questions.spec import Spec

MOST_MISTAKES = 20
MOST_PARTS = 8
NEAR_KEY = Decimal("0.05")  # of a corrected key's largest entry
WORKED_OPTIONS = "its options were worked out from steps or mistakes that have been changed or renamed"

_COMPOUND = re.compile(r"frac|\\top|\\partial|\\nabla| [-+] |^[A-Za-z]{2}")


class Parametrised(OwnQuestion[Effort | None], Calculation[Effort | None, Drawn]):
    form = "parametrised"
    keys = ("variables", "symbols", "conditions", "step", "find", "mistake", "places", "options")
    fixed = False
    problem_type = Drawn
    names_near_misses = True  # the instructor listed each one

    def __init__(self, entry: QuestionEntry, file: Path) -> None:
        self.recipe = recipe = Recipe(entry)
        super().__init__(entry, file)
        if not self.text:
            raise QbankError("give the question as 'text'.")
        self.symbols = {name: usual_symbol(name) for name in recipe.names}
        self.steps = dict(zip(recipe.steps, entry.step, strict=True))
        with at("symbols"):
            for name, tex in entry.symbols.items():
                self.symbols[_one_of(name, "variable or step", recipe.names)] = checked_maths(tex.strip("$ "))
        self.titles, self.words = dict[str, str](), dict[str, str]()
        for number, (name, step) in enumerate(self.steps.items(), 1):
            with at(f"step {number}"):
                self.titles[name] = _unchanging(step.title) or _(
                    "Work out %(symbol)s.", symbol=f"${self.symbols[name]}$"
                )
                self.words[name] = _unchanging(step.words) or _usual_words(len(recipe.shapes[name]))
        self.formulas = tuple(f"{self.symbols[name]} = {step.tex(self.symbols)}" for name, step in recipe.steps.items())
        with at("find"):
            self.asked = self._asked(entry.find)

        limits.within("the number of mistakes", len(entry.mistake), 0, MOST_MISTAKES)
        self.slips: dict[str, list[tuple[Mistake, Formula]]] = {name: [] for name in self.steps}
        for number, mistake in enumerate(entry.mistake, 1):
            with at(f"mistake {number}"):
                self._add(mistake)
        self.sort_variables([entry.text], [entry.solution])
        self.offer("number", "written", "choice")
        self.kind(Spec())

    def blocks(self, text: str) -> tuple[Prose, ...]:
        """With dots for the numbers, which is enough to check the text and to list it."""
        placeholders(text, self.recipe.variables)
        return checked_blocks(PLACEHOLDER.sub("…", text))

    def _asked(self, find: tuple[str, ...]) -> list[str]:
        *_, last = self.steps
        named = {_one_of(name.strip(), "step", list(self.steps)) for name in find} or {last}
        limits.within("the number of parts", len(named), 1, MOST_PARTS)
        if last not in named:
            raise QbankError(f"the last step, {last}, is not asked for. Add it, or take that step out.")
        return [name for name in self.steps if name in named]

    def _add(self, typed: MistakeEntry) -> None:
        name = checked_name(typed.name)
        if bool(typed.steps) == bool(typed.formula) or (typed.steps and typed.step):
            raise QbankError("give either a 'formula' for one 'step', or 'steps' with a formula for each of several.")
        formulas = dict(self._wrong(*each) for each in (typed.steps or {typed.step: typed.formula}).items())
        if any(name == each.name for each in self.mistakes):
            raise QbankError(f"two mistakes are named '{name}'. Rename one.")
        label = _unchanging(typed.label) or name.replace("_", " ")
        right = next(formula for step, formula in zip(self.steps, self.formulas, strict=True) if step in formulas)
        advice = _unchanging(typed.advice) or _(
            "The slip: %(slip)s. The step is %(step)s.", slip=label, step=f"${right}$"
        )
        self.mistakes += (mistake := Mistake(name, label, advice),)
        for step, formula in formulas.items():
            self.slips[step].append((mistake, formula))

    def _wrong(self, typed: str, text: str) -> tuple[str, Formula]:
        """A step, and a mistake's formula for it."""
        step, shapes = _one_of(typed.strip() or self.asked[-1], "step", list(self.steps)), self.recipe.shapes
        formula = Formula(text, self.recipe.names[: self.recipe.names.index(step) + 1], shapes=shapes)
        if formula.shape != shapes[step]:
            raise QbankError(
                f"'{formula.text[:60]}' gives {described(formula.shape)}, but {step} is {described(shapes[step])}. "
                "A mistake must keep the shape of its step."
            )
        return step, formula

    def sort_variables(self, question: Iterable[str], solution: Iterable[str]) -> None:
        """Settle, from these texts, which variables a problem keeps and which are listed under the question."""
        variables = self.recipe.variables
        shown, told = (
            {name for text in texts for name in placeholders(text, variables)} for texts in (question, solution)
        )
        needed = {name for step in self.recipe.steps.values() for name in step.names}
        in_mistakes = {name for slips in self.slips.values() for _, formula in slips for name in formula.names}
        helping = {name for each in variables.values() if isinstance(each, Formula) for name in each.names}
        self.kept = [name for name in variables if name not in helping - needed - in_mistakes - shown - told]
        # One that no step needs, and that follows from others or they from it, may well be the answer.
        hidden = self.recipe.linked() - needed
        self.listed = [name for name in variables if name not in hidden | shown]

    def kind(self, spec: Spec) -> AnswerKind:
        kind, options = super().kind(spec), self.settled(spec).options
        if kind == "choice" and len(self.mistakes) < options - 1:
            raise Unsuited(
                f"a choice of {options} needs {counted(options - 1, 'mistake')}, and '{self.name}' has "
                f"{len(self.mistakes)}. Add mistakes, or ask for fewer options or a number answer."
            )
        return kind

    def plan(self, spec: Spec, rng: Generator) -> None:
        self.kind(spec)

    def question(self, plan: Effort | None, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        try:
            return self.signed(super().question(Effort(), self.settled(spec), rng, taken))
        except RanOut:
            raise
        except Exhausted as error:
            raise QbankError(f"{self.file}: {error}") from None  # there is no other plan to try

    def asked_again(self, old: Question, plan: Effort | None, spec: Spec) -> Question:
        if self.kind(spec) != old.kind:
            raise Reprints(OTHERWISE_ASKED)
        new = self.on_the_numbers_of(old, spec, [option.mistake for option in old.options])
        if new.options != old.options:
            raise Reprints(WORKED_OPTIONS)
        return new

    def on_the_numbers_of(self, old: Question, spec: Spec, offered: Sequence[str | None] = ()) -> Question:
        """A problem that cannot be drawn again, so rounding each step is accepted where it misses the key."""
        recorded = self.problem_of(old).values if old.data and old.is_own else {}
        values = {name: as_quantity(value) for name, value in recorded.items()}
        if any(name not in values or _shape(values[name]) != self.recipe.shapes[name] for name in self.kept):
            raise Reprints("it has a variable that the paper did not")
        with localcontext(ARITHMETIC):
            if self.places(None, spec := self.settled(spec)) > old.places:
                raise Reprints(f"it needs more than the {counted(old.places, 'decimal place')} that the paper had")
            try:
                problem = self._problem(
                    {name: as_given(each) for name, each in self.recipe.worked_again(values).items()}
                )
                solved = self._solved(problem, spec := replace(spec, places=old.places))
                solved.find_slips(self.mistakes, in_pairs=False)
                if not set(offered) <= {None, *solved.unrounded}:
                    raise Reprints(WORKED_OPTIONS)
                new = self._written_up(solved, spec, offered)
            except (ArithmeticError, QbankError, Redraw):
                raise Reprints("a formula cannot be worked on that paper's numbers") from None
            by_hand = [each for guard in range(3) if (each := solved.rounded_by_hand(guard))]
        if any(decimals(value) for part in new.parts if part.whole for value in new.answer[part.name]):
            raise Reprints("its new key is not the whole number that the paper asked for")
        parts = new.parts if offered else tuple(_accepting(part, new, by_hand) for part in new.parts)
        return self.signed(replace(new, parts=parts))

    def precision(self, plan: Effort | None, spec: Spec) -> tuple[int, bool]:
        return super().precision(Effort(EFFORT // 4), spec)

    def draw(self, plan: Effort | None, rng: Generator) -> Drawn:
        effort = plan or Effort()
        values = self.recipe.draw(effort, rng)
        effort.left -= (2 + len(self.mistakes)) * sum(step.cost for step in self.recipe.steps.values())
        effort.left -= sum(formula.cost for slips in self.slips.values() for _, formula in slips)
        return self._problem({name: as_given(values[name]) for name in self.kept})

    def _problem(self, values: dict[str, Given]) -> Drawn:
        return Drawn(values, {name: formula.text for name, formula in self.recipe.steps.items()})

    def stored(self, problem: Drawn) -> dict[str, Any]:
        """Marking needs to know which numbers are not this paper's own. They are no part of the fingerprint."""
        shared = [name for name in self.recipe.shared if name in problem.values]
        return {"data": super().stored(problem)["data"] | ({"shared": shared} if shared else {})}

    def solve(self, problem: Drawn, work: Work) -> None:
        values = _given_to(work, problem)
        for name, formula in self.recipe.steps.items():
            work.step(self.titles[name])
            value = formula.value(values, work.writing)
            for mistake, wrong in self.slips[name]:
                if work.slips(mistake):
                    value = wrong.value({**values, name: value})
            values[name] = _result(work, name, self.symbols[name], value)
            # The last is set out as the answer.
            if not isinstance(kept := values[name], Decimal) and kept.ndim == 2 and name != self.asked[-1]:
                work.display(self.symbols[name], kept)

    def parts(self, problem: Drawn, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        asked = self.asked[-1:] if kind == "choice" else self.asked
        columns = {name: shape[1] if shape[1:] else 0 for name, shape in self.recipe.shapes.items()}
        return tuple(
            Part(name, self.symbols[name], self.words[name], self.steps[name].whole, columns=columns[name])
            for name in asked
        )

    def vet(self, problem: Drawn, values: Values, places: int) -> None:
        meant = {name for condition in self.recipe.conditions if condition.equates for name in condition.names}
        for name, formula in self.recipe.steps.items():
            # Some entries may be 0, as behind a mask, but not all of them.
            if not any(map(settled, values[name])) and (formula.shape or not formula.flat) and name not in meant:
                raise Redraw(f"the step {name} comes to 0, which hides the work")
            if name in self.asked and any(settled(each) and not rounded(each, limits.PLACES) for each in values[name]):
                raise Redraw(f"{name} rounds to 0")

    def believable(self, problem: Drawn, values: Values) -> bool:
        for name, value in ((step, entry) for step, entries in values.items() for entry in entries):
            low, high = self.steps[name].range or (value, value)
            if not low <= value <= high or (self.steps[name].whole and value != value.to_integral_value()):
                return False
        return True

    def wording(self, problem: Drawn, values: Values, notation: Notation) -> Wording:
        text, explanation = (
            checked_blocks(filled(each, problem.values)) for each in (self.entry.text, self.entry.solution)
        )
        unsaid = tuple(f"{self.symbols[name]} = {given_tex(problem.values[name])}" for name in self.listed)
        given = (*text, *[Equations(unsaid)] * bool(unsaid))
        return Wording((*given, *self.image), given, (*explanation, Equations(self.formulas)), self.cue)


def solve_recorded(problem: Drawn, work: Work) -> None:
    """The steps as the record has them, which needs no question file."""
    values = _given_to(work, problem)
    for name, text in problem.steps.items():
        shapes = {known: _shape(value) for known, value in values.items()}
        values[name] = _result(work, name, name, Formula(text, values, shapes=shapes).value(values))


def _accepting(part: Part, question: Question, by_hand: Sequence[Values]) -> Part:
    """With these answers right too, where they are near the key and no listed mistake gives them."""
    key, places = question.answer[part.name], question.places
    known, room = (key, *(slip.values[part.name] for slip in question.slips)), NEAR_KEY * max(map(abs, key))
    answers = dict.fromkeys(each[part.name] for each in by_hand if not part.whole)
    near = (each for each in answers if all(abs(value - true) <= room for value, true in zip(each, key, strict=True)))
    return replace(
        part, by_hand=tuple(one for one in near if not any(part.matches(one, each, places) for each in known))
    )


def _shape(value: Quantity) -> tuple[int, ...]:
    return () if isinstance(value, Decimal) else value.shape


def _given_to(work: Work, problem: Drawn) -> dict[str, Quantity]:
    quantities = ((name, as_quantity(value)) for name, value in problem.values.items())
    return {name: work.number(each) if isinstance(each, Decimal) else work.array(each) for name, each in quantities}


def _result(work: Work, name: str, symbol: str, value: Quantity) -> Quantity:
    if isinstance(value, Decimal):
        return work.result(name, work.let(symbol, value))
    # Indices on a symbol such as QK^T or a fraction would seem to belong to its last letter.
    return work.result(name, work.let(lambda: f"({symbol})_{{#}}" if _COMPOUND.search(symbol) else symbol, value))


def _usual_words(dimensions: int) -> str:
    return (_("the value of"), _("the vector"), _("the matrix"))[dimensions]


def _one_of(name: str, kind: str, known: list[str]) -> str:
    if name not in known:
        raise unknown(kind, name, known)
    return name


def _unchanging(text: str) -> str:
    if PLACEHOLDER.search(text):
        raise QbankError("only 'text' and 'solution' can show a variable. Use its symbol here.")
    return checked_text(text)
