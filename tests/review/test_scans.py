"""Doubtful cells, and pages that could not be placed."""

import io
from decimal import Decimal

import numpy as np
import pytest
from own_parts import exam_file, perfect
from PIL import Image, ImageDraw, ImageFilter
from review.desks import Tab, scribbled, without_codes
from scanning.cameras import photographed, scanned, shrunken
from scanning.pen import SCALE, Pen, printed
from scanning.piles import Sitting
from support import refusal

import qbank
from qbank.exams.answer_sheets import read_sheets
from qbank.marking import decisions
from qbank.scanning.deciding import UNEXPECTED


def test_a_doubt_shows_its_crop_and_reading_and_nothing_of_the_key(sheets):
    pen, key = sheets.pen("0041", leave=("3", "7a", "7b")), sheets.key("0041", "7a")
    pen.choose("3", "B", grey=220)
    pen.number("7a", Decimal("73.25"))
    done = sheets.scan(sheets.save("a.jpg", pen), sheets.save("b.jpg", sheets.pen("0041", 2)))
    assert UNEXPECTED in [review.reason for review in done.reviews]
    tab = Tab(sheets.folder)
    assert (tab.column, tab.view.select_one("#text")["value"]) == ("3", "B")
    crop, page = (Image.open(io.BytesIO(data)) for data in tab.pictures())
    assert crop.height < 100 and page.size == (840, 1188)
    assert "not one letter" in tab.submit(text="Q").fault
    tab.save(text="Wrong")
    assert sheets.row("0041")["3"] == "wrong"
    tab.undo().save()
    assert tab.column == "7a" and f"{abs(key)}" not in tab.text and "known mistake" not in tab.sent
    assert "math" not in tab.sent
    tab.save(text="73.26")
    assert [sheets.row("0041")[column] for column in ("3", "7a")] == ["B", "73.26"]

    assert [review.column for review in sheets.scan().reviews] == ["10", "11"]
    assert tab.go("").undo().column == "7a" and sheets.row("0041")["7a"] == "?"
    assert Decimal(tab.view.select_one("#text")["value"]) == Decimal("73.25") and len(tab.pictures()) == 2
    assert sheets.row("0041")["3"] == "B"


CAMERAS = {
    "upside down": lambda sheet, rng: scanned(sheet, rng, 150, turn=180),
    "shrunken and sideways": lambda sheet, rng: scanned(shrunken(sheet, 0.93), rng, 150, turn=90),
    "a photo": lambda sheet, rng: photographed(sheet, rng, curl=1, shadow=0.3, blur=0.6, size=(1500, 2000)),
}


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_page_with_no_codes_is_assigned_and_then_read(sheets, camera):
    path = sheets.save("a.jpg", CAMERAS[camera](without_codes(sheets.pen("0042")), np.random.default_rng(2)))
    sheets.scan(path)
    before, tab = sheets.rows(), Tab(sheets.folder)
    if "Pages to place" not in tab.text:
        tab.open("other page")
    assert "has 2 sheets" in tab.submit(student="42", sheet="3").fault
    tab.save(student="42", sheet="1")
    row = sheets.row("0042")
    assert [row[column] for column in "123456"] == [sheets.key("0042", column) for column in "123456"]
    numbers = [column for column in ("7a", "7b", "8a", "8b") if row[column] != "?"]
    assert numbers[2:] and all(Decimal(row[column]) == sheets.key("0042", column) for column in numbers)
    assert sheets.row("0041")["1"] == ""
    assert sheets.scan(path).known == 1 and sheets.row("0042") == row
    assert not tab.go("").undo().fault and sheets.rows() == before


def test_a_page_whose_boxes_cannot_be_found_is_read_by_eye(sheets):
    blurred = sheets.pen("0041").sheet().filter(ImageFilter.GaussianBlur(14))
    assert sheets.scan(sheets.save("a.jpg", blurred)).faults[0].kind == "unreadable"
    tab = Tab(sheets.folder).save(student="0041", sheet="1")
    assert tab.column == "1" and "by eye" in tab.text and tab.pictures()[0].startswith(b"\xff\xd8")
    assert {sheets.row("0041")[column] for column in sheets.fields("0041")} == {"?"}


