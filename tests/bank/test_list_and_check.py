"""`qbank list` and `qbank check`."""

import json

import pytest
from blind_rules import scores
from own_questions import SAMPLE, draws, own, parametrised, saved
from support import refusal, run

from qbank.bank.guessing import best_rule
from qbank.families import family_named, family_names

WIDE = "a = {from = 2, to = 9, decimals = 2}, b = {from = 2, to = 9, decimals = 2}"


def listed(*arguments):
    found = json.loads(run("list", "--json", *arguments))
    return [[each["name"] for each in found[group]] for group in ("families", "questions")]


def test_every_family_is_listed_with_its_variants():
    assert listed() == [list(family_names()), []]
    page = " ".join(run("list").split())
    for family in map(family_named, family_names()):
        assert family.name in page and ", ".join(family.variants) in page and family.tags


def test_searching_covers_built_in_and_own_questions():
    assert listed(SAMPLE, "--tag", "Ideas") == [["concept"], ["stacked_linear_layers", "vanishing_gradient"]]
    assert listed(SAMPLE, "--tag", "ideas,training") == [["concept"], ["vanishing_gradient"]]
    assert listed(SAMPLE, "--family", "neuron") == [["neuron"], ["lecture_neuron"]]
    assert listed(SAMPLE, "--level", "hard") == [list(family_names()), ["vanishing_gradient"]]
    assert listed(SAMPLE, "--search", "VELOCITY keeps") == [[], ["momentum_update"]]
    assert run("list", "--search", "zebra") == "Nothing matches.\n"
    assert "Did you mean 'training'?" in refusal("list", SAMPLE, "--tag", "trainng")


def test_the_bank_is_found_in_the_current_folder_or_through_an_exam_file(tmp_path, monkeypatch):
    own(tmp_path, parametrised(WIDE, "a * b"))
    exam = saved(tmp_path, 'bank = "questions.toml"\n[[section]]\nquestion = "q"', "exam.toml")
    assert listed(exam)[1] == ["q"]
    assert "no questions to check" in refusal("check")
    monkeypatch.chdir(tmp_path)
    assert listed()[1] == ["q"] and "1 checked" in run("check", "-n", 10)


def audit(folder, keys):
    (found,) = json.loads(run("check", own(folder, keys).file, "--json", "-n", 200))["questions"]
    return found


def test_the_sample_passes():
    assert run("check", SAMPLE, "--strict").endswith("9 checked: 0 errors, 0 warnings.\n")


def test_repeats_are_counted(tmp_path):
    found = audit(tmp_path, parametrised("a = [2, 3], b = [2, 3]", "a * b"))
    assert (found["draws"], found["problems"], found["answers"]) == (200, 4, 3)
    assert "only 4 different problems" in found["warnings"][0] and "the same answer" in found["warnings"][1]


def test_collisions_are_counted(tmp_path):
    found = audit(tmp_path, parametrised(f"{WIDE}, c = [2, 3]", "a + c*c", mistakes=["a + 2*c", "-b", "0 - b"]))
    shares = {(each["mistake"], each["other"]): each["share"] for each in found["collisions"]}
    assert shares == {("m2", "m3"): 1, ("m1", None): pytest.approx(0.5, abs=0.1)}
    assert len(found["warnings"]) == 2


def test_options_that_give_the_key_away_are_reported(tmp_path):
    keys = parametrised(WIDE, "a + b", keys='answer = "choice"', mistakes=["s1 + a", "s1 + 30", "s1 * 9"])
    found = audit(tmp_path, keys)
    assert found["guess"] == {"rule": "take the option with the least value", "score": 1, "chance": 0.25}
    assert "give the key away" in found["warnings"][0]
    assert "0 errors, 1 warning" in refusal("check", tmp_path, "--strict", "-n", 30)


@pytest.mark.parametrize(
    ("mistakes", "rule"),
    [
        (["s1 + a", "s1 - a/3", "s1 - b - 9"], "second greatest value"),
        (["s1 + a*b + 9", "s1 - a*b - 9", "s1 + (a - b)*9"], "least distance from the mean"),
    ],
)
def test_the_best_rule_scores_what_an_independent_guesser_does(tmp_path, mistakes, rule):
    questions = draws(own(tmp_path, parametrised(WIDE, "a * b + 30", mistakes=mistakes)), 100, answer="choice")
    name, score = best_rule(questions)
    assert name.endswith(rule) and score == pytest.approx(max(scores(questions).values()))


def test_a_fixed_choice_is_read_for_tells(tmp_path):
    right = "It keeps the gradient from vanishing in the early layers"
    found = audit(tmp_path, f'text = "Why?"\nright = "{right}"\nwrong = ["Speed", "Habit", "Both A and B"]')
    assert "much the longest" in found["warnings"][0] and "by letter" in found["warnings"][1]


@pytest.mark.parametrize(
    ("right", "wrong", "same"),
    [
        ("0.5", "$0.5$", 1),
        ("0.5", "1/2", 1),
        ("$w+b$", "w + b", 1),
        ("0.5", "-0.5", 0),
        ("1", "1,000", 0),
        ("$w$", "$W$", 0),
    ],
)
def test_options_that_differ_only_in_spelling_are_warned_of(tmp_path, right, wrong, same):
    found = audit(tmp_path, f'text = "Which?"\nright = "{right}"\nwrong = ["{wrong}", "7"]')
    assert sum("are the same" in each for each in found["warnings"]) == same


def test_a_question_that_cannot_be_drawn_fails_the_check(tmp_path):
    own(tmp_path, parametrised(WIDE, "a", keys='conditions = "a > 10"'))
    assert "1 error" in refusal("check", tmp_path)
