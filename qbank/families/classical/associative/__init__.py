"""The Hebb rule, and the memories that are built on it."""

from qbank.families.classical.associative.bidirectional import Bidirectional
from qbank.families.classical.associative.hebb import HebbRule
from qbank.families.classical.associative.recall import HopfieldRecall
from qbank.families.classical.associative.storage import HopfieldStorage
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "associative",
    "the Hebb rule; storing and recalling in Hopfield and bidirectional memories",
    ("classical", "associative"),
    HopfieldStorage(),
    HopfieldRecall(),
    HebbRule(),
    Bidirectional(),
)
