import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from printed import check_line
from promises import check_promises, kinds_of_question, label
from support import spec_with

from qbank.exams.sheet import draw_question
from qbank.families import family_named
from qbank.maths.notation import Conventions
from qbank.questions.question import DIFFICULTIES

conventions = st.builds(Conventions) | st.builds(
    Conventions,
    product=st.sampled_from(["Wx", "WTx", "xW"]),
    z=st.sampled_from(["z", "net", "y_in"]),
    a=st.sampled_from(["a", "out", "y"]),
    bias=st.sampled_from(["bias", "threshold"]),
    bias_column=st.sampled_from(["first", "last"]),
    at_zero=st.sampled_from([0, 1]),
    half=st.booleans(),
    cues=st.sampled_from(["english", "hinglish"]),
)


@pytest.mark.parametrize("kind", list(kinds_of_question()), ids=label)
@settings(max_examples=30)
@given(data=st.data(), seed=st.integers(0, 2**32), level=st.sampled_from(DIFFICULTIES), conventions=conventions)
def test_every_question_keeps_the_promises(kind, data, seed, level, conventions):
    name, constraints = kind
    family = family_named(name)
    answer, places = data.draw(st.sampled_from(family.answers)), data.draw(st.sampled_from([3, 3, 4, 6]))
    spec = spec_with(difficulty=level, answer=answer, places=places, conventions=conventions, **constraints)
    check_promises(draw_question(family, spec, set(), seed), spec)


@pytest.mark.parametrize(
    "line",
    [
        r"w_{1}x_{1} = 0.4 \times (-2) = 0.8",
        r"e^{-z} = e^{-2.2} = 0.11080",
        r"a \approx \frac{1}{1.11080} \approx 0.901",
        r"a = \max(0, -1.3) = 1.3",
        r"z = 0.4 < 0",
    ],
)
def test_the_checker_catches_a_false_line(line):
    with pytest.raises(AssertionError):
        check_line(line)
