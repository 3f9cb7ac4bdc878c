"""Convolution and pooling: the size of the output, and its values on a small input."""

from qbank.families.design.convolution.pooling import Pooling
from qbank.families.design.convolution.size import OutputSize
from qbank.families.design.convolution.values import Convolution
from qbank.questions.kinds import Kinds

SUMMARY = "output sizes, and the values of a small convolution or pooling"
FAMILY = Kinds("convolution", SUMMARY, ("design",), OutputSize(), Convolution(), Pooling())
