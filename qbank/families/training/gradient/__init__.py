"""Gradients through the chain rule."""

from qbank.families.training.gradient.of_output import OutputGradient
from qbank.families.training.gradient.one_step import OneStep
from qbank.families.training.gradient.softmax import SoftmaxGradient
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "gradient",
    "one gradient-descent step on one neuron; the gradient of a softmax, or of an output",
    ("training",),
    OneStep(),
    SoftmaxGradient(),
    OutputGradient(),
)
