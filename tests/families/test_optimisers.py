"""Optimisers, normalisation and regularisation: published examples, each course's forms, and typed problems."""

import pytest
from given_problems import check_against_oracle, plain, values_of
from promises import check_promises
from support import drawn, spec_with

import qbank
from qbank.core.errors import QbankError
from qbank.families import family_named

ADAM = {"family": "optimiser", "method": "adam", "w": [1, 2], "gradients": [[2, -1], [0.5, 3]], "lr": 0.1}
COSINE = {"family": "optimiser", "schedule": "cosine", "lr": 0.4, "period": 30, "t": 10}
BATCH = {"family": "normalisation", "over": "batch", "x": [[2, 4, 6], [4, 6, 8], [6, 8, 10], [8, 10, 12]]}
RUNNING = {"family": "normalisation", "x": [3, 1], "running_mean": 1, "running_variance": 4, "epsilon": 0}
L2 = {"family": "regularisation", "w": [1, 2, 3], "lambda": 0.5}
DROPOUT = {"family": "regularisation", "a": [2, 4, 6], "mask": [1, 0, 1], "p": 0.2}
COURSES = [
    {"momentum": "scaled", "epsilon": "inside", "bias_correction": False, "variance": "sample", "dropout_p": "keep"},
    {"momentum": "velocity", "l2_half": False, "penalise_bias": True, "dropout_scaling": "test"},
]
FAMILIES = ("optimiser", "normalisation", "regularisation")


def solved(problem, places):
    return plain(qbank.solve(problem, places=places).values)


def test_momentum_from_srm_21cse558t():
    problem = {"family": "optimiser", "method": "momentum", "w": 0.8, "gradients": [0.4], "v": 0.2, "lr": 0.1}
    assert values_of(problem, momentum="scaled") == {"v[1]": [0.22], "w[1]": [0.58]}


def test_nesterov_from_deep_ml():
    problem = {"family": "optimiser", "method": "nesterov", "w": 1, "v": 0.1, "lr": 0.01, "quadratic": 0.5}
    found = solved(problem | {"form": "scaled"}, 4)
    assert (found["v[1]"], found["w[1]"]) == ([0.0991], [0.9009])


def test_adagrad_from_deep_ml():
    problem = {"family": "optimiser", "method": "adagrad", "w": 1, "gradients": [0.5], "s": 1, "epsilon": 1e-8}
    assert solved(problem, 5) == {"s[1]": [1.25], "w[1]": [0.99553]}


def test_rmsprop_from_the_aio_exercises():
    """They print single-precision values, so six figures are compared."""
    problem = {"family": "optimiser", "method": "rmsprop", "w": [-5, -2], "quadratic": [0.1, 2], "steps": 2}
    found = solved(problem | {"lr": 0.3, "beta": 0.9, "epsilon": 1e-6}, 5)
    assert (found["w[1]"], found["w[2]"]) == ([-4.05132, -1.05132], [-3.43520, -0.59152])


def test_adam_from_math3850():
    found = values_of({"family": "optimiser", "method": "adam", "w": 5, "quadratic": 1, "lr": 0.1})
    assert [found[name] for name in ("m[1]", "v[1]", "w[1]")] == [[1], [0.1], [4.9]]


def test_nesterov_from_onenoughtone():
    problem = {"family": "optimiser", "method": "nesterov", "w": 1, "v": 0.1, "lr": 0.1, "quadratic": 0.5}
    found = values_of(problem, momentum="velocity")
    assert [found[name] for name in ("lookahead[1]", "v[1]", "w[1]")] == [[1.09], [-0.019], [0.981]]


def test_batch_normalisation_from_caithmac():
    """It prints 0.10 and 1.90, whose last digits are not correctly rounded."""
    found = solved(BATCH | {"gamma": 2, "beta": 1, "epsilon": 0.01}, 2)
    assert (found["mean"], found["variance"]) == ([5, 7, 9], [5, 5, 5])
    assert found["y"] == [y for y in (-1.68, 0.11, 1.89, 3.68) for _ in range(3)]


def test_batch_normalisation_from_srm_21cse558t():
    """It prints -1.513 and 2.513, which come from a rounded x̂."""
    problem = {"family": "normalisation", "x": [2, 4, 6, 8], "gamma": 1.5, "beta": 0.5}
    assert values_of(problem) == {"mean": [5], "variance": [5], "y": [-1.512, -0.171, 1.171, 2.512]}


def test_layer_normalisation_from_raschkas_llms_from_scratch():
    """The book prints its inputs rounded, so the last digits differ."""
    x = [[0.226, 0.347, 0, 0.2216, 0, 0], [0.2133, 0.2394, 0, 0.5198, 0.3297, 0]]
    y = [0.6159, 1.4126, -0.8719, 0.5872, -0.8719, -0.8719, -0.0189, 0.1121, -1.0876, 1.5173, 0.5647, -1.0876]
    found = solved(BATCH | {"x": x, "over": "layer", "variance": "sample", "epsilon": 0}, 4)
    assert (found["mean"], found["variance"]) == ([0.1324, 0.217], [0.0231, 0.0398])
    assert found["y"] == pytest.approx(y, abs=0.0005)


