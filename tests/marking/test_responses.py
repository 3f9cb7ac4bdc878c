"""Responses tables as people make them, and every fault in one."""

import datetime
import subprocess
import time

import openpyxl
import pytest
from exam_files import exam_file
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.worksheet.formula import ArrayFormula
from sittings import CLASS, graded, posed, read_rows, responses, small_exam
from support import needs, refusal, run

import qbank
from qbank.core.errors import QbankError
from qbank.core.tables import InputTable, read_table
from qbank.exams.record import Student
from qbank.marking.responses import HEADINGS
from qbank.marking.results import mark_class

KEY = posed(answer="choice").key.label
SLIP = next(option for option in posed(answer="choice").options if option.mistake).label
HEADER = "student,1,2a,2b,3\n"
CLEAN = f"{HEADER}0041,{KEY},0.9,0.711,4\n0042,{SLIP},1,0.731,2.5\n"
SCORES = {"0041": "8", "0042": "3.5", "0043": ""}


@pytest.fixture
def exam(tmp_path):
    small_exam(tmp_path)
    return tmp_path


def scores(folder, table, *options):
    return {student: row["score"] for student, row in graded(folder, table, *options).items()}


def faults(folder, table, *options):
    message = refusal("grade", folder, responses(folder, table), *options)
    assert not (folder / "grades.csv").exists()
    return message


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        CLEAN.replace("\n00", "\n"),
        CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
        CLEAN.replace("0042", f"{HEADER}0042"),
        f"Quiz;\n\n Student ID ;Q1;2 (a);2 (b);Q3\n41.0; {KEY.lower()} ;,9;0,711;4/4\n;;\n'0042;{SLIP};1;0,731;2,5",
        f"3\t2b\t2a\t1\tTimestamp\tID\n2.5\t.731\t1\t{SLIP}\tnoon\t0042\n4\t.711\t9/10\t{KEY}\tnoon\t0041\n",
        f"student,1,2,3\n0041,{KEY},0.9; 0.711,4\n0042,{SLIP},z=1 a=0.731,2.5\n",
        f'Student,ID,1a,2a,2b,3\n"Müller, Zoë",0041,{KEY},0.9,0.711,4\n"O\'Neill, Seán",0042,{SLIP},1,0.731,2.5\n',
        CLEAN + "0043,Absent,,,\n",
        CLEAN + "Total,,1.9,1.442,6.5\n",
    ],
)
def test_the_same_answers_however_they_are_saved(exam, table):
    assert scores(exam, table) == SCORES


def test_a_workbook_and_an_answer_that_it_made_a_date(exam):
    book = openpyxl.Workbook()
    for row in (["student", 1, "2a", "2b", 3], [41, KEY, 0.6 + 0.3, 0.712, 4], [42, SLIP, 1, 0.731, 2.5]):
        book.active.append(row)
    book.save(exam / "answers.xlsx")
    run("grade", exam, exam / "answers.xlsx", "--no-feedback")
    assert {row["student"]: row["score"] for row in read_rows(exam / "grades.csv")} == SCORES
    book.active["C3"] = datetime.date(2027, 1, 2)
    book.save(exam / "answers.xlsx")
    assert "row 3, column 2a: '2027-01-02' is what a spreadsheet made" in refusal("grade", exam, exam / "answers.xlsx")


def workbook(folder, *sheets, formats=()):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Group {number}")
        for row in rows:
            sheet.append(row)
    for cell, format in dict(formats).items():
        sheet[cell].number_format = format
    book.save(folder / "answers.xlsx")
    return folder / "answers.xlsx"


@pytest.mark.parametrize(
    ("value", "format", "text"),
    [(0.66667, "0.000%", "66.667%"), (0.07, "0%", "7%"), (75, '0"%"', "75"), (75, r"0\%", "75"), (0.75, "0.0", "0.75")],
)
def test_a_cell_in_per_cent_is_read_as_it_was_typed(tmp_path, value, format, text):
    path = workbook(tmp_path, [["student", 1], [41, value]], formats={"B2": format})
    assert read_table(path, HEADINGS).rows[0].cells == ("41", text)


@pytest.mark.parametrize(("cell", "score"), [(1234, "1"), ("1.234", "1"), (1.234, "0")])
def test_the_point_of_a_numeric_cell_never_parts_thousands(tmp_path, cell, score):
    bank = '[[question]]\nname = "q"\ntext = "?"\nvariables = { n = [617] }\nstep = [{ name = "y", formula = "2 * n" }]'
    (tmp_path / "bank.toml").write_text(bank, encoding="utf-8")
    file = exam_file(tmp_path, 'question = ["q"]', top='seed = 1\nlanguage = "de"\nbank = "bank.toml"')
    run("exam", file, "-o", tmp_path, "--format", "json")
    run("grade", tmp_path, workbook(tmp_path, [["student", "version", 1], [41, 1, cell]]), "--no-feedback")
    assert read_rows(tmp_path / "grades.csv")[0]["score"] == score


