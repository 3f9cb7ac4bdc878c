"""Logic functions. A truth table is whether the output is on in each row, counting up in binary from all off."""

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

import numpy as np

Truth = tuple[bool, ...]

GATES = ("AND", "OR", "NAND", "NOR", "XOR", "XNOR", "NOT", "other")


@cache
def rows(inputs: int) -> tuple[tuple[int, ...], ...]:
    return tuple(product((0, 1), repeat=inputs))


def inputs_of(truth: Truth) -> int:
    return len(truth).bit_length() - 1


@cache
def named_gates(inputs: int) -> dict[str, Truth]:
    if inputs == 1:
        return {"NOT": (True, False)}
    truths = [tuple(map(on, rows(inputs))) for on in (all, any, lambda row: sum(row) % 2 == 1)]
    (AND, OR, XOR), (NAND, NOR, XNOR) = truths, (tuple(not on for on in truth) for truth in truths)
    return {"AND": AND, "OR": OR, "NAND": NAND, "NOR": NOR, "XOR": XOR, "XNOR": XNOR}


@cache
def gate_of(truth: Truth) -> str:
    return next((gate for gate, each in named_gates(inputs_of(truth)).items() if each == truth), "other")


@cache
def expression(truth: Truth) -> str:
    """A gate's name or, for another function that is not constant, an OR of ANDs."""
    if gate_of(truth) != "other":
        return gate_of(truth)
    inputs = inputs_of(truth)
    off = [set(enumerate(row)) for row, on in zip(rows(inputs), truth, strict=True) if not on]
    terms = [{(i, bit) for i, bit in enumerate(each) if bit != 2} for each in product((1, 0, 2), repeat=inputs)]
    true = [term for term in terms if not any(term <= row for row in off)]
    shortest = [term for term in true if not any(other < term for other in true)]
    ands = [
        " AND ".join(f"$x_{{{i + 1}}}$" if bit else f"(NOT $x_{{{i + 1}}}$)" for i, bit in sorted(term))
        for term in shortest
    ]
    return " OR ".join(f"({each})" if " AND " in each and len(ands) > 1 else each for each in ands)


@cache
def by_vote(votes: tuple[int, ...], needs: Iterable[int]) -> tuple[Truth, ...]:
    """The functions that are on when enough votes agree, where each input has so many votes and may be negated."""
    X = np.array(rows(len(votes)))
    return tuple(tuple(((wanted == X) @ votes >= need).tolist()) for wanted in X for need in needs)


def gap(sums: Iterable[Any], truth: Truth) -> tuple[Any, Any]:
    """The largest sum of a row that is off, and the smallest of a row that is on."""
    pairs = list(zip(sums, truth, strict=True))
    return max(s for s, on in pairs if not on), min(s for s, on in pairs if on)


@cache
def simplest_weights(truth: Truth) -> tuple[int, ...]:
    """The smallest whole weights that separate the rows, if any do. Up to four inputs, none need be larger than 3."""
    inputs = inputs_of(truth)
    X, largest = np.array(rows(inputs)), max(1, inputs - 1)
    for w in sorted(product(range(-largest, largest + 1), repeat=inputs), key=lambda w: sum(map(abs, w))):
        off, on = gap((X @ w).tolist(), truth)
        if off < on:
            return w
    return ()
