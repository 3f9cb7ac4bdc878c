"""Mistakes whose value in qbank is not what their advice says, each with the questions on which that is so.

The oracles follow the advice. test_mistakes.py fails for an entry once its fault is fixed, so that it gets deleted.
"""

from oracles import truth


def has_hidden_neurons(question):
    return "hidden" in question["data"]


def bias_is_given(question):
    return "b" in question["data"]


def weights_differ_in_size(question):
    return len({w.lstrip("-") for w in question["answer"]["w"]}) > 1


def has_convolutions(question):
    return "layers" in question["data"]


def errors_are_asked_for_or_two(question):
    return "e" in question["answer"] or 2 in map(abs, truth(question, {"at_zero": 1}, "error_doubled")["e"])


TEMPORARY_XFAILS = {
    # These are made in the output neuron alone.
    "weight_signs_lost": has_hidden_neurons,
    "weights_ignored": has_hidden_neurons,
    "sides_swapped": lambda question: question["family"] == "gate" and has_hidden_neurons(question),
    # The bias keeps its sign, so the neuron is not the opposite gate.
    "opposite_gate": bias_is_given,
    # It gives weights such as 1, 1, 2.
    "unit_weights": weights_differ_in_size,
    # A weight such as 3.4 / 3 is rounded, so that no row lands on 0.
    "tie_on_wrong_side": lambda question: bias_is_given(question) and len(question["answer"]["w"]) > 2,
    # These are made in the dense layers alone.
    "sizes_added": has_convolutions,
    "connections_twice": has_convolutions,
    # The error is doubled in place of the change, and an error of 2 is left as it is.
    "error_doubled": errors_are_asked_for_or_two,
}


def is_known_fault(question, mistake):
    return mistake in TEMPORARY_XFAILS and TEMPORARY_XFAILS[mistake](question)
