"""Exports: pools, limits, an instructor's own text and pictures, and the files that are written."""

import json
import re
import shutil
from decimal import Decimal
from itertools import combinations

import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own_parts import NAMES as IN_PARTS
from own_questions import SAMPLE, parametrised
from platform_files import Page, canvas_accepts, katex_faults, moodle_match, read_canvas, read_cloze, read_moodle
from support import needs, refusal, run

from qbank.api.export import export
from qbank.api.init import init
from qbank.content.blocks import Equations, Image, Paragraph
from qbank.content.text import literal
from qbank.documents.boxes import Choice, Menu
from qbank.exams.record import fingerprints_in, read_record
from qbank.platforms.downloads.posed import on_canvas
from qbank.platforms.html import PlatformHtml
from qbank.platforms.moodle import gap

FILES = {"moodle": "quiz.xml", "canvas": "quiz.zip"}
both = pytest.mark.parametrize("platform", FILES)

NEURON = '[[section]]\nfamily = "neuron"\n'
OWN = 'bank = "questions.toml"\n[[section]]\nquestion = "q"\n'
AWKWARD = r"a<b> & &lt; ]]> ~ # } {1:NUMERICAL:=1} {#1} \$\$ é 中"
SHOWN = AWKWARD.replace(r"\$", "$")


def exam_file(folder, text, own=""):
    (folder / "questions.toml").write_text(f'[[question]]\nname = "q"\n{own}', encoding="utf-8")
    (folder / "exam.toml").write_text(f"seed = 48151623\n{text}", encoding="utf-8")
    return folder / "exam.toml"


def pools(platform, exam, versions=1):
    """The items of each category or group, by its name."""
    file = exam.with_name(FILES[platform])
    run("export", platform, exam, "--versions", versions, "-o", file)
    if platform == "canvas":
        return read_canvas(file).groups
    return {path[1]: items for path, items in read_moodle(file).items() if path[1:]}


def only_item(platform, exam):
    ((item,),) = pools(platform, exam).values()
    return item


@both
def test_each_slot_is_a_pool_of_different_versions_whether_or_not_papers_are_shuffled(platform, tmp_path):
    text = '[[section]]\nfamily = ["neuron", "layer", "activation"]\nshuffle = true\npoints = 2.5\n'
    found = pools(platform, exam_file(tmp_path, text), 5)
    assert [name.split()[2] for name in found] == ["neuron", "layer", "activation"]
    for items in found.values():
        assert [item.version for item in items] == ["1", "2", "3", "4", "5"]
        assert len({item.stem.text for item in items}) == 5
        assert {item.points for item in items} == {Decimal("2.5")}


@both
def test_no_student_can_meet_a_concept_twice(platform, tmp_path):
    text = '[[section]]\nfamily = "concept"\ncount = 4\n[[section]]\nfamily = "concept"\nanswer = "written"\n'
    stems = [{item.stem.text for item in items} for items in pools(platform, exam_file(tmp_path, text), 25).values()]
    assert len(stems) == 5
    assert all(one and other and not one & other for one, other in combinations(stems, 2))
    assert sum(map(len, stems)) > 5


@both
def test_no_student_can_get_one_of_the_picked_twice(platform, tmp_path):
    text = (
        '[[section]]\nfamily = ["neuron", "layer", "network", "activation"]\npick = 2\nanswer = "number"\npoints = 3\n'
    )
    exam = exam_file(tmp_path, text)
    found = pools(platform, exam, 12).values()
    papers = json.loads(exam.with_name(f"{FILES[platform]}.record.json").read_bytes())["papers"]
    first, second = (
        {papers[int(item.version) - 1]["questions"][slot]["family"] for item in items}
        for slot, items in enumerate(found)
    )
    assert (len(first), len(second), len(first | second)) == (2, 2, 4)
    if platform == "canvas":  # their parts differ, so each is asked in one field for all the points
        assert {(item.type, item.points) for items in found for item in items} == {("numerical_question", 3)}


@both
@pytest.mark.parametrize(("bias", "key"), [("-0.8", "0"), ("-2.05", "-1.25"), ("-0.801", "-0.001")])
def test_exact_keys_of_zero_and_below_have_no_tolerance(platform, bias, key, tmp_path):
    own = f'problem = {{ x = [2, 1], layers = [{{ W = [[0.5, -0.2]], b = [{bias}], activation = "linear" }}] }}'
    exam = exam_file(tmp_path, OWN + 'answer = "number"\n', own)
    item = only_item(platform, exam)
    accepts = canvas_accepts if platform == "canvas" else lambda box, typed: moodle_match(box, typed).right
    steps = [step for step in range(-20, 21) if accepts(item.boxes[0], str(Decimal(key) + Decimal(step) / 10_000))]
    assert steps == [0]
    assert item.boxes[0].answers[0].text == key


