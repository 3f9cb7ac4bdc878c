"""The own questions that a command's arguments name. It is above the bank because an exam file can name one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qbank.bank import Bank, load_bank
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


def with_own(
    names: Sequence[str], paths: str | Path | Sequence[str | Path], tags: Sequence[str], spec: Spec
) -> list[Family[Any]]:
    """What students may practise: the families and own questions that are named, and those marked for practice.

    The marked ones are taken if nothing is named, or if there are tags. A tag only narrows them, since exam questions
    have the same topics.
    """
    bank = bank_at([paths] if isinstance(paths, str | Path) else paths)
    tags = [each for entry in ([tags] if isinstance(tags, str) else tags) for each in entry.split(",")]
    known = [*family_names(), *bank.questions]
    for name in names:
        if slug(name) not in known:
            raise unknown("family or question", name, known)
    named = [bank.questions.get(slug(name)) or family_named(name) for name in names]
    return [*named, *(bank.for_practice(tags, spec.difficulty) if tags or not names else ())]
