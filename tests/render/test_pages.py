"""What is on the page, with both engines."""

import re
import shutil
import unicodedata
from decimal import Decimal

import pytest
from exam_files import NEURONS, exam_file, files_in, record_in, roster_file
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from own_questions import saved
from support import ENGINES, drawn, needs, pdf_pages, pdf_text, refusal, run

import qbank
from qbank.build.printing import printed, printing_of
from qbank.content.blocks import Item, Paragraph, Table
from qbank.documents.booklets import booklets
from qbank.documents.document import Booklet, Document, Layout
from qbank.documents.questions import question_item
from qbank.documents.scheme import marks_by_step
from qbank.families import family_names
from qbank.questions.fields import part_fields, worth_of
from qbank.render.breaking import pieces
from qbank.render.latex import engine as latex
from qbank.render.strips import in_strips
from qbank.render.typst import engine as embedded
from qbank.render.typst import fonts
from qbank.render.typst.flat_maths import flat, flat_end

NAMES = {
    "01": r"A&B 5% x_y #1 $2$ \input{z}",
    "02": "Zoë O'Neill-Peña ~^<[*@>",
    "03": "Иван Nguyễn",
    "04": "कमल",
    "05": "نور",
}
MARGIN = 18 / 25.4 * 72  # points


def words(path):
    """Each page's width and height, and its words with their boxes."""
    for page in pdf_text(path, "-bbox").split("<page ")[1:]:
        size = map(float, re.match(r'width="(.*?)" height="(.*?)"', page).groups())
        found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
        yield *size, [(*map(float, box), word) for *box, word in found]


