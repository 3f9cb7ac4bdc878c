"""Pools for a platform whose questions have one field each. A slot with parts becomes a group for each part."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import lcm

from qbank.documents.online import Online, one_number, whole
from qbank.documents.pools import Pool
from qbank.questions.fields import fields_of, shared_out, worth_of
from qbank.questions.question import Question


@dataclass(frozen=True)
class Group:
    pool: Pool
    title: str
    points: Decimal
    versions: list[tuple[str, Online]]  # a student gets one, whichever they got in other groups
    remark: str = ""  # on what is left unasked


def groups_of(pool: Pool) -> list[Group]:
    questions = [each.question for each in pool.versions]
    shape, *others = set(map(_shape, questions))
    if others or not _has_several_numbers(questions[0]):
        # Versions whose parts do not line up cannot be split alike.
        versions = [(each.name, _in_one_field(each.question, pool)) for each in pool.versions]
        remark = "; those with parts ask for one number of the last" * any(map(_has_several_numbers, questions))
        return [Group(pool, f"Question {pool.number}: {pool.topic}", pool.points, versions, remark)]

    # Each group sets a student a new problem, so one number stands for its part. A lone problem is asked in full.
    asked = [
        (index, entry)
        for index, (size, _) in enumerate(shape)
        for entry in (range(size) if len(questions) == 1 else [_most_telling(questions, index)])
    ]
    groups = []
    for (index, entry), points in zip(asked, _marks(questions[0], [index for index, _ in asked]), strict=True):
        size, _ = shape[index]
        label = fields_of(questions[0])[index].letter
        label += f", entry {entry + 1} of {size}" if size > 1 else ""
        versions = [
            (each.name, one_number(each.question, fields_of(each.question)[index], entry, pool.instructions))
            for each in pool.versions
        ]
        groups.append(Group(pool, f"Question {pool.number}{label}: {pool.topic}", points, versions))
    return groups


def _shape(question: Question) -> tuple[tuple[int, int], ...]:
    """The size and the share of each part that is typed in."""
    return tuple((field.size, field.share) for field in fields_of(question) if field.part)


def _has_several_numbers(question: Question) -> bool:
    return sum(size for size, _ in _shape(question)) > 1


def _in_one_field(question: Question, pool: Pool) -> Online:
    if not _has_several_numbers(question):
        return whole(question, pool.instructions)
    return one_number(question, fields_of(question)[-1], _most_telling([question], -1), pool.instructions)


def _most_telling(versions: Sequence[Question], index: int) -> int:
    """The entry of a part that most mistakes spoil. It is one for all versions, to keep them equally hard."""
    spoilt = [0] * _shape(versions[0])[index][0]
    for question in versions:
        part, field = question.parts[index], fields_of(question)[index]
        for slip in question.slips:
            for entry, tolerance in enumerate(field.tolerances):
                spoilt[entry] += abs(slip.values[part.name][entry] - field.key[entry]) > tolerance
    return max(reversed(range(len(spoilt))), key=spoilt.__getitem__)


def _marks(question: Question, asked: list[int]) -> list[Decimal]:
    """For each time that a part is asked. One that is asked several times shares its marks out."""
    times, fields = Counter(asked), fields_of(question)
    return shared_out(worth_of([question]), [fields[at].share * lcm(*times.values()) // times[at] for at in asked])
