"""Sheets, solving and the commands that only answer."""

import json
from pathlib import Path

from timing import Case


def cases(work: Path) -> list[Case]:
    layer = {"W": [[(i * 7 + j * 3) % 19 / 20 - 0.45 for i in range(20)] for j in range(20)], "b": [0.1] * 20}
    large = {"x": [0.5, -1.5] * 10, "layers": [layer | {"activation": "tanh"}] * 8}
    (work / "large.json").write_text(json.dumps(large), encoding="utf-8")
    sheet = ["sheet", "--seed", "2", "--force", "-o", "sheet"]
    neuron = ["solve", "--x", "2,1,3", "--w", "0.4,-0.2,0.5", "--b", "0.1", "--activation", "sigmoid"]
    return [
        Case("--help", ["--help"], target=0.2, runs=5),
        Case("list", ["list"]),
        Case("sheet, 10 questions", sheet, target=1, runs=5),
        Case("sheet, 10 questions, latex", [*sheet, "--engine", "latex"]),
        Case("sheet, 300 questions", [*sheet, "-n", "300"]),
        Case("sheet, 300 questions, latex", [*sheet, "-n", "300", "--engine", "latex"], runs=1),
        Case("solve, one neuron", neuron),
        Case("solve, one neuron, as a PDF", [*neuron, "-o", "solution.pdf"]),
        Case("solve, 8 layers of 20", ["solve", "large.json", "--json"]),
    ]
