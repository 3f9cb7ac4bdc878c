"""Timing a command from a cold start, with its CPU time and the peak memory of its largest process."""

import compileall
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

QBANK = (sys.executable, "-m", "qbank")

# As an install does. Under PYTHONDONTWRITEBYTECODE, every run from a checkout would compile the package again.
compileall.compile_dir(str(files("qbank")), quiet=1)


@dataclass(frozen=True)
class Case:
    """One qbank command. It runs several times in the work folder, so it must be able to run again."""

    name: str
    arguments: Sequence[str | Path]
    target: float | None = None  # seconds
    stdin: str = ""
    runs: int = 3
    fresh: Path | None = None  # a folder to remove before each run, since finding it would spare some work


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu: float
    megabytes: float


def once(command: Sequence[str | Path], work: Path, stdin: str = "") -> Timing:
    with TemporaryFile() as typed, TemporaryFile() as log:
        typed.write(stdin.encode())
        typed.seek(0)
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=work, stdin=typed, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{log.read().decode(errors='replace')[-2000:]}")
    kilobytes = usage.ru_maxrss / 1024 if sys.platform == "darwin" else usage.ru_maxrss
    return Timing(seconds, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def timed(
    command: Sequence[str | Path], work: Path, stdin: str = "", runs: int = 3, fresh: Path | None = None
) -> Timing:
    """Median times, and the highest memory."""
    all_runs = []
    for _ in range(runs):
        if fresh and fresh.exists():
            shutil.rmtree(fresh)
        all_runs.append(once(command, work, stdin))
    return Timing(
        median(run.seconds for run in all_runs),
        median(run.cpu for run in all_runs),
        max(run.megabytes for run in all_runs),
    )
