"""Marks that can be trusted: none for knowing nothing, the rest for honest work, and no blame for the wrong slip."""

from collections import Counter
from decimal import Decimal

import pytest
from msgspec.structs import replace
from sittings import drawn_exam, graded, posed, typed_parts
from strategies import best_fixed_way, blamed, kept, named, pen_slips, rate
from support import drawn

import qbank
from qbank.bank import load_bank
from qbank.exams.sheet import draw_question, draw_sheet
from qbank.exams.streams import stream
from qbank.families import family_named, family_names
from qbank.families._given import given_problem
from qbank.marking.carried import credits
from qbank.marking.cells import read_cell
from qbank.marking.items import ExamItem
from qbank.marking.scripts import mark_question
from qbank.maths.notation import Conventions
from qbank.questions.fields import fields_of
from qbank.questions.question import DIFFICULTIES
from qbank.questions.spec import Spec

CALCULATIONS = [name for name in family_names() if "number" in family_named(name).answers]


def numbers(text):
    return tuple(map(Decimal, text.split()))


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("family", CALCULATIONS)
def test_marks_and_blame(family, level):
    # Fewer where there are many parts, which even out the luck.
    count = 200 if len(drawn(family, 1, answer="number", difficulty=level)[0].parts) < 5 else 50
    questions = drawn(family, count + 18, answer="number", difficulty=level)
    way, score = best_fixed_way(questions[:count], questions[count:])
    assert score <= 0.15, way
    assert rate(kept, questions[: count // 5]) in (None, pytest.approx(1, abs=0.02))
    assert (rate(blamed, questions) or 0) < 0.05
    assert rate(named, questions) >= 0.9


@pytest.mark.parametrize(
    ("activation", "z", "a", "credit"),
    [
        ("sigmoid", "1.1", "0.750", "carried"),  # a wrong last digit
        ("sigmoid", "1", "0.731", "carried"),  # the bias per input
        ("sigmoid", "1.6", "0.832", "carried"),  # no known slip, but the sigmoid was worked out
        ("sigmoid", "-2", "0.119", "unworked"),  # known by heart
        ("sigmoid", "0", "0.5", "unworked"),
        ("sigmoid", "0.0001", "0.5", "unworked"),
        ("sigmoid", "100", "1", "unworked"),
        ("sigmoid", "", "0.711", "right"),
        ("relu", "1.1", "1.1", "carried"),
        ("relu", "-0.9", "0", "carried"),
        ("relu", "-2", "0", "unworked"),
        ("relu", "3", "3", "unworked"),
        ("step", "0.9", "1", "right"),
        ("step", "0.7", "1", "right"),
        ("step", "5", "1", "guessed"),
        ("step", "", "1", "guessed"),
    ],
)
def test_the_output_of_a_neuron_whose_z_is_0_9(activation, z, a, credit):
    answers = {name: numbers(text) for name, text in (("z[1]", z), ("a[1]", a)) if text}
    assert credits(posed(activation), answers, Conventions())["a[1]"] == credit


def training(**answers):
    """a = 0.5 × 2 - 0.2 × 3 + 0.1 = 0.5 against a target of 2, so δ = -1.5."""
    layers = [{"W": [[0.5, -0.2]], "b": [0.1], "activation": "linear"}]
    question = qbank.solve({"x": [2, 3], "layers": layers, "target": [2], "loss": "half_squared", "lr": 0.1}).question
    written = dict(zip((part.name for part in question.parts), map(numbers, answers.values()), strict=True))
    return list(credits(question, written, Conventions()).values())


def test_work_with_the_papers_own_numbers_earns_marks_after_any_slip():
    found = training(a="4.3", loss="2.645", delta="2.3", dW="4.6 6.9", b="-0.13", W="0.04 -0.89")
    assert found == ["wrong", *["carried"] * 5]


def test_a_step_that_happens_to_be_a_round_or_printed_number_is_proved_by_the_next():
    found = training(a="2.5", loss="0.125", delta="0.5", dW="1 1.5", b="0.05", W="0.4 -0.35")
    assert found == ["wrong", *["carried"] * 5]


def test_tiny_gradients_and_copied_weights_earn_nothing_even_after_real_work():
    found = training(a="0.5", loss="1.125", delta="0.0001", dW="0.0002 0.0003", b="0.1", W="0.5 -0.2")
    assert found == ["right", "right", "wrong", *["unworked"] * 3]


@pytest.mark.parametrize(
    ("activation", "places", "typed", "right"),
    [
        ("relu", 1, "0.9", True),
        ("relu", 1, "0.8", False),
        ("relu", 3, "0.901", False),
        ("sigmoid", 3, "0.712", True),
        ("sigmoid", 3, "0.713", False),
    ],
)
def test_only_a_rounded_key_has_a_tolerance(activation, places, typed, right):
    problem = {"x": [2, 1], "layers": [{"W": [[0.5, -0.2]], "b": [0.1], "activation": activation}]}
    assert qbank.solve(problem, places=places).check(typed).right == right


def test_each_entry_has_its_own_tolerance():
    layers = [{"W": [[0.5], [-0.123]], "b": [0, 0], "activation": "leaky_relu", "alpha": 0.2}]
    worked = qbank.solve({"x": [1], "layers": layers})
    assert worked.check("0.5 -0.024").right
    assert not worked.check("0.501 -0.025").right


def test_no_tolerance_reaches_0():
    worked = qbank.solve({"x": [-7], "layers": [{"W": [[1]], "b": [0], "activation": "sigmoid"}]})
    assert worked.values["a[1]"] == numbers("0.001")
    assert worked.check("0.0009").right
    assert not worked.check("0").right


def own(folder, text):
    (folder / "own.toml").write_text(f'[[question]]\nname = "own"\n{text}', encoding="utf-8")
    family = load_bank([folder / "own.toml"]).questions["own"]
    return [draw_question(family, Spec(), set(), seed) for seed in range(12)]


def test_a_small_key_is_asked_to_more_places_on_every_paper(tmp_path):
    text = "text = '<<g>>'\nvariables.g = {from = 0.6, to = 1.4, decimals = 1}\n"
    text += "step = [{name = 'd', formula = 'g / 1000'}]"
    for question in own(tmp_path, text):
        assert question.places == 4
        assert "4 decimal places" in question.stem[-1].text
        assert not question.parts[0].accepts(numbers("0"), question.answer["d"], 4)


def test_a_whole_key_at_no_places_is_exact(tmp_path):
    text = "places = 0\ntext = '<<n>>'\nvariables.n = {from = 10, to = 40}\nstep = [{name = 'm', formula = 'n - 2'}]"
    for question in own(tmp_path, text):
        (key,) = question.answer["m"]
        assert [question.parts[0].accepts((key + miss,), (key,), 0) for miss in (-1, 0, 1)] == [False, True, False]


def test_a_fixed_problem_with_small_gradients_is_asked_to_more_places(tmp_path):
    layers = "[{W = [[0.2, 0.3]], b = [0.3], activation = 'sigmoid'}, {W = [[0.4]], b = [0.6], activation = 'sigmoid'}]"
    text = f"answer = 'number'\nproblem = {{x = [0.05, 0.1], target = [0], loss = 'half_squared', layers = {layers}}}"
    question = own(tmp_path, text)[0]
    assert question.places == 5
    assert question.answer["dW[1]"] == numbers("0.00072 0.00143")


def test_too_few_places_for_a_sigmoid_are_raised():
    assert {each.places for each in drawn("neuron", 10, answer="number", activation="sigmoid", places=0)} == {2}


@pytest.mark.parametrize("family", ["neuron", "layer", "network", "augmented", "activation"])
@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "satlin"])
def test_every_version_has_as_many_outputs_that_pass_unchanged(tmp_path, family, activation):
    sections = f'answer = "number"\n[[section]]\nfamily = "{family}"\nactivation = "{activation}"\ncount = 3'
    record = drawn_exam(tmp_path, sections, 15)
    for slot in zip(*(paper.questions for paper in record.papers), strict=True):
        passed = set()
        for question in slot:
            values = family_named(family).results(question.problem, Spec(places=9))
            values.setdefault("z[1]", question.problem.x)
            layers = range(1, len(question.problem.layers) + 1)
            passed.add(tuple(sum(map(Decimal.__eq__, values[f"z[{n}]"], values[f"a[{n}]"])) for n in layers))
        assert len(passed) == 1


