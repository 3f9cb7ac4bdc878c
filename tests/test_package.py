import os
import re
import subprocess
import sys
import zipfile

from support import ROOT


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    zipfile.ZipFile(wheel).extractall(site)
    program = "import qbank; print(qbank.__file__); qbank.sheet(output='out')"
    environment = os.environ | {"PYTHONPATH": str(site)}
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True, capture_output=True, text=True
    )
    assert result.stdout.startswith(str(site))
    assert (tmp_path / "out/solutions.pdf").read_bytes().startswith(b"%PDF")


def test_help_loads_none_of_the_heavy_libraries():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "qbank", "--help"], check=True, capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "sheet" in result.stdout
    assert "..." not in result.stdout.partition("Commands:")[2]  # click cuts a long summary short
    assert not loaded & {"numpy", "jinja2", "msgspec", "typst"}


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as on Debian 12, `(?:ab)*+` can match half a turn. `(?>(?:ab)*)` is right on all."""
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "qbank").rglob("*.py")}
    assert sources and not [path for path, text in sources.items() if re.search(r"(?<!\\)\)[*+?]\+", text)]
