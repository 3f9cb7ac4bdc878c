"""Time every command on small and large inputs, and print the tables of docs/performance.md.

    python benchmarks/run.py [PART ...]

The parts are the modules beside this one, `families` and `peer`. All of them take about twenty minutes.
"""

import os
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from timing import QBANK, Case, timed

COMMANDS = ("sheet", "training", "exam", "bank", "grade", "drills", "export")


def cases_of(part: str, work: Path) -> list[Case]:
    return import_module(part).cases(work)


def time_commands(part: str, work: Path) -> None:
    print(f"| {part} | seconds | of CPU | peak MB | target |\n{'| --- ' * 5}|")
    # A child's peak memory starts from its parent's, so large inputs are prepared elsewhere.
    with ProcessPoolExecutor(1) as elsewhere:
        cases = elsewhere.submit(cases_of, part, work).result()
    for case in cases:
        timing = timed([*QBANK, *case.arguments], work, case.stdin, case.runs, case.fresh)
        target = "" if case.target is None else f"{case.target:g}{' (missed)' * (timing.seconds > case.target)}"
        print(
            f"| {case.name} | {timing.seconds:.2f} | {timing.cpu:.2f} | {timing.megabytes:.0f} | {target} |", flush=True
        )


def main(parts: list[str]) -> None:
    for part in parts or (*COMMANDS, "course", "peer", "review", "families"):  # the last four load large libraries
        with TemporaryDirectory() as folder:
            if part == "families":
                import_module("families").report()
            elif part in ("course", "review"):
                import_module(part).report(Path(folder))
            elif part != "peer":
                time_commands(part, Path(folder))
            elif shutil.which("auto-multiple-choice"):
                import_module("exam").compare(Path(folder))
                (scans := Path(folder, "scans")).mkdir()
                import_module("scan").speed(scans, 60)
            else:
                print("Install Debian's auto-multiple-choice to compare with it.")
        print()


if __name__ == "__main__":
    main(sys.argv[1:])