def test_a_guessed_output_is_explained_and_earns_nothing(tmp_path):
    record = drawn_exam(
        tmp_path, 'answer = "number"\npoints = 4\n[[section]]\nfamily = "neuron"\nactivation = "step"', 1
    )
    (z,), (a,) = record.papers[0].questions[0].answer.values()
    scores = graded(tmp_path, f"student,1a,1b\nguess,77,{a}\nworked,{z},{a}\nhalf,{z},{1 - a}\n")
    assert [scores[each]["score"] for each in ("guess", "worked", "half")] == ["0", "4", "3"]


def test_the_usual_sheet_is_mostly_relu_and_sigmoid():
    for seed in range(10):
        last = Counter(
            each.problem.layers[-1].activation for each in draw_sheet((), None, Spec(), seed) if each.problem
        )
        assert last["relu"] + last["sigmoid"] >= 0.75 * last.total()


def diagnosed(question, *typed):
    cells = [read_cell(text, question, field) for text, field in zip(typed, fields_of(question), strict=True)]
    marked = mark_question(1, ExamItem(1, 1, "", False), question, cells, Decimal(0), Conventions())
    return [[marked.question.mistakes[slip.mistake].name for slip in each.slips] for each in marked.answers]


def test_two_slips_are_both_named():
    # The bias per input gives z = 1, and 1 / (1 + e^1) is 0.269.
    first, second = diagnosed(posed(), "1", "0.269")
    assert first[0] == "bias_per_input" and second == ["exponent_sign"]


