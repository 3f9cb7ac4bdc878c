"""scanned/scans.json: all that was read from each page, and what scanning has put in responses.csv."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from qbank.core.errors import QbankError
from qbank.core.stored import decode_stored
from qbank.exams.answer_sheets import CornerCode

FORMAT = 1
FOLDER = "scanned"
FILE_NAME = f"{FOLDER}/scans.json"

STUDENT, NAME = "student", "name"  # the columns that a sheet has boxes for when there is no roster

UNSEEN = "Its boxes cannot be found: the page may be torn, creased or covered there."
BY_EYE = "The boxes of this page could not be found, so read it by eye."
MAYBE_BLANK = "It looks blank, but the page is a poor one."

Trouble = Literal["missing", "repeated", "foreign", "stale", "unreadable", "empty"]


class Reading(Struct, frozen=True, omit_defaults=True):
    """A choice, one number of an answer, an id or a frame, as one scan shows it."""

    column: str
    entry: int = 0
    text: str | None = None  # empty for a blank, and None if there is nothing to propose
    doubt: str = ""  # why a person must look
    mm: tuple[float, float, float, float] = (0, 0, 0, 0)  # left, top, width and height in the straightened page
    image: str = ""  # of a frame, within the exam's folder
    poor: bool = False  # the doubt is the scan's fault, so a better scan removes it
    rivals: tuple[str, ...] = ()  # the numbers that it would be if one box were misread

    @property
    def is_hidden(self) -> bool:
        """The page is covered or too poor there, so anything may be written on it."""
        return self.doubt in (UNSEEN, BY_EYE, MAYBE_BLANK)

    @property
    def shows_writing(self) -> bool:
        return self.text != "" and not self.poor

    @property
    def looks_blank(self) -> bool:
        return self.text == "" or (self.poor and not self.is_hidden)


class Scan(Struct, kw_only=True, omit_defaults=True):
    """One page of one file."""

    name: str  # from the file's bytes and the page's number
    file: str
    number: int  # from 1, or 0 for a file that cannot be opened
    kind: Literal["sheet", "blank", "other", "unreadable"]
    why: str = ""  # it is unreadable
    code: CornerCode | None = None
    image: str = ""  # straightened if it was read, within the exam's folder
    readings: tuple[Reading, ...] = ()
    script: str = ""  # the row that it belongs to: a student on the roster, or else the name of that row's first scan
    assigned: bool = False  # a person said what it is, so scanning its file again leaves it alone

    @property
    def place(self) -> str:
        return f"{self.file}, page {self.number}" if self.number else self.file


class RowHistory(Struct, omit_defaults=True):
    """What is known of a row of responses.csv."""

    # By column, what scanning last wrote. While the table is being replaced, both the old text and the new.
    written: dict[str, list[str]] = {}
    settled: set[str] = set()  # the columns that a person typed or confirmed
    doubted: dict[str, str] = {}  # by column, the blank, 0 or absence that was typed before a sheet showed writing


class Review(Struct, frozen=True, kw_only=True):
    """A cell that holds a `?`."""

    script: str
    student: str
    version: str
    column: str
    proposed: str | None  # empty for a blank
    reason: str
    places: tuple[str, ...]  # the files and pages
    crops: tuple[str, ...]  # within the exam's folder, as the pages are
    pages: tuple[str, ...]


class Fault(Struct, frozen=True):
    kind: Trouble
    message: str  # names the file and the page, or the page that is missing
    image: str = ""


class Store(Struct, kw_only=True):
    format: int = FORMAT
    scans: dict[str, Scan] = {}  # by name, in the order that they came
    rows: dict[str, RowHistory] = {}  # by script
    reviews: list[Review] = []


def encode_store(store: Store) -> bytes:
    rows = {script: msgspec.to_builtins(row) | {"settled": sorted(row.settled)} for script, row in store.rows.items()}
    return msgspec.json.encode(msgspec.structs.asdict(store) | {"rows": rows}) + b"\n"


def read_store(folder: Path) -> Store:
    path = folder / FILE_NAME
    if not path.exists():
        return Store()
    try:
        return decode_stored(path.read_bytes(), Store, FORMAT, path)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        advice = "Restore it from a copy, or delete it and scan everything again: what is in responses.csv stays."
        raise QbankError(f"{path} is damaged ({error}). {advice}") from None
