"""An exam's folder: nothing in it is lost, and its record alone rebuilds it."""

import errno
import json
import subprocess
import sys
import time
from pathlib import Path

import PIL.Image
import pytest
from exam_files import NEURONS, exam_file, files_in, papers_of, record_in, roster_file
from own_questions import saved
from support import ENGINES, ROOT, needs, pdf_pages, pdf_text, refusal, run

import qbank
from qbank.build import papers as build
from qbank.build import printing
from qbank.cli import building
from qbank.families import family_names


@pytest.fixture
def built(tmp_path):
    """A folder with three papers, and the command that built it."""
    command = ["exam", exam_file(tmp_path), "-o", tmp_path / "out", "--format", "tex", "--roster"]
    run(*command, roster_file(tmp_path, ["01", "02", "03"]))
    return tmp_path / "out", [*command, tmp_path / "roster.csv"]


def test_print_rebuilds_every_byte_from_the_record_alone(tmp_path):
    PIL.Image.effect_noise((200, 100), 50).save(tmp_path / "net.png")
    bank = saved(tmp_path, '[[question]]\nname = "q"\ntext = "Why?"\nright = "So."\nimage = "net.png"\nalt = "A net"')
    file = exam_file(tmp_path, NEURONS, 'question = "q"', top='seed = 1\nbank = "questions.toml"\npaper = "letter"')
    run("exam", file, "--versions", 4, "--large-print", "-o", tmp_path / "out")
    first = files_in(tmp_path / "out")
    (image,) = record_in(tmp_path / "out")["images"].values()
    assert first["record.json"].count(image.encode()) == 1
    for path in (
        file,
        bank,
        tmp_path / "net.png",
        *(tmp_path / "out" / name for name in first if name != "record.json"),
    ):
        path.unlink()
    run("print", tmp_path / "out")
    run("print", tmp_path / "out", "-o", tmp_path / "copy")
    assert files_in(tmp_path / "out") == first == files_in(tmp_path / "copy")


@pytest.mark.parametrize("answer", ["choice", "written"])
def test_every_family_comes_back_from_the_record_as_it_went_in(tmp_path, answer):
    command = ["sheet", *family_names(), "--answer", answer, "--seed", 1, "--format", "tex", "-o", tmp_path]
    run(*command)
    first = files_in(tmp_path)
    run(*command)  # the same papers, so it needs no --force
    run("print", tmp_path, "--format", "tex")
    assert files_in(tmp_path) == first


def test_the_bytes_do_not_depend_on_the_workers(tmp_path, monkeypatch):
    monkeypatch.setitem(build.BATCH, "embedded", 1)
    monkeypatch.setattr(printing, "LONG_JOIN", 2)
    file = exam_file(tmp_path, f"{NEURONS}\ncount = 2\nshuffle = true")
    for workers in (0, 2):
        run("exam", file, "--versions", 3, "--workers", workers, "--per-student", "-o", tmp_path / str(workers))
    assert files_in(tmp_path / "0") == files_in(tmp_path / "2")


@needs("pdflatex")
def test_batches_join_in_order_into_one_pdf_and_one_source(tmp_path, monkeypatch):
    monkeypatch.setitem(build.BATCH, "embedded", 1)
    run("exam", exam_file(tmp_path), "--versions", 5, "-o", tmp_path / "out")
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], cwd=tmp_path / "out", check=True, capture_output=True)
    for name in ("solutions", "key"):
        pages = pdf_pages(tmp_path / "out" / f"{name}.pdf")
        assert [page.split("Version ")[1][0] for page in pages] == list("12345")


def test_other_papers_are_replaced_only_by_force(built):
    folder, command = built
    before = files_in(folder)
    run(*command)
    assert "3 papers would change (01, 02, 03)" in refusal(*command, "--seed", 8)
    assert "would be left out" in refusal("sheet", "-o", folder)
    roster_file(folder.parent, ["01", "03"])
    assert "1 paper would be left out (02)" in refusal(*command)
    assert files_in(folder) == before
    run(*command, "--force")
    assert record_in(folder)["papers"] == json.loads(before["record.json"])["papers"][::2]


def test_an_edited_own_question_is_noticed(tmp_path):
    entry = '[[question]]\nname = "q"\ntext = "Why?"\nright = "{}"'
    saved(tmp_path, entry.format("Wrong."))
    file = exam_file(tmp_path, 'question = "q"', top='seed = 1\nbank = "questions.toml"')
    papers_of(file, tmp_path / "out")
    saved(tmp_path, entry.format("Right."))
    assert "would change" in refusal("exam", file, "-o", tmp_path / "out")
    assert papers_of(file, tmp_path / "out", "--force")["1"][0]["solution"]["final"] == "Right."


