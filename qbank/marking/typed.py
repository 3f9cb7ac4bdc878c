"""Answers as people type them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from math import log
from unicodedata import normalize

from qbank.content.blocks import Paragraph
from qbank.content.language import language
from qbank.content.text import counted, literal
from qbank.core import limits
from qbank.core.errors import QbankError, unknown
from qbank.core.numbers import ARITHMETIC, Vector, narrow, read_number, rounded, trimmed, with_exponents
from qbank.core.reading import slug
from qbank.marking.typed_ticks import read_selection, read_truths
from qbank.questions.fields import AnswerField, part_fields
from qbank.questions.question import Part, Question

LONGEST_ANSWER = 10_000  # characters: room for a 20 × 20 matrix

_LETTER = re.compile(r"(?:option )?[(\[]? ?([a-z]) ?[)\].]?", re.IGNORECASE)
_LABEL = re.compile(r"(?:new )?[^\s=≈,;]{1,30} ?[=≈]|(?<![^\s,;])\(?[a-z]\)")  # `a1 =` or `(b)`
# A second answer begins with a name that no operator joins to the value before it. The page's script uses this too.
_VALUE_END = r"(?:(?<![A-Za-z_\d])\d+%?|[\])](?:\^?[Tᵀ])?)"
_LETTER_OF_NAME = r"[^-−–+*/×·⋅∙÷^ ,;:|&→⇒∴.()[\]{}=≈]"
_NAME = rf"(?!\d){_LETTER_OF_NAME}(?:{_LETTER_OF_NAME}|[/^]|[([{{][^ ()[\]{{}}=≈]{{0,30}}[)\]}}]){{0,30}} ?[=≈]"
_WORDS = r"(?:[A-Za-zÀ-ÖØ-öø-ÿ]{1,20}(?:[.,] ?| )){0,6}"
ANOTHER_EQUATION = (
    rf"[=≈][^=≈]*{_VALUE_END}(?: ?(?:[,;:|&→⇒∴]|[-=]{{1,2}}>) ?\(?|\. | \(){_WORDS}{_NAME}"  # = 0.9, so a =
    # `= 5 a =` could be a product. It is taken for one only within a sum.
    rf"|[=≈](?:(?! [-−–] )[^=≈+])*{_VALUE_END} (?!x ){_WORDS}{_NAME}"
    rf"|{_VALUE_END}[,;]? \(?(?:[Oo](?:r|der|u)?|OR) {_WORDS}{_NAME}"
)
_BRACKETS = re.compile(r"[\[\](){}]")
# 12,345 and 1,23,456 and -1,234.5
_THOUSANDS = re.compile(r"[-+−–]? ?([1-9]\d{0,2})([,. '])((?:\d{2,3}\2)*\d{3}(?:(?!\2)[.,]\d+)?)")
_BY = re.compile(r"(?<=\d) ?(?:[x×*]|by) ?(?=\d)", re.IGNORECASE)  # a shape, 4 × 3
_GAP_IN_NUMBER = re.compile(r"(?<=[-+−–/]) | (?=[/%])")
_PER_CENT = re.compile(r"%|\b(?:per ?cent|prozent|por ?ci?ent|pour ?cent)", re.IGNORECASE)
_WITH_COMMAS = re.compile(r"(?<![\d.])(?<!\d,)\d++(?>(?:,\d++)+)(?!\.)")
_KEPT_COMMA = "\n"  # stands for a decimal comma while entries are parted; tidied text has none
_BETWEEN = r" ?[;|] ?| ?, | "
_BETWEEN_OR_COMMA = r"[ ,;|]+"


@lru_cache(maxsize=16384)  # a class writes the same numbers again and again
def _number(text: str) -> Decimal:
    if re.fullmatch(r"[^%]+%", text):
        return trimmed(rounded(read_number(text[:-1]).scaleb(-2, ARITHMETIC), limits.DECIMALS))
    return read_number(text)


def percentage(question: Question, part: Part) -> Decimal | None:
    """The key, if the question's words allow that it is a number of per cent. A vector goes by its largest entry."""
    key, *others = sorted(question.answer[part.name], key=abs, reverse=True)
    asked = (*question.stem, *(block for task in question.tasks if task.part == part.name for block in task.text))
    words = (part.words, *(block.text for block in asked if isinstance(block, Paragraph)))
    return key if (not others or abs(key) > 1) and any(map(_PER_CENT.search, words)) else None


