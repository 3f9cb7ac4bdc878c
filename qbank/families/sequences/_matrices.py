"""Drawing the matrices of a sequence model, and checking those that a user typed."""

from numpy.random import Generator

from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ZERO, Matrix, Vector
from qbank.questions.sampling import Numbers


def drawn(numbers: Numbers, rows: int, columns: int, rng: Generator) -> Matrix:
    entries = numbers.draw(rows * columns, rng)
    return tuple(entries[start : start + columns] for start in range(0, len(entries), columns))


def shape(name: str, matrix: Matrix) -> tuple[int, int]:
    limits.within(f"the number of rows in {name}", len(matrix), 1, limits.WIDTH)
    limits.within(f"the length of a row of {name}", len(matrix[0]), 1, limits.WIDTH)
    if len(set(map(len, matrix))) > 1:
        raise QbankError(f"the rows of {name} differ in length. Give each the same number of entries.")
    return len(matrix), len(matrix[0])


def require_shape(name: str, matrix: Matrix, rows: int, columns: int, layout: str) -> None:
    if not matrix:
        raise QbankError(f"missing key '{name}'. It has {layout}.")
    if (found := shape(name, matrix)) != (rows, columns):
        raise QbankError(f"{name} is {found[0]} by {found[1]}, but must be {rows} by {columns}: {layout}.")


def one_each(name: str, vector: Vector, count: int, noun: str) -> Vector:
    """The vector, or zeros if it was left out."""
    if vector and len(vector) != count:
        raise QbankError(f"{name} has {counted(len(vector), 'number')}, but needs {count}: one for each {noun}.")
    return vector or (ZERO,) * count
