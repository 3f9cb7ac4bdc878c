"""The language of what students read. Each message is a whole sentence or label, looked up in a gettext catalogue.

Values go in by name, as in `_("Layer %(layer)s uses ReLU.", layer=2)`, so that a translator can move them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO

_ENGLISH = NullTranslations()
_language = ContextVar("language", default=_ENGLISH)


@cache
def catalogue(locale: str) -> NullTranslations:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    with files("qbank").joinpath("locale", f"{locale}.po").open("rb") as source:
        write_mo(compiled := BytesIO(), read_po(source))
    return GNUTranslations(BytesIO(compiled.getvalue()))


@contextmanager
def speaking(language: NullTranslations) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language() -> NullTranslations:
    """The one in use, for the key of a cache that holds translated text."""
    return _language.get()


def _(message: str, /, **values: object) -> str:
    translated = message and _language.get().gettext(message)
    return translated % values if values else translated


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """The form that goes with the count, which the message can show as `%(count)s`."""
    return _language.get().ngettext(one, several, count) % {"count": count, **values}


def N_(message: str) -> str:
    """Mark a constant for the catalogue. It is translated where it is used."""
    return message


def all_of(items: Sequence[str]) -> str:
    """`a, b and c`."""
    return _("%(others)s and %(last)s", others=", ".join(items[:-1]), last=items[-1]) if items[1:] else "".join(items)


def one_of(items: Sequence[str]) -> str:
    return _("%(others)s or %(last)s", others=", ".join(items[:-1]), last=items[-1]) if items[1:] else "".join(items)
