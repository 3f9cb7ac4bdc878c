"""An exam with answer sheets: what they hold, what they hide, and what a rebuild does to them."""

import json
import shutil
from collections import defaultdict
from decimal import Decimal
from itertools import combinations

import pytest
from exam_files import NEURONS, exam_file, files_in, papers_of, roster_file
from msgspec.structs import replace
from own_questions import saved
from support import ROOT, refusal, run
from translating import Blotted, english_in

import qbank
from qbank.content.language import speaking
from qbank.core.errors import QbankError
from qbank.documents.answer_sheets import printed_sheets, sheet_pages
from qbank.documents.sheet_rows import Blank, rows_of
from qbank.exams.answer_sheets import code_in, read_sheets
from qbank.exams.record import Digits, read_record
from qbank.families import family_names
from qbank.marking.columns import answer_columns
from qbank.questions.fields import fields_of
from qbank.scanning.scripts import CurrentSheets
from qbank.scanning.store import Scan

CHOICES = 'family = "neuron"\nanswer = "choice"'
WRITTEN = 'family = "neuron"\nanswer = "written"'
STORED = ROOT / "tests" / "answer_sheets_1"


def record_of(folder, *sections, top="seed = 7", **options):
    file = exam_file(folder, *sections, top=top)
    return qbank.exam(file, answer_sheets=True, format="json", output=folder / "out", **options).record


def own_number(folder, formula, x="{ from = 11, to = 99, decimals = 0 }", more=""):
    """The top of an exam file whose bank has one question, q."""
    question = f'name = "q"\ntext = "Find y for <<x>>."\nanswer = "number"\nvariables.x = {x}\n{more}'
    saved(folder, f'[[question]]\n{question}\nstep = [{{ name = "y", formula = "{formula}" }}]')
    return 'seed = 7\nbank = "questions.toml"'


def boxes_of(record, paper):
    return [box for page in sheet_pages(record, paper) for box in page.boxes]


def fits(value, powers):
    digits = abs(value).scaleb(-min(powers))
    return digits == int(digits) and digits < 10 ** len(powers)


def assert_apart(boxes):
    for box in boxes:
        x, y, width, height = box.mm
        assert 12 <= x <= x + width <= 198 and 31 <= y <= y + height <= 248
    for one, other in combinations((box.mm for box in boxes), 2):
        assert any(one[at] + one[at + 2] <= other[at] or other[at] + other[at + 2] <= one[at] for at in (0, 1))


@pytest.fixture
def built(tmp_path):
    """A folder with sheets for two students, and the command that rebuilds it."""
    roster = roster_file(tmp_path, ["02", "03"])
    command = ["exam", exam_file(tmp_path), "-o", tmp_path / "out", "--format", "tex", "--roster", roster]
    run(*command, "--answer-sheets")
    return tmp_path / "out", command


@pytest.mark.parametrize("family", family_names())
def test_a_familys_hardest_questions_have_room_for_key_and_mistakes(family, tmp_path):
    answer = "choice" if family == "concept" else "number"
    record = record_of(
        tmp_path, f'family = "{family}"\ndifficulty = "hard"\nanswer = "{answer}"\ncount = 3', versions=3
    )
    pages = [sheet_pages(record, paper) for paper in record.papers]
    assert len({tuple(page.boxes for page in each) for each in pages}) == 1
    reread = read_record(tmp_path / "out")
    assert [sheet_pages(reread, paper) for paper in reread.papers] == pages
    for page in pages[0]:
        assert_apart(page.boxes)
    powers = defaultdict(list)
    for box in boxes_of(record, record.papers[0]):
        if box.power is not None and not box.spare:
            powers[box.column, box.entry].append(box.power)
    assert {box.column for page in pages[0] for box in page.boxes} == {
        "name",
        "student",
        *answer_columns(record.papers),
    }
    for paper in record.papers:
        for number, question in enumerate(paper.questions, 1):
            for field in (each for each in fields_of(question, number) if each.kind == "numbers"):
                assert all(fits(value, powers[field.id, entry]) for entry, value in enumerate(field.key))
                slips = [value for slip in question.slips for value in slip.values[field.part.name] if abs(value) < 1e9]
                assert all(fits(Decimal(int(value)), powers[field.id, 0]) for value in slips)


