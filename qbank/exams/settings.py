"""Checking a user's settings against the families that were asked for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from qbank.core.errors import QbankError, unknown
from qbank.families import family_named, family_names
from qbank.questions.family import Family
from qbank.questions.settings import Setting
from qbank.questions.spec import Spec


def _installed() -> Iterator[Family[Any]]:
    for name in family_names():
        with suppress(QbankError):  # `qbank list` says why it will not load
            yield family_named(name)


def setting_named(name: str, families: Iterable[Family[Any]], keys: Iterable[str] = ()) -> Setting[Any]:
    """That of the first of these families to have it, or else any family's. `keys` could also have been meant."""
    for group in (families, _installed()):
        for setting in (each for family in group for each in family.settings if each.name == name):
            return setting
    raise unknown("key", name, [*keys, *(each.name for family in _installed() for each in family.settings)])


def unused(families: Sequence[Family[Any]], spec: Spec) -> list[str]:
    """The names of the settings that apply to none of these families, in the variants that the spec allows."""
    used = {setting.name for family in families for setting in family.settings_for(spec)}
    return [name for name in spec.settings if name not in used]


def applies_to_nothing(name: str) -> QbankError:
    owners = []
    for family in _installed():
        kinds = [each for each in family.variants if name in _names(family, Spec(variant=(each,)))]
        if name in _names(family, Spec()):
            owners.append(family.name if len(kinds) == len(family.variants) else f"{family.name} ({', '.join(kinds)})")
    advice = f"Leave it out, or ask for one of: {', '.join(owners)}. {setting_named(name, ()).needs}"
    return QbankError(f"'{name}' applies to no question here. {advice.strip()}")


def _names(family: Family[Any], spec: Spec) -> list[str]:
    return [setting.name for setting in family.settings_for(spec)]


def check_settings(families: Sequence[Family[Any]], spec: Spec) -> None:
    for name, value in spec.settings.items():
        setting_named(name, families, Spec.keys).read(value)
    for name in unused(families, spec):
        raise applies_to_nothing(name)
