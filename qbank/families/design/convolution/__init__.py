"""Convolution and pooling: the size of the output, its receptive field, and its values on a small input."""

from qbank.families.design.convolution.pooling import Pooling
from qbank.families.design.convolution.receptive_field import ReceptiveField
from qbank.families.design.convolution.size import OutputSize
from qbank.families.design.convolution.values import Convolution
from qbank.questions.kinds import Kinds

SUMMARY = "output sizes, receptive fields, and the values of a small convolution or pooling"
FAMILY = Kinds("convolution", SUMMARY, ("design",), OutputSize(), Convolution(), Pooling(), ReceptiveField())
