"""Numbers that remember how they were computed, so that a printed line cannot drift from its value.

A `Term` is a `Decimal`. The same formula runs on plain decimals, quickly, when only the value is wanted.
Each function here takes a number, or an array entry by entry.
"""

from collections.abc import Callable, Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from functools import partial, reduce
from operator import add
from typing import Any, NoReturn, Protocol, overload

import numpy as np

from qbank.core.numbers import ARITHMETIC, ZERO, plain
from qbank.maths import digits
from qbank.maths.arrays import Array, Value, decimal, each

SUM, PRODUCT, ATOM = range(3)

# A bare number with this many digits is taken for what is left of a quotient or a function.
_CUT_DIGITS = 28
_NOISE = Decimal("1e-55")  # the most error that printed functions leave in a value within the limits

Operand = Decimal | int


def _operator(method: Callable[["Term", "Term"], "Term"]) -> tuple[Any, Any]:
    """An operator and its reflection. Each leaves an array to work entry by entry."""

    def forward(self: "Term", other: object, /) -> Any:
        return method(self, term(other)) if isinstance(other, Decimal | int) else NotImplemented

    def reflected(self: "Term", other: object, /) -> Any:
        if method is _sum and type(other) is int and not other:
            return self  # where the built-in `sum` starts
        return method(term(other), self) if isinstance(other, Decimal | int) else NotImplemented

    return forward, reflected


def _sum(a: "Term", b: "Term") -> "Term":
    return _computed(Context.add, f"{a.tex} + {_bracketed(b, SUM)}", SUM, a, b)


def _difference(a: "Term", b: "Term") -> "Term":
    return _computed(Context.subtract, f"{a.tex} - {_bracketed(b, PRODUCT)}", SUM, a, b)


def _product(a: "Term", b: "Term") -> "Term":
    tex = rf"{_bracketed(a, PRODUCT)} \times {_bracketed(b, PRODUCT)}"
    if (not a and a.exact) or (not b and b.exact):
        return _made(ZERO, tex, PRODUCT)  # whatever the other factor is
    return _computed(Context.multiply, tex, PRODUCT, a, b)


def _quotient(a: "Term", b: "Term") -> "Term":
    tex = rf"\frac{{{a.tex}}}{{{b.tex}}}"
    if not a and a.exact and b:
        return _made(ZERO, tex, PRODUCT)
    return _computed(Context.divide, tex, PRODUCT, a, b)


def _power(a: "Term", b: "Term") -> "Term":
    value, exact = digits.power(digits.PRINTED, a, b)
    return _made(value, f"{_bracketed(a, ATOM)}^{{{b.tex}}}", PRODUCT, a, b, cut=not exact)


def _whole_quotient(a: "Term", b: "Term") -> "Term":
    """Towards zero, as `//` is for any decimal."""
    return term(ceil(a / b) if (a < 0) != (b < 0) else floor(a / b))


def _remainder(a: "Term", b: "Term") -> "Term":
    return _difference(a, _product(b, _whole_quotient(a, b)))


