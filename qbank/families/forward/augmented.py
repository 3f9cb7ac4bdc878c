"""The bias folded into W, and a constant input into x."""

from copy import copy
from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Paragraph
from qbank.content.figures import NetworkDiagram
from qbank.content.text import matrix_tex
from qbank.core.numbers import ZERO
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Values, Work
from qbank.networks import mistakes as m
from qbank.networks import settings as shared
from qbank.networks import wording as say
from qbank.networks.activations import activate, bends
from qbank.networks.dense import ACTIVATION_MISTAKES, SOFTMAX_MISTAKES, Dense, Shape, one_layer
from qbank.networks.forward import add_up, multiply, names_of
from qbank.questions.calculation import Wording
from qbank.questions.network import Problem
from qbank.questions.spec import Spec

T = TypeVar("T")

SIZES = {"easy": ((2, 1), (2, 2)), "medium": ((3, 2),), "hard": ((4, 3),)}
W_TILDE, X_TILDE = r"\tilde{W}", r"\tilde{\mathbf{x}}"

ONE_LEFT_OUT = Mistake(
    "one_left_out",
    "the constant input left out",
    "That is what you get if the input vector is not extended, so one entry of each neuron has no partner.",
    skips=True,
)
ONE_AT_WRONG_END = Mistake(
    "one_at_wrong_end",
    "the constant input at the wrong end",
    "That is what you get if the constant input is at the other end. It has to line up with the <bias>.",
)
BIAS_ADDED_AGAIN = Mistake(
    "bias_added_again",
    "<bias> used again after the product",
    "That is what you get if the <bias> is used again after the product, which already contains it.",
)
CONSTANT_SIGN = Mistake(
    "constant_sign",
    "the constant input's sign reversed",
    "That is what you get if the constant input has the other sign. The question says which it has.",
)
ONES_IN_W = Mistake(
    "ones_in_w",
    "ones in place of the <bias> in $W$",
    "That is what you get if $W$ is extended with ones. The constant goes into the input, the <bias> into $W$.",
)


def _with(extra: T, entries: tuple[T, ...], first: bool) -> tuple[T, ...]:
    return (extra, *entries) if first else (*entries, extra)


def _constant(notation: Notation) -> Decimal:
    return notation.shown_bias(Decimal(1))


class Augmented(Dense):
    name = "augmented"
    summary = "fold the bias into W and a 1 into x, then compute"
    settings = (shared.ACTIVATION, shared.ALPHA, shared.INPUTS, shared.NEURONS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    mistakes = (
        ONE_LEFT_OUT,
        ONE_AT_WRONG_END,
        BIAS_ADDED_AGAIN,
        m.SKIPPED_ACTIVATION,
        m.BIAS_DROPPED,
        CONSTANT_SIGN,
        ONES_IN_W,
        m.SHARED_BIAS,
        m.SIGN_LOST,
        m.DOUBLE_NEGATIVE,
        m.TERM_LEFT_OUT,
        m.WEIGHTS_REVERSED,
        m.ADDED_NOT_MULTIPLIED,
        *SOFTMAX_MISTAKES,
        *ACTIVATION_MISTAKES,
    )

    def plan(self, spec: Spec, rng: Generator) -> Shape:
        return one_layer(SIZES[spec.level], spec, rng)

    def solve(self, problem: Problem, work: Work) -> None:
        (layer,), notation = problem.layers, work.notation
        first, one = notation.conventions.bias_column == "first", _constant(notation)

        work.step(f"Put the <bias> {notation.conventions.bias_column} among each neuron's weights.")
        b = tuple(map(notation.shown_bias, layer.b))
        if len(b) > 1 and work.slips(m.SHARED_BIAS):
            b = (b[0],) * len(b)
        if work.slips(ONES_IN_W):
            b = (Decimal(1),) * len(b)
        if work.slips(m.BIAS_DROPPED):
            b = (ZERO,) * len(b)
        W = tuple(_with(bias, row, first) for bias, row in zip(b, layer.W, strict=True))
        if work.writing:
            work.state(f"{W_TILDE} = {matrix_tex(notation.shown_weights(W))}")

        work.step(f"Put a ${one}$ in the same place among the inputs.")
        x = _with(-one if work.slips(CONSTANT_SIGN) else one, problem.x, first != work.slips(ONE_AT_WRONG_END))
        # With the bias last, leaving the constant out is the same as dropping the bias.
        if first and work.slips(ONE_LEFT_OUT):
            x = (*problem.x, ZERO)
        if work.writing:
            work.state(f"{X_TILDE} = {matrix_tex(notation.shown_vector(x))}")

        names = copy(names_of(problem, 1, notation))
        constant = "x_{0}" if first else f"x_{{{len(x)}}}"
        names.products = [
            list(_with(f"{b} {constant}", tuple(row), first)) for b, row in zip(names.b, names.products, strict=True)
        ]
        names.s = names.z
        z = add_up(multiply(W, work.given(x), layer.b, names, work), names, work)
        if work.slips(BIAS_ADDED_AGAIN):
            z = tuple(value + bias for value, bias in zip(z, layer.b, strict=True))
        z = work.result("z[1]", z)
        skipped = bends(z, layer) and work.slips(m.SKIPPED_ACTIVATION, ahead=1)
        work.result("a[1]", z if skipped else activate(z, layer, names, work))

    def wording(self, problem: Problem, values: Values, notation: Notation) -> Wording:
        (layer,) = problem.layers
        names, numbers = names_of(problem, 1, notation), say.network_numbers(problem, notation)
        activation, end, one = (
            say.activation_phrase(layer, notation),
            notation.conventions.bias_column,
            _constant(notation),
        )
        axis = "column" if notation.neuron_axis == "row" else "row"
        rule = f"{names.z_vector} = {notation.product(W_TILDE, X_TILDE)}"
        inputs, outputs = say.network_diagram(problem, notation).columns
        inputs = replace(inputs, nodes=_with(str(one), inputs.nodes, end == "first"))
        return Wording(
            stem=(
                Paragraph(
                    f"Fold the {notation.bias} into $W$ as its {end} {axis} and a ${one}$ into ${names.x_vector}$ "
                    f"as its {end} entry, so that ${rule}$. The activation is {activation}."
                ),
                numbers,
            ),
            figure=NetworkDiagram((inputs, replace(outputs, edges=W_TILDE))),
            given=(
                numbers,
                Paragraph(f"The {notation.bias} goes in the {end} {axis}. The activation is {activation}."),
            ),
            formula=say.formulas(
                f"The <bias> acts as the weight of an input that is always ${one}$, so one product does it all.",
                (f"{rule} = {say.layer_formula(problem, 1, notation).partition(' = ')[2]}",),
                problem,
                notation,
            ),
            cue=say.cue(
                "The constant and the <bias> sit in the same place; nothing is added afterwards.",
                layer,
                notation,
            ),
        )


FAMILY = Augmented()
