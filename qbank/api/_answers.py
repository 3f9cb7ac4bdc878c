"""Answers and problems that are given in Python, as marking and the solvers read them."""

from decimal import Decimal
from typing import Any

import numpy as np

from qbank.content.language import _
from qbank.core.errors import QbankError
from qbank.core.numbers import never_thousands


def as_typed(answer: Any) -> str:
    """A value of Python's or NumPy's as a student would type it, a matrix row by row."""
    if isinstance(answer, str):
        return answer
    try:
        return " ".join(map(_entry, np.ravel(sorted(answer) if isinstance(answer, set) else answer)))
    except (ValueError, TypeError, RuntimeError):  # uneven rows, or a tensor that will not become an array
        raise QbankError("give a number, a list or array of them with rows of one length, or text.") from None


def _entry(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return _("T") if value else _("F")
    if isinstance(value, float | np.floating) and np.isfinite(value):
        # An exact key has no tolerance, so the noise of binary arithmetic must go: 0.1 + 0.2 is 0.3.
        places = 11 if isinstance(value, float) else 5
        rounded = round(float(value), places)
        digits = str(int(rounded)) if rounded.is_integer() else f"{Decimal(f'{rounded:.{places + 1}g}'):f}"
        return never_thousands(digits)
    return value if isinstance(value, str) else never_thousands(str(value))


def without_numpy(data: Any) -> Any:
    """With lists for arrays. A float goes by the digits that it prints, so that a float32's 0.1 is still 0.1."""
    if isinstance(data, np.ndarray):
        return without_numpy(list(np.asarray(data)) if data.ndim else data[()])
    if isinstance(data, np.generic):
        return float(str(data)) if isinstance(data, np.floating) else data.item()
    if isinstance(data, dict):
        return {key: without_numpy(value) for key, value in data.items()}
    return list(map(without_numpy, data)) if isinstance(data, list | tuple) else data
