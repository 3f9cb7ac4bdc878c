"""What a user asks of a question: its level, its kind of answer and any overrides."""

from decimal import Decimal
from typing import ClassVar

from msgspec import Struct, field
from msgspec.structs import force_setattr

from qbank import limits
from qbank.errors import QbankError
from qbank.maths.activations import activation_named
from qbank.maths.notation import Conventions
from qbank.questions.question import AnswerKind, Difficulty
from qbank.reading import slug

Range = tuple[Decimal, Decimal]


class Spec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An empty field leaves the choice to the family and the level."""

    for_exam: ClassVar[bool] = False  # not a field, so no file or option can set it

    difficulty: Difficulty | None = None
    answer: AnswerKind | None = None
    places: int = 3
    options: int = 4
    variant: tuple[str, ...] = ()  # kinds of question within the family; a slot takes one
    activation: tuple[str, ...] = ()  # a slot takes one of these
    hidden_activation: tuple[str, ...] = ()
    alpha: Decimal | None = None
    lr: Decimal | None = None  # the learning rate
    inputs: int | None = None
    neurons: tuple[int, ...] = ()  # in each layer
    input_range: Range | None = None
    weight_range: Range | None = None
    bias_range: Range | None = None
    input_decimals: int | None = None
    weight_decimals: int | None = None  # and of biases
    shows: str | None = None  # a mistake that the question must be able to diagnose
    conventions: Conventions = field(default_factory=Conventions)

    def __post_init__(self) -> None:
        limits.within("places", self.places, 0, limits.PLACES)
        limits.within("options", self.options, 2, limits.OPTIONS)
        limits.within("the number of layers", len(self.neurons), 0, limits.LAYERS)
        for neurons in self.neurons:
            limits.within("neurons", neurons, 1, limits.WIDTH)
        if self.inputs is not None:
            limits.within("inputs", self.inputs, 1, limits.WIDTH)
        for name in ("input_decimals", "weight_decimals"):
            limits.within(name, getattr(self, name) or 0, 0, limits.DRAWN_DECIMALS)
        for name in ("input_range", "weight_range", "bias_range"):
            if (ends := getattr(self, name)) and ends[0] > ends[1]:
                raise QbankError(f"{name} runs from {ends[0]} down to {ends[1]}. Give the lower end first.")
        for name in ("activation", "hidden_activation"):
            force_setattr(self, name, tuple(activation_named(each).name for each in getattr(self, name)))
        if "softmax" in self.hidden_activation:
            raise QbankError("softmax belongs in the output layer. Choose another hidden_activation.")
        force_setattr(self, "variant", tuple(map(slug, self.variant)))
        if self.lr is not None and not 0 < self.lr <= 10:
            raise QbankError(f"lr, the learning rate, must be above 0 and at most 10, not {self.lr}.")
        if self.alpha is not None and not 0 < self.alpha < 1:
            raise QbankError(f"alpha, the leaky slope, must be between 0 and 1, not {self.alpha}.")

    @property
    def level(self) -> Difficulty:
        return self.difficulty or "medium"


class ExamSpec(Spec, frozen=True):
    """What an exam or an export asks. A family with a list of questions keeps some for these alone."""

    for_exam: ClassVar[bool] = True
