"""Convolution, as networks do it (the kernel is not flipped), and pooling, on one channel."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, chain, product
from operator import mul
from typing import Literal

from msgspec import Struct

from qbank.content.text import matrix_tex
from qbank.core.numbers import ZERO, Matrix
from qbank.maths.notation import symbol
from qbank.maths.terms import function, total
from qbank.maths.work import Work
from qbank.networks import convolution_mistakes as m
from qbank.networks.threshold import weighted_sum
from qbank.networks.windows import Window, output_size


class Scan(Struct, frozen=True, omit_defaults=True, gc=False):
    """A window over `x` or, if only the output's size is wanted, over an input of some `size`."""

    x: Matrix = ()
    size: tuple[int, ...] = ()  # the height and the width, or one number for a square
    kernel: Matrix = ()
    kernel_size: tuple[int, ...] = ()  # where there is no kernel
    pool: Literal["max", "average"] | None = None
    stride: int | None = None  # 1, or for pooling the window's height
    padding: int = 0
    dilation: int = 1
    b: Decimal | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return (len(self.x), len(self.x[0])) if self.x else (self.size[0], self.size[-1])

    @property
    def window(self) -> Window:
        sides = (len(self.kernel), len(self.kernel[0])) if self.kernel else (self.kernel_size[0], self.kernel_size[-1])
        return Window(sides, self.stride or (sides[0] if self.pool else 1), self.padding, self.dilation)

    @property
    def starts(self) -> tuple[range, range]:
        return self.window.starts(self.shape[0], 0), self.window.starts(self.shape[1], 1)

    @property
    def square(self) -> bool:
        return len(set(self.shape)) == len(set(self.window.size)) == 1


def scan(problem: Scan, work: Work) -> None:
    """The result is the output's `size` or, if there is an `x`, its values `y`."""
    shape = tuple(map(Decimal, problem.shape))
    if not problem.x:
        work.result("size", output_size(shape, problem.window, work)[: 1 if problem.square else 2])
        return
    if work.writing:
        output_size(shape, problem.window, work, "Find the size of the output.")
    else:
        work.step("")  # a slip in the size changes the shape, which is no answer to this question

    rows, columns = map(len, problem.starts)
    if problem.padding:
        work.step("Surround the input with zeros.")
        if work.writing:
            height, width = (range(-problem.padding, side + problem.padding) for side in problem.shape)
            work.state(matrix_tex(_cells(problem.x, height, width, work)))
    kernel, y = _as_laid(problem.kernel, work) if problem.kernel else (), []
    for (i, j), window in zip(product(range(rows), range(columns)), _windows(problem, work), strict=True):
        if work.writing:
            action = {None: "multiply by the kernel and add", "max": "take the largest", "average": "take the mean"}
            work.step(f"Window for row {i + 1}, column {j + 1}: {action[problem.pool]}.")
            work.state(matrix_tex(window))
        else:
            work.step("")
        value = _pooled(window, problem, work) if problem.pool else _convolved(window, kernel, problem.b, work)
        y.append(work.let(symbol("y", f"{i + 1}{j + 1}"), value))

    work.step("Set the values out in the order of their windows.")
    if rows == columns > 1 and work.slips(m.OUTPUT_TRANSPOSED):
        y = [value for column in range(columns) for value in y[column::columns]]
    if not problem.pool and len(y) > 1 and work.slips(m.OUTPUTS_ACCUMULATED):
        y = list(accumulate(y))
    work.result("y", y)
    if work.writing:
        body = r" \\ ".join(" & ".join(f"y_{{{i + 1}{j + 1}}}" for j in range(columns)) for i in range(rows))
        work.state(rf"Y = \begin{{bmatrix}} {body} \end{{bmatrix}}")


