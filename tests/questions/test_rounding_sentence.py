"""The sentence on rounding is there where it can matter, and says nothing about one student's answer."""

import pytest
from sittings import drawn_exam, posed
from support import drawn


def says_to_round(question):
    assert question.says_to_round == ("Round to" in question.stem[-1].text)
    return question.says_to_round


@pytest.mark.parametrize(
    ("activation", "level", "said"),
    [("relu", "easy", False), ("step", "medium", False), ("sigmoid", "easy", True), ("leaky_relu", "hard", True)],
)
def test_every_version_of_a_slot_says_the_same(tmp_path, activation, level, said):
    section = f'[[section]]\nfamily = "neuron"\nanswer = "number"\nactivation = "{activation}"\ndifficulty = "{level}"'
    questions = [paper.questions[0] for paper in drawn_exam(tmp_path, section, 30).papers]
    assert set(map(says_to_round, questions)) == {said}
    assert said or not any(part.rounded for each in questions for part in each.parts)


def test_a_given_problem_says_it_only_if_it_is_rounded():
    assert [says_to_round(posed(each)) for each in ("relu", "sigmoid")] == [False, True]


def test_many_parts_get_a_line_each_in_the_final_answer():
    (question,) = drawn("backprop", 1, answer="number")
    lines = question.solution.final.split("\n")
    assert all(line.startswith(f"${part.symbol} ") for line, part in zip(lines, question.parts, strict=False))
    assert len(lines) >= len(question.parts) > 3
    assert "\n" not in posed().solution.final
