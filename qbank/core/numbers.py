"""Exact decimals: reading, rounding and printing. No binary float lies between a question and its key."""

import re
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal

from qbank.core import limits
from qbank.core.errors import QbankError

Vector = tuple[Decimal, ...]
Matrix = tuple[Vector, ...]

ZERO, ONE = Decimal(0), Decimal(1)

# Wide enough that sums and products of numbers within the limits lose nothing that can be printed.
ARITHMETIC = Context(prec=120, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)
EVERYDAY = Context(prec=28, rounding=ROUND_HALF_EVEN, Emax=999_999, Emin=-999_999)  # for marks and statistics

_SPELLINGS = str.maketrans({"−": "-", "–": "-", "—": "-", "‐": "-", "‑": "-", ",": "."})
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,9})?")
# What Chinese, Japanese and Korean keyboards type. NFKC would also make 2² into 22.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("\u3000。、ー【】", " .,-[]")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "0123456789+-")
_TIMES = r" ?[xX×✕*·⋅∙] ?"
_EXPONENT = r"[-+−–]? ?\d+"
_POWER_OF_TEN = re.compile(
    rf"(?:(?<=[\d.])({_TIMES})|(?<![\d.])(?<!\d,))10 ?"
    rf"(?:(?:\^|\*\*) ?(?:[({{] ?({_EXPONENT}) ?[)}}]|({_EXPONENT}))|([⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))(?!\d)"
)
_DIVIDED_THEN_TIMES = re.compile(rf"/[-+−– ]*[\d.,]+{_TIMES}")
_UNITS = tuple(ONE.scaleb(-places, ARITHMETIC) for places in range(ARITHMETIC.prec))


def narrow(text: str) -> str:
    """With full-width characters as the usual ones."""
    return text.translate(_NARROW)


def with_exponents(text: str) -> str:
    """With each power of ten, such as `2.5 × 10⁻¹` or `10^(-3)`, written as `2.5e-1` or `1e-3`."""

    def exponent(power: re.Match[str]) -> str:
        digits = (power[2] or power[3] or power[4]).translate(_RAISED).replace(" ", "")
        return f"{'' if power[1] else '1'}e{digits}"

    # 1/2*10^3 is not 1/2e3.
    return text if _DIVIDED_THEN_TIMES.search(text) else _POWER_OF_TEN.sub(exponent, text)


def read_number(typed: str | int | float | Decimal) -> Decimal:
    """The decimal that was typed: `.5`, `0,5`, `−0.2`, `1e-3`, `2*10^-3` or `1/2`."""
    text = str(typed).strip()
    spelt = with_exponents(narrow(text[:80])).translate(_SPELLINGS)
    parts = [re.sub(r"^([+-])\s+", r"\1", part.strip()) for part in spelt.split("/")]
    if len(text) > 80 or len(parts) > 2 or not all(map(_NUMBER.fullmatch, parts)):
        raise QbankError(f"'{text[:40]}' is not a number. Write it like 2, -0.5 or 1/4.")
    value, *denominator = (_in_limits(Decimal(part), text) for part in parts)
    if not denominator:
        return value
    if not denominator[0]:
        raise QbankError(f"'{text}' divides by zero.")
    return _in_limits(trimmed(rounded(ARITHMETIC.divide(value, denominator[0]), limits.DECIMALS)), text)


def never_thousands(digits: str) -> str:
    """Numbers whose point is sure to be a decimal one. 1.234 gets a fourth place, or it might be read as 1234."""
    return re.sub(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}\b", r"\g<0>0", digits)


def _in_limits(value: Decimal, text: str) -> Decimal:
    if not value:
        return ZERO
    if value.adjusted() >= limits.WHOLE_DIGITS or decimals(value) > limits.DECIMALS:
        raise QbankError(
            f"'{text}' is out of range. A number can have {limits.WHOLE_DIGITS} digits before the point "
            f"and {limits.DECIMALS} after it."
        )
    return trimmed(value)


def unit(places: int) -> Decimal:
    """One unit in the last place."""
    return _UNITS[places]


def rounded(value: Decimal, places: int) -> Decimal:
    """Half away from zero, and never -0."""
    result = value.quantize(_UNITS[places], ROUND_HALF_UP, ARITHMETIC)
    return result or result.copy_abs()


def all_rounded(values: Vector, places: int) -> Vector:
    """`rounded` for each, without a call for each: every pass of a solver ends here."""
    step = _UNITS[places]
    return tuple([value.quantize(step, ROUND_HALF_UP, ARITHMETIC) or ZERO * step for value in values])


def decimals(value: Decimal) -> int:
    """How many decimal places the value needs."""
    return max(0, -int(value.normalize(ARITHMETIC).as_tuple().exponent))


def trimmed(value: Decimal) -> Decimal:
    """The same value without trailing zeros."""
    return rounded(value, decimals(value))


def near_tie(value: Decimal, places: int) -> bool:
    """Whether a fiftieth of a unit in the last place could change which way the value rounds."""
    return abs(value - rounded(value, places)) > Decimal("0.48") * _UNITS[places]


def plain(value: Decimal) -> str:
    """Digits as they are stored, with no exponent."""
    return format(value, "f")
