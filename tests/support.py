"""What many tests share: running the command, drawing questions and reading PDFs."""

import os
import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

from qbank.cli import qbank
from qbank.exams.sheet import draw_question
from qbank.families import family_named
from qbank.questions.conventions import spec_of

ROOT = Path(__file__).parent.parent


def needs(program):
    """Skip on a user's machine that lacks the program. In CI the test runs, and fails."""
    missing = shutil.which(program) is None and not os.environ.get("CI")
    return pytest.mark.skipif(missing, reason=f"{program} is not installed")


ENGINES = ["embedded", pytest.param("latex", marks=needs("pdflatex"))]


def run(*arguments, input=None):
    """The standard output of a command that must succeed."""
    result = CliRunner().invoke(qbank, list(map(str, arguments)), input=input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def refusal(*arguments):
    """The message of a command that must fail as a user's error does."""
    result = CliRunner().invoke(qbank, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code != 0, result.output
    return result.stderr


def spec_with(**constraints):
    return spec_of(constraints | {"conventions": msgspec.to_builtins(constraints.get("conventions"))})


def drawn(family, count, seed=0, **constraints):
    """Questions drawn independently of one another."""
    spec = spec_with(**constraints)
    return [draw_question(family_named(family), spec, set(), seed, family, index) for index in range(count)]


def pdf_text(path, *options):
    return subprocess.run(["pdftotext", *options, path, "-"], check=True, capture_output=True, encoding="utf-8").stdout


def pdf_pages(path):
    return pdf_text(path, "-layout").split("\f")[:-1]
