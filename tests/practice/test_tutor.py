"""Levels, the return of mistakes, and the history on disk."""

import pytest
from drilling import ATTEMPTS, BANK, attempt
from hypothesis import given
from msgspec.json import encode
from support import spec_with

from qbank.families import FORWARD_PASS
from qbank.practice.history import History
from qbank.practice.progress import Progress
from qbank.practice.topics import chosen_topics
from qbank.practice.tutor import Tutor

FORMAT_1 = (
    b'{"format":1,"time":"2026-03-02T09:15:00Z","topic":"neuron","level":"easy","question":"b0578470e52e8e90",'
    b'"outcome":"helped","made":{"bias_per_input":"bias added per input"},"tested":[]}\n'
)


def tutor_of(folder, *families, bank=(), **constraints):
    return Tutor(chosen_topics(families, spec_with(**constraints), bank), History(folder), 1)


def played(tutor, outcomes, made=()):
    turns = []
    for outcome in outcomes:
        turns.append(tutor.next())
        tutor.record(turns[-1], outcome, made)
    return turns


def test_the_level_follows_success_and_lasts_between_drills(tmp_path):
    outcomes = ["right", "helped", "right", "skipped", "right", "right", "right", "right", "wrong", "wrong"]
    turns = played(tutor_of(tmp_path, "neuron"), outcomes)
    assert [turn.question.difficulty for turn in turns] == ["easy"] * 5 + ["medium"] * 2 + ["hard"] * 3
    assert tutor_of(tmp_path, "neuron").next().question.difficulty == "medium"
    assert tutor_of(tmp_path, "layer").next().question.difficulty == "easy"


def test_a_chosen_level_stays(tmp_path):
    turns = played(tutor_of(tmp_path, "neuron", difficulty="easy"), ["right"] * 6)
    assert {turn.question.difficulty for turn in turns} == {"easy"}


def test_topics_take_turns_and_the_next_drill_starts_with_the_least_practised(tmp_path):
    turns = played(tutor_of(tmp_path), ["right"] * 6)
    assert [turn.topic.name for turn in turns] == [FORWARD_PASS[0]] * 3 + [FORWARD_PASS[1]] * 3
    assert tutor_of(tmp_path).next().topic.name == FORWARD_PASS[2]


def test_a_mistake_returns_at_longer_gaps_where_it_shows_until_it_stops(tmp_path):
    tutor = tutor_of(tmp_path, "neuron")
    played(tutor, ["wrong"], ["bias_per_input"])
    turns = played(tutor, ["right"] * 16)
    assert [number for number, turn in enumerate(turns) if turn.revisits] == [0, 3, 9]
    for question in (turn.question for turn in turns if turn.revisits):
        (slip,) = (each for each in question.slips if each.mistake == "bias_per_input")
        assert slip.values["z[1]"] != question.answer["z[1]"]
    assert Progress.of(History(tmp_path).read()).mistakes["bias_per_input"].cleared
    played(tutor, ["wrong"], ["bias_per_input"])
    assert tutor.next().revisits == "bias_per_input"


def test_a_mistake_that_cannot_show_does_not_hold_up_the_drill(tmp_path):
    History(tmp_path).add(attempt("wrong", made=["from_a_family_since_removed", "double_negative"]))
    turns = played(tutor_of(tmp_path, "neuron", input_range=(2, 5), activation=("relu",)), ["right"] * 4)
    assert not any(turn.revisits for turn in turns)


def test_questions_repeat_only_when_all_have_been_seen(tmp_path):
    turns = played(tutor_of(tmp_path, "concept", difficulty="easy"), ["right"] * 60)
    seen = [turn.question.fingerprint for turn in turns]
    assert len(set(seen[: len(set(seen))])) == len(set(seen)) > 5


def test_own_mistakes_of_one_name_are_kept_apart(tmp_path):
    (tmp_path / "own.toml").write_text(BANK, encoding="utf-8")
    tutor = tutor_of(tmp_path, bank=tmp_path / "own.toml", difficulty="easy")
    for _ in range(2):
        turn = tutor.next()
        tutor.record(turn, "wrong", list(turn.question.mistakes)[:1])
    assert {name: habit.label for name, habit in tutor.progress.mistakes.items()} == {
        "xor/wrong_1": "trusts one line",
        "depth/wrong_1": "expects a bend",
    }


@given(ATTEMPTS)
def test_progress_accounts_for_every_attempt(attempts):
    progress = Progress.of(attempts)
    assert sum(each.answered + each.skipped for each in progress.topics.values()) == len(attempts)
    for name, habit in progress.mistakes.items():
        assert habit.made == sum(name in each.made for each in attempts)
    assert set(attempts[-1].made) <= set(progress.due())


@pytest.mark.parametrize(
    "saved",
    [
        FORMAT_1,
        b"\xef\xbb\xbf" + FORMAT_1.replace(b"\n", b"\r\n\r\n"),
        FORMAT_1.strip(),
        FORMAT_1.replace(b"[]}", b'[],"seconds":4}'),
        FORMAT_1 + b'{"format":2,"anything":"else"}\n',
        FORMAT_1 + FORMAT_1[:40],
    ],
    ids=["as written", "through Notepad", "no last line end", "a new key", "a later format", "still being written"],
)
def test_format_1_opens_and_is_left_alone(saved, tmp_path):
    (tmp_path / "a.jsonl").write_bytes(saved)
    (read,) = History(tmp_path).read()
    assert (read.topic, read.outcome, list(read.made)) == ("neuron", "helped", ["bias_per_input"])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [saved]


@pytest.mark.parametrize(
    "damage",
    [b"\x00\xff\xfe junk", b"[1, 2]\n", FORMAT_1[:40] + b"\n", FORMAT_1.replace(b"easy", b"eazy"), b"[" * 9999],
)
def test_a_damaged_history_is_set_aside_and_the_rest_is_kept(damage, tmp_path, capsys):
    for _ in range(2):
        (tmp_path / "a.jsonl").write_bytes(FORMAT_1 + damage)
        assert len(History(tmp_path).read()) == 1
        assert "set aside" in capsys.readouterr().err
    assert [file.read_bytes() for file in tmp_path.glob("*.damaged")] == [FORMAT_1 + damage] * 2
    assert len(History(tmp_path).read()) == 1
    assert not capsys.readouterr().err


def test_attempts_of_several_drills_are_merged_in_time(tmp_path):
    first, second, third = attempt("right"), attempt("wrong"), attempt("helped")
    (tmp_path / "a.jsonl").write_bytes(encode(first) + b"\n" + encode(third))
    (tmp_path / "b.jsonl").write_bytes(FORMAT_1.replace(b"2026", b"2001") + encode(second))
    times = [each.time for each in History(tmp_path).read()]
    assert len(times) == 4 and times == sorted(times)


def test_a_folder_that_cannot_be_written_is_reported_once(tmp_path, capsys):
    (tmp_path / "file").touch()
    turns = played(tutor_of(tmp_path / "file" / "history", "neuron"), ["right"] * 3)
    assert turns[-1].question.difficulty == "medium"
    assert capsys.readouterr().err.count("cannot be saved") == 1
