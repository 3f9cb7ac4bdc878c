"""Training one neuron, an example at a time."""

from qbank.families.training.perceptron.delta_rule import DeltaRule
from qbank.families.training.perceptron.perceptron_rule import PerceptronRule
from qbank.questions.kinds import Kinds

FAMILY = Kinds("perceptron", "the perceptron or delta rule over an epoch", ("training",), PerceptronRule(), DeltaRule())
