"""Gradients through the chain rule."""

from qbank.families.training.gradient.one_step import OneStep
from qbank.questions.kinds import Kinds

FAMILY = Kinds("gradient", "one gradient-descent step on one neuron, through the chain rule", ("training",), OneStep())