@pytest.fixture(scope="module", params=ENGINES)
def exam(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exam")
    top = "seed = 481516\ntitle = 'R&D 100% $5'\ncourse = 'NN 1'\ninstructions = 'Use $e$.'\nformula_sheet = 'Euler'"
    written = 'title = "Part B"\nfamily = "layer"\nanswer = "written"\npoints = 4\ncount = 2'
    file = exam_file(folder, f"{NEURONS}\ncount = 3", written, top=top)
    run("exam", file, "--roster", roster_file(folder, NAMES), "--engine", request.param, "-o", folder / "out")
    return folder / "out"


def step_marks(question):
    return marks_by_step(question.solution.steps, worth_of([question]))


def test_each_paper_starts_a_fresh_sheet_with_its_version_on_every_page(exam):
    pages = pdf_pages(exam / "questions.pdf")
    versions = [re.search(r"Version (\d+)", page)[1] for page in pages]
    assert versions == [id for id in NAMES for _ in range(4)]
    assert [re.search(r"Page \d of \d|Blank page", page)[0] for page in pages[:4]] == [
        *(f"Page {number} of 3" for number in (1, 2, 3)),
        "Blank page",
    ]
    assert all(each in pages[0] for each in ("R&D 100% $5", "NN 1", "11 marks", "Use "))
    assert "Euler" in pages[2]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_long_number_keeps_clear_of_its_question(engine, tmp_path):
    numbers = ("9", "99", "100", "1000", "P9", "P10")
    items = tuple(Item(number, (Paragraph("Text"),)) for number in numbers)
    booklet = Booklet("a", Layout(), (Document(title="Title", blocks=items),))
    (tmp_path / "a.pdf").write_bytes(printed([booklet], printing_of("pdf", engine, None))["a.pdf"])
    ((_width, _height, found),) = words(tmp_path / "a.pdf")
    ends = {word: right for _left, _top, right, _bottom, word in found}
    (start,) = {round(left) for left, *_box, word in found if word == "Text"}
    assert all(start - ends[f"{number}."] > 4 for number in numbers)


def test_names_print_as_typed(exam):
    for page, name in zip(pdf_pages(exam / "questions.pdf")[::4], NAMES.values(), strict=True):
        assert "".join(name.split()) in "".join(unicodedata.normalize("NFC", page).split())


def test_the_seed_is_on_the_key_alone(exam):
    assert "481516" in pdf_text(exam / "key.pdf")
    assert "481516" not in pdf_text(exam / "questions.pdf") + (exam / "questions.tex").read_text("utf-8")


def test_the_key_gives_marks_for_the_steps_of_written_questions(exam):
    first_key = pdf_text(exam / "key.pdf", "-layout").split("Version 02")[0]
    for scheme in (schemes := first_key.split("Marking question")[1:]):
        marks = re.findall(r"(?:\. +|^ +)\[([\d.]+)\]", scheme, re.MULTILINE)
        assert len(marks) > 2 and sum(map(Decimal, marks)) == 4
    assert len(schemes) == 2


@pytest.mark.parametrize("family", family_names())
def test_the_marks_of_parts_and_steps_add_up(family):
    for question, points in zip(drawn(family, 4, answer="written"), (1, 2.5, 7, 0.1), strict=True):
        if question.parts:
            for marks in (lambda each: [field.marks for field in part_fields(each)], step_marks):
                found = marks(replace(question, points=points))
                assert sum(found) == Decimal(str(points)) and min(found) >= 0


def test_marks_follow_the_work():
    (question,) = drawn("network", 1, answer="written", difficulty="easy", activation="step", hidden_activation="relu")
    marks = step_marks(replace(question, points=4))
    assert min(marks) > 0 and marks[-1] <= Decimal("0.5")  # the last step only compares z with 0


def test_a_matrixs_blanks_share_a_line_and_one_label():
    (question,) = drawn("backprop", 1, difficulty="hard")
    lines = [space.blanks for space in question_item("1", question, Layout()).below]
    matrices = [line for line in lines if any("row" in blank for blank in line)]
    assert matrices and all(first.endswith("row 1:") and second == "row 2:" for first, second in matrices)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("size", "answer", "title"), [(12, "choice", "W" * 190), (20, "written", "")], ids=["12", "20"]
)
def test_a_large_layer_starts_on_the_first_page(tmp_path, engine, size, answer, title):
    options = {"inputs": size, "neurons": size, "answer": answer, "activation": "linear", "format": "pdf"}
    qbank.sheet("layer", count=1, seed=1, title=title, engine=engine, output=tmp_path, **options)
    for name in ("questions", "solutions"):
        width, _, boxes = next(words(tmp_path / f"{name}.pdf"))
        assert len(boxes) > size * size
        assert max(right for _, _, right, _, _ in boxes) < width


def test_the_questions_do_not_depend_on_any_answer(tmp_path):
    """So no answer can be in their source, in a comment or in a figure's description."""
    sections = [f"family = {list(family_names())}\nanswer = '{kind}'" for kind in ("choice", "written")]
    record = qbank.exam(exam_file(tmp_path, *sections), format="json", output=tmp_path / "out").record

    def blanked(question):
        solution = question.solution
        steps = tuple(replace(step, title="", lines=("",) * len(step.lines), blocks=()) for step in solution.steps)
        return replace(
            question,
            answer={name: (Decimal(0),) * len(values) for name, values in question.answer.items()},
            options=tuple(replace(option, mistake=None) for option in question.options),
            slips=(),
            solution=replace(solution, steps=steps, final="", model_answer=(), cue=""),
        )

    (paper,) = record.papers
    blank = replace(record, seed=0, papers=(replace(paper, questions=tuple(map(blanked, paper.questions))),))
    for engine in (embedded, latex):
        real, without = (next(each for each in booklets(one) if each.name == "questions") for one in (record, blank))
        assert engine.source(real, None).text == engine.source(without, None).text


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("paper", "size", "large"), [("a4", (595, 842), False), ("letter", (612, 792), True)])
def test_nothing_leaves_the_margins(tmp_path, engine, paper, size, large):
    file = exam_file(
        tmp_path,
        'family = "neuron"\ninputs = 20',
        'family = "layer"\ninputs = 20\nneurons = 2\nanswer = "written"\nactivation = "linear"',
        'family = "layer"\ninputs = 2\nneurons = 14\nactivation = "linear"\nanswer = "number"',
        'family = "network"\nneurons = [2, 2, 2, 2, 2, 2, 2, 1]\ninputs = 2\nanswer = "number"',
        'family = ["backprop", "perceptron", "convolution"]\ndifficulty = "hard"\nanswer = "number"',
        top=f'seed = 3\ntitle = "{"A long title " * 15}"',
    )
    qbank.exam(file, engine=engine, paper=paper, large_print=large, output=tmp_path / "out", format="pdf")
    for name in ("questions", "key", "solutions"):
        for width, height, boxes in words(tmp_path / "out" / f"{name}.pdf"):
            assert (round(width), round(height)) == size
            assert [
                word
                for left, top, right, _, word in boxes
                if left < MARGIN - 2 or right > width - MARGIN + 2 or top > height - 18
            ] == []


