"""`qbank grade`: the marks of a class, its statistics and the files that it writes."""

import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sittings import CLASS, cells, drawn_exam, graded, posed, read_rows, responses, small_exam
from support import ENGINES, needs, pdf_text, refusal, run

from qbank.api.grade import grade
from qbank.exams.record import Student, read_record
from qbank.families import family_names
from qbank.marking.revision import Stock, practice_for
from qbank.marking.statistics import discrimination, reliability

KEY = posed(answer="choice").key.label
WRONG = next(option for option in posed(answer="choice").options if option.mistake).label
TABLE = f"student,1,2a,2b,3\n0042,{WRONG},1,0.731,2.5\n0041,{KEY},0.9,0.711,4\n"
MIXED = """
[[section]]
family = ["neuron", "layer", "network"]
count = 3
answer = "number"
shuffle = true

[[section]]
family = ["activation", "concept", "neuron"]
pick = 2
answer = "choice"
points = 2
"""


def script(paper, mistake_in=lambda question: None):
    row = {"student": f"s{paper.version}", "version": paper.version}
    for number, question in enumerate(paper.questions, 1):
        row |= cells(number, question, mistake_in(question))
    return row


def first_mistake(question):
    return next(each.mistake for each in (*question.options, *question.slips) if each.mistake)


def report_text(folder):
    page = (folder / "report.html").read_text(encoding="utf-8")
    return " ".join(re.sub(r"<style>.*</style>|<script.*</script>|<[^>]+>", " ", page, flags=re.DOTALL).split())


def test_the_grades_table(tmp_path):
    small_exam(tmp_path)
    graded(tmp_path, TABLE.replace(WRONG, "-"))
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "student,name,score,out_of,percent,status,version,q1,q2,q3,mistakes",
        "0041,Zoë Müller,8,8,100,marked,0041,2,2,4,",
        "0042,Seán O'Neill,3.5,8,43.75,marked,0042,0,1,2.5,bias_per_input",
        "0043,José Peña,,8,,absent,,,,,",
    ]
    assert "0043 José Peña absent" in report_text(tmp_path)
    assert "50% bias added per input" in report_text(tmp_path)


def test_negative_marking_spares_blanks_and_numbers_and_stops_at_0(tmp_path):
    small_exam(tmp_path)
    rows = graded(tmp_path, f"student,1,2a,2b,3\n41,{WRONG},7,7,4\n42,,,,4\n43,{WRONG},,,0", "--negative", "1/3")
    assert [(row["q1"], row["score"]) for row in rows.values()] == [("-0.67", "3.33"), ("0", "4"), ("-0.67", "0")]


def test_a_dropped_question_needs_no_column(tmp_path):
    small_exam(tmp_path)
    row = graded(tmp_path, f"student,1\n41,{KEY}", "--drop", "2,Q3")["0041"]
    assert (row["score"], row["out_of"]) == ("2", "2")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--drop", "4"], "no question 4"),
        (["--drop", "2a"], "a whole question"),
        (["--drop", "neuron"], "drops every question"),
        (["--negative", "25"], "from 0 to 1"),
        (["--platform", "canvass"], "Did you mean 'canvas'"),
        (["--assignment", "Quiz"], "--platform"),
    ],
)
def test_bad_options(tmp_path, options, message):
    small_exam(tmp_path)
    assert message in refusal("grade", tmp_path, responses(tmp_path, TABLE), *options)


def test_shuffled_and_picked_questions_are_followed_across_papers(tmp_path):
    record = drawn_exam(tmp_path, MIXED, 12)
    assert len({paper.questions[0].family for paper in record.papers}) > 1
    table = [
        script(paper, lambda question: first_mistake(question) if question.family in ("layer", "concept") else None)
        for paper in record.papers
    ]
    rows = graded(tmp_path, table).values()
    assert all(row["q1"] == row["q3"] == "1" != row["q2"] for row in rows)
    assert {row["q4-5 concept"] for row in rows} == {"0", ""}
    assert {row["q4-5 activation"] for row in rows} == {"2", ""}

    assert "by name: activation, concept or neuron" in refusal("grade", tmp_path, tmp_path / "answers.csv", "--drop", 4)
    rows = graded(tmp_path, table, "--drop", "2,concept", "--platform", "moodle").values()
    assert {(row["score"], row["out_of"]) for row in rows} == {("4", "4"), ("6", "6")}
    assert {row["Exam (out of 6)"] for row in read_rows(tmp_path / "grades-moodle.csv")} == {"6"}


