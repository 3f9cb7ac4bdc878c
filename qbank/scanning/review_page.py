"""review.html: each doubtful cell beside its crop, and each page that needs attention."""

from collections.abc import Sequence

from qbank.content.text import counted
from qbank.render.templates import Markup
from qbank.scanning.store import Fault, Review, Scan

FILE_NAME = "review.html"

_MARKUP = Markup("html", {}, autoescape=True)


def review_page(
    title: str, reviews: Sequence[Review], faults: Sequence[Fault], unseen: Sequence[str], others: Sequence[Scan]
) -> bytes:
    context = {"title": title, "reviews": reviews, "faults": faults, "unseen": unseen, "others": others}
    return _MARKUP.render("review.html.j2", None, counted=counted, **context).encode()
