"""Symbols for a quantity that is a number in one question and a vector in another."""

from decimal import Decimal
from functools import cache

from qbank.content.text import row_tex
from qbank.core.numbers import Vector
from qbank.maths.arrays import entry_symbols
from qbank.maths.notation import symbol


def whole(name: str, size: int, index: int | str = "") -> str:
    """In bold if it is a vector."""
    return symbol(name, str(index), bold=size > 1)


@cache
def entries(name: str, size: int, index: int | str = "") -> tuple[str, ...]:
    one = symbol(name, str(index))
    return tuple(entry_symbols(one, (size,))) if size > 1 else (one,)


def stated(name: str, values: Vector | Decimal, index: int | str = "") -> str:
    """`w_0 = [1, 2]`."""
    values = (values,) if isinstance(values, Decimal) else values
    return f"{whole(name, len(values), index)} = {row_tex(values)}"
