"""Select-all and true-or-false answers: their rules, and how they are typed."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product

import pytest

from qbank.content.language import language_named, speaking
from qbank.core.errors import QbankError
from qbank.marking.typed_ticks import read_selection, read_truths
from qbank.questions.ticks import share_earned


def vector(entries):
    return tuple(map(Decimal, entries))


def keys(count, right, otherwise):
    """Every order in which a paper can have the options."""
    return [
        vector(1 if at in chosen else otherwise for at in range(count)) for chosen in combinations(range(count), right)
    ]


@pytest.mark.parametrize(("otherwise", "entries"), [(0, (0, 1)), (-1, (-1, 0, 1))])
@pytest.mark.parametrize(("count", "right"), [(count, right) for count in range(2, 6) for right in range(1, count)])
def test_no_fixed_pattern_pays_and_only_the_key_earns_all(count, right, otherwise, entries):
    orders = keys(count, right, otherwise)
    for pattern in map(vector, product(entries, repeat=count)):
        shares = [share_earned("balanced", key, pattern) for key in orders]
        assert sum(shares) == 0
        assert [share == 1 for share in shares] == [key == pattern for key in orders]
        assert len(set(pattern)) > 1 or not any(shares)


def test_the_figures_in_the_manual():
    key = vector((1, 0, 1, 0, 0))
    earned = [share_earned("balanced", key, read_selection(each, "ABCDE")) for each in ("AC", "ABC", "A", "B")]
    assert earned == [1, Fraction(2, 3), Fraction(1, 2), Fraction(-1, 3)]
    for rule, best in (("no_negative", Fraction(1, 5)), ("all_or_nothing", Fraction(1, 10))):
        patterns = map(vector, product((0, 1), repeat=5))
        assert max(sum(share_earned(rule, key, each) for key in keys(5, 2, 0)) / 10 for each in patterns) == best


def test_true_and_false_statements_each_share_half():
    key = vector((1, -1, -1))
    earned = [share_earned("balanced", key, read_truths(each, "ABC")) for each in ("T--", "-F-", "TFT", "F--")]
    assert earned == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 2), Fraction(-1, 2)]
    for rule, lost in (("balanced", -1), ("no_negative", 0), ("all_or_nothing", 0)):
        for true in (1, -1):
            assert [share_earned(rule, vector([true]), vector([each])) for each in (true, -true)] == [1, lost]


@pytest.mark.parametrize(
    "typed", ["AC", "ca", "a, c", "A;C", "A C", "(A) (C)", "A and C", "a/c", "[A,C]", "A & C", "A+C"]
)
def test_a_selection_as_people_type_it(typed):
    assert read_selection(typed, "ABCD") == (1, 0, 1, 0)


@pytest.mark.parametrize(
    ("code", "typed"),
    [
        ("de", ("C und D", "alle", "keine")),
        ("es", ("(C) y (D)", "todas", "ninguna")),
        ("fr", ("c et d", "toutes", "aucune")),
    ],
)
def test_a_selection_in_the_students_language(code, typed):
    with speaking(language_named(code)):
        assert [read_selection(each, "ABCD") for each in typed] == [(0, 0, 1, 1), (1, 1, 1, 1), (0, 0, 0, 0)]
        assert read_selection("C and D", "ABCD") == (0, 0, 1, 1)


@pytest.mark.parametrize("typed", ["AE", "AA", "A-C", "1,3", "A or C", ",", "true"])
def test_an_unclear_selection_is_refused(typed):
    with pytest.raises(QbankError, match="letters A to D"):
        read_selection(typed, "ABCD")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *((each, (1,)) for each in ("T", "t", "true", "TRUE", "True.", "yes", "WAHR", "(T)")),
        *((each, (-1,)) for each in ("F", "false", "FALSE", "no", "FAUX")),
        *((each, (1, -1, 1)) for each in ("TFT", "t f t", "true, false, true", "T;F;T", "T-F-T", "A: T, B: F, C: T")),
        *((each, (1, 0, -1)) for each in ("T-F", "T - F", "T,,F", "T_F", "(C) false (A) true", "a=t; c=f")),
    ],
)
def test_truths_as_people_type_them(typed, read):
    assert read_truths(typed, "ABC"[: len(read)]) == read


@pytest.mark.parametrize("typed", ["TF", "TFTT", "AC", "true", "A: T, A: F", "D: T", "T F maybe", "A: T, B"])
def test_unclear_truths_are_refused(typed):
    with pytest.raises(QbankError, match="each of the 3 statements"):
        read_truths(typed, "ABC")
