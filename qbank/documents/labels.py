"""Labels that several documents share."""

from datetime import datetime
from decimal import Decimal

from qbank.content.language import N_, _, ngettext
from qbank.content.text import literal

MONTHS = (
    *(N_("January"), N_("February"), N_("March"), N_("April"), N_("May"), N_("June"), N_("July"), N_("August")),
    *(N_("September"), N_("October"), N_("November"), N_("December")),
)


def marks_label(marks: Decimal) -> str:
    """A fraction takes the form that goes with several."""
    return ngettext("%(marks)s mark", "%(marks)s marks", 2 if marks % 1 else int(marks), marks=marks)


def question_label(number: int | str) -> str:
    return _("Question %(number)s", number=number)


def date_label(date: str) -> str:
    """A date such as 2027-03-04 or 2027-03-04T09:30 in words. Any other is the instructor's own wording."""
    for form in ("%Y-%m-%d", "%Y-%m-%dT%H:%M"):
        try:
            when = datetime.strptime(date, form)
        except ValueError:
            continue
        day = _("%(day)s %(month)s %(year)s", day=when.day, month=_(MONTHS[when.month - 1]), year=when.year)
        return f"{day}, {when:%H:%M}" if "T" in form else day
    return literal(date)


def duration_label(duration: str) -> str:
    """A bare number is minutes."""
    if duration.isdecimal():
        return ngettext("%(count)s minute", "%(count)s minutes", int(duration))
    return literal(duration)