def test_a_page_is_set_aside_or_kept_as_extra_working(sheets):
    (damaged := sheets.folder.parent / "damaged.pdf").write_bytes(b"%PDF-")
    note = Image.new("L", (1240, 1754), 255)
    note.paste(0, (200, 300, 900, 304))
    second = sheets.save("b.jpg", scribbled(sheets.pen("0041", 2), "11"))
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), second, damaged, sheets.save("note.jpg", note))
    assert sheets.row("0043")["1"] == "?"
    tab = Tab(sheets.folder).save()
    assert sheets.row("0043")["1"] == "" and tab.left == 2
    tab.open("other page").save(student="0041", sheet="working").open("Question 11")
    assert "Extra working" in tab.text and Image.open(io.BytesIO(tab.pictures()[-1])).size == note.size


def test_an_id_joins_two_sheets_and_undoing_it_parts_them(sets):
    files = []
    for place, (number, id) in enumerate([(1, "2730"), (1, "3052"), (2, "")]):
        pen = sets.pen("1", number)
        pen.id(id)
        files.append(sets.save(f"{place}.jpg", pen))
    sets.scan(*files)
    before, tab = sets.rows(), Tab(sets.folder)
    assert tab.column == "student"
    tab.save(text="3052")
    assert [row["student"] for row in sets.rows()].count("3052") == 1 and len(sets.rows()) == len(before) - 1
    assert tab.undo().column == "student" and sorted(map(str, sets.rows())) == sorted(map(str, before))

    tab.save(text="3052").open("Question 11").find("3052").save(text="1", comment="Kept")
    sets.type("3052", {"student": "3053"})
    assert "Kept" in tab.go("").open("Question 11").find("3053").text


def test_an_answer_taken_for_missing_comes_back_when_its_page_is_found(sheets):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")))
    tab = Tab(sheets.folder)
    while tab.left:
        tab.save(text="blank")
    sheets.scan(sheets.save("b.jpg", scribbled(sheets.pen("0041", 2), "11")))
    assert sheets.row("0041")["11"] == "?" and "'?' awaits review" in refusal("grade", sheets.folder)
    assert "put back" not in tab.go("overview").text
    assert "saved as blank before its page was scanned" in tab.go("").open("Question 11").text
    assert "ward steps" in tab.submit().fault and tab.left - 1 == tab.save(text="1").left
    sheets.scan()
    assert sheets.row("0041")["11"] == "1"


def test_what_was_said_of_a_missing_answer_is_not_said_of_the_one_that_is_found(sheets):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")))
    Tab(sheets.folder).open("Question 11").find("0041").save(text="blank", comment="Never handed in")
    sheets.scan(sheets.save("b.jpg", scribbled(sheets.pen("0041", 2), "11")))
    assert not Tab(sheets.folder).open("Question 11").find("0041").view.select_one("#comment").text
    sheets.type("0041", {column: "blank" for column, text in sheets.row("0041").items() if text == "?"} | {"11": "1"})
    note = qbank.grade(sheets.folder, feedback=False).results.notes[0]
    assert "the table's '1' counts" in note and "comment is left out" in note
    assert "Never handed in" not in (sheets.folder / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("one_bit", [False, True])
def test_working_on_a_reprint_is_not_taken_for_the_empty_frame_that_was_scanned_first(sheets, one_bit):
    def unused(name, seed):
        sheet = scanned(sheets.pen("0041", 2).sheet(), np.random.default_rng(seed), 150)
        return sheets.save(name, sheet.convert("L").point(lambda grey: 255 * (grey > 170), "1") if one_bit else sheet)

    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), unused("b.png", 1))
    Tab(sheets.folder).open("Question 11").find("0041").save(text="blank", comment="Never handed in")
    sheets.scan(unused("c.png", 2))
    assert sheets.row("0041")["11"] == "blank"
    sheets.scan(sheets.save("d.jpg", scribbled(sheets.pen("0041", 2), "11")))
    tab = Tab(sheets.folder).open("Question 11").find("0041")
    assert sheets.row("0041")["11"] == "?" and "saved as blank before" in tab.text and "looks empty" not in tab.text
    assert not tab.view.select_one("#text")["value"] and not tab.view.select_one("#comment").text


@pytest.mark.parametrize("first", ["empty", "missing"])
@pytest.mark.parametrize("at_the_desk", [False, True])
def test_a_zero_for_no_working_is_reviewed_when_the_working_turns_up(sheets, first, at_the_desk):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")))
    if first == "empty":
        sheets.scan(sheets.save("b.jpg", sheets.pen("0041", 2)))
    if at_the_desk:
        question_11(sheets).save(text="0", comment="Nothing written")
    else:
        sheets.type("0041", {"11": "0,0"})
    sheets.scan(sheets.save("c.png", sheets.pen("0041", 2)))
    assert sheets.row("0041")["11"] != "?"
    done = sheets.scan(sheets.save("d.jpg", scribbled(sheets.pen("0041", 2), "11")))
    (review,) = (each for each in done.reviews if each.column == "11")
    assert "given no marks before" in review.reason and sheets.row("0041")["11"] == "?"
    tab = question_11(sheets)
    assert ("saved as 0 before" in tab.text) == at_the_desk and not tab.view.select_one("#comment").text
    assert not tab.view.select_one("#text")["value"] and "put back" not in Tab(sheets.folder).go("overview").text
    tab.save(text="0")
    sheets.scan(sheets.save("e.png", scribbled(sheets.pen("0041", 2), "11")))
    assert sheets.row("0041")["11"] == "0"


