"""Formulas, against mpmath."""

import re
from decimal import Decimal, localcontext

import mpmath
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mpmath import mpf
from printed import value_of

from qbank.bank.formulas import Formula
from qbank.bank.functions import settled
from qbank.bank.tex import checked_maths
from qbank.bank.variables import filled, usual_symbol
from qbank.core.errors import QbankError
from qbank.core.numbers import ARITHMETIC
from qbank.maths.terms import term

VALUES = {"x": "-1.5", "y": "0.4", "lambda": "3"}
ORACLE = {
    "exp": mpmath.exp,
    "ln": mpmath.ln,
    "log2": lambda x: mpmath.log(x, 2),
    "log10": mpmath.log10,
    "sqrt": mpmath.sqrt,
    "abs": abs,
    "relu": lambda x: max(0, x),
    "sigmoid": lambda x: 1 / (1 + mpmath.exp(-x)),
    "tanh": mpmath.tanh,
    "max": max,
    "min": min,
}


def value(text, written=False, condition=False):
    values = {name: term(Decimal(typed)) if written else Decimal(typed) for name, typed in VALUES.items()}
    with localcontext(ARITHMETIC):
        return Formula(text, VALUES, condition).value(values, written)


def expressions():
    shapes = ["%s + %s", "%s - %s", "%s * %s", "%s / %s", "(%s)", "-%s", "(%s)^2", "(%s)^-1", "2^(%s)", "x^2*%s"]
    shapes += [f"{name}(%s, %s)" if name in ("max", "min") else f"{name}(%s)" for name in ORACLE]
    return st.recursive(
        st.sampled_from([*VALUES, "2", "0.7", "13"]),
        lambda inner: st.builds(
            lambda shape, *two: shape % two[: shape.count("%")], st.sampled_from(shapes), inner, inner
        ),
        max_leaves=6,
    )


@settings(max_examples=400)
@given(expressions())
def test_a_formula_and_its_printed_form_have_the_value_that_python_gives(text):
    try:
        quick, written = value(text), value(text, written=True)
    except ArithmeticError:
        assume(False)
    python = re.sub(r"\b\d[\d.]*", r"mpf('\g<0>')", text).replace("^", "**").replace("lambda", "rate")
    true = eval(python, {"mpf": mpf, "x": mpf("-1.5"), "y": mpf("0.4"), "rate": mpf(3), **ORACLE})
    close = 1e-18 * max(1, abs(true))
    assert abs(mpf(str(quick)) - true) < close and abs(mpf(str(written)) - true) < 1e-50 * max(1, abs(true))
    checked_maths(written.tex)
    checked_maths(Formula(text, VALUES).tex({"x": "x^{[1]}", "y": "y", "lambda": r"\lambda"}))
    assert abs(value_of(written.tex) - true) < close


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", "0.3"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("8 / 4 / 2", "1"),
        ("2 ** 3 × [1 − 3] ÷ 4", "-4"),
        ("1 / 3 * 3", "1"),
        ("floor(1 / 3 * 3) + ceil(sqrt(2)^2) + sign(x)", "2"),
        ("log2(8) + log10(1000) + 9^0.5", "9"),
        ("log2(1024) + log2(0.125) + log10(0.01)", "5"),
        ("8^(1/3) + 0^(1/3)", "2"),
        ("e^0 + MAX(1, 5, 2)", "6"),
    ],
)
def test_exact_values(text, expected):
    assert value(text, written=True) == settled(value(text)) == Decimal(expected)
    assert value(text, written=True).exact


@pytest.mark.parametrize(
    ("text", "holds"),
    [("x < y < 1", True), ("x < 1 < y", False), ("x > 0 and y > 0 or lambda = 3", True), ("3 * (1/3) != 1", False)],
)
def test_conditions(text, holds):
    assert bool(value(text, condition=True)) == holds


@pytest.mark.parametrize("text", ["9^9^9^9", "exp(999999999)", "1 / (y - y)", "ln(0)", "sqrt(x)", "x^y", "0^-1"])
def test_a_formula_without_a_value_stops_at_once(text):
    with pytest.raises(ArithmeticError):
        value(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "expected a number or a name"),
        ("open('notes.txt')", "unknown function"),
        ("x.real", "expected the end"),
        ("2x", "Write * for every product"),
        ("x(y + 1)", "Write * for every product"),
        ("0,5 * x", "decimals with a point"),
        ("y = x + 1", "only what follows the = sign"),
        ("lamda + 1", "Did you mean 'lambda'?"),
        ("log(y)", "any base"),
        ("max(x)", "2 to 10 values"),
        ("(x + 1", "expected )"),
        ("", "expected a number or a name"),
        ("1e999999999", "out of range"),
        ("NaN", "unknown name"),
        ("(" * 100 + "x" + ")" * 100, "nested"),
        ("-" * 200 + "x", "nested"),
        ("x+" * 200 + "x", "300 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_is_refused_with_its_cause(text, cause):
    with pytest.raises(QbankError) as refusal:
        Formula(text, VALUES)
    assert cause in str(refusal.value)


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"xye019.+-*/^(),<=! \\é²", "ln", "max(", "floor(", " and ", "e9"])), st.booleans())
def test_any_text_gives_a_number_or_a_refusal(pieces, condition):
    try:
        assert value("".join(pieces), condition=condition).is_finite()
    except (QbankError, ArithmeticError):
        return


def test_a_formula_prints_in_its_symbols():
    symbols = {"x": "a^{[1]}", "y": r"\hat{y}", "lambda": r"\lambda"}
    assert (
        Formula("-lambda*(y - x^2) * 2 / exp(y)^2", VALUES).tex(symbols)
        == r"-\frac{\lambda\,(\hat{y} - (a^{[1]})^{2}) \times 2}{(e^{\hat{y}})^{2}}"
    )


def test_names_print_as_a_textbook_would_have_them():
    names = ["eta", "w12", "y_hat", "w_new", "d_theta", "lr", "learning_rate"]
    assert " ".join(map(usual_symbol, names)) == (
        r"\eta w_{12} \hat{y} w_{\mathrm{new}} d_{\theta} \mathrm{lr} \text{learning rate}"
    )


def test_numbers_are_put_into_text_with_the_brackets_that_they_need():
    text = r"At <<a>>, $y = <<a>> + <<a>> \times <<b>>$, $<<a>>^2 \le <<a>>$ and $2<<b>> + x^<<b>>$."
    assert filled(text, {"a": Decimal("-0.5"), "b": Decimal(12)}) == (
        r"At $-0.5$, $y = {-0.5} + {(-0.5)} \times {12}$, ${(-0.5)}^2 \le {-0.5}$ and $2{(12)} + x^{12}$."
    )