def one_step(x, w, b):
    layer = {"W": [w], "b": [b], "activation": "relu"}
    family, problem = given_problem(
        {"family": "gradient", "x": x, "layers": [layer], "target": [2], "loss": "half_squared", "lr": "0.1"}
    )
    return family.pose(problem, Spec(answer="number"), stream(1))


def test_a_slip_in_the_update_is_named_after_one_in_the_forward_pass():
    # Without the bias, a = 1.9 and δ = -0.1. Then the changes -ηδ and -ηδx are given as the new values.
    question = one_step([3, -2], ["0.5", "-0.2"], "-0.5")
    found = diagnosed(question, "1.9", "0.005", "-0.1", "-0.3, 0.2", "0.01", "0.03, -0.02")
    assert found[0] == ["bias_dropped"] and found[4] == ["change_only"]


def test_the_later_answers_choose_among_second_slips():
    # Without the bias, a = 4.9. With y - a, δ = -2.9. The update then uses both η and x.
    question = one_step([3, -2], ["1.5", "-0.2"], "-0.5")
    assert diagnosed(question, "4.9", "4.205", "-2.9", "-8.7, 5.8", "-0.21", "2.37, -0.78")[2] == ["error_reversed"]


def test_a_second_slip_is_not_one_that_an_earlier_answer_rules_out():
    # Without the half, L = 1.7² and δ = 2 × (-1.7). Then without η, b = 0.4 + 3.4. Their δ has the right sign.
    question = one_step([-1, 2], ["-0.1", "-0.1"], "0.4")
    found = diagnosed(question, "0.3", "2.89", "-3.4", "3.4, -6.8", "3.8", "-3.5, 6.7")
    assert found[4:] == [["rate_left_out"], ["rate_left_out"]]


def test_a_second_slip_needs_a_first_that_is_known_and_is_not_a_last_digit():
    assert diagnosed(posed(), "1.7", "0.154") == [[], []]
    assert diagnosed(posed(), "1", "0.733")[1] == []


@pytest.mark.parametrize("family", ["neuron", "layer", "network", "gradient"])
def test_a_slip_of_the_pen_after_a_mistake_is_not_named_as_a_second(family):
    named = []
    for question in drawn(family, 12, answer="number"):
        *_, last = question.parts
        for slip in question.slips:
            for values in pen_slips(replace(question, answer=slip.values), last):
                typed = typed_parts(question, slip.values | {last.name: values})
                found = diagnosed(question, *typed)
                named += [bool(found[-1]) and found[-1][0] != slip.mistake] * any(found[:-1])
    assert sum(named) < 0.05 * len(named)


SCALED = """
text = "Scale the product."
find = ["z", "y"]
variables = {{w = {{from = -3, to = 3, decimals = 1}}, x = {{from = -5, to = 5, decimals = 1}}, {variables}}}
step = [{{name = "z", formula = "w * x"}}, {{name = "y", formula = "k * z + 0.4"}}]
"""


@pytest.mark.parametrize(
    ("variables", "far_off"),
    [
        ("k = 3", "unworked"),
        ("k = [2, 3]", "unworked"),
        ("half = 1.5, k = '2 * half'", "unworked"),
        ("k = {from = 2, to = 30}", "carried"),
        ("half = {from = 2, to = 30}, k = '2 * half'", "carried"),
    ],
)
def test_numbers_that_classmates_share_show_no_work_in_an_own_question(tmp_path, variables, far_off):
    for question in own(tmp_path, SCALED.format(variables=variables)):
        (key,), k = question.answer["z"], Decimal(question.data["values"]["k"])
        for z, credit in ((Decimal("41.37"), far_off), (key + Decimal("0.01"), "carried")):
            answers = {"z": (z,), "y": (k * z + Decimal("0.4"),)}
            assert credits(question, answers, Conventions())["y"] == credit
