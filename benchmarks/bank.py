"""Listing and checking own questions, in the sample file and in a bank of 1,000."""

import re
from pathlib import Path

from timing import Case

from qbank.render.templates import BUILT_IN


def cases(work: Path) -> list[Case]:
    sample = (BUILT_IN / "init" / "questions.toml").read_text("utf-8").replace("format = 1", "")
    copies = [re.sub(r'(?<=\[\[question\]\]\nname = ")', f"copy{number}_", sample) for number in range(250)]
    (work / "few.toml").write_text(sample, "utf-8")
    (work / "more.toml").write_text("".join(copies[:10]), "utf-8")
    (work / "many.toml").write_text("".join(copies), "utf-8")
    return [
        Case("list, 4 own questions", ["list", "few.toml"]),
        Case("list, 1,000 own questions by tag", ["list", "many.toml", "--tag", "training"]),
        Case("check, 4 own questions", ["check", "few.toml"]),
        Case("check, 40 own questions", ["check", "more.toml"], runs=1),
    ]
