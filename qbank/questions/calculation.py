"""A family of calculations. A subclass says how to draw, solve and word a problem; this keeps the promises."""

import sys
from abc import abstractmethod
from collections import Counter, deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import localcontext
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, Generic

import msgspec
from msgspec.structs import replace
from numpy.random import Generator, default_rng

from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ARITHMETIC, all_rounded
from qbank.core.reading import convert
from qbank.maths.notation import Conventions, Notation, notation
from qbank.maths.work import Mistake, Values, Work, declared
from qbank.questions.choice import apart, choose
from qbank.questions.family import Exhausted, Family, PlanT, RanOut, fingerprint
from qbank.questions.question import AnswerKind, Part, Question
from qbank.questions.solved import ProblemT, Solved
from qbank.questions.spec import Spec
from qbank.questions.write_up import Wording, write_up

__all__ = ["Calculation", "Redraw", "Wording"]

ATTEMPTS = 400  # failed draws in a row before giving up
EFFORT = 30_000  # and numbers drawn in them
TRIAL_DRAWS = 7  # from which a plan's places are settled
MOST_LOOKED_AT = 4  # problems, for one whose mistakes are clear of the key
UNCLEAR = 0.07  # the share of its mistakes that need not be
MOST_PARTS = 26  # on a paper, where each has a letter
REPEAT = "every problem that fits has been used"
UNSHOWN = "the mistake %s would not show"


class Redraw(Exception):
    """This draw is not worth doing. The reason is shown if no draw is."""


