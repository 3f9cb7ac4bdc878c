"""One epoch of the perceptron rule or the delta rule, as a table to fill in."""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from operator import mul

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.blocks import Equations, Paragraph
from qbank.content.text import counted, row_tex
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.numbers import ARITHMETIC, ONE, ZERO, Vector, plain
from qbank.families.training import _perceptron_mistakes as m
from qbank.families.training._perceptron import Epoch, bias_name, examples, table, train
from qbank.maths.notation import Conventions, Notation, notation, symbol
from qbank.maths.work import Values, Work
from qbank.networks import settings as shared
from qbank.networks import sums
from qbank.networks.activations import piecewise
from qbank.networks.threshold import sum_formula
from qbank.networks.threshold_wording import check_classes, step_phrase
from qbank.questions.calculation import Calculation, Redraw, Wording
from qbank.questions.family import Unsuited, pick
from qbank.questions.question import AnswerKind, Difficulty, Part
from qbank.questions.sampling import Numbers
from qbank.questions.spec import Spec

MOST_INPUTS = 6
MOST_EXAMPLES = 12
MOST_PRESENTATIONS = 100
CANDIDATES = 20  # points to choose the examples from
NO_EXAMPLES = Epoch((), ())


@dataclass(frozen=True)
class Plan:
    inputs: int
    examples: int
    x: Numbers
    w: Numbers
    b: Numbers
    lr: Decimal
    tie: bool = False  # one example has z = 0, so that the step's value there matters
    empty: Epoch = NO_EXAMPLES  # with the rule and the activation


WHOLE, TENTHS, SMALL = Numbers(-3, 4), Numbers("-0.9", "0.9", 1), Numbers(-2, 2)
LEVELS: dict[str, dict[Difficulty, Plan]] = {
    "perceptron": {
        "easy": Plan(2, 4, WHOLE, WHOLE, Numbers(-3, 4, factor=False), ONE),
        "medium": Plan(2, 4, WHOLE, TENTHS, TENTHS, Decimal("0.2"), tie=True),
        "hard": Plan(3, 4, WHOLE, TENTHS, TENTHS, Decimal("0.3"), tie=True),
    },
    "delta": {
        "easy": Plan(2, 2, SMALL, TENTHS, TENTHS, Decimal("0.1")),
        "medium": Plan(2, 3, SMALL, TENTHS, TENTHS, Decimal("0.1")),
        "hard": Plan(3, 4, SMALL, TENTHS, TENTHS, Decimal("0.1")),
    },
}