@pytest.mark.parametrize("engine", ENGINES)
def test_large_print_is_larger_and_no_question_is_split(tmp_path, engine):
    heights = []
    for large in (False, True):
        folder = tmp_path / str(large)
        options = {"count": 9, "seed": 2, "answer": "written", "difficulty": "easy", "format": "pdf"}
        qbank.sheet("neuron", "layer", engine=engine, large_print=large, output=folder, **options)
        pages = pdf_pages(folder / "questions.pdf")
        numbers = [len(re.findall(r"^ *\d\. ", page, re.MULTILINE)) for page in pages]
        assert sum(numbers) == 9 and len(pages) > 2
        assert numbers == [page.count("(a)") for page in pages]  # the line for the answer, which comes last
        heights.append(next(b - t for _, t, _, b, word in next(words(folder / "questions.pdf"))[2] if word == "Find"))
    assert heights[1] / heights[0] == pytest.approx(1.6, abs=0.05)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_question_taller_than_a_page_loses_nothing(tmp_path, engine):
    text = "\n\n".join(f"Line {number}." for number in range(90))
    bank = saved(tmp_path, f'[[question]]\nname = "q"\ntext = """{text}"""\nright = "So."')
    qbank.sheet("q", bank=bank, engine=engine, output=tmp_path / "out", format="pdf")
    assert re.findall(r"Line (\d+)", pdf_text(tmp_path / "out" / "questions.pdf")) == list(map(str, range(90)))


@pytest.mark.parametrize("engine", ENGINES)
def test_letters_that_no_font_has_are_refused_by_name(tmp_path, engine):
    unassigned = "\U00050000"
    command = ["-o", tmp_path / "out", "--engine", engine]
    roster = roster_file(tmp_path, {"01": "Ann", "02": f"Bo {unassigned}"})
    said = refusal("exam", exam_file(tmp_path), "--roster", roster, *command)
    assert "the name of 02 (Bo" in said and "Ann" not in said and "Install a font" in said
    assert f"can print 'Quiz{unassigned}'" in refusal("sheet", "-n", 1, "--title", f"Quiz{unassigned}", *command)
    assert not (tmp_path / "out").exists()


def test_the_machines_fonts_are_used_only_when_needed():
    assert fonts.fonts_for("Zoë Иван").families() == fonts.fonts_for("").families()
    assert len(fonts.fonts_for("نور").families()) > len(fonts.fonts_for("").families())


@pytest.mark.parametrize("engine", ENGINES)
def test_a_seed_gives_the_same_bytes(tmp_path, engine):
    for name in "ab":
        run("sheet", "-n", 2, "--seed", 5, "--title", "Тест", "--engine", engine, "-o", tmp_path / name)
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")
    assert record_in(tmp_path / "a")["title"] in pdf_text(tmp_path / "a" / "key.pdf")


