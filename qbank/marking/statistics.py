"""Classical item statistics. The marks have a row for each student, with NaN for a question not on their paper."""

import numpy as np
from numpy.typing import NDArray

Marks = NDArray[np.float64]

FEWEST_STUDENTS = 10  # for a correlation or a reliability to be given at all
ENOUGH_STUDENTS = 30  # for it to be more than a rough guide

_NO_SPREAD = 1e-12


def discrimination(marks: Marks, column: int) -> float | None:
    """The correlation between a question's marks and the total of the other questions."""
    rows = marks[~np.isnan(marks[:, column])]
    item = rows[:, column]
    rest = np.nansum(rows, axis=1) - item
    if len(rows) < FEWEST_STUDENTS or min(item.var(), rest.var()) < _NO_SPREAD:
        return None
    return float(np.corrcoef(item, rest)[0, 1])


def reliability(marks: Marks) -> float | None:
    """Cronbach's alpha: k / (k - 1) × (1 - the sum of the questions' variances / the variance of the total).

    It is worked from each mark's distance from its question's mean, so papers may hold different questions.
    """
    if len(marks) < FEWEST_STUDENTS:
        return None
    k = np.count_nonzero(~np.isnan(marks)) / len(marks)
    deviations = np.nan_to_num(marks - np.nanmean(marks, axis=0))
    of_questions = (deviations**2).sum(axis=1).mean()
    of_total = (deviations.sum(axis=1) ** 2).mean()
    if k < 2 or of_total < _NO_SPREAD:
        return None
    return float(k / (k - 1) * (1 - of_questions / of_total))
