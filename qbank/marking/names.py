"""Whether two ways of writing a name can be one person's."""

import re
import unicodedata
from difflib import get_close_matches

from qbank.core.tables import loose

Words = tuple[str, ...]


def words_of(name: str) -> Words:
    """Without case, accents or punctuation."""
    return tuple(filter(None, map(loose, re.split(r"[\s,.\-–]+", name))))


def agrees(written: Words, listed: Words) -> bool:
    """The same name, in any order, and perhaps with words left out, run together or cut to an initial."""
    initials = {word[0] for word in listed}
    joined = {"".join(listed[start:] + listed[:start]) for start in range(len(listed))}
    return "".join(written) in joined or all(word in listed or word in initials for word in written)


def resembling(written: Words, listed: Words) -> int:
    """How many of the written words are listed ones, perhaps shortened or misspelt."""
    return sum(
        any(min(len(word), len(other)) > 2 and (word in other or other in word) for other in listed)
        or bool(get_close_matches(word, listed, cutoff=0.7))
        for word in written
    )


def same_script(written: Words, listed: Words) -> bool:
    def scripts(words: Words) -> set[str]:
        return {unicodedata.name(word[0], "").partition(" ")[0] for word in words}

    return bool(scripts(written) & scripts(listed))
