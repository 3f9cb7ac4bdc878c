"""Mistakes whose value in qbank is not what their advice says, each with the questions on which that is so.

The oracles follow the advice. test_mistakes.py fails for an entry once its fault is fixed, so that it gets deleted.
"""


def has_convolutions(question):
    return "layers" in question["data"]


TEMPORARY_XFAILS = {
    # These are made in the dense layers alone.
    "sizes_added": has_convolutions,
    "connections_twice": has_convolutions,
}


def is_known_fault(question, mistake):
    return mistake in TEMPORARY_XFAILS and TEMPORARY_XFAILS[mistake](question)
