"""The description of a build's answer sheets, and what becomes of an earlier one."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from qbank.documents.answer_sheets import sheet_pages, sheets_head
from qbank.exams.answer_sheets import FILE_NAME, sheets_pieces
from qbank.exams.record import Record


class _Page(msgspec.Struct):
    digest: str


class _Pages(msgspec.Struct):
    pages: list[_Page]


def write_description(folder: Path, record: Record) -> str:
    pages = (page for paper in record.papers for page in sheet_pages(record, paper))
    with (folder / FILE_NAME).open("wb") as file:
        file.writelines(sheets_pieces(sheets_head(record), pages))
    return FILE_NAME


def would_be_unreadable(old: Path, new: Path) -> bool:
    """Whether the first folder describes any sheet that the second does not."""
    return not set(_digests(old)) <= set(_digests(new))


def _digests(folder: Path) -> Iterator[str]:
    if (folder / FILE_NAME).exists():
        try:
            yield from (
                each.digest for each in msgspec.json.decode((folder / FILE_NAME).read_bytes(), type=_Pages).pages
            )
        except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError):
            yield "damaged, and so worth keeping"