def test_ranges_that_overlap_the_key_or_each_other(tmp_path):
    slips = ("x + 0.001", "x + 0.002", "x + 0.5", "x + 0.501", "x + 0.5")
    own = parametrised("x = [1.25]", "x + 1 / 30000", mistakes=slips)
    item = only_item("moodle", exam_file(tmp_path, OWN + 'answer = "number"\n', own))
    (box,) = item.boxes
    assert [answer.text for answer in box.answers] == ["1.250", "1.252", "1.750", "1.751", "*"]
    assert moodle_match(box, "1.251").right
    assert re.findall(r"m\d", moodle_match(box, "1.252").feedback.text) == ["m2"]
    assert re.findall(r"m\d", moodle_match(box, "1.751").feedback.text) == ["m3", "m4", "m5"]


def test_cloze_weights_add_up_to_the_points_and_box_widths_hide_the_key(tmp_path):
    text = '[[section]]\nfamily = "layer"\nanswer = "number"\nneurons = 3\nactivation = "tanh"\npoints = 12\n'
    (item, *_), *_ = pools("moodle", exam_file(tmp_path, text), 12).values()
    assert len(item.boxes) == 6 and sum(box.weight for box in item.boxes) == 12
    assert {max(len(answer.text) for answer in box.answers) for box in item.boxes} == {8}


def test_canvas_asks_a_lone_problem_in_full_and_names_each_entry(tmp_path):
    layer = '{ W = [[1, 2], [3, -4], [0.5, 1]], b = [1, 0.5, -1], activation = "relu" }'
    exam = exam_file(tmp_path, OWN + 'answer = "number"\n', f"problem = {{ x = [2, 3], layers = [{layer}] }}")
    items = [item for (item,) in pools("canvas", exam, 4).values()]
    assert [item.boxes[0].answers[0].text for item in items] == ["9", "-5.5", "3", "9", "0", "3"]
    assert sum(item.points for item in items) == 1
    assert r"Find entry 2 of the pre-activations \(\mathbf{z}\)." in items[1].stem.text
    assert "entry 2 is \\(-5.5\\)" in items[1].solution.text


def test_canvas_counts_the_entries_of_an_encoding_from_0_as_its_question_does(tmp_path):
    problem = 'problem = { family = "attention", position = 1, d_model = 4, embedding = [1, 1, 1, 1] }'
    items = [item for (item,) in pools("canvas", exam_file(tmp_path, OWN + 'answer = "number"\n', problem)).values()]
    asked = [re.search(r"Find entry (\d)", item.stem.text)[1] for item in items]
    assert "".join(asked) == "01" + "0123" + "0123"
    assert asked == [re.search(r"entry (\d)", item.name)[1] for item in items]
    assert r"entry 1 is \(0.5403\)" in items[3].solution.text  # cos 1
    posed = on_canvas(read_record(tmp_path / "quiz.zip.record.json")).values()
    assert [(each.part, each.asked.parts[0].symbol) for each in posed][3] == ("b.1", r"(\mathbf{p})_{1}")


def test_canvas_names_the_row_and_column_of_a_matrix_entry(tmp_path):
    exam = exam_file(tmp_path, '[[section]]\nfamily = "convolution"\nvariant = "values"\nanswer = "number"\n')
    items = [item for (item,) in pools("canvas", exam).values()]
    (question,) = json.loads((tmp_path / "quiz.zip.record.json").read_bytes())["papers"][0]["questions"]
    (values,), columns = question["answer"].values(), question["parts"][0]["columns"]
    assert len(items) == len(values)
    for item in items:
        row, column = map(int, re.search(r"row (\d+), column (\d+)", item.stem.text).groups())
        assert item.boxes[0].answers[0].text == values[(row - 1) * columns + column - 1]


def test_canvas_refuses_what_it_would_cut_short_and_moodle_takes_it(tmp_path):
    long = f'instructions = "{"< " * 4000}"\n'
    sections = (
        'answer = "number"\nplaces = 5\nactivation = "tanh"\n',
        "places = 6\n",
        long,
        'answer = "number"\nplaces = 4\n',
    )
    text = "".join(NEURON + keys for keys in sections)
    exam = exam_file(tmp_path, text)
    _, *faults = refusal("export", "canvas", exam, "--versions", 1, "-o", tmp_path / "quiz.zip").splitlines()
    assert [fault.split(": ")[0].strip() for fault in faults] == [f"section {n}, question {n} (neuron)" for n in (1, 3)]
    assert "places = 4 or fewer" in faults[0]
    assert "longer than 15,000 characters" in faults[1]
    assert not list(tmp_path.glob("quiz*"))
    assert next(iter(pools("moodle", exam).values()))[0].boxes[1].answers[0].tolerance == "0.00001"


