"""The caller's decimal context neither changes our results nor is changed by them."""

from collections.abc import Callable
from decimal import localcontext
from functools import wraps
from typing import ParamSpec, TypeVar

from qbank.core.numbers import EVERYDAY

P = ParamSpec("P")
T = TypeVar("T")


def own_context(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        with localcontext(EVERYDAY):
            return function(*arguments, **options)

    return call
