"""Attention, and the parts of a transformer around it."""

from qbank.families.sequences.attention.count import AttentionCount
from qbank.families.sequences.attention.dot_product import DotProduct
from qbank.families.sequences.attention.positions import PositionalEncoding
from qbank.families.sequences.attention.projections import Projections
from qbank.families.sequences.attention.shapes import HeadShapes
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "attention",
    "attention weights and outputs, several heads, positional encoding",
    ("sequences", "attention"),
    DotProduct(),
    Projections(),
    HeadShapes(),
    AttentionCount(),
    PositionalEncoding(),
)