@pytest.mark.parametrize(("mark", "kept"), [("0", True), ("1", False)])
def test_what_was_said_of_an_empty_frame_goes_only_with_its_zero(sheets, mark, kept):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), sheets.save("b.jpg", sheets.pen("0041", 2)))
    question_11(sheets).save(text="0", comment="Nothing written")
    sheets.type("0041", {column: "blank" for column, text in sheets.row("0041").items() if text == "?"} | {"11": mark})
    qbank.grade(sheets.folder, feedback=False)
    assert ("Nothing written" in (sheets.folder / "report.html").read_text(encoding="utf-8")) == kept
    assert bool(question_11(sheets).view.select_one("#comment").text) == kept


def test_a_zero_that_was_given_in_hand_or_typed_as_a_number_outlasts_a_scan(sheets):
    question_11(sheets).save(text="0", comment="Wrong method")
    sheets.scan(sheets.save("b.jpg", scribbled(sheets.pen("0041", 2), "11")))
    sheets.type("0041", {"7a": "0"})
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")))
    assert (sheets.row("0041")["7a"], sheets.row("0041")["11"]) == ("0", "0")
    assert question_11(sheets).view.select_one("#comment").text == "Wrong method"


def question_11(sheets):
    return Tab(sheets.folder).open("Question 11").find("0041")


def blank_on_an_unused_sheet(sheets):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), sheets.save("b.jpg", sheets.pen("0041", 2)))
    question_11(sheets).save(text="blank", comment="Never handed in")
    return scribbled(sheets.pen("0041", 2), "11")


def test_a_mark_typed_over_a_blank_is_not_offered_with_the_blank_s_comment(sheets):
    sheets.scan(sheets.save("c.jpg", blank_on_an_unused_sheet(sheets)))
    sheets.type("0041", {"11": "1"})
    view = question_11(sheets).view
    assert view.select_one("#text")["value"] == "1" and not view.select_one("#comment").text


def test_a_mark_for_a_reprint_is_put_back_with_its_comment(sheets):
    sheets.scan(sheets.save("c.jpg", blank_on_an_unused_sheet(sheets)))
    old = sheets.rows()
    tab = question_11(sheets).save(text="1", comment="Good start")
    sheets.write(old)
    assert question_11(sheets).view.select_one("#comment").text == "Good start"
    tab.go("overview").save("restore")
    assert sheets.row("0041")["11"] == "1"


def test_undoing_the_mark_for_a_reprint_does_not_offer_to_put_the_blank_back(sheets):
    sheets.scan(sheets.save("c.jpg", blank_on_an_unused_sheet(sheets)))
    tab = question_11(sheets).save(text="1")
    sheets.scan()
    tab.go("").undo()
    assert "saved as blank before" in question_11(sheets).text and "put back" not in tab.go("overview").text


@pytest.mark.parametrize("unreadable_first", [False, True])
@pytest.mark.parametrize("used", [False, True])
def test_an_unreadable_page_waits_until_a_later_scan_of_its_sheet_has_writing(sheets, used, unreadable_first):
    whole = sheets.pen("0041").sheet()
    cut = sheets.save("cut.jpg", whole.crop((0, 0, whole.width, int(0.8 * whole.height))))
    other = sheets.save("other.jpg", sheets.pen("0041", leave=() if used else sheets.fields("0041")))
    done = sheets.scan(*([cut, other] if unreadable_first else [other, cut]))
    assert [review for review in done.reviews if review.column == "1"] == []
    assert ("Pages to place" in Tab(sheets.folder).text) != (used and unreadable_first)


@pytest.mark.parametrize("typed", [{}, {"3": "blank"}])
@pytest.mark.parametrize("answered", [False, True])
def test_covered_boxes_on_a_reprint_are_not_taken_for_the_blank_on_the_first_copy(sheets, typed, answered):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041", leave=["3"])))
    sheets.type("0041", typed)
    sheets.scan(sheets.save("b.jpg", covered(sheets.pen("0041", leave=() if answered else ["3"]))))
    assert sheets.row("0041")["3"] == "?"


