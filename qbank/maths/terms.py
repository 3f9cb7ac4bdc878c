"""Numbers that remember how they were computed, so that a printed line cannot drift from its value.

A `Term` is a `Decimal`. The same formula runs on plain decimals, quickly, when only the value is wanted.
"""

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_FLOOR, Context, Decimal
from functools import lru_cache, reduce
from operator import add

from qbank.numbers import ONE, plain

SUM, PRODUCT, ATOM = range(3)

# exp and ln are correctly rounded to this many digits: 20 more than the most places that can be asked for.
_FUNCTIONS = Context(prec=32, Emax=MAX_EMAX, Emin=MIN_EMIN)
# Printed working can carry more guard digits than that.
_PRINTED_FUNCTIONS = Context(prec=72, Emax=MAX_EMAX, Emin=MIN_EMIN)
# e to this power is zero at any number of places, and stays clear of underflow.
_LOWEST_EXPONENT = Decimal(-10_000)

Operand = Decimal | int


class Term(Decimal):
    __slots__ = ("binding", "exact", "irrational", "tex")
    tex: str
    binding: int  # how tightly the expression holds together, for brackets
    exact: bool  # no number in the expression was rounded
    irrational: bool  # the value is not the expression's to every digit

    def __add__(self, other: Operand, /) -> "Term":
        return _made(Decimal.__add__(self, other), f"{self.tex} + {_bracketed(other, SUM)}", SUM, self, other)

    def __sub__(self, other: Operand, /) -> "Term":
        return _made(Decimal.__sub__(self, other), f"{self.tex} - {_bracketed(other, PRODUCT)}", SUM, self, other)

    def __mul__(self, other: Operand, /) -> "Term":
        tex = rf"{_bracketed(self, PRODUCT)} \times {_bracketed(other, PRODUCT)}"
        return _made(Decimal.__mul__(self, other), tex, PRODUCT, self, other)

    def __truediv__(self, other: Operand, /) -> "Term":
        tex = rf"\frac{{{self.tex}}}{{{term(other).tex}}}"
        return _made(Decimal.__truediv__(self, other), tex, PRODUCT, self, other)

    def __pow__(self, other: Operand, mod: Operand | None = None, /) -> "Term":
        tex = f"{_bracketed(self, ATOM)}^{{{term(other).tex}}}"
        return _made(Decimal.__pow__(self, other), tex, PRODUCT, self, other)

    def __radd__(self, other: Operand, /) -> "Term":
        return term(other) + self

    def __rsub__(self, other: Operand, /) -> "Term":
        return term(other) - self

    def __rmul__(self, other: Operand, /) -> "Term":
        return term(other) * self

    def __rtruediv__(self, other: Operand, /) -> "Term":
        return term(other) / self

    def __rpow__(self, other: Operand, mod: Context | None = None, /) -> "Term":
        return term(other) ** self

    def __neg__(self) -> "Term":
        return _made(Decimal.__neg__(self), f"-{_bracketed(self, PRODUCT)}" if self else "0", PRODUCT, self)

    def __abs__(self) -> "Term":
        return _made(Decimal.__abs__(self), f"|{self.tex}|", ATOM, self)


def term(value: Operand, exact: bool = True) -> Term:
    """A number as it is printed."""
    if isinstance(value, Term):
        return value
    leaf = Term(value)
    leaf.tex, leaf.binding, leaf.exact, leaf.irrational = plain(leaf), ATOM, exact, False
    return leaf


def _made(value: Decimal, tex: str, binding: int, *operands: Operand, irrational: bool = False) -> Term:
    result = Term(value)
    result.tex, result.binding, result.exact, result.irrational = tex, binding, True, irrational
    for operand in operands:
        if isinstance(operand, Term):
            result.exact &= operand.exact
            result.irrational |= operand.irrational
    return result


def _bracketed(operand: Operand, least: int) -> str:
    inner = term(operand)
    return f"({inner.tex})" if inner.binding < least or inner.tex.startswith("-") else inner.tex


def function(value: Decimal, template: str, *operands: Operand, irrational: bool = False) -> Decimal:
    """A function's value, printed as `template` with each `%s` replaced by an operand."""
    if Term not in map(type, operands):
        return value
    tex = template % tuple(term(operand).tex for operand in operands)
    return _made(value, tex, ATOM, *operands, irrational=irrational)


def total(values: Iterable[Decimal]) -> Decimal:
    """A sum that does not start with `0 +`."""
    return reduce(add, values)


@lru_cache(maxsize=8192)
def _exp(x: Decimal, printed: bool) -> Decimal:
    digits = _PRINTED_FUNCTIONS if printed else _FUNCTIONS
    return digits.exp(max(digits.plus(x), _LOWEST_EXPONENT))


@lru_cache(maxsize=8192)
def _ln(x: Decimal, printed: bool) -> Decimal:
    return (_PRINTED_FUNCTIONS if printed else _FUNCTIONS).ln(x)


def exp(x: Decimal) -> Decimal:
    return function(_exp(x, isinstance(x, Term)), "e^{%s}", x, irrational=x != 0)


def ln(x: Decimal) -> Decimal:
    return function(_ln(x, isinstance(x, Term)), r"\ln(%s)", x, irrational=x != 1)


def tanh(x: Decimal) -> Decimal:
    small = _exp(-2 * x.copy_abs(), isinstance(x, Term))
    return function(((ONE - small) / (ONE + small)).copy_sign(x), r"\tanh(%s)", x, irrational=x != 0)


def maximum(a: Operand, b: Operand) -> Decimal:
    return function(Decimal(max(a, b)), r"\max(%s, %s)", a, b)


def minimum(a: Operand, b: Operand) -> Decimal:
    return function(Decimal(min(a, b)), r"\min(%s, %s)", a, b)


def floor(x: Decimal) -> Decimal:
    return function(x.to_integral_value(ROUND_FLOOR), r"\left\lfloor %s \right\rfloor", x)
