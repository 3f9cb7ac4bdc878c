"""Functions of plain decimals, to `length` digits. Each gives its value, and whether that is exact."""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact, localcontext
from functools import cache, lru_cache

from qbank.core.numbers import ARITHMETIC, ONE, ZERO, rounded

Digits = tuple[Decimal, bool]

# 20 more digits than the most places that can be asked for.
QUICK = 32
# Printed working can carry more guard digits than that.
PRINTED = 72
# e to this power is zero at any number of places, and stays clear of underflow.
LOWEST_EXPONENT = Decimal(-10_000)

_SURE = Context(prec=28, Emax=MAX_EMAX, Emin=MIN_EMIN)  # the digits that a few quick functions in a row get right
_SURE_PLACES = 24
_LARGEST_ROOT = 1000
_remembered = lru_cache(maxsize=8192)


@cache
def _context(length: int) -> Context:
    return Context(prec=length, Emax=MAX_EMAX, Emin=MIN_EMIN)


def checked(context: Context, operation: Callable[..., Decimal], *operands: Decimal) -> Digits:
    """The result of a method of `Context`."""
    context = context.copy()
    context.clear_flags()
    return operation(context, *operands), not context.flags[Inexact]


def without_noise(x: Decimal) -> Decimal:
    """Without the error of its last digits, so that the floor of 3 × (1/3) is 1."""
    return rounded(_SURE.plus(x), _SURE_PLACES)


@_remembered
def exp(length: int, x: Decimal) -> Digits:
    context = _context(length)
    return context.exp(max(context.plus(x), LOWEST_EXPONENT)), x == 0


@_remembered
def ln(length: int, x: Decimal) -> Digits:
    return _context(length).ln(x), x == 1


@_remembered
def sqrt(length: int, x: Decimal) -> Digits:
    return checked(_context(length), Context.sqrt, x)


def power(length: int, base: Decimal, exponent: Decimal) -> Digits:
    if exponent == exponent.to_integral_value():
        return checked(ARITHMETIC, Context.power, base, exponent)
    context = _context(length)
    value = context.power(context.plus(base), context.plus(exponent))
    short = _SURE.normalize(value)
    return (short, True) if _is_power(short, base, exponent) else (value, False)


def log(length: int, x: Decimal, base: Decimal) -> Digits:
    value = _context(length).divide(ln(length, x)[0], ln(length, base)[0])
    short = _SURE.normalize(value)
    return (short, True) if _is_power(x, base, short) else (value, False)


def _is_power(value: Decimal, base: Decimal, exponent: Decimal) -> bool:
    """Whether value = base^(p/q) to every digit, which is when value^q = base^p."""
    if base == 1 or not exponent:
        return value == 1
    if not exponent.is_finite() or abs(exponent.adjusted()) > 3:
        return False
    p, q = exponent.as_integer_ratio()
    if q > _LARGEST_ROOT:
        return False
    left = checked(ARITHMETIC, Context.power, value, Decimal(q))
    return left[1] and left == checked(ARITHMETIC, Context.power, base, Decimal(p))


def tanh(length: int, x: Decimal) -> Digits:
    small, exact = exp(length, ARITHMETIC.multiply(-2, x.copy_abs()))
    return ((ONE - small) / (ONE + small)).copy_sign(x), exact


def cos(length: int, x: Decimal) -> Digits:
    return _on_circle(length, x)[0], x == 0


def sin(length: int, x: Decimal) -> Digits:
    return _on_circle(length, x)[1], x == 0


def tan(length: int, x: Decimal) -> Digits:
    across, up = _on_circle(length, x)
    return _context(length).divide(up, across), x == 0


@_remembered
def _on_circle(length: int, x: Decimal) -> tuple[Decimal, Decimal]:
    """cos x and sin x: the series for a small part of the angle, which is then doubled back up."""
    if x.adjusted() > length:
        raise OverflowError
    doublings = 8 + 4 * max(0, x.adjusted() + 1)
    with localcontext(_context(length), prec=length + doublings):
        angle, piece, across, up = x / 2**doublings, ONE, ZERO, ZERO
        for n in range(1, length, 2):
            across, up = across + piece, up + piece * angle / n
            piece *= -angle * angle / (n * (n + 1))
        for _ in range(doublings):
            across, up = across * across - up * up, 2 * across * up
    return _context(length).plus(across), _context(length).plus(up)
