"""report.html: the class's results on one page that needs nothing outside itself."""

from decimal import Decimal
from functools import cache

from qbank.content.text import counted
from qbank.core.numbers import plain, rounded
from qbank.marking import statistics
from qbank.marking.analysis import Analysis, ItemFigures
from qbank.marking.results import Results
from qbank.marking.scripts import shown_mark
from qbank.render.html.blocks import Html

# The usual rules of thumb.
HARD, EASY = 0.3, 0.9
WEAK_DISCRIMINATION = 0.2
RELIABILITY_WORDS = ((0.8, "good"), (0.7, "acceptable for a class test"), (0.5, "low"), (float("-inf"), "very low"))


@cache
def _html() -> Html:
    return Html()


def report(results: Results, analysis: Analysis) -> bytes:
    alpha = analysis.reliability
    page = _html().render(
        "report.html.j2",
        results=results,
        analysis=analysis,
        reliability_word="" if alpha is None else next(word for least, word in RELIABILITY_WORDS if alpha >= least),
        remarks=_remarks,
        fewest=statistics.FEWEST_STUDENTS,
        enough=statistics.ENOUGH_STUDENTS,
        weak=WEAK_DISCRIMINATION,
        counted=counted,
        mark=shown_mark,
        shown=shown,
    )
    return page.encode()


def shown(value: float, places: int = 2) -> str:
    """A statistic, rounded half up as marks are."""
    return plain(rounded(Decimal(f"{value:.9f}"), places)).replace("-", "−")


def _remarks(figures: ItemFigures) -> list[str]:
    """Why a question is worth a second look. Too few students give no grounds for one."""
    if figures.students < statistics.ENOUGH_STUDENTS:
        return []
    remarks = ["very hard"] * (figures.difficulty < HARD) + ["very easy"] * (figures.difficulty > EASY)
    if figures.discrimination is not None and figures.discrimination < WEAK_DISCRIMINATION:
        remarks.append("stronger students did worse" if figures.discrimination < 0 else "discriminates little")
    return remarks
