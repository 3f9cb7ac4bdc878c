"""Reading question files and their images, and refusing bad ones."""

import json
import re
import tomllib
from io import BytesIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from own_questions import SAMPLE, draws, own, parametrised, saved
from PIL import Image

from qbank.bank import load_bank
from qbank.core.errors import QbankError

WRITTEN = 'text = "Why?"\nright = "Because."\n'
ONE_STEP = parametrised("a = [2, 3]", "a * 2")


def names(questions):
    return [each.name for each in questions]


def test_selecting_by_name_tag_and_level():
    bank = load_bank([SAMPLE])
    assert names(bank.select(["Momentum update", "lecture-neuron"])) == ["momentum_update", "lecture_neuron"]
    assert names(bank.select(tags=["Ideas", "training"])) == ["vanishing_gradient"]
    assert names(bank.select(tags=["training"], difficulty="medium")) == ["momentum_update"]
    for arguments, cause in (
        ((["momentum"],), "Did you mean 'momentum_update'"),
        (([], ["idea"]), "Did you mean 'ideas'"),
        (([], ["ideas"], "easy"), "is tagged ideas and easy"),
    ):
        with pytest.raises(QbankError, match=cause):
            bank.select(*arguments)


def test_a_folder_gives_its_question_files_once_each(tmp_path):
    (folder := tmp_path / "semaine 2 é").mkdir()
    saved(folder, f'tags = "week 2"\n[[question]]\nname = "b"\n{WRITTEN}', "More.TOML")
    saved(tmp_path, '[[section]]\nfamily = "neuron"', "exam.toml")
    saved(tmp_path, 'z = "net"', "qbank-conventions.toml")
    first = saved(tmp_path, f'[[question]]\nname = "a"\n{WRITTEN}', "a.toml")
    assert [(each.name, each.tags) for each in load_bank([tmp_path, first]).select()] == [("a", ()), ("b", ("week_2",))]
    saved(folder, f'[[question]]\nname = "A"\n{WRITTEN}')
    with pytest.raises(QbankError, match=r"two questions are named 'a', here and in .*a\.toml"):
        load_bank([tmp_path])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "q.toml").write_text(SAMPLE.read_text("utf-8"), encoding=encoding, newline="\r\n")
    assert [q.revision for q in load_bank([tmp_path]).select()] == [q.revision for q in load_bank([SAMPLE]).select()]