@pytest.mark.parametrize(("formula", "places"), [("x / 32", 5), ("x / 9000", 4)])
def test_canvas_refuses_a_key_that_is_exact_or_small_and_has_five_places(tmp_path, formula, places):
    exam = exam_file(tmp_path, OWN + f'answer = "number"\nplaces = {places}\n', parametrised("x = [1]", formula))
    assert 'too small for that, answer = "choice"' in refusal("export", "canvas", exam, "-o", tmp_path / "quiz.zip")


@both
def test_the_sample_questions_export(platform, tmp_path):
    names = re.findall(r'\[\[question\]\]\nname = "(\w+)"', SAMPLE.read_text("utf-8"))
    names = [name for name in names if name not in IN_PARTS]  # test_export_parts.py has those
    exam = exam_file(tmp_path, OWN.replace('"q"', str(names)))
    shutil.copy(SAMPLE, tmp_path / "questions.toml")
    found = pools(platform, exam, 3)
    assert [name.split()[2] for name in found] == names
    assert [len(items) for items in found.values() if "essay" in items[0].type] == [1]  # it has no other version


@both
def test_an_instructors_text_stays_text(platform, tmp_path):
    own = f"text = '{AWKWARD}'\nright = '{AWKWARD}'\nsolution = '{AWKWARD}'\n"
    own += f"wrong = [{{ text = 'no', advice = '{AWKWARD}' }}]\n"
    exam = exam_file(tmp_path, f"title = '''{SHOWN} 1/2'''\n{OWN}instructions = 'First: {AWKWARD}'\n", own)
    item = only_item(platform, exam)
    right, wrong = sorted(item.boxes[0].answers, key=lambda answer: not answer.right)
    assert item.stem.text == f"First: {SHOWN}\n{SHOWN}"
    assert Page(right.text).text == SHOWN
    assert wrong.feedback.text.endswith(SHOWN)
    assert SHOWN in item.solution.text
    if platform == "canvas":
        assert read_canvas(tmp_path / "quiz.zip").title == f"{SHOWN} 1/2"
    else:
        assert next(iter(read_moodle(tmp_path / "quiz.xml")))[0] == f"{SHOWN} 1/2".replace("<", "‹").replace(">", "›")


def test_text_in_and_around_a_gap_stays_text(tmp_path):
    keys = f"text = '{AWKWARD} $x^{{1:A:2}}$'\nfind = ['s1', 's2']"
    own = parametrised("x = [3]", "x * 2", "s1 + 1", keys=keys, mistakes=["s1 - 4"])
    own += f"advice = '$x_{{1}} < \\frac{{1}}{{2}}$ {AWKWARD}'\n"
    item = only_item("moodle", exam_file(tmp_path, OWN + 'answer = "number"\n', own))
    assert item.stem.text.startswith(SHOWN)
    assert [box.answers[0].text for box in item.boxes] == ["6", "7"]
    assert re.fullmatch(rf"x₁ < 1 ?/ ?2 {re.escape(SHOWN)}", moodle_match(item.boxes[1], "2").feedback.text)


@pytest.mark.parametrize("face", ["(h)", "(n)", "(y)", "( )", ":)", ":-(", ";-)", "8-)", "B-)", "(heart)", "}-]"])
def test_moodle_finds_no_emoticon_in_words_or_maths(face):
    html = PlatformHtml("").blocks([Paragraph(literal(f"a>{face}")), Equations((f"f{face}",))])
    assert face not in html
    assert Page(html).text.startswith(f"a>{face}")
    assert Page(html).formulas == [f"f{face}"]


@both
@pytest.mark.parametrize("answer", ["number", "choice", "written"])
def test_students_are_told_to_type_decimals_where_there_is_a_box(platform, answer, tmp_path):
    exported = pools(platform, exam_file(tmp_path, f'{NEURON}count = 1\nanswer = "{answer}"'))
    assert {"never as fractions" in item.stem.text for (item,) in exported.values()} == {answer == "number"}


any_words = st.text(st.sampled_from("<>&;#{}\\$()[]:=%~\"' a1") | st.characters(categories=["L", "S"]), min_size=1)


