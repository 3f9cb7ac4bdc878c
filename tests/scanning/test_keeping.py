"""Batches, gaps and repeats; and that nothing a person did is lost."""

import json
import shutil

import pytest
from review.desks import scribbled
from scanning.piles import Sitting, built
from support import refusal

import qbank
from qbank.build.folder import Destination


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_scanning_a_file_again_changes_nothing(short):
    path = short.save("a.jpg", short.pen("0041"))
    short.scan(path)
    before = files_of(short.folder)
    done = short.scan(path, shutil.copy(path, path.with_name("copy.jpg")))
    assert (done.known, done.faults) == (1, []) and files_of(short.folder) == before


def test_a_missing_page_is_never_blank(long):
    (fault,) = long.scan(long.save("second.jpg", long.pen("0041", 2))).faults
    assert fault.kind == "missing" and "Sheet 1 of 2 of student 0041" in fault.message
    assert long.row("0041")["1"] == "?" and "row 2, column 1: '?'" in refusal("grade", long.folder)
    long.type("0041", {"2": "wrong"})
    assert not long.scan(long.save("first.jpg", long.pen("0041", 1))).faults
    assert (long.row("0041")["1"], long.row("0041")["2"]) == (long.key("0041", "1"), "wrong")


@pytest.mark.parametrize("typed", ["blank", "-", ""])
def test_a_blank_that_was_typed_for_a_missing_sheet_is_reviewed_if_the_sheet_has_an_answer(long, typed):
    long.scan(long.save("second.jpg", long.pen("0041", 2)))
    long.type("0041", {"1": typed, "2": "wrong", "3": "blank", "10": "blank", "11": "blank"})
    long.scan()
    for files in ([long.save("first.jpg", long.pen("0041", 1, leave=["3"]))], []):
        (review,) = long.scan(*files).reviews
        assert (review.column, review.proposed) == ("1", long.key("0041", "1")) and "given as blank" in review.reason
    assert [long.row("0041")[column] for column in ("1", "2", "3", "11")] == ["?", "wrong", "blank", "blank"]
    assert "column 1: '?'" in refusal("grade", long.folder)
    long.type("0041", {"1": "blank"})
    assert not long.scan(long.save("again.jpg", long.pen("0041", 1, leave=["3"], seed=3))).reviews


def test_an_absence_is_reviewed_for_a_sheet_with_answers_and_not_for_an_empty_one(short):
    short.scan()
    for student in ("0041", "0042"):
        short.type(student, {"1": "absent"})
    empty = short.pen("0042", leave=short.fields("0042"))
    done = short.scan(short.save("a.jpg", short.pen("0041")), short.save("b.jpg", empty))
    assert [(review.student, "given as absent" in review.reason) for review in done.reviews] == [("0041", True)]
    assert "(student 0042): nothing is written" in done.faults[0].message and short.row("0042")["1"] == "absent"
    short.type("0041", {"1": "absent"})
    assert "it says 'absent', but the row has answers" in refusal("grade", short.folder)


@pytest.mark.parametrize("typed", ["blank", "absent"])
def test_an_unused_sheet_does_not_hide_the_one_that_was_written_on(short, typed):
    short.scan(short.save("unused.jpg", short.pen("0041", leave=short.fields("0041"))))
    short.type("0041", {"1": typed})
    short.scan(short.save("reprint.jpg", short.pen("0041")))
    assert short.row("0041")["1"] == "?" and "awaits review" in refusal("grade", short.folder)


def test_a_doubt_about_a_blank_ends_once_it_is_settled(long):
    long.scan(long.save("second.jpg", long.pen("0041", 2)))
    long.type("0041", {"1": "blank"})
    long.scan(long.save("first.jpg", long.pen("0041", 1)))
    for typed in ("blank", "?"):
        long.type("0041", {"1": typed})
        long.scan()
    assert long.row("0041")["1"] == long.key("0041", "1")


def test_an_absence_is_reviewed_for_writing_on_a_later_sheet(long):
    long.scan(long.save("first.jpg", long.pen("0041", leave=long.fields("0041"))))
    long.type("0041", {"1": "absent"})
    long.scan(long.save("second.jpg", scribbled(long.pen("0041", 2), "11")))
    assert long.row("0041")["1"] == "?"


def test_two_scans_that_disagree_go_to_review_unless_a_person_has_spoken(short):
    short.scan(short.save("a.jpg", short.pen("0041")))
    short.type("0041", {"2": "blank", "3": ""})
    other = short.pen("0041", leave=("1", "2", "3"))
    for column in "123":
        other.choose(column, short.wrong("0041", column)[0])
    done = short.scan(short.save("b.jpg", other))
    assert [(fault.kind, "a.jpg, page 1 and" in fault.message) for fault in done.faults] == [("repeated", True)]
    assert [(review.column, len(review.crops)) for review in done.reviews] == [("1", 2)]
    assert [short.row("0041")[column] for column in "1234"] == ["?", "blank", "", short.key("0041", "4")]


@pytest.mark.parametrize(("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16")])
def test_a_table_that_a_spreadsheet_saved_keeps_all_that_was_typed(short, delimiter, encoding):
    short.scan(short.save("a.jpg", short.pen("0041")))
    rows = [{heading: text.replace(".", ",") for heading, text in row.items()} for row in reversed(short.rows())]
    rows = [row | {"student": row["student"].lstrip("0"), "remarks": "très bien"} for row in rows]
    rows[1]["8a"] = "-0,5"
    short.write(rows, delimiter, encoding)
    short.scan(short.save("b.jpg", short.pen("0042")), short.save("c.jpg", short.pen("0041", leave=("7b",))))
    assert short.rows()[0] == rows[0] and short.rows()[2] == rows[2] | {"7b": "?"}
    assert (short.row("42")["8a"], short.row("42")["1"]) == ("-0,5", short.key("0042", "1"))


