"""The JSON files that qbank writes for itself, each of which starts with the number of its format."""

import re
from codecs import BOM_UTF8
from pathlib import Path
from typing import TypeVar

import msgspec

from qbank.core import limits
from qbank.core.errors import QbankError

T = TypeVar("T")

_AS_WRITTEN = re.compile(rb'\{"format":([1-9][0-9]?),')


class _Header(msgspec.Struct):
    format: int


def format_of(data: bytes) -> int:
    """Read alone, since a later format may have changed all the rest."""
    return msgspec.json.decode(data, type=_Header).format


def decode_stored(data: bytes, target: type[T], newest: int, place: Path | str) -> T:
    start = _AS_WRITTEN.match(data)  # which spares a large record one pass
    if (found := int(start[1]) if start else format_of(data)) > newest:
        raise QbankError(f"{place} has format {found}, from a newer qbank. Upgrade qbank to open it.")
    return msgspec.json.decode(data, type=target)


def read_stored(path: Path, target: type[T], newest: int) -> T:
    if path.stat().st_size > limits.RECORD_BYTES:
        raise QbankError(f"{path} is larger than the limit of {limits.RECORD_BYTES // 10**9} GB.")
    data = path.read_bytes().removeprefix(BOM_UTF8)
    try:
        return decode_stored(data, target, newest, path)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise damaged(path, error) from None


def damaged(path: Path, error: Exception) -> QbankError:
    return QbankError(f"{path} is damaged or is not one of qbank's files ({error}). Restore it from a copy.")
