"""The instructor's own questions, read from plain files. Each becomes a `Family` of one question."""

from qbank.bank.loading import Bank, load_bank
from qbank.bank.own import OwnQuestion

__all__ = ["Bank", "OwnQuestion", "load_bank"]
