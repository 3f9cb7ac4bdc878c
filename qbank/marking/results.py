"""A whole class, marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from qbank.core.errors import QbankError
from qbank.core.numbers import ZERO, plain
from qbank.core.tables import InputTable
from qbank.exams.answer_any import AnswerAny
from qbank.exams.record import Record, Student
from qbank.marking.items import ExamItem, items_named, paper_items
from qbank.marking.responses import Response, read_responses
from qbank.marking.scripts import Marked, Script, mark_question, script_of


@dataclass(frozen=True)
class Results:
    record: Record
    scripts: list[Script]  # in the order of the roster, or without one of the responses
    absent: list[Student]
    items: list[ExamItem]  # that count
    dropped: list[ExamItem]
    out_of: Decimal  # the most on any paper; papers differ only when a picked or chosen question is dropped
    negative: Decimal
    notes: list[str]


def mark_class(
    record: Record,
    responses: InputTable,
    drop: Iterable[str] = (),
    negative: Decimal = ZERO,
    zero_unreadable: bool = False,
) -> Results:
    """The responses are in memory, from any source: `read_table` gives a file's, and `InputTable.of` others."""
    check_negative(negative)
    items = paper_items(record)
    every_item = {item for in_order in items.values() for item in in_order}
    dropped = items_named(drop, every_item)
    read = read_responses(responses, record, items, dropped, zero_unreadable)

    scripts = []
    for response in read.present:
        paper, in_order = response.paper, items[response.paper.version]
        marked = [
            mark_question(n, in_order[n - 1], paper.questions[n - 1], cells, negative, record.conventions)
            for n, cells in response.cells.items()
        ]
        scripts.append(_totalled(response, marked, record.answer_any))
    roster = {paper.student.id: place for place, paper in enumerate(record.papers) if paper.student}
    scripts.sort(key=lambda script: roster.get(script.student.id, 0))
    out_of = max(script.out_of for script in scripts)
    notes = [*_unanswered(scripts), *read.notes]
    return Results(record, scripts, read.absent, sorted(every_item - dropped), sorted(dropped), out_of, negative, notes)


def check_negative(negative: Decimal) -> None:
    if not 0 <= negative <= 1:
        raise QbankError(
            f"negative is the share of its marks that a wrong choice costs, from 0 to 1, not {plain(negative)}."
        )


def _totalled(response: Response, marked: Sequence[Marked], rules: Iterable[AnswerAny]) -> Script:
    """A spare answer takes the place of a dropped one, unless that would lower the student's percentage."""

    def under(rules: Sequence[AnswerAny]) -> Script:
        return script_of(response.student, response.paper, marked, rules, response.unchosen)

    choices = list(_without_dropped(rules, response))
    taken = [each[0] for each in choices]
    script = under(taken)
    while True:  # what one section gains depends on the others; when none can gain alone, the whole is at its best
        before = script
        for place, rule in ((place, rule) for place, each in enumerate(choices) if each[1:] for rule in each):
            other = under([*taken[:place], rule, *taken[place + 1 :]])
            if (other.percent, other.out_of) > (script.percent, script.out_of):
                script, taken[place] = other, rule
        if script is before:
            return script


def _without_dropped(rules: Iterable[AnswerAny], response: Response) -> Iterator[list[AnswerAny]]:
    """Each rule with one answer fewer for each dropped question that was chosen, and then with each spare answer."""
    answered = dict.fromkeys(response.cells, ZERO)
    for rule in rules:
        left = rule.within({*answered, *response.unchosen})
        wasted = sum(answered.keys().isdisjoint(each) and not response.in_vain.isdisjoint(each) for each in rule.among)
        if left.among:
            fewest = min(left.count, max(rule.count - wasted, 0))
            yield [AnswerAny(count, left.among) for count in range(fewest, max(fewest, len(left.best(answered))) + 1)]


def _unanswered(scripts: list[Script]) -> list[str]:
    """A question that a whole class left blank has more likely not been typed in."""
    sat = {marked.item for script in scripts for marked in script.marked}
    answered = {marked.item for script in scripts for marked in script.marked if not marked.blank}
    return [
        f"nobody answered question {item.label}. Have its answers been typed in?" for item in sorted(sat - answered)
    ]
