"""Correcting a key after the papers were sat."""

import math
import shutil
import tomllib

import pytest
from exam_files import exam_file, files_in, record_in
from own_questions import SAMPLE
from review.desks import Tab
from sittings import graded
from support import ROOT, pdf_text, refusal, run

import qbank
from qbank.bank.own import OTHERWISE_ASKED
from qbank.bank.parametrised import WORKED_OPTIONS
from qbank.bank.prose import checked_text
from qbank.exams.record import read_record

BANK = """
[[question]]
name = "slope"
text = "What is the slope of ReLU at -2?"
right = "one"
wrong = ["zero", "two", "three"]

[[question]]
name = "bounded"
text = "Which are bounded?"
right = ["sigmoid", "ReLU"]
wrong = ["tanh", "softplus"]

[[question]]
name = "xor"
text = "One neuron can compute XOR."
right = true

[[question]]
name = "scaled"
text = "Standardise <<x>>, with a variance of <<v>>."
variables = { x = { from = 2, to = 40, decimals = 1 }, v = [2, 5, 8] }
step = [{ name = "y", formula = "x / v" }]
mistake = [{ name = "multiplied", formula = "x * v" }]

[[question]]
name = "decay"
text = "A weight is <<w>>."
variables = { w = { from = 2, to = 90, decimals = 1 } }
step = [{ name = "d", formula = "w / 4" }, { name = "e", formula = "d + w" }]
mistake = [{ name = "doubled", step = "d", formula = "2 * w" }, { name = "cubed", step = "d", formula = "w^3" }]
options = 3
part = [
    { find = "d", answer = "choice" },
    { find = "e" },
    { text = "Where does it go?", right = "up", wrong = ["down", "nowhere"] },
    { text = "Why?", right = "It is pulled." },
]
"""
NAMES = [each["name"] for each in tomllib.loads(BANK)["question"]]
MENDED = {
    'right = "one"\nwrong = ["zero"': 'right = "zero"\nwrong = ["one"',
    '"ReLU"]\nwrong = ["tanh"': '"tanh"]\nwrong = ["ReLU"',
    "right = true": "right = false",
    '"x / v"': '"x / sqrt(v)"',
    '"d + w"': '"w - d"',
    '"up", wrong = ["down"': '"down", wrong = ["up"',
}


class Sat:
    def __init__(self, home, bank=BANK, names=NAMES, top="", options=("--format", "json"), more=""):
        self.bank, self.folder, self.options = home / "bank.toml", home / "out", options
        self.bank.write_text(bank, encoding="utf-8")
        sections = (f"question = {names}\nshuffle = true\n{more}", 'family = "neuron"\nanswer = "choice"')
        self.file = exam_file(home, *sections, top=f'title = "Quiz"\nseed = 7\nbank = "bank.toml"\n{top}')
        run(*self.command("--versions", 6))
        self.papers = read_record(self.folder).papers

    def command(self, *more):
        return "exam", self.file, "-o", self.folder, *self.options, *more

    def edit(self, edits):
        for old, new in edits.items():
            text = self.bank.read_text("utf-8")
            assert text.count(old) == 1
            self.bank.write_text(text.replace(old, new), encoding="utf-8")


def right_answers(paper):
    """From what was printed, and never from the key."""

    def letters(options, *texts):
        return "".join(each.label for each in options if each.text in texts)

    row = {"student": f"s{paper.version}", "version": paper.version}
    for number, question in enumerate(paper.questions, 1):
        values = {name: float(value) for name, value in question.data["values"].items()} if question.data else {}
        if question.source == "slope":
            answers = [letters(question.options, "zero")]
        elif question.source == "bounded":
            answers = [letters(question.tasks[0].options, "sigmoid", "tanh")]
        elif question.source == "scaled":
            answers = [f"{values['x'] / math.sqrt(values['v']):.{question.places}f}"]
        elif question.source == "decay":
            (quarter,) = (each for each in question.tasks[0].options if float(each.values["d"][0]) == values["w"] / 4)
            answers = [quarter.label, f"{0.75 * values['w']:.3f}", letters(question.tasks[2].options, "down"), "1"]
        else:
            answers = ["F" if question.source else question.key.label]
        row |= dict.fromkeys([f"{number}{letter}" for letter in "abcd"], "")
        row |= {f"{number}{letter}": answer for letter, answer in zip("abcd", answers, strict=False)}
    return row


