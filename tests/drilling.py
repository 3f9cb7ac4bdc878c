"""What the tests of the drill and of the page share."""

from datetime import UTC, datetime

from hypothesis import strategies as st

from qbank.core.numbers import plain
from qbank.practice.history import Attempt

BANK = """
practice = true
[[question]]
name = "xor"
difficulty = "easy"
text = 'Can one neuron compute XOR? </script><script>window.ran = 1</script> <!-- & $x < y$'
right = "No"
wrong = [{ text = "Yes <b>always</b>", label = "trusts one line", advice = "No line parts the corners." }, "Maybe"]

[[question]]
name = "depth"
difficulty = "easy"
text = "What do two linear layers make?"
right = "One linear layer"
wrong = [{ text = "A curve", label = "expects a bend" }, "Nothing"]

[[question]]
name = "lecture"
problem = { x = [2, 1], layers = [{ W = [[0.5, -0.2]], b = [0.1], activation = "sigmoid" }] }

[[question]]
name = "essay"
text = "Discuss."
right = "At length."
"""


def attempt(outcome, level="easy", topic="neuron", made=(), tested=()):
    labels = {name: name.replace("_", " ") for name in made}
    return Attempt(
        time=datetime.now(UTC), topic=topic, level=level, question="q", outcome=outcome, made=labels, tested=tested
    )


_MISTAKES = st.lists(st.sampled_from(["bias_per_input", "sign_lost", "bias_twice"]), max_size=2).map(tuple)
ATTEMPTS = st.lists(
    st.builds(
        attempt,
        st.sampled_from(["right", "right", "right", "helped", "wrong", "skipped"]),
        st.sampled_from(["easy", "medium", "hard"]),
        st.sampled_from(["neuron", "layer"]),
        st.one_of(st.just(()), st.just(()), _MISTAKES),
        _MISTAKES,
    ),
    min_size=10,
    max_size=40,
)


def typed(part, values):
    return part.names[int(values[0])] if part.names else " ".join(map(plain, values))


def right_answers(question):
    if question.options:
        return [question.key.label]
    return [typed(part, question.answer[part.name]) for part in question.parts]
