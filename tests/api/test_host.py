"""The API leaves the program that calls it alone."""

import os
import subprocess
import sys

import numpy as np
import pytest
from exam_files import exam_file, record_in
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


def test_a_seed_of_numpy_s_is_the_same_seed(tmp_path):
    assert str(qbank.question("neuron", seed=np.int64(3))) == str(qbank.question("neuron", seed=3))
    for function, first in ((qbank.sheet, "neuron"), (qbank.exam, exam_file(tmp_path))):
        folders = [tmp_path / f"{function.__name__}-{each}" for each in "ab"]
        for folder, seed in zip(folders, (3, np.int64(3)), strict=True):
            function(first, seed=seed, format="json", output=folder)
        assert record_in(folders[0]) == record_in(folders[1])


def test_so_are_its_other_whole_numbers(tmp_path):
    built = qbank.exam(exam_file(tmp_path), versions=np.int64(2), inputs=np.int64(2), format="json", output=tmp_path)
    assert [len(paper.questions[0].problem.x) for paper in built.record.papers] == [2, 2]


@pytest.mark.parametrize("name", ["question", "sheet", "page", "drill", "check", "catalogue"])
def test_a_seed_or_a_name_of_the_wrong_type_is_refused(name):
    for seed in ("3", 3.5):
        with pytest.raises(qbank.QbankError, match="a seed is a whole number"):
            getattr(qbank, name)(seed=seed)
    with pytest.raises(qbank.QbankError, match="one to an argument"):
        getattr(qbank, name)(["neuron", "layer"])