def test_those_who_were_right_get_full_marks_on_the_papers_that_they_sat(tmp_path):
    sat = Sat(tmp_path, options=("--format", "pdf,tex", "--answer-sheets"))
    table, before = list(map(right_answers, sat.papers)), files_in(sat.folder)
    assert all(float(row["percent"]) < 50 for row in graded(sat.folder, table).values())
    sat.edit(MENDED)
    assert "correct a key with --rekey" in refusal(*sat.command("--versions", 6))
    notes = qbank.exam(sat.file, output=sat.folder, rekey=True).notes
    assert all(f"The key of '{name}' is corrected on 6 papers." in notes for name in NAMES)
    after = files_in(sat.folder)
    assert all(after[name] == before[name] for name in ("questions.tex", "answer-sheets.json"))
    assert after["replaced/record.json"] == before["record.json"] and "grades.csv" in after
    assert "The right answer is: one" not in pdf_text(sat.folder / "key.pdf") and after["key.tex"] != before["key.tex"]
    for paper in read_record(sat.folder).papers:
        number, bounded = next(each for each in enumerate(paper.questions, 1) if each[1].source == "bounded")
        assert bounded.solution.final == "({}) and ({})".format(*right_answers(paper)[f"{number}a"])
    assert {row["percent"] for row in graded(sat.folder, table).values()} == {"100"}


def test_a_later_build_keeps_the_corrected_papers(tmp_path):
    sat = Sat(tmp_path)
    sat.edit(MENDED)
    run(*sat.command("--rekey"))
    corrected = record_in(sat.folder)["papers"]
    assert qbank.exam(sat.file, output=sat.folder, rekey=True, format="json").notes == ("No key has changed.",)
    run(*sat.command("--versions", 7))
    assert record_in(sat.folder)["papers"][:6] == corrected


@pytest.mark.parametrize("more", ["", "pick = 3"])
def test_the_other_questions_of_an_edited_section_stay_as_they_were(tmp_path, more):
    sample = SAMPLE.read_text("utf-8")
    names = [each["name"] for each in tomllib.loads(sample)["question"]]
    sat = Sat(tmp_path, sample + BANK, [*names, *NAMES], more=more)
    sat.edit({'name = "xor"': 'name = "xor"\ncue = "No line parts them."'})
    run(*sat.command("--rekey"))
    for old, new in zip(sat.papers, read_record(sat.folder).papers, strict=True):
        assert [one == other for one, other in zip(old.questions, new.questions, strict=True)] == [
            each.source != "xor" for each in old.questions
        ]


def test_the_desk_keeps_its_mark_and_comment(tmp_path):
    sat = Sat(tmp_path, names=["decay"])
    row = right_answers(sat.papers[0])
    cells = ",".join([row[f"1{letter}"] for letter in "abc"])
    (sat.folder / "responses.csv").write_text(f"student,version,1a,1b,1c,1d,2\ns1,1,{cells},,-\n", encoding="utf-8")
    Tab(sat.folder).save(text="0.5", comment="Say by what")
    sat.edit(MENDED)
    run(*sat.command("--rekey"))
    (script,) = qbank.grade(sat.folder, feedback=False).results.scripts
    assert (script.score, script.marked[0].answers[3].remark.comment) == (3.5, "Say by what")


