"""Batch and layer normalisation."""

from qbank.families.training.normalisation.running import RunningStatistics
from qbank.families.training.normalisation.standardise import Standardisation
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "normalisation",
    "batch and layer normalisation; running statistics at test time",
    ("training", "normalisation"),
    Standardisation(),
    RunningStatistics(),
)
