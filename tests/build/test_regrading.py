"""Grading again keeps the feedback that still holds, and puts the rest where nobody hands it out."""

import os
import shutil

import pytest
from exam_files import exam_file, files_in, roster_file
from sittings import responses, small_exam
from support import pdf_text

import qbank
from qbank.build import reprinting
from qbank.exams.record import read_record

TABLE = "student,1,2a,2b,3\n0041,A,0.9,0.711,4\n0042,,0.9,0.711,2\n0043,A,0.9,0.55,1\n"


@pytest.fixture
def first(tmp_path):
    """Each student's feedback from a first grading."""
    small_exam(tmp_path)
    qbank.grade(tmp_path, responses(tmp_path, TABLE))
    return by_student(tmp_path / "feedback")


def by_student(folder):
    return {name[:4]: data for name, data in files_in(folder).items() if name.endswith(".pdf")}


@pytest.mark.parametrize(
    ("table", "options", "outdated"),
    [
        (TABLE, {}, []),
        (TABLE.replace(",2\n", ",3\n"), {}, ["0042"]),
        (TABLE.replace("0.55", "0.56"), {}, ["0043"]),
        (TABLE.partition("0043")[0], {}, ["0043"]),
        (TABLE, {"drop": 3}, ["0041", "0042", "0043"]),
    ],
    ids=["no change", "a mark", "an answer but not its mark", "a row removed", "a question dropped"],
)
def test_only_the_feedback_that_changes_is_put_away(tmp_path, first, table, options, outdated):
    for moved in (outdated, []):
        grading = qbank.grade(tmp_path, responses(tmp_path, table), feedback=False, **options)
        assert [path.name[:4] for path in grading.outdated] == moved
        assert by_student(tmp_path / "earlier-grades" / "feedback-1") == {id: first[id] for id in outdated}
        assert by_student(tmp_path / "feedback") == {id: first[id] for id in first.keys() - outdated}


def test_new_feedback_replaces_none_that_said_something_else(tmp_path, first):
    for mark in "34":
        qbank.grade(tmp_path, responses(tmp_path, TABLE.replace(",2\n", f",{mark}\n")))
    places = ("earlier-grades/feedback-1", "earlier-grades/feedback-2", "feedback")
    for score, place in zip("456", places, strict=True):
        assert f"Score: {score} / 8" in pdf_text(tmp_path / place / "0042-feedback.pdf")


def printed_again(folder, table=TABLE, **options):
    """Whose feedback a second grading replaces. All of it must be what a first grading would give."""
    for path in (folder / "feedback").glob("*.pdf"):
        os.utime(path, (0, 0))
    grading = qbank.grade(folder, responses(folder, table), **options)
    qbank.grade(folder, responses(folder, table), output=folder / "afresh", **options)
    assert files_in(folder / "feedback") == files_in(folder / "afresh" / "feedback")
    shutil.rmtree(folder / "afresh")
    assert [path.name[:4] for path in grading.feedback] == ["0041", "0042", "0043"]
    return [path.name[:4] for path in grading.feedback if path.stat().st_mtime]


def test_only_the_feedback_that_changes_is_printed_again(tmp_path, first):
    assert printed_again(tmp_path) == []
    assert printed_again(tmp_path, TABLE.replace(",2\n", ",3\n")) == ["0042"]
    assert printed_again(tmp_path, TABLE.replace(",2\n", ",3\n")) == []
    assert printed_again(tmp_path, drop=3) == ["0041", "0042", "0043"]


def test_feedback_that_is_lost_or_is_another_students_is_printed_again(tmp_path, first):
    (tmp_path / "feedback/0041-feedback.pdf").replace(tmp_path / "feedback/0043-feedback.pdf")
    assert printed_again(tmp_path) == ["0041", "0043"]
    (tmp_path / "feedback/.printed").write_bytes(b"\xff")
    assert printed_again(tmp_path) == ["0041", "0042", "0043"]


def test_feedback_follows_a_template_that_is_added_edited_and_dropped(tmp_path, first):
    (tmp_path / "mine/typst").mkdir(parents=True)
    for words in ("Old", "New"):
        (tmp_path / "mine/typst/header.typ.j2").write_text(f"#headed(level: 1)[{words}]\n", encoding="utf-8")
        assert printed_again(tmp_path, templates=tmp_path / "mine") == ["0041", "0042", "0043"]
    assert printed_again(tmp_path) == ["0041", "0042", "0043"]


def test_feedback_is_printed_again_after_an_upgrade(tmp_path, first, monkeypatch):
    (installed := tmp_path / "installed").joinpath("typst").mkdir(parents=True)
    monkeypatch.setattr(reprinting, "PACKAGE", installed)
    monkeypatch.setattr(reprinting, "BUILT_IN", installed)
    printed_again(tmp_path)
    for name in ("typst/header.typ.j2", "engine.py", "messages.po"):
        (installed / name).write_text("mended", encoding="utf-8")
        assert printed_again(tmp_path) == ["0041", "0042", "0043"]


@pytest.mark.parametrize("library", ["typst", "tylax", "math-core"])
def test_feedback_is_printed_again_after_a_library_is_upgraded(tmp_path, first, monkeypatch, library):
    installed = reprinting.version
    monkeypatch.setattr(reprinting, "version", lambda name: "99" if name == library else installed(name))
    assert printed_again(tmp_path) == ["0041", "0042", "0043"]


def test_feedback_that_a_new_font_could_mend_is_printed_again(tmp_path):
    small_exam(tmp_path)
    record = tmp_path / "record.json"
    name = read_record(tmp_path).papers[1].student.name
    record.write_bytes(record.read_bytes().replace(name.encode(), "क्षत्रिय".encode()))
    qbank.grade(tmp_path, responses(tmp_path, TABLE))
    assert printed_again(tmp_path) == ["0042"]


def test_so_is_all_feedback_whose_footer_a_new_font_could_mend(tmp_path):
    (po := tmp_path / "own.po").write_text(
        'msgid "Page %(page)s of %(pages)s"\nmsgstr "पृष्ठ %(page)s / %(pages)s"\n', encoding="utf-8"
    )
    file = exam_file(tmp_path, 'family = "neuron"\nanswer = "choice"')
    roster = roster_file(tmp_path, dict.fromkeys(("0041", "0042", "0043"), "Ash"))
    folder = qbank.exam(file, roster=roster, translations=po, format="json", output=tmp_path / "exam").folder
    table = "student,1\n0041,A\n0042,B\n0043,C\n"
    qbank.grade(folder, responses(folder, table))
    assert printed_again(folder, table) == ["0041", "0042", "0043"]


@pytest.mark.parametrize("stamps", [b"0123456789abcdef0123456789abcdef", b"\xff"])
def test_feedback_of_unknown_marks_is_put_away(tmp_path, first, stamps):
    (tmp_path / "feedback" / ".marks").write_bytes(stamps)
    qbank.grade(tmp_path, responses(tmp_path, TABLE), feedback=False)
    assert not by_student(tmp_path / "feedback")
    assert by_student(tmp_path / "earlier-grades" / "feedback-1") == first
