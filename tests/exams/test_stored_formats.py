"""Files as format 1 wrote them. Every release must open them whole, so never write them again."""

import csv
import json
import shutil

import pytest
from support import ROOT, run

from qbank.exams.record import encode_record, read_record
from qbank.questions.fields import fields_of


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(ROOT / "tests" / "format_1", tmp_path / "stored")


def test_the_record_opens_whole_and_prints(stored):
    assert json.loads(encode_record(read_record(stored))) == json.loads((stored / "record.json").read_bytes())
    run("print", stored)
    assert "Zoë Müller" in (stored / "questions.tex").read_text(encoding="utf-8")


def test_the_record_marks_its_own_key_as_right(stored):
    (paper,) = read_record(stored).papers
    row = {"student": "0041"}
    for number, question in enumerate(paper.questions, 1):
        parts = [(part, question.answer[part.name]) for part in question.parts]
        cells = [part.names[int(values[0])] if part.names else " ".join(map(str, values)) for part, values in parts]
        cells = {"choice": [question.key and question.key.label], "written": [question.points]}.get(
            question.kind, cells
        )
        row.update(zip([field.id for field in fields_of(question, number)], cells, strict=True))
    with (stored / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    run("grade", stored, stored / "answers.csv", "--no-feedback")
    (grades,) = csv.DictReader((stored / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(grades["score"]) == sum(question.points for question in paper.questions)


def test_the_exam_and_question_files_build(stored):
    run("exam", stored / "exam.toml", "--format", "json", "-o", stored / "new")
    old, new = (
        sorted(each.family for each in read_record(folder).papers[0].questions) for folder in (stored, stored / "new")
    )
    assert new == old
    assert len(new) == 11  # the exam's level drops none of the four own questions that it names


def test_the_history_is_read(stored):
    assert "neuron" in run("stats", "--history", stored)
    assert not list(stored.glob("*.damaged"))
