"""The arithmetic that writes its own working, against mpmath."""

import operator
from decimal import Decimal, localcontext

import mpmath
import numpy as np
import pytest
import typst
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mpmath import mpf
from printed import check_line, same, value_of

from qbank.content.blocks import Paragraph
from qbank.core.numbers import ARITHMETIC
from qbank.maths import terms
from qbank.maths.arrays import entry_symbols
from qbank.maths.notation import Conventions, notation
from qbank.maths.terms import dot, exp, maximum, mean, softmax, sqrt, term
from qbank.maths.work import Mistake, Work, WrittenWork
from qbank.render.mathml import mathml
from qbank.render.typst.maths import maths

NAMES = notation(Conventions())
UNSCALED, BY_COLUMNS = Mistake("unscaled", "", ""), Mistake("by_columns", "", "")


@pytest.fixture(autouse=True)
def arithmetic():
    with localcontext(ARITHMETIC):
        yield


def t(text, exact=True):
    return term(Decimal(text), exact)


def writer(carry=4):
    work = WrittenWork(NAMES, carry)
    work.step("")
    return work


def lines_of(work):
    work.result("end", [])
    return [line for step in work.written((), 3) for line in step.lines]


def check_printed(lines):
    for line in lines:
        check_line(line)
        mathml(line)
    typst.compile("\n\n".join(f"$ {maths(line)} $" for line in lines).encode(), format="svg", ignore_system_fonts=True)


# Each operation is ours, then the oracle's.
UNARY = {name: (getattr(terms, name), getattr(mpmath, name)) for name in ("sqrt", "exp", "ln", "tanh", "sin", "cos")}
UNARY |= {
    "tan": (terms.tan, mpmath.tan),
    "log2": (lambda x: terms.log(x, 2), lambda x: mpmath.log(x, 2)),
    "sigmoid": (terms.sigmoid, lambda x: 1 / (1 + mpmath.exp(-x))),
    "floor": (terms.floor, lambda x: mpmath.floor(x + mpf("1e-50"))),
    "ceil": (terms.ceil, lambda x: mpmath.ceil(x - mpf("1e-50"))),
    "root": (lambda x: terms.power(x, Decimal("1.5")), lambda x: x**1.5),
    "square": (lambda x: x**2,) * 2,
    "inverse": (lambda x: x**-1,) * 2,
    "two to": (lambda x: 2**x,) * 2,
    **{name: (getattr(operator, name),) * 2 for name in ("neg", "pos", "abs")},
}
BINARY = {name: (getattr(operator, name),) * 2 for name in ("add", "sub", "mul", "truediv")}
BINARY |= {"max": (maximum, max), "min": (terms.minimum, min)}

numbers = st.integers(-40, 40).map(lambda n: Decimal(n) / 10)
trees = st.recursive(
    numbers,
    lambda inner: (
        st.tuples(st.sampled_from(list(UNARY)), inner) | st.tuples(st.sampled_from(list(BINARY)), inner, inner)
    ),
    max_leaves=6,
)


def evaluate(tree, leaf, oracle=False):
    if isinstance(tree, Decimal):
        return leaf(tree)
    value = (UNARY | BINARY)[tree[0]][oracle](*(evaluate(each, leaf, oracle) for each in tree[1:]))
    if oracle:  # beyond this range, or at a root of 0, no fixed number of digits is enough
        assume(isinstance(value, mpf) and (not value or 1e-6 < abs(value) < 1e6))
    return value


@settings(max_examples=400, derandomize=True)
@given(trees)
def test_an_expression_prints_what_it_computes(tree):
    try:
        true = evaluate(tree, lambda x: mpf(str(x)), oracle=True)
        quick, written = evaluate(tree, Decimal), evaluate(tree, term)
    except ArithmeticError:
        assume(False)
    assert type(quick) is Decimal
    assert abs(mpf(str(quick)) - true) < 1e-12
    assert abs(mpf(str(written)) - true) < 1e-30 and abs(value_of(written.tex) - true) < 1e-30
    work = writer()
    kept = work.let("y", written)
    assert not kept.exact or same(mpf(str(kept)), true)
    check_printed(lines_of(work))


def matrices(rows, columns):
    return st.lists(st.lists(numbers, min_size=columns, max_size=columns), min_size=rows, max_size=rows)


