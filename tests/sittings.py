"""Exams that have been sat, for the marking tests."""

import csv

from msgspec.structs import replace
from support import run

from qbank.exams.dealing import draw_exam
from qbank.exams.exam_file import read_exam
from qbank.exams.record import Paper, Record, Student, encode_record
from qbank.exams.streams import stream
from qbank.families._given import given_problem
from qbank.marking.carried import credits
from qbank.questions.fields import fields_of
from qbank.questions.spec import Spec

CLASS = (Student("0041", "Zoë Müller"), Student("0042", "Seán O'Neill"), Student("0043", "José Peña"))


def posed(activation="sigmoid", answer="number", W=((0.5, -0.2),), b=(0.1,), points=2):
    """By default z = 2 × 0.5 + 1 × (-0.2) + 0.1 = 0.9 and a = 0.711. The bias per input gives 1 and 0.731."""
    family, problem = given_problem({"x": [2, 1], "layers": [{"W": W, "b": b, "activation": activation}]})
    return replace(family.pose(problem, Spec(answer=answer), stream(1)), points=points)


def small_exam(folder, students=CLASS, title="Quiz"):
    """The same paper for all, out of 8: a choice for 2, z and a for 2, and a written question for 4."""
    questions = (posed(answer="choice"), posed(), posed(answer="written", points=4))
    papers = tuple(
        Paper(student.id if student else str(number), student, questions) for number, student in enumerate(students, 1)
    )
    return saved(folder, Record(title=title, seed=1, papers=papers))


def drawn_exam(folder, sections, takers):
    (folder / "exam.toml").write_text(sections, encoding="utf-8")
    return saved(folder, draw_exam(read_exam(folder / "exam.toml"), 7, takers))


def saved(folder, record):
    (folder / "record.json").write_bytes(encode_record(record))
    return record


def cells(number, question, mistake=None):
    """The columns of a student who is right, or who makes this mistake."""
    if question.kind == "written":
        return {str(number): str(question.points)}
    if question.options:
        return {str(number): next(option.label for option in question.options if option.mistake == mistake)}
    values = next((slip.values for slip in question.slips if slip.mistake == mistake), question.answer)
    return dict(zip([field.id for field in fields_of(question, number)], typed_parts(question, values), strict=True))


def carried_forward(question, part, answers, conventions):
    return credits(question, answers, conventions)[part.name] == "carried"


def typed_parts(question, values):
    return [
        part.names[int(values[part.name][0])] if part.names else " ".join(f"{v:f}" for v in values[part.name])
        for part in question.parts
    ]


def write_rows(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list({heading: None for row in rows for heading in row}))
        table.writeheader()
        table.writerows(rows)
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def responses(folder, table):
    """A responses file, from its text or its rows."""
    if not isinstance(table, str):
        return write_rows(folder / "answers.csv", table)
    (folder / "answers.csv").write_text(table, encoding="utf-8")
    return folder / "answers.csv"


def graded(folder, table, *options):
    """The rows of grades.csv, by student."""
    run("grade", folder, responses(folder, table), "--no-feedback", *options)
    return {row["student"]: row for row in read_rows(folder / "grades.csv")}
