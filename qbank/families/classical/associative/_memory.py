"""Storing bipolar patterns as a sum of outer products, and the net input that recalls them."""

from decimal import Decimal

from numpy.random import Generator

from qbank.core.errors import QbankError
from qbank.core.numbers import ONE, Matrix, Vector
from qbank.maths.arrays import Array
from qbank.maths.terms import dot, total
from qbank.maths.work import Mistake, Work, declared
from qbank.questions.calculation import Redraw
from qbank.questions.settings import Setting

MINUS_MINUS = Mistake(
    "minus_times_minus", "two minus signs gave a minus", "The product of two negative numbers is positive."
)
LAST_ONLY = Mistake("last_pattern_only", "only the last pattern kept", "Each pattern adds to the weights so far.")
FIRST_ONLY = Mistake("first_pattern_only", "only the first pattern stored", "Add the products of every pattern.")
LAST_LEFT_OUT = Mistake("last_pattern_left_out", "last pattern left out", "The sum runs to the last pattern.")
SUBTRACTED = Mistake(
    "patterns_subtracted", "later patterns subtracted", "Every pattern's products are added to the first one's."
)
MINUS_AS_ZERO = Mistake(
    "minus_as_zero", "0 used for $-1$", "Compute with bipolar values: an entry that is off is $-1$."
)
ONE_FACTOR = Mistake(
    "one_factor", "entries added without multiplying", "A weight adds up products of two entries, one from each end."
)
DISAGREEMENTS = Mistake(
    "agreement_reversed", "agreement counted as $-1$", "Two equal entries add 1 to their weight. Unequal ones add $-1$."
)
STATE_IGNORED = Mistake(
    "weights_summed", "weights added without the state", "Multiply each weight by the value that it carries."
)
OFF_SILENT = Mistake(
    "off_units_left_out", "units at $-1$ left out", "A unit at $-1$ is not silent: its weight is subtracted."
)
WEIGHT_SIGNS_LOST = Mistake("weight_signs_lost", "signs of the weights lost", "A negative weight keeps its sign.")
MISTAKES = declared(globals())

PATTERNS = Setting[int | None]("patterns", int, "the patterns or pairs that are learnt", None, (2, 4))
PATTERN_LENGTH = Setting[int | None]("pattern_length", int, "the entries in a pattern", None, (4, 6))


def bipolar(count: int, length: int, rng: Generator) -> Matrix:
    """Patterns that each hold both values. None is another, or its opposite, if there are enough to choose from."""
    codes = rng.choice(2 ** (length - 1) - 1, count, replace=count >= 2 ** (length - 1)) + 1
    flips = rng.integers(2, size=count)
    return tuple(
        tuple(ONE if (code >> bit & 1) == flip else -ONE for bit in range(length))
        for code, flip in zip(codes.tolist(), flips.tolist(), strict=True)
    )


def corrupted(pattern: Vector, stored: Matrix, rng: Generator) -> Vector:
    """The pattern with one entry flipped."""
    flipped = rng.integers(len(pattern))
    probe = tuple(-entry if at == flipped else entry for at, entry in enumerate(pattern))
    if probe in stored or len(set(probe)) == 1:
        raise Redraw("the probe is a stored pattern, or has one value throughout")
    return probe


def correlation(u: Array, v: Array, work: Work) -> Decimal:
    """The weight between two units, from the values that each has in the patterns."""
    if work.slips(MINUS_MINUS):
        return total(map(min, u, v))
    return work.unless(
        dot(u, v),
        {
            LAST_ONLY: lambda: u[-1] * v[-1],
            FIRST_ONLY: lambda: u[0] * v[0],
            LAST_LEFT_OUT: lambda: dot(u, v) - u[-1] * v[-1],
            SUBTRACTED: lambda: 2 * u[0] * v[0] - dot(u, v),
            MINUS_AS_ZERO: lambda: dot(u + 1, v + 1) / 4,
            ONE_FACTOR: lambda: total(v),
            DISAGREEMENTS: lambda: -dot(u, v),
        },
    )


def net_input(weights: Array, state: Array, work: Work) -> Decimal:
    return work.unless(
        dot(weights, state),
        {
            MINUS_MINUS: lambda: total(w if w < 0 and s < 0 else w * s for w, s in zip(weights, state, strict=True)),
            STATE_IGNORED: lambda: total(weights),
            OFF_SILENT: lambda: dot(weights, state + 1) / 2,
            WEIGHT_SIGNS_LOST: lambda: dot(abs(weights), state),
        },
    )


def require_bipolar(name: str, patterns: Matrix) -> None:
    if any(abs(entry) != 1 for pattern in patterns for entry in pattern):
        raise QbankError(f"every entry of {name} must be 1 or -1. Write each 0 as -1.")
