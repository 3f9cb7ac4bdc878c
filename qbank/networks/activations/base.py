"""What every activation has."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from qbank.maths.arrays import Array
from qbank.maths.notation import Notation
from qbank.maths.work import Mistake, Work
from qbank.networks.names import LayerNames
from qbank.questions.network import Layer

Wrong = dict[Mistake, Callable[[], Array] | Literal[False]]  # as `work.unless` takes it
where: Callable[[Any, Array | Decimal, Array | Decimal], Array] = np.where  # type: ignore[assignment]


class Activation(ABC):
    name: str
    aliases: tuple[str, ...]
    title: str  # in a diagram
    phrase: str  # in a sentence. It gives the `%(formula)s` where courses differ on it
    why: str
    cue: str
    formula: str  # LaTeX for f(z)
    derivative_formula: str
    confused_with: tuple[str, ...] = ()
    low: int | None = None  # the ends of its range
    high: int | None = None
    smooth = False  # it needs a calculator, and saturates
    discrete = False  # its output is a class
    corners: tuple[int, ...] = ()  # each z at which its slope jumps
    at_corner = ""  # a sentence that gives the `%(slope)s` taken at such a `%(z)s`

    @property
    def off(self) -> Decimal:
        """The output of a neuron that does not fire."""
        return Decimal(self.low or 0)

    @abstractmethod
    def value(self, z: Array, layer: Layer) -> Array: ...

    @abstractmethod
    def worked(self, z: Array, layer: Layer, names: LayerNames, work: Work) -> Array:
        """The value, with its steps and its mistakes."""

    def derivative(self, z: Array, a: Array, layer: Layer) -> Array:
        """f'(z) of each entry. At a corner it is the flatter side's, as in PyTorch."""
        raise TypeError(f"{self.name} has no derivative entry by entry")

    def passes(self, z: Decimal) -> bool:
        """Whether it is the activation's job to pass this value on as it is."""
        return False

    def formula_for(self, layer: Layer) -> str:
        return self.formula

    def phrase_for(self, layer: Layer, notation: Notation) -> str:
        return notation.say(self.phrase, formula=notation.write(self.formula))
