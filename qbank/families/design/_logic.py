"""Logic functions. A truth table is whether the output is on in each row, counting up in binary from all off."""

from functools import cache
from itertools import product
from operator import mul

Truth = tuple[bool, ...]

GATES = ("AND", "OR", "NAND", "NOR", "XOR", "XNOR", "NOT", "other")
OTHER = GATES.index("other")


@cache
def rows(inputs: int) -> tuple[tuple[int, ...], ...]:
    return tuple(product((0, 1), repeat=inputs))


def inputs_of(truth: Truth) -> int:
    return len(truth).bit_length() - 1


@cache
def truth_of(gate: str, inputs: int) -> Truth:
    plain = {"NAND": "AND", "NOR": "OR", "XNOR": "XOR", "NOT": "OR"}.get(gate, gate)
    return tuple(
        {"AND": all(row), "OR": any(row), "XOR": sum(row) % 2 == 1}[plain] == (gate == plain) for row in rows(inputs)
    )


def gates_with(inputs: int) -> tuple[str, ...]:
    return ("NOT",) if inputs == 1 else GATES[:6]


@cache
def gate_of(truth: Truth) -> int:
    """The index in `GATES`."""
    inputs = inputs_of(truth)
    return next((GATES.index(gate) for gate in gates_with(inputs) if truth_of(gate, inputs) == truth), OTHER)


@cache
def in_words(truth: Truth) -> str:
    """A gate's name or, for another function, an OR of ANDs."""
    if gate_of(truth) != OTHER:
        return GATES[gate_of(truth)]
    if len(set(truth)) == 1:
        return f"an output that is always {'on' if truth[0] else 'off'}"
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


def gap(w: tuple[int, ...], truth: Truth) -> tuple[int, int]:
    """The largest weighted sum of a row that is off, and the smallest of a row that is on."""
    sums = [(sum(map(mul, w, row)), on) for row, on in zip(rows(len(w)), truth, strict=True)]
    return max(s for s, on in sums if not on), min(s for s, on in sums if on)


@cache
def simplest_weights(truth: Truth) -> tuple[int, ...] | None:
    """The smallest whole weights that separate the rows. Up to four inputs, none need be larger than 3."""
    inputs = inputs_of(truth)
    largest = max(1, inputs - 1)
    for w in sorted(product(range(-largest, largest + 1), repeat=inputs), key=lambda w: sum(map(abs, w))):
        low, high = gap(w, truth)
        if low < high:
            return w
    return None
