"""What `gradient` and `backprop` share: drawing a network whose gradients show, and asking for them in parts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from msgspec.structs import replace
from numpy.random import Generator

from qbank.core.numbers import Vector, unit
from qbank.maths.notation import Conventions, Notation, notation, symbol
from qbank.maths.work import Values, Work
from qbank.networks import backward_mistakes as slip
from qbank.networks import settings as shared
from qbank.networks.activations import ACTIVATIONS
from qbank.networks.backward import bias_name, train, weights_name
from qbank.networks.calculation import NetworkCalculation
from qbank.networks.dense import Shape, draw_network
from qbank.networks.forward import forward
from qbank.networks.given_training import checked_training
from qbank.networks.levels import Level, empty_layer, overridden
from qbank.networks.loss_wording import one_hot, squared_error, two_valued
from qbank.networks.names import names_of
from qbank.questions.calculation import Redraw
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Loss, Problem
from qbank.questions.question import AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

# Where z is drawn: on the steep part of each activation, and never where its derivative is 0.
STEEP = {
    name: (Decimal(low), Decimal(high))
    for name, low, high in (
        ("sigmoid", "-1.5", "2"),
        ("bipolar_sigmoid", "-2", "2"),
        ("tanh", "-1.2", "1.2"),
        ("softmax", "-1.5", "1.5"),
        ("satlin", "0.1", "0.9"),
        ("relu", "0.2", "3.5"),
        ("leaky_relu", "-2.5", "2.5"),
        ("linear", "-3", "3.5"),
    )
}
SMALLEST_UNITS = 3  # in the last place, of every gradient and of every change to a weight
# A small network can be held to more than that.
FEW_WEIGHTS, SMALLEST_GRADIENT = 8, Decimal("0.01")

AFTER: dict[str, Loss] = {"sigmoid": "binary_cross_entropy", "softmax": "cross_entropy"}


@dataclass(frozen=True)
class Plan:
    shape: Shape
    loss: Loss
    lr: Decimal | None
    update_bias: bool
    descends: bool  # a step that overshoots, so that the loss rises, is redrawn


class Training(NetworkCalculation[Plan]):
    tags = ("training",)
    variants = ("squared_error", "cross_entropy", "no_update")

    def solve(self, problem: Problem, work: Work) -> None:
        train(problem, work)

    def checked(self, problem: Problem) -> Problem:
        return checked_training(problem)

    def output_and_loss(self, spec: Spec, usual: Sequence[str], softmax: bool, rng: Generator) -> tuple[str, Loss]:
        """The output layer's activation, and a loss that suits it."""
        squared, entropy = "squared_error" in spec.variant, "cross_entropy" in spec.variant
        only_entropy = entropy and not squared
        if only_entropy:
            usual = ("sigmoid", *usual)
        names = [name for name in shared.ACTIVATION(spec) or usual if name in STEEP and (softmax or name != "softmax")]
        if not names:
            name = shared.ACTIVATION(spec)[0]
            why = "it needs two or more outputs" if name == "softmax" else "no gradient passes through it"
            raise Unsuited(f"{self.name} questions cannot use {name} here: {why}. Use another, such as sigmoid.")
        if only_entropy and not (names := [name for name in names if name in AFTER]):
            raise Unsuited("cross-entropy needs probabilities. Use the activation sigmoid or softmax, or leave it out.")
        name = pick(names, rng)
        if squared != entropy:
            return name, AFTER[name] if entropy else squared_error(spec)
        natural = name == "softmax" or spec.level == "hard" or (entropy and rng.random() < 0.5)
        return name, AFTER[name] if natural and name in AFTER else squared_error(spec)

    def size(self, plan: Plan) -> int:
        return plan.shape.weights

    def draw(self, plan: Plan, rng: Generator) -> Problem:
        problem = draw_network(plan.shape, rng)
        target = _target(problem.layers[-1].activation, plan.shape.sizes[-1], rng)
        problem = replace(problem, target=target, loss=plan.loss, lr=plan.lr, update_bias=plan.update_bias)
        if plan.descends and not _descends(problem):
            raise Redraw("the step overshoots, so that the loss rises")
        return problem

    def vet(self, problem: Problem, values: Values, places: int) -> None:
        gradients = [abs(value) for name, vector in values.items() if name.startswith("d") for value in vector]
        few = sum(len(row) for layer in problem.layers for row in layer.W) <= FEW_WEIGHTS
        least = SMALLEST_UNITS * unit(places)
        if min(gradients) < max(least, SMALLEST_GRADIENT if few else least):
            raise Redraw("a gradient is too small to show at these places")
        if problem.lr is not None and problem.lr * min(gradients) < least:
            raise Redraw("at this learning rate a weight changes too little to show at these places")
        last = len(problem.layers)
        for number in range(1, last + 1):
            deltas = values[f"dz[{number}]"]
            if 1 in deltas or -1 in deltas or (number < last and 1 in values[f"a[{number}]"]):
                raise Redraw("a delta or a hidden output is 1, which hides a step")
            if len(deltas) > 1 == len(set(deltas)):
                raise Redraw("the deltas of a layer are all the same")

    def parts(self, problem: Problem, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        layers = [_layer_parts(problem, number, notation) for number in range(1, len(problem.layers) + 1)]
        updated = problem.lr is not None
        if kind == "choice":
            # The new weights alone could not tell a reversed error from an added gradient.
            return (layers[0]["dz"], layers[0]["new W"]) if updated else (layers[0]["dW"],)
        biases = problem.update_bias
        backward = ("dz", "db", "dW") if biases and not updated else ("dz", "dW")
        update = (("new b", "new W") if biases else ("new W",)) if updated else ()
        return (
            *(layer["a"] for layer in layers),
            Part("loss", notation.loss, "the loss"),
            *(layer[name] for names in (backward, update) for layer in reversed(layers) for name in names),
        )

    def featured(self, problem: Problem) -> Mapping[str, float]:
        return {slip.ERROR_REVERSED.name: 0.15, slip.SLOPE_OF_Z.name: 0.25}


def plan_of(
    sizes: tuple[int, ...], activations: tuple[str, ...], loss: Loss, level: Level, spec: Spec, rng: Generator
) -> Plan:
    """The plan of a question that updates weights and biases, at the user's learning rate or a fitting one."""
    shape = Shape(sizes, tuple(empty_layer(name, spec, rng) for name in activations), overridden(level, spec))
    if "no_update" in spec.variant:
        if shared.LR(spec):
            raise Unsuited("the variant no_update has no learning rate. Leave out lr, or the variant.")
        return Plan(shape, loss, None, False, False)
    if shared.LR(spec):
        return Plan(shape, loss, shared.LR(spec), True, False)
    if ACTIVATIONS[activations[-1]].smooth:
        rates = ("0.5", "0.4") if len(activations) > 1 else ("0.5", "0.4", "0.2")
        return Plan(shape, loss, Decimal(pick(rates, rng)), True, False)
    # An output with no bound can overshoot its target, and more so the more weights move at once.
    widest = max(sizes)
    if any(ACTIVATIONS[name].smooth for name in activations):
        rate = Decimal("0.2" if widest <= 2 else "0.1")
    else:
        rate = Decimal("0.1" if widest <= 3 else "0.04" if widest <= 6 else "0.01")
    return Plan(shape, loss, rate / 2 if loss == "squared" else rate, True, True)  # its gradients are twice as large


def _target(activation: str, outputs: int, rng: Generator) -> Vector:
    low, high = ACTIVATIONS[activation].low, ACTIVATIONS[activation].high
    if activation == "softmax":
        return one_hot(outputs, rng)
    if low is not None and high is not None:
        return two_valued(low, outputs, rng)
    return Numbers(-2 if activation == "linear" else 1, 3, factor=False).draw(outputs, rng)


def _descends(problem: Problem) -> bool:
    """Whether the outputs are nearer to their targets after the step."""
    work = Work(notation(Conventions()))
    train(problem, work)
    before, layers = work.values[f"a[{len(problem.layers)}]"], []
    for number, layer in enumerate(problem.layers, 1):
        new = iter(work.values[f"new W[{number}]"])
        W = tuple(tuple(next(new) for _ in row) for row in layer.W)
        layers.append(replace(layer, W=W, b=work.values[f"new b[{number}]"]))
    after = forward(replace(problem, layers=tuple(layers)), work)
    old, new_error = (sum((v - y) ** 2 for v, y in zip(a, problem.target or (), strict=True)) for a in (before, after))
    return new_error < old


def _layer_parts(problem: Problem, number: int, notation: Notation) -> dict[str, Part]:
    W, last = problem.layers[number - 1].W, len(problem.layers)
    names, s = names_of(problem, number, notation), "s" if len(W) > 1 else ""
    if last == len(W) == 1:
        old, new = (symbol(name, bold=True) if len(W[0]) > 1 else symbol(name, 1) for name in ("w", "w_new"))
        columns = 0
    else:
        old, new, columns = names.W, symbol("W_new", layer=names.number or ""), len(notation.shown_weights(W)[0])
    biases = notation.bias + ({"bias": "es", "threshold": "s"}[notation.bias] if s else "")
    new_b = symbol(f"{notation.b_name}_new", layer=names.number or "", bold=bool(s))
    by_b, by_W = (notation.partial(name, inline=True) for name in (names.b_vector, old))
    return {
        "a": Part(f"a[{number}]", names.a_vector, f"the output{s}"),
        "dz": Part(f"dz[{number}]", names.delta_vector, f"the delta{s}", share=1 if number == last > 1 else 2),
        "db": Part(bias_name("d", number, notation), by_b, "the gradient"),
        "dW": Part(weights_name("d", number, W, notation), by_W, "the gradient", columns=columns),
        "new b": Part(bias_name("new ", number, notation), new_b, f"the new {biases}"),
        "new W": Part(weights_name("new ", number, W, notation), new, "the new weights", columns=columns),
    }
