"""What the families about threshold neurons share."""

from decimal import Decimal

from qbank.core.errors import QbankError
from qbank.core.numbers import Vector
from qbank.maths.notation import Notation
from qbank.networks.threshold import fires_at_zero
from qbank.networks.wording import activation_phrase
from qbank.questions.network import Layer


def step_phrase(activation: str | None, at_zero: int | None, notation: Notation) -> str:
    """The step or sign function, with its value at 0."""
    edge = 1 if fires_at_zero(at_zero, notation) else -1 if activation == "sign" else 0
    return activation_phrase(Layer((), (), activation or "step", at_zero=Decimal(edge)), notation)


def check_classes(activation: str, target: Vector, at_zero: int | None) -> None:
    low = -1 if activation == "sign" else 0
    if not set(target) <= {low, 1}:
        raise QbankError(f"with the {activation} function, each target must be {low} or 1.")
    if at_zero not in (None, low, 1):
        raise QbankError(f"with the {activation} function, at_zero must be {low} or 1.")
