"""Users' TOML and JSON files, read into typed structs with errors that give the place."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from qbank.core import limits
from qbank.core.errors import QbankError, unknown
from qbank.core.numbers import read_number

T = TypeVar("T")

# Tried in order, after a byte-order mark. Any bytes are Latin-1, so the library never goes on to guess.
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
# tomllib's memory grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?>(?:[^"\\\n]++|\\.)*)"|'[^'\n]*+')[ \t]*+){50}""")


def read_bytes(path: Path, most: int | None = None) -> bytes:
    most = most or limits.FILE_BYTES
    with path.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise QbankError(f"{path} is larger than the limit of {most // 10**6} MB.")
    return data


def decoded(data: bytes, path: Path) -> tuple[str, bool]:
    """A file's text, and whether it is Unicode. If not, nothing in it says which alphabet was meant."""
    from bs4.dammit import UnicodeDammit

    if not data.strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"):  # byte-order marks and white space
        raise QbankError(f"{path} is empty.")
    read = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = read.unicode_markup or ""
    if read.original_encoding == "latin-1" or "\0" in text:
        raise QbankError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    # Not splitlines, which would also end a row at a soft break that was pasted into a cell.
    return re.sub("\r\n?", "\n", text).removesuffix("\n"), read.original_encoding != "windows-1252"


def encoding_note(path: Path, texts: Iterable[str]) -> str:
    """For a file that is not Unicode, with the text in it that is likeliest to be misread."""
    beyond_ascii = {text: [each for each in text if not each.isascii()] for text in texts}
    sample = max(beyond_ascii, key=lambda text: sum(1 if each.isalpha() else 3 for each in beyond_ascii[text]))
    return (
        f"{path} is not Unicode, so it was read as Western European (Windows-1252), which gives '{sample[:60]}'. "
        "If that is wrong, save the file as UTF-8 and run this again."
    )


def read_text(path: Path) -> str:
    text, is_unicode = decoded(read_bytes(path), path)
    if not is_unicode:
        import logging

        logging.getLogger("qbank").warning(encoding_note(path, re.split("[ \n]", text)))
    return text


def read_data(path: Path) -> Any:
    """A JSON or TOML file, with each fraction kept as the text that was typed."""
    text = read_text(path).replace("\u00a0", " ")  # as pasted from a web page
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    if not is_json and _DEEP_KEY.search(text):
        raise QbankError(f"{path} is nested too deeply.")
    try:
        if is_json:
            return json.loads(text, parse_float=str, object_pairs_hook=_without_repeats)
        return tomllib.loads(text, parse_float=lambda typed: typed.replace("_", ""))
    except RecursionError:
        raise QbankError(f"{path} is nested too deeply.") from None
    except ValueError as error:
        if "int_max_str_digits" in str(error):
            raise QbankError(f"{path} has a number with thousands of digits.") from None
        lines, line = text.split("\n"), re.search(r"line (\d+)(?:,| column)", str(error))
        quoted = f"\n  {lines[int(line[1]) - 1].strip()[:100]}" if line else ""
        raise QbankError(f"{path} is not valid {'JSON' if is_json else 'TOML'}: {error}{quoted}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key '{key}' is given twice")
        table[key] = value
    return table


def slug(name: str) -> str:
    """A name as people type it (`Leaky ReLU`, `leaky-relu`) in the form that qbank keeps."""
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def convert(data: Any, target: type[T], where: str = "") -> T:
    """Data as a struct. Keys and names match in any case, and a lone value stands for a list of one."""
    try:
        return msgspec.convert(_tidy(data, _type_info(target), "$"), target, strict=False)
    except (QbankError, msgspec.ValidationError, UnicodeEncodeError) as error:
        message, _, path = str(error).partition(" - at `$")
        # People count from 1.
        place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.strip("`.")).replace(".", ", ")
        message = message.replace("Object missing required field", "missing key").replace("`", "'")
        raise QbankError(": ".join(filter(None, (where, place, message)))) from None


_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def _tidy(data: Any, expected: inspect.Type, path: str) -> Any:
    if data is None:
        return None
    match expected:
        case inspect.UnionType(types=(only, inspect.NoneType()) | (inspect.NoneType(), only)):
            return _tidy(data, only, path)
        case inspect.StructType(fields=fields) if isinstance(data, dict):
            return _tidy_table(data, fields, path)
        case inspect.VarTupleType(item_type=item) | inspect.ListType(item_type=item):
            items = data if isinstance(data, list | tuple) else [data]
            if _is_matrix(item) and items and not isinstance(items[0], list | tuple):
                items = [items]
            return [_tidy(entry, item, f"{path}[{index}]") for index, entry in enumerate(items)]
        case inspect.TupleType(item_types=items) if isinstance(data, list | tuple) and len(data) == len(items):
            return [_tidy(entry, item, path) for entry, item in zip(data, items, strict=True)]
        case inspect.DictType(value_type=item) if isinstance(data, dict):
            return {key: _tidy(value, item, f"{path}.{key}") for key, value in data.items()}
    try:
        return _tidy_value(data, expected)
    except QbankError as error:
        raise QbankError(f"{error} - at `{path}`") from None


def _is_matrix(item: inspect.Type) -> bool:
    return isinstance(item, inspect.VarTupleType) and isinstance(item.item_type, inspect.DecimalType)


def _tidy_table(data: dict[str, Any], fields: tuple[inspect.Field, ...], path: str) -> dict[str, Any]:
    by_slug = {slug(field.encode_name): field for field in fields}
    table: dict[str, Any] = {}
    for key, value in data.items():
        field = by_slug.get(slug(key))
        if field is None:
            raise QbankError(f"{unknown('key', key, [f.encode_name for f in fields])} - at `{path}`")
        if field.encode_name in table:
            raise QbankError(f"the key '{field.encode_name}' is given twice. - at `{path}`")
        table[field.encode_name] = _tidy(value, field.type, f"{path}.{field.encode_name}")
    return table


def _tidy_value(data: Any, expected: inspect.Type) -> Any:
    match expected:
        case inspect.DecimalType():
            return read_number(data)
        case inspect.LiteralType(values=values):
            by_slug = {slug(str(value)): value for value in values}
            if slug(str(data)) not in by_slug:
                raise unknown("value", str(data), map(str, values))
            return by_slug[slug(str(data))]
        case inspect.StrType() if type(data) in (int, Decimal):
            return str(data)
    return data
