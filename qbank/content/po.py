"""gettext's PO files. Babel's reader would keep a student waiting for the first question, so this one reads them."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qbank.core.errors import QbankError

English = tuple[str, ...]  # a message, or its singular and plural

_STRINGS = r'(?>(?:"(?>(?:[^"\\\n]++|\\.)*)"\s*+)+)'
_COMMENTS = r"(?>(?:\s*+#.*+)*)\s*+"
_ENTRY = re.compile(
    rf"({_COMMENTS})msgid\s++({_STRINGS})(?:msgstr\s++({_STRINGS})"
    rf"|msgid_plural\s++({_STRINGS})((?>(?:msgstr\[\d\]\s++{_STRINGS})+)))(?=#|msgid\s|\Z)"
)
_FORM = re.compile(rf"msgstr\[(\d)\]\s++({_STRINGS})")
_FUZZY = re.compile(r"^#,.*\bfuzzy\b", re.MULTILINE)


class Entry(NamedTuple):
    english: English
    forms: tuple[str, ...]  # of the translation; empty strings if there is none
    fuzzy: bool = False
    notes: tuple[str, ...] = ()  # for a translator; written, but not read
    offset: int = 0  # in the text that it was read from


def line_at(text: str, offset: int) -> str:
    return f"line {text.count(chr(10), 0, offset) + 1}"


def entries(text: str) -> Iterator[Entry]:
    """The header is the entry whose English is empty."""
    offset = 0
    while found := _ENTRY.match(text, offset):
        comments, one, only, several, forms = found.groups()
        # The flags before an obsolete entry are that entry's.
        fuzzy = "fuzzy" in comments and bool(_FUZZY.search(comments.rpartition("#~ msg")[2]))
        try:
            if several is None:
                entry = Entry((_read(one),), (_read(only),), fuzzy, (), found.end(1))
            else:
                translated = tuple(_read(form) for _, form in sorted(_FORM.findall(forms)))
                entry = Entry((_read(one), _read(several)), translated, fuzzy, (), found.end(1))
        except ValueError:
            raise QbankError(rf"{line_at(text, found.end(1))}: write each backslash twice, as in \\times.") from None
        yield entry
        offset = found.end()
    if rest := re.sub(_COMMENTS, "", text[offset:], count=1):
        raise QbankError(
            f'{line_at(text, len(text) - len(rest))}: this is not an entry of a .po file. One is msgid "the English", '
            r'then msgstr "the translation" on the next line, with \" for a quotation mark.'
        )


def _read(strings: str) -> str:
    strings = strings.rstrip()
    if "\n" in strings:
        return "".join(map(_read, filter(None, map(str.strip, strings.split("\n")))))
    return json.loads(strings, strict=False) if "\\" in strings or strings.count('"') > 2 else strings[1:-1]


def written(all_entries: Iterable[Entry]) -> str:
    return "\n".join(map(_written, all_entries))


def _written(entry: Entry) -> str:
    flags = ["fuzzy"] * entry.fuzzy + ["python-format"] * ("%(" in entry.english[-1])
    lines = [f"#. {' '.join(note.split())}" for note in entry.notes] + [f"#, {', '.join(flags)}"] * bool(flags)
    names = [f"msgstr[{at}]" for at in range(len(entry.forms))] if entry.english[1:] else ["msgstr"]
    for name, text in (
        *zip(("msgid", "msgid_plural"), entry.english, strict=False),
        *zip(names, entry.forms, strict=True),
    ):
        pieces = text.splitlines(keepends=True) if "\n" in text else []
        strings = [json.dumps(piece, ensure_ascii=False) for piece in (["", *pieces] if pieces else [text])]
        lines.append(f"{name} " + "\n".join(strings))
    return "\n".join(lines) + "\n"