def with_header(tmp_path, engine, header):
    path = tmp_path / "mine" / ("latex/header.tex.j2" if engine == "latex" else "typst/header.typ.j2")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(header + "\n", encoding="utf-8")
    return "sheet", "-n", 1, "--engine", engine, "--templates", tmp_path / "mine", "-o", tmp_path / "out"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_template_can_be_overridden(tmp_path, engine):
    run(*with_header(tmp_path, engine, "Department of Computing: << document.title | text >>"), "--title", "T&C")
    assert "Department of Computing: T&C" in pdf_text(tmp_path / "out" / "questions.pdf")


@pytest.mark.parametrize(
    ("engine", "header", "message"),
    [
        ("embedded", "<< document.titel >>", "header.typ.j2, line 1: "),
        ("embedded", "#nonesuch()", "could not be typeset: unknown variable: nonesuch"),
        pytest.param("latex", r"\nonesuch", "Undefined control sequence. At line", marks=needs("pdflatex")),
    ],
)
def test_a_failed_compile_gives_its_cause_and_writes_nothing(tmp_path, engine, header, message):
    said = refusal(*with_header(tmp_path, engine, header))
    assert message in said and len(said.splitlines()) <= 2
    assert not (tmp_path / "out").exists()


def test_without_tex_the_latex_engine_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda program: None)
    assert "the default engine needs no TeX" in refusal("sheet", "--engine", "latex", "-o", tmp_path)


@pytest.mark.parametrize(
    ("tex", "line"),
    [
        (r"w_{12}x_{2} = (-0.1) \times 2 - 3 \approx -0.2", "𝑤₁₂𝑥₂ = (−0.1) × 2 − 3 ≈ −0.2"),
        (r"\mathbf{h} = [-1, h]", "𝐡 = [−1, ℎ]"),
        ("1 + e^{-z} = 2^{0.5}", "1 + 𝑒^−𝑧^ = 2^0.5^"),
        (r"a = 2\max(0, -1) \le \tanh(x) < -3 \cdot \text{?}", "𝑎 = 2 max(0, −1) ≤ tanh(𝑥) < −3 ⋅ ?"),
        (r"\max_{1} x", None),
        (r"\left(x", None),
        ("x_{1}^{2}", None),
        ("e^{a + b}", None),
        ("f(z)", None),
        (r"\timesx", None),
    ],
)
def test_only_plain_arithmetic_is_set_as_text(tex, line):
    assert (flat(tex) and " ".join(flat(tex).split())) == line


@pytest.mark.parametrize(
    ("start", "end", "line"),
    [
        (r"w_{12}^{[1]}x_{2}", r" = (-0.8) \times 2 = -1.6", "= (−0.8) × 2 = −1.6"),
        (r"a = \frac{1}{1 + e^{2}}", r" \approx -0.11920 \approx -0.119", "≈ −0.11920 ≈ −0.119"),
        (r"P(\hat y = 0.12345 + 0.6789)", "", ""),
        (r"\sum_{i = 12345 + 67890}", "", ""),
        (r"\begin{cases} x = 12345 + 67890 \end{cases}", "", ""),
        (r"\alpha \not = 12345 + 67890", "", ""),
    ],
)
def test_plain_arithmetic_at_the_end_of_a_formula_is_set_as_text(start, end, line):
    found, rest = flat_end(start + end)
    assert (found, " ".join(rest.split())) == (start, line)


@given(
    st.lists(st.sampled_from(["1.25", " + ", " = ", ", ", r"\frac{a = b}{c + d}", "(x - y)", r"\times "]), max_size=60)
)
def test_a_long_formula_is_cut_outside_brackets_and_loses_nothing(terms):
    tex = "".join(["z", *terms])
    found = [piece for piece, _ in pieces(tex, 40)]
    assert "".join(found).replace(" ", "") == tex.replace(" ", "")
    assert all(piece.count("{") == piece.count("}") and piece.count("(") == piece.count(")") for piece in found)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("family", "variant"), [("perceptron", "delta"), ("metrics", "threshold")])
