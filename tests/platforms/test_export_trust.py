"""What an exported quiz gives a student who knows nothing, marked as Moodle and Canvas would."""

import re
from collections import Counter
from itertools import cycle
from operator import mul

import pytest
from platform_files import canvas_accepts, moodle_match, read_canvas, read_moodle
from strategies import CONSTANTS, printed
from support import drawn

from qbank.api.export import export
from qbank.exams.record import read_record
from qbank.families import family_named, family_names
from qbank.questions.question import DIFFICULTIES

CALCULATIONS = [name for name in family_names() if "number" in family_named(name).answers]
VERSIONS = 120


def exported(platform, folder, keys, versions=VERSIONS):
    """Each pool's items, with their questions."""
    exam, file = folder / "exam.toml", folder / {"moodle": "quiz.xml", "canvas": "quiz.zip"}[platform]
    exam.write_text(f'seed = 3\n[[section]]\nanswer = "number"\npoints = 10\n{keys}', encoding="utf-8")
    export(platform, exam, versions=versions, output=file)
    questions = {paper.version: paper.questions[0] for paper in read_record(folder / f"{file.name}.record.json").papers}
    pools = read_moodle(file) if platform == "moodle" else read_canvas(file).groups
    return [[(item, questions[item.version]) for item in items] for items in pools.values()]


def key_of(box):
    return next(answer.text for answer in box.answers if answer.right)


def is_right(platform, box, text):
    if not box.numerical:
        return text == key_of(box)
    return moodle_match(box, text).right if platform == "moodle" else canvas_accepts(box, text)


def earned(platform, item, typed):
    """The share of an item's marks."""
    won = sum(box.weight for box, text in zip(item.boxes, typed, strict=False) if is_right(platform, box, text))
    return won / sum(box.weight for box in item.boxes)


def copied(item, question, name):
    """A printed list, written into the boxes in turn, or from the entry that the item names."""
    entry = re.search(r"entry (\d+)", item.name)
    values = printed(question).get(name, [0])
    return cycle(
        map(str, values[(int(entry[1]) - question.parts[0].counted_from) % len(values) :] if entry else values)
    )


def best_fixed_way(platform, pool):
    """One number everywhere, a copied list, or each box's commonest key in the other half of the versions."""
    scores = Counter()
    for pairs, others in ((pool[::2], pool[1::2]), (pool[1::2], pool[::2])):
        keys = zip(*([key_of(box) for box in item.boxes] for item, _ in others), strict=False)
        learnt = [Counter(each).most_common(1)[0][0] for each in keys]
        for item, question in pairs:
            ways = {str(value): cycle([str(value)]) for value in CONSTANTS} | {"learnt": learnt}
            ways |= {name: copied(item, question, name) for name in printed(question)}
            scores.update({name: earned(platform, item, typed) / len(pool) for name, typed in ways.items()})
    return scores


def knowing_nothing(platform, folder, keys):
    pools, scores = exported(platform, folder, keys), Counter()
    for pool in pools:
        share = 1 if platform == "moodle" else float(pool[0][0].points / 10)
        scores.update({name: share * score for name, score in best_fixed_way(platform, pool).items()})
    return scores.most_common(1)[0]


def markable(family, level):
    """Its variants that have one right answer."""
    return [
        variant
        for variant in family_named(family).variants or [""]
        for (question,) in [drawn(family, 1, answer="number", difficulty=level, variant=[variant] * bool(variant))]
        if not any(part.conditions for part in question.parts)
    ]


# Both platforms take their boxes from one rule, and the easy level has the roundest numbers.
@pytest.mark.parametrize(("platform", "level"), [*(("moodle", level) for level in DIFFICULTIES), ("canvas", "easy")])
@pytest.mark.parametrize("family", CALCULATIONS)
def test_no_fixed_way_earns_over_15_per_cent(family, level, platform, tmp_path):
    scores = {}
    for variant in markable(family, level):
        (folder := tmp_path / f"of-{variant}").mkdir()
        keys = f'family = "{family}"\ndifficulty = "{level}"\n' + f'variant = "{variant}"\n' * bool(variant)
        scores[variant] = knowing_nothing(platform, folder, keys)
    assert {variant: (way, score) for variant, (way, score) in scores.items() if score > 0.15} == {}


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
@pytest.mark.parametrize("activation", ["relu", "leaky_relu", "step", "bipolar_step"])
@pytest.mark.parametrize("family", ["activation", "neuron", "layer"])
def test_nor_where_the_outputs_are_classes_zeros_or_copies(family, activation, platform, tmp_path):
    keys = f'family = "{family}"\ndifficulty = "easy"\nactivation = "{activation}"'
    way, score = knowing_nothing(platform, tmp_path, keys)
    assert score <= 0.15, way


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_nothing_shows_which_outputs_are_0_and_a_skipped_relu_is_wrong(platform, tmp_path):
    *_, pool = exported(platform, tmp_path, 'family = "activation"\ndifficulty = "medium"\nactivation = "relu"', 20)
    assert len({(item.stem.text.split("\n")[-1], *(box.weight for box in item.boxes)) for item, _ in pool}) == 1
    for item, question in pool:
        times = [1] * 8 if "Type the sum" in item.stem.text else [2**power for power in range(8)]
        *_, outputs = question.answer.values()
        inputs = question.problem.x
        assert [is_right(platform, item.boxes[-1], str(sum(map(mul, times, each)))) for each in (outputs, inputs)] == [
            True,
            False,
        ]


def test_a_layers_outputs_keep_a_box_each_beside_its_sums(tmp_path):
    (pool,) = exported("moodle", tmp_path, 'family = "layer"\ndifficulty = "easy"\nactivation = "relu"', 40)
    for item, question in pool:
        assert [key_of(box) for box in item.boxes] == [
            str(value) for each in question.answer.values() for value in each
        ]
        assert [box.weight for box in item.boxes] == [9, 9, 1, 1]
