"""What an exam office asks of a printed paper, in both engines."""

import re
import subprocess
from decimal import Decimal

import own_parts
import pytest
from exam_files import NEURONS, exam_file
from msgspec.structs import replace
from PIL import Image
from support import ENGINES, pdf_pages, pdf_text, refusal, run

import qbank
from qbank.build.printing import printed, printing_of
from qbank.content.blocks import AnswerSpace, Heading, Item
from qbank.content.text import unstyled
from qbank.documents.booklets import own_booklet
from qbank.documents.compact_key import compact_key
from qbank.documents.document import Layout
from qbank.documents.feedback import feedback_booklet
from qbank.documents.key import MOST_SLIPS, wrong_answers
from qbank.documents.questions import question_item
from qbank.exams.record import Student
from qbank.exams.sheet import draw_sheet
from qbank.marking.cells import Cell
from qbank.marking.items import ExamItem
from qbank.marking.scripts import Answer, Marked, script_of
from qbank.questions.conventions import spec_of
from qbank.questions.fields import fields_of

WRITTEN = 'family = "neuron"\ndifficulty = "easy"\nanswer = "written"'


def flat(text):
    return " ".join(text.split())


def images_in(pdf):
    listing = subprocess.run(["pdfimages", "-list", pdf], check=True, capture_output=True, text=True).stdout
    return [tuple(map(int, line.split()[3:5])) for line in listing.splitlines()[2:]]


def blocks_of(tmp_path, *sections, top="seed = 1"):
    record = qbank.exam(exam_file(tmp_path, *sections, top=top), output=tmp_path / "out", format="json").record
    return own_booklet("", record, record.papers[0]).documents[0].blocks


def example(tmp_path, name, engine):
    run("init", tmp_path, "--example", name)
    return qbank.exam(tmp_path / "exam.toml", preview="B", seed=1, engine=engine, output=tmp_path).files[0]


@pytest.mark.parametrize("engine", ENGINES)
def test_the_university_paper(tmp_path, engine):
    pdf = example(tmp_path, "indian-university", engine)
    pages = list(map(flat, pdf_pages(pdf)))
    for words in ("Example Institute of Technology", "CS501", "Set B", "Roll No.", "Maximum marks: 50", "Understand"):
        assert words in pages[0]
    text = " ".join(pages)
    assert re.search(r"Part A 10 × 2 = 20 marks.*Part B 3 × 10 = 30 marks.*any 3 of.* 12\. .* OR 13\. ", text)
    assert text.count(" OR ") == 1 and images_in(pdf) == [(400, 400)]
    assert any("= 30 marks" in page and " 11. " in page for page in pages)


@pytest.mark.parametrize("engine", ENGINES)
def test_the_midterm(tmp_path, engine):
    cover, *pages = map(flat, pdf_pages(example(tmp_path, "us-midterm", engine)))
    for words in (
        "March 14, 2030",
        "Version B",
        "Honor statement",
        "Signature:",
        "Points 4 4 4 4 4 5 5 5 20 25 20 100",
    ):
        assert words in cover
    assert "Part I" not in cover and pages[0].startswith("Part I:") and "Select all that apply." in pages[0]
    assert not re.search(r"\bmarks?\b", " ".join((cover, *pages)))


def test_a_cover_is_printed_again_without_the_logos_file(tmp_path):
    Image.new("RGBA", (900, 300), "red").save(tmp_path / "crest.png")
    top = 'seed = 1\nlogo = "crest.png"\ninstitution = "A & B $1 #x"\ncover = true\nhonour_statement = true'
    run("exam", exam_file(tmp_path, top=top), "-o", tmp_path / "out", "--format", "json")
    (tmp_path / "crest.png").unlink()
    assert "logo: there is no file" in refusal("exam", tmp_path / "exam.toml", "-o", tmp_path / "other")
    run("print", tmp_path / "out", "--only", 1)
    pdf = tmp_path / "out" / "papers" / "1.pdf"
    assert images_in(pdf) == [(480, 160)] and re.search(r"A & B \$1 #x.*Signature:", flat(pdf_pages(pdf)[0]))


