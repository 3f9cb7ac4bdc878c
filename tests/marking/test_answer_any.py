"""Exams in which the student chooses: totals, statistics, attainment, feedback and exports."""

import json
import random
from decimal import Decimal
from itertools import combinations, product
from xml.etree import ElementTree

import numpy as np
import pytest
from exam_files import exam_file
from hypothesis import given
from hypothesis import strategies as st
from sittings import cells, drawn_exam, graded, read_rows, responses
from support import pdf_text, refusal, run

import qbank
from qbank.exams.answer_any import AnswerAny, total_of

# Question 1 is for all. Then any 3 of 2, 3, 4 OR 5, 6 and 7: 2 + 30 marks.
PAPER = """
difficulty = "easy"
[course_outcomes]
CO1 = "Find an output <b>"
CO2 = "Train"
[[section]]
family = "neuron"
answer = "choice"
points = 2
outcomes = ["CO1"]
bloom = "remember"
[[section]]
title = "Part B"
answer_any = 3
answer = "written"
points = 10
bloom = "apply"
group = [
    { family = "neuron", count = 2, outcomes = ["CO1"] },
    { family = ["neuron", "activation"], answer_any = 1, outcomes = ["CO1", "CO2"] },
    { family = "activation", count = 2, outcomes = ["CO2"] },
]
"""


def table(record, *marks):
    """Students s0, s1... with question 1 right, and these marks for the others."""
    first = cells(1, record.papers[0].questions[0])
    return [
        {"student": f"s{at}", **first, **{str(n): str(each.get(n, "")) for n in range(2, 8)}}
        for at, each in enumerate(marks)
    ]


@given(st.dictionaries(st.integers(1, 7), st.integers(-3, 10).map(Decimal)))
def test_the_total_is_the_most_that_any_allowed_choice_gives(marks):
    among = ((2,), (3,), (4, 5), (6,), (7,))
    answered = [found for each in among if (found := [marks[n] for n in each if n in marks])]
    ways = (sum(way) for some in combinations(answered, min(3, len(answered))) for way in product(*some))
    assert total_of(marks, [AnswerAny(3, among)]) == marks.get(1, 0) + max(ways)


def test_the_best_count_and_alternatives_count_once(tmp_path):
    record = drawn_exam(tmp_path, PAPER, 1)
    everything = {2: 1, 3: 2, 4: 10, 5: 9, 6: 3, 7: 4}
    rows = graded(tmp_path, table(record, {2: 10, 5: 10, 7: 10}, everything, {3: 6, 4: "-"}, {}))
    assert [(row["score"], row["out_of"]) for row in rows.values()] == [
        ("32", "32"),
        ("19", "32"),
        ("8", "32"),
        ("2", "32"),
    ]
    assert [row["not_counted"] for row in rows.values()] == ["", "q2 q3 q5", "", ""]
    assert (rows["s0"]["q3"], rows["s1"]["q5"]) == ("", "9")
    # CO1 for s1 is question 1 and question 4; s3 chose nothing that tests CO2.
    assert [(row["CO1 %"], row["CO2 %"]) for row in rows.values()] == [
        *(("100", "100"), ("100", "56.67"), ("66.67", ""), ("100", ""))
    ]
    report = " ".join((tmp_path / "report.html").read_text(encoding="utf-8").split())
    assert "Find an output &lt;b&gt;" in report and "<td>78%</td><td>1 of 2 (50%)" in report
    assert report.index("<b>Remember</b>") < report.index("<b>Apply</b>")
    assert "s2 has 1 of the 3 to be answered in questions 2 to 7" in report


def test_a_question_that_is_not_chosen_is_not_wrong(tmp_path):
    exam = '[[section]]\nfamily = "neuron"\ndifficulty = "easy"\nanswer = "choice"\ncount = 3\nanswer_any = 2'
    questions = drawn_exam(tmp_path, exam, 1).papers[0].questions
    slip = next(option.mistake for option in questions[1].options if option.mistake)
    rows = [
        {"student": "a", "3": "", **cells(1, questions[0]), **cells(2, questions[1])},
        {"student": "b", "3": "", **cells(1, questions[0]), **cells(2, questions[1], slip)},
    ]
    grading = qbank.grade(tmp_path, responses(tmp_path, rows), negative="1/2")
    # The blank third question does not stand in for the wrong second.
    assert [script.score for script in grading.results.scripts] == [2, Decimal("0.5")]
    analysis = grading.analysis
    assert (analysis.blank, analysis.wrong, len(analysis.items), grading.results.notes) == (0, 1, 2, [])
    feedback = pdf_text(grading.feedback[0])
    assert "2 / 2" in feedback and "not chosen" in feedback and "not answered" not in feedback


def test_feedback_says_which_answer_is_not_counted(tmp_path):
    record = drawn_exam(tmp_path, PAPER, 1)
    (pdf,) = qbank.grade(tmp_path, responses(tmp_path, table(record, {2: 10, 3: 7, 6: 10, 7: 10}))).feedback
    text = " ".join(pdf_text(pdf, "-layout").split())
    assert "32 / 32" in text and "(7 / 10) not counted" in text


def test_a_part_that_has_not_been_marked_is_refused(tmp_path):
    record = drawn_exam(tmp_path, PAPER, 1)
    assert "questions 2 to 7 have no marks yet" in refusal(
        "grade", tmp_path, responses(tmp_path, table(record, {}, {}))
    )


