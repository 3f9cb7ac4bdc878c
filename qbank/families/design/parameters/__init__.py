"""Parameter counts and shapes, for dense and convolutional networks."""

from qbank.families.design.parameters.convolutional_count import ConvolutionalCount
from qbank.families.design.parameters.convolutional_shapes import ConvolutionalShapes
from qbank.families.design.parameters.dense_count import DenseCount
from qbank.families.design.parameters.dense_shapes import DenseShapes
from qbank.questions.kinds import Kinds

KINDS = (DenseCount(), DenseShapes(), ConvolutionalCount(), ConvolutionalShapes())
FAMILY = Kinds("parameters", "parameter counts and shapes, dense and convolutional", ("design",), *KINDS)
