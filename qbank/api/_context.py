"""The caller's decimal context neither changes our results nor is changed by them. Nor does a call's language last.

The arguments that many functions share are checked here too.
"""

from collections.abc import Callable
from contextvars import copy_context
from decimal import localcontext
from functools import wraps
from inspect import getfullargspec
from numbers import Integral
from os import PathLike
from typing import ParamSpec, TypeVar

from qbank.core.errors import QbankError
from qbank.core.numbers import EVERYDAY

P = ParamSpec("P")
T = TypeVar("T")


def own_context(function: Callable[P, T]) -> Callable[P, T]:
    listed = getfullargspec(function).varargs
    kinds = {"families": str, "paths": str | PathLike}.get(listed or "", object)

    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        if not all(isinstance(each, kinds) for each in arguments):
            raise QbankError(f"give the {listed} as text, one to an argument. For a list, write *{listed}.")
        if not isinstance(seed := options.get("seed"), Integral | None):
            raise QbankError(f"a seed is a whole number, as in seed=3, not {seed!r:.40}.")
        for name, value in options.items():
            if isinstance(value, Integral) and not isinstance(value, int):  # NumPy's
                options[name] = int(value)
        with localcontext(EVERYDAY):
            return copy_context().run(function, *arguments, **options)

    return call
