"""The questions of a practice page, drawn ahead and shared evenly among its topics and levels."""

from collections import deque
from collections.abc import Sequence

from qbank.core.errors import QbankError
from qbank.practice.topics import Topic
from qbank.questions.family import Exhausted, Unsuited
from qbank.questions.question import DIFFICULTIES, Question


def draw_stock(topics: Sequence[Topic], count: int, seed: int, named: bool) -> dict[str, list[Question]]:
    """`count` different questions by topic, or all that there are. A topic that was `named` must have some."""
    stock: dict[str, list[Question]] = {topic.name: [] for topic in topics}
    failures: dict[str, QbankError] = {}
    taken: set[str] = set()
    turns = deque((topic, level, 0) for level in DIFFICULTIES for topic in topics if level in topic.families)
    drawn = 0
    while turns and drawn < count:
        topic, level, index = turns.popleft()
        try:
            stock[topic.name].append(topic.draw(level, taken, seed, "page", topic.name, level, index))
        except (Exhausted, Unsuited) as failure:
            failures.setdefault(topic.name, failure)  # and the other topics and levels fill in
        else:
            drawn += 1
            turns.append((topic, level, index + 1))
    for name, error in failures.items():
        if not drawn or (named and not stock[name]):
            raise error
    return {name: questions for name, questions in stock.items() if questions}
