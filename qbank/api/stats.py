"""A student's progress."""

from pathlib import Path

from qbank.api._context import own_context
from qbank.practice.history import History
from qbank.practice.progress import Progress


@own_context
def stats(history: str | Path | None = None) -> Progress:
    """The level and counts in each family, and every mistake made, from the history of `qbank drill`."""
    return Progress.of(History(history).read())
