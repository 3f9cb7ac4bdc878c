"""A student's progress as tables."""

from typing import Any

from qbank.content.blocks import Block, Heading, Paragraph, Table
from qbank.content.language import _, ngettext
from qbank.content.text import literal
from qbank.practice.progress import GAPS, MistakeProgress, Progress
from qbank.questions.question import level_name, topic_name


def progress_blocks(progress: Progress) -> list[Block]:
    if not progress.attempts:
        return [Paragraph(_("There is no practice to show yet. Start with `%(command)s`.", command="qbank drill"))]
    topics = tuple(
        (
            literal(topic_name(name)),
            level_name(each.level),
            *map(str, (each.answered, each.right, each.helped, each.wrong, each.skipped)),
        )
        for name, each in progress.topics.items()
    )
    blocks: list[Block] = [
        Table((_("Family"), _("Level"), _("Answered"), _("Right"), _("With help"), _("Wrong"), _("Skipped")), topics)
    ]
    mistakes = tuple(
        (habit.label, literal(topic_name(habit.topic)), str(habit.made), _state(habit))
        for _, habit in _by_need(progress)
    )
    if not mistakes:
        return [*blocks, Heading(_("No known mistake so far."))]
    return [*blocks, Heading(""), Table((_("Mistake"), _("Last made in"), _("Times"), _("State")), mistakes)]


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


def _by_need(progress: Progress) -> list[tuple[str, MistakeProgress]]:
    return sorted(progress.mistakes.items(), key=lambda item: (item[1].cleared, -item[1].made))


def _state(habit: MistakeProgress) -> str:
    if habit.cleared:
        return _("cleared")
    return ngettext("%(count)s test to go", "%(count)s tests to go", len(GAPS) - habit.avoided)
