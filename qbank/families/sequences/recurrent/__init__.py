"""Recurrent cells: a simple RNN, an LSTM and a GRU."""

from qbank.families.sequences.recurrent.count import RecurrentCount
from qbank.families.sequences.recurrent.gru import GruStep
from qbank.families.sequences.recurrent.lstm import LstmStep
from qbank.families.sequences.recurrent.rnn import SimpleRnn
from qbank.questions.kinds import Kinds

FAMILY = Kinds(
    "recurrent",
    "an RNN over a sequence, an LSTM or GRU step, their parameters",
    ("sequences", "recurrent"),
    SimpleRnn(),
    RecurrentCount(),  # before the two cells, since its problem names a cell too
    LstmStep(),
    GruStep(),
)
