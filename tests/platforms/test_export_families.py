"""Every family and variant, at every level and with every kind of answer, exported and marked on both platforms."""

import re
from decimal import Decimal
from itertools import product
from types import SimpleNamespace

import pytest
from platform_files import canvas_accepts, katex_faults, moodle_match, read_canvas, read_moodle
from support import drawn, needs, refusal, run

from qbank.content.text import spans
from qbank.exams.record import read_record
from qbank.families import family_named, family_names
from qbank.questions.question import DIFFICULTIES

KINDS = [(name, variant) for name in family_names() for variant in family_named(name).variants or ("",)]
VERSIONS, POINTS = 2, 6


def section(name, variant, answer, level="medium"):
    keys = f'family = "{name}"\nanswer = "{answer}"\ndifficulty = "{level}"\npoints = {POINTS}\n'
    return f"[[section]]\n{keys}" + f'variant = "{variant}"\n' * bool(variant)


def has_many_answers(name, variant):
    if "number" not in family_named(name).answers:
        return False
    (question,) = drawn(name, 1, answer="number", variant=[variant] * bool(variant))
    return any(part.conditions for part in question.parts)


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: "-".join(filter(None, kind)))
def exported(request, tmp_path_factory):
    """`moodle` pairs each question with its item, and `canvas` with its item in each of its groups."""
    folder, (name, variant) = tmp_path_factory.mktemp("export"), request.param
    answers = [each for each in family_named(name).answers if each != "number" or not has_many_answers(name, variant)]
    asked = [(each, level) for each, level in product(answers, DIFFICULTIES) if each != "written" or level == "medium"]
    exam = folder / "exam.toml"
    exam.write_text("seed = 7\n" + "".join(section(name, variant, *each) for each in asked), encoding="utf-8")
    for platform, file in ("moodle", "quiz.xml"), ("canvas", "quiz.zip"):
        run("export", platform, exam, "--versions", VERSIONS, "-o", folder / file)
    papers = {paper.version: paper.by_slot() for paper in read_record(folder / "quiz.xml.record.json").papers}

    def question_of(item):
        return papers[item.version][int(re.match(r"Question (\d+)", item.name)[1])]

    categories, canvas = read_moodle(folder / "quiz.xml"), {}
    assert len(categories) == len(asked)
    for item in (item for group in read_canvas(folder / "quiz.zip").groups.values() for item in group):
        canvas.setdefault(id(question_of(item)), (question_of(item), []))[1].append(item)
    moodle = [(question_of(item), item) for items in categories.values() for item in items]
    assert {id(question) for question, _ in moodle} == set(canvas)
    return SimpleNamespace(moodle=moodle, canvas=list(canvas.values()))


def says(page, text):
    """Whether a page has all the words of a text. Its maths may be written in another way."""
    words = [each.replace("’", "'") for is_maths, each in spans(text) if not is_maths]
    return all(each in page.text.replace("’", "'") for each in words)


def entries(question):
    return [(part, entry, key) for part in question.parts for entry, key in enumerate(question.answer[part.name])]


def tolerance(question, part, entry):
    exact = part.whole or not part.rounded or entry in part.exact
    return Decimal(0) if exact else Decimal(1).scaleb(-question.places)


def trials(question, part, entry):
    """Values in and around the key's range and each mistake's, and whether the design gives each the mark."""
    key, unit = question.answer[part.name][entry], Decimal(1).scaleb(-question.places)
    centres = {key, *(slip.values[part.name][entry] for slip in question.slips)}
    values = {centre + unit * Decimal(step) for centre in centres for step in ("-2", "-1.1", "-1", "0", "1", "1.1")}
    return [(f"{value:f}", abs(value - key) <= tolerance(question, part, entry)) for value in values]


def wrong_values(question, part, entry):
    key = question.answer[part.name][entry]
    values = [(slip.values[part.name][entry], question.mistakes[slip.mistake]) for slip in question.slips]
    return [(value, mistake) for value, mistake in values if abs(value - key) > tolerance(question, part, entry)]


def check_classes(question, part, box):
    assert [each.text for each in box.answers] == list(part.names)
    assert [each.text for each in box.answers if each.right] == [part.names[int(question.answer[part.name][0])]]
    for value, mistake in wrong_values(question, part, 0):
        assert names(box.answers[int(value)].feedback, mistake)


def names(page, mistake):
    return says(page, mistake.advice) or says(page, mistake.label)


def asked_in(question, item):
    """The part and the entry that a Canvas item is about, going by its title."""
    label, entry = re.match(r"Question \d+([a-z]?)(?:, entry (\d+))?", item.name).groups()
    return question.parts[ord(label or "a") - ord("a")], int(entry or 1) - 1


def whole_items(exported, kind):
    canvas = [(question, item) for question, items in exported.canvas for item in items]
    return [(question, item) for question, item in exported.moodle + canvas if question.kind == kind]