def covered(pen):
    """With two of question 3's spare bubbles hidden."""
    sheet = pen.sheet()
    for box in pen.boxes("3", True)[-2:]:
        left, top, width, height = box.mm
        ImageDraw.Draw(sheet).rectangle(
            [SCALE * x for x in (left - 1, top - 1, left + width + 1, top + height + 1)], 255
        )
    return scanned(sheet, np.random.default_rng(3), 150)


def test_covered_boxes_on_an_unused_copy_are_no_better_scan_of_an_unreadable_page(sheets):
    whole = sheets.pen("0041").sheet()
    sheets.scan(sheets.save("cut.jpg", whole.crop((0, 0, whole.width, int(0.8 * whole.height)))))
    sheets.scan(sheets.save("unused.jpg", covered(sheets.pen("0041", leave=sheets.fields("0041")))))
    assert "Pages to place" in Tab(sheets.folder).text


def test_a_blank_does_not_outlast_an_id_that_joins_covered_boxes_to_it(sets):
    nameless, another, second = sets.pen("1", 1), sets.pen("1", 1), sets.pen("1", 2)
    another.id("3052")
    second.id("2730")
    sets.scan(sets.save("a.jpg", covered(nameless)))
    sets.scan(sets.save("b.jpg", another), sets.save("c.jpg", second))
    sets.type("2730", {"3": "blank"})
    Tab(sets.folder).save(text="2730")
    assert sets.row("2730")["3"] == "?"


@pytest.mark.parametrize("turn", [0, 180])
def test_a_placed_sheet_of_frames_alone_is_shown_whole_since_it_fits_either_way_up(sheets, turn):
    sheet = without_codes(blank_on_an_unused_sheet(sheets))
    sheets.scan(sheets.save("c.jpg", scanned(sheet, np.random.default_rng(1), 150, turn=turn)))
    tab = Tab(sheets.folder)
    if "Pages to place" not in tab.text:
        tab.open("other page")
    tab.save(student="0041", sheet="2")
    assert sheets.row("0041")["11"] == "?"
    for number in (10, 11):
        tab.go("").open(f"Question {number}").find("0041")
        width, height = Image.open(io.BytesIO(tab.pictures()[-1])).size
        assert "looks empty" not in tab.text and height > width


def test_a_blank_that_was_saved_with_the_reprint_in_view_is_put_back(sheets):
    sheets.scan(sheets.save("c.jpg", blank_on_an_unused_sheet(sheets)))
    old = sheets.rows()
    tab = question_11(sheets).save(text="blank", comment="Only a doodle")
    sheets.write(old)
    tab.go("overview").save("restore")
    sheets.type("0041", {"11": "Blank"})
    assert question_11(sheets).view.select_one("#comment").text == "Only a doodle"


def test_a_mark_that_was_given_before_the_reprint_is_not_offered_to_be_put_back(sheets):
    reprint = blank_on_an_unused_sheet(sheets)
    tab = question_11(sheets).save(text="0", comment="Nothing written")
    sheets.type("0041", {"11": "blank"})
    sheets.scan(sheets.save("c.jpg", reprint))
    assert "put back" not in tab.go("overview").text and not question_11(sheets).view.select_one("#comment").text


@pytest.mark.parametrize("typed", [{}, {"1": "absent"}])
def test_a_reprint_that_is_read_by_eye_is_reviewed_though_an_unused_copy_was_read(sheets, typed):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041", leave=sheets.fields("0041"))))
    sheets.type("0041", typed)
    sheets.scan(sheets.save("b.jpg", sheets.pen("0041").sheet().filter(ImageFilter.GaussianBlur(14))))
    Tab(sheets.folder).save(student="0041", sheet="1")
    assert {sheets.row("0041")[column] for column in sheets.fields("0041")} == {"?"}