@pytest.mark.parametrize(("typed", "left"), [("q2", "6"), ("2d conv", "5"), ("2", "5"), ("q3", "3")])
def test_a_name_that_looks_like_a_number_drops_its_own_question(tmp_path, typed, left):
    own = '[[question]]\nname = "{}"\ntext = "Why {}?"\nanswer = "written"\nsolution = "So."\n'
    names = {"q2": 1, "2d conv": 2, "last": 4}
    (tmp_path / "own.toml").write_text("".join(own.format(name, name) for name in names), encoding="utf-8")
    sections = "".join(f'[[section]]\nquestion = "{name}"\npoints = {points}\n' for name, points in names.items())
    drawn_exam(tmp_path, f'bank = "own.toml"\n{sections}', 1)
    assert graded(tmp_path, "student,1,2,3\n41,1,2,4", "--drop", typed)["41"]["score"] == left


def alpha_by_anova(marks):
    """Hoyt's form of alpha, from the mean squares of a two-way analysis of variance."""
    students, questions = marks.shape
    residuals = marks - marks.mean(axis=0) - marks.mean(axis=1)[:, None] + marks.mean()
    error = (residuals**2).sum() / ((students - 1) * (questions - 1))
    return 1 - error / (questions * stats.tvar(marks.mean(axis=1)))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(10, 60), st.integers(2, 12))
def test_the_statistics_match_scipy_and_an_analysis_of_variance(seed, students, questions):
    rng = np.random.default_rng(seed)
    marks = rng.random((students, 1)) + rng.random((students, questions)) * rng.integers(1, 4, questions)
    assert reliability(marks) == pytest.approx(alpha_by_anova(marks))
    assert discrimination(marks, 0) == pytest.approx(stats.pearsonr(marks[:, 0], marks[:, 1:].sum(axis=1)).statistic)


def test_the_report_gives_the_statistics_of_the_marks(tmp_path):
    record = drawn_exam(tmp_path, '[[section]]\nfamily = "neuron"\ncount = 5\nanswer = "choice"', 40)
    rng, table, made = random.Random(1), [], []
    for paper in record.papers:
        ability = rng.random()
        made.append({q.fingerprint: first_mistake(q) if rng.random() > ability else None for q in paper.questions})
        table.append(script(paper, lambda question: made[-1][question.fingerprint]))
    marks = np.array([[float(mistake is None) for mistake in each.values()] for each in made])
    analysis = grade(tmp_path, responses(tmp_path, table), feedback=False).analysis
    text, percent = report_text(tmp_path), 20 * marks.sum(axis=1)

    assert f"alpha is {alpha_by_anova(marks):.2f}" in text
    assert "too small" not in text
    assert analysis.deviation == pytest.approx(stats.tstd(percent))
    assert analysis.bands == list(np.histogram(percent, range(0, 101, 10))[0])
    for column, figures in enumerate(analysis.items):
        expected = stats.pointbiserialr(marks[:, column], np.delete(marks, column, axis=1).sum(axis=1)).statistic
        assert (figures.difficulty, figures.discrimination) == pytest.approx((marks[:, column].mean(), expected))
        assert f"{expected:.2f}" in text
    counts = [len(tally.students) for tally in analysis.mistakes]
    assert counts == [sum(tally.mistake.name in each.values() for each in made) for tally in analysis.mistakes]
    assert counts == sorted(counts, reverse=True)

    graded(tmp_path, table[:15])
    assert "too small for discrimination and reliability to be more than a rough guide" in report_text(tmp_path)
    graded(tmp_path, table[:1])
    assert "too small for discrimination and reliability, so they are left out" in report_text(tmp_path)
    graded(tmp_path, list(map(script, record.papers)))
    assert not re.search(r"\b(nan|inf|None)\b", report_text(tmp_path))


