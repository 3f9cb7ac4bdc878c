"""Adding the marking desk's comments, steps and slips to the scripts."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from qbank.core.errors import QbankError
from qbank.core.tables import InputTable
from qbank.marking.cells import ABSENT, BLANK, read_cell
from qbank.marking.decisions import SCAN, Change, Decision, in_force
from qbank.marking.identity import ID_HEADINGS
from qbank.marking.register import plain_id
from qbank.marking.results import Results
from qbank.marking.scripts import Answer, Marked, Script
from qbank.questions.fields import fields_of


def with_remarks(results: Results, decisions: Sequence[Decision], table: InputTable) -> Results:
    """Where the table and the desk differ the table counts, with a note."""
    if not decisions:
        return results
    scan, ids = table.column(SCAN), table.columns(*ID_HEADINGS)
    scanned = {row.cell(scan): next(filter(None, map(row.cell, ids)), "") for row in table.rows if row.cell(scan)}
    named = bool(results.record.papers[0].student)
    changes: dict[tuple[str, str], dict[str, Change]] = defaultdict(dict)
    for change in (change for _, decision in in_force(decisions) for change in decision.changes):
        who = "" if named else plain_id(scanned.get(change.script, change.student))
        changes[change.version, who][change.column] = change

    scripts, notes = [], list[str]()
    for script in results.scripts:
        if own := changes.pop((script.paper.version, "" if named else plain_id(script.student.id)), None):
            script = replace(script, marked=tuple(_remarked(marked, own) for marked in script.marked))
            notes += _differences(script, own)
        scripts.append(script)
    for own in changes.values():
        if lost := next((each for each in own.values() if each.remark and each.text != ABSENT), None):
            notes.append(f"student {lost.student} was marked at the desk, but has no answers in the table.")
    return dataclasses.replace(results, scripts=scripts, notes=[*notes, *results.notes])


def _agrees(change: Change, marked: Marked, answer: Answer) -> bool:
    try:
        return read_cell(change.text, marked.question, answer.field).values == answer.cell.values
    except QbankError:
        return False


def _remarked(marked: Marked, changes: Mapping[str, Change]) -> Marked:
    question, answers = marked.question, []
    for answer in marked.answers:
        change = changes.get(answer.field.id)
        if change and change.is_overtaken_by(answer.cell.typed):
            change = None
        if change and (remark := change.remark) and remark.question == question.fingerprint:
            slips = tuple(slip for slip in question.slips if slip.mistake == remark.slip)
            remark = remark.on(question) if _agrees(change, marked, answer) else replace(remark, steps=(), missed=())
            answer = replace(answer, slips=slips, remark=remark)
        answers.append(answer)
    return replace(marked, answers=tuple(answers))


def _differences(script: Script, changes: Mapping[str, Change]) -> Iterator[str]:
    def note(change: Change, typed: str) -> str:
        is_left_out = change.is_overtaken_by(typed) and change.remark and change.remark.comment
        return (
            f"student {script.student.id}, column {change.column}: the table's '{typed[:40] or BLANK[-1]}' counts, "
            f"though '{change.text[:40]}' was given at the desk.{' Its comment is left out.' * bool(is_left_out)}"
        )

    for marked in script.marked:
        for answer in marked.answers:
            if (change := changes.get(answer.field.id)) and not _agrees(change, marked, answer):
                yield note(change, answer.cell.typed)
    for number in script.unchosen:  # an emptied cell of an optional question is no fault, so only this would tell
        for field in fields_of(script.paper.questions[number - 1], number):
            if (change := changes.get(field.id)) and change.text not in BLANK:
                yield note(change, "")
            elif change and change.remark and change.remark.comment:
                yield f"student {script.student.id} did not choose question {number}, so its comment is left out."
