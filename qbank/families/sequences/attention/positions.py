"""Sinusoidal positional encoding: entries 2i and 2i + 1 are the sine and cosine of pos / base^(2i / d)."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from msgspec import Struct
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _
from qbank.content.text import row_tex
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import Vector
from qbank.families._checks import require_length
from qbank.maths.notation import Notation
from qbank.maths.terms import cos, function, power, sin
from qbank.maths.work import Mistake, Values, Work, crossed
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import pick
from qbank.questions.question import AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec

DEGREES = Mistake("degrees", "calculator in degrees", "The angles are in radians. Set your calculator to radians.")
SWAPPED = Mistake(
    "sine_and_cosine_swapped",
    "sine and cosine swapped",
    "Entries count from 0. Even ones are sines, and odd ones cosines.",
)
ENTRY_AS_PAIR = Mistake(
    "entry_as_pair", "$2i$ used for $i$", "$i$ counts the pairs of entries: entries 2 and 3 both have $i = 1$."
)
TWO_LOST = Mistake("exponent_halved", "exponent $i/d$", "The exponent is $2i/d$, not $i/d$.")
NEXT_POSITION = Mistake(
    "position_plus_one", "1 added to the position", "Use the position as it is given. Do not add 1."
)
LAST_POSITION = Mistake(
    "position_minus_one", "1 taken from the position", "The position is already counted from 0. Do not take 1 from it."
)
TIMES_POWER = Mistake("times_power", "multiplied by the power", "Divide the position by the power; do not multiply.")
SINES_ONLY = Mistake("sines_only", "sine for every entry", "An odd entry is the cosine of its pair's angle.")
NOT_ADDED = Mistake(
    "embedding_not_added", "embedding left out", "Add the encoding to the token's embedding.", skips=True
)
MULTIPLIED = Mistake(
    "embedding_multiplied", "embedding multiplied", "The encoding is added to the embedding, not multiplied by it."
)


class Position(Struct, frozen=True):
    position: int
    d_model: int
    base: int = 10_000
    entry: int | None = None  # the only one that is wanted, counted from 0
    embedding: Vector = ()

    @property
    def entries(self) -> range:
        return range(self.d_model) if self.entry is None else range(self.entry, self.entry + 1)


BASE = Setting[int]("base", int, "the base of a positional encoding", 10_000, (10, 100_000))

WIDTHS = {"easy": (8, 16, 32, 64), "medium": (4,), "hard": (6,)}
EMBEDDING = Numbers("-0.9", "0.9", 1)
RADIANS_IN_A_DEGREE = Decimal("0.01745329251994329576923690768488612713")
LARGEST = 1_000_000  # of a typed position, width or base


@dataclass(frozen=True)
class PositionPlan:
    widths: tuple[int, ...]
    base: int
    one_entry: bool


def exponent(above: Decimal, below: Decimal) -> Decimal:
    """A quotient on one line, since a raised fraction is too small to read."""
    return function(above / below, "%s / %s", above, below, rests_on=[above / below])


class PositionalEncoding(Calculation[PositionPlan, Position]):
    problem_type = Position
    borrows = crossed(SWAPPED, NEXT_POSITION, LAST_POSITION, TIMES_POWER, TWO_LOST)
    variants = ("positional_encoding",)
    settings = (BASE,)
    constants = ("d_model", "base")

    def takes(self, data: Mapping[str, Any]) -> bool:
        return "position" in data

    def plan(self, spec: Spec, rng: Generator) -> PositionPlan:
        return PositionPlan(WIDTHS[spec.level], BASE(spec), spec.level == "easy")

    def draw(self, plan: PositionPlan, rng: Generator) -> Position:
        width = pick(plan.widths, rng)
        if plan.one_entry:
            # Further along, the angle is so small that its sine is the angle itself.
            return Position(pick(range(5, 100), rng), width, plan.base, pick(range(2, width // 2), rng))
        return Position(pick(range(20, 200), rng), width, plan.base, embedding=EMBEDDING.draw(width, rng))

    def vet(self, problem: Position, values: Values, places: int) -> None:
        if problem.entry is not None and not (values["angles"][0] > 0.5 and 0.1 < abs(values["encoding"][0]) < 0.98):
            raise Redraw("the entry is too near its angle, 0 or 1")

    def solve(self, problem: Position, work: Work) -> None:
        pos, d, base = map(work.number, (problem.position, problem.d_model, problem.base))
        pairs = sorted({entry // 2 for entry in problem.entries})

        work.step(
            "Find the angle of each pair of entries." if len(pairs) > 1 else "Find the angle of the entry's pair."
        )
        pos = work.unless(pos, {NEXT_POSITION: lambda: pos + 1, LAST_POSITION: lambda: pos - 1})
        two = work.unless(2, {ENTRY_AS_PAIR: lambda: 4, TWO_LOST: lambda: 1, TIMES_POWER: lambda: -2})
        angles = [work.let(rf"\omega_{{{i}}}", pos / power(base, exponent(two * work.number(i), d))) for i in pairs]
        angle = dict(zip(pairs, work.result("angles", angles), strict=True))

        work.step("Take the sine for an even entry, and the cosine for an odd one.")
        waves = work.unless((sin, cos), {SWAPPED: lambda: (cos, sin), SINES_ONLY: lambda: (sin, sin)})
        if work.slips(DEGREES):
            angle = {i: value * RADIANS_IN_A_DEGREE for i, value in angle.items()}
        entries = [work.let(f"p_{{{k}}}", waves[k % 2](angle[k // 2])) for k in problem.entries]
        p = work.array(work.result("encoding", entries))

        if problem.embedding:
            work.step("Add the encoding to the embedding.")
            x = work.array(problem.embedding)
            added = work.unless(x + p, {NOT_ADDED: lambda: p, MULTIPLIED: lambda: x * p})
            work.result("input", work.let([f"u_{{{k}}}" for k in problem.entries], added))

    def parts(self, problem: Position, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        if problem.entry is None:
            parts = [
                Part("angles", r"\boldsymbol{\omega}", _("the angles"), share=3, counted_from=0),
                Part("encoding", r"\mathbf{p}", _("the encoding"), share=2, counted_from=0),
            ]
        else:
            parts = [
                Part("angles", r"\omega_i", _("the angle"), share=2),
                Part("encoding", f"p_{{{problem.entry}}}", _("the entry")),
            ]
        if problem.embedding:
            parts.append(Part("input", r"\mathbf{u}", _("the model's input"), counted_from=0))
        return tuple(parts[-1:] if kind == "choice" else parts)

    def wording(self, problem: Position, values: Values, notation: Notation) -> Wording:
        opening = _(
            "A token is at position $t = %(position)s$. Its positional encoding has $d = %(width)s$ entries. "
            "Positions and entries are counted from 0, and angles are in radians.",
            position=problem.position,
            width=problem.d_model,
        )
        formulas = [
            rf"\omega_i = t / {problem.base}^{{2i/d}}",
            r"p_{2i} = \sin(\omega_i)",
            r"p_{2i+1} = \cos(\omega_i)",
        ]
        given: list[Paragraph | Equations] = [Paragraph(opening)]
        if problem.embedding:
            formulas.append(r"\mathbf{u} = \mathbf{x} + \mathbf{p}")
            given.append(Paragraph(_("Its embedding is $%(x)s$.", x=rf"\mathbf{{x}} = {row_tex(problem.embedding)}")))
        form = Equations(tuple(formulas))
        return Wording(
            (*given, form), tuple(given), (form,), notation.cue("One angle to a pair: sine first, then cosine.")
        )

    def checked(self, problem: Position) -> Position:
        limits.within("position", problem.position, 0, LARGEST)
        limits.within("base", problem.base, 2, LARGEST)
        limits.within("d_model", problem.d_model, 1, LARGEST)
        if problem.entry is not None:
            limits.within("entry, which is counted from 0,", problem.entry, 0, problem.d_model - 1)
            if problem.embedding:
                raise QbankError("an embedding is added to the whole encoding. Leave out entry or embedding.")
        elif problem.d_model > limits.WIDTH:
            raise QbankError(f"a whole encoding can have at most {limits.WIDTH} entries. Ask for one, like entry = 5.")
        if problem.embedding:
            require_length("embedding", len(problem.embedding), problem.d_model, "entry of the encoding")
        return problem
