"""One cell of a responses table: a letter, numbers, a mark, or a word that stands for no answer."""

import re
from decimal import Decimal

from msgspec import Struct

from qbank.core.errors import QbankError
from qbank.core.numbers import Vector, narrow, never_thousands, plain, read_number
from qbank.core.workbooks import Numeric
from qbank.marking.typed import read_field
from qbank.questions.fields import AnswerField
from qbank.questions.question import Question

BLANK = ("", "-", "–", "—", "blank")  # bubble-sheet readers write BLANK
WRONG = "wrong"  # for an answer that cannot be typed, such as a vector of the wrong length
ABSENT = "absent"
NO_MARKS = "0"  # markers give it to an empty frame, as well as to wrong working
AWAITED = "?"  # scanning has left it for a person to read

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{2,4}}(?:[ T][\d:]+)?|\d\d?[-. /]+{_MONTH}(?:[-. /]\d+)?|{_MONTH}[-. /]\d+",
    re.IGNORECASE,
)
_FORMULA_ERROR = re.compile(r"#[A-Z/0]+[!?]?|Err:\d+")


class Cell(Struct, frozen=True, gc=False):
    """What a cell says. It has no values if it is blank or was typed as wrong."""

    typed: str = ""  # empty for a blank
    values: Vector = ()  # the numbers, an option's place in the list, an entry for each option, or the mark


def read_cell(typed: str, question: Question, field: AnswerField) -> Cell:
    typed = never_thousands(typed) if isinstance(typed, Numeric) else narrow(typed).strip()
    if not typed and field.kind == "mark":
        raise QbankError("this written question has no mark yet. Type its mark, or 0.")
    if typed.lower() in BLANK:
        return Cell()
    if typed.lower() == WRONG:
        return Cell(typed)
    try:
        if field.kind == "mark":
            return Cell(typed, (_read_mark(typed, field.marks),))
        values = read_field(typed, question, field)
        return Cell() if field.ticked and not any(values) else Cell(typed, values)
    except QbankError:
        if not (_DATE.fullmatch(typed) or _FORMULA_ERROR.fullmatch(typed)):
            raise
    taken_for = "formula" if _FORMULA_ERROR.fullmatch(typed) else "date"
    raise QbankError(
        f"'{typed[:40]}' is what a spreadsheet made of an answer that it took for a {taken_for}. "
        "Format the column as text and type it again."
    )


def _read_mark(typed: str, points: Decimal) -> Decimal:
    """`2.5`, or `2.5/4` for a question worth 4."""
    got, slash, out_of = typed.partition("/")
    if slash and read_number(out_of) != points:
        raise QbankError(f"'{typed[:40]}' is not out of {plain(points)}. Type the mark as a decimal.")
    mark = read_number(got)
    if not 0 <= mark <= points:
        raise QbankError(f"a mark of {plain(mark)} is not from 0 to {plain(points)}.")
    return mark
