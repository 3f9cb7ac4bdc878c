"""The file in which an instructor sets a course's conventions once."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.content.language import language_named, language_tag
from qbank.core.errors import QbankError, at
from qbank.core.reading import convert, read_data, read_text, slug
from qbank.maths.notation import Conventions
from qbank.questions.settings import typed_settings
from qbank.questions.spec import Spec, with_settings_apart

FILE_NAME = "qbank-conventions.toml"
LANGUAGE_KEYS = ("language", "translations")

Source = Mapping[str, Any] | str | Path | None


def usual_file(folder: Path) -> Path | None:
    """The conventions file that a folder holds. No other folder is searched, so nothing unseen changes a key."""
    return folder / FILE_NAME if (folder / FILE_NAME).is_file() else None


def read_conventions(source: Source, folder: Path = Path()) -> Conventions:
    """Conventions from a table of them, or from the file that a path names, starting at `folder`."""
    if not isinstance(source, str | Path):
        return _from_table(dict(source) if isinstance(source, Mapping) else source or {}, "conventions", folder)
    path = folder / source
    if not path.is_file():
        raise QbankError(f"there is no conventions file {path}.")
    data = read_data(path)
    # A table copied from an exam file comes with its heading.
    if isinstance(data, dict) and list(map(str.lower, data)) == ["conventions"]:
        (data,) = data.values()
    return _from_table(data, str(path), path.parent)


def _from_table(table: Any, place: str, folder: Path) -> Conventions:
    table, chosen = language_apart(table) if isinstance(table, dict) else (table, {})
    kept = {"language": chosen["language"]} if "language" in chosen else {}
    conventions = convert(table | kept if kept else table, Conventions, place)
    with at(place):
        return in_language(conventions, folder, **chosen)


def language_apart(table: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A user's table without the keys that choose a language, and those keys as `in_language` takes them."""
    rest = {key: value for key, value in table.items() if slug(key) not in LANGUAGE_KEYS}
    return rest, {slug(key): value for key, value in table.items() if key not in rest and value is not None}


def in_language(
    conventions: Conventions, folder: Path = Path(), language: object = None, translations: object = None
) -> Conventions:
    """The conventions in another language, or with the phrases of a .po file. Another language's phrases go."""
    if not isinstance(language, str | None) or not isinstance(translations, str | Path | None):
        raise QbankError('give the language and its file as text, like language = "de" and translations = "de.po".')
    tag = conventions.language if language is None else language_tag(language)
    same = tag.partition("-")[0] == conventions.language.partition("-")[0]
    phrases = conventions.phrases if same else ""
    if translations:
        phrases = _phrases(folder / Path(str(translations).replace("\\", "/")).expanduser(), tag)
    language_named(tag, phrases)  # refuses one that there is no catalogue for
    return replace(conventions, language=tag, phrases=phrases)


def _phrases(path: Path, tag: str) -> str:
    from qbank.content.catalogues import Catalogue, files_of

    if not path.is_file():
        raise QbankError(f"there is no file of translations {path}. `qbank translate {tag}` writes one.")
    text = read_text(path)
    with at(str(path)):
        catalogue = Catalogue(text)
        if catalogue.code not in ("", tag.partition("-")[0]):
            raise QbankError(f"it is for the language '{catalogue.code}', not '{tag}'. Choose that language with it.")
        if not (catalogue.forms or files_of(tag) or tag.startswith("en")):
            raise QbankError("it translates nothing yet. Fill in each msgstr, and take off any fuzzy flag.")
    return catalogue.compact()


def spec_of(constraints: Mapping[str, Any]) -> Spec:
    """A spec from the arguments of an API function, where `conventions` is a table or the path of a file."""
    constraints, chosen = language_apart(constraints)
    conventions = in_language(read_conventions(constraints.get("conventions")), **chosen)
    return convert(asked(constraints) | {"conventions": conventions}, Spec)


def asked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A spec's data. A family's setting is an argument of its own, or is in `set`."""
    named, settings = {name: value for name, value in arguments.items() if name != "set"}, arguments.get("set") or ()
    data = with_settings_apart(named)
    for name, value in typed_settings(settings).items():
        if slug(name) == "shows":
            raise QbankError("'shows' is not a setting. `qbank list` gives each family's settings.")
        if slug(name) in Spec.keys or slug(name) in data["settings"]:
            where = f"as --{slug(name).replace('_', '-')} if the command has that option, or else in the exam file"
            raise QbankError(f"'{name}' is not for --set here. Give it once: {where}.")
        data["settings"][slug(name)] = value
    return data
