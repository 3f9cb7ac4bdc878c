"""Written answers, and what reaches the grades, the feedback and the report."""

import io
from decimal import Decimal

import pytest
from PIL import Image
from review.desks import Tab, scribbled
from scanning.piles import Sitting
from support import pdf_text

import qbank
from qbank.core.numbers import plain


def values(tab, name):
    return [each["value"] for each in tab.view.select(f"input[name={name}]")]


def test_one_question_goes_through_the_class_on_each_students_own_numbers(in_hand):
    tab, order = Tab(in_hand.folder), []
    while tab.left:
        version, column = tab.view.select_one("#version").text, tab.column
        question = in_hand.papers[version].questions[int(column) - 1]
        order.append((question.family, version))
        awards = [Decimal(each["data-marks"]) for each in tab.view.select("[name=steps]")]
        assert str(tab.view).count('class="work"') == len(question.solution.steps)
        assert sum(awards) == 4 and all(awards) and 1 < len(awards) <= 9
        assert set(values(tab, "slip")) == {slip.mistake for slip in question.slips}
        assert plain(abs(question.answer[question.parts[-1].name][0])) in tab.text
        assert not any(name in tab.sent for name in ("Ash", "Birch", "Cedar"))
        tab.save(text=version[-1])
    assert [version for _, version in order] == ["0041", "0042", "0043"] * 2
    assert in_hand.percents() == {"0041": 25, "0042": 50, "0043": 75}


def test_a_comment_steps_and_a_slip_reach_the_feedback_and_the_report(in_hand):
    tab = Tab(in_hand.folder)
    slip, first = values(tab, "slip")[0], tab.view.select_one("[name=steps]")
    question = in_hand.papers["0041"].questions[int(tab.column) - 1]
    comment = r"Costs $5 and $6 <script>#read \input{x} 100%"
    tab.save(text=first["data-marks"], steps=[int(first["value"])], slip=slip, comment=comment)
    tab.save(text="4", comment="Très bien")
    while tab.left:
        tab.save(text="4")
    done = qbank.grade(in_hand.folder)
    texts = [" ".join(pdf_text(path).split()) for path in done.feedback]
    assert comment in texts[0] and "below earned no marks" in texts[0] and "Practice:" in texts[0]
    assert "Très bien" in texts[1] and "marker" not in texts[2] and "Costs" not in texts[1]
    (tally,) = done.analysis.mistakes
    assert (tally.mistake, tally.students) == (question.mistakes[slip], {"0041"}) and len(tally.could) > 1
    report = (in_hand.folder / "report.html").read_text(encoding="utf-8")
    assert "Costs $5 and $6 &lt;script&gt;" in report and slip in (in_hand.folder / "grades.csv").read_text("utf-8")
    assert not done.results.notes


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"text": ""}, "ward steps"),
        ({"text": "4.5"}, "not from 0 to 4"),
        ({"text": "=1+1"}, "not a number"),
        ({"text": "1", "slip": "nonsense"}, "no such slip"),
        ({"text": "1", "comment": "x" * 2001}, "2,000"),
        ({"text": "1", "comment": "see \U00050000"}, "font"),
    ],
)
def test_a_bad_mark_is_refused_and_saves_nothing(in_hand, typed, says):
    before = in_hand.rows()
    assert says in Tab(in_hand.folder).submit(**typed).fault
    assert in_hand.rows() == before and not (in_hand.folder / "desk").exists()


def test_an_absent_student_is_asked_about_once(in_hand):
    tab = Tab(in_hand.folder).save(text="absent")
    assert tab.left == 4
    tab.save(text="2").save(text="2").save(text="2")
    assert "was not absent" in tab.submit(text="absent").fault
    tab.save(text="blank")
    assert in_hand.percents() == {"0042": 50, "0043": 25}


def test_a_script_is_found_by_its_id(in_hand):
    tab = Tab(in_hand.folder)
    assert "not on the exam's roster" in tab.find("99").fault
    assert tab.submit(student="43").view.select_one("#version").text == "0043"


