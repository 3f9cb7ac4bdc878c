"""One neuron is the smallest network."""

from oracles.backprop import truth

__all__ = ["truth"]
