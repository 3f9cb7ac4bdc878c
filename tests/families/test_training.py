"""Losses, gradients and backpropagation. Their drawn questions also go through test_promises.py."""

from decimal import Decimal
from math import exp, log, log10
from typing import get_args

import pytest
from given_problems import check_against_oracle, numbers, values_of, wrong_answers
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mpmath import mpf, workdps
from oracles.backprop import loss_of, trained
from oracles.network import forward
from promises import working_is_true
from pytest import approx
from sittings import carried_forward
from support import drawn, refusal

from qbank import QbankError, solve
from qbank.families import family_named
from qbank.families._given import given_problem
from qbank.maths.notation import Conventions
from qbank.questions.network import Loss
from qbank.questions.question import DIFFICULTIES

DIFFERENTIABLE = ("linear", "relu", "leaky_relu", "satlin", "sigmoid", "tanh", "bipolar_sigmoid", "softmax")
FAMILIES = ("loss", "gradient", "backprop")


def layer(W, b, activation):
    return {"W": W, "b": b, "activation": activation} | ({"alpha": "0.1"} if activation == "leaky_relu" else {})


def logits(z, activation, target, loss):
    return {"x": [1], "layers": [layer([[v] for v in z], [0] * len(z), activation)], "target": target, "loss": loss}


@st.composite
def training_problems(draw):
    def some(count, entries=numbers):
        return draw(st.lists(entries, min_size=count, max_size=count))

    sizes, loss = some(draw(st.integers(2, 4)), st.integers(1, 3)), draw(st.sampled_from(get_args(Loss)))
    names = some(len(sizes) - 1, st.sampled_from(DIFFERENTIABLE))
    if "entropy" in loss:
        names[-1] = draw(st.sampled_from(["sigmoid", "softmax"]))
    sizes[1:] = [max(2, n) if name == "softmax" else n for n, name in zip(sizes[1:], names, strict=True)]
    layers = [layer([some(m) for _ in range(n)], some(n), f) for m, n, f in zip(sizes, sizes[1:], names, strict=False)]
    target = some(sizes[-1], st.sampled_from(["0", "1", "0.25"]) if "entropy" in loss else numbers)
    assume(loss != "cross_entropy" or (len(target) > 1 and set(target) != {"0"}))
    update = draw(st.sampled_from([{}, {"lr": "0.3"}, {"lr": "0.05", "update_bias": False}]))
    return {"x": some(sizes[0]), "layers": layers, "target": target, "loss": loss, **update}


@settings(max_examples=80)
@given(training_problems(), st.sampled_from([{}, {"product": "xW", "bias": "threshold"}]))
def test_gradients_agree_with_finite_differences(problem, conventions):
    true = forward(problem)
    for number, each in enumerate(problem["layers"], 1):
        if each["activation"] in ("relu", "leaky_relu", "satlin"):
            assume(all(min(abs(z), abs(z - 1)) > 1e-20 for z in true[f"z[{number}]"]))  # no derivative at a corner
    assume(all(abs(z) < 25 for z in true[f"z[{len(problem['layers'])}]"]) or "entropy" not in problem["loss"])
    check_against_oracle(problem, **conventions)
    found = solve(problem, places=9, conventions=conventions).values
    for name, vector in trained(problem).items():
        assert list(map(float, found[name])) == approx(list(map(float, vector)), abs=6e-10, rel=1e-14), name


@pytest.mark.parametrize("loss", ["cross_entropy", "binary_cross_entropy"])
@pytest.mark.parametrize("activation", ["linear", "relu", "tanh", "satlin"])
def test_a_cross_entropy_follows_any_activation_that_gives_probabilities(activation, loss):
    check_against_oracle(logits(["0.3", "0.6", "0.1"], activation, ["0", "0.8", "0.2"], loss))


@pytest.mark.parametrize(
    ("z", "activation", "target", "loss", "value", "delta"),
    [
        ([1000], "sigmoid", [0], "binary_cross_entropy", 1000, [1]),
        ([-1000], "sigmoid", [1], "binary_cross_entropy", 1000, [-1]),
        ([1000, -1000], "sigmoid", [1, 0], "binary_cross_entropy", 0, [0, 0]),
        ([-999999999], "sigmoid", ["0.5"], "binary_cross_entropy", 499999999.5, [-0.5]),
        ([1000, -1000, 0], "softmax", [0, 1, 0], "cross_entropy", 2000, [1, -1, 0]),
        ([1000, 1001], "softmax", [1, 0], "cross_entropy", 1.313, [-0.731, 0.731]),
        ([-1000, -1001], "softmax", [1, 0], "cross_entropy", 0.313, [-0.269, 0.269]),
        ([1000], "sigmoid", [0], "squared", 1, [0]),
        ([-1000], "tanh", [1], "half_squared", 2, [0]),
    ],
)
def test_extreme_logits(z, activation, target, loss, value, delta):
    found = values_of(logits(z, activation, target, loss))
    assert (found["loss"], found["dz[1]"]) == ([value], delta)
    assert values_of({"z": z, "activation": activation, "target": target, "loss": loss})["loss"] == [value]


