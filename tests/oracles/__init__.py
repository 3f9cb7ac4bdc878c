"""Second implementations, in mpmath, that share no code with qbank.

The module named after a family has `truth(question, conventions)`. It takes both as the JSON data of a record,
and returns the true values of at least the names in the question's `answer`, each as a flat list.
"""

from importlib import import_module

FORWARD_PASSES = ("neuron", "layer", "augmented", "activation")


def truth(question, conventions):
    family = question["family"]
    return import_module(f"oracles.{'network' if family in FORWARD_PASSES else family}").truth(question, conventions)