def _windows(problem: Scan, work: Work) -> Iterator[Matrix]:
    """The entries under the window at each position, row by row."""
    window, (tops, lefts), x = problem.window, problem.starts, problem.x
    if window.stride > 1 and work.slips(m.STRIDE_IGNORED, ahead=1):
        tops, lefts = (range(starts[0], starts[0] + len(starts)) for starts in (tops, lefts))
    shift = window.padding if window.padding and work.slips(m.ONE_SIDE_PADDED) else 0
    gap = 1 if window.dilation > 1 and work.slips(m.DILATION_IGNORED, ahead=1) else window.dilation
    height, width = window.size
    if problem.pool:
        if len(x) == len(tops) * len(lefts) and work.slips(m.ROWS_POOLED, ahead=1):
            return ((row,) for row in x)
        if len(x[0]) == len(tops) * len(lefts) and work.slips(m.COLUMNS_POOLED, ahead=1):
            return ((column,) for column in zip(*x, strict=True))
        if work.slips(m.WINDOW_TOO_WIDE, ahead=1):
            height, width = height + 1, width + 1
        return (
            tuple([row[left : left + width * gap : gap] for row in x[top : top + height * gap : gap]])
            for top, left in product(tops, lefts)
        )
    return (
        _cells(
            x,
            range(top + shift, top + shift + height * gap, gap),
            range(left + shift, left + shift + width * gap, gap),
            work,
        )
        for top, left in product(tops, lefts)
    )


def _cells(x: Matrix, rows: range, columns: range, work: Work) -> Matrix:
    """These entries of x, with zeros outside it."""
    height, width = len(x), len(x[0])
    if (rows[0] < 0 or columns[0] < 0 or rows[-1] >= height or columns[-1] >= width) and work.slips(m.PADDED_WITH_EDGE):
        return tuple(tuple(x[min(max(i, 0), height - 1)][min(max(j, 0), width - 1)] for j in columns) for i in rows)
    return tuple([tuple([x[i][j] if 0 <= i < height and 0 <= j < width else ZERO for j in columns]) for i in rows])


def _as_laid(kernel: Matrix, work: Work) -> Matrix:
    if work.slips(m.KERNEL_FLIPPED, ahead=1):
        return tuple(row[::-1] for row in kernel[::-1])
    if work.slips(m.KERNEL_MIRRORED, ahead=1):
        return tuple(row[::-1] for row in kernel)
    if work.slips(m.KERNEL_UPSIDE_DOWN, ahead=1):
        return kernel[::-1]
    if len(kernel) == len(kernel[0]) and work.slips(m.KERNEL_TRANSPOSED, ahead=1):
        return tuple(zip(*kernel, strict=True))
    if work.slips(m.KERNEL_SIGNS_LOST, ahead=1):
        return tuple(tuple(map(abs, row)) for row in kernel)
    return kernel


def _entries(window: Matrix, work: Work) -> tuple[Decimal, ...]:
    if len(window) > 1 and work.slips(m.LAST_ROW_LEFT_OUT):
        window = window[:-1]
    if len(window[0]) > 1 and work.slips(m.LAST_COLUMN_LEFT_OUT):
        window = tuple(row[:-1] for row in window)
    return work.given(chain.from_iterable(window))


def _convolved(window: Matrix, kernel: Matrix, b: Decimal | None, work: Work) -> Decimal:
    x, k = _entries(window, work), _entries(kernel, work)
    if work.slips(m.PRODUCTS_AVERAGED):
        return total(map(mul, x, k)) / len(x) + (b or 0)
    if b is None:
        return total(map(mul, x, k))
    (bias,) = work.given((work.notation.shown_bias(b),))
    z: Decimal = weighted_sum(x, k, bias, work)
    return z


def _pooled(window: Matrix, problem: Scan, work: Work) -> Decimal:
    x = _entries(window, work)
    if min(x) < 0 and work.slips(m.SIGNS_IGNORED):
        x = tuple(map(abs, x))
    if len(x) == 1 or work.slips(m.CORNER_TAKEN):
        return x[0]
    if work.slips(m.WINDOW_SUMMED):
        return total(x)
    if problem.pool == "max" and work.slips(m.SMALLEST_TAKEN):
        return min(x)
    if (problem.pool == "max") != work.slips(m.OTHER_POOLING):
        return function(max(x), rf"\max({', '.join(['%s'] * len(x))})", *x)
    if work.slips(m.DIVIDED_BY_SIDE):
        return total(x) / len(window)
    if work.slips(m.DIVIDED_BY_INPUT):
        return total(x) / (len(problem.x) * len(problem.x[0]))
    return (max(x) + min(x)) / 2 if work.slips(m.RANGE_MIDPOINT) else total(x) / len(x)
