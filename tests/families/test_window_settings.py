"""The settings of `convolution` and `parameters`."""

from typing import get_args

import pytest
from exam_files import exam_file
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_promises
from support import drawn, refusal, run, spec_with

from qbank.core.errors import QbankError
from qbank.exams.record import read_record
from qbank.exams.sheet import draw_question
from qbank.exams.streams import stream
from qbank.families import family_named
from qbank.questions.family import Exhausted, Unsuited
from qbank.questions.question import DIFFICULTIES

NAMES = ("size", "kernel_size", "stride", "padding", "dilation", "channels", "filters", "batch", "layer", "pool")
NAMES += ("normalisation", "vocabulary", "dimension", "length")
VARIANTS = [(name, variant) for name in ("convolution", "parameters") for variant in family_named(name).variants]


def values(setting):
    if not setting.within:
        return st.sampled_from(get_args(setting.type))
    low, high = setting.within
    number = st.integers(low, min(high, low + 6)) | st.integers(low, min(high, 99))
    return st.lists(number, min_size=1, max_size=2) if setting.default == () else number


@pytest.mark.parametrize(("name", "variant"), VARIANTS)
@settings(max_examples=25)
@given(data=st.data(), level=st.sampled_from(DIFFICULTIES), answer=st.sampled_from(["number", "choice"]))
def test_any_settings_give_a_sound_question_or_a_refusal(name, variant, data, level, answer):
    family = family_named(name)
    own = [each for each in family.settings_for(spec_with(variant=variant)) if each.name in NAMES]
    chosen = data.draw(st.fixed_dictionaries({}, optional={each.name: values(each) for each in own}))
    spec = spec_with(variant=variant, difficulty=level, answer=answer, **chosen)
    try:
        question = draw_question(family, spec, set(), 0)
    except (Unsuited, Exhausted) as error:
        assert any(word in str(error) for word in ("Change", "Make", "Lower"))
    else:
        check_promises(question, spec)


@pytest.mark.parametrize("answer", ["number", "choice"])
@pytest.mark.parametrize("level", DIFFICULTIES)
@pytest.mark.parametrize("variant", ["size", "values", "conv_count", "conv_shapes"])
def test_stride_1_and_no_padding_work_at_every_level(variant, level, answer):
    name = "parameters" if variant.startswith("conv") else "convolution"
    for question in drawn(name, 3, variant=variant, difficulty=level, answer=answer, stride=1, padding=0):
        layer = question.data.get("layers", [question.data])[0]
        assert (layer["stride"], layer.get("padding", 0)) == (1, 0)


@pytest.mark.parametrize(("name", "variant"), VARIANTS)
def test_one_plan_has_300_versions_at_the_narrowest_level(name, variant):
    family, taken = family_named(name), set()
    spec = spec_with(variant=variant, difficulty="easy", answer="number")
    plan = family.plan(spec, stream(3))
    for version in range(300):
        taken.add(family.question(plan, spec, stream(version), taken).fingerprint)
    assert len(taken) == 300


def test_versions_of_a_size_question_share_a_window_and_are_not_square():
    family, spec = family_named("convolution"), spec_with(variant="size", difficulty="hard")
    plan = family.plan(spec, stream(0))
    problems = [dict(family.question(plan, spec, stream(version), ()).data) for version in range(20)]
    assert all(len(set(each.pop("size"))) == 2 for each in problems)
    assert all(each == problems[0] for each in problems)


@pytest.mark.parametrize(
    ("name", "chosen", "message"),
    [
        ("convolution", {"variant": "size", "kernel_size": 3, "stride": 1, "padding": 1}, "could be copied"),
        ("convolution", {"variant": "size", "kernel_size": 9, "size": 3, "padding": 0}, "larger than the input"),
        ("convolution", {"variant": "values", "size": 40}, "from 1 to 10"),
        ("convolution", {"variant": "values", "padding": 2}, "nothing but padding"),
        ("convolution", {"variant": "pooling", "kernel_size": 1}, "pools nothing"),
        ("parameters", {"variant": "conv_shapes", "size": 3}, "shrinks to a point"),
        ("parameters", {"layer": 4}, "ends at layer 3"),
    ],
)
def test_settings_that_make_no_question_are_refused(name, chosen, message):
    with pytest.raises(QbankError, match=message):
        drawn(name, 1, **chosen)


def test_settings_are_taken_from_the_command_line():
    pairs = ["size=40,30", "kernel_size=4", "stride=3", "padding=0", "dilation=2"]
    options = [word for pair in pairs for word in ("--set", pair)]
    text = " ".join(run("drill", "convolution", "--variant", "size", *options, input="q\n").split())
    assert "size 4 × 4 over an input of size 40 × 30. The stride is 3, and there is no padding." in text
    assert "The dilation is 2" in text
    assert "applies to no question" in refusal("drill", "convolution", "--variant", "pooling", "--set", "padding=1")
    assert "stride must be from 1 to 4" in refusal("drill", "convolution", "--set", "stride=0")


def test_settings_are_taken_from_a_section(tmp_path):
    exam = exam_file(
        tmp_path,
        'family = "parameters"\nvariant = "conv_shapes"\nfilters = [8, 16]\nchannels = 1\nsize = 48\npool = "average"',
        'family = "parameters"\nbatch = 32\nlayer = 1',
        'family = "convolution"\nvariant = "pooling"\nkernel_size = 3\npool = "average"',
    )
    run("exam", exam, "-o", tmp_path / "out")
    (record,) = (tmp_path / "out").rglob("record.json")
    stack, dense, pooling = (each.data for each in read_record(record).papers[0].questions)
    assert stack["inputs"] == [48, 48, 1]
    assert [each.get("filters") or each["pool"] for each in stack["layers"]] == [8, "average", 16]
    assert (dense["batch"], dense["layer"]) == (32, 1)
    assert (pooling["pool"], pooling["kernel_size"], len(pooling["x"])) == ("average", [3], 6)


def test_the_later_kinds_come_only_when_asked_for():
    usual = drawn("parameters", 20) + drawn("parameters", 10, neurons=(5, 3))
    assert not any({"normalisation", "vocabulary"} & set(each.data) for each in usual)
    assert not any("layers" in each.data for each in drawn("convolution", 20, stride=2))
    assert all(each.data["normalisation"] == "layer" for each in drawn("parameters", 3, normalisation="layer"))
    assert all(each.data["vocabulary"] == 500 for each in drawn("parameters", 3, vocabulary=500))
