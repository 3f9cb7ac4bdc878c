"""Metrics, graphs, memories and competitive layers: published examples, each course's forms, and typed problems."""

import pytest
from given_problems import check_against_oracle, plain, values_of
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_promises
from support import drawn, spec_with

import qbank
from qbank.core.errors import QbankError
from qbank.maths.notation import Conventions

MATRIX = {"family": "metrics", "matrix": [[280, 15, 5], [20, 350, 30], [10, 40, 250]], "positive": 3}
HEBB = {"family": "associative", "X": [[-1, -1], [-1, 1], [1, -1]], "t": [-1, -1, -1]}
HOPFIELD = {"family": "associative", "patterns": [[1, -1, 1, -1, 1, 1], [1, 1, 1, -1, -1, -1]]}
MAP = {"family": "competitive", "x": [1, 1, 0, 0], "W": [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]], "lr": 0.6}


def graph(text, **inputs):
    nodes = [{"name": name, "op": op, "of": of} for name, op, *of in map(str.split, text.split(","))]
    return {"family": "graph", "inputs": inputs, "nodes": nodes}


@pytest.mark.parametrize(
    ("problem", "places", "published"),
    [
        # BITS Pilani, AIMLCZG511
        (MATRIX | {"per_cent": True}, 1, {"precision": [87.7], "recall": [83.3], "accuracy": [88]}),
        (
            graph("p multiply a x, q multiply b y, r add p q, s add r c, f relu s", a=3, b=2, c=-5, x=2, y=3),
            3,
            {"f": [7], "df/da": [2], "df/db": [3], "df/dc": [1]},
        ),
        # Stanford, CS231n
        (graph("q add x y, f multiply q z", x=-2, y=5, z=-4), 3, {"q": [3], "f": [-12], "df/dz": [3], "df/dq": [-4]}),
        # The AND gate of Hebbian tutorials, and the map of many lecture notes
        (HEBB, 3, {"w[1]": [1, 1, -1], "w[2]": [2, 0, -2], "w[3]": [1, 1, -3]}),
        (MAP, 3, {"scores": [1.86, 0.98], "winner": [2], "w": [0.92, 0.76, 0.28, 0.12]}),
    ],
)
def test_published_examples(problem, places, published):
    values = plain(qbank.solve(problem, places=places).values)
    assert {name: values[name] for name in published} == published


def test_hopfield_weights_from_unsw_cs9444():
    thirds = "0 0 1 -1 0 0  0 0 0 0 -1 -1  1 0 0 -1 0 0  -1 0 -1 0 0 0  0 -1 0 0 0 1  0 -1 0 0 1 0"
    assert values_of(HOPFIELD, hopfield_scaled=True)["W"] == [0.333 * int(each) for each in thirds.split()]


@pytest.mark.parametrize("family", ["metrics", "associative", "competitive"])
@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**32),
    difficulty=st.sampled_from(["easy", "medium", "hard"]),
    answer=st.sampled_from(["number", "choice"]),
    conventions=st.builds(
        Conventions,
        hopfield_scaled=st.booleans(),
        hopfield_diagonal=st.sampled_from(["zero", "kept"]),
        hopfield_at_zero=st.sampled_from(["keep", "on", "off"]),
        winner=st.sampled_from(["distance", "dot_product"]),
        positive_class=st.sampled_from(["first", "last"]),
        true_classes=st.sampled_from(["rows", "columns"]),
        per_cent=st.booleans(),
    ),
)
def test_every_form_keeps_the_promises(family, seed, difficulty, answer, conventions):
    constraints = {"difficulty": difficulty, "answer": answer, "conventions": conventions}
    check_promises(drawn(family, 1, seed, **constraints)[0], spec_with(**constraints))


@pytest.mark.parametrize(
    "problem",
    [
        graph("p multiply x x, q sigmoid p, r tanh x, f subtract q r", x=0.7),
        graph("f max x y", x=2, y=2),
        HOPFIELD | {"state": [1, 1, 1, -1, 1, 1], "scaled": True, "energy": True},
        {"family": "metrics", "matrix": [[0, 3], [2, 5]]},
        {"family": "metrics", "matrix": [[4, 3], [2, 5]], "average": ["macro", "micro"]},
        {"family": "metrics", "scores": [0.9, 0.5, 0.1], "labels": [1, 0, 1]},
        {"family": "associative", "X": [[1, -1], [1, 1]], "Y": [[1], [-1]], "probe": [1, 0], "back": True},
        MAP | {"neighbourhood": 0.5},
    ],
)
def test_a_typed_problem_is_right(problem):
    check_against_oracle(problem)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        (MATRIX | {"positive": 4}, "from 1 to 3"),
        (MATRIX | {"matrix": [[1, 2], [3]]}, "must be square"),
        (MATRIX | {"matrix": [[1, 0], [3, 0]], "positive": 2}, "0/0"),
        (graph("f add x q", x=1), "neither an input"),
        (graph("f relu x", x=1, y=2), "feeds no node"),
        (graph("p square x, f square p", x=1000), "grows past"),
        (HEBB | {"t": [1]}, "each row of X"),
        (HOPFIELD | {"state": [1, 0, 1, 0, 1, 1]}, "1 or -1"),
        (MAP | {"x": [1]}, "each column of W"),
    ],
)
def test_a_bad_problem_is_explained(problem, message):
    with pytest.raises(QbankError, match=message):
        qbank.solve(problem)
