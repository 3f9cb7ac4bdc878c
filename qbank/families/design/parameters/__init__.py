"""Parameter counts and shapes, for dense and convolutional networks."""

from qbank.families.design.parameters.convolutional_count import ConvolutionalCount
from qbank.families.design.parameters.convolutional_shapes import ConvolutionalShapes
from qbank.families.design.parameters.dense_count import DenseCount
from qbank.families.design.parameters.dense_shapes import DenseShapes
from qbank.families.design.parameters.embedding_count import EmbeddingCount
from qbank.families.design.parameters.normalisation_count import NormalisationCount
from qbank.questions.kinds import Kinds

SUMMARY = "parameter counts and shapes: dense, convolutional, normalisation and embedding"
USUAL = (DenseCount(), DenseShapes(), ConvolutionalCount(), ConvolutionalShapes())
FAMILY = Kinds("parameters", SUMMARY, ("design",), *USUAL, NormalisationCount(), EmbeddingCount())
