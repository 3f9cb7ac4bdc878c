"""desk/decisions.jsonl: each decision of the marking desk, in order. The marks that count are in responses.csv."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from qbank.core.errors import QbankError
from qbank.core.numbers import read_number
from qbank.core.stored import decode_stored
from qbank.marking.cells import ABSENT, AWAITED, BLANK
from qbank.marking.register import plain_id
from qbank.questions.family import fingerprint
from qbank.questions.question import Question

FORMAT = 1
FOLDER = "desk"
FILE_NAME = f"{FOLDER}/decisions.jsonl"

SCAN = "scan"  # without a roster, the column that names a row's script, so that its id can be corrected


class Remark(Struct, frozen=True, omit_defaults=True):
    """What a marker said of a written answer, beside its mark."""

    question: str  # its fingerprint, so that the remark does not pass to other numbers
    steps: tuple[int, ...] = ()  # that were awarded, as the solution numbers them
    missed: tuple[int, ...] = ()  # the others, if the mark is the sum of the steps
    slip: str = ""
    comment: str = ""
    working: str = ""  # a digest of the steps' titles, since a corrected key may have other steps

    def on(self, question: Question) -> "Remark":
        """Without its steps, if they are no longer the solution's."""
        return self if self.working in ("", working_of(question)) else replace(self, steps=(), missed=())


def working_of(question: Question) -> str:
    return fingerprint([step.title for step in question.solution.steps])


class Change(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Of one cell of the table."""

    script: str  # with a roster the version, and without one the row's `scan` if it has one
    student: str
    version: str
    column: str
    before: str
    text: str
    remark: Remark | None = None
    unseen: bool = False  # it says that there is no answer, and no scan of the place had been found
    signs: int | None = None  # how many signs of writing the scans had shown, if they were counted
    unwritten: bool = False  # it is a 0 for a frame that the script's scans lacked, or showed empty

    @property
    def is_unanswered(self) -> bool:
        return self.unwritten or self.text in (*BLANK, ABSENT)

    def is_overtaken_by(self, typed: str) -> bool:
        """Whether it spoke of an answer that had not been found, and the table now has one."""
        return self.is_unanswered and typed.lower() not in (*BLANK, AWAITED) and not same_text(typed, self.text)


class Decision(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    tab: str  # of the browser, so that each undoes its own
    label: str
    changes: tuple[Change, ...] = ()
    undoes: int | None = None  # a decision's place in the file, from 0
    moved: Raw = Raw(b"null")  # the pages and rows that it moved, as `review.moves` has them


def read_decisions(folder: Path) -> list[Decision]:
    """A last line with no end was being written when the desk stopped, and does not count."""
    path = folder / FILE_NAME
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [decision_in(line, f"{path}, line {number},") for number, line in enumerate(lines, 1)]


def decision_in(line: bytes, place: str) -> Decision:
    try:
        return decode_stored(line, Decision, FORMAT, place)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        advice = "Restore the file from a copy, or delete it: the marks stay, and comments and slips are lost."
        raise QbankError(f"{place} is damaged ({error}). {advice}") from None


def in_force(decisions: Sequence[Decision]) -> Iterator[tuple[int, Decision]]:
    """Those that have not been undone, each with its place."""
    undone = {each.undoes for each in decisions}
    return ((place, each) for place, each in enumerate(decisions) if each.undoes is None and place not in undone)


def same_text(one: str, other: str) -> bool:
    """But for what a spreadsheet does to a number."""
    with suppress(QbankError):
        return one == other or plain_id(one) == plain_id(other) or read_number(one) == read_number(other)
    return False