@pytest.mark.parametrize(("rows", "columns"), [(1, 3), (1, 20), (20, 1), (3, 3), (7, 4), (20, 20)])
@pytest.mark.parametrize("digits", [Digits(3, 0), Digits(3, 3), Digits(11, 12)])
def test_every_entry_of_any_shape_has_its_boxes_once_with_spares_on_the_same_page(rows, columns, digits):
    shape = {"rows": rows, "columns": columns, "digits": digits}
    pieces = rows_of(Blank(column="1", number="1", label="", kind="numbers", options=(), points=1, **shape))
    signs = []
    for piece in pieces:
        assert piece.height <= 160
        assert_apart(piece.drawing.lowered(46).boxes)
        first, spare = ([box for box in piece.drawing.boxes if box.spare == each] for each in (False, True))
        assert [(box.entry, box.power) for box in first] == [(box.entry, box.power) for box in spare]
        here = [box for box in first if box.sign]
        assert here == sorted(here, key=lambda box: box.entry) == sorted(here, key=lambda box: box.mm[1::-1])
        signs += here
    assert sorted(box.entry for box in signs) == list(range(rows * columns))


def test_ten_choices_and_ten_numbers_fit_one_page_in_any_order(tmp_path):
    sections = [f"{CHOICES}\noptions = 6", 'question = "q"\nplaces = 4'] * 10
    record = record_of(tmp_path, *sections, top=own_number(tmp_path, "x / 7"))
    (page,) = sheet_pages(record, record.papers[0])
    assert len({box.column for box in page.boxes} - {"name", "student"}) == 20


def test_boxes_do_not_follow_the_key_even_of_a_lone_paper(tmp_path):
    layouts, lengths = set(), set()
    top = own_number(tmp_path, "x * x * x", "{ from = -20, to = 20, decimals = 0 }")
    for seed in range(8):
        record = record_of(tmp_path, 'question = "q"', top=top, seed=seed, force=True)
        layouts.add(tuple(boxes_of(record, record.papers[0])))
        lengths.add(record.papers[0].questions[0].answer["y"][0].adjusted())
    assert len(layouts) == 1 and max(lengths) == 3 > min(lengths)


def test_a_shuffled_question_takes_its_boxes_with_it(tmp_path):
    section = 'family = ["parameters", "neuron", "layer"]\nanswer = "number"\nshuffle = true'
    record, seen = record_of(tmp_path, section, versions=6), defaultdict(set)
    for paper in record.papers:
        boxes = boxes_of(record, paper)
        for number, slot in enumerate(paper.slots, 1):
            seen[slot].add(tuple((box.entry, box.power) for box in boxes if box.column[0] == str(number)))
    assert len({paper.slots for paper in record.papers}) > 1
    assert [len(each) for each in seen.values()] == [1, 1, 1]


def test_nothing_printed_depends_on_the_seed_or_the_answers(tmp_path):
    record = record_of(tmp_path, CHOICES, NEURONS)
    paper = record.papers[0]
    choice, number = paper.questions
    rotated = zip(choice.options, choice.options[1:] + choice.options[:1], strict=True)
    others = (
        replace(choice, options=tuple(replace(one, mistake=other.mistake) for one, other in rotated), answer={}),
        replace(number, answer=dict.fromkeys(number.answer, (Decimal("-987.654"),)), slips=(), fingerprint=""),
    )
    assert printed_sheets(replace(record, seed=8), replace(paper, questions=others)) == printed_sheets(record, paper)


