"""A student's progress as tables."""

from typing import Any

from qbank.content.blocks import Block, Heading, Paragraph, Table
from qbank.content.text import counted, literal
from qbank.practice.progress import GAPS, Habit, Progress


def progress_blocks(progress: Progress) -> list[Block]:
    if not progress.attempts:
        return [Paragraph("There is no practice to show yet. Start with `qbank drill`.")]
    topics = tuple(
        (literal(name), each.level, *map(str, (each.answered, each.right, each.helped, each.wrong, each.skipped)))
        for name, each in progress.topics.items()
    )
    blocks: list[Block] = [Table(("Family", "Level", "Answered", "Right", "With help", "Wrong", "Skipped"), topics)]
    mistakes = tuple(
        (habit.label, literal(habit.topic), str(habit.made), _state(habit)) for _, habit in _by_need(progress)
    )
    if not mistakes:
        return [*blocks, Heading("No known mistake so far.")]
    return [*blocks, Heading(""), Table(("Mistake", "Last made in", "Times", "State"), mistakes)]


def progress_data(progress: Progress) -> dict[str, Any]:
    counts = ("level", "answered", "right", "helped", "wrong", "skipped")
    facts = ("label", "topic", "made", "avoided", "cleared")
    return {
        "families": [
            {"name": name, **{key: getattr(standing, key) for key in counts}}
            for name, standing in progress.topics.items()
        ],
        "mistakes": [
            {"name": name, **{key: getattr(habit, key) for key in facts}} for name, habit in _by_need(progress)
        ],
    }


def _by_need(progress: Progress) -> list[tuple[str, Habit]]:
    return sorted(progress.mistakes.items(), key=lambda item: (item[1].cleared, -item[1].made))


def _state(habit: Habit) -> str:
    return "cleared" if habit.cleared else f"{counted(len(GAPS) - habit.avoided, 'test')} to go"
