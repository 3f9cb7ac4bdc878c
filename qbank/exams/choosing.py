"""The questions that names and tags choose. It is above the bank because an exam file can name one."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.bank import Bank, OwnQuestion, load_bank
from qbank.bank.loading import is_exam
from qbank.core.errors import unknown
from qbank.core.reading import slug
from qbank.exams.exam_file import read_exam
from qbank.families import family_named, family_names
from qbank.questions.family import Family
from qbank.questions.spec import Spec

USUAL_FILE = Path("questions.toml")  # which `qbank init` writes


def bank_at(paths: Sequence[str | Path]) -> Bank:
    """The questions in files and folders, or in an exam file's bank. With no paths, those in the usual file."""
    if not paths:
        return load_bank([USUAL_FILE] if USUAL_FILE.is_file() else [])
    return load_bank(each for path in map(Path, paths) for each in (read_exam(path).bank if is_exam(path) else [path]))


def narrowed(
    families: Sequence[Family[Any]], tags: Sequence[str], own: Iterable[OwnQuestion[Any]], spec: Spec
) -> tuple[Spec, Sequence[str]]:
    """The spec with the tags that are topics of these families, and the tags by which to choose own questions.

    Topics alone need no own question, but they still choose any of `own` that has them all.
    """
    offered, asked = [topic for family in families for topic in family.topics], list(map(slug, tags))
    if not offered or not tags:
        return spec, tags
    tagged = [set(each.tags) for each in own if spec.difficulty in (None, each.difficulty)]
    if topics := tuple(tag for tag in asked if tag in offered):
        spec = replace(spec, settings=spec.settings | {"topic": topics})
    needless = len(topics) == len(asked) and not any(each.issuperset(asked) for each in tagged)
    return spec, () if needless else tags


def check_tags(families: Sequence[Family[Any]], tags: Sequence[str], bank: Bank | None) -> None:
    """Beside a family with topics, a tag that nothing has is more likely a misspelt topic than a missing bank."""
    if offered := [topic for family in families for topic in family.topics]:
        known = list(dict.fromkeys((*offered, *(bank.tags if bank else ()))))
        for tag in tags:
            if slug(tag) not in known:
                raise unknown("tag", tag, known)


def with_own(
    names: Sequence[str], paths: str | Path | Sequence[str | Path], tags: Sequence[str], spec: Spec
) -> tuple[list[Family[Any]], Spec]:
    """What students may practise: the families and own questions that are named, and those marked for practice.

    The marked ones are taken if nothing is named, or if there are tags. A tag only narrows them, since exam questions
    have the same topics. The spec comes back with any tags that are topics of the named families.
    """
    bank = bank_at([paths] if isinstance(paths, str | Path) else paths)
    tags = [each for entry in ([tags] if isinstance(tags, str) else tags) for each in entry.split(",")]
    known = [*family_names(), *bank.questions]
    for name in names:
        if slug(name) not in known:
            raise unknown("family or question", name, known)
    named = [bank.questions.get(slug(name)) or family_named(name) for name in names]
    check_tags(named, tags, bank)
    spec, for_own = narrowed(named, tags, (each for each in bank.questions.values() if each.practice), spec)
    return [*named, *(bank.for_practice(for_own, spec.difficulty) if for_own or not names else ())], spec