def test_a_mark_in_per_cent_is_not_taken_for_its_fraction(exam):
    path = workbook(exam, [["student", 1, "2a", "2b", 3], [41, KEY, 0.9, 0.711, 0.75]], formats={"E2": "0%"})
    assert "row 2, column 3: '75%'" in refusal("grade", exam, path)


FORMULAS = [["student", 1, 2], [41, "=1+1", 3], [42, 4], [], [43, '=IF(1, "", 1)', "=B2*3"]]


def test_a_formula_with_no_result_is_no_blank(tmp_path):
    cells = [row.cells for row in read_table(workbook(tmp_path, FORMULAS), HEADINGS).rows]
    assert cells == [("41", "=1+1", "3"), ("42", "4"), ("43", '=IF(1, "", 1)', "=B2*3")]


@needs("localc")
def test_a_formula_that_a_spreadsheet_saved_is_read_as_its_result(tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["localc", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved"]
    subprocess.run([*command, workbook(tmp_path, FORMULAS)], check=True, capture_output=True)
    cells = [row.cells for row in read_table(tmp_path / "saved/answers.xlsx", HEADINGS).rows]
    assert cells == [("41", "2", "3"), ("42", "4"), ("43", "", "6")]


def test_the_sheet_that_is_read_is_one_that_shows_and_has_rows(tmp_path):
    path = workbook(
        tmp_path, [["student", "name", 1]], [["student", "name", 1], [41, "", "A"]], [["student", 1], [101.123, "B"]]
    )
    book = openpyxl.load_workbook(path)
    book["Group 2"].sheet_state = "hidden"
    book["Group 3"]["C2"] = ArrayFormula("C2", "=SUM(A2:A3)")
    book.save(path)
    assert [row.cells for row in read_table(path, HEADINGS).rows] == [("101.123", "B", "=SUM(A2:A3)")]


def test_a_formula_with_no_result_is_no_id(tmp_path):
    path = workbook(tmp_path, [["id", "name"], [41, "Zoë"], ["='Sheet 2'!A2", "Bo"]])
    assert "row 3: a formula has no result" in refusal("exam", exam_file(tmp_path), "--roster", path, "-o", tmp_path)


def test_another_sheet_of_students_is_named(exam):
    header, row = ["student", 1, "2a", "2b", 3], [KEY, 0.9, 0.711, 4]
    path = workbook(exam, [header, [41, *row]], [["Remarks"], ["None"]], [header, [42, *row]], [header])
    (note,) = qbank.grade(exam, path, feedback=False).results.notes
    assert f"the sheet 'Group 1' of {path} is read, and not 'Group 3'. Put" in note


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0043,Z,1,1,1", "row 4, column 1: 'Z' is not one letter from A to D"),
        ("0043,A,abc,1,1", "row 4, column 2a: 'abc' is not a number"),
        ("0043,A,1,NaN,1", "row 4, column 2b: 'NaN' is not a number"),
        ("0043,A,1e999999999,1,1", "row 4, column 2a: '1e999999999' is out of range"),
        ("0043,A,1/0,1,1", "divides by zero"),
        ("0043,A,02-Jan,1,1", "took for a date"),
        ("0043,A,#NAME?,1,1", "took for a formula"),
        ("0043,A,1,1,5", "row 4, column 3: a mark of 5 is not from 0 to 4"),
        ("0043,A,1,1,1/2", "not out of 4"),
        ("0043,A,1,1,", "row 4, column 3: this written question has no mark yet"),
        ("0043,A,0,9,1,1", "row 4: it has 6 cells under 5 headings"),
        ("0043,A,0,9,1,", "row 4: it has 6 cells under 5 headings"),
        ("0099,A,1,1,1", "row 4, column student: unknown student '0099'"),
        ("2.02E+11,A,1,1,1", "shortened the id"),
        ("41,A,1,1,1", "row 4, column student: student 0041 is repeated from row 2"),
        (",A,1,1,1", "row 4, column student: the student's id is missing"),
    ],
)
def test_a_fault_is_placed_and_nothing_is_graded(exam, row, message):
    assert message in faults(exam, CLEAN + row)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("student,1,2a,3\n0041,A,1,1\n0042,A,1,1", "1 fault, so nothing was graded.\n  row 1: there is no column 2b."),
        ("who,1,2a,2b,3\n0041,A,1,1,1", "there is no 'student' column"),
        ("student,name,first,second\n0041,Zoë,A,1", "there is no '1' column"),
        ("student,1,Q1,2a,2b,3\n0041,A,B,1,1,1", "row 1, column Q1: question 1 has two columns"),
        ("student,1,2a,2b,3,4\n0041,A,1,1,1,B", "column 4: the exam has 3 questions"),
        ("student,1,2,2a,2b,3\n0041,A,5 6,1,1,1", "row 2, column 2: on this student's paper, question 2 goes under 2a"),
        ("student,1,2,3\n0041,A,0.711,1", "row 2, column 2: '0.711' does not give each part"),
        (HEADER, "has no answers"),
        ("", "is empty"),
    ],
)
def test_a_fault_in_the_columns(exam, table, message):
    assert message in faults(exam, table)


