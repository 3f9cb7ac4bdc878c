"""Solving and drawing training problems."""

import json
from pathlib import Path

from timing import Case

from qbank.core import limits


def network(work: Path, width: int, layers: int) -> Path:
    weights = [[f"{(7 * j + 3 * i) % 11 - 5}e-2" for i in range(width)] for j in range(width)]
    layer = {"W": weights, "b": ["0.1"] * width, "activation": "tanh"}
    problem = {"x": ["0.5"] * width, "layers": [layer] * layers, "target": [1] * width, "loss": "squared", "lr": "0.1"}
    path = work / f"network-{width}.json"
    path.write_text(json.dumps(problem), encoding="utf-8")
    return path


def cases(work: Path) -> list[Case]:
    draw = ["sheet", "backprop", "--difficulty", "hard", "--seed", "1", "--format", "json", "--force", "-o", "backprop"]
    return [
        Case("solve, backpropagation in a 2-2-2 network", ["solve", network(work, 2, 2)]),
        Case("solve, backpropagation in the largest network", ["solve", network(work, limits.WIDTH, limits.LAYERS)]),
        Case("500 hard backprop questions, record only", [*draw, "-n", "500"]),
    ]
