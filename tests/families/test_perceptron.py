from decimal import Decimal

import pytest
from given_problems import check_against_oracle, numbers, values_of, wrong_answers
from hypothesis import given
from hypothesis import strategies as st
from sittings import carried_forward
from support import drawn

from qbank.api.solve import solve
from qbank.core.errors import QbankError
from qbank.maths.notation import Conventions

# Hagan, Demuth, Beale and De Jesús, Neural Network Design, solved problem P4.4.
HAGAN = {"family": "perceptron", "x": [[2, 2], [1, -2], [-2, 2], [-1, 1]], "target": [0, 1, 0, 1]}

# z is -1, then 1.5, then 4.5: two updates, and then a right answer.
SMALL = {"family": "perceptron", "x": [[2, 3], [-1, 0], [1, 2]], "target": [1, 0, 1], "w": [-1, 0], "b": 1, "lr": "0.5"}


def test_hagans_six_presentations():
    values = values_of(HAGAN | {"presentations": 6})
    assert (values["w"], values["b"]) == ([-2, -3], [1])
    assert values_of(HAGAN | {"epochs": 3})["e"][6:] == [0] * 6


def test_a_problem_follows_the_course_unless_it_says_otherwise():
    assert values_of(HAGAN, at_zero=1)["a"][0] == 1
    assert values_of(HAGAN, at_zero=0)["a"][0] == 0
    assert values_of(HAGAN | {"at_zero": 1}, at_zero=0)["a"][0] == 1
    assert values_of(HAGAN | {"presentations": 6}, bias="threshold")["theta"] == [-1]


def test_each_mistake_does_what_it_says():
    assert values_of(SMALL)["w"] == [0.5, 1.5]
    found = {name: values["w"] + values["b"] for name, values in wrong_answers(SMALL).items()}
    assert found["fixed_change"] == [-1, 0, 1]
    assert found["update_when_right"] == [1, 2.5, 1.5]
    assert found["rate_left_out"] == [2, 3, 1]
    assert found["first_update_only"] == [0, 1.5, 1.5]
    assert found["input_sign_lost"] == [-0.5, 1.5, 1]
    assert wrong_answers(HAGAN)["at_zero_flipped"]["e"][0] == 0


@given(data=st.data(), inputs=st.integers(1, 4), rule=st.sampled_from(["step", "sign", "delta"]))
def test_given_problems_agree_with_the_oracle(data, inputs, rule):
    row = st.lists(numbers, min_size=inputs, max_size=inputs)
    x = data.draw(st.lists(row, min_size=1, max_size=5))
    classes = st.sampled_from([0 if rule == "step" else -1, 1])
    problem = {
        "family": "perceptron",
        "x": x,
        "target": [data.draw(classes) for _ in x],
        "w": data.draw(row),
        "b": data.draw(numbers),
        "lr": "0.01" if rule == "delta" else "0.5",
        "epochs": data.draw(st.integers(1, 2)),
    }
    check_against_oracle(problem | ({"rule": rule} if rule == "delta" else {"activation": rule}))


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_every_version_has_as_many_updates_and_ties(level):
    for question in drawn("perceptron", 15, difficulty=level, variant="perceptron"):
        values = values_of({"family": "perceptron", **question.data})
        assert values["e"].count(0) == 1
        assert values["z"].count(0) == (level != "easy")


def test_weights_that_follow_from_wrong_errors_are_carried_forward():
    question = solve(
        {"family": "perceptron", "x": [[2, 3], [-3, 4]], "target": [0, 0], "w": [0.7, 0.1], "lr": 0.2}
    ).question
    e = tuple(map(Decimal, (1, -1)))  # so w = [0.7 + 0.4 + 0.6, 0.1 + 0.6 - 0.8]
    for w, follows in (("1.7 -0.1", True), ("1.7 0.3", False)):
        answers = {"e": e, "w": tuple(map(Decimal, w.split()))}
        assert carried_forward(question, question.parts[1], answers, Conventions()) == follows


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"target": [0, 1]}, "2 values for 4 examples"),
        ({"target": [0, 1, 2, 1]}, "each target must be 0 or 1"),
        ({"x": [[1, 2], [1], [2, 2], [3, 3]]}, "row 2 of x"),
        ({"w": [1, 2, 3]}, "3 weights for 2 inputs"),
        ({"epochs": 10**9}, "epochs must be from 1 to 25"),
        ({"epochs": 1, "presentations": 3}, "not both"),
        ({"lr": 0}, "above 0"),
        ({"at_zero": -1}, "at_zero must be 0 or 1"),
        ({"rule": "delta", "activation": "step"}, "has no step"),
        ({"rule": "delta", "lr": 10, "epochs": 25}, "grow without limit"),
    ],
)
def test_a_bad_problem_is_refused(change, message):
    with pytest.raises(QbankError, match=message):
        solve(HAGAN | change)


@pytest.mark.parametrize("variant", ["perceptron", "delta"])
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
@pytest.mark.parametrize("examples", [2, 8])
def test_the_number_of_examples_can_be_set(variant, level, examples):
    for question in drawn("perceptron", 5, variant=variant, difficulty=level, examples=examples):
        assert len({tuple(row) for row in question.data["x"]}) == len(question.answer["e"]) == examples
