"""Exams with answer sheets, and students who sit them."""

import csv

import numpy as np
from scanning.cameras import scanned
from scanning.pen import Pen, printed

import qbank
from qbank.exams.answer_sheets import read_sheets
from qbank.questions.fields import fields_of

EXAM = """title = "Scanned"
seed = 5
answer_sheets = true
section = [
    { family = "neuron", count = 6, answer = "choice" },
    { family = "neuron", count = 2, answer = "number", activation = "sigmoid" },
"""
LONGER = """    { family = "layer", count = 1, answer = "number", difficulty = "easy" },
    { family = "neuron", count = 2, answer = "written" },
"""


def built(home, more="", output="exam", **options):
    (home / "exam.toml").write_text(f"{EXAM}{more}]", encoding="utf-8")
    (home / "roster.csv").write_text("id,name\n0041,Zoë Ash\n0042,Bo Birch\n0043,Cy Cedar\n", encoding="utf-8")
    takers = {} if "versions" in options else {"roster": home / "roster.csv"}
    return qbank.exam(home / "exam.toml", output=home / output, format="pdf", **takers, **options)


class Sitting:
    def __init__(self, folder, record):
        self.folder, self.papers = folder, {paper.version: paper for paper in record.papers}

    def fields(self, version):
        questions = enumerate(self.papers[version].questions, 1)
        return {field.id: field for number, question in questions for field in fields_of(question, number)}

    def key(self, version, column):
        field = self.fields(version)[column]
        return field.options[int(field.key[0])] if field.options else field.key[0]

    def wrong(self, version, column):
        return [option for option in self.fields(version)[column].options if option != self.key(version, column)]

    def pen(self, version, number=1, leave=(), how="fill", **style):
        """Having written the key, but for the columns to leave."""
        pages = enumerate(read_sheets(self.folder).pages)
        place, page = next(each for each in pages if (each[1].version, each[1].page) == (version, number))
        pen = Pen(printed(self.folder / "answer-sheets.pdf", place), page, **style)
        for column, field in self.fields(version).items():
            if column not in leave and pen.boxes(column) and field.options:
                pen.choose(column, self.key(version, column), how)
            for entry, value in enumerate(field.key if column not in leave and field.kind == "numbers" else ()):
                pen.number(column, value, entry)
        return pen

    def save(self, name, sheet, **options):
        image = scanned(sheet.sheet(), np.random.default_rng(1), 150) if isinstance(sheet, Pen) else sheet
        image.save(path := self.folder.parent / name, **options)
        return path

    def scan(self, *files, **options):
        return qbank.scan(self.folder, files, **options)

    def rows(self):
        with (self.folder / "responses.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def row(self, student):
        return next(row for row in self.rows() if row["student"].lstrip("0") == student.lstrip("0"))

    def write(self, rows, delimiter=",", encoding="utf-8"):
        with (self.folder / "responses.csv").open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)

    def type(self, student, cells):
        self.write([row | cells if row["student"] == student else row for row in self.rows()])

    def percents(self):
        scripts = qbank.grade(self.folder, feedback=False).results.scripts
        return {script.student.id: script.percent for script in scripts}
