"""What `gradient` and `backprop` share: drawing a network whose gradients show, checking a typed one, and asking."""

import dataclasses
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from typing import get_args

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.language import _
from qbank.content.text import row_tex
from qbank.core.errors import QbankError
from qbank.core.numbers import Vector, plain, unit
from qbank.maths.notation import Notation, symbol
from qbank.maths.terms import total
from qbank.maths.work import Values, Work
from qbank.networks import settings as shared
from qbank.networks.activations import ACTIVATIONS
from qbank.networks.calculation import NetworkCalculation
from qbank.networks.deltas import SLOPE_OF_Z, corner_slopes, delta_formulas
from qbank.networks.dense import NetworkPlan, draw_network
from qbank.networks.descent import layer_parts
from qbank.networks.forward import forward
from qbank.networks.levels import Level, empty_layer, overridden
from qbank.networks.losses import LOSSES, check_loss, loss_formula, one_hot, squared_loss, two_valued
from qbank.networks.names import names_of
from qbank.questions.calculation import Redraw, Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.network import Loss, Problem
from qbank.questions.question import AnswerKind, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

# Where z is drawn: on the steep part of each activation, and never where its derivative is 0.
STEEP = {
    "sigmoid": (Decimal("-1.5"), Decimal("2")),
    "bipolar_sigmoid": (Decimal("-2"), Decimal("2")),
    "tanh": (Decimal("-1.2"), Decimal("1.2")),
    "softmax": (Decimal("-1.5"), Decimal("1.5")),
    "satlin": (Decimal("0.1"), Decimal("0.9")),
    "relu": (Decimal("0.2"), Decimal("3.5")),
    "leaky_relu": (Decimal("-2.5"), Decimal("2.5")),
    "linear": (Decimal("-3"), Decimal("3.5")),
}
SMALLEST_UNITS = 3  # in the last place, of every gradient and of every change to a weight
# A small network can be held to more than that.
FEW_WEIGHTS, SMALLEST_GRADIENT = 8, Decimal("0.01")
# After a sigmoid, (a - y) a (1 - a) is at most 4/27 in size, and a - y at most 1.
LARGEST_DELTA: dict[tuple[str, Loss | None], Decimal] = {
    ("sigmoid", "half_squared"): Decimal("0.15"),
    ("sigmoid", "squared"): Decimal("0.3"),
    ("sigmoid", "binary_cross_entropy"): Decimal(1),
}
LARGEST_DIGITS = 20  # before the point, in any value of a typed problem

AFTER: dict[str, Loss] = {"sigmoid": "binary_cross_entropy", "softmax": "cross_entropy"}


@dataclasses.dataclass(frozen=True)
class TrainingPlan:
    shape: NetworkPlan
    loss: Loss
    lr: Decimal | None
    update_bias: bool
    descends: bool  # a step that overshoots, so that the loss rises, is redrawn