def _ungrouped(text: str, question: Question, part: Part, entry: int) -> str:
    """25,667 could be a decimal or thousands: it is whichever is nearer, as a ratio, to the key or a known mistake.

    Only in a count, which is a lone whole number with no sign, can the language's own decimal sign part thousands.
    """
    if not (grouped := _THOUSANDS.fullmatch(text)):
        return text
    (first, separator, rest), key = grouped.groups(), question.answer[part.name]
    is_count = part.whole and len(key) == 1 and text[0].isdigit()
    if not is_count and separator == ("," if language().decimal_comma else "."):
        return text
    if separator in ".," and len(rest) == 3:
        known = (key, *(slip.values.get(part.name, key) for slip in question.slips if not is_count))
        ratios = (float(abs(each[entry])) / float(f"{first}.{rest}") for each in known if each[entry])
        if min(ratios, key=lambda ratio: round(min(abs(log(ratio)), abs(log(ratio / 1000))), 9), default=0) <= 30:
            return text
    return text.replace(separator, "")


def _entry(text: str, question: Question, part: Part, entry: int) -> Decimal:
    """75% is 0.75, but is 75 where that is nearer a key which may be in per cent."""
    value = _number(_ungrouped(text, question, part, entry))
    if text.endswith("%") and (per_cent := percentage(question, part)) and abs(per_cent) > 10 * abs(value):
        return read_number(text[:-1])
    return value


def _place(typed: str, letters: Sequence[str]) -> int:
    """A letter: `b`, `(B)`, `B.`"""
    letter = _LETTER.fullmatch(_tidied(typed))
    if not letter or letter[1].upper() not in letters:
        raise QbankError(f"'{typed.strip()[:40]}' is not one letter from A to {letters[-1]}.")
    return letters.index(letter[1].upper())


def read_field(typed: str, question: Question, field: AnswerField) -> Vector:
    """An answer to any field but a mark, in the form of its key."""
    if field.part:
        return read_answer(typed, question, field.part)
    if field.kind == "choice":
        return (Decimal(_place(typed, field.options)),)
    return (read_selection if field.kind == "select" else read_truths)(_tidied(typed), field.options)


def read_answer(typed: str, question: Question, part: Part) -> Vector:
    """A name, a number or a vector: `nand`, `0,5`, `a = .5`, `50%`, `[1, -2]`, `1 -2`, `0,5; 1,5`, `4x3`."""
    key, text = question.answer[part.name], _tidied(typed)
    if part.names:
        names = [slug(name) for name in part.names]
        if slug(text) not in names:
            raise unknown("answer", text, part.names)
        return (Decimal(names.index(slug(text))),)
    if "=" in text or "≈" in text:
        _require_one_answer(text, len(key))
        text = _unlabelled(text, len(key))
    text = _bare(text)
    if len(key) == 1:
        return (_entry(text, question, part, 0),)
    # A comma with no space after it is a decimal comma, if the entries are then the right number.
    cells = _split(_BY.sub(" ", text) if part.whole else text, len(key), (_BETWEEN, _BETWEEN_OR_COMMA))
    if not cells:
        raise QbankError(f"'{typed.strip()[:40]}' is not {counted(len(key), 'number')}. Separate them with spaces.")
    return tuple([_entry(cell, question, part, entry) for entry, cell in enumerate(cells)])


def with_fractions(typed: str, field: AnswerField) -> str:
    """Numbers as they were written, as text with maths. Empty unless one is a fraction, which decimals would spoil."""
    if not field.part or field.kind != "numbers" or "/" not in typed:
        return ""
    written = " ".join(_unlabelled(" ".join(typed.split()), field.size).split()).replace("-", "−")
    return f"${field.part.symbol} =$ {literal(written)}" if "/" in written else ""


