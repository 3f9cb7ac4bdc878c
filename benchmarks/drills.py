"""The first question of a drill, a drill's later questions, and the practice page."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.json import encode
from timing import Case

from qbank.families import family_names
from qbank.practice.history import Attempt


def write_history(folder: Path, drills: int, each: int) -> None:
    folder.mkdir()
    for drill in range(drills):
        attempts = (
            Attempt(
                time=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=drill, minutes=number),
                topic="neuron",
                level="medium",
                question=f"{drill}-{number}",
                outcome="right" if number % 4 else "wrong",
                made={} if number % 4 else {"bias_per_input": "bias added per input"},
            )
            for number in range(each)
        )
        (folder / f"{drill}.jsonl").write_bytes(b"".join(encode(attempt) + b"\n" for attempt in attempts))


def cases(work: Path) -> list[Case]:
    write_history(work / "long-history", 200, 20)
    return [
        Case("drill: first question", ["drill", "--history", "no-history"], 0.4, "quit\n"),
        Case("drill: first question, after 4,000 others", ["drill", "--history", "long-history"], 0.4, "quit\n"),
        Case("drill: 200 questions and solutions", ["drill", "--history", "history"], stdin="solution\n" * 200),
        Case("page: default", ["page", "-o", "page.html"], 2),
        Case(
            "page: 2,000 questions of every family", ["page", *family_names(), "-n", "2000", "-o", "all.html"], runs=1
        ),
    ]