@workdps(140)
def test_many_guard_digits_are_all_true():
    working_is_true(solve(logits([50, "0.5"], "bipolar_sigmoid", [0, "0.3"], "binary_cross_entropy")).question)


def test_a_corner_takes_the_flatter_side():
    for activation, z, slope in (("relu", 0, 0), ("leaky_relu", 0, 0.1), ("satlin", 0, 0), ("satlin", 1, 0)):
        assert values_of(logits([z], activation, [z - 1], "half_squared"))["dz[1]"] == [slope]


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        (logits([1], "step", [0], "squared"), "no gradient passes"),
        (logits([2, 1], "linear", [1, 0], "cross_entropy"), "output 1 is 2"),
        (logits([-1], "tanh", [1], "binary_cross_entropy"), "needs probabilities"),
        (logits([-1, 1], "relu", [1, 0], "cross_entropy"), "logarithm of 0"),
        (logits([1000, 0], "softmax", [0, 1], "binary_cross_entropy"), "logarithm of 0"),
        (logits([1], "sigmoid", [-1], "binary_cross_entropy"), "from 0 to 1"),
        (logits([1], "sigmoid", [0], "cross_entropy"), "use binary_cross_entropy"),
        (logits([1, 2], "softmax", [0, 0], "cross_entropy"), "needs a true class"),
        (logits([1, 2, 3], "softmax", [2], "cross_entropy"), "1 value for 3 outputs"),
        (logits([1], "linear", [0], "squared") | {"lr": "-0.1"}, "above 0"),
        (logits([999999999], "linear", [0], "squared") | {"x": [999999999]}, "smaller numbers"),
        ({"a": [0, 1], "target": [1, 0], "loss": "cross_entropy"}, "logarithm of 0"),
        ({"z": [0, 1], "target": [1, 0], "loss": "squared"}, "with the activation"),
    ],
)
def test_what_has_no_answer_is_refused(problem, said):
    with pytest.raises(QbankError, match=said):
        solve(problem)


def test_mistakes_in_a_loss():
    squares = wrong_answers({"a": ["0.5", "2.4", "-1"], "target": [1, 2, 2], "loss": "mean_squared"})
    assert squares["sum_for_mean"]["loss"] == [9.41]
    assert squares["half_added"]["loss"] == [1.568]
    assert squares["not_squared"]["loss"] == [1.3]
    assert squares["squared_after_adding"]["loss"] == [3.203]
    classes = wrong_answers({"a": ["0.7", "0.2", "0.1"], "target": [0, 1, 0], "loss": "cross_entropy"})
    binary = wrong_answers({"a": ["0.7", "0.2", "0.1"], "target": [0, 1, 0], "loss": "binary_cross_entropy"})
    for found, expected in (
        (classes["log_ten"], -log10(0.2)),
        (classes["minus_lost"], log(0.2)),
        (classes["wrong_class"], -log(0.7)),
        (classes["binary_used"], -log(0.3 * 0.2 * 0.9)),
        (binary["zeros_left_out"], -log(0.2)),
        (binary["labels_swapped"], -log(0.7 * 0.8 * 0.1)),
        (binary["mean_for_sum"], -log(0.3 * 0.2 * 0.9) / 3),
    ):
        assert found["loss"] == [round(expected, 3)]


def test_mistakes_in_a_gradient_step():
    problem = {"x": [2, -1], "layers": [layer([["0.5", "0.2"]], ["0.6"], "sigmoid")], "target": [0]}
    wrong, z = wrong_answers(problem | {"loss": "half_squared", "lr": "0.4"}), 1.4
    a = 1 / (1 + exp(-z))
    delta = a * a * (1 - a)
    for name, step in {
        "error_reversed": -0.4 * delta,
        "gradient_added": -0.4 * delta,
        "rate_left_out": delta,
        "half_lost": 0.8 * delta,
        "stopped_at_output": 0.4 * a,
        "slope_of_z": 0.4 * a * z * (1 - z),
    }.items():
        assert wrong[name]["new W[1]"] == [round(0.5 - 2 * step, 3), round(0.2 + step, 3)], name
    assert wrong["error_reversed"]["dz[1]"] != wrong["gradient_added"]["dz[1]"]


