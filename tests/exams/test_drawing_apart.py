"""Papers drawn by this process and another at once."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from threading import Event, current_thread, main_thread

import own_parts
import pytest
from exam_files import exam_file
from msgspec import json
from support import drawn

from qbank.content.figures import Line
from qbank.core.workers import Workers
from qbank.exams.dealing import Dealer, draw_in_turn
from qbank.exams.drawing_apart import draw_alongside
from qbank.exams.exam_file import read_exam
from qbank.families import family_names
from qbank.questions.family import Exhausted

SECTION = 'family = "neuron"\ncount = 15\nanswer = "number"'
JOBS = [(str(version), {}) for version in range(1, 10)]


def with_a_slow_helper(exam, failing=()):
    """The papers, and whether this thread drew each. The helper does nothing until this thread has begun."""
    begun, here = Event(), {}

    class Watched(Dealer):
        def draw(self, version, kept):
            here[version] = current_thread() is main_thread()
            if here[version]:
                begun.set()
            assert begun.wait(60)
            if version in failing:
                raise Exhausted(f"version {version}")
            return super().draw(version, kept)

    with ThreadPoolExecutor(1) as helper:
        return list(draw_alongside(Workers(helper, 1, False), Watched(exam, 7), JOBS)), here


def test_both_draw_and_the_papers_come_in_order(tmp_path):
    exam = read_exam(exam_file(tmp_path, SECTION))
    papers, here = with_a_slow_helper(exam)
    assert papers == list(draw_in_turn(Dealer(exam, 7), JOBS))
    assert set(here.values()) == {True, False}


@pytest.mark.parametrize(("failing", "told"), [(("2", "5"), "version 2"), (("5", "9"), "version 5")])
def test_the_first_paper_that_fails_is_told_whoever_drew_it(tmp_path, failing, told):
    with pytest.raises(Exhausted, match=told):
        with_a_slow_helper(read_exam(exam_file(tmp_path, SECTION)), failing)


@pytest.mark.parametrize("family", family_names())
def test_a_question_from_another_process_is_stored_in_the_same_bytes(family):
    for question in drawn(family, 6):
        assert json.encode(pickle.loads(pickle.dumps(question))) == json.encode(question)


def test_so_is_one_in_parts(tmp_path):
    questions = Dealer(read_exam(own_parts.exam_file(tmp_path)), 7).draw("1", {})
    assert any(question.tasks for question in questions)
    assert json.encode(pickle.loads(pickle.dumps(questions))) == json.encode(questions)


def test_a_figure_is_stored_without_its_defaults():
    """Answer sheets and online quizzes carry digests of these bytes."""
    line = pickle.loads(pickle.dumps(Line(((0.0, 0.0), (1.0, 2.0)))))
    assert json.encode(line) == b'{"type":"line","points":[[0.0,0.0],[1.0,2.0]]}'