def test_an_edit_changes_the_revision_but_a_tag_does_not(tmp_path):
    first, tagged, edited = (own(tmp_path, WRITTEN + more).revision for more in ("", 'tags = "x"', 'cue = "x"'))
    assert first == tagged != edited


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (WRITTEN + 'dificulty = "easy"', "question 1 (q): unknown key 'dificulty'. Did you mean 'difficulty'?"),
        (WRITTEN + 'wrong = [{text = "No.", advise = "x"}]', "wrong 1: unknown key 'advise'"),
        (WRITTEN + 'wrong = ["Because."]', "same as another"),
        (WRITTEN + 'wrong = ["a", "b", "c", "d", "e", "f"]', "from 0 to 5"),
        (WRITTEN + 'answer = "number"', "cannot take a number answer"),
        (WRITTEN + "places = 2", "does not take 'places'"),
        (WRITTEN + "points = -1", "points must be"),
        ('text = "Why?"', "give the right answer"),
        (r'text = "$\sigma$"', "single quotes"),
        ("text = 'See $\\input{x}$'", r"text: in the maths '\input{x}'"),
        ('problem = {x = [1, 2], layers = [{W = [[1]], b = [0], activation = "relu"}]}', "problem: row 1 of W"),
        ('problem = "problem.json"', "problem"),
        (parametrised("a = {from = 3, to = 2}", "a"), "variables, a: the range runs from 3 to 2"),
        (parametrised("a = {from = 0, to = 1}", "a"), "apart from 0 and 1"),
        (parametrised("a = {from = 0, to = 1e999999999}", "a"), "out of range"),
        (parametrised("a = {from = 0, to = 999999999, step = 1e-9}", "a"), "over 1,000 values"),
        (parametrised("a = {from = 0, to = 9, decimals = 999999}", "a"), "decimals must be"),
        (parametrised("a = [nan]", "a"), "not a number"),
        (parametrised("a = []", "a"), "from 1 to 1,000"),
        (parametrised('a = "b", b = "a"', "a"), "nothing above is named 'b'"),
        (parametrised("exp = 2", "1"), "cannot be a name"),
        (parametrised("s1 = 2", "1"), "already named 's1'"),
        (parametrised("a = 2", "s2", "a"), "step 1: in 's2': unknown name"),
        (parametrised("a = 2", "a", "a", keys='find = "s1"'), "the last step, s2, is not asked for"),
        (parametrised("a = 2", "a", keys='text = "It is <<s1>>."'), "unknown variable 's1'"),
        (parametrised("a = 2", "a", keys='text = "It is <<2*a>>."'), "only a variable's name"),
        (parametrised("a = 2", "a", keys="symbols = {a = '\\def'}"), r"\def is not allowed"),
        (parametrised("a = 2", "a", keys='conditions = "a"'), "compares two values"),
        (parametrised("a = 2", "a", keys='answer = "choice"', mistakes=["-a"]), "needs 3 mistakes"),
        (parametrised("a = 2", *["a"] * 21), "from 1 to 20"),
        (ONE_STEP + '[[question.mistake]]\nname = "m"\nstep = "s9"\nformula = "a"', "mistake 1: unknown step 's9'"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_question_is_refused_with_its_place_and_cause(tmp_path, keys, cause):
    with pytest.raises(QbankError, match=re.escape(cause)) as refusal:
        own(tmp_path, keys)
    assert "questions.toml" in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("# nothing yet", "[[question]]"),
        ("format = 2\nnew_key = 1", "newer qbank"),
        ("[[questions]]", "Did you mean 'question'?"),
        (f'[[question]]\nname = "Neuron"\n{WRITTEN}', "the name of a family"),
        (f'[[question]]\nname = "../x"\n{WRITTEN}', "cannot be a name"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused(tmp_path, text, cause):
    with pytest.raises(QbankError, match=re.escape(cause)):
        load_bank([saved(tmp_path, text)])


def places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from places_in(value)


ODD = [None, True, -1, 0, 10**30, "1e-9", "nan", "", " ", "$", "\\", "<<w>>", "w", "v_new", "\ud800", "é", [], {}, [[]]]


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_file_gives_questions_or_a_refusal(tmp_path_factory, data):
    question = data.draw(st.sampled_from(tomllib.loads(SAMPLE.read_text("utf-8"))["question"]))
    table, key = data.draw(st.sampled_from(list(places_in(question))))
    other_keys = st.sampled_from(["image", "places", "options", "wrong", "step", "whole", "range", "decimals", "find"])
    key = data.draw(st.just(key) | other_keys) if isinstance(table, dict) else key
    table[key] = data.draw(st.sampled_from([*ODD, *([each] for each in ODD), {"text": 1}, {"from": 1}]))
    file = saved(tmp_path_factory.getbasetemp(), json.dumps({"question": [question]}), "damaged.json")
    try:
        (family,) = load_bank([file]).select()
        assert draws(family, 1)[0].source == family.name
    except QbankError as refusal:
        assert len(str(refusal)) < 600


def image_of(folder, name):
    (block,) = own(folder, WRITTEN + f"image = '{name}'").image
    return block, Image.open(BytesIO(block.data))


def test_an_image_is_kept_upright_small_and_without_its_metadata(tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "the answer is B"})
    (tmp_path / "figures").mkdir()
    Image.new("CMYK", (3200, 800)).save(tmp_path / "figures" / "photo.png", "JPEG", exif=exif)
    block, image = image_of(tmp_path, r"figures\photo.png")
    assert (block.format, image.size, image.mode, block.width) == ("jpg", (400, 1600), "RGB", 37.5)
    assert b"the answer" not in block.data


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32896, 128), ("1", 0, 0)])
def test_an_image_keeps_its_shade_on_white(tmp_path, mode, colour, grey):
    Image.new(mode, (8, 8), colour).save(tmp_path / "a.png")
    assert image_of(tmp_path, "a.png")[1].getpixel((4, 4)) == (grey,) * 3


def test_only_a_real_image_beside_the_file_is_read(tmp_path):
    (folder := tmp_path / "bank").mkdir()
    Image.new("RGB", (8, 8)).save(tmp_path / "outside.png")
    Image.new("RGB", (8, 8)).save(folder / "gif.png", "GIF")
    Image.new("1", (6000, 6000)).save(folder / "huge.png")
    Image.effect_noise((64, 64), 40).save(folder / "cut.png")
    (folder / "cut.png").write_bytes((folder / "cut.png").read_bytes()[:500])
    (folder / "heavy.png").write_bytes(bytes(5_000_001))
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop.png").symlink_to(folder / "loop.png")
    for name, cause in {
        "../outside.png": "question file's folder",
        r"..\outside.png": "question file's folder",
        tmp_path / "outside.png": "question file's folder",
        "C:outside.png": "question file's folder",
        "link.png": "through a link",
        "up/outside.png": "through a link",
        "loop.png": "link|no file",
        "missing.png": "no file",
        "questions.toml": "not a PNG or JPEG",
        "gif.png": "not a PNG or JPEG",
        "cut.png": "damaged",
        "huge.png": "million pixels",
        "heavy.png": "5 MB",
    }.items():
        with pytest.raises(QbankError, match=cause):
            image_of(folder, name)