def test_a_file_with_the_old_key_is_not_left_behind(tmp_path):
    sat = Sat(tmp_path, options=("--format", "docx,tex"))
    run("exam", sat.file, "-o", sat.folder, "--preview", 1)
    sat.edit(MENDED)
    notes = qbank.exam(sat.file, output=sat.folder, rekey=True, format="tex").notes
    assert notes[-1].startswith("Removed key.docx, solutions.docx, preview/1-key.pdf and preview/1-solutions.pdf,")
    assert [path.name for path in sat.folder.glob("*.docx")] == ["questions.docx"]


@pytest.mark.parametrize(
    ("edits", "why"),
    [
        ({"at -2": "at 2"}, OTHERWISE_ASKED),
        ({'right = "one"\nwrong = ["zero", ': 'right = ["one", "zero"]\nwrong = ['}, "its options would not be"),
        ({'{ find = "e" }': '{ find = "e", points = 2 }'}, OTHERWISE_ASKED),
        ({'{ find = "e" }': '{ find = "e", text = "Then?" }'}, OTHERWISE_ASKED),
        ({'"x / v" }': '"x * v * 10", whole = true }'}, OTHERWISE_ASKED),
        ({'"x / v"': '"x / v / 100000"'}, "it needs more than the 3 decimal places"),
        ({'"2 * w"': '"w / 2"'}, WORKED_OPTIONS),
        ({'"three"': '"four"'}, "its options would not be the ones that were printed"),
        ({', "nowhere"': ""}, "its options would not be"),
        ({'"w / 4"': '"w / 5"'}, WORKED_OPTIONS),
        ({'"cubed"': '"third_power"'}, WORKED_OPTIONS),
        ({"8] }": "8], k = 3 }", '"x / v"': '"k * x / v"'}, "it has a variable that the paper did not"),
        ({'"x / v"': '"x / (v - 2)"'}, "a formula cannot be worked on that paper's numbers"),
        ({'"x / v"': '"1000000 * x / v"'}, "its new key needs other boxes"),
        ({'name = "xor"': 'name = "xor"\npoints = 2'}, OTHERWISE_ASKED),
    ],
)
def test_what_would_change_the_papers_is_refused_with_nothing_lost(tmp_path, edits, why):
    sat = Sat(tmp_path, top="answer_sheets = true")
    before = files_in(sat.folder)
    sat.edit(edits)
    assert why in " ".join(refusal(*sat.command("--rekey")).split())
    assert files_in(sat.folder) == before


def test_a_choice_that_was_worked_from_a_wrong_formula_is_to_be_dropped(tmp_path):
    bank = BANK.replace('"x * v" }]', '"x * v" }]\nanswer = "choice"\noptions = 2')
    sat = Sat(tmp_path, bank, ["scaled"])
    sat.edit({'"x / v"': '"x / sqrt(v)"'})
    assert "qbank grade --drop scaled" in " ".join(refusal(*sat.command("--rekey")).split())


def test_it_needs_the_exam_as_it_was_built(tmp_path):
    sat = Sat(tmp_path)
    assert "Give its folder with -o" in refusal("exam", sat.file, "--rekey")
    assert "there is no record.json" in refusal("exam", sat.file, "--rekey", "-o", tmp_path / "other")
    for option in (("--redraw", 1), ("--force",)):
        assert "takes neither" in refusal(*sat.command("--rekey", *option))
    assert "but 1 paper would be left out (6). Undo" in " ".join(
        refusal(*sat.command("--rekey", "--versions", 5)).split()
    )
    for option in (("--seed", 8), ("--difficulty", "hard"), ("--language", "de")):
        assert "not as they were built" in " ".join(refusal(*sat.command("--rekey", *option)).split())


def own(keys):
    return f'[[question]]\nname = "q"\ntext = "Take it.\\n\\nAll of it."\n{keys}'


