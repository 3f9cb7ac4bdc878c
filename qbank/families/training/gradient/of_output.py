"""The gradient of an output, with no loss: ∂a/∂w and ∂a/∂x through one neuron, or two in a chain."""

from collections.abc import Mapping
from decimal import Decimal
from math import prod
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _
from qbank.core.errors import QbankError
from qbank.core.numbers import Vector
from qbank.families.training.gradient._named import Named
from qbank.maths.arrays import Array
from qbank.maths.notation import Notation, symbol
from qbank.maths.work import Mistake, Values, Work
from qbank.networks import deltas, descent, sums, wording
from qbank.networks import settings as shared
from qbank.networks.activations import ACTIVATIONS, bends
from qbank.networks.calculation import checked_network
from qbank.networks.dense import NetworkPlan, draw_network
from qbank.networks.forward import forward
from qbank.networks.levels import TENTHS, Level, overridden
from qbank.networks.names import names_of
from qbank.questions.calculation import Redraw, Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Layer, Problem
from qbank.questions.question import AnswerKind, Part, Question
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

SLOPE_LEFT_OUT = Mistake(
    "slope_left_out",
    "the activation's derivative left out",
    "That is what you get without $f'(<z>)$ of the first neuron. Every activation on the way adds its derivative.",
    skips=True,
)
LINK_LEFT_OUT = Mistake(
    "link_left_out",
    "the weight between the neurons left out",
    "That is what you get without the weight between the two neurons. It is one of the factors in the chain.",
    skips=True,
)
SLOPE_REUSED = Mistake(
    "slope_reused",
    "the second neuron's derivative used for both",
    "That is what you get if the second neuron's $f'(<z>)$ is used twice. Each neuron has its own $<z>$.",
)
INPUT_FOR_WEIGHT = Mistake(
    "input_for_weight",
    "the input in place of its weight",
    "That is the gradient for the weights again. For an input's gradient, multiply by that input's weight.",
)


class Chain(Struct, frozen=True):
    of: Literal["output"]
    x: Vector
    layers: tuple[Layer, ...]  # one or two, of one neuron each

    @property
    def network(self) -> Problem:
        return Problem(self.x, self.layers)


NEURONS = {"output_neuron": 1, "output_chain": 2}
# The activations that are drawn, and the ends of f'(z) over the z that are drawn for them.
SLOPES = {"sigmoid": (Decimal("0.028"), Decimal("0.25")), "tanh": (Decimal("0.07"), Decimal("0.89"))}
LARGER = Numbers("-1.9", "1.9", 1)  # weights that keep a product of several factors from vanishing
LEVELS = {  # the inputs, and their numbers
    "easy": (2, Level(Numbers(-2, 3), LARGER, TENTHS, ("sigmoid",))),
    "medium": (2, Level(LARGER, LARGER, TENTHS, ("sigmoid", "tanh"), negative_weight=True)),
    "hard": (3, Level(LARGER, Numbers("-1.99", "1.99", 2), TENTHS, ("sigmoid", "tanh"), double_negative=True)),
}
LEAST = Decimal("0.01")  # the size of any entry of a gradient


