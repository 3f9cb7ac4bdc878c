"""Threshold neurons as logic gates: the problem, and the truth table of given weights."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from qbank.content.blocks import Paragraph, Table
from qbank.core.numbers import ONE, ZERO, Matrix, Vector, plain
from qbank.families.design import _gate_mistakes as m
from qbank.families.design._logic import GATES, OTHER, Truth, gate_of, in_words, inputs_of, rows
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Work
from qbank.networks import forward
from qbank.networks.activations import piecewise
from qbank.networks.sums import TRANSPOSED, WEIGHTS_REVERSED
from qbank.networks.threshold import explain_tie, fires, weighted_sum

Columns = dict[str, Vector]  # of a truth table, by their symbols

_HOW_TO_TELL = {
    "AND": "on only when every input is on",
    "OR": "off only when every input is off",
    "NAND": "off only when every input is on",
    "NOR": "on only when every input is off",
    "XOR": "on when an odd number of inputs are on",
    "XNOR": "on when an even number of inputs are on",
    "NOT": "the opposite of the input",
}
_CONFUSED_WITH = {"AND": "OR", "OR": "AND", "NAND": "NOR", "NOR": "NAND"}


class Hidden(Struct, frozen=True, gc=False):
    W: Matrix  # a row for each neuron
    b: Vector


class Circuit(Struct, frozen=True, omit_defaults=True, gc=False):
    find: Literal["table", "weights", "boundary"] | None = None
    w: Vector = ()
    b: Decimal | None = None
    hidden: Hidden | None = None
    target: Vector = ()  # the outputs to find weights for
    gate: str | None = None  # with `inputs`, another way to type the target
    inputs: int | None = None
    activation: Literal["step", "sign"] = "step"
    at_zero: Literal[-1, 0, 1] | None = None

    @property
    def low(self) -> Decimal:
        """The value of an input or an output that is off."""
        return -ONE if self.activation == "sign" else ZERO

    @property
    def truth(self) -> Truth:
        return tuple(value == 1 for value in self.target)

    @property
    def width(self) -> int:
        """How many inputs."""
        return len(self.hidden.W[0]) if self.hidden else len(self.w) or inputs_of(self.truth)

    @property
    def x(self) -> Matrix:
        return input_rows(self.width, self.low)


def input_rows(inputs: int, low: Decimal) -> Matrix:
    return tuple([tuple([ONE if bit else low for bit in row]) for row in rows(inputs)])


def truth_table(problem: Circuit, work: Work) -> None:
    """The results are each hidden neuron's outputs `h1`, `h2`..., then `z`, `a` and the index of the `gate`."""
    x, names, columns = problem.x, work.notation, Columns()
    if work.slips(m.ROWS_REVERSED, ahead=1):
        x = x[::-1]
    if work.slips(m.OTHER_LOGIC_LEVELS, ahead=1):
        x = input_rows(problem.width, -1 - problem.low)

    if problem.hidden:
        outputs = []
        W = problem.hidden.W
        if len(W) == len(W[0]) > 1 and work.slips(TRANSPOSED, ahead=1):
            W = tuple(zip(*W, strict=True))
        for j, (w, b) in enumerate(zip(W, problem.hidden.b, strict=True), 1):
            z_name, a_name = neuron_symbols(problem, names, j)
            work.step(f"Hidden neuron {j}: find the weighted sum in each row.")
            z = sums(w, b, x, z_name, problem, work)
            work.step(f"Hidden neuron {j}: compare each sum with 0.")
            columns[a_name] = work.result(f"h{j}", _outputs(z, a_name, problem, work))
            outputs.append(z if work.slips(forward.Z_PASSED_ON) else columns[a_name])
        if len(W) > 1 and work.slips(m.HIDDEN_SWAPPED, ahead=1):
            outputs.reverse()
        if not (len(W) == problem.width and work.slips(m.INPUTS_FOR_HIDDEN, ahead=1)):
            x = tuple(zip(*outputs, strict=True))

    z_name, a_name = neuron_symbols(problem, names)
    work.step(f"{'Output neuron: find' if problem.hidden else 'Find'} the weighted sum in each row.")
    w = problem.w
    if len(w) > 1 and not problem.hidden and work.slips(WEIGHTS_REVERSED):
        w = w[::-1]
    if min(w) < 0 and work.slips(m.WEIGHT_SIGNS_LOST):
        w = tuple(map(abs, w))
    if work.slips(m.WEIGHTS_IGNORED):
        w = (ONE,) * len(w)
    z = columns[z_name] = work.result("z", sums(w, problem.b or ZERO, x, z_name, problem, work))
    work.step("Compare each sum with 0.")
    if work.slips(piecewise.SIDES_SWAPPED):
        a = tuple(problem.low + 1 - value for value in _outputs(z, a_name, problem, work))
    else:
        a = _outputs(z, a_name, problem, work)
    a = columns[a_name] = work.result("a", a)

    work.step("Name the gate from the output column.")
    truth = tuple([value == 1 for value in a])
    gate = GATES[gate_of(truth)]
    if gate in _CONFUSED_WITH and work.slips(m.AND_OR_CONFUSED):
        gate = _CONFUSED_WITH[gate]
    work.result("gate", (Decimal(GATES.index(gate)),))
    if work.writing:
        work.show(table(problem, columns))
        if gate_of(truth) == OTHER:
            work.show(Paragraph(f"This is none of the named gates. It is {in_words(truth)}."))
        else:
            work.show(Paragraph(f"The output is {_HOW_TO_TELL[gate]}, so the gate is {gate}."))


def sums(w: Vector, b: Decimal, x: Matrix, name: str, problem: Circuit, work: Work) -> Vector:
    """One neuron's z in each row."""
    w, (bias,) = work.given(w), work.given((work.notation.shown_bias(b),))
    z = [weighted_sum(w, work.given(row), bias, work) for row in x]
    return in_each_row(name, z, problem, work)


def _outputs(z: Vector, name: str, problem: Circuit, work: Work) -> Vector:
    low = problem.low
    explain_tie(z, work)
    return in_each_row(name, [ONE if fires(value, problem.at_zero, work) else low for value in z], problem, work)


def in_each_row(name: str, values: list[Decimal], problem: Circuit, work: Work) -> Vector:
    """A line for each row, such as z(0, 1) = ..."""
    symbols = [f"{name}{point(row)}" for row in problem.x] if work.writing else [name] * len(values)
    return tuple(map(work.let, symbols, values))


def point(row: Vector) -> str:
    return f"({', '.join(map(plain, row))})"


def neuron_symbols(problem: Circuit, notation: Notation, hidden: int = 0) -> tuple[str, str]:
    """z and a of a hidden neuron, counted from 1, or of the output neuron."""
    layer = 1 if hidden else 2 if problem.hidden else 0
    return symbol(notation.conventions.z, hidden, layer), symbol(notation.conventions.a, hidden, layer)


def table(problem: Circuit, columns: Columns) -> Table:
    """The inputs beside these columns. An empty column is left to fill in."""
    header = (*(symbol("x", i) for i in range(1, problem.width + 1)), *columns)
    cells = (
        (
            *(f"${plain(value)}$" for value in row),
            *(f"${plain(column[index])}$" if column else "" for column in columns.values()),
        )
        for index, row in enumerate(problem.x)
    )
    return Table(tuple(f"${name}$" for name in header), tuple(cells))