FIXED = own(
    'solution = "Old words."\nproblem = { x = [2, 1], layers = [{ W = [[2, -3]], b = [0.1], activation = "tanh" }] }'
)
CHOICE = own("""solution = "Old words."
answer = "choice"
options = 2
variables = { x = { from = 2, to = 90 } }
step = [{ name = "y", formula = "x / 4" }]
mistake = [{ name = "times", formula = "4 * x" }]""")


@pytest.mark.parametrize("bank", [FIXED, CHOICE], ids=["fixed problem", "choice"])
def test_a_calculated_choice_takes_new_words_but_no_new_question(tmp_path, bank):
    sat = Sat(tmp_path, bank, ["q"])
    sat.edit({"Old words": "New words"})
    assert qbank.exam(sat.file, output=sat.folder, rekey=True, format="tex").notes[0].endswith("or mistakes have.")
    assert (sat.folder / "solutions.tex").read_text("utf-8").count("New words") == 6
    for old, new in zip(sat.papers, read_record(sat.folder).papers, strict=True):
        assert old.questions[0].options == new.questions[0].options
    for edit in ({"\\n\\nAll of it.": ""}, {"Take it": "Leave it"}):
        sat.edit(edit)
        assert OTHERWISE_ASKED in " ".join(refusal(*sat.command("--rekey")).split())


def test_a_key_that_is_a_variable_is_worked_out_again(tmp_path):
    variables = 'variables = { x = { from = 2, to = 90 }, t = "3 * x" }\nstep = [{ name = "y", formula = "x + 1" }]'
    parts = 'part = [{ find = "y" }, { text = "Double it.", right = "It is <<t>>." }]'
    sat = Sat(tmp_path, own(f"{variables}\n{parts}"), ["q"])
    sat.edit({"3 * x": "2 * x"})
    run(*sat.command("--rekey"))
    for question in (paper.questions[0] for paper in read_record(sat.folder).papers):
        assert question.tasks[1].final == f"It is {2 * int(question.data['values']['x'])}."


STEPS = """variables = { x = { from = 11, to = 90 }, v = [2, 3, 5, 7] }
step = [{ name = "s", formula = "v" }, { name = "y", formula = "x * s" }]"""


def test_rounding_each_step_keeps_the_mark_under_a_corrected_key(tmp_path):
    sat = Sat(tmp_path, own(STEPS), ["q"])
    sat.edit({'formula = "v"': 'formula = "1 / sqrt(v)"'})
    run(*sat.command("--rekey"))
    given = [(paper.version, *map(float, paper.questions[0].data["values"].values())) for paper in sat.papers]
    assert any(abs(x * round(v**-0.5, 3) - x * v**-0.5) > 0.002 for _, x, v in given)
    for places, off, score in ((3, 0, "1"), (4, 0, "1"), (9, 0, "1"), (9, 0.1, "0")):
        answers = {version: x * round(v**-0.5, places) + off for version, x, v in given}
        table = [{"student": each, "version": each, "1": f"{y:.3f}", "2": "-"} for each, y in answers.items()]
        assert {row["score"] for row in graded(sat.folder, table).values()} == {score}


def test_a_mistake_between_the_key_and_honest_rounding_is_still_a_mistake(tmp_path):
    sat = Sat(tmp_path, own(STEPS.replace("[2, 3, 5, 7]", "[4, 70]")), ["q"])
    mistake = '\nmistake = [{ name = "plus_one", step = "s", formula = "1 / (v + 1)" }]'
    sat.edit({'formula = "v"': 'formula = "1 / v"', '"x * s" }]': f'"x * s" }}]{mistake}'})
    run(*sat.command("--rekey"))
    drawn = {paper.version: paper.questions[0].data["values"] for paper in sat.papers}
    given = {version: float(each["x"]) for version, each in drawn.items() if each["v"] == "70"}
    for s, score in ((0.014, "1"), (1 / 71, "0")):
        table = [{"student": each, "version": each, "1": f"{x * s:.3f}", "2": "-"} for each, x in given.items()]
        assert {row["score"] for row in graded(sat.folder, table).values()} == {score}


