"""The API leaves the program that calls it alone."""

import os
import subprocess
import sys

import pytest
from support import ROOT, needs

import qbank


def test_no_function_changes_the_process_or_depends_on_its_decimal_context_even_in_two_threads(tmp_path):
    command, environment = [sys.executable, ROOT / "tests" / "hosting.py", tmp_path], {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")


@needs("pdflatex")
def test_a_failed_compile_prints_nothing(tmp_path, capfd):
    (tmp_path / "latex").mkdir()
    (tmp_path / "latex" / "header.tex.j2").write_text(r"\nonsense", encoding="utf-8")
    with pytest.raises(qbank.QbankError, match="Undefined control sequence"):
        qbank.sheet(count=1, engine="latex", templates=tmp_path, output=tmp_path / "out")
    assert capfd.readouterr() == ("", "")
