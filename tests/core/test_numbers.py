from decimal import Decimal
from fractions import Fraction
from math import floor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qbank import QbankError
from qbank.core.numbers import all_rounded, near_tie, plain, read_number, rounded

decimals = st.decimals(-1000, 1000, places=6)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (".5", "0.5"),
        ("0,5", "0.5"),
        ("−0.2", "-0.2"),
        ("- 3", "-3"),
        ("+2.", "2"),
        ("1/2", "0.5"),
        ("1e-3", "0.001"),
        ("1E2", "100"),
        ("-0.0", "0"),
        (0.1, "0.1"),
    ],
)
def test_a_number_means_the_decimal_that_was_typed(typed, value):
    assert plain(read_number(typed)) == value


@pytest.mark.parametrize(
    "typed",
    ["", "nan", "inf", "1e999999999", "1e-999999999", "1e9999999999999", "1/0", "1.2.3", "1_0", "9" * 5000, True],
)
def test_what_is_not_a_number_in_range_is_refused(typed):
    with pytest.raises(QbankError):
        read_number(typed)


@given(decimals, st.integers(0, 6))
def test_rounding_is_half_away_from_zero(value, places):
    size = Fraction(floor(abs(Fraction(value)) * 10**places + Fraction(1, 2)), 10**places)
    result = rounded(value, places)
    assert result == (size if value > 0 else -size)
    assert list(map(str, all_rounded((value,), places))) == [str(result)]
    assert result or not plain(result).startswith("-")


@pytest.mark.parametrize(
    ("value", "near"), [("0.1235", True), ("-0.12349", True), ("0.12345", False), ("0.123", False)]
)
def test_near_tie(value, near):
    assert near_tie(Decimal(value), 3) == near


@given(st.text(max_size=12) | st.from_regex(r"[-+−0-9.,/eE ]{1,12}", fullmatch=True))
def test_any_text_is_a_finite_number_or_a_clear_refusal(typed):
    try:
        assert read_number(typed).is_finite()
    except QbankError as error:
        assert typed.strip()[:40] in str(error)
