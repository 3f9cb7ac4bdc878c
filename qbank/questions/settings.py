"""A family's own settings, such as a convolution's stride. Users give them with `--set`, or as keys in a section."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_args, get_origin

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.reading import convert, slug
from qbank.questions.spec import Spec

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """Declare it once, list it in the family's `settings`, and read it in `plan` as `STRIDE(spec)`."""

    name: str
    type: Any  # such as int, Decimal, a Literal of names, or a tuple of any of those
    help: str
    default: T  # where the user gives none
    within: tuple[int, int] | None = None  # for a number, or each of several
    checked: Callable[[Any], Any] | None = None  # gives the value in its usual form, or raises `QbankError`
    needs: str = ""  # what else must be set for it to apply, as a sentence

    def __call__(self, spec: Spec) -> T:
        return self.read(spec.settings[self.name]) if self.name in spec.settings else self.default

    def read(self, typed: Any) -> T:
        """A value as a file, a program or a command line gives it. In text, commas part a list."""
        if isinstance(typed, str) and get_origin(self.type) is tuple:
            typed = re.split("," if ... in get_args(self.type) else r"\.\.|[,:]", typed.strip("[]() "))
        value = convert(typed, self.type, self.name)
        for each in (value if isinstance(value, tuple) else (value,)) if self.within else ():
            limits.within(self.name, each, *self.within)  # type: ignore[misc]
        checked: T = self.checked(value) if self.checked else value
        return checked


def typed_settings(pairs: str | Iterable[str] | Mapping[str, Any]) -> dict[str, Any]:
    """From `NAME=VALUE` texts, or a table."""
    if isinstance(pairs, Mapping):
        return dict(pairs)
    settings = {}
    for pair in [pairs] if isinstance(pairs, str) else pairs:
        name, _, value = map(str.strip, pair.partition("="))
        if not name or not value:
            raise QbankError(f"'{pair[:40]}' is not a setting. Write it as NAME=VALUE, like stride=2.")
        if slug(name) in settings:
            raise QbankError(f"the setting '{name[:40]}' is given twice.")
        settings[slug(name)] = value
    return settings
