"""The problems of the gate family: drawing them, and checking those that a user typed."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import chain, product
from operator import mul

from msgspec.structs import replace
from numpy.random import Generator

from qbank.content.text import counted
from qbank.core import limits
from qbank.core.errors import QbankError, unknown
from qbank.core.numbers import ONE, Vector, decimals
from qbank.families.design._gate import Circuit, Hidden, input_rows
from qbank.families.design._logic import (
    GATES,
    OTHER,
    Truth,
    gate_of,
    gates_with,
    in_words,
    rows,
    simplest_weights,
    truth_of,
)
from qbank.families.design._plane import REACH, intercepts
from qbank.networks.threshold_wording import check_classes
from qbank.questions.calculation import Redraw
from qbank.questions.family import pick
from qbank.questions.question import Difficulty
from qbank.questions.sampling import Numbers

MOST_INPUTS = 4  # and hidden neurons
ONE_NEURON = ("AND", "OR", "NAND", "NOR", "other")


@dataclass(frozen=True)
class Plan:
    variant: str
    level: Difficulty
    inputs: int
    w: Numbers
    b: Numbers
    empty: Circuit  # the activation


def draw_circuit(plan: Plan, rng: Generator) -> Circuit:
    if plan.variant == "boundary":
        w, b = _neuron(_threshold_function((1, 1), (1, 2), rng), plan, rng)
        if max(map(abs, intercepts(w, b))) > REACH:
            raise Redraw("the boundary meets an axis outside the picture")
        return replace(plan.empty, find="boundary", w=w, b=b)
    if plan.variant == "table" and plan.level == "hard" and plan.inputs == 2:
        *hidden, output = pick(_two_layers()[pick((*ONE_NEURON, *["XOR", "XNOR"] * 2), rng)], rng)
        W, biases = zip(*(_neuron(truth, plan, rng) for truth in hidden), strict=True)
        w, b = _neuron(output, plan, rng)
        return replace(plan.empty, find="table", hidden=Hidden(W, biases), w=w, b=b)
    if plan.variant == "table":
        tie = plan.level != "easy" and rng.random() < 0.5
        gate = pick(ONE_NEURON, rng)
        w, b = _neuron(pick(_one_layer(plan.inputs)[gate], rng), plan, rng, tie)
        return replace(plan.empty, find="table", w=w, b=b)

    if plan.level == "hard" and plan.inputs > 2:
        # One input outweighs another, as in x1 AND (x2 OR x3).
        sizes = tuple(rng.permutation([plan.inputs - 1] + [1] * (plan.inputs - 1)).tolist())
        truth = _threshold_function(sizes, (plan.inputs - 1, plan.inputs), rng)
    else:
        truth = _threshold_function((1,) * plan.inputs, tuple(range(1, plan.inputs + 1)), rng)
    problem = replace(plan.empty, find="weights", target=tuple(ONE if on else plan.empty.low for on in truth))
    if plan.variant == "weights":
        return problem
    return replace(problem, b=_first([b for b in plan.b.draw(12, rng) if (b > 0) == truth[0] and abs(b) > 1]))


def _threshold_function(sizes: tuple[int, ...], needs: tuple[int, ...], rng: Generator) -> Truth:
    """On when enough votes agree, where each input has so many votes and may be negated."""
    wanted, need = rng.integers(2, size=len(sizes)).tolist(), pick(needs, rng)
    return tuple(
        sum(size for size, bit, want in zip(sizes, row, wanted, strict=True) if bit == want) >= need
        for row in rows(len(sizes))
    )


def _neuron(truth: Truth, plan: Plan, rng: Generator, tie: bool = False) -> tuple[Vector, Decimal]:
    """Weights and a bias that compute this function. With `tie`, one row has z = 0 if a bias allows."""
    pool, w = plan.w.draw(16, rng), list[Decimal]()
    for sign in simplest_weights(truth) or ():
        w.append(_first([value for value in pool if value * sign > 0 and value not in w and -value not in w]))
    sums = [sum(map(mul, w, row), Decimal(0)) for row in input_rows(len(w), plan.empty.low)]
    off = max(s for s, on in zip(sums, truth, strict=True) if not on)
    on = min(s for s, on in zip(sums, truth, strict=True) if on)
    if off >= on:
        raise Redraw("the weights do not separate the rows")
    edge, unit = -(on if plan.empty.at_zero == 1 else off), ONE.scaleb(-plan.b.decimals)
    between = [unit * int(rng.integers(int(-on / unit), int(-off / unit) + 1)) for _ in range(4)]
    biases = [edge] if tie and edge else [b for b in between if -on < b < -off and decimals(b) == plan.b.decimals]
    return tuple(w), _first([b for b in biases if b and Decimal(plan.b.low) <= b <= Decimal(plan.b.high)])


def _first(values: list[Decimal]) -> Decimal:
    if not values:
        raise Redraw("the ranges leave no numbers that make a gate")
    return values[0]


@cache
def _one_layer(inputs: int) -> dict[str, list[Truth]]:
    """By gate, the functions in which one row differs from all the others."""
    built: dict[str, list[Truth]] = {}
    for odd, on in product(rows(inputs), (False, True)):
        truth = tuple((row == odd) == on for row in rows(inputs))
        built.setdefault(GATES[gate_of(truth)], []).append(truth)
    return built


@cache
def _two_layers() -> dict[str, list[tuple[Truth, ...]]]:
    """By gate, the ways to join three such neurons: two different hidden ones, then the output."""
    built: dict[str, list[tuple[Truth, ...]]] = {}
    for first, second, output in product(chain(*_one_layer(2).values()), repeat=3):
        truth = tuple(output[2 * one + other] for one, other in zip(first, second, strict=True))
        if len(set(zip(first, second, strict=True))) > 2 and len(set(truth)) > 1:
            built.setdefault(GATES[gate_of(truth)], []).append((first, second, output))
    return built


def checked_circuit(problem: Circuit) -> Circuit:
    wanted = problem.gate is not None or bool(problem.target)
    if wanted == bool(problem.w):
        raise QbankError("give w and b to find what a neuron does, or gate (or target) to find weights, but not both.")
    problem = replace(problem, find=problem.find or ("weights" if wanted else "table"))
    if wanted != (problem.find == "weights"):
        raise QbankError(f"to find the {problem.find}, give {'w and b' if wanted else 'gate or target in place of w'}.")
    if problem.hidden and problem.find != "table":
        raise QbankError(f"hidden is for a truth table. To find the {problem.find}, give one neuron.")
    checked = _checked_target(problem) if wanted else _checked_weights(problem)
    if problem.inputs not in (None, checked.width):
        raise QbankError(f"inputs is {problem.inputs}, but the rest of the problem has {checked.width}.")
    check_classes(checked.activation, checked.target, checked.at_zero)
    return checked


def _checked_weights(problem: Circuit) -> Circuit:
    limits.within("the number of weights in w", len(problem.w), 1, MOST_INPUTS)
    if problem.b is None:
        raise QbankError("missing key 'b'. Give the bias, which is minus the threshold.")
    if problem.find == "boundary" and (len(problem.w) != 2 or not any(problem.w)):
        raise QbankError("a decision boundary needs two weights, of which at least one is not 0.")
    if hidden := problem.hidden:
        if not len(hidden.W) == len(hidden.b) == len(problem.w):
            raise QbankError(
                f"w has {counted(len(problem.w), 'weight')}, so hidden needs as many rows in W and values in b."
            )
        if len(set(map(len, hidden.W))) > 1:
            raise QbankError("hidden: the rows of W differ in length. Give each a weight for each input.")
        limits.within("the number of inputs", len(hidden.W[0]), 1, MOST_INPUTS)
    return problem


def _checked_target(problem: Circuit) -> Circuit:
    if problem.gate is not None:
        if problem.target:
            raise QbankError("give gate or target, not both.")
        gate = problem.gate.strip().upper()
        if gate not in GATES[:OTHER]:
            raise unknown("gate", problem.gate, GATES[:OTHER])
        inputs = (1 if gate == "NOT" else 2) if problem.inputs is None else problem.inputs
        limits.within("inputs", inputs, 1, MOST_INPUTS)
        if gate not in gates_with(inputs):
            raise QbankError(f"{gate} cannot have {counted(inputs, 'input')}.")
        target = tuple(ONE if on else problem.low for on in truth_of(gate, inputs))
        problem = replace(problem, gate=None, target=target)
    if len(problem.target) not in [2**inputs for inputs in range(1, MOST_INPUTS + 1)]:
        raise QbankError(f"target needs an output for each row: 2, 4, 8 or 16 of them, not {len(problem.target)}.")
    if -1 in problem.target:
        problem = replace(problem, activation="sign")
    check_classes(problem.activation, problem.target, problem.at_zero)
    if len(set(problem.target)) == 1:
        raise QbankError("the target is the same in every row, so it needs no weights.")
    if simplest_weights(problem.truth) is None:
        what = "this target" if gate_of(problem.truth) == OTHER else in_words(problem.truth)
        raise QbankError(f"no weights exist: {what} is not linearly separable, so it needs a hidden layer.")
    if problem.b is not None and problem.activation == "sign":
        raise QbankError("weights for a given bias are found for the step function only. Leave out b.")
    if problem.b is not None and (not problem.b or (problem.b > 0) != problem.truth[0]):
        raise QbankError(
            f"with every input off, z is b, so this gate needs b {'above' if problem.truth[0] else 'below'} 0. "
            "Change b or leave it out."
        )
    return problem