def test_without_a_roster_each_script_is_given_a_row(unnamed):
    tab = Tab(unnamed.folder).open("Question 1")
    assert "version is missing" in tab.submit(student="a1").fault and "starts with" in tab.submit(student="=A1").fault
    for id, version in (("a1", "2"), ("b2", "2"), ("c3", "1")):
        tab.save(student=id, version=version).save(text=id[1], comment=f"For {id}")
    tab.save(student="slip", version="1").undo()
    assert "on version 2" in tab.open("Question 2").find("a1", version="1").fault
    tab.go("").save(text="0").save(text="0").save(text="0")
    scripts = qbank.grade(unnamed.folder, feedback=False).results.scripts
    comments = {each.student.id: {m.answers[0].remark.comment for m in each.marked} - {""} for each in scripts}
    assert comments == {id: {f"For {id}"} for id in ("a1", "b2", "c3")}
    assert {(each.paper.version, each.score) for each in scripts} == {("2", 1), ("2", 2), ("1", 3)}


def test_scanned_working_is_shown_with_no_name_and_empty_frames_go_at_once(sheets):
    pens = {"0041": scribbled(sheets.pen("0041", 2), "11"), "0042": sheets.pen("0042", 2)}
    files = [sheets.save(f"{id}-{n}.jpg", pen) for id in pens for n, pen in enumerate((sheets.pen(id), pens[id]))]
    sheets.scan(*files)
    tab = Tab(sheets.folder)
    assert tab.left == 4  # 0043 handed nothing in
    tab.go("overview").save("skip").save("skip").go("")
    assert (tab.left, tab.column, sheets.row("0042")["11"]) == (1, "11", "blank")
    assert not any(each in tab.text or f'"{each}' in tab.sent for each in ("0041", "Ash", ".jpg"))
    frame, page, _ = (Image.open(io.BytesIO(data)) for data in tab.pictures())
    assert frame.crop((60, 50, 350, 150)).getextrema()[0] < 100
    assert page.crop((130, 84, 400, 116)).getextrema()[0] > 180  # where the name is printed


def test_a_written_part_is_marked_by_itself(tmp_path):
    (tmp_path / "bank.toml").write_text(
        '[[question]]\nname = "mixed"\ntext = "A neuron."\n'
        '[[question.part]]\ntext = "Is it linear?"\npoints = 1\nright = "No"\nwrong = ["Yes"]\n'
        '[[question.part]]\ntext = "Explain why."\npoints = 3\nright = "It bends."\n'
    )
    (tmp_path / "exam.toml").write_text('seed = 1\nbank = "bank.toml"\nsection = [{ question = "mixed" }]')
    build = qbank.exam(tmp_path / "exam.toml", output=tmp_path / "out", format="tex", versions=1)
    tab = Tab(build.folder).open("Question 1(b)").save(student="7")
    assert tab.column == "1b" and "Explain why." in tab.text and "It bends." in tab.text and "of 3" in tab.text
    tab.save(text="2", comment="Say where.")
    done = qbank.grade(build.folder)
    assert done.results.scripts[0].score == 2 and "Say where." in pdf_text(done.feedback[0])


def test_a_paper_sat_by_another_student_is_marked_in_their_row(in_hand):
    in_hand.write([row | {"version": "0041" * (row["student"] == "0043")} for row in in_hand.rows()])
    tab = Tab(in_hand.folder)
    while tab.left:
        tab.save(text="4" if tab.view.select_one("#version").text == "0041" else "1")
    assert in_hand.percents() == {"0042": 25, "0043": 100}


def test_optional_questions_that_were_left_are_skipped_at_once(tmp_path):
    section = '{ family = "neuron", count = 3, answer = "written", points = 4, answer_any = 2 }'
    (tmp_path / "exam.toml").write_text(f"seed = 1\nsection = [{section}]")
    (tmp_path / "roster.csv").write_text("id,name\n1,Ash\n2,Birch\n3,Cedar\n")
    build = qbank.exam(tmp_path / "exam.toml", roster=tmp_path / "roster.csv", output=tmp_path / "out", format="tex")
    sitting, tab = Sitting(build.folder, build.record), Tab(build.folder)
    assert "optional" in tab.text
    tab.save(text="4").save(text="blank").save(text="absent").save(text="1", comment="Kept").save(text="2")
    tab.find("2").save(text="3")
    tab.go("overview").save("skip")
    assert tab.left == 0 and sitting.row("1")["3"] == "blank" and sitting.percents() == {"1": 62.5, "2": 62.5}
    assert not qbank.grade(build.folder, feedback=False).results.notes
    sitting.type("1", {"1": ""})
    assert "though '4' was given" in qbank.grade(build.folder, feedback=False).results.notes[0]
