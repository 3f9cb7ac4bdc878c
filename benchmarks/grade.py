"""Grading: a class of 30 with feedback, and 1,000 students × 20 questions with the report."""

import csv
import random
from pathlib import Path

from timing import Case

from qbank.core.numbers import plain
from qbank.exams.dealing import draw_exam
from qbank.exams.exam_file import read_exam
from qbank.exams.record import FILE_NAME, Record, Student, encode_record
from qbank.marking.columns import answer_columns
from qbank.questions.fields import fields_of
from qbank.questions.question import Question

SECTIONS = (
    ("neuron", "easy", "choice", 4),
    ("activation", "medium", "choice", 3),
    ("concept", "medium", "choice", 3),
    ("neuron", "medium", "number", 4),
    ("layer", "medium", "number", 3),
    ("network", "medium", "number", 3),
)
EXAM = 'title = "Deep Learning: Midterm 2"\n' + "".join(
    f'[[section]]\nfamily = "{family}"\ndifficulty = "{level}"\nanswer = "{answer}"\ncount = {count}\n'
    for family, level, answer, count in SECTIONS
)


def cells(question: Question, right: bool, rng: random.Random) -> list[str]:
    """A wrong number is a known slip two times in three, and otherwise out by 0.25."""
    if question.options:
        return [rng.choice([option.label for option in question.options if (option.mistake is None) == right])]
    values = question.answer
    if not right and question.slips and rng.random() < 2 / 3:
        values = question.slips[int(len(question.slips) * rng.random() ** 3)].values
    elif not right:
        values = {name: tuple((4 * value + 1) / 4 for value in vector) for name, vector in values.items()}
    return [" ".join(map(plain, values[part.name])) for part in question.parts]


def write_responses(record: Record, path: Path) -> None:
    rng = random.Random(1)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, ["student", *answer_columns(record.papers)])
        table.writeheader()
        for paper in record.papers:
            ability, row = rng.betavariate(4, 2), {"student": paper.version}
            for number, question in enumerate(paper.questions, 1):
                answers = cells(question, rng.random() < ability, rng)
                row.update(zip([field.id for field in fields_of(question, number)], answers, strict=True))
            table.writerow(row)


def sat(work: Path, students: int) -> list[str | Path]:
    """The arguments that grade an exam which this many have sat, each on their own paper."""
    folder = work / f"grade-{students}"
    folder.mkdir(exist_ok=True)
    (folder / "exam.toml").write_text(EXAM, encoding="utf-8")
    roster = [Student(f"{number:04}", f"Student {number}") for number in range(1, students + 1)]
    record = draw_exam(read_exam(folder / "exam.toml"), 1, roster)
    (folder / FILE_NAME).write_bytes(encode_record(record))
    write_responses(record, folder / "responses.csv")
    return ["grade", folder, folder / "responses.csv"]


def cases(work: Path) -> list[Case]:
    small, large = sat(work, 30), sat(work, 1000)
    return [
        Case("grade, 30 students × 20 questions", [*small, "--no-feedback"]),
        Case("grade, 30 students × 20 questions, with feedback", small, fresh=small[1] / "feedback"),
        Case("grade, 1,000 students × 20 questions", [*large, "--no-feedback"], target=3),
        Case("grade, 1,000 students × 20 questions, with feedback", large, runs=1, fresh=large[1] / "feedback"),
        Case("grade, the same again, with that feedback in place", large),
    ]
