"""Reading one answer, and marking one question."""

from decimal import Decimal

import mpmath
import pytest
from equations import TWO_ANSWERS, WORKINGS
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sittings import posed, typed_parts
from support import ROOT, drawn

from qbank.bank import load_bank
from qbank.content.language import speaking
from qbank.core.errors import QbankError
from qbank.exams.record import Paper
from qbank.exams.sheet import draw_question
from qbank.exams.showing import question_showing
from qbank.families import family_named, family_names
from qbank.families._given import given_problem
from qbank.marking.cells import read_cell
from qbank.marking.columns import columns_named
from qbank.marking.items import ExamItem
from qbank.marking.scripts import mark_question
from qbank.marking.typed import read_answer, read_field, split_parts
from qbank.maths.notation import Conventions
from qbank.questions.fields import fields_of
from qbank.questions.question import Part, Slip
from qbank.questions.spec import Spec
from qbank.scanning.deciding import Proposal, checked

NEURON, CHOICE = posed(), posed(answer="choice")
LAYER = posed("softmax", W=((0.5, -0.2), (0.3, 0.9)), b=(0.1, -0.4))
CALCULATIONS = [name for name in family_names() if "number" in family_named(name).answers]


def numbers(text):
    return tuple(map(Decimal, text.split()))


def marked(question, *typed):
    entries = [read_cell(text, question, field) for text, field in zip(typed, fields_of(question), strict=True)]
    return mark_question(1, ExamItem(1, 1, "", False), question, entries, Decimal(0), Conventions())


def outcomes(question, *typed):
    return " ".join(answer.outcome for answer in marked(question, *typed).answers)


@pytest.mark.parametrize("typed", ["b", " B ", "(b)", "B)", "b.", "[B]", "Option B"])
def test_a_letter_as_people_type_it(typed):
    assert read_field(typed, CHOICE, *fields_of(CHOICE)) == (1,)


@pytest.mark.parametrize("typed", ["E", "AB", "A, C", "2", "*", "0.711", "ß"])
def test_anything_else_is_no_letter(typed):
    with pytest.raises(QbankError, match="one letter from A to D"):
        read_field(typed, CHOICE, *fields_of(CHOICE))


@pytest.mark.parametrize(
    "typed", ["-.5", "-,5", "-0,5", "−0.5", "- 0.50", "-1/2", "'-1/2", "z = -0.5", "[-0.5]", "-5e-1"]
)
def test_a_number_as_people_type_it(typed):
    assert read_answer(typed, NEURON, NEURON.parts[0]) == numbers("-0.5")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        *[(typed, "-0.25") for typed in ("－0.25", "－０．２５", "ー0。25", "－1／4", "-25%", "−25 ％", "-1/(4*10^0)")],
        *[(typed, "0.25") for typed in ("2.5*10^-1", "2.5 × 10⁻¹", "2.5x10^(-1)", "2,5·10^{−1}", "25 * 10**-2")],
        *[("71.1%", "0.711"), ("10^-3", "0.001"), ("-10²", "-100"), ("1/10^2", "0.01"), ("110*10^1", "1100")],
    ],
)
def test_full_width_characters_powers_of_ten_and_per_cent(typed, read):
    assert read_answer(typed, NEURON, NEURON.parts[0]) == numbers(read)


@pytest.mark.parametrize("typed", ["2²", "1½", "110^2", "0,10^2", "1/2*10^3", "2*10^0.5", "2*10", "2*10²3", "5%%", "%"])
def test_what_only_looks_like_them_is_not_misread(typed):
    with pytest.raises(QbankError, match="not a number"):
        read_answer(typed, NEURON, NEURON.parts[0])


@pytest.mark.parametrize(
    ("words", "key", "read"),
    [("the accuracy in per cent", "75", "75"), ("the share, of 100%", "0.75", "0.75"), ("the sum", "75", "0.75")],
)
def test_a_per_cent_sign_is_the_unit_where_the_key_is_in_per_cent(words, key, read):
    assert read_answer("75%", replace(NEURON, answer={"n": numbers(key)}), Part("n", "n", words)) == numbers(read)


