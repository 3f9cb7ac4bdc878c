"""Randomised neural-network hand calculations: drills, exams, keys and worked solutions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qbank.errors import QbankError

if TYPE_CHECKING:
    from qbank.api.sheet import sheet
    from qbank.api.solve import solve

__all__ = ["QbankError", "sheet", "solve"]


def __getattr__(name: str) -> Any:
    # Each function is in the api module of its name, loaded on first use so that the command starts quickly.
    if name not in __all__:
        raise AttributeError(f"module 'qbank' has no attribute '{name}'")
    return getattr(import_module(f"qbank.api.{name}"), name)
