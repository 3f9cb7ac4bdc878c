"""Concept questions by topic: what each topic holds, and the ways to choose it."""

from collections import Counter
from itertools import combinations

import pytest
from blind_rules import chances, word_traits
from exam_files import exam_file, papers_of
from support import refusal, run

import qbank
from qbank.content.language import catalogue
from qbank.families.ideas.concept import TOPICS, concepts
from qbank.questions.family import fingerprint
from qbank.questions.question import DIFFICULTIES
from qbank.render.mathml import mathml

POOLS = ("practice", "exam")
OWN = """[[question]]
name = "own_heads"
tags = ["attention"]
practice = {practice}
text = "Why have several heads?"
right = "Each can attend to something else."
wrong = ["To save memory.", "To hide later tokens.", "To mark positions."]
"""


def prints(pool, *topics):
    return {fingerprint(each.name) for each in concepts(pool, topics)}


def on_sheet(folder, *names, **options):
    return qbank.sheet(*names, format="json", output=folder / "sheet", **options).record.papers[0].questions


@pytest.mark.parametrize("pool", POOLS)
def test_every_topic_has_every_level_with_sound_maths_and_hinglish_cues(pool):
    for topic in TOPICS:
        assert {each.difficulty for each in concepts(pool, [topic])} == set(DIFFICULTIES)
    for each in concepts(pool):
        assert catalogue("hi_Latn").gettext(each.cue) != each.cue
    for each in concepts(pool, TOPICS[1:]):
        for text in (each.prompt, each.key, each.answer, *(wrong.advice for wrong in each.misconception)):
            assert text.count("$") % 2 == 0
            assert all("<math" in mathml(tex) for tex in text.split("$")[1::2] if "<" not in tex)


def test_an_exam_question_is_revised_within_its_topic():
    for topic in TOPICS:
        assert {each.revise for each in concepts("exam", [topic])} <= {e.name for e in concepts("practice", [topic])}


@pytest.mark.parametrize("pool", POOLS)
def test_no_blind_rule_finds_the_keys_of_the_later_topics(pool):
    """Over every set of four options that can be printed. Their order is random, so the letter tells nothing."""
    sets = [
        [each.key, *(wrong.option for wrong in three)]
        for each in concepts(pool, TOPICS[1:])
        for three in combinations(each.misconception, 3)
    ]
    totals = Counter()
    for options in sets:
        totals.update(chances(word_traits(options), 0))
    shares = {rule: round(total / len(sets), 3) for rule, total in totals.items() if "letter" not in rule}
    assert {rule: share for rule, share in shares.items() if share > 0.35} == {}


@pytest.mark.parametrize(
    ("options", "topics"),
    [
        ({"count": 39}, ["forward_pass"]),
        ({"tag": ["Attention"]}, ["attention"]),
        ({"topic": "attention"}, ["attention"]),
        ({"tag": ["loss,metrics"]}, ["loss", "metrics"]),
        ({"tag": ["sequences"], "count": 6}, ["recurrent", "attention"]),
    ],
)
def test_a_sheet_has_the_topics_that_are_asked_for_and_no_other(tmp_path, options, topics):
    assert {each.fingerprint for each in on_sheet(tmp_path, "concept", **options)} == prints("practice", *topics)


def test_a_topic_leaves_the_other_families_alone(tmp_path):
    questions = on_sheet(tmp_path, "neuron", "concept", tag=["loss"])
    assert Counter(each.family for each in questions) == {"neuron": 5, "concept": 3}


@pytest.mark.parametrize(("practice", "own"), [("true", 1), ("false", 0)])
def test_a_topic_also_chooses_own_practice_questions_with_that_tag(tmp_path, practice, own):
    (bank := tmp_path / "own.toml").write_text(OWN.format(practice=practice), "utf-8")
    questions = on_sheet(tmp_path, "concept", tag=["attention"], bank=bank)
    assert sum(each.source == "own_heads" for each in questions) == own
    assert {each.fingerprint for each in questions if each.family == "concept"} == prints("practice", "attention")


@pytest.mark.parametrize("line", ['tags = ["attention"]', 'topic = "attention"'])
def test_a_section_takes_a_topic_with_no_bank(tmp_path, line):
    sections = [f'family = "concept"\n{line}\ndifficulty = "{level}"' for level in DIFFICULTIES]
    for paper in papers_of(exam_file(tmp_path, *sections), tmp_path / "out").values():
        assert {each["fingerprint"] for each in paper} == prints("exam", "attention")


def test_a_drill_keeps_to_its_topic(tmp_path):
    options = "--tag", "metrics", "--difficulty", "easy", "--history", tmp_path
    shown = run("drill", "concept", *options, input="solution\n")
    assert "classifier's precision" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("concept --tag attention -n 4", "only 1 easy concept question on attention. Ask for fewer"),
        ("concept --tag atention", "'attention'"),
        ("concept --set topic=atention", "'attention'"),
        ("neuron --set topic=attention", "ask for one of: concept"),
    ],
)
def test_refusals_say_what_to_do(tmp_path, arguments, message):
    assert message in refusal("sheet", *arguments.split(), "-o", tmp_path / "out")


def test_the_list_shows_the_topics_and_finds_the_family_by_them():
    shown = run("list", "--tag", "competitive")
    assert "concept" in shown and all(topic in shown for topic in TOPICS)
