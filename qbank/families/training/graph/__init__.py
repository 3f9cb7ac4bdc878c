"""Values forward and gradients backward on a computational graph."""

from qbank.families.training.graph.passes import BothPasses
from qbank.questions.kinds import Kinds

FAMILY = Kinds("graph", "values and gradients on a computational graph", ("training", "graph"), BothPasses())
