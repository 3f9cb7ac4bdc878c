"""Answers as people type them."""

import re
from decimal import Decimal

from qbank.content.text import counted
from qbank.errors import QbankError, unknown
from qbank.numbers import Vector, read_number
from qbank.questions.question import Part, Question
from qbank.reading import slug


def read_answer(typed: str, question: Question, part: Part) -> Vector:
    """A name, a number or a vector: `nand`, `0,5`, `a = .5`, `[1, -2]`, `1 -2`, `0,5; 1,5`."""
    entries = len(question.answer[part.name])
    if part.names:
        names = [slug(name) for name in part.names]
        if slug(typed) not in names:
            raise unknown("answer", typed.strip(), part.names)
        return (Decimal(names.index(slug(typed))),)
    text = re.split(r"[=≈]", typed)[-1].strip()
    text = re.sub(r"(\^?T|ᵀ)$", "", text)
    text = re.sub(r"[\[\](){}]", " ", text).strip(" ,;")
    if entries == 1:
        return (read_number(text),)
    text = re.sub(r"\s*/\s*", "/", re.sub(r"([-+−–])\s+", r"\1", text))
    # A comma with no space after it is a decimal comma, if the entries are then the right number.
    for separator in (r"\s*[;|]\s*|\s*,\s+|\s+", r"[\s,;|]+"):
        cells = re.split(separator, text)
        if len(cells) == entries:
            return tuple(map(read_number, cells))
    raise QbankError(f"'{typed.strip()[:40]}' is not {counted(entries, 'number')}. Separate them with spaces.")