def test_inverted_dropout_from_srm_21cse558t():
    problem = DROPOUT | {"a": [0.8, 0.6, 0.9, 0.7, 0.5], "mask": [1, 0, 1, 1, 0], "p": 0.3}
    assert solved(problem, 4)["output"] == [1.1429, 0, 1.2857, 1, 0]


def test_a_ridge_loss_from_deep_ml():
    """Its data have a mean squared error of 1.8."""
    problem = L2 | {"w": [0.2], "b": 2, "lambda": 0.1, "loss": 1.8, "half": False, "penalise_bias": True}
    assert values_of(problem)["total"] == [2.204]


def test_an_l2_penalty_from_click4ai():
    assert values_of(L2, l2_half=False)["penalty"] == values_of(L2 | {"half": False})["penalty"] == [7]
    assert values_of(L2)["penalty"] == [3.5]


def test_the_size_of_a_negative_weight_is_not_spaced_as_a_subtraction():
    assert "|-2.6| + |1| = 3.6" in qbank.solve(L2 | {"penalty": "l1", "w": [-2.6, 1]}).text()


@pytest.mark.parametrize("course", COURSES, ids=["one", "other"])
@pytest.mark.parametrize(("family", "variant"), [(name, v) for name in FAMILIES for v in family_named(name).variants])
def test_the_other_forms_keep_the_promises(family, variant, course):
    for level, answer in (("easy", "choice"), ("medium", "choice"), ("hard", "number")):
        asked = {"variant": (variant,), "difficulty": level, "answer": answer, "conventions": course}
        for question in drawn(family, 2, **asked):
            check_promises(question, spec_with(**asked))


@pytest.mark.parametrize("course", [{}, *COURSES], ids=["usual", "one", "other"])
@pytest.mark.parametrize(
    "problem",
    [
        *(ADAM | {"method": method} for method in ("momentum", "nesterov")),
        *(ADAM | {"method": method, "epsilon": 0.001} for method in ("adagrad", "rmsprop", "adam")),
        ADAM | {"gradients": [], "quadratic": [-1, 2], "steps": 3, "epsilon": 0.1},
        *(COSINE | {"t": t, "warmup": 5} for t in (0, 2, 5, 15, 20, 35)),
        *(COSINE | {"schedule": name, "period": None, "k": 0} for name in ("exponential", "inverse_time")),
        BATCH,
        BATCH | {"over": "layer", "gamma": [1, 2, 0]},
        RUNNING,
        RUNNING | {"batch": [1, 2, 6]},
        L2 | {"penalty": "l1", "w": [0, -2], "gradient": [1, 1], "lr": 0.1, "b": 2, "bias_gradient": 1},
        DROPOUT,
        DROPOUT | {"phase": "test", "mask": [], "w": [1, 2, 3]},
    ],
)
def test_a_typed_problem_is_right(problem, course):
    check_against_oracle(problem, **course)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (ADAM | {"method": "adamm"}, "adam"),
        (ADAM | {"gradients": [[1, 2, 3]]}, "needs 2: one for each weight"),
        (ADAM | {"gradients": []}, "give either gradients"),
        (ADAM | {"gradients": [[1, 2]] * 21}, "from 1 to 20"),
        (ADAM | {"gradients": [[0, 1]], "epsilon": 0}, "epsilon above 0"),
        (ADAM | {"beta2": 1}, "less than 1"),
        (ADAM | {"method": "momentum", "gradients": [], "quadratic": 99999, "steps": 20}, "grows past"),
        (COSINE | {"t": 31}, "from 0 to 30"),
        (COSINE | {"k": 1}, "needs just period"),
        (BATCH | {"x": [3, 3], "epsilon": 0}, "a variance is 0"),
        (BATCH | {"gamma": [1, 2]}, "one for each feature"),
        (BATCH | {"x": [[1, 2, 3]]}, "a row for each example, and batch normalisation needs two or more"),
        (BATCH | {"x": [[1], [2], [3]], "over": "layer"}, "needs two or more values"),
        (RUNNING | {"momentum": 0.1}, "something to update with"),
        (L2 | {"gradient": 1, "lr": 0.1}, "needs 3"),
        (DROPOUT | {"mask": [1, 2, 0]}, "only 1"),
        (DROPOUT | {"p": 1}, "less than 1"),
    ],
)
def test_a_bad_problem_is_explained(problem, message):
    with pytest.raises(QbankError, match=message):
        qbank.solve(problem)


def test_a_problem_with_more_parts_than_letters_is_solved_but_not_set(tmp_path):
    problem = {"family": "optimiser", "method": "adam", "w": 1, "lr": 0.1, "gradients": list(range(1, 11))}
    assert len(qbank.solve(problem).question.parts) == 30
    keys = "".join(f"{key} = {value!r}\n" for key, value in problem.items())
    (bank := tmp_path / "bank.toml").write_text(f'[[question]]\nname = "long"\n[question.problem]\n{keys}')
    with pytest.raises(qbank.QbankError, match="has 30 parts, but a question can have 26"):
        qbank.sheet("long", bank=bank, count=1, answer="number", output=tmp_path / "sheet")
