import json
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ENGINES, pdf_text, refusal, run

from qbank import QbankError, solve

# Worked examples from textbooks and tutorials, each with its source and the first values that it prints.
PUBLISHED = json.loads(Path(__file__).parent.with_name("published.json").read_text(encoding="utf-8"))
MAZUR = next(case["problem"] for case in PUBLISHED if case["id"] == "mazur-backprop")
NEURON = ("--x", "2,1", "--w", "0.5,-0.2", "--b", "0.1", "--activation", "relu")


def values(*arguments):
    return json.loads(run("solve", *arguments, "--json"))["values"]


def saved(folder, problem, name="problem.json"):
    path = folder / name
    path.write_text(problem if isinstance(problem, str) else json.dumps(problem), encoding="utf-8")
    return path


@pytest.mark.parametrize("case", PUBLISHED, ids=lambda case: case["id"])
def test_published_examples(case, tmp_path):
    found = values(saved(tmp_path, case["problem"]), "--places", 12)
    for name, printed in case["printed"].items():
        for value, expected in zip(map(Decimal, found[name]), map(Decimal, printed), strict=False):
            # Some sources round as they go.
            last_digit = Decimal(1).scaleb(expected.as_tuple().exponent) if expected % 1 else 0
            assert abs(value - expected) <= last_digit, name


@pytest.mark.parametrize(
    ("x", "w", "b", "activation", "z", "a"),
    [
        ("2,1", "0.5,-0.2", "0.1", "relu", "0.9", "0.9"),
        ("2,1,3", "0.4,-0.2,0.5", "0.1", "sigmoid", "2.2", "0.900249511"),
        ("2", "3", "1", "relu", "7", "7"),
        ("2,1", "-1,0.5", "0.2", "relu", "-1.3", "0"),
        ("1,2", "0.2,-0.1", "0", "sigmoid", "0", "0.5"),
        ("2,-1,0.5", "0.3,0.4,-0.2", "0.1", "relu", "0.2", "0.2"),
    ],
)
def test_neurons_from_a_course(x, w, b, activation, z, a):
    found = values("--x", x, "--w", w, "--b", b, "--activation", activation, "--places", 9)
    assert {name: Decimal(value) for name, (value,) in found.items()} == {"z[1]": Decimal(z), "a[1]": Decimal(a)}


@pytest.mark.parametrize(
    ("activation", "low", "high"),
    [("sigmoid", 0, 1), ("tanh", -1, 1), ("bipolar_sigmoid", -1, 1), ("relu", 0, 1000), ("satlin", 0, 1)],
)
def test_extreme_z(activation, low, high):
    found = values("--x", "1", "--w", "-1000;1000", "--b", "0,0", "--activation", activation)
    assert list(map(Decimal, found["a[1]"])) == [low, high]


def test_large_logits():
    found = values("--x", "1", "--w", "1000;1001;-1000", "--b", "0,0,0", "--activation", "softmax")
    assert found["a[1]"] == ["0.269", "0.731", "0.000"]


def test_the_solution_has_its_headings_in_order():
    text = run("solve", *NEURON)
    headings = [line for line in text.splitlines() if line and not line.startswith(" ")]
    assert headings == ["Given", "To find", "Formula", "Memory cue", "Steps", "Final answer"]
    assert "(-0.2) × 1 = -0.2" in text


def test_json_names_every_value_of_a_training_problem(tmp_path):
    kinds = ("z", "a", "dz", "dW", "db", "new W", "new b")
    found = values(saved(tmp_path, MAZUR))
    assert set(found) == {"loss", *(f"{kind}[{layer}]" for kind in kinds for layer in (1, 2))}
    assert found["new b[1]"] == ["0.350", "0.350"]


def test_a_training_problem_can_be_typed():
    training = (*NEURON, "--target", "2", "--loss", "Half Squared", "--lr", "0.1")
    assert values(*training)["new W[1]"] == ["0.720", "-0.090"]
    assert values(*training)["new b[1]"] == ["0.210"]
    assert values(*training, "--fixed-bias")["new b[1]"] == ["0.100"]


def test_a_loss_can_be_typed():
    assert values("--a", "0.7,0.2,0.1", "--target", "1,0,0", "--loss", "cross_entropy") == {"loss": ["0.357"]}
    logits = ("--z", "2,1,0.1", "--activation", "softmax", "--target", "1,0,0", "--loss", "cross_entropy")
    assert values(*logits) == {"a[1]": ["0.659", "0.242", "0.099"], "loss": ["0.417"]}


def test_toml_gives_what_json_gives(tmp_path):
    toml = "x = [2, 1]\n[[layers]]\nW = [[0.5, -0.2]]\nb = [0.1]\nactivation = 'ReLU'\n"
    assert values(saved(tmp_path, toml, "problem.toml")) == values(*NEURON)


@pytest.mark.parametrize(
    ("answer", "said"),
    [("0.9", "Right."), ("z = .9", "Right."), ("1", "bias_per_input"), ("0.8", "bias_dropped"), ("7", "No single")],
)
def test_check(answer, said):
    assert said in run("solve", *NEURON, "--check", answer)


