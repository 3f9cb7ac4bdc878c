"""Threshold neurons as logic gates."""

from qbank.families.design.gate.boundary import DecisionBoundary
from qbank.families.design.gate.given_bias import WeightsForBias
from qbank.families.design.gate.table import TruthTable
from qbank.families.design.gate.weights import WeightsAndBias
from qbank.questions.kinds import Kinds

SUMMARY = "logic gates: truth tables, choosing weights, the decision boundary"
FAMILY = Kinds("gate", SUMMARY, ("design",), TruthTable(), WeightsAndBias(), WeightsForBias(), DecisionBoundary())
