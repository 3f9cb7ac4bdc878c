"""The problems and commands on the later topics' pages of the manual."""

import re
import shlex
import tomllib

import pytest
from given_problems import values_of
from support import ROOT, run

TOPICS = ("optimisers", "sequences", "metrics", "classical")
PAGES = "".join((ROOT / "docs" / f"{topic}.md").read_text(encoding="utf-8") for topic in TOPICS)


@pytest.mark.parametrize("example", re.findall(r"```toml\n(.*?)```", PAGES, re.DOTALL))
def test_the_manuals_problems_give_what_it_says(example):
    name, values = re.search(r"# (\S+) = (.*)", example).groups()
    assert values_of(tomllib.loads(example))[name] == list(map(float, values.split()))


@pytest.mark.parametrize("command", re.findall(r"^qbank (.*)", PAGES, re.MULTILINE))
def test_the_manuals_commands_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(*shlex.split(command))
    assert list(tmp_path.glob("**/solutions.pdf"))