def test_the_blank_table_follows_the_roster_until_it_is_filled_in(built):
    folder, command = built
    roster_file(folder.parent, {"01": "Corrected", "02": "B", "03": "C", "04": "=1+1"})
    run(*command)
    lines = (folder / "responses.csv").read_text("utf-8").splitlines()
    assert (lines[0], lines[1], lines[4]) == ("student,name,1a,1b", "01,Corrected,,", "04,'=1+1,,")
    filled = "\n".join([lines[0], "01,Corrected,1,2"])
    (folder / "responses.csv").write_text(filled, encoding="utf-8")
    run(*command)
    run("print", folder, "--format", "tex")
    assert (folder / "responses.csv").read_text("utf-8") == filled


def test_force_puts_marks_away_with_their_record_and_leaves_no_old_key(built):
    folder, command = built
    run(*command, "--per-student")
    (folder / "responses.csv").write_text("student,1a,1b\n01,1,2", encoding="utf-8")
    run("grade", folder, folder / "responses.csv", "--no-feedback")
    before = files_in(folder)
    run(*command, "--seed", 8, "--force", "--format", "json")
    kept = {f"replaced/{name}": before[name] for name in ("record.json", "responses.csv", "grades.csv", "report.html")}
    assert files_in(folder) == kept | {"record.json": (folder / "record.json").read_bytes()}


def test_one_students_paper_can_be_printed_large_without_touching_the_rest(built):
    folder, _ = built
    before = files_in(folder)
    run("print", folder, "--only", "02", "--large-print")
    assert files_in(folder).items() - before.items() == {
        ("papers/02-large.pdf", (folder / "papers/02-large.pdf").read_bytes())
    }
    assert "Student 02" in pdf_text(folder / "papers/02-large.pdf")
    assert "no version or id '2'" in refusal("print", folder, "--only", "2")


def test_each_student_gets_a_file_within_the_folder_whatever_their_id(tmp_path):
    ids = ["../a", "a/b", "a:b", "CON"]
    done = qbank.exam(
        exam_file(tmp_path), roster=roster_file(tmp_path, ids), per_student=True, output=tmp_path / "o", format="tex"
    )
    files = sorted((tmp_path / "o" / "papers").iterdir())
    assert len(files) == 4 and set(files) < set(done.files) and "CON.pdf" not in [path.name for path in files]
    assert sorted(pdf_text(path).split("Student ")[1].split()[0] for path in files) == sorted(ids)


def test_students_own_files_are_kept_up_to_date(built):
    folder, command = built
    run(*command, "--per-student")
    run("print", folder, "--only", "01", "--large-print")
    roster_file(folder.parent, {"01": "Corrected", "02": "B", "03": "C", "04": "Late"})
    run(*command)
    texts = {path.stem: pdf_text(path) for path in (folder / "papers").iterdir()}
    assert sorted(texts) == ["01", "01-large", "02", "03", "04"]
    assert "Corrected" in texts["01"] and "Corrected" in texts["01-large"] and "Late" in texts["04"]
    forced = qbank.exam(folder.parent / "exam.toml", output=folder, format="json", force=True)
    assert "files in papers/" in forced.notes[-1] and not list((folder / "papers").iterdir())


