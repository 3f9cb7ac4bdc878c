"""What each kind of question on parameters says."""

from qbank.content.blocks import Block, Equations, Paragraph, Table
from qbank.content.figures import Column, NetworkDiagram
from qbank.content.text import counted, listed
from qbank.families.design._parameters import Architecture, count_symbols
from qbank.maths.notation import Notation, symbol
from qbank.networks.window_wording import WHOLE_WINDOWS, a_by, by
from qbank.networks.windows import FORMULA
from qbank.questions.calculation import Wording

MOST_DRAWN_NODES = 12  # in a layer of a diagram


def count_wording(problem: Architecture, notation: Notation) -> Wording:
    w, b = count_symbols(notation)
    why, rules = "Count each layer alone, then add. The inputs have no parameters.", []
    if problem.layers:
        why += r" A convolution has $F$ filters of size $k \times k$ on $C$ channels."
        rules += [rf"\text{{convolution: }} {w} + {b} = k^{{2}}CF + F", *([FORMULA] if problem.neurons else [])]
    if problem.neurons:
        why += " A dense layer has $n$ inputs and $m$ neurons."
        rules.append(rf"\text{{dense: }} {w} + {b} = nm + m")
    cue = notation.cue(
        "What goes in times what comes out, plus one <bias> for each neuron or filter.",
    )
    return _wording(problem, notation, "", why, rules, cue)


def volume_wording(problem: Architecture, notation: Notation) -> Wording:
    layout = (
        f"Layer $l$ gives ${symbol(notation.conventions.a, layer='l')}$. Write a shape as [height, width, channels]."
    )
    why = "The window sets the height and the width. The filters set the channels."
    cue = notation.cue("As many channels as filters.")
    return _wording(problem, notation, layout, why, [FORMULA], cue)


def shape_wording(problem: Architecture, notation: Notation) -> Wording:
    z, bias = (symbol(name, layer="l", bold=True) for name in (notation.conventions.z, notation.b_name))
    a = symbol(notation.conventions.a, layer="l-1", bold=True)
    rule = f"{z} = {notation.product('W^{[l]}', a)} {notation.plus} {bias}"
    axis = "row" if notation.conventions.product == "xW" else "column"
    layout = f"Layer $l$ computes ${rule}$, where ${bias}$ is a {axis} and the inputs are layer 0."
    if problem.batch:
        layout += f" A batch of {counted(problem.batch, 'example')} goes through at once, one to a {axis}."
    why = "In a matrix product the inner sizes must match, and the outer ones give the result's shape."
    cue = notation.cue("Inner sizes match; outer sizes stay.")
    return _wording(problem, notation, f"{layout} Write a shape as [rows, columns].", why, [rule], cue)


def _wording(problem: Architecture, notation: Notation, layout: str, why: str, rules: list[str], cue: str) -> Wording:
    stem = (*_described(problem, notation), *([Paragraph(layout)] if layout else []))
    formula = (Paragraph(why), Equations(tuple(rules)))
    return Wording(stem=stem, figure=_diagram(problem, notation), given=stem, formula=formula, cue=cue)


def _diagram(problem: Architecture, notation: Notation) -> NetworkDiagram | None:
    if len(problem.inputs) > 1 or max(*problem.inputs, *problem.neurons) > MOST_DRAWN_NODES:
        return None
    inputs, *hidden, outputs = *problem.inputs, *problem.neurons
    return NetworkDiagram(
        (
            Column(("",) * inputs, counted(inputs, "input")),
            *(Column(("",) * each, counted(each, "neuron")) for each in hidden),
            Column(tuple(symbol(notation.conventions.a, j + 1) for j in range(outputs)), counted(outputs, "neuron")),
        )
    )


def _described(problem: Architecture, notation: Notation) -> tuple[Block, ...]:
    counting = problem.find == "count"
    if len(problem.inputs) == 1:
        *hidden, outputs = problem.neurons
        layers = f"{'hidden layers' if hidden[1:] else 'a hidden layer'} of {listed(list(map(str, hidden)))} neurons"
        parts = [counted(problem.inputs[0], "input"), *([layers] if hidden else []), counted(outputs, "output neuron")]
        biases = f" Every neuron has a {notation.bias}." if counting else ""
        return (Paragraph(f"A fully connected network has {', then '.join(parts)}.{biases}"),)
    rows = [
        (
            f"convolution, {counted(stage.filters, 'filter')}" if stage.filters else f"{stage.pool} pooling",
            by(stage.window.size),
            str(stage.window.stride),
            str(stage.padding),
        )
        for stage in problem.layers
    ]
    rows += [(f"fully connected, {counted(each, 'neuron')}", "–", "–", "–") for each in problem.neurons]
    image = f"A network takes {a_by(problem.inputs[:2])} image with {counted(problem.inputs[2], 'channel')}."
    biases = f" Every filter{' and neuron' if problem.neurons else ''} has a {notation.bias}." if counting else ""
    return (
        Paragraph(f"{image} Padding is on every side. {WHOLE_WINDOWS}{biases}"),
        Table(
            ("Layer", "Kind", "Window", "Stride", "Padding"),
            tuple((str(number), *row) for number, row in enumerate(rows, 1)),
        ),
    )
