"""The answer fields of a question."""

from decimal import Decimal

from msgspec.structs import replace
from sittings import posed

from qbank.questions.fields import fields_of, part_fields
from qbank.questions.question import Part


def test_each_part_has_a_column_its_own_tolerance_and_its_marks():
    z, a = fields_of(posed(), 3)
    assert (z.id, z.label, z.kind, z.key, z.tolerances) == ("3a", "(a)", "numbers", (Decimal("0.9"),), (0,))
    assert (a.id, a.key, a.tolerances) == ("3b", (Decimal("0.711"),), (Decimal("0.001"),))
    assert z.marks + a.marks == 2


def test_a_choice_is_one_field_whatever_its_parts():
    question = posed(answer="choice")
    (field,) = fields_of(question, 3)
    assert (field.id, field.label, field.kind, field.options, field.marks) == ("3", "", "choice", tuple("ABCD"), 2)
    assert [field.options[int(place)] for place in field.key] == [question.key.label]


def test_a_written_question_records_a_mark_and_still_has_blanks():
    question = posed(answer="written", points=4)
    assert [(each.id, each.kind, each.marks) for each in fields_of(question, 1)] == [("1", "mark", 4)]
    assert [each.label for each in part_fields(question)] == ["(a)", "(b)"]


def test_shapes_and_shares():
    parts = (Part("W", "W", "", columns=3, share=3), Part("v", "v", ""), Part("n", "n", "", names=("AND", "OR")))
    answer = {"W": tuple(map(Decimal, range(6))), "v": (Decimal(1), Decimal(2)), "n": (Decimal(1),)}
    matrix, vector, name = fields = fields_of(replace(posed(points=1), parts=parts, answer=answer), 2)
    assert [(each.rows, each.columns, str(each.marks)) for each in fields] == [
        (2, 3, "0.6"),
        (1, 2, "0.2"),
        (1, 1, "0.2"),
    ]
    assert matrix.in_rows(matrix.key) == ((0, 1, 2), (3, 4, 5)) and vector.size == 2
    assert (name.id, name.kind, name.options, name.key) == ("2c", "name", ("AND", "OR"), (1,))
