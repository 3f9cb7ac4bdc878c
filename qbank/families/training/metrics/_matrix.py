"""A confusion matrix. It is kept with a row for each true class, however the course prints it."""

from decimal import Decimal
from typing import Literal

from numpy.random import Generator

from qbank.content.blocks import Table
from qbank.content.language import _
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import Matrix, plain
from qbank.families.training.metrics._measures import Counts, as_counted
from qbank.maths.arrays import Array
from qbank.maths.terms import total
from qbank.maths.work import Mistake, Work, declared
from qbank.questions.calculation import Redraw
from qbank.questions.settings import Setting

ONE_CELL = Mistake(
    "one_error_cell",
    "only the first wrong cell counted",
    "FP and FN each add up every cell of the class's column or row that is off the diagonal.",
)
LARGEST_CELL = Mistake(
    "largest_error_cell",
    "only the largest wrong cell counted",
    "Every other class adds to FP and FN, not only the one that is confused with this class most often.",
)
MISTAKES = declared(globals())

Axis = Literal["rows", "columns"]
CLASSES = Setting[int | None]("classes", int, "the classes of a confusion matrix", None, (2, 5))
MOST_CLASSES = 10


def drawn_matrix(classes: int, rng: Generator) -> Matrix:
    """Classes of unequal size, each of which is most often predicted rightly."""
    counts = rng.integers(2, 3 + 44 // (classes - 1), (classes, classes))
    counts[range(classes), range(classes)] = counts.max(1) + rng.integers(1, 70, classes)
    if len(set(counts.diagonal())) < classes or (counts.sum(0) == counts.sum(1)).any():
        raise Redraw("two counts that could be confused are equal")
    return tuple(tuple(map(Decimal, row)) for row in counts.tolist())


def tally(M: Array, k: int, work: Work) -> Counts:
    """The counts of class k against the rest."""
    others = [j for j in range(len(M)) if j != k]
    several = len(others) > 1

    def added(cells: list[Decimal]) -> Decimal:
        wrong = {ONE_CELL: several and (lambda: cells[0]), LARGEST_CELL: several and (lambda: max(cells))}
        return work.unless(total(cells), wrong)

    rest = total(M[i, j] for i in others for j in others)
    return Counts(M[k, k], added([M[i, k] for i in others]), added([M[k, j] for j in others]), rest)


def as_read(M: Array, k: int, work: Work) -> Counts:
    return as_counted(tally(M, k, work), work)


def layout(true_classes: Axis | None) -> str:
    return _(
        "A classifier has the confusion matrix below, with a column for each true class."
        if true_classes == "columns"
        else "A classifier has the confusion matrix below, with a row for each true class."
    )


def matrix_table(matrix: Matrix, true_classes: Axis | None) -> Table:
    numbers = range(1, len(matrix) + 1)
    down = [_("True %(number)s", number=number) for number in numbers]
    across = [_("Predicted %(number)s", number=number) for number in numbers]
    if true_classes == "columns":
        down, across, matrix = across, down, tuple(zip(*matrix, strict=True))
    rows = ((name, *(f"${plain(count)}$" for count in row)) for name, row in zip(down, matrix, strict=True))
    return Table((_("Class"), *across), tuple(rows))


def require_counts(matrix: Matrix) -> None:
    limits.within("the number of classes in matrix", len(matrix), 2, MOST_CLASSES)
    if any(len(row) != len(matrix) for row in matrix):
        raise QbankError(f"matrix must be square: each of its {len(matrix)} rows needs a count for each class.")
    if any(count < 0 or count % 1 for row in matrix for count in row) or not any(map(any, matrix)):
        raise QbankError("matrix holds counts of examples: whole numbers, none negative and not all 0.")
