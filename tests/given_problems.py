"""Solving given problems in tests, with their results as plain numbers."""

import msgspec
from hypothesis import strategies as st
from mpmath import mpf
from oracles import truth
from printed import half_up, same
from promises import reads_like_a_textbook, working_is_true

from qbank.api.solve import solve
from qbank.maths.notation import Conventions

numbers = st.integers(-30, 30).map(lambda tenths: f"{tenths / 10}")


def plain(values):
    return {name: list(map(float, vector)) for name, vector in values.items()}


def values_of(problem, **conventions):
    return plain(solve(problem, conventions=conventions).values)


def wrong_answers(problem):
    """What each mistake gives."""
    return {slip.mistake: plain(slip.values) for slip in solve(problem).question.slips}


def check_against_oracle(problem, **conventions):
    question = solve(problem, conventions=conventions).question
    data = msgspec.json.decode(msgspec.json.encode(question))
    true = truth(data, msgspec.structs.asdict(Conventions(**conventions)))
    for name, keys in data["answer"].items():
        for key, value in zip(keys, true[name], strict=True):
            assert same(mpf(key), half_up(mpf(value), question.places)), name
    working_is_true(question)
    reads_like_a_textbook(data)