class Training(NetworkCalculation[TrainingPlan]):
    tags = ("training",)
    variants = ("squared_error", "cross_entropy", "no_update")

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
            return name, AFTER[name] if entropy else squared_loss(spec)
        natural = name == "softmax" or spec.level == "hard" or (entropy and rng.random() < 0.5)
        return name, AFTER[name] if natural and name in AFTER else squared_loss(spec)

    def size(self, plan: TrainingPlan) -> int:
        return plan.shape.weights

    def draw(self, plan: TrainingPlan, rng: Generator) -> Problem:
        problem = draw_network(plan.shape, rng)
        target = _target(problem.layers[-1].activation, plan.shape.sizes[-1], rng)
        problem = replace(problem, target=target, loss=plan.loss, lr=plan.lr, update_bias=plan.update_bias)
        if plan.descends and not self._descends(problem):
            raise Redraw("the step overshoots, so that the loss rises")
        return problem

    def _descends(self, problem: Problem) -> bool:
        """Whether the outputs are nearer to their targets after the step."""
        self.solve(problem, work := Work())
        layers = tuple(
            replace(layer, W=tuple(map(tuple, work.carried(f"new W[{n}]"))), b=work.values[f"new b[{n}]"])
            for n, layer in enumerate(problem.layers, 1)
        )
        y, before = work.array(problem.target or ()), work.carried(f"a[{len(layers)}]")
        return total((forward(replace(problem, layers=layers), work) - y) ** 2) < total((before - y) ** 2)

    def vet(self, problem: Problem, values: Values, places: int) -> None:
        gradients, least = _gradients(values), SMALLEST_UNITS * unit(places)
        if min(gradients) < max(least, _least_gradient(problem)):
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

    def featured(self, problem: Problem) -> dict[str, float]:
        return {SLOPE_OF_Z.name: 0.25}

    def believable(self, problem: Problem, values: Values) -> bool:
        """No gradient is smaller than a key's can be, or larger than the chain rule allows."""
        gradients = _gradients(values)
        if largest := LARGEST_DELTA.get((problem.layers[-1].activation, problem.loss)):
            for hidden, following in pairwise(problem.layers):
                slope = Decimal("0.25") if hidden.activation == "sigmoid" else 1
                largest *= slope * max(sum(map(abs, column)) for column in zip(*following.W, strict=True))
            # A choice shows the first layer's deltas, or else its weights' gradients.
            if max(gradients) > (largest if "dz[1]" in values else largest * max(map(abs, problem.x))):
                return False
        return min(gradients) >= _least_gradient(problem)

    def parts(self, problem: Problem, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        layers = [layer_parts(problem, number, notation) for number in range(1, len(problem.layers) + 1)]
        updated = problem.lr is not None
        if kind == "choice":
            # The new weights alone could not tell a reversed error from an added gradient.
            return (layers[0]["dz"], layers[0]["new W"]) if updated else (layers[0]["dW"],)
        biases = problem.update_bias
        backward = ("dz", "db", "dW") if biases and not updated else ("dz", "dW")
        update = (("new b", "new W") if biases else ("new W",)) if updated else ()
        return (
            *(layer["a"] for layer in layers),
            Part("loss", notation.loss, _("the loss")),
            *(layer[name] for names in (backward, update) for layer in reversed(layers) for name in names),
        )

    def checked(self, problem: Problem) -> Problem:
        problem = super().checked(problem)
        if problem.target is None:
            raise QbankError("training needs the right outputs. Give target, with a value for each output.")
        if problem.loss is None:
            raise QbankError(f"a target needs a loss to go with it. Give loss as one of: {', '.join(get_args(Loss))}.")
        if problem.lr is not None and problem.lr <= 0:
            raise QbankError(f"lr, the learning rate, must be above 0, not {plain(problem.lr)}.")
        for layer in problem.layers:
            if ACTIVATIONS[layer.activation].discrete:
                raise QbankError(
                    f"the {layer.activation} function is flat wherever it has a derivative, so no gradient passes "
                    'through it. Use a smooth one such as sigmoid, or the perceptron rule (family = "perceptron").'
                )
        check_loss(problem.loss, forward(problem, work := Work()), problem.target, problem.layers[-1].activation)
        self.solve(problem, work)
        for name, values in work.values.items():
            if any(value and value.adjusted() >= LARGEST_DIGITS for value in values):
                raise QbankError(f"{name} has over {LARGEST_DIGITS} digits before the point. Use smaller numbers.")
        return problem


def plan_of(
    sizes: tuple[int, ...], activations: tuple[str, ...], loss: Loss, level: Level, spec: Spec, rng: Generator
) -> TrainingPlan:
    """The plan of a question that updates weights and biases, at the user's learning rate or a fitting one."""
    layers = tuple(empty_layer(name, spec, rng) for name in activations)
    shape = NetworkPlan(sizes, layers, overridden(dataclasses.replace(level, live_range=STEEP), spec))
    if "no_update" in spec.variant:
        if shared.LR(spec):
            raise Unsuited("the variant no_update has no learning rate. Leave out lr, or the variant.")
        return TrainingPlan(shape, loss, None, False, False)
    if shared.LR(spec):
        return TrainingPlan(shape, loss, shared.LR(spec), True, False)
    if ACTIVATIONS[activations[-1]].smooth:
        rates = ("0.5", "0.4") if len(activations) > 1 else ("0.5", "0.4", "0.2")
        return TrainingPlan(shape, loss, Decimal(pick(rates, rng)), True, False)
    # An output with no bound can overshoot its target, and more so the more weights move at once.
    widest = max(sizes)
    if any(ACTIVATIONS[name].smooth for name in activations):
        rate = Decimal("0.2" if widest <= 2 else "0.1")
    else:
        rate = Decimal("0.1" if widest <= 3 else "0.04" if widest <= 6 else "0.01")
    if loss == "squared":
        rate /= 2  # its gradients are twice as large
    return TrainingPlan(shape, loss, rate, True, True)


def _gradients(values: Values) -> list[Decimal]:
    return [abs(value) for name, vector in values.items() if name.startswith("d") for value in vector]


def _least_gradient(problem: Problem) -> Decimal:
    few = sum(len(row) for layer in problem.layers for row in layer.W) <= FEW_WEIGHTS
    return SMALLEST_GRADIENT if few else Decimal(0)


def _target(activation: str, outputs: int, rng: Generator) -> Vector:
    low, high = ACTIVATIONS[activation].low, ACTIVATIONS[activation].high
    if activation == "softmax":
        return one_hot(outputs, rng)
    if low is not None and high is not None:
        return two_valued(low, outputs, rng)
    # About as often above the output as below it, so that the delta's sign cannot be guessed.
    return Numbers(*{"relu": (1, 2), "leaky_relu": (-1, 2)}.get(activation, (-2, 3)), factor=False).draw(outputs, rng)


def extended(
    forward: Wording, problem: Problem, results: Values, why: str, rules: Sequence[str], cue: str, notation: Notation
) -> Wording:
    """The forward pass's wording, with the loss and the backward pass. `rules` follow those of the output's delta."""
    (opening, numbers), names = forward.stem, names_of(problem, len(problem.layers), notation)
    assert problem.loss and problem.target and isinstance(numbers, Equations)
    loss, title = loss_formula(problem.loss, len(problem.target), notation, names.number), _(LOSSES[problem.loss].title)
    task = [
        _("With the target $%(y)s$, the loss is %(loss)s, $%(formula)s$.", y=names.y_vector, loss=title, formula=loss),
        notation.say(r"Write $\delta$ for $\partial <L> / \partial <z>$."),
        *corner_slopes(problem, results),
    ]
    values = [*numbers.formulas, f"{names.y_vector} = {row_tex(problem.target)}"]
    formulas = [loss, *delta_formulas(problem, notation), *rules]
    if any(len(layer.W) > 1 for layer in problem.layers):
        task.append(_("The gradient of a weight matrix has the same layout as the matrix."))
    if problem.lr is not None:
        task.append(
            _(r"Take one step of gradient descent, with learning rate $\eta$.")
            if problem.update_bias
            else _(r"Take one step of gradient descent on the weights alone, with learning rate $\eta$.")
        )
        values.append(rf"\eta = {plain(problem.lr)}")
        formulas.append(rf"{symbol('w_new')} = w - \eta {notation.partial('w')}")
    return Wording(
        stem=(opening, Paragraph(" ".join(task)), Equations(tuple(values))),
        given=(Equations(tuple(values)), *forward.given[1:], Paragraph(" ".join(task))),
        formula=(*forward.formula[1:], Paragraph(why), Equations(tuple(formulas))),
        cue=cue,
        figure=forward.figure,
        by_symbol=len(problem.layers) > 1,
    )