class Perceptron(Calculation[Plan, Epoch]):
    name = "perceptron"
    summary = "the perceptron or delta rule over an epoch"
    settings = (shared.ACTIVATION, shared.LR, shared.INPUTS, *shared.OF_INPUTS, *shared.OF_WEIGHTS)
    answers = ("number", "choice", "written")
    tags = ("training",)
    variants = ("perceptron", "delta")
    problem_type = Epoch
    constants = ("lr",)
    mistakes = (
        m.FIXED_CHANGE,
        piecewise.AT_ZERO_FLIPPED,
        m.UPDATE_WHEN_RIGHT,
        m.ERROR_REVERSED,
        m.OLD_WEIGHTS,
        m.RATE_LEFT_OUT,
        m.BIAS_NOT_UPDATED,
        m.STEP_SKIPPED,
        m.OUTPUT_THRESHOLDED,
        m.ERROR_SIZE_IGNORED,
        sums.BIAS_DROPPED,
        m.BIAS_MOVED_BACKWARDS,
        m.ERROR_SIGN_LOST,
        m.INPUT_SIGN_LOST,
        m.TARGET_FOR_ERROR,
        m.LAST_EXAMPLE_SKIPPED,
        m.FIRST_UPDATE_ONLY,
        m.WEIGHTS_REPLACED,
        m.ERROR_DOUBLED,
    )

    def plan(self, spec: Spec, rng: Generator) -> Plan:
        steps = [name for name in shared.ACTIVATION(spec) if name in ("step", "sign")]
        rules = [
            rule for rule, suited in (("perceptron", steps), ("delta", "linear" in shared.ACTIVATION(spec))) if suited
        ]
        usual = ("perceptron",) if spec.level == "easy" else ("perceptron", "perceptron", "delta")
        rule = self.variant(spec, rules or usual, rng)
        if shared.ACTIVATION(spec) and rule not in rules:
            raise Unsuited("the perceptron rule takes the step or sign activation, and the delta rule takes linear.")
        level = LEVELS[rule][spec.level]
        if (shared.INPUTS(spec) or 0) > MOST_INPUTS:
            raise Unsuited(f"a perceptron's table has room for {MOST_INPUTS} inputs, not {shared.INPUTS(spec)}.")
        if rule == "delta":
            empty = Epoch((), (), rule="delta")
        elif pick(steps or (("step", "sign") if spec.level == "hard" else ("step",)), rng) == "sign":
            empty = Epoch((), (), activation="sign", at_zero=1 if spec.conventions.at_zero else -1)
        else:
            empty = Epoch((), (), activation="step", at_zero=spec.conventions.at_zero)
        usual_numbers = not (
            shared.INPUT_DECIMALS(spec)
            or shared.WEIGHT_DECIMALS(spec)
            or shared.WEIGHT_RANGE(spec)
            or shared.BIAS_RANGE(spec)
        )
        return Plan(
            inputs=shared.INPUTS(spec) or level.inputs,
            examples=level.examples,
            x=level.x.overridden("inputs", shared.INPUT_RANGE(spec), shared.INPUT_DECIMALS(spec)),
            w=level.w.overridden("weights", shared.WEIGHT_RANGE(spec), shared.WEIGHT_DECIMALS(spec)),
            b=level.b.overridden("biases", shared.BIAS_RANGE(spec), shared.WEIGHT_DECIMALS(spec)),
            lr=shared.LR(spec) or level.lr,
            tie=level.tie
            and usual_numbers
            and not shared.INPUT_RANGE(spec)
            and not shared.LR(spec),  # or a 0 may be out of reach
            empty=empty,
        )

    def draw(self, plan: Plan, rng: Generator) -> Epoch:
        w, (b,) = plan.w.draw(plan.inputs, rng), plan.b.draw(1, rng)
        start = replace(plan.empty, w=w, b=b, lr=plan.lr)
        numbers = iter(plan.x.draw(plan.inputs * CANDIDATES, rng))
        points = list(dict.fromkeys(zip(*[numbers] * plan.inputs, strict=True)))
        if len(points) < plan.examples:
            raise Redraw(f"there are fewer than {plan.examples} different inputs")
        if start.rule == "delta":
            x, target = points[: plan.examples], [pick((ONE, -ONE), rng) for _ in range(plan.examples)]
        else:
            x, target = _one_right(start, points, plan, rng)
        if len(set(target)) == 1:
            raise Redraw("the targets are all the same")
        return replace(start, x=tuple(x), target=tuple(target))

    def vet(self, problem: Epoch, values: Values, places: int) -> None:
        if any(new in (0, old) for old, new in zip(problem.w, values["w"], strict=True)):
            raise Redraw("a weight ends at 0 or where it began")
        if problem.rule == "delta" and not all(values["z"] + values["e"]):
            raise Redraw("a sum or an error comes to 0, which hides a step")
        if problem.rule == "delta" and max(map(abs, values["e"])) > 10:
            raise Redraw("the learning rate is so large that the errors grow")

    def featured(self, problem: Epoch) -> dict[str, float]:
        return {each.name: 0.15 for each in (m.FIXED_CHANGE, m.UPDATE_WHEN_RIGHT)}

    def checked(self, problem: Epoch) -> Epoch:
        inputs = _checked_sizes(problem)
        problem = replace(problem, w=problem.w or (ZERO,) * inputs)
        if not 0 < problem.lr <= 10:
            raise QbankError(f"lr, the learning rate, must be above 0 and at most 10, not {problem.lr}.")
        if problem.rule == "perceptron":
            activation = problem.activation or ("sign" if -1 in problem.target else "step")
            check_classes(activation, problem.target, problem.at_zero)
            return replace(problem, activation=activation)
        if problem.activation or problem.at_zero is not None:
            raise QbankError("the delta rule has no step. Leave out activation and at_zero.")
        with localcontext(ARITHMETIC):
            train(problem, work := Work(notation(Conventions())))
        if max(value.adjusted() for value in work.values["z"] + work.values["w"]) >= limits.WHOLE_DIGITS:
            raise QbankError("the weights grow without limit. Lower lr, the learning rate.")
        return problem

    def solve(self, problem: Epoch, work: Work) -> None:
        train(problem, work)

    def parts(self, problem: Epoch, kind: AnswerKind, notation: Notation) -> tuple[Part, ...]:
        errors = Part(
            "e", symbol("e", bold=True), "each example's error, as the list", whole=problem.rule == "perceptron"
        )
        w = Part("w", symbol("w", bold=True), "the final weights")
        bias = Part(bias_name(notation), notation.b, f"the final {notation.bias}")
        return (w, bias) if kind == "choice" or problem.length > len(problem.x) else (errors, w, bias)

    def wording(self, problem: Epoch, values: Values, notation: Notation) -> Wording:
        size, a, b = len(problem.x), notation.a, notation.b
        if problem.rule == "delta":
            neuron = f"A linear neuron, with output ${a} = {notation.z}$, learns by the delta rule."
            why = "The delta rule moves each weight in proportion to the error and to its own input."
        else:
            neuron = f"A perceptron's output ${a}$ is {step_phrase(problem.activation, problem.at_zero, notation)}."
            why = "A wrong output pulls the weights towards the example, or pushes them away. A right one does nothing."
        rule = (
            sum_formula(len(problem.w), notation),
            f"e = t - {a}",
            r"w_{i} \leftarrow w_{i} + \eta e x_{i}",
            rf"{b} \leftarrow {b} {notation.plus} \eta e",
        )
        length = (
            counted(problem.length, "presentation")
            if problem.length % size
            else counted(problem.length // size, "epoch")
        )
        start = (
            f"It starts from ${symbol('w', bold=True)} = {row_tex(problem.w)}$ and "
            rf"${b} = {plain(notation.shown_bias(problem.b))}$, with learning rate $\eta = {plain(problem.lr)}$. "
            f"Train it for {length}, taking the examples in order and updating after each. The target is $t$."
        )
        return Wording(
            stem=(Paragraph(f"{neuron} {start}"), Equations(rule), table(problem, notation)),
            given=(Paragraph(f"{neuron} {start}"), examples(problem)),
            formula=(Paragraph(why), Equations(rule)),
            cue=notation.cue(
                "Predict, compare, correct. The next example meets the new weights.",
            ),
        )


def _one_right(start: Epoch, points: list[Vector], plan: Plan, rng: Generator) -> tuple[list[Vector], list[Decimal]]:
    """Examples of which the perceptron gets just one right, so that every version has as many updates."""
    right, needs_tie = rng.integers(plan.examples), plan.tie
    w, b, x, target = start.w, start.b, [], []
    for index in range(plan.examples):
        tie = next((each for each in points if not sum(map(mul, w, each), b)), None) if needs_tie else None
        point = tie or next((each for each in points if sum(map(mul, w, each), b)), None)
        if point is None:
            raise Redraw("every example lies on the boundary")
        points.remove(point)
        needs_tie = needs_tie and not tie
        fired = start.at_zero == 1 if tie else sum(map(mul, w, point), b) > 0
        a, other = (ONE, start.low) if fired else (start.low, ONE)
        x.append(point)
        target.append(a if index == right else other)
        change = start.lr * (target[-1] - a)
        w, b = tuple(old + change * value for old, value in zip(w, point, strict=True)), b + change
    if needs_tie:
        raise Redraw("no example lies on the boundary")
    return x, target


def _checked_sizes(problem: Epoch) -> int:
    """The number of inputs."""
    limits.within("the number of examples", len(problem.x), 1, MOST_EXAMPLES)
    inputs = len(problem.x[0])
    limits.within("the number of inputs", inputs, 1, MOST_INPUTS)
    for number, row in enumerate(problem.x, 1):
        if len(row) != inputs:
            raise QbankError(f"row {number} of x has {counted(len(row), 'input')}, but row 1 has {inputs}.")
    if len(problem.target) != len(problem.x):
        raise QbankError(
            f"target has {counted(len(problem.target), 'value')} for {counted(len(problem.x), 'example')}. "
            "Give x a row for each example, and one target for each row."
        )
    if len(problem.w) not in (0, inputs):
        raise QbankError(f"w has {counted(len(problem.w), 'weight')} for {counted(inputs, 'input')}.")
    if problem.epochs is not None and problem.presentations is not None:
        raise QbankError("give epochs or presentations, not both.")
    if problem.epochs is not None:
        limits.within("epochs", problem.epochs, 1, MOST_PRESENTATIONS // len(problem.x))
    if problem.presentations is not None:
        limits.within("presentations", problem.presentations, 1, MOST_PRESENTATIONS)
    return inputs


FAMILY = Perceptron()
