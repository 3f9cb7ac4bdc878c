"""LaTeX maths as Typst maths. tylax converts it, and what tylax would get wrong goes round it."""

import re
from functools import lru_cache

import tylax

_CONVERSION = tylax.L2TOptions(frac_to_slash=False, expand_macros=False)

# Left to tylax, words become markup, a comma or semicolon ends an argument, ! joins a power and bars stand apart.
_MARKS = {",": r"\,", ";": r"\;", "!": r"\!", "|": r"\|", r"\|": "‖", r"\circ": "∘"}
# It also puts braces of its own round some arguments, which Typst would print. So ours are kept apart from those.
_MARKS |= {r"\{": "{", r"\}": "}", r"\left\{": "{", r"\right\}": "}"}
_TOKEN = re.compile(r"\\(?:text|textrm|mbox)\s*\{(?P<words>[^{}]*)\}|\\(?:left|right)\\?[|{}]|\\[a-zA-Z]+|\\.|[,;!|]")
_FIRST_STAND_IN = 0xE000  # private characters, which tylax passes on
_STAND_IN = re.compile(" ?([\ue000-\uf8ff]) ?")


def string(words: str) -> str:
    """A Typst string, in which nothing is markup."""
    return '"' + words.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


@lru_cache(maxsize=16384)
def maths(tex: str) -> str:
    aside: dict[str, str] = {}

    def set_aside(found: re.Match[str]) -> str:
        words = found["words"]
        typst = _MARKS.get(found[0]) if words is None else string(re.sub(r"\\([%&#_$ ])", r"\1", words))
        if typst is None:
            return found[0]
        aside[stand_in := chr(_FIRST_STAND_IN + len(aside))] = typst
        return stand_in

    converted = tylax.latex_to_typst(_TOKEN.sub(set_aside, tex), options=_CONVERSION)
    converted = converted.replace("{", " ").replace("}", " ")
    if converted.count("cases(") == 1:
        converted = converted.replace("&", "&quad ")
    return _STAND_IN.sub(lambda found: aside[found[1]], converted).strip()