@given(any_words)
def test_any_words_come_back_from_a_gap_as_they_were(words):
    choices = Menu((Choice(literal(words), True, ""), Choice(literal(words), False, literal(words))))
    text, (box,) = read_cloze(f"before {gap(choices, 1)} after")
    assert text == "before ▢ after"
    assert [(Page(each.text).text, each.right) for each in box.answers] == [(words, True), (words, False)]
    assert box.answers[1].feedback.text == words


@given(any_words)
def test_any_words_come_back_as_they_were(words):
    html = PlatformHtml("").blocks([Paragraph(literal(words)), Image(b"", "png", f"see {words}", 20)])
    page = Page(html)
    assert page.text.strip("\n").replace("’", "'") == words
    assert page.images[0]["alt"] == f"see {words}"
    assert not page.formulas
    assert not re.search(r"[{}]|\$\$|\\[(\[]", html)


@needs("katex")
@both
def test_maths_is_respelt_for_the_platforms_and_still_parses(platform, tmp_path):
    tex = r"\left\{ a < b \right\} > \begin{bmatrix} 1 \\(2) \end{bmatrix} \text{ if so}"
    item = only_item(platform, exam_file(tmp_path, OWN, f"text = '${tex}$'\nright = 'Yes'"))
    (formula,) = item.stem.formulas
    assert not re.search(r"[<>]|\\[{}(]", formula)
    assert katex_faults([item]) == []
    assert Page(PlatformHtml("").blocks([Equations((r"\text{a < b}",))])).formulas == [r"\text{a < b}"]


@both
@pytest.mark.parametrize("ending", ["png", "jpg"])
def test_an_own_image_travels_with_its_description(platform, ending, tmp_path):
    PIL.Image.new("RGB", (120, 40), "red").save(tmp_path / f"net.{ending}")
    own = f"text = 'What is it?'\nright = 'Red'\nimage = 'net.{ending}'\nalt = 'A \"red\" <box> {{1:NM:=1}}'"
    item = only_item(platform, exam_file(tmp_path, OWN, own))
    ((picture,), (image,)) = item.pictures.values(), item.stem.images
    assert image["alt"] == 'A "red" <box> {1:NM:=1}'
    assert picture.size == (120, 40)
    assert picture.getpixel((60, 20)) == pytest.approx((255, 0, 0), abs=2)


@both
def test_versions_share_one_sharp_and_described_diagram(platform, tmp_path):
    (items,) = pools(platform, exam_file(tmp_path, NEURON + 'activation = "sigmoid"\ninputs = 3\n'), 4).values()
    ((source, alt, width),) = {(i["src"], i["alt"], i["width"]) for item in items for i in item.stem.images}
    assert "x sub 3 with weight w sub 3" in alt
    assert "sigmoid" in alt
    assert items[0].pictures[source].width == pytest.approx(2 * int(width), abs=2)


def test_the_canvas_quiz_arrives_closed_with_the_exams_settings(tmp_path):
    exam = exam_file(
        tmp_path, f'duration = "1 hour 30 minutes"\ninstructions = "Take $e = 2.718$."\n{NEURON}count = 3\n'
    )
    pools("canvas", exam)
    settings = read_canvas(tmp_path / "quiz.zip").settings
    assert (settings["available"], settings["hide_results"], settings["allowed_attempts"]) == ("false", "always", "1")
    assert (settings["points_possible"], settings["time_limit"]) == ("3", "90")
    assert Page(settings["description"]).formulas == ["e = 2.718"]


def test_moodle_has_the_instructions_outside_every_pool(tmp_path):
    pools("moodle", exam_file(tmp_path, f'title = "top"\ninstructions = "Take $e = 2.718$."\n{NEURON}'))
    (description,) = read_moodle(tmp_path / "quiz.xml")["Exam top",]
    assert (description.type, description.stem.formulas) == ("description", ["e = 2.718"])


@both
def test_the_formula_sheet_covers_every_question_that_can_be_picked(platform, tmp_path):
    text = 'formula_sheet = true\n[[section]]\nfamily = ["neuron", "loss"]\npick = 1\n'
    pools(platform, exam_file(tmp_path, text), 8)
    if platform == "canvas":
        front = Page(read_canvas(tmp_path / "quiz.zip").settings["description"])
    else:
        front = read_moodle(tmp_path / "quiz.xml")["Exam",][0].stem
    assert front.text.startswith("Formula sheet")
    assert {tex.split()[0] for tex in front.formulas} >= {"z", "L"}