def test_a_number_too_long_for_a_line_is_refused(tmp_path):
    shape = {"rows": 1, "columns": 1, "digits": Digits(13, 11)}
    with pytest.raises(QbankError, match="question 4 needs 24 digit boxes"):
        rows_of(Blank(column="4", number="4", label="", kind="numbers", options=(), points=1, **shape))
    file = exam_file(tmp_path, f"{WRITTEN}\npoints = 20\ncount = 100")
    assert "at most 99 answer sheets" in refusal("exam", file, "--answer-sheets", "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_only_a_paper_without_a_name_asks_for_an_id_and_on_every_page(tmp_path):
    record = record_of(tmp_path, f"{WRITTEN}\ncount = 4", top="seed = 7\nid_digits = 7")
    pages = sheet_pages(record, record.papers[0])
    assert [[box.position for box in page.boxes if box.column == "student"] for page in pages] == [list(range(7))] * 2
    record = record_of(tmp_path, WRITTEN, roster=roster_file(tmp_path, ["01"]), force=True)
    assert [(box.column, box.frame) for box in boxes_of(record, record.papers[0])] == [("1", True)]
    assert "id_digits must be from 1 to 20" in refusal("exam", exam_file(tmp_path, top="id_digits = 21"))


def test_the_boxes_for_an_id_have_the_exams_own_label(tmp_path):
    record = record_of(tmp_path, WRITTEN, top='seed = 7\nid_label = "Roll No"')
    words = {each.text for each in printed_sheets(record, record.papers[0])[0].common.letterings}
    assert "Roll No" in words and "ID" not in words


def test_every_word_is_translated(tmp_path):
    with speaking(Blotted()):
        wide = 'family = "layer"\nanswer = "number"\nneurons = 5'
        record = record_of(tmp_path, CHOICES, wide, WRITTEN, top='title = "Ω"\nseed = 1')
        sheets = printed_sheets(record, record.papers[0])
    assert not [each for sheet in sheets for each in (sheet.own + sheet.common).letterings if english_in(each.text)]


def test_turning_sheets_on_changes_no_question(tmp_path):
    file = exam_file(tmp_path, NEURONS, CHOICES)
    plain = papers_of(file, tmp_path / "a", "--versions", 3)
    assert papers_of(file, tmp_path / "a", "--versions", 3, "--answer-sheets") == plain
    file = exam_file(tmp_path, NEURONS, CHOICES, top='title = "Quiz"\nseed = 7\nanswer_sheets = true')
    assert papers_of(file, tmp_path / "b", "--versions", 3) == plain
    assert read_record(tmp_path / "a").sheet_plan == read_record(tmp_path / "b").sheet_plan is not None


def test_print_and_a_rebuild_keep_the_sheets(built):
    folder, command = built
    first = files_in(folder)
    run(*command)
    assert files_in(folder) == first
    for name in ("answer-sheets.json", "answer-sheets.tex"):
        (folder / name).unlink()
    run("print", folder, "--format", "tex")
    assert files_in(folder) == first


def test_a_late_student_a_new_title_and_other_paper_spoil_no_sheet(built, tmp_path):
    folder, command = built
    before = read_sheets(folder)
    roster_file(tmp_path, {"01": "Late", "02": "Corrected", "03": "Student 03"})
    exam_file(tmp_path, top='title = "Quiz 1"\nseed = 7')
    run(*command, "--paper", "letter", "--large-print")
    after = read_sheets(folder)
    assert (after.exam, after.pages[1:], after.page_mm) == (before.exam, before.pages, (215.9, 279.4))
    assert not (folder / "replaced").exists()


def test_a_late_key_that_does_not_fit_widens_only_its_own_paper(tmp_path):
    top = own_number(tmp_path, "x * 10", "{ from = 41, to = 100, decimals = 0 }")
    first = record_of(tmp_path, 'question = "q"', top=top, versions=12)
    later = record_of(tmp_path, 'question = "q"', top=top, versions=60)
    assert [sheet_pages(later, each) for each in later.papers[:12]] == [
        sheet_pages(first, each) for each in first.papers
    ]
    highest = {
        (paper.questions[0].answer["y"][0] == 1000, max(box.power or 0 for box in boxes_of(later, paper)))
        for paper in later.papers
    }
    assert highest == {(False, 2), (True, 4)}


def test_a_redrawn_paper_is_stale_and_another_exam_is_foreign(built, tmp_path):
    folder, command = built
    old = read_sheets(folder)
    code = code_in(old.code(old.pages[0], 2).payload)
    assert old.page_of(code) == old.pages[0]
    exam_file(tmp_path, f"{NEURONS}\nseed = 2")
    run(*command, "--force")
    scan = Scan(name="page", file="page.jpg", number=0, kind="sheet", code=code)
    assert (read_sheets(folder).page_of(code), CurrentSheets(read_sheets(folder)).version_of(scan)) == (None, "02")
    shutil.rmtree(folder)
    exam_file(tmp_path, top='title = "Resit"\nseed = 7')
    run(*command, "--answer-sheets")
    assert (read_sheets(folder).page_of(code), CurrentSheets(read_sheets(folder)).version_of(scan)) == (None, None)


def test_turning_sheets_off_keeps_what_reads_those_already_printed(built):
    folder, command = built
    first = files_in(folder)
    run(*command, "--no-answer-sheets")
    assert not list(folder.glob("answer-sheets*")) and "Answer sheet" not in (folder / "questions.tex").read_text(
        "utf-8"
    )
    assert files_in(folder / "replaced") == {name: first[name] for name in ("record.json", "answer-sheets.json")}


def test_replaced_responses_keep_their_sheets_description(built):
    folder, command = built
    first = files_in(folder)
    (folder / "responses.csv").write_text("student,1a\n02,1\n")
    run(*command, "--force", "--seed", 8, "--no-answer-sheets")
    assert files_in(folder / "replaced")["answer-sheets.json"] == first["answer-sheets.json"]
    assert not list(folder.glob("answer-sheets*"))


def test_a_users_own_file_of_that_name_is_left_alone(tmp_path):
    command = ["exam", exam_file(tmp_path), "-o", tmp_path / "out", "--format", "tex"]
    run(*command)
    (tmp_path / "out" / "answer-sheets.tex").write_text("mine")
    assert "may be your own work" in refusal(*command, "--answer-sheets")
    run(*command, "--seed", 8, "--force")
    assert (tmp_path / "out" / "answer-sheets.tex").read_text() == "mine"


def test_a_booklet_template_that_leaves_the_sheets_out_is_refused(built, tmp_path):
    (tmp_path / "mine" / "latex").mkdir(parents=True)
    (tmp_path / "mine" / "latex" / "booklet.tex.j2").write_text("\\begin{document}\n\\end{document}\n")
    assert "leaves out the answer sheets" in refusal(*built[1], "--templates", tmp_path / "mine")


def test_sheets_of_format_1_are_read():
    """The stored sample is never regenerated: it stands for sheets that are already on paper."""
    sheets = read_sheets(STORED)
    code = code_in("118118764349901210806423")
    page = sheets.page_of(code)
    assert (page.version, page.page, code.corner, page.codes[code.corner]) == ("1", 1, 2, (182, 251, 16, 16))
    stored = json.loads((STORED / "answer-sheets.json").read_text())["pages"][0]["boxes"]
    for box, data in zip(page.boxes, stored, strict=True):
        assert {name: getattr(box, name) for name in data} == data | {"mm": tuple(data["mm"])}
    assert set().union(*stored) == {"column", "mm", "option", "entry", "sign", "power", "position", "frame", "spare"}
    assert read_record(STORED).sheet_plan.digits == (Digits(3, 3),) * 3


@pytest.mark.parametrize(
    ("text", "message"), [(None, "--answer-sheets"), ('{"format": 2}', "newer qbank"), ('{"format": 1}', "damaged")]
)
def test_a_description_that_cannot_be_read_says_why(text, message, tmp_path):
    if text:
        (tmp_path / "answer-sheets.json").write_text(text)
    with pytest.raises(QbankError, match=message):
        read_sheets(tmp_path)


def test_a_caption_counts_entries_as_the_question_does_and_moves_no_box(tmp_path):
    section = 'family = "attention"\nvariant = "positional_encoding"\ndifficulty = "hard"\nanswer = "number"'
    (tmp_path / "exam.toml").write_text(f"seed = 1\nanswer_sheets = true\n[[section]]\n{section}", encoding="utf-8")
    run("exam", tmp_path / "exam.toml", "--format", "json", "-o", tmp_path)
    record = read_record(tmp_path)
    paper, (question,) = record.papers[0], record.papers[0].questions
    words = {each.text for sheet in printed_sheets(record, paper) for each in sheet.common.letterings}
    assert "Entries 0 to 5, from the top down" in words
    from_1 = replace(question, parts=tuple(replace(part, counted_from=1) for part in question.parts))
    assert sheet_pages(record, paper) == sheet_pages(record, replace(paper, questions=(from_1,)))
