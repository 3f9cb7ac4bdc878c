"""What qbank can ask, as plain data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qbank.api._context import own_context
from qbank.bank import OwnQuestion
from qbank.core.errors import QbankError, unknown
from qbank.core.reading import convert, slug
from qbank.exams.choosing import bank_at
from qbank.families import family_named, family_names
from qbank.maths.notation import Conventions, notation
from qbank.networks.activations import ACTIVATIONS
from qbank.questions.family import Family
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import Spec
from qbank.render.terminal.blocks import sentence


@own_context
def catalogue(
    *paths: str | Path,
    tag: Sequence[str] = (),
    family: Sequence[str] = (),
    difficulty: str | None = None,
    search: str = "",
) -> dict[str, list[dict[str, Any]]]:
    """The families and own questions that have every tag, any of the families, the level and all the words."""
    level = convert({"difficulty": difficulty}, Spec).difficulty
    families, broken = _families()
    entries = [*map(_entry, families), *map(_own_entry, bank_at(paths).questions.values())]
    tags = _known("tag", tag, sorted({each for entry in entries for each in _tags(entry)}))
    named = _known("family", family, list(dict.fromkeys(entry["family"] for entry in entries)))
    found = [
        entry
        for entry in entries
        if tags <= set(_tags(entry))
        and (not named or entry["family"] in named)
        and level in (None, *entry["levels"])
        and all(slug(word) in _words(entry) for word in search.split())
    ]
    return {
        "families": [entry for entry in found if "file" not in entry],
        "questions": [entry for entry in found if "file" in entry],
        "activations": [{"name": each.name, "aliases": each.aliases} for each in ACTIVATIONS.values()],
        "broken": broken,
    }


def _families() -> tuple[list[Family[Any]], list[dict[str, Any]]]:
    """A package whose family will not load does not hide the others."""
    families, broken = [], []
    for name in family_names():
        try:
            families.append(family_named(name))
        except QbankError as error:
            broken.append({"name": name, "error": str(error)})
    return families, broken


def _known(kind: str, typed: Sequence[str], known: list[str]) -> set[str]:
    names = (typed if isinstance(typed, str) else ",".join(typed)).split(",") if typed else []
    for name in names:
        if slug(name) not in known:
            raise unknown(kind, name, known)
    return set(map(slug, names))


def _entry(family: Family[Any]) -> dict[str, Any]:
    names = notation(Conventions())
    return {
        "name": family.name,
        "family": family.name,
        "summary": sentence(family.summary),
        "tags": family.tags,
        "topics": family.topics,
        "levels": DIFFICULTIES,
        "answers": family.answers,
        "variants": family.variants,
        "settings": [{"name": each.name, "help": each.help} for each in family.settings],
        "mistakes": [{"name": each.name, "label": sentence(names.write(each.label))} for each in family.mistakes],
    }


def _own_entry(question: OwnQuestion[Any]) -> dict[str, Any]:
    own = {"family": question.family, "levels": (question.difficulty,), "form": question.form}
    return _entry(question) | own | {"practice": question.practice, "file": str(question.file)}


def _tags(entry: dict[str, Any]) -> tuple[str, ...]:
    return (*entry["tags"], *entry["topics"])


def _words(entry: dict[str, Any]) -> str:
    return slug(" ".join([entry["name"], entry["summary"], *_tags(entry), *entry["variants"]]))