@pytest.mark.parametrize(
    ("x", "v", "step", "typed", "score"),
    [
        (68.35, 7, '"x * s"', "9.7672", "1"),  # 68.35 × 0.1429, for 9.764
        (900, 1500, '"x * s"', "0.9", "0"),
        (63, 9, '"floor(x * s)", whole = true', "6", "0"),
    ],
)
def test_rounding_earns_the_mark_only_near_the_key(tmp_path, x, v, step, typed, score):
    variables = f"variables = {{ x = [{x}], v = [2, 4, 5, {v}] }}"
    sat = Sat(tmp_path, own(f"{variables}\n{STEPS.splitlines()[1]}".replace('"x * s"', step)), ["q"])
    sat.edit({'formula = "v"': 'formula = "1 / v"'})
    run(*sat.command("--rekey"))
    version = next(paper.version for paper in sat.papers if paper.questions[0].data["values"]["v"] == str(v))
    assert graded(sat.folder, f"student,version,1,2\ns,{version},{typed},-\n")["s"]["score"] == score


def test_rounding_that_loses_the_number_earns_nothing(tmp_path):
    sat = Sat(tmp_path, own(STEPS.replace("[2, 3, 5, 7]", "[2, 3, 4]")), ["q"])
    sat.edit({'formula = "v"': 'formula = "0.1 ^ v"'})
    run(*sat.command("--rekey"))
    assert "4" in {paper.questions[0].data["values"]["v"] for paper in sat.papers}
    table = [{"student": paper.version, "version": paper.version, "1": "0", "2": "-"} for paper in sat.papers]
    assert {row["score"] for row in graded(sat.folder, table).values()} == {"0"}


def test_an_exam_of_the_first_release_can_be_corrected(tmp_path):
    for name in ("exam.toml", "questions.toml", "record.json"):
        shutil.copy(ROOT / "tests/format_1" / name, tmp_path)
    bank = (tmp_path / "questions.toml").read_text("utf-8")
    (entry,) = (each for each in tomllib.loads(bank)["question"] if each["name"] == "stacked_linear_layers")
    right, wrong = entry["right"], entry["wrong"][0]["text"]
    swapped = bank.replace(right, "\0").replace(wrong, right).replace("\0", wrong)
    (tmp_path / "questions.toml").write_text(swapped, encoding="utf-8")
    built = qbank.exam(tmp_path / "exam.toml", output=tmp_path, rekey=True, format="json")
    asked = (each for paper in built.record.papers for each in paper.questions if each.source == entry["name"])
    assert {each.key.text for each in asked} == {checked_text(wrong)}


def test_a_whole_number_stays_whole(tmp_path):
    sat = Sat(tmp_path, own(STEPS.replace('"x * s"', '"x * s", whole = true')), ["q"])
    sat.edit({'"x * s"': '"x / s"'})
    assert "is not the whole number" in " ".join(refusal(*sat.command("--rekey")).split())


def test_the_steps_that_a_marker_ticked_do_not_pass_to_other_steps(tmp_path):
    sat = Sat(tmp_path, own(f'answer = "written"\n{STEPS}'), ["q"])
    (sat.folder / "responses.csv").write_text("student,version,1,2\ns1,1,,-\n", encoding="utf-8")

    def remark():
        return qbank.grade(sat.folder, feedback=False).results.scripts[0].marked[0].answers[0].remark

    Tab(sat.folder).save(text="0.5", steps=[1], comment="Half way")
    assert (remark().steps, remark().missed) == ((1,), (2,))
    sat.edit({"step = [": 'step = [{ name = "r", formula = "v + 1" }, '})
    run(*sat.command("--rekey"))
    assert (remark().steps, remark().missed, remark().comment) == ((), (), "Half way")