def test_a_second_canvas_import_cannot_overwrite_other_questions(tmp_path):
    exam = exam_file(tmp_path, NEURON)
    one, other = (export("canvas", exam, versions=2, seed=seed, output=tmp_path / f"{seed}.zip") for seed in (1, 2))
    assert set(read_canvas(one.file).idents) & set(read_canvas(other.file).idents) == {"root_section"}


@both
def test_a_seed_gives_the_same_bytes_and_is_not_in_them(platform, tmp_path):
    exam = exam_file(tmp_path, NEURON)
    one, other = (export(platform, exam, versions=2, output=tmp_path / name / FILES[platform]) for name in "ab")
    assert one.file.read_bytes() == other.file.read_bytes()
    assert "48151623" not in (repr(read_canvas(one.file)) if platform == "canvas" else one.file.read_text("utf-8"))


def test_an_export_is_the_same_with_workers_and_can_avoid_a_paper_exam(tmp_path):
    exam = exam_file(tmp_path, NEURON + "count = 2\n")
    run("exam", exam, "--versions", 3, "--format", "json", "-o", tmp_path / "paper")
    run("export", "moodle", exam, "--versions", 3, "--workers", 2, "-o", tmp_path / "same.xml")
    run("export", "moodle", exam, "--versions", 3, "--avoid", tmp_path / "paper", "-o", tmp_path / "other.xml")
    alone = export("moodle", exam, versions=3, output=tmp_path / "alone.xml")
    assert read_record(tmp_path / "same.xml.record.json") == read_record(alone.record_file)
    assert not fingerprints_in(tmp_path / "other.xml.record.json") & fingerprints_in(tmp_path / "paper")


def test_records_stand_side_by_side_and_none_is_replaced_unasked(tmp_path):
    exam, paper_record = exam_file(tmp_path, NEURON), tmp_path / "record.json"
    paper_record.write_text("a paper exam", encoding="utf-8")
    pools("moodle", exam, 2)
    pools("canvas", exam, 3)
    pools("moodle", exam, 2)  # the same again is no loss
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert {path.name for path in tmp_path.glob("*.json")} == {
        "record.json",
        *(f"{f}.record.json" for f in FILES.values()),
    }

    assert "--force" in refusal("export", "moodle", exam, "--versions", 3, "-o", tmp_path / "quiz.xml")
    for name in ("record.json", "exam.toml", "quiz.zip"):
        assert "ends in .xml" in refusal("export", "moodle", exam, "-o", tmp_path / name, "--force")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

    run("export", "moodle", exam, "--versions", 3, "-o", tmp_path / "quiz.xml", "--force")
    assert len(json.loads((tmp_path / "quiz.xml.record.json").read_bytes())["papers"]) == 3
    assert paper_record.read_text("utf-8") == "a paper exam"


def test_a_file_that_is_not_an_export_of_ours_is_kept(tmp_path):
    exam, theirs = exam_file(tmp_path, NEURON), tmp_path / "quiz.xml"
    theirs.write_text("<quiz/>", encoding="utf-8")
    assert "--force" in refusal("export", "moodle", exam, "--versions", 1, "-o", theirs)
    assert theirs.read_text("utf-8") == "<quiz/>"


def test_the_default_place_is_a_new_folder_and_a_folder_can_be_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exam = exam_file(tmp_path, NEURON)
    written = [export("Canvas", exam, versions=1, output=output).file for output in (None, None, "output")]
    assert [path.as_posix() for path in written] == [
        "output/exam-canvas/exam.zip",
        "output/exam-canvas-2/exam.zip",
        "output/exam.zip",
    ]


@pytest.mark.parametrize("versions", [0, 5_001])
def test_too_few_or_too_many_versions_are_refused(versions, tmp_path):
    exam = exam_file(tmp_path, NEURON + "count = 2\n")
    assert "must be from 1 to 10,000" in refusal("export", "moodle", exam, "--versions", versions, "-o", tmp_path)


@both
def test_a_title_cannot_break_the_xml(platform, tmp_path):
    exam = exam_file(tmp_path, f'title = "/A\\u0001\\uffff{"/" * 150}B"\nduration = "until noon"\n{NEURON}')
    assert len(pools(platform, exam)) == 1
    assert platform == "moodle" or "time_limit" not in read_canvas(tmp_path / "quiz.zip").settings


@pytest.mark.parametrize("example", ["basic", "indian-university", "us-midterm"])
def test_no_starter_exam_tells_students_online_to_circle(example, tmp_path):
    file, *_ = init(tmp_path, example=example)
    text = export("moodle", file, versions=1, output=tmp_path / "quiz.xml").file.read_text("utf-8")
    assert "<question " in text and not re.search(r"\b[Cc]ircle (the|one|your)", text)
