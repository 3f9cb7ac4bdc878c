"""Drawing papers with the help of other processes. They load this module, and nothing that prints."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain
from uuid import UUID, uuid4

from qbank.core.workers import Workers, started_early
from qbank.exams.dealing import Dealer, DrawAll, Job, draw_in_turn
from qbank.questions.question import Question

TASK_APART = 50  # questions
TASK_ALONGSIDE = 30  # fewer, so that this process and the others end together
AHEAD = 2  # tasks for each process, so that none runs dry

_dealers: dict[UUID, Dealer] = {}  # in a worker: the first copy that it got of each, which has its plans by now


def drawing_on(pool: Workers) -> DrawAll:
    """The quickest way to draw with this pool, and with any processes that were started early."""
    if pool.apart:
        return partial(draw_apart, pool)
    spare = started_early.get()
    return partial(draw_alongside, spare) if spare else draw_in_turn


def draw_apart(pool: Workers, dealer: Dealer, jobs: list[Job]) -> Iterator[list[Question]]:
    """For a pool that has every core."""
    (first, *later), sent = _tasks(dealer, jobs, TASK_APART), _to_send(dealer)
    # This process has its plans already, and nothing to print until the first papers are drawn.
    return chain(draw_in_turn(dealer, first), chain.from_iterable(pool.map(_draw, ((*sent, task) for task in later))))


def draw_alongside(pool: Workers, dealer: Dealer, jobs: list[Job]) -> Iterator[list[Question]]:
    """For a pool on the spare cores. This process draws too, whenever the others have enough to do."""
    tasks, sent = _tasks(dealer, jobs, TASK_ALONGSIDE), _to_send(dealer)
    waiting: deque[Future[list[list[Question]]]] = deque()
    for task in tasks:
        while waiting and waiting[0].done():
            yield from waiting.popleft().result()
        # With the last task, this process would only wait.
        if task is not tasks[-1] and sum(not each.done() for each in waiting) < AHEAD * pool.count:
            waiting.append(pool.submit(_draw, *sent, task))
            continue
        waiting.append(here := Future[list[list[Question]]]())
        try:
            here.set_result(list(draw_in_turn(dealer, task)))
        except Exception as error:
            here.set_exception(error)  # an earlier paper's error comes first, whoever drew it
            break
    for each in waiting:
        yield from each.result()


def _tasks(dealer: Dealer, jobs: list[Job], questions: int) -> list[list[Job]]:
    size = max(1, questions // len(dealer.slots))
    return [jobs[start : start + size] for start in range(0, len(jobs), size)]


def _to_send(dealer: Dealer) -> tuple[UUID, Dealer]:
    """A plugin's plans may not survive the journey, so the copy has none and each worker makes them."""
    return uuid4(), replace(dealer)


def _draw(key: UUID, dealer: Dealer, jobs: list[Job]) -> list[list[Question]]:
    return list(draw_in_turn(_dealers.setdefault(key, dealer), jobs))