class Calculation(Family[PlanT], Generic[PlanT, ProblemT]):
    """Its mistakes are those that its file declares or imports, in that order, and then those that it `borrows`."""

    problem_type: type[ProblemT]
    borrows: tuple[Mistake, ...] = ()  # made in shared code that its solver calls
    constants: tuple[str, ...] = ()  # the problem's fields that many papers share, such as a learning rate
    names_near_misses = False  # a mistake is named even if it lands where a wrong last digit would
    problems_weighed = 2  # at least, for a choice. More of them hide the key better, and take longer

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A subclass of a family whose file lists them by hand keeps that list.
        if "mistakes" not in vars(cls) and (module := sys.modules.get(cls.__module__)):
            cls.mistakes = tuple(dict.fromkeys((*declared(vars(module)), *cls.borrows))) or cls.mistakes

    @abstractmethod
    def draw(self, plan: PlanT, rng: Generator) -> ProblemT:
        """Random numbers for the plan. Raise `Redraw` if they are not worth doing."""

    @abstractmethod
    def solve(self, problem: ProblemT, work: Work) -> None:
        """Compute the results on `work`, step by step, with each mistake where it would happen."""

    @abstractmethod
    def parts(self, problem: ProblemT, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        """The results to ask for, in the order that they are computed."""

    @abstractmethod
    def wording(self, problem: ProblemT, values: Values, notation: Notation) -> Wording: ...

    def read(self, data: Mapping[str, Any]) -> ProblemT:
        """The data of a problem file, not yet checked. A plain list stands for a matrix of one row."""
        return convert(data, self.problem_type)

    def checked(self, problem: ProblemT) -> ProblemT:
        """A problem that a user typed, ready to solve. Raise `QbankError` if it makes no sense."""
        return problem

    def under(self, conventions: Conventions, problem: ProblemT) -> ProblemT:
        """A problem that a user typed, with the course's choice for whatever it leaves open."""
        return problem

    def usual(self, spec: Spec) -> Sequence[str]:
        """Among several kinds: its variants to ask when the user names none. One listed twice comes twice as often."""
        return self.variants

    def takes(self, data: Mapping[str, Any]) -> bool:
        """Among several kinds: whether a problem with these keys is its own. The first kind takes what none does."""
        return False

    def solver(self, data: Mapping[str, Any]) -> "Calculation[PlanT, ProblemT]":
        return self

    def settings_like(self, question: Question) -> dict[str, Any]:
        """The settings that give more questions like this one."""
        return {}

    def stored(self, problem: ProblemT) -> dict[str, Any]:
        """The field of a question that holds its problem."""
        return {"data": msgspec.json.decode(msgspec.json.encode(problem))}

    def reported(self, problem: ProblemT, spec: Spec) -> Values:
        """The values that `qbank solve` gives."""
        return self.results(problem, spec)

    def vet(self, problem: ProblemT, values: Values, places: int) -> None:
        """Raise `Redraw` if the true values show that the problem is not worth doing."""

    def believable(self, problem: ProblemT, values: Values) -> bool:
        """False for an answer that a student could rule out on sight, such as a probability of 2."""
        return True

    def size(self, plan: PlanT) -> int:
        """Roughly how many numbers a problem has, if that can be many. A large one gets fewer draws."""
        return 1

    def featured(self, problem: ProblemT) -> Mapping[str, float]:
        """Mistakes to offer as an option even if unbelievable, each with the share of questions that should.

        A share of 0 keeps a mistake out of the options, as for one that is always the same multiple of the key.
        """
        return {}

    def question(self, plan: PlanT, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        reasons = Counter[str]()
        with localcontext(ARITHMETIC):
            exact, spec = self.precision(plan, spec)[1], replace(spec, places=self.places(plan, spec))
            draws = self._sound_draws(plan, spec, rng, taken, reasons, exact)
            if self.kind(spec) == "choice":
                question = self._choice(draws, spec, rng, reasons)
            else:
                question = self._typed(draws, spec, reasons)
        if question is not None:
            return question
        what = f"{spec.level} {self.name} question"
        if REPEAT in reasons:
            raise RanOut(f"there is no other {what} without a repeat. Ask for fewer, or widen the ranges or decimals.")
        raise Exhausted(
            f"no {what} fits: {reasons.most_common(1)[0][0]}. Change the sizes, ranges, decimals or places."
        )

    def places(self, plan: PlanT, spec: Spec) -> int:
        """Those asked for, or more if most of the plan's answers would be too small to mean anything at those."""
        return self.precision(plan, spec)[0]

    def precision(self, plan: PlanT, spec: Spec) -> tuple[int, bool]:
        """From trial draws: the places that they need, and whether all are exact."""
        asked = (plan, spec.places, self.kind(spec))
        known = next((found for each, found in tuple(self._places) if each == asked), None)
        if known is None:
            needed = sorted(islice(self._places_needed(plan, spec), TRIAL_DRAWS)) or [(spec.places, False)]
            known = needed[len(needed) // 2][0], all(exact for _places, exact in needed)
            self._places.appendleft((asked, known))
        return known

    @cached_property
    def _places(self) -> deque[tuple[object, tuple[int, bool]]]:
        return deque(maxlen=64)

    def _places_needed(self, plan: PlanT, spec: Spec) -> Iterator[tuple[int, bool]]:
        """The same stream serves every version, so that they all ask for the same places."""
        rng, exact = default_rng(0), None
        for _ in range(min(ATTEMPTS, EFFORT // self.size(plan)) // 8):
            with suppress(Redraw):
                solved = self._solved(self.draw(plan, rng), spec)
                self.vet(solved.problem, solved.work.values, limits.PLACES)
                exact = solved.is_exact and (solved.exact_on_the_other_side() if exact is None else exact)
                yield solved.places_needed(), exact

    def places_for(self, problem: ProblemT, spec: Spec) -> int:
        """The same, for a given problem."""
        with localcontext(ARITHMETIC):
            return self._solved(problem, spec).places_needed()

    def pose(self, problem: ProblemT, spec: Spec, rng: Generator | None = None) -> Question:
        """The question on a given problem, whether or not it would have been drawn. A paper gives `rng`."""
        with localcontext(ARITHMETIC):
            solved = self._solved(problem, spec)
            if rng is not None and len(solved.parts) > MOST_PARTS:
                raise QbankError(
                    f"the problem has {len(solved.parts)} parts, but a question can have {MOST_PARTS}. "
                    "Use fewer steps or layers, or ask it as a choice."
                )
            solved.allow_for_rounding()
            solved.never_rounded = solved.is_exact and solved.exact_on_the_other_side()
            if rng is None or self.kind(spec) != "choice":
                spec = replace(spec, answer="written" if spec.answer == "written" else "number")
            solved.find_slips(self.mistakes, self._in_pairs(spec))
            if rng is None or spec.answer in ("written", "number"):
                return self._written_up(solved, spec)
            question = self._choice([solved], spec, rng, Counter(), given=True)
            if question is None:
                raise Exhausted(f"{self._too_few(spec)}. Ask for a number answer, fewer options or more places.")
            return question

    def results(self, problem: ProblemT, spec: Spec) -> Values:
        """Every result, rounded."""
        with localcontext(ARITHMETIC):
            work = Work(notation(spec.conventions))
            self.solve(problem, work)
            return {name: all_rounded(values, spec.places) for name, values in work.values.items()}

    def problem_of(self, question: Question) -> ProblemT:
        """The problem of a question from this family, as `solve` takes it."""
        return msgspec.convert(question.problem_data, self.problem_type)

    def _typed(self, draws: Iterator[Solved[ProblemT]], spec: Spec, reasons: Counter[str]) -> Question | None:
        while solved := self._clearest(draws, spec):
            question = self._written_up(solved, spec)  # which can give the key a tolerance
            if not spec.shows or spec.shows in apart(solved):
                return question
            reasons[UNSHOWN % spec.shows] += 1
        return None

    def _clearest(self, draws: Iterable[Solved[ProblemT]], spec: Spec) -> Solved[ProblemT] | None:
        """A problem that names no mistake for what may be plain arithmetic, and loses few by that."""
        seen = []
        for solved in islice(draws, MOST_LOOKED_AT):
            unclear = [slip for slip in solved.like_arithmetic() if slip.mistake != spec.shows]
            seen.append((len(unclear) / (len(solved.slips) or 1), solved, unclear))
            if seen[-1][0] <= UNCLEAR:
                break
        if not seen:
            return None
        _, solved, unclear = min(seen, key=itemgetter(0))
        if not self.names_near_misses:
            solved.slips = [slip for slip in solved.slips if slip not in unclear]
        return solved

    def _choice(
        self, draws: Iterable[Solved[ProblemT]], spec: Spec, rng: Generator, reasons: Counter[str], given: bool = False
    ) -> Question | None:
        def passed_over() -> None:
            reasons[self._too_few(spec)] += 1

        while chosen := choose(self, draws, spec, rng, passed_over, given):
            solved, offered = chosen
            question = self._written_up(solved, spec, offered)  # which can give the key a tolerance
            if set(offered) <= {None, *apart(solved)}:
                return question
            passed_over()
        return None

    def _in_pairs(self, spec: Spec) -> bool:
        """A typed answer is not blamed on two slips at once, since one of so many pairs could fit by chance."""
        return self.kind(spec) == "choice" or "+" in (spec.shows or "")

    def _too_few(self, spec: Spec) -> str:
        places = counted(spec.places, "place")
        return f"fewer than {spec.options - 1} mistakes give believable, clearly different answers at {places}"

    def _sound_draws(
        self, plan: PlanT, spec: Spec, rng: Generator, taken: Container[str], reasons: Counter[str], exact: bool
    ) -> Iterator[Solved[ProblemT]]:
        for _ in range(min(ATTEMPTS, EFFORT // self.size(plan))):
            try:
                problem = self.draw(plan, rng)
                if fingerprint(problem) in taken:
                    raise Redraw(REPEAT)
                solved = self._solved(problem, spec)
                if exact and not solved.is_exact:
                    raise Redraw("the answer needs rounding, which other versions do not")
                solved.never_rounded = exact
                self._vet(solved, spec)
            except Redraw as reason:
                reasons[str(reason)] += 1
            else:
                yield solved

    def _solved(self, problem: ProblemT, spec: Spec) -> Solved[ProblemT]:
        names = notation(spec.conventions)
        return Solved(problem, self.solve, self.parts(problem, self.kind(spec), names), names, spec.places)

    def _vet(self, solved: Solved[ProblemT], spec: Spec) -> None:
        self.vet(solved.problem, solved.work.values, spec.places)
        if solved.places_needed() > spec.places:
            raise Redraw(f"the answer is too small to show at {counted(spec.places, 'place')}")
        if solved.near_a_tie():
            raise Redraw("the answer lies on a rounding tie")
        if not solved.survives_rounding():
            raise Redraw(f"rounding each step to {counted(spec.places, 'place')} would lose the mark")
        solved.find_slips(self.mistakes, self._in_pairs(spec))
        if needless := next((each for each in solved.needless if each.skips), None):
            raise Redraw(f"the mistake {needless.name} would give the right answer")
        if spec.shows and spec.shows not in apart(solved):
            raise Redraw(UNSHOWN % spec.shows)

    def _written_up(self, solved: Solved[ProblemT], spec: Spec, offered: Sequence[str | None] = ()) -> Question:
        wording = self.wording(solved.problem, solved.work.values, solved.notation)
        return replace(write_up(self, solved, wording, spec, offered), **self.stored(solved.problem))
