"""Each command in another language, as a user runs it. The words are the tests' own, laid over qbank's."""

import json
import os
import re
import zipfile
from decimal import Decimal

import pikepdf
import pytest
from scanning.piles import Sitting
from sittings import cells, read_rows, write_rows
from support import ENGINES, needs, pdf_text, refusal, run

import qbank
from qbank.content.language import ENGLISH, language, language_named, speaking
from qbank.documents.labels import date_label, marks_label
from qbank.documents.quiz import _minutes
from qbank.exams.record import read_record

PHRASES = """
msgid "Find %(parts)s."
msgstr "Ermittle „%(parts)s“."

msgid "Page %(page)s of %(pages)s"
msgstr "Blatt %(page)s/%(pages)s"

msgid "Feedback"
msgstr "Nachlese"
"""
EXAM = """
title = "Kurs 2.1"
language = "de"
translations = "course.po"
seed = 4
date = 2030-03-04
instructions = 'Siehe Abschnitt 3.2 und $t = 0,75$.'
bank = "own.toml"
section = [
    { family = "layer", answer = "number", activation = "sigmoid", difficulty = "easy", points = 2.5 },
    { question = "own", answer = "number" },
]
"""
OWN = """
[[question]]
name = "own"
text = "Nach Satz 4.1 ist x gleich <<x>>."
variables.x = { from = 1.1, to = 1.9, decimals = 1 }
step = [{ name = "y", formula = "x * 3" }]
"""
THEIRS = {"2.1", "3.2", "4.1", "21.345"}
POINT = re.compile(r"\d+\.\d+")
NEURON = ("--x", "2,1", "--w", "0.5,-0.2", "--b", "0.1", "--activation", "relu")


