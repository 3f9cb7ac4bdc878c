"""Blocks and maths as Word files, read back as XML and through LibreOffice."""

import re
import unicodedata
from decimal import Decimal
from typing import get_args
from zipfile import ZipFile

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from support import drawn, needs, pdf_pages
from word_files import (
    FORMULAS,
    NAMESPACES,
    as_pdf,
    body,
    every_block,
    found,
    parts,
    said,
    text_in,
    whole_document,
    written,
)

from qbank.content import blocks as b
from qbank.content.language import language_named, speaking
from qbank.content.text import literal, matrix_tex
from qbank.documents.document import Document, Layout
from qbank.documents.questions import question_item
from qbank.documents.solutions import numbered_solution
from qbank.families import family_names
from qbank.render.mathml import tree
from qbank.render.word.equations import equation

# The children that ECMA-376 allows, in its order, of those that qbank could write. Word refuses any other order.
ORDER = {
    "w:pPr": "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr tabs spacing ind jc outlineLvl sectPr",
    "w:rPr": "rStyle rFonts b i noProof color sz szCs u vertAlign lang",
    "w:tblPr": "tblStyle tblW jc tblInd tblBorders tblLayout tblCellMar tblLook",
    "w:tbl": "tblPr tblGrid tr",
    "w:sectPr": "headerReference footerReference type pgSz pgMar pgNumType titlePg",
    "w:style": "name basedOn next semiHidden qFormat pPr rPr tblPr tcPr",
    "w:numbering": "abstractNum num",
    "w:settings": "autoHyphenation compat mathPr",
    "m:r": "rPr t",
    "m:rPr": "lit nor scr sty",
    "m:dPr": "begChr endChr",
    "m:naryPr": "chr limLoc subHide supHide",
    "m:nary": "naryPr sub sup e",
    "m:sSubSup": "e sub sup",
    "m:rad": "radPr deg e",
    "m:mPr": "cGpRule cGp mcs",
    "m:groupChrPr": "chr pos vertJc",
}


def omml(tex):
    return etree.fromstring(f'<all xmlns:m="{NAMESPACES["m"]}">{equation(tex)}</all>')[0]


def outline(node):
    """An equation's structure, as in `f(num(1) den(2))`."""
    name = etree.QName(node).localname
    if name == "r":
        return text_in(node)
    return f"{name}({' '.join(outline(each) for each in node if not each.tag.endswith('Pr'))})"


def assert_as_word_requires(path):
    all_parts = parts(path)
    for part in all_parts.values():
        for tag, order in ORDER.items():
            for element in found(part, f"//{tag}"):
                places = [order.split().index(etree.QName(each).localname) for each in element]
                assert places == sorted(places), tag
        styles = set(found(all_parts["word/styles.xml"], "//@w:styleId"))
        assert set(found(part, "(//w:pStyle | //w:rStyle | //w:tblStyle | //w:basedOn | //w:next)/@w:val")) <= styles
    main = all_parts["word/document.xml"]
    assert not found(main, "//w:tc[not(*[last()][self::w:p])] | //w:tbl[following-sibling::*[1][self::w:tbl]]")
    assert not found(main, "//w:p[not(w:pPr/w:pStyle)] | //w:tblGrid[count(*) > 63]")
    columns = "count(w:tc[not(w:tcPr/w:gridSpan)]) + sum(w:tc/w:tcPr/w:gridSpan/@w:val)"
    assert not found(main, f"//w:tr[{columns} != count(../w:tblGrid/*)] | //m:mr[count(*) != count(../m:mPr//m:mc)]")
    assert len(ids := found(main, "//wp:docPr/@id")) == len(set(ids))
    assert set(found(main, "//w:numId/@w:val")) <= set(found(all_parts["word/numbering.xml"], "//w:num/@w:numId"))
    assert set(found(main, "//@*[local-name() = 'embed']")) <= set(docx.Document(path).part.rels)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\frac{1}{1 + e^{-z}}", "f(num(1) den(1 + sSup(e(e) sup(− z))))"),
        (r"(a - y)^2", "sSup(e(d(e(a − y))) sup(2))"),
        (r"w_{12}^{[1]}", "sSubSup(e(w) sub(12) sup([ 1 ]))"),
        (r"\sum_i w_i (x + 1) + b", "nary(sub(i) sup() e(sSub(e(w) sub(i)) ( x + 1 ))) + b"),
        (r"\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}", "d(e(m(mr(e(1) e(− 2)) mr(e(3) e(4)))))"),
        (r"\sqrt[3]{x} \hat{y}", "rad(deg(3) e(x)) acc(e(y))"),
        (r"\underbrace{a}_{n}", "limLow(e(groupChr(e(a))) lim(n))"),
        (r"[0, 1)", "[ 0 , 1 )"),
        (r"0{,}25", "0,25"),
    ],
)
def test_an_equation_has_words_own_structure(tex, expected):
    assert outline(omml(tex)) == f"oMath({expected})"


