"""Every family and variant, at every level and with every kind of answer, exported and marked on both platforms."""

import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
from platform_files import canvas_accepts, katex_faults, moodle_match, read_canvas, read_moodle
from support import drawn, needs, refusal, run

from qbank.content.text import spans
from qbank.exams.record import read_record
from qbank.families import family_named, family_names
from qbank.questions.question import DIFFICULTIES, Part, Question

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


@dataclass
class Asked:
    """A box's number: the entries of a part, each times a coefficient."""

    question: Question
    part: Part
    times: list

    def of(self, values):
        return sum(times * value for times, value in zip(self.times, values[self.part.name], strict=True))

    @property
    def key(self):
        return self.of(self.question.answer)

    @property
    def tolerance(self):
        part, unit = self.part, Decimal(1).scaleb(-self.question.places)
        rounded = [
            0 if part.whole or not part.rounded or entry in part.exact else unit / 2 if abs(key) == unit else unit
            for entry, key in enumerate(self.question.answer[part.name])
        ]
        return self.of({part.name: rounded})

    def trials(self):
        """Values in and around the key's range and each mistake's, and whether the design gives each the mark."""
        unit = Decimal(1).scaleb(-self.question.places)
        centres = {self.key, *(self.of(slip.values) for slip in self.question.slips)}
        steps = [unit * Decimal(step) for step in ("-2", "-1.1", "-1", "0", "1", "1.1")]
        values = {centre + step for centre in centres for step in steps}
        return [(f"{value:f}", abs(value - self.key) <= self.tolerance) for value in values]

    def wrong_values(self):
        values = [(self.of(slip.values), self.question.mistakes[slip.mistake]) for slip in self.question.slips]
        return [(value, mistake) for value, mistake in values if abs(value - self.key) > self.tolerance]


def boxes_for(question, part, item):
    """What a student who reads the item would type for a part: one number for all its entries, or each of them."""
    size = len(question.answer[part.name])
    sentence = next((each for each in item.stem.text.split("\n") if rf"entries of \({part.symbol}\)" in each), "")
    if "the sum" in sentence:
        return [Asked(question, part, [1] * size)]
    if "digits" in sentence:
        return [Asked(question, part, [10**power for power in range(size)][::-1])]
    if sentence:
        terms = re.findall(r"(\d*)u_", sentence.rpartition("value of")[2])
        return [Asked(question, part, [int(each or 1) for each in terms])]
    return [Asked(question, part, [int(at == entry) for at in range(size)]) for entry in range(size)]


def in_moodle(question, item):
    return [each for part in question.parts for each in boxes_for(question, part, item)]


def check_classes(question, part, box):
    assert [each.text for each in box.answers] == list(part.names)
    assert [each.text for each in box.answers if each.right] == [part.names[int(question.answer[part.name][0])]]
    for value, mistake in Asked(question, part, [1]).wrong_values():
        assert names(box.answers[int(value)].feedback, mistake)


def names(page, mistake):
    return says(page, mistake.advice) or says(page, mistake.label)


def asked_in(question, item):
    """What a Canvas item is about, going by its title."""
    label, entry = re.match(r"Question \d+([a-z]?)(?:, entry (\d+))?", item.name).groups()
    part = question.parts[ord(label or "a") - ord("a")]
    return boxes_for(question, part, item)[int(entry) - part.counted_from if entry else 0]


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
        assert (item.type == "cloze") == (len(item.boxes) > 1)
        for asked, box in zip(in_moodle(question, item), item.boxes, strict=True):
            if asked.part.names:
                check_classes(question, asked.part, box)
                continue
            for typed, right in asked.trials():
                assert moodle_match(box, typed).right == right
            for value, mistake in asked.wrong_values():
                # Where two mistakes' ranges overlap, the commoner one is matched, and it names the other too.
                assert names(moodle_match(box, value).feedback, mistake)
            assert "No single known mistake" in moodle_match(box, "123456.789").feedback.text


def test_the_gaps_of_a_cloze_question_keep_the_parts_shares_unless_they_can_be_guessed(exported):
    for question, item in (pair for pair in exported.moodle if pair[1].type == "cloze"):
        scales = Counter()  # of each gap's share on paper
        for asked, box in zip(in_moodle(question, item), item.boxes, strict=True):
            on_paper = Fraction(asked.part.share, len(boxes_for(question, asked.part, item)))
            scales[box.weight / on_paper] += box.weight
        assert len(scales) == 1 or (len(scales) == 2 and 10 * scales[min(scales)] == item.points)


def test_canvas_lists_the_key_alone_and_puts_mistakes_in_the_feedback(exported):
    for question, items in (pair for pair in exported.canvas if pair[0].kind == "number"):
        assert sum(item.points for item in items) == POINTS
        assert [asked_in(question, item).part for item in items] == list(question.parts)
        for item in items:
            asked, (box,) = asked_in(question, item), item.boxes
            if asked.part.names:
                check_classes(question, asked.part, box)
                continue
            assert len(box.answers) == 1
            for typed, right in asked.trials():
                assert canvas_accepts(box, typed) == right
            for value, mistake in asked.wrong_values():
                assert value in [Decimal(tex) for tex in re.findall(r"If you got \\\((.*?)\\\)", item.if_wrong.text)]
                assert names(item.if_wrong, mistake)


def test_a_canvas_part_has_the_whole_problem_and_gives_no_other_part_away(exported):
    on_moodle = {id(question): item for question, item in exported.moodle}
    for question, items in (pair for pair in exported.canvas if pair[0].kind == "number"):
        whole, symbols = on_moodle[id(question)].stem, {part.symbol for part in question.parts}
        given = {tex for tex in whole.formulas if tex.removesuffix(" =") not in symbols and "u_{1}" not in tex}
        for place, item in enumerate(items):
            assert {tex for tex in item.stem.formulas if "u_{1}" not in tex} - symbols == given
            assert question.parts[place].symbol in item.stem.formulas or len(question.parts) == 1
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
