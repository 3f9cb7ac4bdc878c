"""Drawing papers in other processes. They load this module, and nothing that prints."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from itertools import chain
from uuid import UUID, uuid4

from qbank.core.workers import Workers
from qbank.exams.dealing import Dealer, Job, draw_in_turn
from qbank.questions.question import Question

QUESTIONS_A_TASK = 50
QUESTIONS_A_TURN = 30  # fewer, so that this process and the others end together
AHEAD = 2  # tasks for each process, so that none runs dry

_dealers: dict[UUID, Dealer] = {}  # in a worker: the first copy that it got of each, which has its plans by now


def draw_apart(pool: Workers, dealer: Dealer, jobs: list[Job]) -> Iterator[list[Question]]:
    """For a pool that has every core."""
    first, *later = _tasks(dealer, jobs, QUESTIONS_A_TASK)
    # This process has its plans already, and nothing to print until the first papers are drawn.
    return chain(draw_in_turn(dealer, first[-1]), chain.from_iterable(pool.map(_draw, later)))


def draw_alongside(pool: Workers, dealer: Dealer, jobs: list[Job]) -> Iterator[list[Question]]:
    """For a pool on the spare cores. This process draws too, whenever the others have enough to do."""
    waiting: deque[Future[list[list[Question]]]] = deque()
    for task in _tasks(dealer, jobs, QUESTIONS_A_TURN):
        while waiting and waiting[0].done():
            yield from waiting.popleft().result()
        if sum(not each.done() for each in waiting) < AHEAD * pool.count:
            waiting.append(pool.submit(_draw, *task))
            continue
        waiting.append(here := Future[list[list[Question]]]())
        try:
            here.set_result(list(draw_in_turn(dealer, task[-1])))
        except Exception as error:
            here.set_exception(error)  # an earlier paper's error comes first, whoever drew it
            break
    for each in waiting:
        yield from each.result()


def _tasks(dealer: Dealer, jobs: list[Job], questions: int) -> list[tuple[UUID, Dealer, list[Job]]]:
    size, key = max(1, questions // len(dealer.slots)), uuid4()
    unplanned = replace(dealer)  # a plugin's plans may not survive the journey, so each worker makes them
    return [(key, unplanned, jobs[start : start + size]) for start in range(0, len(jobs), size)]


def _draw(key: UUID, dealer: Dealer, jobs: list[Job]) -> list[list[Question]]:
    return list(draw_in_turn(_dealers.setdefault(key, dealer), jobs))
