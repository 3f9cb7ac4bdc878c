"""The family in docs/extending.md, run as it is printed there."""

import json
import os
import shlex
import subprocess
import sys
from fractions import Fraction
from zipfile import ZipFile

import pytest
from own_questions import code_in, saved
from printed import check_line
from support import pdf_text, run

(MODULE,), (PROJECT,), (COMMANDS,) = (code_in("extending.md", language) for language in ("python", "toml", "sh"))


def python(folder, *arguments, site=None):
    paths = os.pathsep.join(filter(None, (site and str(site), os.environ.get("PYTHONPATH"))))
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        encoding="utf-8",
    )


def installed(folder, module, project):
    """Build the package's wheel and unpack it, which is what pip does with it."""
    (source := folder / "source").mkdir()
    saved(source, module, "weight_decay.py")
    saved(source, project, "pyproject.toml")
    built = python(source, "-m", "hatchling", "build", "--target", "wheel")
    assert built.returncode == 0, built.stderr
    (wheel,) = (source / "dist").glob("*.whl")
    with ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return installed(tmp_path_factory.mktemp("package"), MODULE, PROJECT)


def test_the_documented_commands_work_once_the_package_is_installed(site, tmp_path):
    results = [python(tmp_path, "-m", *shlex.split(line), site=site) for line in COMMANDS.splitlines()]
    assert [result.stderr for result in results if result.returncode] == []
    assert "one gradient step with weight decay" in results[0].stdout
    assert "3 checked: 0 errors, 0 warnings" in results[1].stdout
    assert "Add the decay to the gradient" in pdf_text(tmp_path / "decay" / "solutions.pdf")

    questions = json.loads((tmp_path / "decay" / "record.json").read_bytes())["papers"][0]["questions"]
    assert len(questions) == 6
    for question in questions:
        w, g, eta, decay = (Fraction(question["data"][name]) for name in ("w", "g", "eta", "decay"))
        assert abs(Fraction(question["answer"]["new w"][0]) - (w - eta * (g + decay * w))) < Fraction(1, 2000)
        assert all(check_line(line) for step in question["solution"]["steps"] for line in step["lines"])


def test_its_exam_is_printed_again_without_the_package(site, tmp_path):
    saved(tmp_path, 'seed = 1\n[[section]]\nfamily = "weight_decay"\ncount = 2', "exam.toml")
    built = python(tmp_path, "-m", *shlex.split("qbank exam exam.toml --versions 2 -o out --format json"), site=site)
    assert built.returncode == 0, built.stderr
    run("print", tmp_path / "out")
    assert pdf_text(tmp_path / "out" / "questions.pdf").count("A loss has gradient") == 4


def test_a_module_among_the_families_is_found_by_its_name(site, tmp_path):
    script = f"import qbank.families as f; f.__path__.append({str(site)!r}); from qbank.cli import main; main()"
    listed = python(tmp_path, "-c", script, "list", "--json")
    assert "weight_decay" in [family["name"] for family in json.loads(listed.stdout)["families"]]


def test_a_broken_package_is_named_and_hides_nothing(tmp_path):
    site = installed(tmp_path, "import no_such_module", PROJECT)
    listed = python(tmp_path, "-m", "qbank", "list", site=site)
    assert listed.returncode == 0 and "z and a for one neuron" in listed.stdout
    assert "'weight_decay' (weight_decay:FAMILY) failed to load" in listed.stderr
    used = python(tmp_path, "-m", "qbank", "sheet", "weight_decay", site=site)
    assert used.returncode == 1 and "no_such_module" in used.stderr and "Traceback" not in used.stderr
