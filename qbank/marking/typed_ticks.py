"""Select-all and true-or-false answers as people type them."""

import re
from collections.abc import Sequence
from decimal import Decimal

from qbank.content.language import _, all_of
from qbank.core.errors import QbankError
from qbank.core.numbers import Vector
from qbank.questions.ticks import NO, UNSAID, YES

# A spreadsheet saves TRUE and FALSE in its own language.
_TRUE = ("t", "true", "y", "yes", "1", "w", "wahr", "r", "richtig", "v", "vrai", "verdadero", "vero", "waar", "✓", "✔")
_FALSE = ("f", "false", "n", "no", "0", "falsch", "faux", "falso", "onwaar", "✗", "✘")
_UNSAID = ("-", "–", "—", "_", "blank")
_ALL = ("all", "alle", "todas", "todos", "toutes", "tous")
_NONE = ("none", "keine", "ninguna", "ninguno", "aucune", "aucun")

_BETWEEN = re.compile(r"[\s,;|/&+.:()\[\]{}]+")
_LABELLED = re.compile(r"\(?\b([a-j])(?:\) ?[:=]?|[.:=]| ) ?([^\s,;|/().:=]+)[\s,;|/.]*")


def read_selection(text: str, letters: Sequence[str]) -> Vector:
    """`AC`, `a, c`, `A;C`, `(A) and (C)`, `all` or `none`, in English or the students' language."""
    # Italian's "e" is a letter wherever there is an option E.
    joining = {"and", "option", "options", *all_of(("", "")).lower().split()} - set(map(str.lower, letters))
    said = "".join(word for word in _BETWEEN.split(text.lower()) if word not in joining)
    chosen = "".join(letters) if said in _ALL else "" if said in _NONE else said.upper()
    if not said or len(set(chosen)) < len(chosen) or not set(chosen) <= set(letters):
        raise QbankError(f"'{text[:40]}' is not one or more of the letters A to {letters[-1]}, each given once.")
    return tuple(YES if letter in chosen else UNSAID for letter in letters)


def read_truths(text: str, letters: Sequence[str]) -> Vector:
    """`true`, `F`; and for a list `TFT`, `t, f, t`, `T-T` with a dash for a blank, or `A: true, C: false`."""
    known, lower = truth_spellings(), text.lower()
    words = list(filter(None, _BETWEEN.split(lower)))
    by_place = [each.strip(" .") or "-" for each in re.split("[,;|/]", lower)]  # `T,,F`
    for way in (words, list("".join(words)), by_place, re.split("[ -]+", lower)):
        if len(way) == len(letters) and all(word in known for word in way):
            return tuple(known[word] for word in way)
    pairs = _LABELLED.findall(lower)
    named = {letter.upper(): known[word] for letter, word in pairs if word in known}
    if pairs and len(named) == len(pairs) and named.keys() <= set(letters) and not _LABELLED.sub("", lower):
        return tuple(named.get(letter, UNSAID) for letter in letters)
    if len(letters) == 1:
        raise QbankError(f"'{text[:40]}' is not T or F.")
    raise QbankError(
        f"'{text[:40]}' is not T or F for each of the {len(letters)} statements, in order and with - for a blank."
    )


def truth_spellings() -> dict[str, Decimal]:
    """In lower case, with those of the students' language."""
    true, false = (*_TRUE, _("true").lower(), _("T").lower()), (*_FALSE, _("false").lower(), _("F").lower())
    return dict.fromkeys(true, YES) | dict.fromkeys(false, NO) | dict.fromkeys(_UNSAID, UNSAID)
