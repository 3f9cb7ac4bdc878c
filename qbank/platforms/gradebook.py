"""The grades as tables: our own, and those that Canvas and Moodle import."""

import re
from collections.abc import Callable
from decimal import Decimal

from qbank.marking.results import Results
from qbank.marking.scripts import Script, shown_mark
from qbank.render.spreadsheet import Cell, csv_bytes

# Canvas passes over a column whose title has one of these, and takes a closing (2027) for an assignment's id.
_CANVAS_TOTAL = re.compile(r"\b(current|final) (score|points|grade)", re.IGNORECASE)
_CANVAS_ID = re.compile(r"\((\d+)\)$")


def grades_table(results: Results) -> bytes:
    """A row for each student, present or absent, with the marks for each question and the mistakes made."""
    questions = [f"q{item.label}".replace("–", "-") for item in results.items]
    rows: list[list[Cell]] = [
        ["student", "name", "score", "out_of", "percent", "status", "version", *questions, "mistakes"]
    ]
    for script in results.scripts:
        scores = {marked.item: shown_mark(marked.score) for marked in script.marked}
        mistakes = (answer.slips[0].mistake for marked in script.marked for answer in marked.answers if answer.slips)
        rows.append(
            [
                *(script.student.id, script.student.name, shown_mark(script.score), shown_mark(script.out_of)),
                *(shown_mark(script.percent), "marked", script.paper.version),
                *(scores.get(item, "") for item in results.items),
                " ".join(dict.fromkeys(mistakes)),
            ]
        )
    for student in results.absent:
        rows.append(
            [student.id, student.name, "", shown_mark(results.out_of), "", "absent", "", *[""] * len(questions), ""]
        )
    return csv_bytes(rows)


def _scaled(script: Script, results: Results) -> Decimal:
    """A platform has one total for everyone."""
    same = script.out_of == results.out_of
    return shown_mark(script.score if same else script.percent * results.out_of / 100)


def _canvas(results: Results, assignment: str | None) -> bytes:
    title = assignment or _CANVAS_ID.sub(r"\1", _CANVAS_TOTAL.sub(r"\1-\2", results.record.title))
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title],
        ["Points Possible", "", "", "", "", shown_mark(results.out_of)],
    ]
    for script in results.scripts:
        student, known = script.student, script.student.platform
        # ID is Canvas's own number. Any other id there could give the mark to someone else.
        sis_id = known.get("sis_user_id", "" if student.id in known.values() else student.id)
        login = known.get("sis_login_id") or known.get("username") or known.get("email", "")
        rows.append(
            [
                student.name,
                known.get("canvas_id", ""),
                sis_id,
                login,
                known.get("section", ""),
                _scaled(script, results),
            ]
        )
    return csv_bytes(rows)


def _moodle(results: Results, assignment: str | None) -> bytes:
    rows: list[list[Cell]] = [["ID number", "Email address", "Username", "Name", assignment or results.record.title]]
    for script in results.scripts:
        student, known = script.student, script.student.platform
        email = known.get("email", student.id if "@" in student.id else "")
        rows.append([student.id, email, known.get("username", ""), student.name, _scaled(script, results)])
    return csv_bytes(rows)


# Neither has a row for an absent student, so an import leaves their grade as it is.
IMPORTS: dict[str, Callable[[Results, str | None], bytes]] = {"canvas": _canvas, "moodle": _moodle}
