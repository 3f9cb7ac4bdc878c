"""Layers whose units compete for an input, and only the winner learns in full."""

from qbank.families.classical.competitive.quantisation import VectorQuantisation
from qbank.families.classical.competitive.self_organising import SelfOrganisingMap
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "competitive",
    "self-organising maps and learning vector quantisation",
    ("classical", "competitive"),
    SelfOrganisingMap(),
    VectorQuantisation(),
)