@pytest.mark.parametrize(
    ("answer", "right", "mistake"),
    [
        ("loss = 0.2984", True, None),
        ("L=0.5967", False, "half_lost"),
        ("new_W[2] = [[0.3589, 0.4087], [0.5113, 0.5614]]", True, None),
        ("dW[2] = 0.0822 -0.0226 0.0827 -0.0227", False, "outer_product_reversed"),
        ("z[2] = 1.1059, 1.2249", True, None),
        ("db[2] = 0.1385, 0.0381", False, None),
        ("a = 0.7514, 0.7729", True, None),
    ],
)
def test_check_takes_any_value_by_name(answer, right, mistake):
    check = solve(MAZUR, places=4).check(answer)
    assert (check.right, next(iter(check.mistakes), None)) == (right, mistake)


def test_check_takes_pythons_numbers_as_a_notebooks_question_does():
    worked = solve({"x": [1, 1], "layers": [{"W": [[0.1, 0.2], [1, 1]], "b": [0, 0], "activation": "relu"}]})
    assert worked.check([0.1 + 0.2, 2]).right and not worked.check((0.3, 1)).right
    with pytest.raises(QbankError, match="2 numbers"):
        worked.check(0.3)


def test_check_does_not_guess_a_layer():
    with pytest.raises(QbankError, match=r"Check one of: .*dW\[1\]"):
        solve(MAZUR).check("dW = 1 2 3 4")


@pytest.mark.parametrize("engine", ENGINES)
def test_pdf(engine, tmp_path):
    run("solve", saved(tmp_path, MAZUR), "--places", 6, "--engine", engine, "-o", tmp_path / "worked.pdf")
    assert all(each in pdf_text(tmp_path / "worked.pdf") for each in ("Final answer", "0.298371", "0.358916"))


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "give a problem file"),
        (NEURON[:4], "--b, --activation"),
        (("--x", "2,1,3", *NEURON[2:]), "2 weights for 3 inputs"),
        (("--x", "2,one", *NEURON[2:]), "'one' is not a number"),
        ((*NEURON[:-1], "rleu"), "Did you mean 'relu'"),
        ((*NEURON[:-1], "leaky_relu"), "Give alpha"),
        ((*NEURON[:-1], "softmax"), "two or more neurons"),
        ((*NEURON, "--lr", "0.1"), "Give target"),
        ((*NEURON, "--target", "1"), "Give loss"),
        (("--a", "0.5", "--target", "1"), "loss"),
        (("missing.json",), "missing.json"),
        (("missing.json", *NEURON), "not both"),
    ],
)
def test_refusals(arguments, said):
    assert said in refusal("solve", *arguments)


@pytest.mark.parametrize("family", ["neuron", "layer", "activation", "augmented", "gradient", "loss"])
def test_a_network_is_solved_whole_whatever_family_it_names(family):
    assert solve(MAZUR | {"family": family}).values == solve(MAZUR).values


KEYS = ("x", "layers", "W", "b", "activation", "alpha", "at_zero", "target", "loss", "lr", "update_bias", "a", "z")
WORDS = ("", "relu", "step", "softmax", "tanh", "cross_entropy", "binary_cross_entropy", "1e-24", "-999999999", "1/0")
junk = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 2) | st.floats() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=250)
@given(
    start=st.sampled_from([MAZUR, {"z": [1, 2], "activation": "sigmoid", "target": [0, 1], "loss": "squared"}]),
    in_layer=st.booleans(),
    key=st.sampled_from((*KEYS, "family")),
    value=junk,
)
def test_a_damaged_problem_is_solved_or_refused(start, in_layer, key, value):
    problem = json.loads(json.dumps(start))
    (problem["layers"][-1] if in_layer and "layers" in problem else problem)[key] = value
    try:
        worked = solve(problem)
    except QbankError as error:
        assert len(str(error)) < 400
    else:
        assert all(value.is_finite() for vector in worked.values.values() for value in vector)


def test_a_kind_of_file_that_cannot_be_written_is_refused(tmp_path):
    assert "End the name in .pdf, .docx or .tex" in refusal("solve", *NEURON, "-o", tmp_path / "worked.html")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("activation", ["tanh", "bipolar_sigmoid"])
def test_a_wrong_z_is_not_blamed_first_on_a_slip_that_goes_on_to_the_activation(activation):
    worked = solve({"x": [2, 1, 1], "layers": [{"W": [[0.5, -0.2, 0.3]], "b": [0.4], "activation": activation}]})
    assert worked.check("z=2.3").mistakes[0] == "bias_per_input"
    assert worked.check("a=2.3").mistakes[0] == "bias_per_input_and_skipped"


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_problem_may_hold_numpy_arrays(dtype):
    layer = {"W": np.array([[0.5, -0.2], [0.3, 0.1]], dtype), "b": [dtype(0.1), np.array(0)], "activation": "relu"}
    worked = solve({"x": np.array([2, 1]), "layers": [layer]}, places=12)
    assert worked.values["a[1]"] == (Decimal("0.9"), Decimal("0.7"))
