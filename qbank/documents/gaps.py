"""The numbers that an online quiz asks for, and what each is worth.

On paper a vector is right only as a whole, and a 0 or a 1 counts only with the work behind it. A platform marks each
box alone. So a box that can be guessed is worth little and, if every box can be, each vector is asked as one number
that needs all its entries. This is settled for all versions at once, so it tells a student nothing about their own.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from math import gcd, lcm
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from qbank.core.numbers import ZERO, Vector, trimmed
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Question
from qbank.questions.slips import is_class

OFTEN = Fraction(1, 6)  # of the versions: an entry that is the same, or is copied, in so many can be guessed
BY_CHANCE = 3  # versions in which that may just happen
LITTLE = Fraction(1, 10)  # of the points, for all such boxes together
SHORT, MOST_DOUBLINGS, MOST_DIGITS = 4, 8, 12  # entries


class Gap(Struct, frozen=True):
    """One box. Its answer is the sum of a field's entries, each times a coefficient."""

    field: int  # its place among the question's
    coefficients: tuple[int, ...]
    weight: Fraction  # a question's add up to 1
    form: Literal["entry", "sum", "weighted", "digits"] = "entry"
    guessable: bool = False

    @property
    def entry(self) -> int:
        return self.coefficients.index(1)

    def value(self, entries: Vector) -> Decimal:
        if self.form == "entry":
            return entries[self.entry]
        return trimmed(sum((times * each for times, each in zip(self.coefficients, entries, strict=True)), ZERO))


Outline = tuple[tuple[int, int, int], ...]


def outline_of(question: Question) -> Outline:
    """The shape and share of each field that is typed in. Versions with one outline are asked alike."""
    return tuple((field.rows, field.columns, field.share) for field in fields_of(question) if field.part)


def gaps_by_outline(versions: Sequence[Question]) -> dict[Outline, list[Gap]]:
    alike: dict[Outline, list[Question]] = {}
    for question in versions:
        alike.setdefault(outline_of(question), []).append(question)
    return {outline: _gaps(questions) if outline else [] for outline, questions in alike.items()}


def _gaps(versions: Sequence[Question]) -> list[Gap]:
    columns = list(zip(*map(fields_of, versions), strict=True))  # each field, in every version
    printed = [dict(_numbers_in(question.problem_data)) for question in versions]
    classes = [all(field.part and is_class(field.part, field.key) for field in column) for column in columns]
    guessable = [
        [of_classes or rate >= OFTEN for rate in _guess_rates(column, printed)]
        for column, of_classes in zip(columns, classes, strict=True)
    ]
    shares, gaps, joined = sum(column[0].share for column in columns), [], all(map(all, guessable))
    for place, column in enumerate(columns):
        size, weight = column[0].size, Fraction(column[0].share, shares)
        if joined and size > 1:
            gaps.append(_joined(versions, column, Gap(place, (1,) * size, weight, "sum"), classes[place]))
            continue
        for entry in range(size):
            alone = tuple(int(each == entry) for each in range(size))
            gaps.append(Gap(place, alone, weight / size, guessable=guessable[place][entry]))
    return _with_little_for_guesses(gaps)


def _guess_rates(column: Sequence[AnswerField], printed: Sequence[dict[str, Decimal]]) -> list[Fraction]:
    """For each entry, how often it has one value, or is a copy of one given number."""
    rates = []
    for values in zip(*(field.key for field in column), strict=True):
        pairs = zip(values, printed, strict=True)
        copies = Counter(place for value, given in pairs for place in given if given[place] == value)
        likeliest = max(*copies.values(), *Counter(values).values(), 0)
        if len(values) <= 2 * BY_CHANCE:  # too few to count on, so go by what anyone would try
            likeliest = sum(value in (-1, 0, 1) for value in values)
        elif likeliest <= BY_CHANCE:
            likeliest = 0
        rates.append(Fraction(likeliest, len(values)))
    return rates


def _numbers_in(data: Any, place: str = "") -> Iterator[tuple[str, Decimal]]:
    """The numbers in a problem's JSON data, each with where it is."""
    if isinstance(data, dict | list | tuple):
        for key, each in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _numbers_in(each, f"{place}/{key}")
    else:
        with suppress(InvalidOperation):
            yield place, Decimal(str(data))


def _joined(versions: Sequence[Question], column: Sequence[AnswerField], plain: Gap, are_classes: bool) -> Gap:
    """The plain sum of the entries, unless that has few values or a known mistake would leave it right."""
    size, entries = column[0].size, {value for field in column for value in field.key}
    if are_classes and entries <= {0, 1} and size <= MOST_DIGITS:
        return replace(plain, coefficients=tuple(10**power for power in reversed(range(size))), form="digits")
    few = are_classes or (size <= SHORT and not any(value % 1 for value in entries))
    likeliest = max(Counter(round(plain.value(field.key), 1) for field in column).values())
    # Probabilities always have one sum, and a matrix of signs has few.
    fixed = 1 < likeliest == len(column) or (likeliest > BY_CHANCE and likeliest > OFTEN * len(column))
    if few or fixed or (size <= MOST_DIGITS and any(map(_hides_a_mistake, versions, column, [plain] * len(column)))):
        return replace(plain, coefficients=tuple(2 ** (at % MOST_DOUBLINGS) for at in range(size)), form="weighted")
    return plain


def _hides_a_mistake(question: Question, field: AnswerField, gap: Gap) -> bool:
    part = field.part
    assert part is not None
    wrong = [slip.values[part.name] for slip in question.slips]
    return any(
        abs(gap.value(values) - gap.value(field.key)) <= gap.value(field.tolerances)
        for values in wrong
        if not part.accepts(values, field.key, question.places)
    )


def _with_little_for_guesses(gaps: list[Gap]) -> list[Gap]:
    guessed = sum(gap.weight for gap in gaps if gap.guessable)
    if not LITTLE < guessed < 1:
        return gaps
    scale = {True: LITTLE / guessed, False: (1 - LITTLE) / (1 - guessed)}
    return [replace(gap, weight=gap.weight * scale[gap.guessable]) for gap in gaps]


def whole_weights(gaps: Sequence[Gap]) -> list[int]:
    """The least whole numbers in the same proportion."""
    common = lcm(*(gap.weight.denominator for gap in gaps))
    weights = [int(gap.weight * common) for gap in gaps]
    return [weight // gcd(*weights) for weight in weights]
