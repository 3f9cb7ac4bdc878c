"""The questions of an export as a platform poses them, found again from its record."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from qbank.content.text import literal
from qbank.core.numbers import plain
from qbank.documents.boxes import LettersBox, Menu, options_of
from qbank.documents.gaps import Gap, gaps_by_outline, outline_of
from qbank.documents.groups import groups_of
from qbank.documents.online import explained
from qbank.documents.online_ticks import ticked_boxes
from qbank.documents.pools import Pool, Version, pools
from qbank.exams.record import Record
from qbank.maths.work import Values
from qbank.platforms.codes import code_of
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Part, Question


class Box(NamedTuple):
    right: str  # as text with maths, like the entries
    entries: tuple[str, ...] = ()  # of a drop-down list


@dataclass(eq=False)
class Posed:
    pool: Pool
    version: Version
    question: Question
    gaps: tuple[Gap, ...]  # of the boxes for numbers and names
    points: Decimal
    part: str = ""  # where a question is split: the "a" of 3a, or "a.2" for its entry 2

    @cached_property
    def fields(self) -> tuple[AnswerField, ...]:
        return fields_of(self.question)

    @cached_property
    def menu(self) -> Menu | None:
        """The radio buttons or check boxes, where they are the whole answer."""
        field = self.fields[0]
        if field.kind == "choice":
            return options_of(self.question)
        boxes = ticked_boxes(self.question, field) if field.ticked else None
        return boxes if isinstance(boxes, Menu) else None

    @cached_property
    def boxes(self) -> tuple[Box, ...]:
        """Those that are typed in or dropped down. An essay has none."""
        field = self.fields[0]
        ticked = ticked_boxes(self.question, field) if field.ticked else None
        if isinstance(ticked, LettersBox):
            return (Box(ticked.spellings[0]),)
        if isinstance(ticked, tuple):
            menus = (menu.choices for part in ticked for menu in part.rows[0] if isinstance(menu, Menu))
            return tuple(
                Box(next(each.text for each in choices if each.right), tuple(each.text for each in choices))
                for choices in menus
            )
        lists = ((gap, tuple(map(literal, self.fields[gap.field].options))) for gap in self.gaps)
        return tuple(Box(names[int(self.key(gap))] if names else plain(self.key(gap)), names) for gap, names in lists)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it has a box for every number that paper asks for."""
        return not self.gaps or len(self.gaps) == sum(field.size for field in self.fields)

    @cached_property
    def asked(self) -> Question:
        """The question whose parts are just what the boxes hold."""
        question = replace(self.question, points=float(self.points))
        if self.is_whole:
            return question
        parts = tuple(_part(gap, self.fields[gap.field], question.parts[gap.field]) for gap in self.gaps)

        def boxed(values: Values) -> Values:
            pairs = zip(parts, self.gaps, strict=True)
            return {part.name: (gap.value(values[question.parts[gap.field].name]),) for part, gap in pairs}

        slips = (replace(slip, values=boxed(slip.values)) for slip in question.slips)
        shown = tuple(slip for slip in slips if not all(map(self.accepts, self.gaps, _numbers(slip.values))))
        return replace(explained(question, self.gaps), parts=parts, answer=boxed(question.answer), slips=shown)

    def key(self, gap: Gap) -> Decimal:
        return gap.value(self.fields[gap.field].key)

    def tolerance(self, gap: Gap) -> Decimal:
        return gap.value(self.fields[gap.field].tolerances)

    def accepts(self, gap: Gap, value: Decimal | None) -> bool:
        return value is not None and abs(value - self.key(gap)) <= self.tolerance(gap)


def _numbers(values: Values) -> list[Decimal]:
    return [value for (value,) in values.values()]


def _part(gap: Gap, field: AnswerField, part: Part) -> Part:
    """One box as a part. If it is less than a whole part, it gets a name that no solver knows or goes on from."""
    if field.size == 1:
        return part
    first = field.counted_from
    if gap.form == "entry":
        index = "{row},{column}".format(**field.row_and_column(gap.entry)) if part.columns else gap.entry + first
        symbol = f"({part.symbol})_{{{index}}}"
    elif gap.form == "weighted":
        symbol = f"u_{{{first}}} + 2u_{{{first + 1}}}" + r" + \cdots" * (field.size > 2)
    else:
        symbol = rf"\sum {part.symbol}" if gap.form == "sum" else part.symbol
    rounded = bool(gap.value(field.tolerances))
    return replace(part, name=f"{part.name} {gap.form}", symbol=symbol, columns=0, rounded=rounded, exact=())


def on_moodle(record: Record) -> dict[str, Posed]:
    """By code."""
    found = {}
    for pool in pools(record):
        by_outline = gaps_by_outline([each.question for each in pool.versions])
        for version in pool.versions:
            gaps = tuple(by_outline[outline_of(version.question)])
            found[code_of(pool, version, gaps)] = Posed(pool, version, version.question, gaps, pool.points)
    return found


def on_canvas(record: Record) -> dict[str, Posed]:
    """By code, in the order of the quiz."""
    found = {}
    for pool in pools(record):
        groups = groups_of(pool)
        for group in groups:
            for version, online in group.versions:
                posed = Posed(pool, version, online.question, online.gaps, group.points)
                if groups[1:]:
                    (gap,) = online.gaps
                    every_entry = len(groups) > len(posed.fields)
                    field = posed.fields[gap.field]
                    entry = f".{gap.entry + field.counted_from}" if every_entry and field.size > 1 else ""
                    posed.part = field.letter + entry
                found[code_of(pool, version, online.gaps)] = posed
    return found
