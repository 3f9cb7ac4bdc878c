"""Nothing that students get beforehand, or on the same paper, gives an exam question away."""

import json
import re
import shutil
from collections import Counter
from difflib import SequenceMatcher

import pytest
from exam_files import NEURONS, exam_file, papers_of, record_in, roster_file
from own_questions import SAMPLE, saved
from platform_files import Page, read_canvas, read_moodle
from sittings import drawn_exam
from support import ROOT, pdf_text, refusal, run

import qbank
from qbank.api.export import export
from qbank.api.page import page
from qbank.bank import load_bank
from qbank.content.blocks import Equations, Paragraph
from qbank.documents.exam import formula_sheet
from qbank.exams.record import Front, Paper, fingerprints_in, read_record
from qbank.exams.sheet import draw_sheet
from qbank.exams.showing import question_showing
from qbank.families import family_named, family_names
from qbank.maths.notation import Conventions
from qbank.questions.family import fingerprint
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import ExamSpec, Spec
from qbank.render.mathml import mathml

CONCEPTS = family_named("concept")
EXAM, PRACTICE = ({fingerprint(each.name) for each in pool} for pool in (CONCEPTS.exam_pool, CONCEPTS.practice_pool))
ALL = ",".join(CONCEPTS.topics)
EVERY_CONCEPT = [
    f'family = "concept"\ntopic = "{ALL}"\ncount = {count}\ndifficulty = "{level}"'
    for level, count in Counter(each.difficulty for each in CONCEPTS.exam_pool).items()
]
NETWORKS = 'family = ["neuron", "layer", "network"]\nanswer = "number"'


def prints(questions):
    return {each.fingerprint for each in questions}


def maths_in(text):
    return re.findall(r"\$(.+?)\$", text)


def test_the_pools_are_full_and_share_no_name_or_wording():
    for pool in CONCEPTS.exam_pool, CONCEPTS.practice_pool:
        assert min(Counter(each.difficulty for each in pool)[level] for level in DIFFICULTIES) >= 13
        assert {len({each.key, *(wrong.option for wrong in each.misconception)}) for each in pool} == {5}
    both = CONCEPTS.exam_pool + CONCEPTS.practice_pool
    assert len(EXAM | PRACTICE) == len(both)
    assert len({wrong.name for each in both for wrong in each.misconception}) == 4 * len(both)
    for new in CONCEPTS.exam_pool:
        for seen in CONCEPTS.practice_pool:
            assert SequenceMatcher(None, new.prompt.split(), seen.prompt.split()).ratio() < 0.6, new.name
            assert new.key.rstrip(".").lower() not in f"{seen.key} {seen.answer}".lower()


@pytest.mark.parametrize("bias, other", [("bias", "threshold"), ("threshold", "bias")])
def test_exam_concepts_read_in_the_courses_words(bias, other):
    spec = ExamSpec(options=5, conventions=Conventions(bias=bias), settings={"topic": ALL})
    questions = draw_sheet(["concept"], len(EXAM), spec, 1)
    assert prints(questions) == EXAM
    for each in questions:
        texts = [each.stem[0].text, each.solution.model_answer[0].text, each.solution.cue]
        texts += [option.text for option in each.options]
        texts += [f"{mistake.label} {mistake.advice}" for mistake in each.mistakes.values()]
        assert not re.search(f"[<>]|{other}", " ".join(texts), re.IGNORECASE)
        assert all("<math" in mathml(tex) for text in texts for tex in maths_in(text))


def test_exams_and_exports_draw_one_pool_and_practice_the_other(tmp_path):
    file = exam_file(tmp_path, *EVERY_CONCEPT)
    papers_of(file, tmp_path / "exam")
    quiz = export("moodle", file, versions=2, output=tmp_path / "quiz.xml")
    assert fingerprints_in(tmp_path / "exam") == fingerprints_in(quiz.record_file) == EXAM
    sheet = qbank.sheet("concept", tag=ALL, count=len(PRACTICE), format="json", output=tmp_path / "sheet").record
    assert prints(sheet.papers[0].questions) == PRACTICE
    assert prints(page("concept", tag=ALL, count=500, output=tmp_path / "page.html").questions) == PRACTICE


def test_no_drill_page_or_list_has_a_word_of_an_exam_concept(tmp_path):
    shown = run("drill", "concept", "--history", tmp_path, input="solution\n" * 60) + run("list", "--json")
    shown += page("concept", tag=ALL, count=500, output=tmp_path / "page.html").file.read_text("utf-8")
    shown = " ".join(shown.split())
    assert "Why does a neuron need a bias?" in shown
    for each in CONCEPTS.exam_pool:
        assert max(re.split(r"\$.*?\$|<.*?>|'", each.prompt), key=len).strip() not in shown
        assert not any(f'"{wrong.name}"' in shown for wrong in each.misconception)


