"""The garbage collector's settings, for a process that is qbank's own."""

import atexit
import gc


def collect_seldom() -> None:
    gc.set_threshold(50_000, 100)  # we make many small objects and few cycles, so frequent collections only cost time
    atexit.register(gc.freeze)  # or Python would search everything for cycles once more on its way out