# Its hidden outputs are 1 and 2, its outputs 5 and 11, and their deltas 1 and -2.
SMALL = {
    "x": [2, -1],
    "layers": [layer([[1, 1], [2, 2]], [0, 0], "relu"), layer([[1, 2], [3, 4]], [0, 0], "linear")],
    "target": [4, 13],
    "loss": "half_squared",
    "lr": "0.1",
}


def test_mistakes_in_backpropagation():
    assert values_of(SMALL)["dz[1]"] == [-5, -6]
    wrong = wrong_answers(SMALL)
    assert wrong["updated_weights_used"]["dz[1]"] == [0.9 - 2 * 3.2, approx(1.8 - 2 * 4.4)]
    assert wrong["back_transposed"]["dz[1]"] == [-3, -5]
    assert wrong["one_path_only"]["dz[1]"] == [1, 2]
    assert wrong["weights_left_out"]["dz[1]"] == [-1, -1]
    assert wrong["outer_product_reversed"]["dW[1]"] == [-10, -12, 5, 6]


@pytest.mark.parametrize(
    ("product", "name", "gradient"), [("Wx", "dW[1]", (6, -3, 8, -4)), ("xW", "dWT[1]", (6, 8, -3, -4))]
)
def test_a_wrong_delta_is_carried_forward(product, name, gradient):
    question = solve(SMALL, conventions={"product": product}).question
    part = next(part for part in question.parts if part.name == name)
    answers = {"dz[1]": (Decimal(3), Decimal(4)), name: tuple(map(Decimal, gradient))}
    assert carried_forward(question, part, answers, Conventions(product=product))
    assert not carried_forward(question, part, answers | {name: answers[name][::-1]}, Conventions(product=product))


@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("family", ["gradient", "backprop"])
def test_gradients_show_and_the_step_lowers_the_loss(family, level):
    for question in drawn(family, 12, difficulty=level, answer="number"):
        gradients = [abs(v) for name, vector in question.answer.items() if name[0] == "d" for v in vector]
        assert min(gradients) >= Decimal("0.01")
        problem, found = question.problem, question.answer
        layers = [
            layer([list(each.W[j]) for j in range(len(each.W))], list(each.b), each.activation)
            for each in problem.layers
        ]
        before = {"x": problem.x, "layers": layers, "target": problem.target, "loss": problem.loss}
        for number, each in enumerate(layers, 1):
            new = iter(found[f"new W[{number}]"])
            assert all(abs(next(new) - w) > Decimal("0.002") for row in each["W"] for w in row)
            new = iter(found[f"new W[{number}]"])
            each.update(W=[[next(new) for _ in row] for row in each["W"]], b=found.get(f"new b[{number}]", each["b"]))
        assert loss_of(before) < mpf(str(found["loss"][0]))


@pytest.mark.parametrize("family", FAMILIES)
def test_every_mistake_can_be_diagnosed(family):
    questions = [
        question
        for level in DIFFICULTIES
        for half in (True, False)
        for question in drawn(family, 12, difficulty=level, answer="number", conventions={"half": half})
    ]
    found = {slip.mistake for question in questions for slip in question.slips}
    usual = family_named(family).solver({})  # test_mistakes.py finds those of the kinds that must be named
    assert found == {mistake.name for mistake in usual.mistakes if "+" not in mistake.name}  # pairs are choices


def test_backprop_is_asked_in_ten_marks_of_parts():
    (question,) = drawn("backprop", 1)
    assert question.kind == "number"
    assert [part.name for part in question.parts] == [
        *("a[1]", "a[2]", "loss", "dz[2]", "dW[2]", "dz[1]", "dW[1]", "new W[2]", "new W[1]")
    ]
    assert sum(part.share for part in question.parts) == 10


