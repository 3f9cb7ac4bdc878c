"""What a formula can do. Each operation works on plain decimals, and on terms that print themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from operator import add, eq, ge, gt, le, lt, mul, ne, neg, sub, truediv

from qbank import limits
from qbank.maths import terms
from qbank.maths.terms import PRODUCT, Term, function
from qbank.numbers import ARITHMETIC, ONE, ZERO, rounded

LARGEST = Decimal(10) ** 15  # of any value along the way
LARGEST_EXPONENT = 1000

_QUICK = Context(prec=32)  # as many digits as exp and ln have
_SLOW = 25  # the cost of a function that is computed digit by digit, where a sum costs 1


@dataclass(frozen=True)
class Operation:
    apply: Callable[..., Decimal]
    least: int = 1  # arguments
    most: int = 1
    cost: int = 1
    flat: bool = False  # a whole stretch of arguments can give 0, so a zero from it is no accident


def settled(value: Decimal) -> Decimal:
    """Without the error of its last digits, so that 3 × (1/3) counts as 1."""
    return rounded(value, limits.DECIMALS)


def _exp(x: Decimal) -> Decimal:
    value = terms.exp(x)
    if isinstance(value, Term):
        value.binding = PRODUCT  # its square needs brackets
    return value


def _digits_for(x: Decimal) -> Context:
    """Printed working can carry many guard digits, and the other passes need to be quick."""
    return ARITHMETIC if isinstance(x, Term) else _QUICK


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if exponent.copy_abs() > LARGEST_EXPONENT:
        raise OverflowError
    if isinstance(base, Term) or exponent == exponent.to_integral_value():
        return base**exponent
    return _QUICK.power(_QUICK.plus(base), _QUICK.plus(exponent))


def _sqrt(x: Decimal) -> Decimal:
    return function(_digits_for(x).sqrt(x), r"\sqrt{%s}", x)


def _log(base: int) -> Operation:
    ln_base = ARITHMETIC.ln(base)

    def log(x: Decimal) -> Decimal:
        digits = _digits_for(x)
        return function(digits.divide(digits.ln(x), ln_base), rf"\log_{{{base}}}(%s)", x)

    return Operation(log, cost=_SLOW)


def _extreme(choose: Callable[..., Decimal]) -> Operation:
    def extreme(*values: Decimal) -> Decimal:
        return function(Decimal(choose(values)), rf"\{choose.__name__}({', '.join(['%s'] * len(values))})", *values)

    return Operation(extreme, 2, 10, flat=True)


def _floor(x: Decimal) -> Decimal:
    return function(terms.floor(settled(x)), r"\left\lfloor %s \right\rfloor", x)


def _ceil(x: Decimal) -> Decimal:
    return function(settled(x).to_integral_value(ROUND_CEILING), r"\left\lceil %s \right\rceil", x)


def _sign(x: Decimal) -> Decimal:
    return function(settled(x).compare(ZERO), r"\operatorname{sign}(%s)", x)


def _test(holds: Callable[[Decimal, Decimal], object]) -> Operation:
    return Operation(lambda a, b: ONE if holds(settled(a), settled(b)) else ZERO, 2, 2, cost=2)


FUNCTIONS = {
    "exp": Operation(_exp, cost=_SLOW),
    "ln": Operation(terms.ln, cost=_SLOW),
    "log2": _log(2),
    "log10": _log(10),
    "sqrt": Operation(_sqrt, cost=5),
    "abs": Operation(abs),
    "max": _extreme(max),
    "min": _extreme(min),
    "floor": Operation(_floor, flat=True),
    "ceil": Operation(_ceil, flat=True),
    "sign": Operation(_sign),
    "relu": Operation(lambda x: terms.maximum(0, x), flat=True),
    "sigmoid": Operation(lambda x: 1 / (1 + _exp(-x)), cost=_SLOW),
    "tanh": Operation(terms.tanh, cost=_SLOW),
}
NEGATE = Operation(neg)
ARITHMETIC_SIGNS = {
    "+": Operation(add, 2, 2),
    "-": Operation(sub, 2, 2),
    "*": Operation(mul, 2, 2),
    "/": Operation(truediv, 2, 2),
    "^": Operation(_power, 2, 2, cost=2 * _SLOW),
}
# These give 1 for true and 0 for false, and only a condition can use them.
COMPARISONS = {sign: _test(holds) for sign, holds in {"<": lt, "<=": le, ">": gt, ">=": ge, "=": eq, "!=": ne}.items()}
AND, OR = _test(lambda a, b: a and b), _test(lambda a, b: a or b)