def test_grading_names_an_unreadable_reprint_until_it_is_placed(sheets):
    def notes():
        return [
            note
            for note in qbank.grade(sheets.folder, feedback=False).results.notes
            if "be read from" in note or "unreadable" in note
        ]

    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), sheets.save("b.jpg", sheets.pen("0041", 2)))
    sheets.scan(sheets.save("c.jpg", without_codes(sheets.pen("0041"), (0, 1))))
    sheets.type("0041", {column: "blank" for column, cell in sheets.row("0041").items() if cell == "?"})
    (note,) = notes()
    assert "c.jpg, page 1. In qbank review" in note
    Tab(sheets.folder).save(student="0041", sheet="1")
    sheets.type("0041", {column: "blank" for column, cell in sheets.row("0041").items() if cell == "?"})
    assert not notes()
    for number in range(5):
        (junk := sheets.folder.parent / f"{number}.pdf").write_bytes(b"%PDF-1.4 junk")
        sheets.scan(junk)
    for row in sheets.rows():
        if row["1"] == "?":
            sheets.type(row["student"], {"1": "absent"})
    (note,) = notes()
    assert "2.pdf; 2 more." in note
    (sheets.folder / "answer-sheets.json").unlink()  # as a build without sheets does, after which no desk has them
    assert not notes()
    (sheets.folder / "scanned/scans.json").write_bytes(b"{")
    (note,) = notes()
    assert "scans.json is damaged" in note


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("mark", ["?", "1"])
def test_a_blank_for_a_missing_sheet_does_not_outlast_an_id_that_joins_that_sheet_to_it(sets, mark, order):
    first, second = sets.pen("1", 1), scribbled(sets.pen("1", 2), "11")
    first.id("2730")
    second.id("3052")
    for path in [sets.save("a.jpg", first), sets.save("b.jpg", second)][::order]:
        sets.scan(path)
    sets.type("2730", {"11": "blank"})
    sets.type("3052", {"11": mark, "student": "2730"})
    sets.scan()
    assert [row["11"] for row in sets.rows() if row["student"] == "2730"] == [mark]


def test_a_page_cannot_be_given_to_another_student_than_its_code_names(sheets):
    sheets.scan(sheets.save("a.jpg", without_codes(sheets.pen("0041"), (0, 1))))
    assert "sheet 1 of paper 0041" in Tab(sheets.folder).submit(student="0042", sheet="1").fault


def test_select_all_and_true_or_false_are_settled_and_a_written_part_is_marked(tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n0041,Zoë Ash\n", encoding="utf-8")
    build = qbank.exam(
        exam_file(tmp_path, "answer_sheets = true"), output=tmp_path / "out", roster=tmp_path / "roster.csv"
    )
    sitting, key = Sitting(build.folder, build.record), perfect(build.record.papers[0])
    pen = Pen(printed(build.folder / "answer-sheets.pdf", 0), read_sheets(build.folder).pages[0])
    pen.choose("1", "A")
    pen.choose("1", "C", "ring")
    for box in (box for box in pen.boxes("3") if box.entry == 0):
        pen.mark(box, "fill")
    sitting.scan(sitting.save("page.jpg", scribbled(pen, "4d")))
    tab = Tab(build.folder)
    assert tab.view.select_one("#text")["value"] == "AC" and "Any of A, B" in tab.text
    assert "T or F for each of 4" in tab.save(text=key["1"].lower()).text and "not T or F" in tab.submit(text="T").fault
    assert tab.save(text=key["3"]).column == "4d" and tab.pictures()[0].startswith(b"\xff\xd8")
    tab.save(text="1.5")
    (script,) = qbank.grade(build.folder, feedback=False).results.scripts
    assert [marked.score for marked in script.marked] == [2, 0, script.marked[2].out_of, 1.5]


def test_an_empty_frame_on_a_placed_page_is_not_offered_as_blank(sets):
    first, second = sets.pen("1", 1), sets.pen("1", 2)
    first.id("2730")
    second.id("2730")
    sheet = scanned(without_codes(second, (1, 2, 3)), np.random.default_rng(1), 150)
    sets.scan(sets.save("a.jpg", first), sets.save("b.jpg", sheet))
    tab = Tab(sets.folder).save(version="1", sheet="2")
    assert "by eye" not in tab.session.desk.files.decisions[-1].label
    assert not tab.open("Question 11").find("2730").view.select_one("#text")["value"]


@pytest.mark.parametrize("counted", [True, False])
def test_a_blank_is_put_back_after_its_empty_frame_is_scanned_again(sheets, counted):
    sheets.scan(sheets.save("a.jpg", sheets.pen("0041")), sheets.save("b.jpg", sheets.pen("0041", 2)))
    old = sheets.rows()
    question_11(sheets).save(text="blank", comment="See me")
    if not counted:
        journal = sheets.folder / decisions.FILE_NAME
        journal.write_bytes(journal.read_bytes().replace(b',"signs":0', b""))
        assert b"signs" not in journal.read_bytes()
    sheets.scan(sheets.save("c.png", sheets.pen("0041", 2)))
    sheets.write(old)
    Tab(sheets.folder).go("overview").save("restore")
    assert sheets.row("0041")["11"] == "blank" and question_11(sheets).view.select_one("#comment").text == "See me"
