"""Pools for a platform whose questions have one box each. A slot with parts becomes a group for each part."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from msgspec.structs import replace

from qbank.content.language import _
from qbank.documents.gaps import Gap, gaps_by_outline, outline_of, whole_weights
from qbank.documents.online import Online, one_number, whole
from qbank.documents.pools import Pool, Version
from qbank.questions.fields import fields_of, shared_out
from qbank.questions.question import Question


@dataclass(frozen=True)
class Group:
    pool: Pool
    title: str
    points: Decimal
    versions: list[tuple[Version, Online]]  # a student gets one, whichever they got in other groups
    remark: str = ""  # for the instructor, on what is left unasked


def groups_of(pool: Pool) -> list[Group]:
    questions = [each.question for each in pool.versions]
    by_outline = gaps_by_outline(questions)
    gaps, *others = by_outline.values()
    if others or len(gaps) < 2:
        # Versions whose parts do not line up cannot be split alike.
        versions = [
            (each, _in_one_box(each.question, by_outline[outline_of(each.question)], pool)) for each in pool.versions
        ]
        remark = "; those with parts ask for one number of one part" * any(each[1:] for each in by_outline.values())
        return [Group(pool, _title(pool, str(pool.number)), pool.points, versions, remark)]

    # Each group sets a student a new problem, so one number stands for its part. A lone problem is asked in full.
    asked = _one_for_each_field(questions, gaps) if questions[1:] else gaps
    fields, groups = fields_of(questions[0], pool.number), []
    for gap, points in zip(asked, shared_out(pool.points, whole_weights(asked)), strict=True):
        field = fields[gap.field]
        title = _title(pool, field.id, gap.entry + field.counted_from, field.size if gap.form == "entry" else 1)
        versions = [(each, one_number(each.question, gap, pool.instructions)) for each in pool.versions]
        groups.append(Group(pool, title, points, versions))
    return groups


def _title(pool: Pool, number: str, entry: int = 1, entries: int = 1) -> str:
    if entries == 1:
        return _("Question %(number)s: %(topic)s", number=number, topic=pool.topic)
    values = {"number": number, "entry": entry, "entries": entries, "topic": pool.topic}
    return _("Question %(number)s, entry %(entry)s of %(entries)s: %(topic)s", **values)


def _in_one_box(question: Question, gaps: Sequence[Gap], pool: Pool) -> Online:
    if len(gaps) < 2:
        return whole(question, gaps, pool.instructions)
    last = min(reversed(_one_for_each_field([question], gaps)), key=lambda gap: gap.guessable)
    return one_number(question, last, pool.instructions)


def _one_for_each_field(versions: Sequence[Question], gaps: Sequence[Gap]) -> list[Gap]:
    """The entry that cannot be guessed and that most mistakes spoil. All versions share it, to be equally hard."""
    chosen = []
    for _place, members in groupby(gaps, key=lambda gap: gap.field):
        own = list(members)
        best = max(reversed(own), key=lambda gap: (not gap.guessable, sum(_spoilt(each, gap) for each in versions)))
        chosen.append(replace(best, weight=sum((gap.weight for gap in own), Fraction())))
    return chosen


def _spoilt(question: Question, gap: Gap) -> int:
    field, name = fields_of(question)[gap.field], question.parts[gap.field].name
    key, tolerance = gap.value(field.key), gap.value(field.tolerances)
    return sum(abs(gap.value(slip.values[name]) - key) > tolerance for slip in question.slips)