def test_every_fault_is_listed_at_once(exam):
    assert "has 3 faults" in faults(exam, f"{HEADER}0041,Z,x,1,1\n7,A,1,1,1")


def test_an_unreadable_answer_scores_0_only_on_request_and_is_listed(exam):
    table = f"{HEADER}0041,{KEY},dunno,0.711,4\n0042,wrong,WRONG,-,0\n"
    assert scores(exam, table, "--zero-unreadable") == {"0041": "7", "0042": "0", "0043": ""}
    assert "row 2, column 2a: &#39;dunno&#39; cannot be read" in (exam / "report.html").read_text(encoding="utf-8")


def test_an_empty_row_is_an_absence_in_a_class_list_and_a_blank_script_otherwise(exam):
    class_list = f"student,name,1,2a,2b,3\n0041,Zoë,{KEY},,,0\n0042,Seán,,,,\n"
    assert [row["status"] for row in graded(exam, class_list).values()] == ["marked", "absent", "absent"]
    assert scores(exam, f"{HEADER}0041,{KEY},,,0\n0042,,,,\n", "--drop", "3") == {"0041": "2", "0042": "0", "0043": ""}


def test_ids_that_differ_only_in_zeros_or_case_are_kept_apart(tmp_path):
    small_exam(tmp_path, [Student("041", "A"), Student("0041", "B"), Student("x", "C", {"email": "C@example.edu"})])
    assert "could be student 041 or 0041" in faults(tmp_path, f"{HEADER}41,A,1,1,1")
    assert scores(tmp_path, f"{HEADER}0041,,,,1\n041,,,,2\nc@example.edu,,,,3") == {"041": "2", "0041": "1", "x": "3"}


KNOWN = (
    Student("1", "Zoë Anna Müller", {"email": "zm@example.edu", "register_no": "2", "username": "zm"}),
    Student("2", "Seán O'Neill", {"email": "so@example.edu", "register_no": "1"}),
    Student("3", "Xiao Ming Müller", {"email": "xm@example.edu"}),
)


def marked(folder, table):
    """The written question's mark by student, and the notes."""
    results = mark_class(small_exam(folder, KNOWN), read_table(responses(folder, table), HEADINGS), drop=["1", "2"])
    return {script.student.id: script.score for script in results.scripts}, results.notes


@pytest.mark.parametrize(
    "table",
    [
        "student,3\n#zm,4\nSO@example.edu,1",
        "student,3\n１,４\n２,１",
        "Register No.,3\n2,4\n1,1",
        "ID number,Email address,3\n,zm@example.edu,4\n2,,1",
        "Nachname;Vorname;E-Mail-Adresse;Frage 3;Antwort 3;Richtige Antwort 3\n"
        "Müller;Zoë;zm@example.edu;Wie?;4;0\nO'Neill;Seán;so@example.edu;Wie?;1;0",
        "ID,Start time,Completion time,Email,Name,Roll No,3,Points - 3\n"
        "2,,,ta@example.edu,Tess Tutor,1,4,\n1,,,ta@example.edu,Tess Tutor,2,1,",
        "Timestamp,Email,Email,3. Why?,3. Why? [Score],3. Why? [Feedback],4. Any comments?\n"
        "noon,zm@example.edu,z@example.org,4,0 / 0,,Fun\nnoon,so@example.edu,,1,0 / 0,,",
    ],
)
def test_any_identifier_finds_the_student_and_other_columns_do_no_harm(tmp_path, table):
    assert marked(tmp_path, table)[0] == {"1": 4, "2": 1}


@pytest.mark.parametrize(
    ("id", "name"),
    [
        *[("1", name) for name in ("MULLER, ZOE", "Z. Müller", "Zoe Mueller", "Zoë", "Zoe Ana Muller", "Müller", "")],
        *[("2", name) for name in ("Sean ONeill", "Sean O Neill", "Seán O’Neil", "Se?n O'Neill")],
        *[("3", name) for name in ("Müller Xiaoming", "Xiao-Ming Muller", "X M Müller")],
    ],
)
def test_a_name_may_be_written_another_way(tmp_path, id, name):
    assert marked(tmp_path, f'student,name,3\n{id},"{name}",4') == ({id: 4}, [])


