"""The checker of printed lines."""

import pytest
from printed import check_line


@pytest.mark.parametrize(
    "line",
    [
        r"-\log_{2}(0.5) = 7",
        r"y = \sinh(0) = 0",
        r"y = \binom{4}{2} = 6",
        r"y = \operatorname{erf}(0) = 0",
        r"y = 3! = 6",
        r"y = 2(3) = 6",
        r"y = e^{1}^{2} \approx 7.389",
        r"y = (1 + 2 = 3",
        r"y = \sigma(0) = 7",
        r"y = f(0.3) = 7",
        r"y = 0.5x = 7",
        r"y = 1 + 1 = 3 \text{ units}",
        r"2 + 2 = y = 5",
        r"y=1+1=3",
        r"x = 1, \quad y = 1 + 1 = 3",
        r"[1 + 1, 2] = [2, 3]",
        r"\begin{bmatrix} 1 & 2 \end{bmatrix} \begin{bmatrix} 1 \\ 2 \end{bmatrix} = 5",
    ],
)
def test_a_false_or_unreadable_line_fails(line):
    with pytest.raises(AssertionError):
        check_line(line)


@pytest.mark.parametrize(
    ("line", "relations"),
    [
        (r"-\log_{2}(0.5) = 1", 1),
        (r"y = ||-2| - 5| = 3 > 0", 2),
        (r"\sum_{i=1}^{2} x_{i} = 1 + \frac{\frac{1}{2}}{2^{-1}} = 2", 1),
        (r"y = \cos(\pi) = -1, \quad z = \sqrt{2} \approx 1.41", 2),
        (r"9x_{2} = -6x_{1} + 1", 0),
        (r"\mathrm{shape}(W^{[1]}) = [11, 2]", 0),
    ],
)
def test_a_true_line_passes(line, relations):
    assert check_line(line) == relations