@pytest.mark.parametrize("tex", FORMULAS)
def test_an_equation_keeps_every_letter_and_digit(tex):
    def letters(text):
        return sorted(each for each in text if unicodedata.category(each) in ("Lu", "Ll", "Nd"))

    assert letters(text_in(omml(tex))) == letters("".join(tree(tex).itertext()))


def test_the_sample_has_every_kind_of_block():
    def kinds(value):
        within = [getattr(value, name) for name in getattr(value, "__struct_fields__", ())]
        return {type(value)}.union(*map(kinds, value if isinstance(value, tuple) else within))

    assert set(get_args(b.Block)) <= kinds(every_block())


def test_blocks_have_named_styles_and_pictures_have_descriptions(tmp_path):
    path = written(tmp_path / "a.docx", whole_document(), whole_document(cover=()), whole_document(formal=False))
    assert_as_word_requires(path)
    styles = {each.text.strip(): each.style.name for each in docx.Document(path).paragraphs}
    assert styles["The title"] == "Title"
    assert styles["Part A\t10 marks"] == "Heading 1"
    assert (styles["2."], styles["bullet"], styles["inner two"]) == ("Question", "List Bullet", "List Number")
    assert styles["if x < 1:\n    y = 'a'"] == "Code"
    assert [text_in(each) for each in found(body(path), "//w:r[w:rPr/w:rStyle/@w:val = 'Emphasis']")] == ["italic "] * 3
    assert {"A grey bar", "A triangle"} < set(found(body(path), "//wp:docPr/@descr"))
    assert sum("media/" in name for name in ZipFile(path).namelist()) == 1


@needs("soffice")
def test_libreoffice_shows_every_block_and_family_and_numbers_each_papers_pages(tmp_path):
    questions = [drawn(family, 1, difficulty="easy")[0] for family in family_names()]
    items = tuple(question_item(str(number), each, Layout()) for number, each in enumerate(questions, 1))
    path = written(tmp_path / "a.docx", whole_document(), Document(title="Second", footer="Its footer", blocks=items))
    pages = [" ".join(page.split()) for page in pdf_pages(as_pdf(path))]
    first, second = ([page for page in pages if footer in page] for footer in ("The footer", "Its footer"))
    for paper in (first, second):
        assert [re.search(r"Page \d+ of \d+", page)[0] for page in paper] == [
            f"Page {number} of {len(paper)}" for number in range(1, len(paper) + 1)
        ]
    cover = ("Set Q", "An institute", "Its department", "The title", "The course", "The time", "Ada", "On the cover")
    assert all(words in first[0] for words in cover) and "Part A" not in first[0]
    assert "In the appendix" in first[-1] and "ruled" not in first[-1]
    shown = ("3. outer three 1. inner one 2. inner two 4. outer four", "(a) lettered", "(C) third option", "OR", "CO1")
    assert all(words in " ".join(first) for words in (*shown, "Steps 7. Add them.", "tanh", "ReLU", "0.25"))
    assert "¿" not in " ".join(pages)  # its mark for a formula that it cannot read


@pytest.mark.parametrize("family", family_names())
def test_every_solution_is_sound_and_keeps_its_numbers(family, tmp_path):
    (question,) = drawn(family, 1, difficulty="hard")
    blocks = (question_item("1", question, Layout()), *numbered_solution("1", question))
    assert_as_word_requires(path := written(tmp_path / "a.docx", Document(title="T", blocks=blocks)))
    lines = " ".join(line for step in question.solution.steps for line in step.lines)
    assert set(re.findall(r"\d+\.\d+", lines)) <= set(found(body(path), "//m:t/text()"))


