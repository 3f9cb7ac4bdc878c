"""The family in docs/extending.md, run as it is printed there."""

import json
import os
import shlex
import subprocess
import sys
from fractions import Fraction
from operator import mul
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


def test_a_family_that_lists_its_own_mistakes_keeps_that_list(tmp_path):
    listing = MODULE.replace("    problem_type =", "    mistakes = (UPHILL, NO_DECAY, NO_RATE)\n    problem_type =")
    listed = python(tmp_path, "-m", "qbank", "list", "--json", site=installed(tmp_path, listing, PROJECT))
    *_, family = json.loads(listed.stdout)["families"]
    assert [each["name"] for each in family["mistakes"]] == ["uphill", "no_decay", "no_rate"]


def test_the_family_with_matrices_a_setting_and_a_figure(tmp_path):
    (module,) = code_in("extending.md", "py")
    site = installed(tmp_path, module, PROJECT.replace("weight_decay = ", "residual = "))
    built = python(tmp_path, "-m", *shlex.split("qbank sheet residual -n 3 --set size=3 -o out"), site=site)
    assert built.returncode == 0, built.stderr
    for question in json.loads((tmp_path / "out" / "record.json").read_bytes())["papers"][0]["questions"]:
        x, W = list(map(Fraction, question["data"]["x"])), [map(Fraction, row) for row in question["data"]["W"]]
        assert len(x) == 3 and question["figure"]
        assert list(map(Fraction, question["answer"]["y"])) == [
            own + sum(map(mul, row, x)) for own, row in zip(x, W, strict=True)
        ]


def test_a_package_keeps_a_name_that_qbank_took_later(tmp_path):
    module, project = (
        MODULE.replace('"weight_decay"', '"attention"'),
        PROJECT.replace("weight_decay = ", "attention = "),
    )
    command = shlex.split("qbank sheet attention -n 2 --format json -o out")
    assert python(tmp_path, "-m", *command, site=installed(tmp_path, module, project)).returncode == 0
    assert "Add the decay to the gradient" in (tmp_path / "out" / "record.json").read_text(encoding="utf-8")


def test_an_own_question_keeps_one_too(tmp_path):
    bank = saved(
        tmp_path, '[[question]]\nname = "attention"\ntext = "Mine?"\nright = "yes"\nwrong = ["no"]', "own.toml"
    )
    run("sheet", "attention", "--bank", bank, "--format", "json", "-o", tmp_path / "out")
    assert "Mine?" in (tmp_path / "out" / "record.json").read_text(encoding="utf-8")
