"""With NumPy's sliding windows, so that no size comes from a formula."""

from fractions import Fraction

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from oracles.perceptron import exact, printed


def windows(x, size, stride, padding=0, dilation=1):
    """Indexed by the output's row and column, then the window's."""
    padded = np.zeros(np.add(x.shape, 2 * padding), x.dtype)
    padded[padding : padding + x.shape[0], padding : padding + x.shape[1]] = x
    spans = [range(0, side * dilation, dilation)[-1] + 1 for side in size]
    return sliding_window_view(padded, spans)[::stride, ::stride, ::dilation, ::dilation]


def truth(question, conventions):
    problem = question["data"]
    x, kernel = (np.array([exact(row) for row in problem.get(name, [])]) for name in ("x", "kernel"))
    size = kernel.shape if kernel.size else (problem["kernel_size"] * 2)[:2]
    stride = problem.get("stride", size[0] if "pool" in problem else 1)
    grid = x if x.size else np.zeros((problem["size"] * 2)[:2], bool)
    views = windows(grid, size, stride, problem.get("padding", 0), problem.get("dilation", 1))
    if not x.size:
        return {"size": views.shape[: len(problem["size"])]}
    if "pool" not in problem:
        y = (views * kernel).sum((2, 3)) + Fraction(str(problem.get("b", 0)))
    else:
        y = views.max((2, 3)) if problem["pool"] == "max" else views.sum((2, 3)) / views[0, 0].size
    return {"y": printed(y.flat)}