def test_the_imports_have_each_platforms_shape(tmp_path):
    canvas = {"canvas_id": "7", "sis_user_id": "0041", "sis_login_id": "zm", "section": "DL 101"}
    students = [Student("0041", "Zoë", canvas), Student("0042", "Seán", {"email": "s@example.edu"}), CLASS[2]]
    small_exam(tmp_path, students, title="Final Score (2027)")
    graded(tmp_path, TABLE, "--platform", "Canvas,moodle")
    assert (tmp_path / "grades-canvas.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Final-Score 2027",
        "Points Possible,,,,,8",
        "Zoë,7,0041,zm,DL 101,8",
        "Seán,,0042,s@example.edu,,3.5",
    ]
    graded(tmp_path, TABLE, "--platform", "moodle", "--assignment", "Quiz 1")
    assert [(r["ID number"], r["Email address"], r["Quiz 1"]) for r in read_rows(tmp_path / "grades-moodle.csv")] == [
        ("0041", "", "8"),
        ("0042", "s@example.edu", "3.5"),
    ]


def test_moodle_gets_no_address_as_an_id_and_a_column_for_a_new_grade_item(tmp_path):
    small_exam(tmp_path, [Student("zm@example.edu", "Zoë"), Student("so@example.edu", "Seán")])
    graded(tmp_path, TABLE.replace("0041", "zm@example.edu").replace("0042", "so@example.edu"), "--platform", "moodle")
    assert (tmp_path / "grades-moodle.csv").read_text(encoding="utf-8-sig").splitlines() == [
        "Email address,Name,Quiz (out of 100),Quiz (out of 8)",
        "zm@example.edu,Zoë,100,8",
        "so@example.edu,Seán,43.75,3.5",
    ]


def test_users_text_stays_text(tmp_path):
    name = '=HYPERLINK("x") <script>$x$ #[\\'
    small_exam(tmp_path, [Student("../a", name), Student("@b", name)], title="<b>Quiz</b> $5 & $6")
    run("grade", tmp_path, responses(tmp_path, "student,1,2a,2b,3\n../a,,,,1"))
    assert [(row["student"], row["name"]) for row in read_rows(tmp_path / "grades.csv")] == [
        ("../a", f"'{name}"),
        ("'@b", f"'{name}"),
    ]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<h1>&lt;b&gt;Quiz&lt;/b&gt; $5 &amp; $6</h1>" in page
    assert not re.search(r"<script>\$|https?:|src=", page)
    assert [path.name for path in tmp_path.rglob("*.pdf")] == ["___a-feedback.pdf"]


@needs("pdftotext")
@pytest.mark.parametrize("engine", ENGINES)
def test_no_name_in_the_responses_holds_up_the_feedback(tmp_path, engine):
    small_exam(tmp_path, [None])
    table = "student,name,1,2a,2b,3\na/1,\U000f0000,,,,1\nA_1,Ann\x1b \\input %#,,,,2\nc,王伟,,,,3"
    grading = grade(tmp_path, responses(tmp_path, table), engine=engine)
    assert [f"{mark} / 8" in pdf_text(path) for mark, path in enumerate(grading.feedback, 1)] == [True] * 3


@needs("pdftotext")
@pytest.mark.parametrize("engine", ENGINES)
def test_feedback_keeps_a_fraction_as_it_was_written(tmp_path, engine):
    small_exam(tmp_path, [None])
    table = "student,1,2a,2b,3\nann,,$\\bad#{ = -2/3,200/3%,0"
    (path,) = grade(tmp_path, responses(tmp_path, table), engine=engine).feedback
    text = "".join(pdf_text(path).split())
    assert text.count("=−2/3") == text.count("=200/3%") == 2 and "6666" not in text


def test_the_blank_table_of_a_built_exam_can_be_filled_in_and_graded(tmp_path):
    (tmp_path / "exam.toml").write_text("seed = 1\n" + MIXED, encoding="utf-8")
    (tmp_path / "roster.csv").write_text("id,name\n0041,Zoë\n0042,Seán", encoding="utf-8")
    run("exam", tmp_path / "exam.toml", "--roster", tmp_path / "roster.csv", "-o", tmp_path, "--format", "tex")
    assert "no answers in it yet" in refusal("grade", tmp_path, tmp_path / "responses.csv")
    rows = read_rows(tmp_path / "responses.csv")
    rows[1] |= {column: cell for column, cell in script(read_record(tmp_path).papers[1]).items() if column[0].isdigit()}
    assert [(row["name"], row["score"]) for row in graded(tmp_path, rows).values()] == [("Seán", "7"), ("Zoë", "")]


