"""L1 and L2 penalties, and dropout."""

from qbank.families.training.regularisation.dropout import DropoutLayer
from qbank.families.training.regularisation.penalty import PenalisedLoss
from qbank.families.training.regularisation.update import PenalisedStep
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "regularisation",
    "L1 and L2 penalties and their updates; dropout with a given mask",
    ("training", "regularisation"),
    PenalisedLoss(),
    PenalisedStep(),
    DropoutLayer(),
)
