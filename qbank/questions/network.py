"""A network problem: inputs and layers, and for training a target and a loss."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from qbank.core.numbers import Matrix, Vector

Loss = Literal["squared", "half_squared", "mean_squared", "cross_entropy", "binary_cross_entropy"]


class Layer(Struct, frozen=True, omit_defaults=True, gc=False):
    W: Matrix  # a row for each neuron
    b: Vector
    activation: str
    alpha: Decimal | None = None  # the leaky slope
    at_zero: Decimal | None = None  # the value of step or sign at 0; 1 unless given


class Problem(Struct, frozen=True, omit_defaults=True, gc=False):
    x: Vector
    layers: tuple[Layer, ...]
    target: Vector | None = None
    loss: Loss | None = None
    lr: Decimal | None = None
    update_bias: bool = True