@pytest.mark.parametrize("key", ["90 0 5", "0.9 0 0.05"])
def test_and_of_every_entry_of_a_vector(key):
    question, part = replace(NEURON, answer={"n": numbers(key)}), Part("n", "n", "the recalls, of 100%")
    assert read_answer("90%, 0%, 5 %", question, part) == numbers(key)


@pytest.mark.parametrize(
    "typed",
    ["［０.５，－２］", "0.5、-2", "5 × 10⁻¹ -2 x 10^0", "[5*10^(-1), -0.2*10^1]", "50 % -200%", ".5,-2*10^0"],
)
def test_the_same_spellings_within_a_vector(typed):
    assert read_answer(typed, LAYER, LAYER.parts[0]) == numbers("0.5 -2")


@pytest.mark.parametrize(
    "typed",
    ["0.5 -2", "[0.5, -2]", "(.5,−2)^T", "0,5; -2", "0,5 -2", "1 / 2\n-2", "z = [0.5, -2]ᵀ", "z1 = 0.5, z2 = -2"],
)
def test_a_vector_as_people_type_it(typed):
    assert read_answer(typed, LAYER, LAYER.parts[0]) == numbers("0.5 -2")


@pytest.mark.parametrize("typed", WORKINGS)
def test_working_is_read_as_its_end(typed):
    assert read_answer(typed, NEURON, NEURON.parts[0]) == numbers("1.8")


def test_so_is_the_working_of_a_vector():
    assert read_answer("z = f([1, 3]) = [0.5, -2]", LAYER, LAYER.parts[0]) == numbers("0.5 -2")


@pytest.mark.parametrize("typed", TWO_ANSWERS)
def test_two_answers_are_not_read_as_the_last(typed):
    with pytest.raises(QbankError, match="more than one answer"):
        read_answer(typed, NEURON, NEURON.parts[0])


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        *[
            (typed, "in order")
            for typed in (
                "z2 = -2; z1 = 0.5",
                "z_2=-2, z_1=0.5",
                "z1 = 7, z1 = 0.5",
                "z₂ = 1, z₁ = 3",
                "z2 = 1, z_1 = 3",
            )
        ],
        *[(f"{first} z = [0.5, -2]", "more than one") for first in ("[9, 9] or", "a = [9, 9]", "a = [ 9 9 ]^T,")],
        ("z = [1, 1], a = [2, 2], z = [0.5, -2]", "more than one answer"),
    ],
)
def test_labels_that_do_not_agree_with_a_vector_s_order_are_refused(typed, why):
    with pytest.raises(QbankError, match=why):
        read_answer(typed, LAYER, LAYER.parts[0])


@pytest.mark.parametrize(
    ("typed", "key", "read"),
    [
        *[(typed, "1234", "1234") for typed in ("1,234", "1 234", "1.234", "1234.0")],
        ("12,345,678", "9", "12345678"),
        ("1,23,456", "900", "123456"),
        ("1,000", "1000", "1000"),
        ("1.000", "1", "1"),
        ("112.000", "112", "112"),
        ("25.667", "25", "25.667"),
        ("1,234", "900", "1234"),
        ("-2.000", "900", "-2"),
        ("2.000 2,000", "900 900", "2 2000"),
        *[(typed, "4 3", "4 3") for typed in ("4x3", "4 × 3", "4*3", "4 by 3", "(4,3)", "4X3")],
    ],
)
def test_counts_and_shapes(typed, key, read):
    part = Part("n", "n", "the count", whole=True)
    assert read_answer(typed, replace(NEURON, answer={"n": numbers(key)}), part) == numbers(read)