class Term(Decimal):
    __slots__ = ("binding", "cut", "from_rounded", "tex")
    tex: str
    binding: int  # how tightly the expression holds together, for brackets
    from_rounded: bool  # a number in the expression was rounded
    cut: bool  # the value is not the expression's to every digit, as with a third or the root of 2

    @property
    def exact(self) -> bool:
        return not (self.from_rounded or self.cut)

    __add__, __radd__ = _operator(_sum)
    __sub__, __rsub__ = _operator(_difference)
    __mul__, __rmul__ = _operator(_product)
    __truediv__, __rtruediv__ = _operator(_quotient)
    __floordiv__, __rfloordiv__ = _operator(_whole_quotient)
    __mod__, __rmod__ = _operator(_remainder)
    __pow__, __rpow__ = _operator(_power)

    def __divmod__(self, other: Operand, /) -> tuple[Decimal, Decimal]:
        return self // other, self % other

    def __rdivmod__(self, other: Operand, /) -> tuple[Decimal, Decimal]:
        return divmod(term(other), self)

    def __pos__(self) -> "Term":
        return self

    def __neg__(self) -> "Term":
        tex = "0" if not self and self.tex == plain(self) else f"-{_bracketed(self, PRODUCT if self else ATOM)}"
        return _made(ARITHMETIC.minus(self), tex, PRODUCT, self)

    def __abs__(self) -> "Term":
        bars = r"\left|%s\right|" if self.tex.startswith("-") else "|%s|"  # a plain bar makes it a subtraction
        return _made(Decimal.copy_abs(self), bars % self.tex, ATOM, self)

    # Decimal's own methods would give a bare number, which looks exact and has no working.
    copy_negate, copy_abs = __neg__, __abs__

    def copy_sign(self, other: Operand, context: Context | None = None) -> Decimal:
        return self if self.is_signed() == Decimal(other).is_signed() else -self

    def sqrt(self, context: Context | None = None) -> Decimal:
        return sqrt(self)

    def exp(self, context: Context | None = None) -> Decimal:
        return exp(self)

    def ln(self, context: Context | None = None) -> Decimal:
        return ln(self)

    def log10(self, context: Context | None = None) -> Decimal:
        return log(self, 10)

    def max(self, other: Operand, context: Context | None = None) -> Decimal:
        return maximum(self, other)

    def min(self, other: Operand, context: Context | None = None) -> Decimal:
        return minimum(self, other)

    def fma(self, other: Operand, third: Operand, context: Context | None = None) -> Decimal:
        return _sum(self * other, term(third))

    def scaleb(self, other: Operand, context: Context | None = None) -> Decimal:
        return _product(self, term(10) ** other)

    def _unwritable(self, *arguments: object, **options: object) -> NoReturn:
        raise TypeError("this method of Decimal cannot be written as working. Use a function of qbank.maths.terms.")

    logb = max_mag = min_mag = next_minus = next_plus = next_toward = remainder_near = rotate = shift = _unwritable


def term(value: Operand, exact: bool = True) -> Term:
    """A number as it is printed."""
    if isinstance(value, Term):
        return value
    number = decimal(value)
    leaf = Term(number or number.copy_abs())
    leaf.tex, leaf.binding, leaf.cut = plain(leaf), ATOM, False
    leaf.from_rounded = not exact or (len(leaf.tex) >= _CUT_DIGITS and len(leaf.tex.strip("-0.")) >= _CUT_DIGITS)
    return leaf


def _made(value: Decimal, tex: str, binding: int, *operands: Term, cut: bool = False) -> Term:
    result = Term(value)
    result.tex, result.binding, result.from_rounded, result.cut = tex, binding, False, cut
    for operand in operands:
        result.from_rounded |= operand.from_rounded
        result.cut |= operand.cut
    return result


def _computed(operation: Callable[..., Decimal], tex: str, binding: int, a: Term, b: Term) -> Term:
    value, exact = digits.checked(ARITHMETIC, operation, a, b)
    return _made(value, tex, binding, a, b, cut=not exact)


def _bracketed(inner: Term, least: int) -> str:
    return f"({inner.tex})" if inner.binding < least or inner.tex.startswith("-") else inner.tex


def function(
    value: Decimal,
    template: str,
    *operands: Operand,
    cut: bool = False,
    binding: int = ATOM,
    rests_on: Iterable[Operand] | None = None,
) -> Decimal:
    """A function's value, printed as `template` with each `%s` replaced by an operand.

    It is exact if it is not `cut` and the operands are exact, or those of them that it `rests_on`.
    """
    if Term not in map(type, operands):
        return value
    tex = template % tuple(term(operand).tex for operand in operands)
    return _made(value, tex, binding, *map(term, operands if rests_on is None else rests_on), cut=cut)


def resolved(value: Decimal) -> Decimal:
    """A value of quotients, roots and logarithms, as exact if they cancel: the root of 2, squared, is 2."""
    if not isinstance(value, Term) or not value.cut:
        return value
    short = digits.without_noise(value)
    only_small = value and not short and value.binding != SUM  # nothing has cancelled
    if only_small or ARITHMETIC.subtract(value, short).copy_abs() > _NOISE:
        return value
    result = _made(short, value.tex, value.binding, value)
    result.cut = False
    return result


class Function(Protocol):
    def __call__(self, x: Value, /) -> Value: ...


def _entrywise(of_number: Callable[[Decimal], Decimal]) -> Function:
    def of_either(x: Any, /) -> Any:
        return each(of_either, x) if isinstance(x, np.ndarray) else of_number(decimal(x))

    return of_either