def split_parts(typed: str, question: Question) -> list[str]:
    """Each part's share of a cell that answers them all: `0.9; 0.711` or `z = 0.9, a = 0.711`. Empty if unclear."""
    text, sizes = _tidied(typed), [field.size for field in part_fields(question)]
    if question.tasks:  # letters, marks and numbers can be told apart only by their places
        return parted if len(parted := re.split("[;|]", text)) == len(question.tasks) else []
    if len(labelled := _LABEL.split(text)[1:]) == len(sizes):
        return [each.rstrip(" ,;") for each in labelled] if _in_order(_LABEL.findall(text), question) else []
    if len(parted := re.split("[;|]", text)) == len(sizes):
        return parted
    # A lone 0,5 is one number, and must not pass for two answers.
    cells = iter(_split(_bare(text), sum(sizes), (_BETWEEN, _BETWEEN_OR_COMMA) if "." in text else (_BETWEEN,)))
    shares = [" ".join(next(cells, "") for _ in range(size)) for size in sizes]
    return shares if shares[0].strip() else []


def _in_order(labels: Sequence[str], question: Question) -> bool:
    """Whether the labels are (a), (b)... or start as the parts' symbols do, so that no two can have been swapped."""
    for label, field, part in zip(labels, part_fields(question), question.parts, strict=True):
        initials = (field.letter,) if label.endswith(")") else (part.name[0], re.sub(r"\\\w+\{", "", part.symbol)[0])
        if not label.lstrip("(").startswith(initials):
            return False
    return True


def _tidied(typed: str) -> str:
    """In the usual characters, and without the apostrophe that makes a spreadsheet keep a cell as text."""
    if len(typed) > LONGEST_ANSWER:
        raise QbankError(f"an answer can have at most {LONGEST_ANSWER:,} characters.")
    return with_exponents(" ".join(narrow(typed).split()).removeprefix("'"))


def _require_one_answer(text: str, entries: int) -> None:
    """Labels are dropped, so they must not be what tells one value from another."""
    if _is_each_labelled(text, entries):
        indices = defaultdict(list)
        for label in _LABEL.findall(normalize("NFKC", text)):
            indices["".join(filter(str.isalpha, label))].append([int(each) for each in re.findall(r"\d+", label)])
        if any(one and one >= other for each in indices.values() for one, other in pairwise(each)):
            raise QbankError(f"'{text[:40]}' does not have its entries in order. Give them from the first, row by row.")
    elif re.search(ANOTHER_EQUATION, text):
        raise QbankError(f"'{text[:40]}' seems to give more than one answer. Give one value alone.")


def _is_each_labelled(text: str, entries: int) -> bool:
    """Not if its last equals sign has the whole vector after it."""
    *labels, last = text.replace("≈", "=").split("=")
    return len(labels) == entries > 1 and not _split(_bare(last), entries, (_BETWEEN,))


def _unlabelled(text: str, entries: int) -> str:
    """Of a chain, such as `z = 2 - 0.2 = 1.8`, its end."""
    return _LABEL.sub(" ", text) if _is_each_labelled(text, entries) else text.replace("≈", "=").rpartition("=")[2]


def _bare(text: str) -> str:
    """Without brackets or a mark of transposition."""
    text = text.strip().removesuffix("ᵀ").removesuffix("T").removesuffix("^")
    return " ".join(_BRACKETS.sub(" ", text).split()).rstrip(" ,;")


def _split(text: str, count: int, separators: Sequence[str]) -> list[str]:
    """The entries, by the first separator that gives the right number of them."""
    if re.search(r"(?:^| ),\d", text):
        return []  # 1 ,5 could end in 5 or in 0.5
    text = _GAP_IN_NUMBER.sub("", text)
    if language().decimal_comma:  # then 0,5 is never two entries, though 0.5,1 is
        text = _WITH_COMMAS.sub(lambda digits: digits[0].replace(",", _KEPT_COMMA), text)
    cells = next((cells for each in separators if len(cells := re.split(each, text)) == count), [])
    return [cell.replace(_KEPT_COMMA, ",") for cell in cells]
