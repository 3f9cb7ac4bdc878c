"""A long document is set in portions, and reads as one."""

import re
import subprocess
import sys

import pytest
from exam_files import exam_file, files_in
from sittings import responses
from support import ROOT, needs, pdf_pages, pdf_text

import qbank
from qbank.build import printing
from qbank.render.typst import engine as embedded

pytestmark = needs("pdftotext")

SECTION = 'family = "neuron"\ndifficulty = "easy"\nanswer = "choice"\ncount = 3\ntitle = "Part {}"'


@pytest.fixture
def short_portions(monkeypatch):
    monkeypatch.setattr(printing, "LONG_DOCUMENT", 20)
    monkeypatch.setattr(printing, "PORTION", 20)


def page_numbers(path):
    found = (re.search(r"Page (\d+) of (\d+)", page) for page in pdf_pages(path))
    return [each and (int(each[1]), int(each[2])) for each in found]


def numbered(pages):
    return [(page, pages) for page in range(1, pages + 1)]


def test_a_sheet_in_portions_says_what_the_whole_one_does(tmp_path, request):
    def words(path):
        text = pdf_text(path, "-raw")
        return re.sub(r"(?m)^.*Page \d+ of \d+$|^\f?No\. Answer.*$", "", text).split()

    whole = qbank.sheet("neuron", count=12, seed=1, output=tmp_path / "whole").folder
    request.getfixturevalue("short_portions")
    parts = qbank.sheet("neuron", count=12, seed=1, output=tmp_path / "parts").folder
    for name in ("questions", "key", "solutions"):
        pages = page_numbers(parts / f"{name}.pdf")
        assert pages == numbered(len(pages)) and len(pages) > len(pdf_pages(whole / f"{name}.pdf"))
        assert words(parts / f"{name}.pdf") == words(whole / f"{name}.pdf")
        assert files_in(parts)[f"{name}.tex"] == files_in(whole)[f"{name}.tex"]


@pytest.mark.parametrize("sections", [1, 2, 3])
@pytest.mark.parametrize("formula_sheet", ["true", "false"])
def test_each_long_paper_starts_on_a_fresh_sheet(tmp_path, short_portions, sections, formula_sheet):
    file = exam_file(tmp_path, *map(SECTION.format, range(sections)), top=f"seed = 1\nformula_sheet = {formula_sheet}")
    qbank.exam(file, format="json", output=tmp_path)
    qbank.print(tmp_path, format="pdf", per_student=True)
    own = page_numbers(tmp_path / "papers" / "1.pdf")
    assert own == numbered(len(own))
    assert page_numbers(tmp_path / "questions.pdf") == own + [None] * (len(own) % 2)
    assert pdf_text(tmp_path / "questions.pdf").count("Formula sheet") == (formula_sheet == "true")


def test_long_feedback_is_one_file(tmp_path, short_portions):
    qbank.exam(exam_file(tmp_path, *map(SECTION.format, "AB")), format="json", output=tmp_path)
    (file,) = qbank.grade(tmp_path, responses(tmp_path, "student,version,1,2,3,4,5,6\na,1,,,,,,")).feedback
    pages = page_numbers(file)
    assert pages == numbered(len(pages)) and len(pages) > 5
    assert re.findall(r"Question (\d)", pdf_text(file)) == list("123456")


def test_a_users_own_preamble_gets_the_document_whole(tmp_path, short_portions):
    (tmp_path / "typst").mkdir()
    preamble = (ROOT / "templates" / "typst" / "preamble.typ.j2").read_text("utf-8")
    (tmp_path / "typst" / "preamble.typ.j2").write_text(preamble.replace("booklet.pages_before", "0"), encoding="utf-8")
    qbank.sheet("neuron", count=6, seed=1, templates=tmp_path, output=tmp_path)
    pages = page_numbers(tmp_path / "solutions.pdf")
    assert pages == numbered(len(pages))


def test_an_ordinary_sheet_is_set_once(tmp_path, monkeypatch):
    compiled, compile_pdf = [], embedded.compile_pdf
    monkeypatch.setattr(embedded, "compile_pdf", lambda *given: compiled.append(given[1:]) or compile_pdf(*given))
    qbank.sheet(count=50, seed=1, format="pdf", output=tmp_path)
    assert sorted(compiled) == [("key", True), ("questions", True), ("solutions", True)]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_the_sheet(tmp_path):
    """Set whole, these questions take over 700 MB."""
    script = "import qbank, sys; qbank.sheet(count=600, seed=1, output=sys.argv[1]); print(open(sys.argv[2]).read())"
    status = subprocess.check_output([sys.executable, "-c", script, tmp_path, "/proc/self/status"], cwd=ROOT, text=True)
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) < 500_000
