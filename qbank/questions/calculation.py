"""A family of calculations. A subclass says how to draw, solve and word a problem; this keeps the promises."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import localcontext
from itertools import chain
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.random import Generator

from qbank import limits
from qbank.content.blocks import Block, Paragraph, Step
from qbank.content.figures import Figure
from qbank.content.text import counted, listed
from qbank.errors import QbankError
from qbank.maths.notation import Notation, notation
from qbank.maths.problem import Problem
from qbank.maths.work import Values, Work, WrittenWork
from qbank.numbers import ARITHMETIC, Vector, decimals, near_tie, rounded, trimmed
from qbank.questions.family import Exhausted, Family, PlanT, RanOut, fingerprint, worded
from qbank.questions.options import Candidate, Lottery, stand_alone
from qbank.questions.question import LETTERS, AnswerKind, Option, Part, Question, Slip, Solution, answer_text
from qbank.questions.spec import Spec

ProblemT = TypeVar("ProblemT")

ATTEMPTS = 400  # failed draws in a row before giving up
REPEAT = "every problem that fits has been used"


class Redraw(Exception):
    """This draw is not worth doing. The reason is shown if no draw is."""


@dataclass(frozen=True)
class Wording:
    """All that a family says about a problem. What to find and how to round are added from the parts."""

    stem: tuple[Block, ...]
    given: tuple[Block, ...]
    formula: tuple[Block, ...]
    cue: str
    figure: Figure | None = None
    ask: str = ""  # in place of "Find ..."
    remark: str = ""  # after the final answer


@dataclass
class Solved(Generic[ProblemT]):
    problem: ProblemT
    parts: tuple[Part, ...]
    work: Work  # the true pass
    key: Values
    slips: list[Slip]


class Calculation(Family[PlanT], Generic[PlanT, ProblemT]):
    problem_type: type[ProblemT]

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

    def checked(self, problem: ProblemT) -> ProblemT:
        """A problem that a user typed, ready to solve. Raise `QbankError` if it makes no sense."""
        return problem

    def vet(self, problem: ProblemT, values: Values, places: int) -> None:
        """Raise `Redraw` if the true values show that the problem is not worth doing."""

    def believable(self, problem: ProblemT, values: Values) -> bool:
        """False for an answer that a student could rule out on sight, such as a probability of 2."""
        return True

    def featured(self, problem: ProblemT) -> Mapping[str, float]:
        """Mistakes to offer as an option even if unbelievable, each with the share of questions that should."""
        return {}

    def question(self, plan: PlanT, spec: Spec, rng: Generator, taken: Container[str]) -> Question:
        reasons = Counter[str]()
        with localcontext(ARITHMETIC):
            draws = self._sound_draws(plan, spec, rng, taken, reasons)
            if self.kind(spec) == "choice":
                question = self._choice(draws, spec, rng, reasons)
            else:
                question = next((self._written_up(solved, spec) for solved in draws), None)
        if question is not None:
            return question
        what = f"{spec.level} {self.name} question"
        if REPEAT in reasons:
            raise RanOut(f"there is no other {what} without a repeat. Ask for fewer, or widen the ranges or decimals.")
        raise Exhausted(
            f"no {what} fits: {reasons.most_common(1)[0][0]}. Change the sizes, ranges, decimals or places."
        )

    def pose(self, problem: ProblemT, spec: Spec, rng: Generator | None = None) -> Question:
        """The question on a given problem, whether or not it would have been drawn. A choice needs `rng`."""
        with localcontext(ARITHMETIC):
            solved = self._solved(problem, spec)
            self._find_slips(solved, spec)
            if rng is None or self.kind(spec) != "choice":
                return self._written_up(
                    solved, replace(spec, answer="written" if spec.answer == "written" else "number")
                )
            question = self._choice([solved], spec, rng, Counter(), given=True)
            if question is None:
                raise Exhausted(f"{self._too_few(spec)}. Ask for a number answer, fewer options or more places.")
            return question

    def results(self, problem: ProblemT, spec: Spec, answers: Mapping[str, Vector] | None = None) -> Values:
        """Every result, rounded. With `answers`, later results follow from those in place of the true ones."""
        with localcontext(ARITHMETIC):
            work = Work(notation(spec.conventions), answers=answers)
            self.solve(problem, work)
            return {name: _rounded(values, spec.places) for name, values in work.values.items()}

    def problem_of(self, question: Question) -> ProblemT:
        """The problem of a question from this family, as `solve` takes it."""
        stored = question.data if question.problem is None else msgspec.to_builtins(question.problem)
        return msgspec.convert(stored, self.problem_type)

    def _choice(
        self, draws: Iterable[Solved[ProblemT]], spec: Spec, rng: Generator, reasons: Counter[str], given: bool = False
    ) -> Question | None:
        lottery: Lottery[Solved[ProblemT]] | None = None
        for solved in draws:
            lottery = lottery or self._lottery(solved, spec, rng)
            candidates = self._candidates(solved, spec)
            # Two options that can be struck out on sight would leave a coin toss. A given problem has no better draw.
            thin = not given and sum(each.alone and each.believable for each in candidates) < spec.options - 2
            if thin or not lottery.enter(solved, _joined(solved.key), candidates):
                reasons[self._too_few(spec)] += 1
            elif lottery.fair:
                break
        if lottery is None or not lottery.excess:
            return None
        solved, offered = lottery.draw()
        return self._written_up(solved, spec, offered, rng)

    def _lottery(self, solved: Solved[ProblemT], spec: Spec, rng: Generator) -> Lottery[Solved[ProblemT]]:
        problem = solved.problem
        shares = {spec.shows: 1.0} if spec.shows else self.featured(problem)
        featured = {name: share for name, share in shares.items() if name in solved.work.chances}
        # The words in a problem, such as its activation and its loss, say what kind it is.
        words = [problem.layers[-1].activation] if isinstance(problem, Problem) else []
        words += [value for value in astuple(problem) if isinstance(value, str)] if isinstance(problem, Struct) else []
        kind = (self.name, spec.level, *words, *solved.key, *featured, spec.options, min(spec.places, 3))
        return Lottery(" ".join(map(str, filter(None, kind))), spec.options, featured, spec.places, rng)

    def _too_few(self, spec: Spec) -> str:
        places = counted(spec.places, "place")
        return f"fewer than {spec.options - 1} mistakes give believable, clearly different answers at {places}"

    def _sound_draws(
        self, plan: PlanT, spec: Spec, rng: Generator, taken: Container[str], reasons: Counter[str]
    ) -> Iterator[Solved[ProblemT]]:
        for _ in range(ATTEMPTS):
            try:
                problem = self.draw(plan, rng)
                if fingerprint(problem) in taken:
                    raise Redraw(REPEAT)
                solved = self._solved(problem, spec)
                self._vet(solved, spec)
            except Redraw as reason:
                reasons[str(reason)] += 1
            else:
                yield solved

    def _solved(self, problem: ProblemT, spec: Spec) -> Solved[ProblemT]:
        work = Work(notation(spec.conventions))
        self.solve(problem, work)
        parts = self.parts(problem, self.kind(spec), work.notation)
        return Solved(problem, parts, work, _asked(work, parts, spec.places), [])

    def _vet(self, solved: Solved[ProblemT], spec: Spec) -> None:
        true, places = solved.work.values, spec.places
        self.vet(solved.problem, true, places)
        if any(near_tie(value, places) for part in solved.parts for value in true[part.name]):
            raise Redraw("the answer lies on a rounding tie")
        student = Work(solved.work.notation, places=places)
        try:
            self.solve(solved.problem, student)
        except ArithmeticError:
            raise Redraw(f"a step rounds to 0 at {counted(places, 'place')}") from None
        if not _same(_asked(student, solved.parts, places), solved.key, solved.parts, places):
            raise Redraw(f"rounding each step to {counted(places, 'place')} would lose the mark")
        self._find_slips(solved, spec)
        if spec.shows and not any(each.alone and each.mistake == spec.shows for each in self._candidates(solved, spec)):
            raise Redraw(f"the mistake {spec.shows} would not show")

    def _find_slips(self, solved: Solved[ProblemT], spec: Spec) -> None:
        for mistake in self.mistakes:
            if mistake.name not in solved.work.chances:
                continue
            work = Work(solved.work.notation, mistake)
            try:
                self.solve(solved.problem, work)
                values = _asked(work, solved.parts, spec.places)
            except ArithmeticError:
                continue  # a student whose slip divides by zero notices it
            sensible = all(
                len(values[name]) == len(key) and max(values[name], key=abs).adjusted() < 2 * limits.WHOLE_DIGITS
                for name, key in solved.key.items()
            )
            if sensible and not _same(values, solved.key, solved.parts, spec.places):
                solved.slips.append(Slip(mistake.name, values, solved.work.chances[mistake.name]))

    def _candidates(self, solved: Solved[ProblemT], spec: Spec) -> list[Candidate]:
        places, answers = spec.places, [_joined(solved.key), *(_joined(slip.values) for slip in solved.slips)]
        tolerances = tuple(part.tolerance(places) for part in solved.parts for _ in solved.key[part.name])
        # A round number stands out among answers that need a calculator, and the reverse.
        digits = min(places, max(map(decimals, solved.work.values[solved.parts[-1].name])))
        ragged = any(decimals(value) > places + 6 for value in solved.work.values[solved.parts[-1].name])
        candidates = []
        for slip, values, alone in zip(
            solved.slips, answers[1:], stand_alone(answers, tolerances, places)[1:], strict=True
        ):
            last = slip.values[solved.parts[-1].name]
            if ragged:
                stands_out = places > 1 and all(value == rounded(value, places - 1) for value in last)
            else:
                stands_out = digits + 1 < places and any(value != rounded(value, places - 1) for value in last)
            candidates.append(
                Candidate(
                    slip.mistake,
                    values,
                    not stands_out and self.believable(solved.problem, slip.values),
                    alone,
                )
            )
        return candidates

    def _written_up(
        self,
        solved: Solved[ProblemT],
        spec: Spec,
        offered: tuple[str, ...] = (),
        rng: Generator | None = None,
    ) -> Question:
        names, places = solved.work.notation, spec.places
        steps, parts = self._working(solved, places)
        slips = [slip for slip in solved.slips if slip.mistake in offered or not offered]
        key, slips = _tidied(parts, solved.key, slips, places, uniform=bool(offered))
        options: list[Option] = []
        if rng is not None:
            answers = [(key, None), *((slip.values, slip.mistake) for slip in slips)]
            options = [
                Option(LETTERS[place], *answers[index]) for place, index in enumerate(rng.permutation(len(answers)))
            ]

        wording = self.wording(solved.problem, solved.work.values, names)
        wanted = listed([f"{part.words} ${part.symbol}$" for part in parts])
        rounding = (
            f" Round to {counted(places, 'decimal place')} where needed." if any(not p.whole for p in parts) else ""
        )
        used = {slip.mistake for slip in slips}
        problem = solved.problem
        return Question(
            family=self.name,
            difficulty=spec.level,
            kind=self.kind(spec),
            points=1,
            places=places,
            problem=problem if isinstance(problem, Problem) else None,
            data=None if isinstance(problem, Problem) else msgspec.json.decode(msgspec.json.encode(problem)),
            answer=key,
            options=tuple(options),
            parts=parts,
            slips=tuple(slips),
            stem=(*wording.stem, Paragraph((wording.ask or f"Find {wanted}.") + rounding)),
            figure=wording.figure,
            solution=Solution(
                given=wording.given,
                find=f"{wanted[0].upper()}{wanted[1:]}.",
                formula=wording.formula,
                cue=wording.cue,
                steps=steps,
                final=f"{answer_text(parts, key)}. {wording.remark}".strip(),
            ),
            fingerprint=fingerprint(problem),
            mistakes={mistake.name: worded(mistake, names) for mistake in self.mistakes if mistake.name in used},
        )

    def _working(self, solved: Solved[ProblemT], places: int) -> tuple[tuple[Step, ...], tuple[Part, ...]]:
        """The steps, with as few guard digits as lead to the key."""
        for guard in (2, 3, 4, 6, 9, 13, 18, 30, 50):
            work = WrittenWork(solved.work.notation, places + guard)
            try:
                self.solve(solved.problem, work)
            except ArithmeticError:
                continue  # a small number was carried as 0
            if _asked(work, solved.parts, places) == solved.key and (steps := work.written(solved.key, places)):
                return steps, tuple(
                    replace(part, rounded=not all(work.is_exact(part.name, places)), step=work.reached[part.name])
                    for part in solved.parts
                )
        raise QbankError("the answer is too sensitive to rounding to be worked by hand. Try other --places.")


def _rounded(values: Vector, places: int) -> Vector:
    return tuple([rounded(value, places) for value in values])


def _asked(work: Work, parts: tuple[Part, ...], places: int) -> Values:
    return {part.name: _rounded(work.values[part.name], places) for part in parts}


def _joined(values: Values) -> Vector:
    return tuple(chain.from_iterable(values.values()))


def _same(one: Values, other: Values, parts: tuple[Part, ...], places: int) -> bool:
    return all(part.accepts(one[part.name], other[part.name], places) for part in parts)


def _tidied(
    parts: tuple[Part, ...], key: Values, slips: list[Slip], places: int, uniform: bool
) -> tuple[Values, list[Slip]]:
    """Answers without needless zeros. Options all keep the same places, so that none stands out."""
    answers = [dict(key), *(dict(slip.values) for slip in slips)]
    for part in parts:
        if part.rounded:
            continue
        needed = max(decimals(value) for answer in answers for value in answer[part.name]) if uniform else 0
        for answer in answers:
            answer[part.name] = (
                _rounded(answer[part.name], needed) if uniform else tuple(map(trimmed, answer[part.name]))
            )
    return answers[0], [replace(slip, values=values) for slip, values in zip(slips, answers[1:], strict=True)]