@pytest.mark.parametrize(
    ("language", "typed", "key", "read"),
    [
        *[("en", typed, "11520", "11520") for typed in ("11,520", "11 520", "B = 11,520.0")],
        ("en", "−11,520", "-11520", "-11520"),
        ("en", "11.520", "11520", "11.52"),
        ("en", "11,520", "11.52", "11.52"),
        ("en", "11,520", "400", "11520"),  # by its size, though neither is right
        ("en", "0,520", "520", "0.52"),
        ("en", "[11,520, -1,250]", "11520 -1.25", "11520 -1.25"),
        ("en", "11,520", "11520 3", "11 520"),
        ("de", "11.520", "11520", "11520"),
        ("de", "11.520,5", "11520", "11520.5"),
        ("de", "11.520", "11.52", "11.52"),
        ("de", "11,520", "11520", "11.52"),
        ("de", "11,520; 11.520", "11520 11520", "11.52 11520"),
    ],
)
def test_thousands_in_a_part_that_is_no_count(language, typed, key, read):
    with speaking(Conventions(language=language).spoken):
        assert read_answer(typed, replace(NEURON, answer={"B": numbers(key)}), Part("B", "B", "")) == numbers(read)


@pytest.mark.parametrize(
    ("key", "slip", "read"), [("104", "1.625", "1.625"), ("9", "1625", "1625"), ("1625", "1.625", "1625")]
)
def test_thousands_give_way_to_a_known_mistake_that_is_nearer(key, slip, read):
    question = replace(NEURON, answer={"B": numbers(key)}, slips=(Slip("slip", {"B": numbers(slip)}, 1),))
    assert read_answer("1,625", question, Part("B", "B", "")) == numbers(read)


@pytest.mark.parametrize(("written", "cell"), [("1.234", "1.2340"), ("999.125", "999.125")])
def test_a_point_scanned_from_a_sheet_never_parts_thousands(written, cell):
    question = replace(NEURON, parts=NEURON.parts[:1], answer={"z[1]": numbers("1234")}, slips=())
    proposals = checked({"1": Proposal(written)}, Paper("1", None, (question,)), Conventions(language="de"))
    assert proposals["1"].text == cell


@pytest.mark.parametrize("typed", ["0.9; 0.711", "0,9 0,711", "0.9,0.711", "z = 0.9, a ≈ 0.711", "(a) .9 (b) .711"])
def test_all_the_parts_in_one_cell(typed):
    assert outcomes(NEURON, *split_parts(typed, NEURON)) == "right right"


@pytest.mark.parametrize("typed", ["0,9", "1 ,5", "0.711", "a = 0.711, z = 0.9", "1 2 3"])
def test_a_cell_that_does_not_give_each_part_in_order_is_not_guessed_at(typed):
    assert split_parts(typed, NEURON) == []


@pytest.mark.parametrize(
    ("heading", "column"),
    [
        *[(heading, (3, "")) for heading in ("3", "Q3", "Question 03", "3.", "3. A neuron has", "3 (2 marks)", "Stu3")],
        *[(heading, (3, "a")) for heading in ("3a", "3A", "3 (a)", "q3.a", "Q3_a", "3a) Find z")],
        *[(heading, None) for heading in ("name", "3 [Score]", "Timestamp", "2027-01-02", "Quiz 1 (881)", "")],
    ],
)
def test_headings(heading, column):
    assert columns_named([heading]).get(0) == column


@pytest.mark.parametrize(
    ("a", "outcome"), [("0.710", "right"), ("0.712", "right"), ("0.7121", "wrong"), ("0.709", "wrong")]
)
def test_the_tolerance_is_one_unit_in_the_last_place(a, outcome):
    assert outcomes(NEURON, "0.9", a) == f"right {outcome}"


@given(st.integers(5, 190).filter(lambda n: n not in (66, 90) and n % 50))
def test_the_right_sigmoid_of_a_wrong_z_earns_its_marks(hundredths):
    z = Decimal(hundredths) / 100
    a = f"{float(1 / (1 + mpmath.exp(-mpmath.mpf(str(z))))):.3f}"
    assert marked(NEURON, str(z), a).score == 1
    assert marked(NEURON, str(z), str(Decimal(a) + 2)).score == 0


@pytest.mark.parametrize(
    ("question", "z", "a"),
    [
        (NEURON, "0", "0.5"),
        (NEURON, "100", "1"),
        (NEURON, "-999999999", "0"),
        (posed("relu"), "0", "0"),
        (posed("relu"), "-1", "0"),
        (LAYER, "0 0", "0.5 0.5"),
        (LAYER, "2 2", "0.5 0.5"),
    ],
)
def test_a_trivial_earlier_value_buys_nothing(question, z, a):
    assert outcomes(question, z, a) == "wrong wrong"


