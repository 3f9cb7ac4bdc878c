"""What a tutor says of a wrong answer: which entry, too few places, a carried error."""

from decimal import Decimal

import pytest
from drilling import carried_errors, every_question, right_answers, sigmoid_of, typed
from msgspec.structs import replace
from support import drawn

from qbank.marking.verdict import UNKNOWN
from qbank.maths.notation import Conventions
from qbank.practice.round import Round
from qbank.practice.sentences import CARRIED

FEW = "That has too few decimal places. Give 3 places where they are needed."


def said_of(answer, key, **changes):
    """The reply where a question has one part, this key and no known slip."""
    (question,) = drawn("neuron", 1, answer="number", activation="sigmoid")
    part = replace(question.parts[-1], **changes)
    question = replace(question, parts=(part,), answer={part.name: tuple(map(Decimal, key.split()))}, slips=())
    return Round(question, Conventions()).answer(answer).diagnosis


@pytest.mark.parametrize(
    ("answer", "columns", "said"),
    [
        ("1 2 9 4", 0, "Only entry 3 is wrong."),
        ("9 2 3 9", 0, "These entries are wrong: 1, 4."),
        ("9 9 9 9", 0, "Every entry is wrong."),
        ("1 2 9 4", 2, "Only the entry in row 2, column 1 is wrong."),
        ("1 9 9 4", 2, "These entries are wrong: row 1, column 2; row 2, column 1."),
        ("1 2 9 4", 1, "Only entry 3 is wrong."),
    ],
)
def test_a_wrong_vector_or_matrix_says_which_entries(answer, columns, said):
    assert said_of(answer, "1 2 3 4", columns=columns) == f"{said} {UNKNOWN}"


def test_entries_are_counted_as_the_question_counts_them():
    (question,) = drawn("attention", 1, answer="number", variant=["positional_encoding"], difficulty="medium")
    assert (
        Round(question, Conventions())
        .answer(f"999 {question.answer['angles'][1]}")
        .diagnosis.startswith("Only entry 0")
    )
    assert said_of("1 2 9 4", "1 2 3 4", columns=2, counted_from=0).startswith("Only the entry in row 1, column 0")


@pytest.mark.parametrize(
    ("answer", "key", "short"),
    [
        *(("0.7", "0.746", True), ("0.75", "0.746", True), ("0.74", "0.746", True), ("-0.74", "-0.746", True)),
        *(("0.70", "0.703", True), ("1", "0.982", True), ("12", "12.345", True), ("0.7 0.25", "0.746 0.25", True)),
        *(("0.8", "0.746", False), ("0.7", "0.796", False), ("1", "0.746", False), ("0", "0.004", False)),
        *(("0.749", "0.746", False), ("-0.7", "0.746", False), ("0.7 0.9", "0.746 0.25", False)),
    ],
)
def test_too_few_places(answer, key, short):
    assert said_of(answer, key).endswith(FEW) == short


@pytest.mark.parametrize("second", ["right", "wrong"])
def test_an_error_is_carried_from_either_try(second):
    (question,) = drawn("neuron", 1, answer="number", activation="sigmoid")
    (z,), this = question.answer["z[1]"], Round(question, Conventions())
    own = Decimal("0.37") - z / 2
    this.answer(str(own))
    this.answer(str(z if second == "right" else 55))
    assert this.answer(*sigmoid_of([own])).diagnosis == CARRIED
    assert this.answer("0.0123").diagnosis != CARRIED


def test_a_carried_error_is_known_in_every_family():
    families = set()
    for number, earlier, wrong, index, values, follows in carried_errors():
        question = every_question()[number]
        this, right = Round(question, Conventions()), right_answers(question)
        for at in range(index):
            if at == earlier and this.answer(typed(question.parts[at], wrong)).right:
                break  # many answers are right
            this.answer(right[at])
        else:
            assert (CARRIED in this.answer(typed(question.parts[index], values)).diagnosis) == follows, question.family
            families.add(question.family)
    assert len(families) > 15


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_augmented_names_the_bias_added_per_input(level):
    named = 0
    for question in drawn("augmented", 8, answer="number", difficulty=level):
        (layer,), x = question.problem.layers, question.problem.x
        z = [sum(w * each + b for w, each in zip(row, x, strict=True)) for row, b in zip(layer.W, layer.b, strict=True)]
        said = Round(question, Conventions()).answer(typed(question.parts[0], z)).diagnosis
        named += "added for every input" in said or "bias added per input" in said
    assert named == 8
