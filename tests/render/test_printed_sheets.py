"""Pictures of both engines' answer sheets, measured against answer-sheets.json."""

import json
import subprocess
from io import BytesIO

import numpy as np
import PIL.Image
import pytest
import zxingcpp
from exam_files import exam_file, roster_file
from support import ENGINES, needs, pdf_pages, run

from qbank.build import printing

pytestmark = needs("pdftoppm")

SECTIONS = (
    'family = "neuron"\nanswer = "choice"',
    'family = ["neuron", "layer"]\nanswer = "number"',
    'family = "neuron"\nanswer = "written"\npoints = 8',
)
SCALE = 10  # pixels to a millimetre


def picture(pdf, page, dpi):
    command = ["pdftoppm", "-gray", "-r", str(dpi), "-f", str(page), "-l", str(page), pdf]
    return np.asarray(PIL.Image.open(BytesIO(subprocess.run(command, check=True, capture_output=True).stdout)))


def ink_in(ink, left, top, right, bottom):
    return ink[round(top * SCALE) : round(bottom * SCALE), round(left * SCALE) : round(right * SCALE)]


def line_near(ink, x, y):
    """Where the upright line within 0.5 mm of a point is."""
    across = ink_in(ink, x - 0.5, y - 0.2, x + 0.5, y + 0.2).mean(axis=0)
    assert 0.3 < across.max() < 0.8, "the outline is missing, or is not grey"
    return (round((x - 0.5) * SCALE) + np.average(np.arange(len(across)) + 0.5, weights=across)) / SCALE


def codes_on(pdf, page):
    found = zxingcpp.read_barcodes(picture(pdf, page, 150), zxingcpp.BarcodeFormat.DataMatrix)
    return {each.text: np.array([each.position.top_left.x, each.position.top_left.y]) * 25.4 / 150 for each in found}


def payloads(sheets, page):
    return [f"1{sheets['exam']}{page['paper']}{page['page']:02}{corner}{page['digest']}" for corner in range(4)]


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("engine", ENGINES)
def test_boxes_and_codes_are_where_the_description_says(engine, paper, tmp_path):
    options = ["--engine", engine, "--paper", paper, "--format", "pdf", *["--large-print"] * (paper == "letter")]
    run("exam", exam_file(tmp_path, *SECTIONS), "--answer-sheets", "-o", tmp_path, *options)
    sheets = json.loads((tmp_path / "answer-sheets.json").read_text())
    assert len(pdf_pages(tmp_path / "answer-sheets.pdf")) == len(sheets["pages"]) == 2
    within = len(pdf_pages(tmp_path / "questions.pdf")) - 3
    for name, number, page in zip(("questions", "answer-sheets"), (within, 2), sheets["pages"], strict=True):
        pdf = tmp_path / f"{name}.pdf"
        ink = 1 - picture(pdf, number, 25.4 * SCALE) / 255
        assert ink.shape[::-1] == pytest.approx(np.array(sheets["page_mm"]) * SCALE, abs=2)
        assert ink_in(ink, 11.7, 11.7, 198.3, 267.3).sum() == pytest.approx(ink.sum())
        for box in page["boxes"]:
            x, y, width, height = box["mm"]
            sides = [line_near(ink, each, y + height / 2) for each in (x, x + width)]
            ends = [line_near(ink.T, each, x + width / 2) for each in (y, y + height)]
            assert sides + ends == pytest.approx([x, x + width, y, y + height], abs=0.2), box
            edge = 1 if "option" in box else 0.3
            assert not ink_in(ink, x + edge, y + edge, x + width - edge, y + height - edge).any(), box
        found = codes_on(pdf, number)
        assert sorted(found) == payloads(sheets, page)
        for payload, (x, y, width, height) in zip(payloads(sheets, page), page["codes"], strict=True):
            assert found[payload] == pytest.approx([x, y], abs=0.6)
            rows, columns = np.nonzero(ink_in(ink, x - 2.5, y - 2.5, x + width + 2.5, y + height + 2.5) > 0.5)
            extent = np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / SCALE - 2.5
            assert extent == pytest.approx([0, 0, 16, 16], abs=0.2)


def sides(pdf):
    """Q for a page of questions, A for an answer sheet, and a dash for a blank page."""
    pages = pdf_pages(pdf)
    return "".join("A" if "Hand in every" in each else "Q" if "Page" in each else "-" for each in pages)


@pytest.mark.parametrize(("top", "paper"), [("", "Q-"), ('formula_sheet = "None."', "QQ")])
@pytest.mark.parametrize("engine", ENGINES)
def test_each_sheet_is_a_leaf_of_its_own_after_its_paper(engine, top, paper, tmp_path):
    names = {"a_1": r'#Zoë $x$ \bye "Ωmega" <b> 100%', "02": "Long " * 23}
    file = exam_file(tmp_path, f"{SECTIONS[2]}\ncount = 2", top=f'title = "$5 & #6"\nseed = 1\n{top}')
    options = ["--roster", roster_file(tmp_path, names), "--engine", engine, "--format", "pdf", "--per-student"]
    run("exam", file, "--answer-sheets", "-o", tmp_path, *options)
    assert sides(tmp_path / "questions.pdf") == f"{paper}A-A-" * 2
    assert sides(tmp_path / "papers" / "02.pdf") == f"{paper}A-A"
    assert sides(tmp_path / "answer-sheets.pdf") == "AAAA"
    first = pdf_pages(tmp_path / "answer-sheets.pdf")[0]
    assert "$5 & #6" in first and r"#Zoë $x$ \bye" in first and "<b> 100%" in first
    sheets = json.loads((tmp_path / "answer-sheets.json").read_text())
    assert sorted(codes_on(tmp_path / "papers" / "02.pdf", 5)) == payloads(sheets, sheets["pages"][3])


@pytest.mark.parametrize("count", [9, 12])
def test_a_paper_that_is_set_in_portions_ends_with_its_sheets_once(count, tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "LONG_DOCUMENT", 30)
    monkeypatch.setattr(printing, "PORTION", 100)
    file = exam_file(tmp_path, f"{SECTIONS[0]}\ncount = {count}")
    run("exam", file, "--answer-sheets", "-o", tmp_path, "--format", "pdf")
    found = sides(tmp_path / "questions.pdf")
    pages = found.count("Q")
    assert found == "Q" * pages + "-" * (pages % 2) + "A-"
    assert f"Page {pages} of {pages}" in pdf_pages(tmp_path / "questions.pdf")[pages - 1]