def test_paper_size_large_print_and_language(tmp_path):
    blocks = (*said("Take $x = 0.5$."), b.Equations((r"\max(0, 1.5)",)))
    with speaking(language_named("de")):
        path = written(tmp_path / "a.docx", Document(title="T", blocks=blocks), layout=Layout("letter", 16))
    (section,) = docx.Document(path).sections
    assert (section.page_width.inches, section.page_height.inches) == (8.5, 11)
    defaults = found(parts(path)["word/styles.xml"], "//w:rPrDefault//*[self::w:sz or self::w:lang]/@w:val")
    assert defaults == ["32", language_named("de").tag]
    assert "x=0,5" in text_in(body(path)) and "max(0;1,5)" in "".join(text_in(body(path)).split())


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*'\x00\x01\x02\x03\x04\x0b\x13\x14\uffff<&"$\\', "</w:t>", "{ PAGE }", "0,1;"])))
def test_a_users_words_stay_words(tmp_path_factory, pieces):
    text = literal(typed := "".join(pieces))
    blocks = (*said(text), b.Code(typed), b.Table((text,), ((text,),)))
    path = tmp_path_factory.mktemp("words") / "a.docx"
    written(path, Document(title=text, footer=text, fields=(("Name", text),), blocks=blocks))
    assert_as_word_requires(path)
    assert not found(body(path), "//w:instrText | //w:fldChar | //w:fldSimple | //m:oMath")
    assert re.sub("[\x00-\x1f]", " ", typed).replace("\uffff", "\ufffd") in text_in(body(path))


def test_a_table_too_wide_for_word_is_cut_into_strips(tmp_path):
    numbers = tuple(map(str, range(70)))
    path = written(tmp_path / "a.docx", Document(title="T", blocks=(b.Table(numbers, (numbers,)),)))
    assert_as_word_requires(path)
    assert tuple(text_in(cell) for cell in found(body(path), "//w:tr[2]/w:tc")) == numbers


def test_a_merged_cell_spans_its_columns(tmp_path):
    table = b.Table(("", "Predicted", ""), (("a", "1", "2"),), merged=((0, 2),))
    path = written(tmp_path / "a.docx", Document(title="T", blocks=(table,)))
    assert_as_word_requires(path)
    rows = docx.Document(path).tables[-1].rows
    assert [[cell.text for cell in row.cells] for row in rows] == [["", "Predicted", "Predicted"], ["a", "1", "2"]]


def test_a_long_number_has_more_room(tmp_path):
    items = tuple(b.Item(number, said("Words.")) for number in ("99", "1000"))
    path = written(tmp_path / "a.docx", Document(title="T", blocks=items))
    short, long = (each.paragraph_format for each in docx.Document(path).paragraphs if "Words." in each.text)
    assert short.left_indent is None and round(long.left_indent.mm) == round(-long.first_line_indent.mm) == 12


def test_a_stem_stays_whole_unless_word_would_cut_it_off(tmp_path):
    items = tuple(b.Item("1", said(*["Words."] * count), breakable=True, tags=("CO1",)) for count in (10, 80))
    rows = found(body(written(tmp_path / "a.docx", Document(title="T", blocks=items))), "//w:tr")
    assert [bool(found(row, ".//w:cantSplit")) for row in rows] == [True, False]


@pytest.mark.parametrize("columns", [4, 20])
def test_a_wide_matrix_goes_on_below_with_every_entry_in_its_row(columns, tmp_path):
    rows = [[str(100 * row + column) for column in range(columns)] for row in (1, 2)]
    formula = b.Equations((f"W = {matrix_tex([list(map(Decimal, row)) for row in rows])}",))
    main = body(written(tmp_path / "a.docx", Document(title="T", blocks=(formula,))))
    assert [found(main, f"//m:mr[{number}]//m:t/text()") for number in (1, 2)] == rows
    assert [each for each in found(main, "//m:dPr/*/@m:val") if each] == ["[", "]"]
    assert max(map(len, found(main, "//m:mr"))) <= 13 and (len(found(main, "//m:m")) == 1) == (columns == 4)