def test_grading_again_keeps_the_earlier_grades_and_leaves_nothing_stale(tmp_path):
    def files():
        return sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("[efg]*/[!.]*"))

    small_exam(tmp_path)
    run("grade", tmp_path, responses(tmp_path, TABLE), "--platform", "canvas")
    first = (tmp_path / "grades.csv").read_bytes()
    (tmp_path / "feedback" / "mine.pdf").write_bytes(b"mine")
    graded(tmp_path, TABLE)
    assert files() == ["feedback/0041-feedback.pdf", "feedback/0042-feedback.pdf", "feedback/mine.pdf"]

    assert "row 4" in refusal("grade", tmp_path, responses(tmp_path, TABLE + "0043,Z,,,1"))
    assert "is where the grades go" in refusal("grade", tmp_path, tmp_path / "grades.csv")
    assert (tmp_path / "grades.csv").read_bytes() == first

    graded(tmp_path, TABLE.replace("2.5", "3"))
    kept = ["earlier-grades/feedback-1", "earlier-grades/grades-1.csv"]
    assert files() == [*kept, "feedback/0041-feedback.pdf", "feedback/mine.pdf"]
    assert (tmp_path / "earlier-grades" / "grades-1.csv").read_bytes() == first
    assert not (tmp_path / "grades-canvas.csv").exists()


@needs("pdftotext")
@pytest.mark.parametrize("engine", ENGINES)
def test_feedback_gives_the_slip_its_step_the_working_and_practice(tmp_path, engine):
    small_exam(tmp_path)
    run("grade", tmp_path, responses(tmp_path, TABLE.replace(WRONG, KEY)), "--engine", engine)
    right, slipped = (" ".join(pdf_text(tmp_path / f"feedback/{id}-feedback.pdf").split()) for id in ("0041", "0042"))
    for words in (
        "5.5 / 8",
        "0.731",
        "the bias is added for every input",
        "at step 4",
        "0.711",
        "earns its marks",
        "P2.",
    ):
        assert words in slipped
    assert "8 / 8" in right
    assert not re.search("0042|Neill|0043|Jos|0.731|Practice", right)
    assert not re.search("0041|ller|0043|Jos", slipped)


@needs("pdftotext")
def test_every_family_gets_feedback_and_practice_that_is_on_no_paper(tmp_path):
    sections = "".join(
        f'[[section]]\nfamily = "{name}"\ncount = 1\nanswer = "{kind}"\n'
        for name in family_names()
        for kind in ("choice", "number")
        if (name, kind) != ("concept", "number")
    )
    record = drawn_exam(tmp_path, sections, 2)
    grading = grade(tmp_path, responses(tmp_path, [script(record.papers[0], first_mistake)]))
    text = pdf_text(grading.feedback[0])
    assert all(f"Question {number}" in text for number in range(1, len(record.papers[0].questions) + 1))

    (marked,) = grading.results.scripts
    first = {q.fingerprint for each in practice_for(marked, Stock(record, frozenset())) for q in each.questions}
    practice = practice_for(marked, Stock(record, frozenset(first)))
    assert len(practice) > 3
    for each in practice:
        for question in each.questions:
            assert question.fingerprint not in first
            assert each.mistake.name in question.mistakes


def test_no_answer_to_a_practice_question_is_printed_twice_in_one_feedback(tmp_path):
    sections = 'answer = "number"\ndifficulty = "easy"\n[[section]]\nfamily = "neuron"\nactivation = "relu"\ncount = 3'
    record = drawn_exam(tmp_path, sections, 12)
    rows = [script(paper, first_mistake) | {"student": paper.version} for paper in record.papers]
    for marked in grade(tmp_path, responses(tmp_path, rows), feedback=False).results.scripts:
        practice = practice_for(marked, Stock(record, frozenset()))
        answers = [question.answer for each in practice for question in each.questions]
        assert len(answers) >= 2
        assert all(answers.count(each) == 1 for each in answers)
        assert not any(each.question.answer in answers for each in marked.marked)


def test_a_students_practice_does_not_depend_on_who_else_is_marked(tmp_path):
    record = drawn_exam(tmp_path, '[[section]]\nfamily = "neuron"\nanswer = "choice"\ncount = 3', 6)
    rows = [script(paper, first_mistake) | {"student": paper.version} for paper in record.papers]
    scripts = grade(tmp_path, responses(tmp_path, rows), feedback=False).results.scripts
    shared = Stock(record, frozenset())
    for marked in scripts:
        practice = practice_for(marked, shared)
        assert practice and practice == practice_for(marked, Stock(record, frozenset()))