def _smooth(compute: Callable[[int, Decimal], digits.Digits], template: str, binding: int = ATOM) -> Function:
    def of_number(x: Decimal) -> Decimal:
        if not isinstance(x, Term):
            return compute(digits.QUICK, x)[0]
        value, exact = compute(digits.PRINTED, Decimal(x))
        return function(value, template, x, cut=not exact, binding=binding)

    return _entrywise(of_number)


def _stepped(compute: Callable[[Decimal], Decimal], jumps_at: Callable[[Decimal], bool], template: str) -> Function:
    """Between its jumps, such a function is exact even of a rounded number."""

    def of_number(x: Decimal) -> Decimal:
        clean = digits.without_noise(x)
        at_jump = jumps_at(clean)
        return function(compute(clean) or ZERO, template, x, cut=at_jump and clean != x, rests_on=[x] * at_jump)

    return _entrywise(of_number)


def _is_whole(x: Decimal) -> bool:
    return x == x.to_integral_value()


sqrt = _smooth(digits.sqrt, r"\sqrt{%s}")
exp = _smooth(digits.exp, "e^{%s}", PRODUCT)
ln = _smooth(digits.ln, r"\ln(%s)")
tanh = _smooth(digits.tanh, r"\tanh(%s)")
sin = _smooth(digits.sin, r"\sin(%s)")
cos = _smooth(digits.cos, r"\cos(%s)")
tan = _smooth(digits.tan, r"\tan(%s)")
floor = _stepped(lambda x: x.to_integral_value(ROUND_FLOOR), _is_whole, r"\left\lfloor %s \right\rfloor")
ceil = _stepped(lambda x: x.to_integral_value(ROUND_CEILING), _is_whole, r"\left\lceil %s \right\rceil")
sign = _stepped(lambda x: x.compare(ZERO), Decimal.is_zero, r"\operatorname{sign}(%s)")
sigmoid = _entrywise(lambda x: 1 / (1 + exp(-x)))


def log(x: Value, base: int) -> Value:
    return _smooth(partial(digits.log, base=Decimal(base)), rf"\log_{{{base}}}(%s)")(x)


def power(base: Value, exponent: Operand) -> Value:
    """`base ** exponent`, but several times quicker where the exponent is not whole."""

    def of_number(x: Decimal) -> Decimal:
        if isinstance(x, Term) or isinstance(exponent, Term) or _is_whole(decimal(exponent)):
            return x**exponent
        return digits.power(digits.QUICK, x, decimal(exponent))[0]

    return _entrywise(of_number)(base)


class Extreme(Protocol):
    @overload
    def __call__(self, *values: Operand) -> Decimal: ...  # type: ignore[overload-overlap]
    @overload
    def __call__(self, *values: Array | Operand) -> Array: ...


def _extreme(choose: Callable[..., Operand]) -> Extreme:
    def extreme(*values: Any) -> Any:
        kinds = set(map(type, values))
        if np.ndarray in kinds:
            return each(extreme, *values)
        chosen = Decimal(choose(values))
        if Term not in kinds:
            return chosen
        template = rf"\{choose.__name__}({', '.join(['%s'] * len(values))})"
        return function(chosen, template, *values, rests_on=[value for value in values if value == chosen])

    return extreme


maximum, minimum = _extreme(max), _extreme(min)


def total(values: Iterable[Decimal]) -> Decimal:
    """A sum that does not start with `0 +`."""
    return reduce(add, values)


def dot(a: Array, b: Array) -> Decimal:
    """`a @ b` for two vectors, which is a number."""
    return decimal(np.dot(a, b))


@overload
def mean(values: Array | Iterable[Decimal]) -> Decimal: ...
@overload
def mean(values: Array, axis: int, keepdims: bool = False) -> Array: ...
def mean(values: Any, axis: int | None = None, keepdims: bool = False) -> Any:
    """Of every entry, or along an axis."""
    if axis is not None:
        return values.sum(axis, keepdims=keepdims) / Decimal(values.shape[axis])
    entries = list(values.flat if isinstance(values, np.ndarray) else values)
    return total(entries) / Decimal(len(entries))


def softmax(z: Array, axis: int = -1) -> Array:
    largest = z.max(axis, keepdims=True)
    if min(largest.flat) < digits.LOWEST_EXPONENT / 2:
        z = z - largest  # or every exponential would count as the same tiny number
    powers = exp(z)
    shares: Array = powers / powers.sum(axis, keepdims=True)
    return shares