def test_a_wrong_answer_may_be_carried_with_its_guard_digits():
    """The hidden output 0.73149 is written as 0.731. The next z is 9 × 0.73149 + 0.1 = 6.683, or 6.679 without them."""
    layers = [
        {"W": [[0.5, -0.2]], "b": [0.1], "activation": "sigmoid"},
        {"W": [[9]], "b": [0.1], "activation": "linear"},
    ]
    family, problem = given_problem({"x": [2, 1], "layers": layers})
    question = family.pose(problem, Spec(answer="number"))
    assert [outcomes(question, "0.731", a).split()[1] for a in ("6.679", "6.683", "6.686")] == [
        "carried",
        "carried",
        "wrong",
    ]


def test_an_instructors_own_question_carries_errors_too():
    own = load_bank([ROOT / "templates/init/questions.toml"]).questions["momentum_update"]
    question = draw_question(own, Spec(answer="number"), set(), 1)
    (v,), (w,) = question.answer.values()
    assert outcomes(question, str(v + 10), str(w)) == "wrong right"
    slip = question.slips[0]
    assert outcomes(question, *(str(value) for (value,) in slip.values.values())) == "wrong carried"


def test_nothing_is_carried_from_a_blank_or_by_a_family_that_is_not_installed():
    assert outcomes(NEURON, "1", "0.731") == "wrong carried"
    assert outcomes(NEURON, "", "0.731") == "blank wrong"
    assert outcomes(replace(NEURON, family="gone"), "1", "0.731") == "wrong wrong"


def test_a_diagnosis_must_fit_the_earlier_parts():
    def diagnosis(z, a):
        return [slip.mistake for slip in marked(NEURON, z, a).answers[1].slips]

    assert "bias_per_input" in diagnosis("", "0.731")
    assert diagnosis("0.9", "0.731") == []
    assert diagnosis("0.9", "0.9") == ["skipped_activation"]


@pytest.mark.parametrize("family", CALCULATIONS)
def test_every_family_takes_its_key_and_names_its_slips(family):
    for level in ("easy", "medium", "hard"):
        for question in drawn(family, 4, answer="number", difficulty=level):
            assert marked(question, *typed_parts(question, question.answer)).score == 1
            for slip in question.slips:
                result = marked(question, *typed_parts(question, slip.values))
                assert result.score < 1
                assert slip in [each for answer in result.answers for each in answer.slips]
            # No earlier answer, however wild, may break or stall the solver.
            for wild in ("-999999999", "999999999", "0.5"):
                values = {name: numbers(wild) * len(key) for name, key in question.answer.items()}
                values |= {part.name: numbers("0") for part in question.parts if part.names}
                assert 0 <= marked(question, *typed_parts(question, values)).score <= 1


def test_a_practice_question_shows_the_mistake_and_is_fresh():
    taken = set()
    for _ in range(3):
        question = question_showing("neuron", "exponent_sign", Spec(answer="number"), taken, 1, "same stream")
        assert question.problem.layers[0].activation in ("sigmoid", "bipolar_sigmoid", "tanh")
        assert "exponent_sign" in [slip.mistake for slip in question.slips]
    assert len(taken) == 3
    assert question_showing("neuron", "no_such_mistake", Spec(), taken, 1) is None
    assert question_showing("gone", "exponent_sign", Spec(), taken, 1) is None


@given(st.text("0123456789 .,;|/-−+=≈()[]eExzaT^'\n٣²", max_size=24) | st.text(max_size=12))
def test_any_cell_is_read_or_refused(typed):
    for question in (NEURON, LAYER, CHOICE):
        field = fields_of(question)[0]
        try:
            cell = read_cell(typed, question, field)
        except QbankError:
            continue
        assert len(cell.values) == field.size or not typed.strip("-–— \n").strip()
    assert len(split_parts(typed, LAYER)) in (0, 2)