def test_dropping_a_question_costs_nothing_to_those_who_chose_it(tmp_path):
    record = drawn_exam(tmp_path, PAPER, 1)
    scripts = table(record, {2: 0, 3: 10, 4: 10}, {3: 10, 4: 10, 6: 10}, {3: 10, 4: 10}, {2: 0, 3: 5, 4: 5, 6: 5})
    rows = graded(tmp_path, scripts, "--drop", 2).values()
    assert [(row["score"], row["out_of"]) for row in rows] == [("22", "22"), ("32", "32"), ("22", "32"), ("12", "22")]


def test_a_weak_spare_answer_does_not_take_the_place_of_a_dropped_one(tmp_path):
    record, three = drawn_exam(tmp_path, PAPER, 1), {2: 10, 3: 10, 4: 8}
    scripts = table(record, three, three | {6: 1}, three | {6: 10}, three | {6: 10, 7: 0})
    rows = graded(tmp_path, scripts, "--drop", 2).values()
    assert [(row["score"], row["out_of"]) for row in rows] == [("20", "22"), ("20", "22"), ("22", "22"), ("22", "22")]


def test_spare_answers_in_two_sections_give_the_best_percentage_that_they_can(tmp_path):
    section = 'family = "neuron"\nanswer = "written"\n'
    choice = f"{section}count = 3\nanswer_any = 2\npoints = 10"
    drawn_exam(tmp_path, f"[[section]]\n{choice}\n[[section]]\n{choice}\n[[section]]\n{section}points = 20", 1)
    rows = graded(tmp_path, "student,1,2,3,4,5,6,7\na,5,4,,5,10,10,0\nb,5,4,4,5,10,10,0\n", "--drop", "1,4")
    assert [(row["score"], row["out_of"]) for row in rows.values()] == [("24", "50"), ("24", "50")]


def test_feedback_says_how_many_count_once_a_question_is_dropped(tmp_path):
    record = drawn_exam(tmp_path, PAPER, 1)
    scripts = responses(tmp_path, table(record, {2: 10, 3: 10, 4: 8}, {3: 10, 4: 8, 6: 1}))
    chose, other = map(pdf_text, qbank.grade(tmp_path, scripts, drop=2).feedback)
    assert "The best 2 of questions 3 to 7 count" in chose and "The best 3 of questions 3 to 7 count" in other


def test_the_statistics_use_those_who_chose_each_question(tmp_path):
    record, rng = drawn_exam(tmp_path, PAPER, 1), random.Random(1)
    marks = [{n: at % 7 + rng.randrange(4) for n in sorted(rng.sample([2, 3, 4, 6, 7], 3))} for at in range(40)]
    analysis = qbank.grade(tmp_path, responses(tmp_path, table(record, *marks)), feedback=False).analysis
    figures, chose = analysis.items[1], [each for each in marks if 2 in each]
    own, rest = [each[2] for each in chose], [sum(each.values()) - each[2] for each in chose]
    assert (figures.students, figures.blank) == (len(chose), 0)
    assert (figures.difficulty, figures.discrimination) == pytest.approx(
        (np.mean(own) / 10, np.corrcoef(own, rest)[0, 1])
    )
    columns = np.array([[2, *each.values()] for each in marks])
    assert analysis.reliability == pytest.approx(4 / 3 * (1 - columns.var(axis=0).sum() / columns.sum(axis=1).var()))
    assert [row["q5"] for row in read_rows(tmp_path / "grades.csv")] == [""] * 40


def test_an_export_deals_as_many_as_count(tmp_path):
    file = exam_file(
        tmp_path, 'family = ["neuron", "activation", "layer"]\nanswer_any = 2\npoints = 5\nanswer = "choice"'
    )
    said = run("export", "moodle", file, "--versions", 8, "-o", tmp_path / "quiz.xml")
    assert "each is dealt 2 of the exam file's questions 1 to 3" in said
    categories = [each.text for each in ElementTree.parse(tmp_path / "quiz.xml").findall("question/category/text")]
    assert len(categories) == 2 and all("5 marks" in each for each in categories)
    papers = json.loads((tmp_path / "quiz.xml.record.json").read_text("utf-8"))["papers"]
    assert {tuple(each["family"] for each in paper["questions"]) for paper in papers} == {
        *(("neuron", "activation"), ("layer", "activation"))
    }
    run("export", "canvas", file, "--versions", 3, "-o", tmp_path / "quiz.zip")


@pytest.mark.parametrize(
    ("section", "said"),
    [
        ('family = "neuron"\ncount = 2\nanswer_any = 3', "section 1: answer_any is 3, but there is only a choice of 2"),
        ('family = "neuron"\nanswer_any = 0', "answer_any must be from 1"),
        ('answer_any = 1\ngroup = [{family = "neuron", points = 2}, {family = "layer"}]', "the same, not 1 and 2"),
        ('answer_any = 1\ngroup = [{family = "neuron", count = 3, answer_any = 2}]', "can only have answer_any = 1"),
        ('family = "layer"\ngroup = [{family = "neuron"}]', "Move 'family' into a [[section.group]]"),
        ('group = [{family = "neuron", pionts = 2}]', "section 1: group 1: unknown key 'pionts'"),
        ('group = [{family = "neuron"}, {family = "nueron"}]', "section 1, group 2: unknown family"),
        ('group = [{group = [{family = "neuron"}]}]', "groups of its own"),
        ('family = "neuron"\nbloom = "aply"', "Did you mean 'apply'?"),
        ('family = "neuron"\noutcomes = "CO7"\n[course_outcomes]\nCO1 = "x"', "unknown outcome 'CO7'"),
        ('family = "neuron"\nworking_space = 900', "from 0 to 200"),
        ('family = "neuron"\nworking_space = "6cm"', "whole millimetres"),
    ],
)
def test_a_faulty_section_is_refused(tmp_path, section, said):
    assert said in refusal("exam", exam_file(tmp_path, section), "-o", tmp_path / "out", "--format", "json")