@pytest.mark.parametrize("lose", [lambda path, old: path.write_bytes(old), lambda path, old: path.unlink()])
def test_a_table_that_is_deleted_or_saved_over_by_an_old_copy_is_filled_again(short, lose):
    old = (short.folder / "responses.csv").read_bytes()
    short.scan(short.save("a.jpg", short.pen("0041")))
    lose(short.folder / "responses.csv", old)
    short.scan()
    assert short.percents() == {"0041": 100}


def test_a_table_that_is_open_is_left_alone(short):
    (short.folder / ".~lock.responses.csv#").touch()
    before = files_of(short.folder)
    assert "open in a spreadsheet" in refusal("scan", short.folder, short.save("a.jpg", short.pen("0041")))
    assert files_of(short.folder) == before


@pytest.mark.parametrize("moves", range(7))
def test_a_scan_that_is_stopped_at_any_write_goes_on_to_the_same_end(short, monkeypatch, moves):
    short.scan(short.save("a.jpg", short.pen("0041")))
    short.type("0041", {"2": "wrong"})
    second, move_in, left = short.save("b.jpg", short.pen("0041", leave=("1",))), Destination.move_in, [None] * moves

    def stopping(self, names):
        left.pop()
        return move_in(self, names)

    with monkeypatch.context() as patch, pytest.raises(IndexError):
        patch.setattr(Destination, "move_in", stopping)
        short.scan(second)
    assert [review.column for review in short.scan(second).reviews] == ["1"]
    assert json.loads((short.folder / "scanned/scans.json").read_text())["rows"]["0041"]["settled"] == ["2"]


def test_a_sheet_of_another_exam_is_reported(short, tmp_path):
    (tmp_path / "other.toml").write_text('title = "Other"\nseed = 1\nsection = [{ family = "neuron" }]')
    other = qbank.exam(tmp_path / "other.toml", output=tmp_path / "other", answer_sheets=True, format="pdf")
    message = refusal("scan", short.folder, other.folder / "answer-sheets.pdf")
    assert "Foreign: " in message and "answer-sheets.pdf, page 1: it is a sheet of another exam" in message


def test_a_rebuild_keeps_the_scans_and_new_papers_outdate_the_old_sheets(short, tmp_path):
    old = short.save("old.jpg", short.pen("0041"))
    short.scan(old)
    short.type("0041", {"2": "wrong"})
    rows = short.rows()
    built(tmp_path)
    assert short.scan(old).known == 1 and short.rows() == rows

    new = Sitting(short.folder, built(tmp_path, seed=6, force=True).record)
    assert (short.folder / "replaced/scanned/scans.json").exists()
    (fault,) = new.scan(old).faults
    assert fault.kind == "stale" and "old.jpg, page 1" in fault.message and new.row("0041")["1"] == "?"
    new.scan(new.save("new.jpg", new.pen("0041")))
    assert new.percents() == {"0041": 100}


@pytest.mark.parametrize(("text", "says"), [('{"format": 2}', "newer qbank"), ('{"format": 1, "scans"', "damaged")])
def test_a_store_that_cannot_be_read_is_refused(short, text, says):
    (short.folder / "scanned").mkdir()
    (short.folder / "scanned/scans.json").write_text(text)
    assert says in refusal("scan", short.folder)


def signed(sets, name, version, number, id):
    pen = sets.pen(version, number)
    pen.id(id)
    return sets.save(name, pen)


def test_students_who_share_a_version_are_told_apart_by_their_ids(sets):
    pages = [("1", 2, "2730"), ("1", 1, "3052"), ("1", 1, "2730"), ("1", 2, "3052")]
    done = sets.scan(*(signed(sets, f"{place}.jpg", *page) for place, page in enumerate(pages)))
    assert not done.faults and {review.column for review in done.reviews} == {"10", "11"}
    for id in ("2730", "3052"):
        sets.type(id, {column: sets.fields("1")[column].marks for column in ("10", "11")})
    assert sets.percents() == {"2730": 100, "3052": 100}


def test_a_sheet_with_no_id_joins_its_script_once_the_id_is_typed(sets):
    pages = [("1", 1, "2730"), ("1", 1, "3052"), ("1", 2, "")]
    done = sets.scan(*(signed(sets, f"{place}.jpg", *page) for place, page in enumerate(pages)))
    assert [fault.kind for fault in done.faults] == ["missing"] * 3
    assert "column student: '?'" in refusal("grade", sets.folder)
    sets.type("?", {"student": "3052", "name": "Bo", "11": "1"})
    assert [fault.kind for fault in sets.scan().faults] == ["missing"]
    (row,) = (row for row in sets.rows() if row["student"] == "3052")
    assert (row["name"], row["1"], row["11"]) == ("Bo", sets.key("1", "1"), "1")


def test_an_id_on_two_versions_goes_to_review(sets):
    done = sets.scan(signed(sets, "a.jpg", "1", 1, "2730"), signed(sets, "b.jpg", "2", 1, "2730"))
    assert [review.proposed for review in done.reviews if review.column == "student"] == ["2730", "2730"]
