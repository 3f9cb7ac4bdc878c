"""The questions on which guessing is measured."""

from support import spec_with

from qbank.exams.sheet import draw_question
from qbank.families import family_named
from qbank.questions.question import DIFFICULTIES

QUESTIONS = 900


def choice_questions(name, constraints, levels=DIFFICULTIES, spec=spec_with, count=QUESTIONS):
    """Four-option questions, with the levels in equal parts."""
    specs = [spec(difficulty=level, answer="choice", **constraints) for level in levels]
    return [draw_question(family_named(name), specs[i % len(specs)], set(), 1, name, i) for i in range(count)]
