"""A loss or a training problem that a user typed: refused with the reason if it has no answer."""

from decimal import Decimal, localcontext
from typing import get_args

from qbank.content.text import counted
from qbank.core.errors import QbankError
from qbank.core.numbers import ARITHMETIC, Vector, plain, rounded, trimmed
from qbank.maths.notation import Conventions, notation
from qbank.maths.work import Work
from qbank.networks.activations import ACTIVATIONS
from qbank.networks.backward import train
from qbank.networks.forward import forward
from qbank.networks.given import checked
from qbank.networks.losses import CROSS_ENTROPIES, cancels
from qbank.questions.network import Loss, Problem

LARGEST_DIGITS = 20  # before the point, in any value of a training pass
SMALLEST_PROBABILITY = Decimal("1e-24")  # whose logarithm is taken directly


def checked_training(problem: Problem) -> Problem:
    problem = checked(problem)
    if problem.target is None:
        raise QbankError("training needs the right outputs. Give target, with a value for each output.")
    if problem.loss is None:
        raise QbankError(f"a target needs a loss to go with it. Give loss as one of: {', '.join(get_args(Loss))}.")
    if problem.lr is not None and problem.lr <= 0:
        raise QbankError(f"lr, the learning rate, must be above 0, not {plain(problem.lr)}.")
    for layer in problem.layers:
        if ACTIVATIONS[layer.activation].discrete:
            raise QbankError(
                f"the {layer.activation} function is flat wherever it has a derivative, so no gradient passes through "
                'it. Use a smooth activation such as sigmoid, or the perceptron rule (family = "perceptron").'
            )
    with localcontext(ARITHMETIC):
        work = Work(notation(Conventions()))
        check_loss(problem.loss, tuple(forward(problem, work)), problem.target, problem.layers[-1].activation)
        train(problem, work)
    for name, values in work.values.items():
        if any(value and value.adjusted() >= LARGEST_DIGITS for value in values):
            raise QbankError(f"{name} has over {LARGEST_DIGITS} digits before the point. Use smaller numbers.")
    return problem


def check_loss(name: Loss, a: Vector, y: Vector, activation: str) -> None:
    if len(y) != len(a):
        raise QbankError(
            f"target has {counted(len(y), 'value')} for {counted(len(a), 'output')}. Give one for each output"
            + (", like [0, 1, 0] for the second of three classes." if name == "cross_entropy" else ".")
        )
    if name not in CROSS_ENTROPIES:
        return
    if not all(0 <= target <= 1 for target in y):
        raise QbankError(f"{name} needs every target from 0 to 1. For other targets, use a squared loss.")
    if name == "cross_entropy" and len(y) == 1 and y[0] != 1:
        raise QbankError("cross_entropy compares two or more classes. For one output, use binary_cross_entropy.")
    if name == "cross_entropy" and not any(y):
        raise QbankError("cross_entropy needs a true class, but every target is 0. Make one of them 1.")
    if cancels(name, activation):
        return  # its logarithms can be taken from z, however extreme
    for number, (value, target) in enumerate(zip(a, y, strict=True), 1):
        if not 0 <= value <= 1:
            raise QbankError(
                f"{name} needs probabilities, but output {number} is {plain(trimmed(rounded(value, 6)))}. "
                "End with sigmoid or softmax, or use a squared loss."
            )
        impossible = target > 0 and value < SMALLEST_PROBABILITY
        if impossible or (name == "binary_cross_entropy" and target < 1 and 1 - value < SMALLEST_PROBABILITY):
            raise QbankError(
                f"output {number} is {0 if impossible else 1}, or all but, and its target is {plain(target)}, so "
                f"{name} takes the logarithm of 0. For extreme values give the logits, with sigmoid and "
                "binary_cross_entropy or with softmax and cross_entropy."
            )