@pytest.mark.parametrize(
    ("command", "output"),
    [(["sheet", "-n", 1], ""), (["solve", "--x", 1, "--w", 2, "--b", 0, "--activation", "relu"], "questions.tex")],
)
def test_a_users_own_file_is_replaced_only_by_force(tmp_path, command, output):
    mine = saved(tmp_path, "mine", "questions.tex")
    assert "--force" in refusal(*command, "-o", tmp_path / output)
    assert files_in(tmp_path) == {"questions.tex": b"mine"}
    run(*command, "-o", tmp_path / output, "--force")
    assert "documentclass" in mine.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--title", "a\udcffb"], "the title has a byte that is not text"),
        (["--title", "a" * 201], "limit of 200"),
        (["-o", "d\udcff"], "the folder's name has a byte"),
        (["--seed", "9" * 4000], "at most 30 digits"),
    ],
    ids=["title bytes", "long title", "folder bytes", "long seed"],
)
def test_what_cannot_be_written_is_refused(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert message in refusal("sheet", "-n", 1, *arguments)
    assert not list(tmp_path.iterdir())


def test_a_folder_of_templates_whose_name_is_not_text_is_refused(tmp_path):
    with pytest.raises(qbank.QbankError, match="the name of the templates' folder has a byte"):
        qbank.sheet(count=1, output=tmp_path, templates="d\udcff")


def test_a_full_disk_leaves_the_old_files_whole(built, monkeypatch):
    folder, command = built
    before, write = files_in(folder), Path.write_bytes

    def fill_up(path, data):
        if path.name.startswith("key"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    assert f"cannot write to {folder}: No space left" in refusal(*command, "--seed", 8, "--force")
    assert files_in(folder) == before


def test_a_killed_build_leaves_the_old_files_whole(built):
    folder, command = built
    before = files_in(folder)
    arguments = [*command[:-2], "--versions", 60, "--force", "--format", "pdf,tex", "--workers", 0]
    with subprocess.Popen([sys.executable, "-m", "qbank", *map(str, arguments)], cwd=ROOT) as process:
        while process.poll() is None and not list(folder.glob(".qbank-*")):
            time.sleep(0.005)
        process.kill()
    assert process.returncode != 0
    assert {name: data for name, data in files_in(folder).items() if not name.startswith(".qbank-")} == before
    run(*command)
    assert not list(folder.glob(".qbank-*"))


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    assert "a folder is needed" in refusal("exam", exam_file(tmp_path), "-o", tmp_path / "exam.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"format":1', b'"format":2', "from a newer qbank"),
        (b"]}\n", b"", "is damaged"),
        (b'"count":1', b'"count":2', "wrong number of questions"),
        (b'"bias_per_input":{', b'"other":{', "names the mistake 'bias_per_input'"),
        (b'"points":1', b'"points":-5', "has points outside"),
        (b'"answer":{"z[1]":["', b'"answer":{"z[1]":["NaN","', "not a number"),
        (b'"x":["', b'"x":["1e999999999","', "out of range"),
        (b'"answer":{"z', b'"answer":{"y', "no values for one of its parts"),
        (b'"version":"02"', b'"version":"01"', "its own version"),
    ],
)
def test_a_record_that_cannot_be_read_is_neither_printed_nor_lost(built, old, new, message):
    folder, command = built
    damaged = (folder / "record.json").read_bytes().replace(old, new)
    (folder / "record.json").write_bytes(damaged)
    assert message in refusal("print", folder)
    assert "cannot be read" in refusal(*command)
    run(*command, "--force")
    assert (folder / "replaced" / "record.json").read_bytes() == damaged


def test_a_long_build_shows_progress(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(build.BATCH, "embedded", 1)
    monkeypatch.setattr(building, "LOG_EVERY", 0)
    with building.progress() as show:
        qbank.exam(exam_file(tmp_path), versions=2, format="tex", output=tmp_path / "out", progress=show)
    assert capsys.readouterr().err.splitlines() == ["1 of 2 papers", "2 of 2 papers, finishing the files"]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_paper_in_another_language_outlasts_a_rebuild_but_not_new_questions(tmp_path, engine):
    file, folder = exam_file(tmp_path), tmp_path / "out"
    run("exam", file, "--versions", 2, "-o", folder, "--per-student")
    run("print", folder, "--only", 1, "--language", "fr", "--format", "pdf,html", "--engine", engine)
    (folder / "papers/1.old.pdf").write_bytes(b"mine")
    run("exam", file, "--versions", 3, "-o", folder)
    assert "Un neurone" in pdf_text(folder / "papers/1.lang-fr.pdf") and "Find" in pdf_text(folder / "papers/1.pdf")
    run("exam", file, "-o", folder, "--redraw", 1, "--only", 2)
    assert (folder / "papers/1.lang-fr.html").exists()
    run("exam", file, "--versions", 3, "-o", folder, "--seed", 8, "--force")
    assert sorted(path.name for path in folder.glob("papers/1.*")) == ["1.old.pdf", "1.pdf"]


def test_files_that_lack_a_late_student_are_named(tmp_path):
    file, folder = exam_file(tmp_path), tmp_path / "out"
    qbank.exam(file, versions=2, output=folder, format="tex,docx")
    assert not qbank.exam(file, versions=2, output=folder, format="tex").notes
    (note,) = qbank.exam(file, versions=3, output=folder, format="tex").notes
    assert note.startswith("The new papers are not in questions.docx, key.docx and solutions.docx.")
