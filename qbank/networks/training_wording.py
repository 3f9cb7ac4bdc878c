"""The wording of a training question: that of its forward pass, with the loss and the backward pass added."""

from dataclasses import replace

from qbank.content.blocks import Equations, Paragraph
from qbank.content.text import row_tex
from qbank.core.numbers import plain
from qbank.maths.notation import Notation, symbol
from qbank.networks.loss_wording import LOSSES, loss_formula
from qbank.networks.losses import cancels
from qbank.networks.names import names_of
from qbank.networks.slopes import slope_formula
from qbank.questions.calculation import Wording
from qbank.questions.network import Loss, Problem


def extended(
    forward: Wording, problem: Problem, why: str, rules: tuple[str, ...], cue: str, notation: Notation
) -> Wording:
    """`rules` are the family's formulas for all that follows the output's delta."""
    assert problem.loss and problem.target
    opening, numbers = forward.stem
    assert isinstance(opening, Paragraph) and isinstance(numbers, Equations)
    names = names_of(problem, len(problem.layers), notation)
    loss = loss_formula(problem.loss, len(problem.target), notation, names.number)
    task = (
        f"With the target ${names.y_vector}$, the loss is {LOSSES[problem.loss].title}, ${loss}$. "
        rf"Write $\delta$ for ${notation.partial(notation.z, inline=True)}$"
    )
    task += (
        ". The gradient of a weight matrix has the same layout as the matrix."
        if any(len(each.W) > 1 for each in problem.layers)
        else "."
    )
    extra, update = [f"{names.y_vector} = {row_tex(problem.target)}"], []
    if problem.lr is not None:
        only = "" if problem.update_bias else " on the weights alone"
        task += rf" Take one step of gradient descent{only}, with learning rate $\eta$."
        extra.append(rf"\eta = {plain(problem.lr)}")
        update.append(rf"{symbol('w_new')} = w - \eta {notation.partial('w')}")
    numbers = Equations((*numbers.formulas, *extra))
    formulas = (loss, *_output_rules(problem, problem.loss, notation), *_slopes(problem, notation), *rules, *update)
    return replace(
        forward,
        stem=(Paragraph(f"{opening.text} {task}"), numbers),
        given=(numbers, *forward.given[1:], Paragraph(task)),
        formula=(*forward.formula[1:], Paragraph(notation.write(why)), Equations(formulas)),
        cue=cue,
    )


def _slopes(problem: Problem, notation: Notation) -> list[str]:
    layers = problem.layers[:-1] if cancels(problem.loss, problem.layers[-1].activation) else problem.layers
    numbered = len({(layer.activation, layer.alpha) for layer in problem.layers}) > 1
    formulas = [slope_formula(layer, notation) for layer in layers]
    if numbered:
        formulas = [tex.replace("f'(", f"(f^{{[{number}]}})'(", 1) for number, tex in enumerate(formulas, 1)]
    return list(dict.fromkeys(formulas))


def _output_rules(problem: Problem, loss: Loss, notation: Notation) -> tuple[str, ...]:
    """The formulas of the output's delta."""
    layer, number = problem.layers[-1], names_of(problem, len(problem.layers), notation).number
    j, course = "j" if len(layer.W) > 1 else "", notation.conventions
    delta, z, a = (symbol(name, j, number) for name in (r"\delta", course.z, course.a))
    y = symbol(notation.target, j)
    if loss == "cross_entropy" and layer.activation == "sigmoid":
        return (f"{delta} = {y}({a} - 1)",)
    if cancels(loss, layer.activation):
        scaled = loss == "cross_entropy" and sum(problem.target or ()) != 1
        return (
            rf"{delta} = {a} \sum_{{k}} {symbol(notation.target, 'k')} - {y}" if scaled else f"{delta} = {a} - {y}",
        )
    by_a = {
        "half_squared": f"{a} - {y}",
        "squared": f"2({a} - {y})",
        "mean_squared": rf"\frac{{2({a} - {y})}}{{{len(layer.W)}}}" if j else f"2({a} - {y})",
        "cross_entropy": rf"-\frac{{{y}}}{{{a}}}",
        "binary_cross_entropy": rf"\frac{{1 - {y}}}{{1 - {a}}} - \frac{{{y}}}{{{a}}}",
    }[loss]
    chain = () if layer.activation == "softmax" else (rf"{delta} = {notation.partial(a)} \cdot f'({z})",)
    return (f"{notation.partial(a)} = {by_a}", *chain)