@pytest.mark.parametrize(
    ("engine", "template", "loading"),
    [
        ("embedded", "typst/header.typ.j2", '#image("seal.png", width: 2cm)'),
        pytest.param("latex", "latex/header.tex.j2", r"\includegraphics[width=2cm]{seal}", marks=ENGINES[1].marks),
    ],
)
def test_a_template_loads_an_image_beside_it(tmp_path, engine, template, loading):
    (path := tmp_path / "mine" / template).parent.mkdir(parents=True)
    path.write_text(loading, encoding="utf-8")
    Image.new("RGB", (31, 17), "blue").save(path.with_name("seal.png"))
    built = qbank.exam(exam_file(tmp_path), output=tmp_path / "out", engine=engine, templates=tmp_path / "mine")
    assert images_in(built.files[0]) == [(31, 17)]


def test_a_part_mixes_sections_under_one_heading_and_subtotal(tmp_path):
    sections = f'title = "A"\n{NEURONS}\npoints = 2', f"{WRITTEN}\npoints = 5", f'title = "A"\n{NEURONS}\nplaces = 1'
    blocks = blocks_of(tmp_path, *sections, f'title = "B"\n{NEURONS}\ncount = 2\nanswer_any = 1\npoints = 4')
    assert [(each.text, each.aside) for each in blocks if isinstance(each, Heading)] == [
        ("A", "8 marks"),
        ("B", "4 marks"),
    ]
    assert [each.joined_by for each in blocks if isinstance(each, Item)] == ["", "", "", "", "OR"]


def test_a_subtotal_has_decimal_commas(tmp_path):
    file = exam_file(tmp_path, f'title = "A"\n{NEURONS}\ncount = 3\npoints = 2.5', top='cover = true\nlanguage = "de"')
    run("exam", file, "-o", tmp_path / "out", "--format", "tex")
    assert re.search(r"2,5 = 7,5", (tmp_path / "out/questions.tex").read_text("utf-8"))


def test_working_space_is_set_or_left_out(tmp_path):
    own = [f"{WRITTEN}\nworking_space = {each}" for each in ("false", 0, 120)]
    items = blocks_of(
        tmp_path, WRITTEN, NEURONS, *own, f"{NEURONS}\nworking_space = 20", top="seed = 1\nworking_space = 45"
    )
    spaces = [[each.height for each in item.below if isinstance(each, AnswerSpace)] for item in items]
    assert spaces == [[45, 0], [0], [], [0], [120, 0], [20, 0]]
    assert re.search(r"\(a\).*z.*\(b\).*a", items[2].below[-1].text)  # a booklet's answers need their letters


def test_each_row_of_a_matrix_has_a_line():
    (question,) = draw_sheet(["layer"], 1, spec_of({"answer": "number"}), 1)
    part = replace(question.parts[0], columns=3)
    tall = replace(question, parts=(part,), answer={part.name: question.answer[part.name][:1] * 15})
    blanks = [blank for space in question_item("1", tall, Layout()).below for blank in space.blanks]
    assert [each[-6:] for each in blanks] == [f"row {row}:" for row in range(1, 6)]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_stem_stays_whole_though_its_question_is_longer_than_a_page(tmp_path, engine):
    lines = "\n\n".join(["Opening.", *["More."] * 24, "Closing."])
    (tmp_path / "bank.toml").write_text(
        f'[[question]]\nname = "long"\nright = "x"\ntext = """{lines}"""', encoding="utf-8"
    )
    sections = f"{WRITTEN}\nworking_space = 130", 'question = "long"\nworking_space = 200\noutcomes = ["CO1"]'
    file = exam_file(tmp_path, *sections, top='seed = 1\nbank = "bank.toml"')
    first, second, *_ = pdf_pages(qbank.exam(file, preview=1, engine=engine, output=tmp_path).files[0])
    assert re.search(r"2\. .*Opening.*CO1.*Closing", flat(second)) and "2." not in first.split()


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_only_a_short_stem_stands_beside_its_figure(paper):
    def figure_of(family):
        (question,) = draw_sheet([family], 1, spec_of({"difficulty": "easy"}), 1)
        return question_item("1", question, Layout(paper)).figure

    assert figure_of("neuron") and figure_of("backprop") is None


