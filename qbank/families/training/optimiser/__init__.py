"""Optimisers beyond plain gradient descent, and learning-rate schedules."""

from qbank.families.training.optimiser.adam import AdamSteps
from qbank.families.training.optimiser.adaptive import AdaptiveSteps
from qbank.families.training.optimiser.momentum import MomentumSteps
from qbank.families.training.optimiser.schedule import RateSchedule
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "optimiser",
    "steps of momentum, Nesterov, AdaGrad, RMSProp and Adam; schedules",
    ("training", "optimiser"),
    MomentumSteps(),
    AdaptiveSteps(),
    AdamSteps(),
    RateSchedule(),
)
