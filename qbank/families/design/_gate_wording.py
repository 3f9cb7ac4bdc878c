"""What each kind of gate question says."""

from decimal import Decimal

from qbank.content.blocks import Block, Equations, Paragraph
from qbank.content.text import listed
from qbank.core.numbers import ZERO, plain
from qbank.families.design._gate import Circuit, neuron_symbols, table
from qbank.families.design._logic import gates_with, in_words
from qbank.families.design._plane import plane
from qbank.maths.notation import Notation, symbol
from qbank.networks.threshold import sum_formula
from qbank.networks.wording import layer_formula, network_diagram, network_numbers
from qbank.questions.calculation import Wording
from qbank.questions.network import Layer, Problem


def _neuron(problem: Circuit, step: str, notation: Notation) -> str:
    return f"A neuron computes ${sum_formula(problem.width, notation)}$. Its output ${notation.a}$ is {step}."


def _bias(b: Decimal | None, notation: Notation) -> str:
    return plain(notation.shown_bias(b or ZERO))


def _numbers(problem: Circuit, notation: Notation) -> Equations:
    weights = (f"{symbol('w', i)} = {plain(w)}" for i, w in enumerate(problem.w, 1))
    return Equations((*weights, f"{notation.b} = {_bias(problem.b, notation)}"))


def table_wording(problem: Circuit, step: str, notation: Notation) -> Wording:
    z, a = neuron_symbols(problem, notation)
    given: tuple[Block, ...] = (Paragraph(_neuron(problem, step, notation)), _numbers(problem, notation))
    rules, columns, figure = [sum_formula(problem.width, notation)], [z, a], None
    if hidden := problem.hidden:
        layers = (
            Layer(hidden.W, hidden.b, problem.activation),
            Layer((problem.w,), (problem.b or ZERO,), problem.activation),
        )
        network = Problem(problem.x[0], layers)
        rules = [layer_formula(network, number, notation) for number in (1, 2)]
        sentence = f"In this network ${rules[0]}$ and ${rules[1]}$. Each neuron's output is {step}."
        given = (Paragraph(sentence), Equations(network_numbers(network, notation).formulas[1:]))
        columns[:0] = [neuron_symbols(problem, notation, j)[1] for j in range(1, len(hidden.W) + 1)]
        figure = network_diagram(network, notation)
    names = listed([*gates_with(problem.width), "other (none of these)"], "or")
    return Wording(
        stem=(
            *given,
            Paragraph(f"Work out its truth table, with each column read from the top down. The gate is {names}."),
            table(problem, dict.fromkeys(columns, ())),
        ),
        figure=figure,
        given=given,
        formula=(Paragraph("A gate is known by its truth table, so try every row of inputs."), Equations(tuple(rules))),
        cue=notation.cue(
            "One sum for each row, one step for each sum; the odd row out names AND, OR, NAND or NOR.",
        ),
    )


def unknowns(problem: Circuit, notation: Notation) -> str:
    """What a student chooses, in order."""
    names = [symbol("w", i) for i in range(1, problem.width + 1)] + ([notation.b] if problem.b is None else [])
    return f"[{', '.join(names)}]"


def weights_wording(problem: Circuit, step: str, notation: Notation) -> Wording:
    bias = "" if problem.b is None else f" Its {notation.bias} is ${notation.b} = {_bias(problem.b, notation)}$."
    given = (
        Paragraph(f"{_neuron(problem, step, notation)}{bias} It must compute {in_words(problem.truth)}."),
        table(problem, {notation.a: problem.target}),
    )
    wanted = "weights" if bias else f"weights and a {notation.bias}"
    why = "Each row of the table is an inequality in the weights. Any values that meet them all are right."
    return Wording(
        stem=given,
        ask=f"Choose {wanted} that work. Give them as ${unknowns(problem, notation)}$.",
        given=given,
        formula=(Paragraph(why), Equations((sum_formula(problem.width, notation),))),
        cue=notation.cue("Signs first, then sizes, then check every row."),
        remark="Any other choice that passes every row is right too.",
    )


def boundary_wording(problem: Circuit, step: str, notation: Notation) -> Wording:
    w1, w2 = problem.w
    line = "$x_{2} = mx_{1} + c$" if w2 else "$x_{1} = p$"
    crossing = ", which crosses the $x_{1}$ axis at $x_{1} = p$" if w1 and w2 else ""
    given = (
        Paragraph(_neuron(problem, step, notation)),
        _numbers(problem, notation),
        Paragraph(f"Its decision boundary is the line {line}{crossing}."),
    )
    right = notation.b if notation.threshold else f"-{notation.b}"
    rules = [r"m = \frac{-w_{1}}{w_{2}}", rf"c = \frac{{{right}}}{{w_{{2}}}}"] if w2 else []
    rules += [rf"p = \frac{{{right}}}{{w_{{1}}}}"] if w1 else []
    why = notation.write("The output changes where $<z>$ passes through 0. The inputs with $<z> = 0$ lie on a line.")
    return Wording(
        stem=(*given, Paragraph("Sketch the line, and shade the side where the neuron fires.")),
        figure=plane(problem.w, problem.b or ZERO),
        given=given,
        formula=(Paragraph(why), Equations(tuple(rules))),
        cue=notation.cue(
            "Set $<z> = 0$ and solve. The weights point to the side that fires.",
        ),
    )