def attention(work, Q, K, V):
    Q, K, V, d = work.array(Q), work.array(K), work.array(V), work.number(len(Q[0]))
    S = work.let("S", work.unless(Q @ K.T / sqrt(d), {UNSCALED: lambda: Q @ K.T}))
    A = work.result("A", work.let("A", softmax(S, axis=0 if work.slips(BY_COLUMNS) else 1)))
    work.display("A", A)
    return work.result("Y", work.let("Y", maximum(0, A @ V - mean(V, axis=0)) + np.outer(A[:, 0], V.sum(axis=0))))


@settings(max_examples=40, derandomize=True)
@given(st.data(), *[st.integers(1, 3)] * 3)
def test_matrices_print_each_product_and_agree_with_the_oracle(data, n, m, d):
    given = [data.draw(matrices(*shape)) for shape in ((n, d), (m, d), (m, 2))]
    Q, K, V = (mpmath.matrix([[str(x) for x in row] for row in each]) for each in given)
    E = (Q * K.T / mpmath.sqrt(d)).apply(mpmath.exp)
    A = mpmath.diag([1 / sum(E[i, :]) for i in range(n)]) * E
    true = [max(0, (A * V)[i, j] - sum(V[:, j]) / m) + A[i, 0] * sum(V[:, j]) for i in range(n) for j in range(2)]
    written = writer(carry=8)
    for work, close in ((Work(NAMES), 1e-25), (written, 1e-6), (Work(NAMES, places=4), 1e-2)):
        assert attention(work, *given).shape == (n, 2)
        assert all(abs(mpf(str(x)) - y) < close for x, y in zip(work.values["Y"], true, strict=True))
    lines = lines_of(written)
    assert lines[0].count(r"\times") == d
    check_printed(lines)


def test_a_layer_reads_as_by_hand():
    work = writer()
    W, x, b = work.array([[2, -1], [Decimal("0.5"), 3]]), work.array([4, 1]), work.array([1, -2])
    z = work.let("z^{[1]}", W @ x + b)
    work.let(["u", "v"], Decimal(2) * z - work.number(3) / x)
    work.let("s", sum(z) + dot(x, x) + z.sum())
    work.display("Z", z[None] / 3)
    assert lines_of(work) == [
        r"z_{1}^{[1]} = 2 \times 4 + (-1) \times 1 + 1 = 8",
        r"z_{2}^{[1]} = 0.5 \times 4 + 3 \times 1 + (-2) = 3",
        r"u = 2 \times 8 - \frac{3}{4} = 15.25",
        r"v = 2 \times 3 - \frac{3}{1} = 3",
        r"s = 8 + 3 + 4 \times 4 + 1 \times 1 + 8 + 3 = 39",
        r"Z \approx \begin{bmatrix} 2.6667 & 1 \end{bmatrix}",
    ]


