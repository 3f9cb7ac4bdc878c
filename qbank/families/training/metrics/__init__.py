"""How good a classifier is: accuracy, precision, recall and F1."""

from qbank.families.training.metrics.averages import MacroAndMicro
from qbank.families.training.metrics.confusion import FromMatrix
from qbank.families.training.metrics.scores import FromScores
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "metrics",
    "accuracy, precision, recall and F1; macro and micro averages",
    ("training", "metrics"),
    FromMatrix(),
    FromScores(),
    MacroAndMicro(),
)