@pytest.mark.parametrize("name", ["Jack", "Seán Walsh", "Шон О Нил"])
def test_a_doubtful_name_is_noted(tmp_path, name):
    scored, (note,) = marked(tmp_path, f"student,name,3\n2,{name},4")
    assert scored == {"2": 4} and f"but the name is '{name}'" in note


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("student,name,3\n2,Zoe Muller,4\n1,Sean O'Neill,1", r"(?s)row 2.*whose id is 1.*row 3.*whose id is 2"),
        ("id,first name,surname,3\n3,Zoë,Müller,4", r"row 2.*Xiao Ming Müller \(3\).*whose id is 1"),
        ('Student,ID,3\n"Müller, Zoë",3,4', "whose id is 1"),
        ("student,name,3\n2,Ida Ek,4", "row 2.*the name is 'Ida Ek'"),
        ("student,email,3\n2,zm@example.edu,4", "row 2.*'zm@example.edu' in the same row is Zoë"),
    ],
)
def test_an_id_that_contradicts_its_row_is_a_fault(tmp_path, table, message):
    with pytest.raises(QbankError, match=message):
        marked(tmp_path, table)


def test_responses_are_marked_from_memory(tmp_path):
    record = small_exam(tmp_path)
    rows = [{"student": "0041", "1": KEY, "2a": "9×10⁻¹", "2b": "71.1%", "3": "4"}, {"student": "0042", "3": "1"}]
    assert [script.score for script in mark_class(record, InputTable.of("the scans", rows)).scripts] == [8, 1]
    with pytest.raises(QbankError, match=r"the scans has 1 fault.*\n  row 2, column 3: '50%' is not a number"):
        mark_class(record, InputTable.of("the scans", [rows[0], rows[1] | {"3": "50%"}]))


def test_swapped_papers_and_an_untyped_question_are_noted(exam):
    header = "student,version,1,2a,2b,3\n"
    assert "row 3, column version: the paper made for 0042 was sat in row 2" in faults(
        exam, f"{header}41,42,A,,,1\n42,,A,,,1"
    )
    assert graded(exam, f"{header}41,42,A,,,1\n42,41,A,,,1")["0041"]["version"] == "0042"
    page = (exam / "report.html").read_text(encoding="utf-8")
    assert "0041 is marked on the paper made for 0042" in page
    assert "nobody answered question 2." in page


def test_without_a_roster_each_row_gives_its_version(tmp_path):
    small_exam(tmp_path, [None, None])
    assert "there is no 'version' column" in faults(tmp_path, CLEAN)
    header = "student,version,1,2a,2b,3\n"
    message = faults(tmp_path, f"{header}ann,3,,,,1\nbo,,,,,1\nAnn,1,,,,1")
    assert "row 2, column version: unknown version '3'" in message
    assert "row 3, column version: the version is missing" in message
    assert "repeated from row 2" in message
    assert scores(tmp_path, f"{header}ann,V2,,,,1\nbo,02,,,,2\n,1,,,,") == {"ann": "1", "bo": "2"}


def test_a_huge_cell_or_another_exams_table_is_refused_quickly(exam):
    start = time.process_time()
    assert "at most 10,000 characters" in faults(exam, f"{HEADER}0041,A,{'1 ' * 60_000},1,1")
    assert "is not a number" in faults(exam, f"student,1,2,3\n0041,A,{'1' * 9_000};x,1")
    assert "at least 200 faults" in faults(exam, HEADER + "".join(f"s{n},A,1,1,1\n" for n in range(15_000)))
    assert time.process_time() - start < 3


@pytest.fixture(scope="module")
def sat(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    return folder, small_exam(folder)


SCRAPS = st.sampled_from([*',;\t"\n\r =-0129abZ/\0', "0041", "0043", "student", "version", "name", "2", "absent", "é"])


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 4), SCRAPS), min_size=1, max_size=4))
def test_a_damaged_table_is_marked_or_refused(sat, edits):
    folder, record = sat
    table = CLEAN
    for start, length, scrap in edits:
        table = table[:start] + scrap + table[start + length :]
    try:
        results = mark_class(record, read_table(responses(folder, table), HEADINGS))
    except QbankError as error:
        assert "answers.csv" in str(error)
    else:
        assert all(0 <= script.score <= script.out_of == 8 for script in results.scripts)
        assert len(results.scripts) + len(results.absent) == len(CLASS)


@pytest.mark.parametrize("soft_break", ["\u2028", "\u2029", "\x0b", "\x85"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_only_a_line_ending_ends_a_row(tmp_path, soft_break, ending):
    (tmp_path / "form.csv").write_bytes(f"student,comment,1{ending}0041,one{soft_break}two,B{ending}".encode())
    (row,) = read_table(tmp_path / "form.csv", HEADINGS).rows
    assert row.cells == ("0041", f"one{soft_break}two", "B")
