"""What the scripts say about the class and about the exam."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from qbank.core.numbers import ZERO
from qbank.marking.items import ExamItem
from qbank.marking.scripts import Answer, Marked, Script
from qbank.marking.statistics import Marks, discrimination, reliability
from qbank.marking.tallies import StudentWork, Tally, tallies_of
from qbank.questions.fields import AnswerField
from qbank.questions.question import Option, Question

BANDS = 10  # of the score distribution
FEW_PROBLEMS = 4  # up to this many of an item's calculations stand apart, as on an exam with a few versions


@dataclass(frozen=True)
class Member:
    """One of the things that an item asks: a fixed question, or one calculation on different numbers."""

    example: Question
    problems: int  # different ones
    students: int
    difficulty: float
    # Where there is one problem: the students who took or misjudged each option, by its `choice_name`.
    chosen: Counter[str | None]


@dataclass(frozen=True)
class ItemFigures:
    """One question of the exam, over all its versions."""

    item: ExamItem
    members: list[Member]
    students: int
    difficulty: float  # the mean share of its marks, so higher is easier
    discrimination: float | None
    blank: int
    mistakes: list[Tally]  # the commonest first
    optional: bool = False  # then its students are those who chose it

    @property
    def example(self) -> Question:
        return self.members[0].example

    @property
    def commonest(self) -> Tally | None:
        return next(iter(self.mistakes), None)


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
    blank: int
    by_hand: int  # answers that were given a mark, and so have only the slips that their marker named
    short: int  # of those, the ones that lost marks
    untyped: list[str]  # columns of the responses that are empty for all, though their questions have other answers


def analyse(scripts: Sequence[Script]) -> Analysis:
    by_item: dict[ExamItem, dict[int, Marked]] = defaultdict(dict)
    for row, script in enumerate(scripts):
        for marked in script.marked:
            by_item[marked.item][row] = marked
    items = sorted(by_item)
    marks = np.full((len(scripts), len(items)), np.nan)
    for column, item in enumerate(items):
        marks[list(by_item[item]), column] = [float(marked.score) for marked in by_item[item].values()]

    figures, with_choice = [], any(script.chosen_marks for script in scripts)
    for column, item in enumerate(items):
        versions = list(by_item[item].values())
        attempts = [StudentWork(scripts[row].student.id, marked) for row, marked in by_item[item].items()]
        figures.append(
            ItemFigures(
                item=item,
                members=_members(versions),
                students=len(versions),
                difficulty=_difficulty(versions),
                discrimination=discrimination(_beside_rest(scripts, by_item[item]), 0)
                if with_choice
                else discrimination(marks, column),
                optional=versions[0].optional,
                blank=sum(each.blank for each in versions),
                mistakes=tallies_of(attempts),
            )
        )

    everything = [StudentWork(script.student.id, marked) for script in scripts for marked in script.marked]
    answers = [answer for _, marked in everything for answer in marked.answers]
    outcomes = Counter(answer.outcome for answer in answers)
    percent = np.array([float(script.percent) for script in scripts])
    bands = Counter(min(BANDS - 1, int(round(each, 6) * BANDS / 100)) for each in percent.tolist())
    if with_choice:
        compulsory = [column for column, each in enumerate(figures) if not each.optional]
        marks = np.hstack([marks[:, compulsory], _chosen_marks(scripts)])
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
        mistakes=tallies_of(everything),
        wrong=outcomes["wrong"],
        explained=sum(bool(answer.slips) for answer in answers if answer.outcome != "marked"),
        carried=outcomes["carried"],
        blank=outcomes["blank"],
        by_hand=outcomes["marked"],
        short=sum(each.outcome == "marked" and sum(each.cell.values) < each.field.marks for each in answers),
        untyped=_untyped([marked for _, marked in everything]),
    )


def _beside_rest(scripts: Sequence[Script], versions: Mapping[int, Marked]) -> Marks:
    """An item's marks, and the share earned of all else that counts. A plain sum would favour extra answers."""
    rows = []
    for row, marked in versions.items():
        earned = sum(each.score for each in scripts[row].marked if each.counts and each is not marked)
        out_of = scripts[row].out_of - marked.out_of * marked.counts
        rows.append((float(marked.score), float(earned / out_of) if out_of else 0.0))
    return np.array(rows)


def _chosen_marks(scripts: Sequence[Script]) -> Marks:
    """Each student's first chosen answer is one item, their second another, so that a row adds up to their score."""
    return np.array(list(zip_longest(*(script.chosen_marks for script in scripts), fillvalue=np.nan)), dtype=float).T


def _difficulty(versions: Sequence[Marked]) -> float:
    return float(sum((each.score for each in versions), ZERO) / (sum(each.out_of for each in versions) or 1))


def _members(versions: Sequence[Marked]) -> list[Member]:
    """Those that most students met come first."""
    few = len({each.question.fingerprint for each in versions}) <= FEW_PROBLEMS
    groups: dict[Hashable, list[Marked]] = defaultdict(list)
    for marked in versions:
        asked = tuple(part.name for part in marked.question.parts)
        groups[marked.question.fingerprint if few or not asked else asked].append(marked)
    return [_member(group) for group in sorted(groups.values(), key=len, reverse=True)]


def _member(versions: Sequence[Marked]) -> Member:
    problems = len({each.question.fingerprint for each in versions})
    answers = [answer for each in versions for answer in each.answers if problems == 1 and answer.cell.values]
    chosen = Counter(name for answer in answers for name in _chosen(answer))
    return Member(versions[0].question, problems, len(versions), _difficulty(versions), chosen)


def choice_name(field: AnswerField, option: Option) -> str | None:
    """The same on every paper, whatever its letter there. Several parts may each have a key, or share a mistake."""
    return f"{field.letter}/{option.mistake}" if field.letter else option.mistake


def _chosen(answer: Answer) -> list[str | None]:
    if answer.field.kind == "choice":
        return [choice_name(answer.field, answer.field.choices[int(answer.cell.values[0])])]
    made = {slip.mistake for slip in answer.slips}
    return [choice_name(answer.field, option) for option in answer.field.choices if option.mistake in made]


def _untyped(questions: Sequence[Marked]) -> list[str]:
    """A part's column, or on shuffled papers any column, can be missed without leaving a whole question blank."""
    answered = {marked.item for marked in questions if not marked.blank}
    answers = [answer for marked in questions if marked.item in answered for answer in marked.answers]
    typed = {answer.field.id for answer in answers if answer.outcome != "blank"}
    empty = Counter(answer.field.id for answer in answers if answer.field.id not in typed)
    return [column for column, students in empty.items() if students > 1]