def test_each_option_keeps_its_place_its_mark_and_its_diagnosis(exported):
    for question, item in whole_items(exported, "choice"):
        assert item.type in ("multichoice", "multiple_choice_question")
        assert item.points == POINTS
        for option, answer in zip(question.options, item.boxes[0].answers, strict=True):
            assert answer.right == (option.mistake is None)
            assert all(f"{value:f}" in answer.text for values in option.values.values() for value in values) or (
                option.text or any(part.names for part in question.parts)
            )
            assert says(answer.feedback, question.mistakes[option.mistake].advice if option.mistake else "Correct.")


def test_written_questions_are_essays_with_the_answer_as_feedback(exported):
    for question, item in whole_items(exported, "written"):
        assert item.type in ("essay", "essay_question")
        assert (item.points, item.boxes) == (POINTS, [])
        assert says(item.solution, question.solution.final)
        if item.type == "essay" and question.solution.steps:
            marks = re.findall(r"<li><p>.* \[([\d.]+)\]</p>", item.scheme.html)
            assert sum(map(Decimal, marks)) == POINTS


def test_moodle_has_the_whole_solution_and_every_picture(exported):
    for question, item in exported.moodle:
        assert all(says(item.solution, step.title) for step in question.solution.steps)
        assert says(item.solution, question.solution.final)
        assert item.stem.images or not question.figure
        assert all(picture.convert("L").getextrema() == (0, 255) for picture in item.pictures.values())


def test_moodle_marks_as_the_design_says_and_names_each_mistake(exported):
    for question, item in (pair for pair in exported.moodle if pair[0].kind == "number"):
        assert (item.type == "cloze") == (len(entries(question)) > 1)
        for (part, entry, _), box in zip(entries(question), item.boxes, strict=True):
            if part.names:
                check_classes(question, part, box)
                continue
            for typed, right in trials(question, part, entry):
                assert moodle_match(box, typed).right == right
            for value, mistake in wrong_values(question, part, entry):
                # Where two mistakes' ranges overlap, the commoner one is matched, and it names the other too.
                assert names(moodle_match(box, value).feedback, mistake)
            assert "No single known mistake" in moodle_match(box, "123456.789").feedback.text


def test_the_gaps_of_a_cloze_question_keep_the_parts_shares(exported):
    for question, item in (pair for pair in exported.moodle if pair[1].type == "cloze"):
        for part in question.parts:
            weight = sum(box.weight for (of, *_), box in zip(entries(question), item.boxes, strict=True) if of is part)
            assert weight * sum(each.share for each in question.parts) == part.share * item.points


def test_canvas_lists_the_key_alone_and_puts_mistakes_in_the_feedback(exported):
    for question, items in (pair for pair in exported.canvas if pair[0].kind == "number"):
        assert sum(item.points for item in items) == POINTS
        assert [asked_in(question, item)[0] for item in items] == list(question.parts)
        for item in items:
            (part, entry), (box,) = asked_in(question, item), item.boxes
            if part.names:
                check_classes(question, part, box)
                continue
            assert len(box.answers) == 1
            for typed, right in trials(question, part, entry):
                assert canvas_accepts(box, typed) == right
            for value, mistake in wrong_values(question, part, entry):
                assert value in [Decimal(tex) for tex in re.findall(r"If you got \\\((.*?)\\\)", item.if_wrong.text)]
                assert names(item.if_wrong, mistake)


def test_a_canvas_part_has_the_whole_problem_and_gives_no_other_part_away(exported):
    on_moodle = {id(question): item for question, item in exported.moodle}
    for question, items in (pair for pair in exported.canvas if pair[0].kind == "number"):
        whole, symbols = on_moodle[id(question)].stem, {part.symbol for part in question.parts}
        given = {tex for tex in whole.formulas if tex.removesuffix(" =") not in symbols}
        for place, item in enumerate(items):
            assert set(item.stem.formulas) - symbols == given
            assert question.parts[place].symbol in item.stem.formulas or len(entries(question)) == 1
            assert [each["alt"] for each in item.stem.images] == [each["alt"] for each in whole.images]
            steps, final = item.solution.html.count("<li>"), item.solution.text.rpartition("Final answer")[2]
            assert all(steps < later.step for later in question.parts[place + 1 :])
            assert [part for part in question.parts if rf"\({part.symbol} " in final] == [question.parts[place]]
        assert items[-1].solution.html.count("<li>") == len(question.solution.steps)


@needs("katex")
def test_katex_parses_every_formula(exported):
    assert (
        katex_faults([item for kind in ("choice", "number", "written") for _, item in whole_items(exported, kind)])
        == []
    )


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_questions_with_many_right_answers_are_refused_before_anything_is_written(platform, tmp_path):
    kinds = [kind for kind in KINDS if has_many_answers(*kind)]
    exam = tmp_path / "exam.toml"
    sections = [section("neuron", "", "number"), *(section(*kind, "number") for kind in kinds)]
    exam.write_text("seed = 1\n" + "".join(sections), encoding="utf-8")
    message = refusal("export", platform, exam, "--versions", 1, "-o", tmp_path / "out" / "quiz")
    assert re.findall(r"section (\d+), question \1 \((\w+)\): many answers", message) == [
        (str(number), name) for number, (name, _) in enumerate(kinds, 2)
    ]
    assert 'answer = "written"' in message
    assert list(tmp_path.iterdir()) == [exam]
