"""What the scripts say about the class and about the exam."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from qbank.marking.items import ExamItem
from qbank.marking.scripts import Marked, Script
from qbank.marking.statistics import discrimination, reliability
from qbank.maths.work import Mistake
from qbank.questions.question import Question

BANDS = 10  # of the score distribution


@dataclass
class Tally:
    """Who made one mistake. Students are counted once, however often they made it."""

    mistake: Mistake
    students: set[str] = field(default_factory=set)
    certain: set[str] = field(default_factory=set)  # with an answer that no other mistake gives
    items: set[ExamItem] = field(default_factory=set)


@dataclass(frozen=True)
class ItemFigures:
    """One question of the exam, over all its versions."""

    item: ExamItem
    example: Question
    students: int
    difficulty: float  # the mean share of its marks, so higher is easier
    discrimination: float | None
    blank: int
    commonest: Tally | None


@dataclass(frozen=True)
class Analysis:
    students: int
    mean: float  # this and the next five are percentages
    median: float
    lowest: float
    highest: float
    deviation: float | None
    error: float | None  # the standard error of measurement
    reliability: float | None
    bands: list[int]  # students in each tenth of the range; the last includes 100%
    items: list[ItemFigures]
    mistakes: list[Tally]  # the commonest first
    wrong: int  # answers
    explained: int  # of those, the ones that a known mistake gives
    carried: int


def analyse(scripts: Sequence[Script]) -> Analysis:
    by_item: dict[ExamItem, dict[int, Marked]] = defaultdict(dict)
    for row, script in enumerate(scripts):
        for marked in script.marked:
            by_item[marked.item][row] = marked
    items = sorted(by_item)
    marks = np.full((len(scripts), len(items)), np.nan)
    for column, item in enumerate(items):
        marks[list(by_item[item]), column] = [float(marked.score) for marked in by_item[item].values()]

    figures = []
    for column, item in enumerate(items):
        versions = list(by_item[item].values())
        tallies = _tallies([(scripts[row].student.id, marked) for row, marked in by_item[item].items()])
        figures.append(
            ItemFigures(
                item=item,
                example=versions[0].question,
                students=len(versions),
                difficulty=float(sum(each.score for each in versions) / (sum(each.out_of for each in versions) or 1)),
                discrimination=discrimination(marks, column),
                blank=sum(each.blank for each in versions),
                commonest=next(iter(tallies), None),
            )
        )

    everything = [(script.student.id, marked) for script in scripts for marked in script.marked]
    answers = [answer for _, marked in everything for answer in marked.answers]
    outcomes = Counter(answer.outcome for answer in answers)
    percent = np.array([float(script.percent) for script in scripts])
    bands = Counter(min(BANDS - 1, int(round(each, 6) * BANDS / 100)) for each in percent.tolist())
    deviation, alpha = float(percent.std(ddof=1)) if len(scripts) > 1 else None, reliability(marks)
    return Analysis(
        students=len(scripts),
        mean=float(percent.mean()),
        median=float(np.median(percent)),
        lowest=float(percent.min()),
        highest=float(percent.max()),
        deviation=deviation,
        error=deviation * (1 - alpha) ** 0.5 if deviation and alpha and 0 < alpha <= 1 else None,
        reliability=alpha,
        bands=[bands[band] for band in range(BANDS)],
        items=figures,
        mistakes=_tallies(everything),
        wrong=outcomes["wrong"],
        explained=sum(bool(answer.slips) for answer in answers),
        carried=outcomes["carried"],
    )


def _tallies(questions: Sequence[tuple[str, Marked]]) -> list[Tally]:
    """An answer that several mistakes give counts towards the likeliest alone."""
    tallies: dict[tuple[str, str], Tally] = {}
    for student, marked in questions:
        for answer in marked.answers:
            if not answer.slips:
                continue
            mistake = marked.question.mistakes[answer.slips[0].mistake]
            # Families share mistakes, but two of an instructor's own may have only a name in common.
            if (tally := tallies.get((mistake.name, mistake.label))) is None:
                tally = tallies[mistake.name, mistake.label] = Tally(mistake)
            tally.students.add(student)
            tally.items.add(marked.item)
            if len(answer.slips) == 1:
                tally.certain.add(student)
    return sorted(tallies.values(), key=lambda tally: (-len(tally.students), tally.mistake.name))