class OutputGradient(Named[NetworkPlan, Chain]):
    problem_type = Chain
    variants = tuple(NEURONS)
    settings = (shared.ACTIVATION, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    borrows = (
        *(deltas.SLOPE_OF_Z, deltas.OUTPUT_AS_SLOPE, deltas.ACTIVATED_TWICE),
        *(deltas.SIGMOID_SLOPE_USED, deltas.TANH_SLOPE_USED),
        *(descent.WEIGHT_FOR_INPUT, descent.INPUT_LEFT_OUT, descent.INPUTS_REVERSED),
        *(sums.BIAS_DROPPED, sums.BIAS_PER_INPUT, sums.SIGN_LOST, sums.BIAS_SUBTRACTED, sums.DOUBLE_NEGATIVE),
        *(sums.WEIGHTS_REVERSED, sums.TERM_LEFT_OUT, sums.FIRST_TERM_LEFT_OUT),
    )

    def takes(self, data: Mapping[str, Any]) -> bool:
        return "of" in data

    def settings_like(self, question: Question) -> dict[str, Any]:
        return {"activation": (self.problem_of(question).layers[-1].activation,)}

    def plan(self, spec: Spec, rng: Generator) -> NetworkPlan:
        (inputs, level), neurons = LEVELS[spec.level], NEURONS[self.variant(spec, self.variants, rng)]
        names = [name for name in shared.ACTIVATION(spec) or level.activations if name in SLOPES]
        if not names:
            raise Unsuited("the gradient of an output is asked after sigmoid or tanh. Use one, or leave it out.")
        layers = (Layer((), (), pick(names, rng)),) * neurons
        return NetworkPlan((shared.INPUTS(spec) or inputs, *[1] * neurons), layers, overridden(level, spec))

    def draw(self, plan: NetworkPlan, rng: Generator) -> Chain:
        network = draw_network(plan, rng)
        return Chain("output", network.x, network.layers)

    def vet(self, problem: Chain, values: Values, places: int) -> None:
        if min(abs(value) for name in values if name.startswith("d") for value in values[name]) < LEAST:
            raise Redraw("a gradient is too small to show")
        if values["dW[1]"] == values["dx"]:
            raise Redraw("the weights are the same as the inputs")

    def believable(self, problem: Chain, values: Values) -> bool:
        """Each entry has the sign that its input gives it, and a size that a drawn question's slopes allow."""
        flattest, steepest = map(
            prod, zip(*(SLOPES.get(each.activation, (0, 1)) for each in problem.layers), strict=True)
        )
        link = prod(layer.W[0][0] for layer in problem.layers[1:])
        return all(
            abs(value) >= LEAST and x * link != 0 and flattest <= value / (x * link) <= steepest
            for value, x in zip(values["dW[1]"], problem.x, strict=True)
        )

    def featured(self, problem: Chain) -> dict[str, float]:
        return {deltas.OUTPUT_AS_SLOPE.name: 0.05}

    def solve(self, problem: Chain, work: Work) -> None:
        forward(problem.network, work)
        last, names = len(problem.layers), names_of(problem.network, 1, work.notation)
        x, w = work.array(problem.x), work.array(problem.layers[0].W[0])

        def by(symbols: list[str]) -> list[str]:
            return [_partial(problem, name, work.notation) for name in symbols]

        dz = work.result(f"dz[{last}]", _slope(problem, last, work))
        if last == 2:
            link = work.array(problem.layers[1].W[0])
            slope = work.unless(_slope(problem, 1, work), {SLOPE_REUSED: lambda: dz})
            work.step("Go back through the weight between the neurons, and through the first activation.")
            dz = work.result("dz[1]", work.let(by(names.z), dz * (1 if work.slips(LINK_LEFT_OUT) else link) * slope))

        work.step("For each weight's gradient, multiply by its input.")
        factors = {
            descent.WEIGHT_FOR_INPUT: lambda: w,
            descent.INPUT_LEFT_OUT: lambda: 0 * x + 1,
            descent.INPUTS_REVERSED: lambda: x[::-1],
        }
        work.result("dW[1]", work.let(lambda: by(names.w[0]), dz * work.unless(x, factors)))
        work.step("For each input's gradient, multiply by its weight.")
        work.result("dx", work.let(lambda: by(names.x), dz * (x if work.slips(INPUT_FOR_WEIGHT) else w)))

    def parts(self, problem: Chain, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        layers = [names_of(problem.network, n, notation) for n in range(1, len(problem.layers) + 1)]
        w = layers[0].W if len(layers) > 1 else symbol("w", bold=True) if len(problem.x) > 1 else symbol("w", 1)
        x = layers[0].x_vector if len(layers) > 1 or len(problem.x) > 1 else layers[0].x[0]
        by_w = Part("dW[1]", _partial(problem, w, notation), _("the gradient"))
        if kind == "choice":
            return (by_w,)
        numbered = list(enumerate(layers, 1))
        return (
            *(Part(f"a[{n}]", names.a_vector, _("the output"), share=2) for n, names in numbered),
            *(
                Part(f"dz[{n}]", _partial(problem, names.z_vector, notation), _("the derivative"))
                for n, names in reversed(numbered)
            ),
            by_w,
            Part("dx", _partial(problem, x, notation), _("the gradient")),
        )

    def wording(self, problem: Chain, values: Values, notation: Notation) -> Wording:
        network, first = problem.network, names_of(problem.network, 1, notation)
        phrases = [wording.activation_phrase(layer, notation) for layer in problem.layers]
        by_z, w_i = _partial(problem, first.z[0], notation, inline=False), symbol("w", "i", first.number)
        if len(problem.layers) == 1:
            task = _(
                "A neuron computes $%(z)s$. The activation that gives its output $%(a)s$ is %(activation)s.",
                z=wording.neuron_formula(notation),
                a=notation.a,
                activation=phrases[0],
            )
            numbers, chain = Equations(wording.neuron_numbers(network, notation)), f"f'({first.z[0]})"
        else:
            second = names_of(network, 2, notation)
            task = _(
                "Two neurons form a chain. The first computes $%(z1)s$, and the activation that gives its output "
                "$%(a1)s$ is %(first)s. The second computes $%(z2)s$, and the activation that gives its output "
                "$%(a2)s$ is %(second)s.",
                z1=wording.layer_formula(network, 1, notation),
                a1=first.a_vector,
                first=phrases[0],
                z2=wording.layer_formula(network, 2, notation),
                a2=second.a_vector,
                second=phrases[1],
            )
            numbers = wording.network_numbers(network, notation)
            chain = rf"f'({second.z[0]}) \cdot {second.w[0][0]} \cdot f'({first.z[0]})"
        said = task, _("There is no loss: differentiate the output itself."), *deltas.corner_slopes(network, values)
        stem = Paragraph(" ".join(said)), numbers
        rules = (
            *dict.fromkeys(deltas.slope_formulas(network, notation)),
            f"{by_z} = {chain}",
            rf"{_partial(problem, w_i, notation, inline=False)} = {by_z} \cdot x_{{i}}",
            rf"{_partial(problem, 'x_{i}', notation, inline=False)} = {by_z} \cdot {w_i}",
        )
        why = _("The chain rule multiplies the rates of change along the path from a weight or an input to the output.")
        cue = notation.cue("Slope times input for a weight; slope times weight for an input.")
        diagram = wording.neuron_diagram if len(problem.layers) == 1 else wording.network_diagram
        return Wording(
            stem, stem[::-1], (Paragraph(why), Equations(rules)), cue, diagram(network, notation), by_symbol=True
        )

    def checked(self, problem: Chain) -> Chain:
        layers = checked_network(problem.network).layers
        if len(layers) > 2 or any(len(layer.W) > 1 for layer in layers):
            raise QbankError(
                "an output's gradient goes through one neuron, or two in a chain. "
                "Give one or two layers, with one row in each W."
            )
        for layer in layers:
            if ACTIVATIONS[layer.activation].discrete:
                raise QbankError(f"no gradient passes through {layer.activation}. Use another, such as sigmoid.")
        return replace(problem, layers=layers)


def _slope(problem: Chain, number: int, work: Work) -> Array:
    """f'(z) of one neuron."""
    layer, names = problem.layers[number - 1], names_of(problem.network, number, work.notation)
    f, z, a = ACTIVATIONS[layer.activation], work.carried(f"z[{number}]"), work.carried(f"a[{number}]")
    names.step("Find the activation's derivative.", work)
    name = f"f'({names.z[0]})"
    if number == len(problem.layers):
        name = f"{_partial(problem, names.z[0], work.notation)} = {name}"
    wrong = {
        SLOPE_LEFT_OUT: number == 1 and bends(z, layer) and (lambda: 0 * a + 1),
        deltas.OUTPUT_AS_SLOPE: lambda: a,
        deltas.SIGMOID_SLOPE_USED: f.name != "sigmoid" and (lambda: a * (1 - a)),
    }
    return work.unless(deltas.misread_slopes(work.let([name], f.derivative(z, a, layer)), z, a, layer, work), wrong)


def _partial(problem: Chain, name: str, notation: Notation, inline: bool = True) -> str:
    """The derivative of the last output with respect to a symbol."""
    above, below = rf"\partial {names_of(problem.network, len(problem.layers), notation).a[0]}", rf"\partial {name}"
    return f"{above} / {below}" if inline else rf"\frac{{{above}}}{{{below}}}"