@pytest.fixture
def home(tmp_path, monkeypatch):
    files = {"course.po": PHRASES, "exam.toml": EXAM, "own.toml": OWN, "roster.csv": "id,name\n21.345,Zoë Ash\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def questions(folder):
    return json.loads((folder / "record.json").read_bytes())["papers"][0]["questions"]


@pytest.mark.parametrize("engine", ENGINES)
def test_an_exam_is_printed_and_graded_in_its_language_with_the_record_alone(engine, home):
    built = qbank.exam("exam.toml", roster="roster.csv", output="out", engine=engine, workers=int(engine != "latex"))
    assert language() is ENGLISH
    (home / "course.po").unlink()
    run("print", "out", "--only", "21.345", "--engine", engine)
    answers = cells(1, built.record.papers[0].questions[0]) | {"2": "0,123"}
    typed = {column: cell.replace(".", ",").replace(" ", "; ") for column, cell in answers.items()}
    run("grade", "out", write_rows(home / "answers.csv", [{"student": "21.345", **typed}]), "--engine", engine)
    assert "2.5" in read_rows(home / "out/grades.csv")[0].values()

    texts = {path.name: pdf_text(path) for path in (home / "out").rglob("*.pdf")}
    assert len(texts) == 5
    for text in texts.values():
        assert "Blatt 1/" in text and "Kurs 2.1" in text and re.search(r"\d,\d", text)
        assert set(POINT.findall(text)) <= THEIRS
    paper, (feedback,) = texts["questions.pdf"], [text for name, text in texts.items() if "feedback" in name]
    assert not [each for each in ("Ermittle „", "4. März 2030", "0,75", *THEIRS) if each not in paper]
    assert "Nachlese" in feedback and "2,5 / 3,5" in feedback
    with pikepdf.open(home / "out/questions.pdf") as pdf:
        assert str(pdf.Root.Lang) == "de"


@pytest.mark.parametrize("engine", ENGINES)
def test_french_has_a_space_before_the_colon_of_a_label(engine, home):
    (home / "exam.toml").write_text('seed = 1\nsection = [{ family = "neuron", answer = "number", points = 2 }]')
    run("exam", "exam.toml", "--language", "fr", "--engine", engine, "-o", "out", "--format", "pdf")
    text = pdf_text("out/questions.pdf", "-layout")
    assert re.search(r"Nom\s:", text) and re.search(r"2 points\s:", text) and not re.search(r"\S:", text)


def test_french_has_a_space_before_a_semicolon_between_clauses(home):
    sections = '{ family = "loss", answer = "choice" }, { family = "neuron", answer = "number", activation = "tanh" }'
    (home / "exam.toml").write_text(f"seed = 1\nsection = [{sections}]")
    run("exam", "exam.toml", "--language", "fr", "-o", "out", "--format", "tex")
    key = (home / "out/key.tex").read_text("utf-8").partition(r"\begin{document}")[2]
    words = re.sub(r"\$[^$]*\$", "x", key)
    assert "~; (" in words and "x~; x" in words and not re.search("[^~];", words)


@pytest.mark.parametrize(
    ("tag", "labels"),
    [
        ("en", ["0.5 marks", "1 mark", "1.5 marks", "2.5 marks"]),
        ("de", ["0,5 Punkte", "1 Punkt", "1,5 Punkte", "2,5 Punkte"]),
        ("fr", ["0,5 point", "1 point", "1,5 point", "2,5 points"]),
    ],
)
def test_a_fraction_of_a_mark_has_its_language_s_plural(tag, labels):
    with speaking(language_named(tag)):
        assert [marks_label(Decimal(each)) for each in ("0.5", "1", "1.5", "2.5")] == labels


def test_marks_have_commas_wherever_they_are_printed(home):
    written = '{ family = "neuron", answer = "written", points = 2.5 }'
    (home / "exam.toml").write_text(f"marks_table = true\ncover = true\nseed = 1\nsection = [{written}]")
    run("exam", "exam.toml", "--language", "fr", "-o", "out", "--format", "pdf")
    for name in ("questions", "key"):
        assert "2,5" in (text := pdf_text(f"out/{name}.pdf")) and not POINT.findall(text)


@needs("pdflatex")
@pytest.mark.parametrize("code", ["fr", "it", "tlh"])
def test_latex_compiles_without_the_language_s_patterns_or_even_its_name(code, home):
    options = ("--language", code, "--translations", "course.po", "--engine", "latex")
    run("solve", *NEURON, *options, "-o", "one.pdf")
    assert ("0.9" if code == "tlh" else "0,9") in pdf_text("one.pdf")


@pytest.mark.parametrize("engine", ENGINES)
def test_german_is_hyphenated(engine, home):
    words = "Aktivierungsfunktionen " * 40
    (home / "course.po").write_text(f'msgid "Apply ReLU."\nmsgstr "{words}"\n', "utf-8")
    run("solve", *NEURON, "--language", "de", "--translations", "course.po", "--engine", engine, "-o", "one.pdf")
    starts = set(re.findall(r"(Ak\w*)[-\xad]", pdf_text("one.pdf", "-layout")))
    right = {"Ak", "Akti", "Aktivie", "Aktivierungs", "Aktivierungsfunk", "Aktivierungsfunkti", "Aktivierungsfunktio"}
    assert starts <= right
    assert starts or (engine == "latex" and not os.environ.get("CI"))  # which has the patterns


@pytest.mark.parametrize("engine", ENGINES)
def test_a_name_with_capitals_inside_is_not_hyphenated(engine, home):
    words = " ".join(f"{'y ' * (at % 23)}ReLU" for at in range(60))  # so that it meets a line's end at every offset
    (home / "course.po").write_text(f'msgid "Apply ReLU."\nmsgstr "{words}"\n', "utf-8")
    run("solve", *NEURON, "--language", "es", "--translations", "course.po", "--engine", engine, "-o", "one.pdf")
    text = pdf_text("one.pdf", "-layout")
    assert text.count("ReLU") >= 60 and not re.search(r"Re[-\xad]", text)


def test_the_option_comes_before_the_exam_file_and_that_before_the_conventions(home):
    (home / "qbank-conventions.toml").write_text('language = "Spanish"')
    for folder, options in (("de", ()), ("fr", ("--language", "fr")), ("en", ("--language", "en"))):
        run("exam", "exam.toml", "-o", folder, "--format", "json", *options)
        assert ("Ermittle" in (home / folder / "record.json").read_text("utf-8")) == (folder == "de")
        assert [each["answer"] for each in questions(home / folder)] == [
            each["answer"] for each in questions(home / "de")
        ]
    run("sheet", "-n", "1", "-o", "es", "--format", "json")
    for code in ("de", "fr", "en", "es"):
        assert json.loads((home / code / "record.json").read_bytes())["conventions"].get("language", "en") == code


def test_stats_follows_the_conventions_as_the_drill_does(home):
    spanish = run("stats", "--history", "none", "--language", "es")
    (home / "qbank-conventions.toml").write_text('language = "es"')
    assert run("stats", "--history", "none") == spanish != run("stats", "--history", "none", "--language", "en")


def test_a_record_is_printed_in_another_language(home):
    run("sheet", "neuron", "concept", "-n", "2", "--seed", "1", "-o", "en", "--format", "json")
    before = (home / "en/record.json").read_bytes()
    run("print", "en", "--language", "de", "--translations", "course.po", "-o", "de", "--format", "tex")
    assert "Ermittle" in (home / "de/questions.tex").read_text("utf-8")
    assert (home / "en/record.json").read_bytes() == before
    keys = [[[one["mistake"] for one in each["options"]] for each in questions(home / name)] for name in ("en", "de")]
    assert keys[0] == keys[1]


def test_answer_sheets_with_commas_are_scanned(home):
    built = qbank.exam("exam.toml", roster="roster.csv", output="out", answer_sheets=True, format="pdf")
    assert not set(POINT.findall(pdf_text("out/answer-sheets.pdf"))) - THEIRS
    sitting = Sitting(built.folder, built.record)
    sitting.scan(sitting.save("sheet.png", sitting.pen("21.345")))
    assert sitting.percents() == {"21.345": 100}
    assert "another folder" in refusal("print", "out", "--language", "fr")


def test_the_terminal(home):
    options = ("--language", "de", "--translations", "course.po")
    worked = run("solve", *NEURON, *options)
    assert "[0,5; -0,2]" in worked and not POINT.search(worked)
    assert json.loads(run("solve", *NEURON, *options, "--json"))["values"]["z[1]"] == ["0.900"]
    assert json.loads(run("solve", *NEURON, *options, "--json", "--check", "0,9"))["check"]["right"]
    drill = run("drill", "layer", "-n", "1", "--seed", "1", "--history", "kept", *options, input="solution\n")
    assert "Ermittle" in drill and not POINT.search(drill)


def test_the_page(home):
    run("page", "layer", "-n", "3", "--seed", "1", "--language", "de", "--translations", "course.po", "-o", "page.html")
    page = (home / "page.html").read_text("utf-8")
    assert '<html lang="de">' in page and "Ermittle" in page
    assert not re.search(r'(?:<mn>|")\d+\.\d+(?:<\\/mn>|",)', re.search(r'"pieces":.*', page)[0])


def test_exports_show_commas_and_give_the_platform_points(home):
    moodle = qbank.export("moodle", "exam.toml", versions=2, output="quiz.xml").file.read_text("utf-8")
    with zipfile.ZipFile(qbank.export("canvas", "exam.toml", versions=2, output="quiz.zip").file) as package:
        canvas = "".join(package.read(name).decode() for name in package.namelist() if name.endswith(".xml"))
    how = language_named("de").gettext(
        "Use a decimal comma, or a point if this site is set to English. Do not group thousands."
    )
    for text in (moodle, canvas):
        maths = "".join(re.findall(r"\\\(.*?\\\)", text))
        assert "{,}" in maths and not POINT.search(maths)
        assert "Ermittle" in text and 'lang="de"' in text and how[:12] in text
    assert re.search(r"NUMERICAL:=-?\d+\.\d+:", moodle) and re.search(r">-?\d+\.\d+</varequal>", canvas)


def test_dates_and_durations():
    dates = {"de": "4. März 2030", "es": "4 de marzo de 2030", "fr": "4 mars 2030", "en-US": "March 4, 2030"}
    for tag, date in dates.items():
        with speaking(language_named(tag)):
            assert date_label("2030-03-04T09:30") == f"{date}, 09:30"
    assert list(map(_minutes, ("90 Minuten", "1 Std. 30 Min.", "1 hora 30 minutos", "2 heures"))) == [90, 90, 90, 120]


def test_words_in_subscripts_are_translated_and_a_translation_s_own_numbers_are_not(home):
    phrases = 'msgid "new"\nmsgstr "neu"\nmsgid "Given"\nmsgstr "Siehe 2.1"\n'
    (home / "course.po").write_text(phrases, "utf-8")
    step = ("--target", "1", "--loss", "squared", "--lr", "0.5")
    worked = run("solve", *NEURON, *step, "--language", "de", "--translations", "course.po")
    assert "_neu" in worked and "_new" not in worked and "Siehe 2.1" in worked


def test_options_are_never_in_two_languages(home):
    def options(**chosen):
        built = qbank.sheet("concept", count=1, seed=1, format="json", output="out", force=True, **chosen)
        return [each.text for each in built.record.papers[0].questions[0].options]

    english = options()
    assert not any("$" in each for each in english)
    for count, expected in ((1, english), (4, [f"Voce {at}" for at in range(4)])):
        entries = (f'msgid {json.dumps(each)}\nmsgstr "Voce {at}"\n' for at, each in enumerate(english[:count]))
        (home / "it.po").write_text("".join(entries), "utf-8")
        assert options(language="it", translations="it.po") == expected


def test_a_language_is_added_from_the_file_that_qbank_writes(home):
    assert "`qbank translate pl`" in refusal("solve", *NEURON, "--language", "pl")
    run("translate", "pl", "--matching", "given")
    options = ("--language", "pl", "--translations", "pl.po")
    assert "translates nothing yet" in refusal("solve", *NEURON, *options)
    file = home / "pl.po"
    edited = file.read_text("utf-8").replace('msgid "Given"\nmsgstr ""', 'msgid "Given"\nmsgstr "Dane"')
    file.write_text(edited := f'{edited}\nmsgid "Gvien"\nmsgstr "Dane"\n', "utf-8")
    assert re.match(r"Dane\n.*0,5", run("solve", *NEURON, *options))

    again = qbank.translate("pl")
    assert (again.translated, again.unknown) == (2, ["Gvien"]) and again.added > 4_000
    assert file.read_text("utf-8").startswith(edited) and "msgstr[2]" in file.read_text("utf-8")
    assert qbank.translate("pl").added == 0
    assert "for the language 'pl', not 'de'" in refusal("solve", *NEURON, "--language", "de", "--translations", file)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'\nmsgid "Given"\nmsgstr "$\\\\input{x}$"', "course.po: line 2: the maths"),
        (b"title = 1", "course.po: line 1: this is not an entry"),
        (b"\xde\x12\x04\x95\0\0\0\0\x81", "course.po is not text"),
        (b"", "course.po is empty"),
    ],
)
def test_a_bad_file_is_named(content, said, home):
    (home / "course.po").write_bytes(content)
    assert said in refusal("exam", "exam.toml", "-o", "out")
    assert not (home / "out").exists()


def test_phrases_that_were_edited_in_the_record_are_checked_too(home):
    run("exam", "exam.toml", "-o", "out", "--format", "json")
    record = home / "out/record.json"
    record.write_text(record.read_text("utf-8").replace("Nachlese", "$x$"), "utf-8")
    assert "is not in the English" in refusal("print", "out")


def test_slips_that_families_share_are_named_in_the_exam_s_language(home):
    sections = '{ family = "parameters", variant = "dense_count" }, { family = "perceptron", variant = "perceptron" }'
    (home / "exam.toml").write_text(f'seed = 1\nlanguage = "es"\nanswer = "number"\nsection = [{sections}]')
    qbank.exam("exam.toml", format="json", output="out")
    count, epoch = read_record(home / "out/record.json").papers[0].questions
    row = {"student": "1", **cells(1, count, "biases_left_out"), **cells(2, epoch, "error_reversed")}
    summary = run("grade", "out", write_rows(home / "answers.csv", [row]), "--no-feedback")
    for text in (summary.lower(), (home / "out/report.html").read_text("utf-8")):
        assert "faltan los sesgos" in text and "el error tiene el signo cambiado" in text
        assert "biases left out" not in text