def test_a_wide_table_stays_large_in_large_print(tmp_path, engine, family, variant):
    options = {"count": 1, "seed": 1, "difficulty": "hard", "answer": "number", "language": "fr", "format": "pdf"}
    qbank.sheet(family, variant=variant, engine=engine, large_print=True, output=tmp_path, **options)
    (table,) = (each for each in record_in(tmp_path)["papers"][0]["questions"][0]["stem"] if "header" in each)
    corner = table["header"][0].split()[0]
    heights = [(word, b - t) for *_, boxes in words(tmp_path / "questions.pdf") for _, t, _, b, word in boxes]
    body, corners = dict(heights)["la"], [height for word, height in heights if word == corner]
    assert len(corners) > 1 and min(corners) > 0.9 * body


def test_strips_keep_every_cell_and_words_wrap_instead():
    wide = Table(("n", *"abcdefghijklmnop"), (("1", *(f"0.{each}" for each in range(10, 26))),))
    assert in_strips([wide], 100, Layout()) == [wide]
    strips = in_strips([wide], 100, Layout(font_size=16))
    assert [each.header for each in strips] == [("n", *"abcdefgh"), ("n", *"ijklmnop")]
    assert [cell for each in strips for cell in each.rows[0][1:]] == list(wide.rows[0][1:])
    wordy = Table(("Claim", "Reason"), (("some words " * 4, "more words " * 4),))
    (wrapped,) = in_strips([wordy], 100, Layout(font_size=16))
    assert wrapped.rows == wordy.rows and wrapped.widths == pytest.approx((0.5, 0.5), abs=0.02)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("rows", "large_print"), [(12, True), (62, False)])
def test_a_table_that_runs_over_a_page_loses_nothing(tmp_path, engine, rows, large_print):
    lines = [[f"x{column}" for column in range(13)], ["---"] * 13]
    lines += [[*["-0.125"] * 12, f"r{row}z"] for row in range(rows)]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    bank = f"[[question]]\nname = 'q'\ntext = '''Before\n\n{table}\n\nAfter'''\nright = 'a'\nwrong = ['b']"
    (tmp_path / "bank.toml").write_text(bank, encoding="utf-8")
    file = exam_file(tmp_path, 'question = ["q"]', 'family = "neuron"\ncount = 6', top='seed = 1\nbank = "bank.toml"')
    qbank.exam(file, output=tmp_path / "out", engine=engine, large_print=large_print)
    text = pdf_text(tmp_path / "out/questions.pdf")
    assert all(each in text for each in ("Before", "After", *(f"r{row}z" for row in range(rows))))
    assert text.count("A neuron") == 6


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(("words", "count", "each_table"), [(8, 24, 24), (0, 56, 14)])
def test_nor_does_one_that_opens_a_question_with_a_figure(tmp_path, engine, words, count, each_table):
    header, cell = "\n| a | b |\n|---|---|\n", "some words that wrap " * words
    rows = "".join(f"{header * (row % each_table == 0)}| r{row}z | 1 {cell}|\n" for row in range(count))
    problem = '{ x = [2, 1], layers = [{ W = [[2, -3]], b = [0.1], activation = "tanh" }] }'
    bank = f"[[question]]\nname = 'q'\ntext = '''{rows}'''\nproblem = {problem}"
    (tmp_path / "bank.toml").write_text(bank, encoding="utf-8")
    qbank.sheet("q", bank=tmp_path / "bank.toml", count=1, output=tmp_path / "out", engine=engine)
    text = pdf_text(tmp_path / "out/questions.pdf")
    assert all(each in text for each in ("Find the", "(D)", *(f"r{row}z" for row in range(count))))
    assert len(re.findall(r"^1\.(?!\d)", text, re.MULTILINE)) == 1