def test_overrides():
    overrides = {"lr": "0.25", "inputs": 3, "input_range": (2, 3), "input_decimals": 1, "weight_range": (-1, 1)}
    for question in drawn("backprop", 3, neurons=(3, 1), activation="sigmoid", hidden_activation="tanh", **overrides):
        problem = question.problem
        assert problem.lr == Decimal("0.25") and len(problem.x) == 3 and all(2 < x < 3 for x in problem.x)
        assert [(len(each.W), each.activation) for each in problem.layers] == [(3, "tanh"), (1, "sigmoid")]
        assert all(abs(w) <= 1 for each in problem.layers for row in each.W for w in row)
    assert all(each.problem.lr is None for each in drawn("gradient", 3, variant="no_update"))
    assert all("entropy" in each.problem.loss for each in drawn("backprop", 3, variant="cross_entropy"))
    assert all(len(each.data["target"]) == 5 for each in drawn("loss", 6, neurons=5))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("gradient --activation step", "no gradient passes"),
        ("gradient --activation softmax", "two or more outputs"),
        ("gradient --variant cross_entropy --activation tanh", "needs probabilities"),
        ("gradient --variant no_update --lr 0.1", "no learning rate"),
        ("backprop --neurons 3", "2 to 4 layers"),
        ("backprop --hidden-activation sign", "no gradient passes"),
        ("loss --activation relu", "Leave out the activation"),
        ("loss --variant cross_entropy --neurons 1", "two or more outputs"),
    ],
)
def test_what_cannot_be_drawn_is_refused(arguments, said, tmp_path):
    assert said in refusal("sheet", *arguments.split(), "-n", 1, "-o", tmp_path)


def test_a_slip_in_the_activation_reaches_a_loss_of_large_logits():
    wrong = wrong_answers(logits(["7.3"], "sigmoid", [1], "binary_cross_entropy"))
    assert wrong["exponent_sign"]["loss"] == [round(log(1 + exp(7.3)), 3)]
    wrong = wrong_answers({"z": [9, 1], "activation": "softmax", "target": [0, 1], "loss": "cross_entropy"})
    assert wrong["negated_logits"]["loss"] == [0]
    assert wrong["no_exponentials"]["loss"] == [round(log(10), 3)]
    assert wrong["log_ten"]["loss"] == [round(log10(1 + exp(8)), 3)]


def test_a_slip_that_takes_the_logarithm_of_zero_is_not_offered():
    wrong = wrong_answers(logits([1000], "sigmoid", [1], "binary_cross_entropy") | {"lr": 1})
    assert "exponent_sign" not in wrong


def test_backprop_leaves_naming_its_many_parts_to_the_blanks():
    (question,) = drawn("backprop", 1, answer="number")
    assert "$" not in question.stem[-1].text and "new weights" in question.stem[-1].text
    (choice,) = drawn("backprop", 1, answer="choice")
    assert choice.parts[0].named in choice.stem[-1].text


def test_a_typed_problem_goes_to_the_kind_that_takes_it():
    assert "softmax_logits" in given_problem({"family": "gradient", "z": [1, 2], "target": [1, 0]})[0].variants
    assert given_problem({"family": "gradient", **SMALL})[0].name == "backprop"


def test_an_option_that_no_key_could_be_is_not_believable():
    def believable(family, problem, **values):
        solver, problem = given_problem({"family": family, **problem})
        return solver.believable(problem, {name: (Decimal(value),) for name, value in values.items()})

    classes = {"a": ["0.7", "0.2", "0.1"], "target": [0, 1, 0], "loss": "cross_entropy"}
    assert [believable("loss", classes, loss=value) for value in ("0.02", "1.6", "3.6")] == [False, True, False]
    neuron = logits([1], "sigmoid", [0], "half_squared")
    found = [believable("gradient", neuron, **{"dz[1]": delta}) for delta in ("0.004", "0.14", "0.2")]
    assert found == [False, True, False]


@pytest.mark.parametrize("kind", ["gradient", "backprop", "output"])
@pytest.mark.parametrize(
    ("activation", "z", "said", "slope"),
    [
        ("relu", 0, "The slope of a ReLU at 0 is taken to be 0.", 0),
        ("leaky_relu", 0, "The slope of a leaky ReLU at 0 is taken to be $0.1$.", 0.1),
        ("satlin", 0, "The slope of satlin at 0 is taken to be 0.", 0),
        ("satlin", 1, "The slope of satlin at 1 is taken to be 0.", 0),
        *(("relu", 1, "", 1), ("satlin", 0.5, "", 1), ("linear", 0, "", 1)),
    ],
)
def test_the_slope_at_a_corner_is_stated_just_where_it_is_used(kind, activation, z, said, slope):
    layers = [layer([[1]], [z - 2], activation), layer([[1]], [0], "linear")][: 1 + (kind == "backprop")]
    asked = {"family": "gradient", "of": "output"} if kind == "output" else {"target": [z - 1], "loss": "half_squared"}
    problem = {"x": [2], "layers": layers} | asked
    stem = " ".join(getattr(block, "text", "") for block in solve(problem).question.stem)
    assert said in stem and stem.count("The slope of") == bool(said)
    assert values_of(problem)["dz[1]"] == [slope]