def test_no_user_can_ask_for_the_exam_pool(tmp_path):
    with pytest.raises(qbank.QbankError, match="for_exam"):
        page("concept", for_exam=True, output=tmp_path / "page.html")
    assert "for_exam" in refusal("exam", exam_file(tmp_path, top="for_exam = false"), "-o", tmp_path / "out")


def test_each_exam_misconception_is_practised_on_a_practice_question():
    for concept in CONCEPTS.exam_pool:
        for wrong in concept.misconception:
            question = question_showing("concept", wrong.name, Spec(difficulty=concept.difficulty), set(EXAM), 1)
            assert question.fingerprint == fingerprint(concept.revise) in PRACTICE


def test_feedback_prints_no_other_exam_concept(tmp_path):
    drawn_exam(tmp_path, '[[section]]\nfamily = "concept"\ndifficulty = "easy"', 1)
    (asked,) = read_record(tmp_path).papers[0].questions
    wrong = next(option.label for option in asked.options if option.mistake)
    (tmp_path / "answers.csv").write_text(f"student,version,1\n7,1,{wrong}\n", encoding="utf-8")
    run("grade", tmp_path, tmp_path / "answers.csv")
    (file,) = (tmp_path / "feedback").glob("*.pdf")
    text = re.sub(r"\W", "", pdf_text(file))

    def printed(pool):
        words = {each.name: max(re.split(r"\$.*?\$|<.*?>", each.prompt), key=len) for each in pool}
        return [name for name, longest in words.items() if re.sub(r"\W", "", longest) in text]

    (concept,) = (each for each in CONCEPTS.exam_pool if fingerprint(each.name) == asked.fingerprint)
    assert printed(CONCEPTS.exam_pool) == [concept.name]
    assert concept.revise in printed(CONCEPTS.practice_pool)


def bank_of(folder, top="", **marks):
    entry = '[[question]]\nname = "{0}"\ntags = ["t"]\n{1}\ntext = "Why {0}?"\nright = "So."\nwrong = ["No.", "Eh."]\n'
    return saved(folder, top + "\n" + "".join(entry.format(*each) for each in marks.items()))


def practised(command, folder, *arguments):
    if command == "drill":
        shown = run("drill", *arguments, "--history", folder, input="skip\n" * 8)
    elif command == "page":
        run("page", *arguments, "-o", folder / "page.html")
        shown = (folder / "page.html").read_text("utf-8")
    else:
        run("sheet", *arguments, "--format", "json", "--force", "-o", folder / "sheet")
        shown = json.dumps(record_in(folder / "sheet"))
    return set(re.findall(r"Why (\w+)\?", shown))


@pytest.mark.parametrize("command", ["page", "drill", "sheet"])
def test_practice_takes_only_what_is_named_or_marked(command, tmp_path):
    bank = bank_of(tmp_path, open="practice = true", secret="", closed="practice = false")
    assert practised(command, tmp_path, "--bank", bank) == {"open"}
    assert practised(command, tmp_path, "--bank", bank, "--tag", "t") == {"open"}
    assert practised(command, tmp_path, "--bank", exam_file(tmp_path, top=f"bank = '{bank.name}'")) == {"open"}
    assert practised(command, tmp_path, "secret", "--bank", bank) == {"secret"}
    bank_of(tmp_path, "practice = true", open="", closed="practice = false")
    assert practised(command, tmp_path, "--bank", bank) == {"open"}
    bank_of(tmp_path, secret="")
    for tag in (), ("--tag", "t"):
        assert "add `practice = true`" in refusal(command, "--bank", bank, *tag)


def test_marking_a_question_keeps_its_revision(tmp_path):
    marks = ("", "practice = true", "practice = false")
    assert len({load_bank([bank_of(tmp_path, q=mark)]).questions["q"].revision for mark in marks}) == 1


def test_the_example_exam_asks_nothing_that_its_bank_offers_for_practice(tmp_path):
    papers = papers_of(qbank.init(tmp_path)[0], tmp_path / "out", "--versions", 4).values()
    offered = {each.name for each in load_bank([SAMPLE]).for_practice()}
    assert offered and not offered & {each.get("source") for paper in papers for each in paper}
    assert " ".join(run("list", SAMPLE).split()).count("for practice") == len(offered)


def test_an_exam_of_format_1_keeps_its_papers_when_it_is_retitled_and_marked(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "format_1", tmp_path / "stored")
    (before,), stored = read_record(folder).papers, record_in(folder)["papers"][0]["questions"]
    file, bank = folder / "exam.toml", folder / "questions.toml"
    file.write_text(file.read_text("utf-8").replace("Stored exam", "Corrected"), encoding="utf-8")
    bank.write_text("practice = true\n" + bank.read_text("utf-8"), encoding="utf-8")
    for ids in [before.version], [before.version, "late"]:
        papers_of(file, folder, "--roster", roster_file(tmp_path, ids))
        assert record_in(folder)["papers"][0]["questions"] == stored
    assert prints(before.questions) & PRACTICE and prints(read_record(folder).papers[1].questions) & EXAM


