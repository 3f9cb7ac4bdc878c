"""With NumPy's sliding windows, so that no true size comes from a formula."""

from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oracles import instead
from oracles.perceptron import exact, printed
from oracles.receptive_field import fields
from oracles.sizes import side


def windows(x, size, stride, padding=0, dilation=1):
    """Indexed by the output's row and column, then the window's."""
    spans = [range(0, length * dilation, dilation)[-1] + 1 for length in size]
    return sliding_window_view(np.pad(x, padding), spans)[::stride, ::stride, ::dilation, ::dilation]


def misplaced_windows(x, size, stride, padding, dilation, mistake):
    """As many windows as the answer has entries, wherever the mistake puts them."""
    rows, columns = windows(x, size, stride, padding, dilation).shape[:2]
    ends = (0, 2 * padding) if mistake == "one_side_padded" else padding
    x = np.pad(x, ends, "edge" if mistake == "padded_with_edge" else "constant")
    stride, dilation = instead(mistake, stride, stride_ignored=1), instead(mistake, dilation, dilation_ignored=1)
    return windows(x, size, stride, 0, dilation)[:rows, :columns]


def entries_used(window, mistake):
    return instead(mistake, window, last_row_left_out=window[..., :-1, :], last_column_left_out=window[..., :-1])


def convolved(views, kernel, b, mistake):
    kernel = instead(
        mistake,
        kernel,
        kernel_flipped=kernel[::-1, ::-1],
        kernel_mirrored=kernel[:, ::-1],
        kernel_upside_down=kernel[::-1],
        kernel_transposed=kernel.T,
        kernel_signs_lost=abs(kernel),
    )
    b = instead(mistake, b, bias_dropped=0, bias_subtracted=-b, bias_per_input=kernel.size * b)
    return (
        entries_used(views * kernel, mistake).sum((2, 3)) / Fraction(instead(mistake, 1, products_averaged=kernel.size))
        + b
    )


def pooled(window, kind, x, mistake):
    if mistake == "other_pooling":
        kind = "average" if kind == "max" else "max"
    window = entries_used(instead(mistake, window, signs_ignored=abs(window)), mistake)
    count = instead(mistake, window.size, divided_by_side=len(window), divided_by_input=x.size)
    return instead(
        mistake,
        window.max() if kind == "max" else Fraction(window.sum()) / count,
        window_summed=window.sum(),
        smallest_taken=window.min(),
        corner_taken=window[0, 0],
        range_midpoint=Fraction(window.max() + window.min()) / 2,
    )


def pooling_regions(x, views, stride, gap, mistake):
    """The cells behind each output, row by row."""
    rows, columns, height, width = views.shape
    match mistake:
        case "rows_pooled":
            return list(x[:, None])
        case "columns_pooled":
            return list(x.T[:, None])
        case "window_too_wide":
            onward = (x[i * stride :: gap, j * stride :: gap] for i, j in np.ndindex(rows, columns))
            return [cells[: height + 1, : width + 1] for cells in onward]
    return list(views.reshape(-1, height, width))


def truth(question, conventions, mistake):
    problem = question["data"]
    if "layers" in problem:
        return fields(problem, mistake)
    x, kernel = (np.array([exact(row) for row in problem.get(name, [])]) for name in ("x", "kernel"))
    size = kernel.shape if kernel.size else (problem["kernel_size"] * 2)[:2]
    stride = problem.get("stride", size[0] if "pool" in problem else 1)
    moves = stride, problem.get("padding", 0), problem.get("dilation", 1)
    if not x.size:
        grid = (problem["size"] * 2)[:2]
        if mistake is None:
            sides = windows(np.zeros(grid, bool), size, *moves).shape[:2]
        else:
            sides = printed(side(n, k, *moves, mistake) for n, k in zip(grid, size, strict=True))
        return {"size": sides[: 1 if len(set(grid)) == len(set(size)) == 1 else 2]}

    views = misplaced_windows(x, size, *moves, mistake)
    if "pool" in problem:
        regions = pooling_regions(x, views, stride, problem.get("dilation", 1), mistake)
        y = np.reshape([pooled(each, problem["pool"], x, mistake) for each in regions], views.shape[:2])
    else:
        y = convolved(views, kernel, Fraction(str(problem.get("b", 0))), mistake)
    return {"y": printed(instead(mistake, y, outputs_accumulated=y.cumsum(), output_transposed=y.T).flat)}
