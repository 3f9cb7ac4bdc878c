"""Class lists, as platforms and spreadsheets save them."""

import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qbank.core.errors import QbankError
from qbank.exams.roster import read_roster

CLASS = [("007", "Inês Muñoz"), ("010", "Dara O'Shea"), ("011", "Dara O'Shea")]
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (77)
,,,,,Manual Posting
    Points Possible,,,,,5.00
"Muñoz, Inês",007,X7,im7,NN 1,
"O'Shea, Dara",010,X10,do10,NN 1,EX
"O'Shea, Dara",011,,do11,NN 1,
"Student, Test",500,,f00,NN 1,
"""


def table(header, row, separator=","):
    lines = [row.format(id=id, name=name, first=name.split()[0], last=name.split()[1]) for id, name in CLASS]
    return "\r\n".join([header, *lines]).replace(",", separator) + "\r\n"


def students(tmp_path, data, name="list.csv", **columns):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return [(each.id, each.name) for each in read_roster(tmp_path / name, **columns).students]


@pytest.mark.parametrize(
    "data",
    [
        table("id,name", "{id},{name}"),
        table("Name, Roll No.", '"{name}", {id}'),
        table("id,name", '="{id}",{name}'),
        CANVAS,
        CANVAS.replace(",", ";").replace("; ", ", "),
        table("LastName,FirstName,ID,SIS Login ID", "{last},{first},{id},u"),
        table("First name,Last name,ID number,Email address", "{first},{last},{id},x@example.org").encode("utf-8-sig"),
        table("Vorname,Name,Matrikelnummer", "{first},{last},{id}", ";").encode("cp1252"),
        table("First name,Name,id", "{first},{name},{id}"),
        table('"Last Name","First Name","Username","Student ID"', '"{last}","{first}","u","{id}"', "\t").encode(
            "utf-16"
        ),
        ("Class list, spring;\r\n;\r\n" + table("ID ,NAME", "{id},{name}", ";") + ";\r\nTotal;3\r\n").encode("cp1252"),
        table("surname,name,id", "{last},{first},{id}"),
        table("Surname,Name,id", "{last},{name},{id}"),
        table("First name,Name,id", "{first},{last},{id}"),
        table("Sl.No,Register No,Name of the Student", "1,{id},{name}"),
        table("OrgDefinedId,Username,Last Name,First Name,End-of-Line Indicator", "#{id},#u{id},{last},{first},#"),
        table("id,Last Name,First Name", "{id},_,{name}"),
        "sep=|\n" + table("student_id,full_name", "{id}, {name} ", "|"),
        table("id,name", "{id},{name}").replace("ê", "e\u0302") + "id,name\nConfidential\nSaved on 3 May\n",
    ],
)
def test_every_form_gives_the_same_class(tmp_path, data):
    assert students(tmp_path, data) == CLASS


def test_a_workbook_keeps_the_zeros_that_its_cells_show(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Neural networks"], [], ["Student ID", "Name"], [7, CLASS[0][1]], *CLASS[1:]]:
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "list.xlsx")
    assert [(each.id, each.name) for each in read_roster(tmp_path / "list.xlsx").students] == CLASS


def test_skipped_rows_are_reported_and_platform_ids_kept(tmp_path):
    students(tmp_path, CANVAS + '"Late, Lee",,,,,\n')
    roster = read_roster(tmp_path / "list.csv")
    assert [note.split("row ")[1].split(":")[0] for note in roster.notes] == ["2", "3", "7", "8"]
    assert "'Late, Lee', which has no id" in roster.notes[-1]
    assert roster.students[0].platform == {
        "canvas_id": "007",
        "sis_user_id": "X7",
        "sis_login_id": "im7",
        "section": "NN 1",
    }


def test_without_ids_the_email_address_serves(tmp_path):
    data = table("First name,Last name,ID number,Email address", "{first},{last},,{id}@example.org")
    assert students(tmp_path, data)[0] == ("007@example.org", "Inês Muñoz")


def test_a_student_with_only_an_email_address_gets_a_paper(tmp_path):
    data = "Name,ID number,Email address\nIda Ek,,ida@example.org\nBo Li,7,bo@example.org"
    assert students(tmp_path, data) == [("ida@example.org", "Ida Ek"), ("7", "Bo Li")]
    assert "1 student with no ID number" in read_roster(tmp_path / "list.csv").notes[0]


def test_every_identifier_is_kept(tmp_path):
    students(tmp_path, "Roll No,Register No,Name,Login\n1,3100,Bo Li,#bli")
    assert read_roster(tmp_path / "list.csv").students[0].platform == {"register_no": "3100", "username": "bli"}


def test_a_list_that_is_not_unicode_shows_a_name_as_it_was_read(tmp_path):
    students(tmp_path, "id;name\n1;José Ek\n2;Michał Żak".encode("cp1250"))
    (note,) = read_roster(tmp_path / "list.csv").notes
    assert all(each in note for each in ("Windows-1252", "'Micha³ ¯ak'", "save the file as UTF-8"))


def test_columns_can_be_named(tmp_path):
    data = table("Numer,Imię,Nazwisko", "{id},{first},{last}")
    with pytest.raises(QbankError, match=r"has: Numer, Imię, Nazwisko. Name the column with --id-column"):
        students(tmp_path, data)
    assert students(tmp_path, data, id_column="numer", name_column="imie, Nazwisko") == CLASS
    with pytest.raises(QbankError, match="Did you mean 'Numer'"):
        students(tmp_path, data, id_column="numr")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("id,name\n1,A\n\n2,B\n1,C", "the id 1 is repeated, in rows 2 and 5"),
        ("id,name\n", "has no students"),
        ("", "is empty"),
        ("1,Ann\n2,Bo", "add a header"),
        ("id,name,ID\n1,A,2", "2 columns called"),
        ("id,name\n2.02301E+11,A", "has rounded the id"),
        ('id,name\n1,"Ann\n2,Bo\n3,Cy', "quote mark"),
        ("id,name\n1,Lee, Ann\n2,Bo", "more cells than the header"),
        ("id,name\n" + "".join(f"{n},A\n" for n in range(30_000)), "limit of 20,000 rows"),
        (b"PK\x03\x04 cut short", "cannot be read as a table"),
        (b"\xd0\xcf\x11\xe0", "Save it as plain .xlsx"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_roster_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(QbankError, match=message):
        students(tmp_path, data)


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "list.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", bytes(51_000_000))
    with pytest.raises(QbankError, match="limit of 50 MB"):
        read_roster(tmp_path / "list.xlsx")


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*'\n\n,,;\t" 12é\0', "id", "name", "first name", "email", "id,name\n"]), max_size=25))
def test_any_text_is_read_or_refused(tmp_path, pieces):
    try:
        ids = [id for id, _ in students(tmp_path, "".join(pieces))]
    except QbankError as error:
        assert "list.csv" in str(error)
    else:
        assert all(ids) and len(set(ids)) == len(ids)
