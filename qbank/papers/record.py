"""record.json: the papers, whole. Printing and marking read it and never draw again."""

from pathlib import Path
from typing import Any, Literal, cast

import msgspec
from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from qbank.errors import QbankError
from qbank.maths.notation import Conventions
from qbank.maths.work import Mistake
from qbank.questions.question import Question
from qbank.reading import convert

FORMAT = 1
FILE_NAME = "record.json"

PaperSize = Literal["a4", "letter"]


def paper_size_named(name: str) -> PaperSize:
    size: PaperSize = convert(name, cast(Any, PaperSize), "paper")
    return size


class Student(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    # What else the roster gave that a grade import needs, by our names for its columns: any of
    # canvas_id, sis_user_id, sis_login_id, username, email and section.
    platform: dict[str, str] = {}


class Paper(Struct, frozen=True, omit_defaults=True):
    version: str  # a number from 1 or, with a roster, the student's id
    student: Student | None
    questions: tuple[Question, ...]
    slots: tuple[int, ...] = ()  # if shuffled: each question's number in the unshuffled exam

    def by_slot(self) -> dict[int, Question]:
        """The questions in printed order, by their numbers in the unshuffled exam."""
        return dict(zip(self.slots or range(1, len(self.questions) + 1), self.questions, strict=True))


class Division(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A section of the exam file, as the papers have it."""

    title: str = ""
    instructions: str = ""
    count: int
    stream: str  # names its random streams
    revision: str  # changes with all that its questions depend on


class Front(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What an exam prints around its questions."""

    course: str = ""
    date: str = ""
    duration: str = ""
    instructions: str = ""
    formula_sheet: bool | str = False  # true gathers the formulas of the worked solutions
    sections: tuple[Division, ...]


class Record(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    title: str
    seed: int
    paper_size: PaperSize = "a4"
    conventions: Conventions = field(default_factory=Conventions)
    exam: Front | None = None  # None for a practice sheet
    mistakes: dict[str, dict[str, Mistake]] = {}  # by `_owner`; filled in on saving
    papers: tuple[Paper, ...]


class _Header(Struct):
    format: int


def _owner(question: Question) -> str:
    return f"{question.family}/{question.source}" if question.source else question.family


def encode_record(record: Record) -> bytes:
    """JSON with a line for each question. The wording of each mistake is kept once."""
    mistakes: dict[str, dict[str, Mistake]] = {}
    papers = []
    for paper in record.papers:
        for question in paper.questions:
            mistakes.setdefault(_owner(question), {}).update(question.mistakes)
        papers.append(replace(paper, questions=tuple(replace(each, mistakes={}) for each in paper.questions)))
    mistakes = {family: dict(sorted(named.items())) for family, named in mistakes.items()}
    data = msgspec.json.encode(replace(record, papers=tuple(papers), mistakes=mistakes))
    # A quote inside a string is escaped, so this can only match the start of a question.
    return data.replace(b'{"family":', b'\n{"family":') + b"\n"


def read_record(folder: Path) -> Record:
    path = folder if folder.is_file() else folder / FILE_NAME
    if not path.is_file():
        raise QbankError(
            f"there is no {FILE_NAME} in {folder}. Give the folder that a sheet or an exam was built into."
        )
    data = path.read_bytes()
    try:
        found = msgspec.json.decode(data, type=_Header).format
        if found > FORMAT:
            raise QbankError(f"{path} has format {found}, from a newer qbank. Upgrade qbank to open it.")
        record = msgspec.json.decode(data, type=Record)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise QbankError(f"{path} is damaged or is not a qbank record ({error}). Restore it from a copy.") from None
    for paper in record.papers:
        for question in paper.questions:
            force_setattr(question, "mistakes", record.mistakes.get(_owner(question), {}))
    return record
