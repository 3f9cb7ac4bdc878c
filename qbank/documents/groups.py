"""Pools for a platform whose questions have one field each. A slot with parts becomes a group for each part."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise

from qbank.documents.online import Online, one_number, whole
from qbank.documents.pools import Pool
from qbank.numbers import rounded, trimmed
from qbank.questions.question import Question


@dataclass(frozen=True)
class Group:
    pool: Pool
    title: str
    points: Decimal
    versions: list[tuple[str, Online]]  # a student gets one, whichever they got in other groups
    remark: str = ""  # on what is left unasked


def groups_of(pool: Pool) -> list[Group]:
    shape, *others = {_shape(each.question) for each in pool.versions}
    if others or not shape or shape == ((1, shape[0][1]),):
        versions = [(each.name, _last_number(each.question, pool)) for each in pool.versions]
        cut = any(sum(size for size, _ in _shape(each.question)) > 1 for each in pool.versions)
        remark = ", each asking only for its last number" * cut
        return [Group(pool, f"Question {pool.number}: {pool.topic}", pool.points, versions, remark)]

    # Each group means a new problem to work through, unless there is only one. So a part is asked by one of its
    # numbers, and by the same one in every version, to keep them equally hard.
    asked = [
        (index, entries[place], Fraction(share, len(entries)), len(entries) < size)
        for index, (size, share) in enumerate(shape)
        for entries in [range(size) if len(pool.versions) == 1 else [size - 1]]
        for place in range(len(entries))
    ]
    groups = []
    for (index, entry, _, cut), points in zip(asked, _split(pool.points, [each[2] for each in asked]), strict=True):
        size = shape[index][0]
        label = pool.versions[0].question.part_labels[index] * (len(shape) > 1)
        title = f"Question {pool.number}{label}{f', entry {entry + 1}' * (size > 1 and not cut)}: {pool.topic}"
        versions = [
            (each.name, one_number(each.question, each.question.parts[index], entry, pool.instructions))
            for each in pool.versions
        ]
        groups.append(Group(pool, title, points, versions, f", asking for the last of its {size} numbers" * cut))
    return groups


def _shape(question: Question) -> tuple[tuple[int, int], ...]:
    """The size and share of each part that is typed in."""
    parts = question.parts if question.kind == "number" else ()
    return tuple((len(question.answer[part.name]), part.share) for part in parts)


def _last_number(question: Question, pool: Pool) -> Online:
    shape = _shape(question)
    if sum(size for size, _ in shape) <= 1:
        return whole(question, pool.instructions)
    return one_number(question, question.parts[-1], shape[-1][0] - 1, pool.instructions)


def _split(points: Decimal, shares: list[Fraction]) -> list[Decimal]:
    """In hundredths of a mark that add up to the points."""
    reached = [total / sum(shares) for total in accumulate(shares[:-1])]
    ends = [rounded(points * each.numerator / each.denominator, 2) for each in reached]
    return [trimmed(end - start) for start, end in pairwise((Decimal(0), *ends, points))]
