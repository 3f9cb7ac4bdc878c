"""What students do on a sheet, and what becomes of it."""

from decimal import Decimal

import pytest
from PIL import Image, ImageDraw
from scanning.pen import PEN, PENCIL, SCALE
from support import refusal


def doubts(sitting, pen):
    return {review.column: review for review in sitting.scan(sitting.save("page.jpg", pen)).reviews}


@pytest.mark.parametrize("how", ["fill", "cross", "tick"])
@pytest.mark.parametrize("grey", [PEN, PENCIL])
def test_any_mark_chooses(short, how, grey):
    assert not doubts(short, short.pen("0041", how=how, grey=grey))
    assert short.percents() == {"0041": 100}


def test_corrections_count_and_blanks_are_blank(short):
    pen = short.pen("0041", leave=("1", "2", "3", "7a", "8b"))
    pen.choose("1", short.wrong("0041", "1")[0])
    pen.cross_out("1", short.wrong("0041", "1")[0])
    pen.choose("1", short.key("0041", "1"), spare=True)
    pen.choose("2", short.wrong("0041", "2")[0], grey=225)  # rubbed out
    pen.choose("2", short.key("0041", "2"))
    pen.number("7a", "8.25")
    pen.cross_out("7a")
    pen.number("7a", short.key("0041", "7a"), spare=True)
    assert not doubts(short, pen)
    row = short.row("0041")
    assert (row["1"], row["2"], Decimal(row["7a"])) == tuple(short.key("0041", each) for each in ("1", "2", "7a"))
    assert row["3"] == row["8b"] == ""


def test_doubtful_marks_await_review_and_typing_settles_them(short):
    pen = short.pen("0041", leave=("3", "4"))
    pen.choose("1", short.wrong("0041", "1")[0], "cross")
    pen.cross_out("2", short.key("0041", "2"))
    pen.choose("3", "B", grey=220)
    pen.choose("4", "C", "ring")
    pen.cross_out("7a")
    pen.cross_out("8b")
    found = doubts(short, pen)
    assert set(found) == {"1", "2", "3", "4", "7a", "8b"}
    assert (found["3"].proposed, found["4"].proposed) == ("B", "C")
    for review in found.values():
        with Image.open(short.folder / review.crops[0]) as crop:
            assert crop.getextrema()[0] < 128
    for options in ((), ("--zero-unreadable",)):
        message = refusal("grade", short.folder, *options)
        assert all(f"row 2, column {column}: '?' awaits review" in message for column in found)
    short.type("0041", {column: short.key("0041", column) for column in found})
    assert short.percents() == {"0041": 100}
    assert not short.scan().reviews


@pytest.mark.parametrize("spare", [False, True])
def test_a_mark_that_misses_the_bubbles_middle_is_no_blank(short, spare):
    pen = short.pen("0041", leave=("3", "4"))
    pen.choose("3", "B", "edge", spare)
    assert {column: review.proposed for column, review in doubts(short, pen).items()} == {"3": "B"}


def test_the_key_adds_reviews_and_changes_no_reading(short):
    question, z = short.papers["0041"].questions[7], short.key("0041", "7a") + Decimal("0.37")
    name = question.parts[0].name
    slip = next(each.values[name][0] for each in question.slips if each.values[name] != question.answer[name])
    pen = short.pen("0041", leave=("7a", "7b", "8a", "8b"))
    pen.number("7a", z)
    pen.number("7b", follows := round(1 / (1 + (-z).exp()), 3))
    pen.number("8a", slip)
    found = doubts(short, pen)
    assert {column: Decimal(review.proposed) for column, review in found.items()} == {"7a": z}
    assert (Decimal(short.row("0041")["7b"]), Decimal(short.row("0041")["8a"])) == (follows, slip)


def test_a_known_mistake_before_a_right_answer_that_it_would_spoil_is_reviewed(short):
    question = short.papers["0041"].questions[7]
    name = question.parts[0].name
    pen = short.pen("0041", leave=("8a",))
    pen.number(
        "8a", next(each.values[name][0] for each in question.slips if each.values[name] != question.answer[name])
    )
    assert set(doubts(short, pen)) == {"8a"}


def test_a_leading_zero_may_be_left_out_but_no_digit_within(short):
    pen = short.pen("0041", leave=("7b", "8b"))
    for column, left_out in (("7b", (0,)), ("8b", (-1,))):
        digits = f"{short.key('0041', column):.3f}".replace(".", "")
        for box in (box for box in pen.boxes(column) if box.power in {0, -1, -2, -3} - {*left_out}):
            pen.character(digits[-box.power], box)
    assert set(doubts(short, pen)) == {"8b"}
    assert Decimal(short.row("0041")["7b"]) == short.key("0041", "7b")


def test_vectors_are_read_and_written_answers_are_kept_for_the_marker(long):
    done = long.scan(*(long.save(f"{number}.jpg", long.pen("0041", number)) for number in (2, 1)))
    assert [(review.column, review.crops[0].split("/")[1]) for review in done.reviews] == [
        ("10", "frames"),
        ("11", "frames"),
    ]
    assert all((long.folder / name).exists() for review in done.reviews for name in review.crops + review.pages)
    long.type("0041", {column: long.fields("0041")[column].marks for column in ("10", "11")})
    assert long.percents() == {"0041": 100}


@pytest.mark.parametrize("tilt", [-1.2, -0.7, -0.35, 0, 0.35, 0.7])
def test_a_sheet_with_every_bubble_filled_is_found_and_earns_no_choice(short, tilt):
    pen = short.pen("0041", leave="123456")
    sheet = pen.sheet().convert("L")
    for box in (box for column in "123456" for box in pen.boxes(column)):
        left, top, width, height = (each * SCALE for each in box.mm)
        ImageDraw.Draw(sheet).ellipse((left + 2, top + 2, left + width - 2, top + height - 2), 35)
    sheet = sheet.resize((1654, 1654 * sheet.height // sheet.width), Image.Resampling.LANCZOS)
    done = short.scan(short.save("page.jpg", sheet.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=255)))
    assert not done.faults and [review.column for review in done.reviews] == list("123456")
