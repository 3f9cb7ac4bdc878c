"""What a user asks of a question: its level, its kind of answer and any of its family's settings."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec import Struct, field
from msgspec.structs import force_setattr

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.reading import slug
from qbank.maths.notation import Conventions
from qbank.questions.question import AnswerKind, Difficulty


class Spec(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An empty field leaves the choice to the family and the level."""

    for_exam: ClassVar[bool] = False  # not a field, so no file or option can set it
    keys: ClassVar[tuple[str, ...]] = ("difficulty", "answer", "places", "options", "variant", "shows", "conventions")

    difficulty: Difficulty | None = None
    answer: AnswerKind | None = None
    places: int = 3
    options: int = 4
    variant: tuple[str, ...] = ()  # kinds of question within the family; a slot takes one
    shows: str | None = None  # a mistake that the question must be able to diagnose
    conventions: Conventions = field(default_factory=Conventions)
    settings: dict[str, Any] = {}  # the families' own, by name; each reads those that it knows

    def __post_init__(self) -> None:
        limits.within("places", self.places, 0, limits.PLACES)
        limits.within("options", self.options, 2, limits.OPTIONS)
        force_setattr(self, "variant", tuple(map(slug, self.variant)))

    @property
    def level(self) -> Difficulty:
        return self.difficulty or "medium"


class ExamSpec(Spec, frozen=True):
    """What an exam or an export asks. A family with a list of questions keeps some for these alone."""

    for_exam: ClassVar[bool] = True


def with_settings_apart(table: Mapping[str, Any], keys: tuple[str, ...] = Spec.keys) -> dict[str, Any]:
    """A user's table, with each key that is not one of these moved under `settings`."""
    own = {key: value for key, value in table.items() if slug(key) in keys}
    settings = {slug(key): value for key, value in table.items() if key not in own and value not in (None, (), [])}
    if len(settings) < sum(key not in own and value not in (None, (), []) for key, value in table.items()):
        raise QbankError("a setting is given twice, in different spellings. Keep one.")
    return {**own, "settings": settings}