@pytest.mark.parametrize(
    ("compute", "line"),
    [
        (lambda: t("2").sqrt(), r"= \sqrt{2} \approx 1.4142"),
        (lambda: t("2.25").sqrt(), r"= \sqrt{2.25} = 1.5"),
        (lambda: t("1").exp() ** 2, r"= (e^{1})^{2} \approx 7.3891"),
        (lambda: t("2").ln(), r"= \ln(2) \approx 0.6931"),
        (lambda: t("0.01").log10(), r"= \log_{10}(0.01) = -2"),
        (lambda: terms.log(t("2"), 4), r"= \log_{4}(2) = 0.5"),
        (lambda: t("9") ** Decimal("-0.5"), r"= 9^{-0.5} \approx 0.3333"),
        (lambda: t("16") ** Decimal("0.75"), r"= 16^{0.75} = 8"),
        (lambda: (t("2") ** 3) ** 2, r"= (2^{3})^{2} = 64"),
        (lambda: (t("1") / 2) ** -2, r"= (\frac{1}{2})^{-2} = 4"),
        (lambda: t("2") / 3, r"= \frac{2}{3} \approx 0.6667"),
        (lambda: t("7") // 2, r"= \left\lfloor \frac{7}{2} \right\rfloor = 3"),
        (lambda: -7 // t("2"), r"= \left\lceil \frac{-7}{2} \right\rceil = -3"),
        (lambda: t("7") % 3, r"= 7 - 3 \times \left\lfloor \frac{7}{3} \right\rfloor = 1"),
        (lambda: -(t("0") * 2), r"= -(0 \times 2) = 0"),
        (lambda: terms.resolved(sqrt(t("2")) ** 2), r"= \sqrt{2}^{2} = 2"),
        (lambda: terms.resolved((t("1") / 3) ** 200), r"= (\frac{1}{3})^{200} \approx 0.0000"),
        (lambda: +(t("1") + 2), "= 1 + 2 = 3"),
        (lambda: (t("1") - 2).copy_abs(), "= |1 - 2| = 1"),
        (lambda: terms.tanh(t("500")), r"= \tanh(500) \approx 1.0000"),
        (lambda: maximum(0, t("-0.3333", exact=False)), r"= \max(0, -0.3333) = 0"),
        (lambda: maximum(0, -exp(t("1"))), r"= \max(0, -e^{1}) = 0"),
        (lambda: maximum(1, t("1.0000", exact=False)), r"\approx \max(1, 1.0000) = 1.0000"),
        (lambda: 0 * t("0.3333", exact=False), r"= 0 \times 0.3333 = 0"),
    ],
)
def test_a_value_is_exact_only_when_it_is(compute, line):
    work = writer()
    kept = work.let("y", compute())
    assert lines_of(work) == [f"y {line}"]
    assert kept.exact == compute().exact == (r"\approx" not in line)
    check_printed([f"y {line}"])


def test_digits_that_were_cut_outside_the_working_are_not_exact():
    assert not (t("1") * sqrt(Decimal(2))).exact


def test_what_cannot_be_written_is_refused():
    for compute in (lambda: t("1").next_plus(), lambda: t("1") * 0.5, lambda: writer().array([0.5])):
        with pytest.raises(TypeError):
            compute()
    with pytest.raises(ValueError, match="shape"):
        writer().let(["a", "b", "c"], writer().array([1, 2]))


def test_softmax_of_very_low_scores():
    shares = softmax(Work(NAMES).array([-20_000, -20_001]))
    assert abs(mpf(str(shares[0])) - 1 / (1 + mpmath.exp(-1))) < 1e-25


@pytest.mark.parametrize(
    ("symbol", "shape", "last"),
    [
        ("S", (2, 3), "S_{23}"),
        (r"\delta^{[2]}", (2,), r"\delta_{2}^{[2]}"),
        (r"y_{\mathrm{in}}^{[1]}", (3,), r"y_{\mathrm{in},3}^{[1]}"),
        ("h_t", (2,), "h_{t,2}"),
        ("e^{-z_{#}}", (2,), "e^{-z_{2}}"),
        ("w", (10, 2), "w_{10,2}"),
    ],
)
def test_one_symbol_takes_the_indices(symbol, shape, last):
    assert entry_symbols(symbol, shape)[-1] == last


def test_a_result_keeps_its_shape_and_carries_a_students_answer():
    own = tuple(map(Decimal, "5678"))
    work = Work(NAMES, answers={"M": own, "n": own[:1]})
    assert work.result("M", work.array([[1, 2], [3, 4]]).T).tolist() == work.carried("M").tolist() == [[5, 6], [7, 8]]
    assert work.values["M"] == (1, 3, 2, 4)
    assert work.result("n", Decimal(1)) == work.carried("n") == 5
    assert work.result("v", [Decimal(1)]) == work.carried("v") == (1,)


def test_unless_makes_only_this_passs_mistake():
    wrong = {UNSCALED: lambda: "wrong", BY_COLUMNS: False}
    true = Work(NAMES)
    assert true.unless("right", wrong, ahead=2) == "right"
    assert true.chances == {"unscaled": 2}
    assert [Work(NAMES, each).unless("right", wrong) for each in wrong] == ["wrong", "right"]


def test_only_the_written_pass_builds_its_text():
    def solve(work, called):
        work.let(lambda: called.append(1) or "y", work.number(1) + 1)
        work.state(lambda: called.append(1) or ["a", "b"])
        work.show(lambda: called.append(1) or Paragraph("c"))
        return len(called)

    work = writer()
    assert (solve(Work(NAMES), []), solve(work, [])) == (0, 3)
    assert lines_of(work) == ["y = 1 + 1 = 2", "a", "b"]