@pytest.mark.parametrize(("size", "slips"), [(3, MOST_SLIPS), (7, 4)])
def test_a_wrong_matrix_is_shown_as_a_matrix_and_the_key_still_fits(tmp_path, size, slips):
    x = [[(3 * row + column**2) % 7 for column in range(size)] for row in range(size)]
    (tmp_path / "bank.toml").write_text(
        f'[[question]]\nname = "wide"\nproblem = {{ family = "convolution", x = {x}, kernel = [[1, 2], [-3, 5]] }}'
    )
    file = exam_file(tmp_path, 'question = "wide"\nanswer = "number"', top='seed = 1\nbank = "bank.toml"')
    (question,) = qbank.exam(file, output=tmp_path / "out", format="json").record.papers[0].questions
    wrong = wrong_answers(question, MOST_SLIPS)
    assert len(wrong) == slips
    for written, (name, *_) in wrong:
        rows = re.fullmatch(r"\$Y = \\begin\{bmatrix\}(.*)\\end\{bmatrix\}\$", written)[1].split("\\\\")
        (slip,) = (each for each in question.slips if each.mistake == name)
        assert len(rows) == size - 1
        assert [Decimal(entry) for row in rows for entry in row.split("&")] == list(*slip.values.values())


def test_feedback_shows_a_matrix_with_an_empty_box_as_a_matrix(tmp_path):
    file = exam_file(tmp_path, 'family = "convolution"\nvariant = "values"\ndifficulty = "easy"\nanswer = "number"')
    record = qbank.exam(file, seed=1, output=tmp_path / "out", format="json").record
    ((question,),) = (paper.questions for paper in record.papers)
    answer = Answer(*fields_of(question, 1), Cell("1 2 3"), "wrong", boxes=(Decimal(1), Decimal(2), None, Decimal(3)))
    marked = Marked(1, ExamItem(1, 1, "convolution", False), question, (answer,), Decimal(0), Decimal(1))
    script = script_of(Student("s", ""), record.papers[0], [marked])
    summary = feedback_booklet("", record, script, ()).documents[0].blocks[0]
    assert summary.rows[0][1] == r"$Y = \begin{bmatrix} 1 & 2 \\ \text{?} & 3 \end{bmatrix}$"


def test_the_compact_key_has_a_line_for_each_paper(tmp_path):
    file = exam_file(tmp_path, 'family = "neuron"\nanswer = "choice"\ncount = 3', NEURONS)
    record = qbank.exam(file, versions=12, compact_key=True, output=tmp_path / "out", format="pdf").record
    lines = [
        flat(line).replace("−", "-") for line in pdf_text(tmp_path / "out" / "compact-key.pdf", "-layout").split("\n")
    ]
    for paper in record.papers:
        *choices, last = paper.questions
        answers = [f"{n}: {each.key.label}" for n, each in enumerate(choices, 1)]
        answers += [f"4{letter}: {last.answer[part.name][0]:f}" for letter, part in zip("ab", last.parts, strict=True)]
        assert f"{paper.version} {' '.join(answers)}" in lines


@pytest.mark.parametrize("engine", ENGINES)
def test_the_university_papers_compact_key_has_two_lines_for_each_set(tmp_path, engine):
    run("init", tmp_path, "--example", "indian-university")
    record = qbank.exam(tmp_path / "exam.toml", seed=1, output=tmp_path, format="json").record
    ((_name, data),) = printed([compact_key(record)], printing_of("pdf", engine, None)).items()
    (tmp_path / "compact.pdf").write_bytes(data)
    lines = [
        each for each in pdf_text(tmp_path / "compact.pdf", "-layout").split("\n") if re.search(r"\d[a-i]?:", each)
    ]
    assert len(lines) == 2 * len(record.papers)


def test_the_compact_key_has_ticks_as_the_responses_take_them(tmp_path):
    (paper,) = (record := qbank.exam(own_parts.exam_file(tmp_path), output=tmp_path, format="json").record).papers
    ((_version, answers),) = compact_key(record).documents[0].blocks[-1].rows
    perfect = own_parts.perfect(paper)
    assert flat(unstyled(answers)).startswith(" ".join(f"{number}: {perfect[number]}" for number in "123"))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("language", "total", "count", "large"), [("de", "Summe", 11, False), ("es", "Total", 6, True)]
)
def test_the_word_for_the_total_stays_whole_in_a_full_marks_table(tmp_path, engine, language, total, count, large):
    file = exam_file(
        tmp_path, f"{NEURONS}\ncount = {count}", top=f'seed = 1\nmarks_table = true\nlanguage = "{language}"'
    )
    qbank.exam(file, engine=engine, large_print=large, format="pdf", output=tmp_path / "out")
    assert re.search(rf" {count} +{total}\n", pdf_pages(tmp_path / "out" / "questions.pdf")[0])