@pytest.mark.parametrize("source", ["file", "option", "seed file"])
@pytest.mark.parametrize("key", ["title", "course", "date"])
def test_a_copy_for_another_occasion_differs_but_a_correction_does_not(key, source, tmp_path):
    (tmp_path / "exam.toml.seed").write_text("7", encoding="utf-8")

    def built(words, folder):
        file = exam_file(tmp_path, NETWORKS, top=f"{key} = '{words}'\n" + "seed = 7" * (source == "file"))
        papers = papers_of(file, tmp_path / folder, "--versions", 3, *("--seed", 7) * (source == "option"))
        assert record_in(tmp_path / folder)["seed"] == 7
        return papers

    first = built("Midterm", "a")
    assert built("Midterm", "b") == first
    built("Resit", "c")
    assert not fingerprints_in(tmp_path / "a") & fingerprints_in(tmp_path / "c")
    assert built("Corrected", "a") == built("Corrected again", "a") == first


def test_after_a_correction_a_late_student_gets_the_paper_that_they_would_have_had(tmp_path):
    whole = papers_of(exam_file(tmp_path, NETWORKS), tmp_path / "whole", "--versions", 3)
    papers_of(exam_file(tmp_path, NETWORKS), tmp_path / "out", "--versions", 2)
    corrected = exam_file(tmp_path, NETWORKS, top='title = "Quiz 1"\nseed = 7')
    assert papers_of(corrected, tmp_path / "out", "--versions", 3) == whole
    reseeded = papers_of(corrected, tmp_path / "out", "--seed", 8, "--force")
    assert reseeded == papers_of(corrected, tmp_path / "fresh", "--seed", 8)


@pytest.mark.parametrize("platform, ending", [("moodle", "xml"), ("canvas", "zip")])
def test_an_export_has_its_own_problems_and_keeps_them_through_a_correction(platform, ending, tmp_path):
    def exported(title, name):
        file = exam_file(tmp_path, NETWORKS, top=f"title = '{title}'\nseed = 7")
        done = export(platform, file, versions=4, output=tmp_path / f"{name}.{ending}", force=True)
        return fingerprints_in(done.record_file)

    papers_of(exam_file(tmp_path, NETWORKS), tmp_path / "paper", "--versions", 4)
    quiz, resit = exported("Quiz", "a"), exported("Resit", "b")
    assert len(quiz | resit | fingerprints_in(tmp_path / "paper")) == 3 * 12
    assert exported("Quiz", "c") == exported("Corrected", "a") == quiz


def test_the_formula_sheet_has_every_formula_and_no_words():
    calculations = [name for name in family_names() if name != "concept"]
    questions = tuple(each for name in calculations for each in draw_sheet([name], 9, Spec(answer="written"), 1))
    _, *blocks = formula_sheet(Front(formula_sheet=True, sections=()), Paper("1", None, questions))
    assert {type(block) for block in blocks} == {Equations}
    formulas = {tex for block in blocks for tex in block.formulas}
    worked = [block for each in questions for block in each.solution.formula if isinstance(block, Equations)]
    assert formulas == {tex for block in worked for tex in block.formulas}
    assert max(len(words.split()) for tex in formulas for words in ["", *re.findall(r"\\text\{(.*?)\}", tex)]) <= 2


def test_no_exam_concepts_key_is_a_formula_that_the_sheet_could_give():
    for each in CONCEPTS.exam_pool:
        assert all(re.fullmatch(r"[-\d.]+|[a-z]", tex) for tex in maths_in(each.key)), each.name


def test_no_explanation_is_printed_or_exported_with_the_formulas(tmp_path):
    file = exam_file(tmp_path, f'{NEURONS}\nactivation = "relu"', top="seed = 1\nformula_sheet = true")
    record = qbank.exam(file, format="pdf", output=tmp_path / "out").record
    (why,) = (each.text for each in record.papers[0].questions[0].solution.formula if isinstance(each, Paragraph))
    words = set(re.findall("[a-z]{5,}", re.sub(r"\$.*?\$", "", why)))
    export("moodle", file, versions=1, output=tmp_path / "quiz.xml")
    export("canvas", file, versions=1, output=tmp_path / "quiz.zip")
    for sheet in (
        pdf_text(tmp_path / "out" / "questions.pdf"),
        read_moodle(tmp_path / "quiz.xml")["Exam",][0].stem.text,
        Page(read_canvas(tmp_path / "quiz.zip").settings["description"]).text,
    ):
        assert words and not words & set(re.findall("[a-z]+", sheet.split("Formula sheet")[1]))
