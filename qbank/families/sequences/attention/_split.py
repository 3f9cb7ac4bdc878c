"""A model's width, split evenly among several heads."""

from decimal import Decimal

from numpy.random import Generator

from qbank.content.language import _, ngettext
from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.maths.work import Mistake, Work
from qbank.questions.family import pick
from qbank.questions.question import Part
from qbank.questions.settings import Setting

NOT_SPLIT = Mistake(
    "width_not_split",
    "each head given the full width",
    r"The heads share the width, so $d_k$ is $d_{\mathrm{model}}$ divided by the number of heads.",
)

HEADS = Setting[int | None]("heads", int, "the number of heads", None, (2, 32))

D_MODEL = r"d_{\mathrm{model}}"
LARGEST = 1_000_000  # of any size that is typed


def drawn_width(heads: int | None, rng: Generator) -> tuple[int, int]:
    """A width, and a number of heads that divides it."""
    if heads:
        return heads * pick(range(8, 400), rng), heads  # a wider choice, so that a large class has no repeats
    heads = pick(range(3, 13), rng)
    return heads * pick(range(14, 100, 2), rng), heads


def key_size(d_model: int, heads: int, work: Work) -> Decimal:
    work.step("Share the width among the heads.")
    width = work.number(d_model)
    return work.result("d_k", work.let("d_k", width if work.slips(NOT_SPLIT) else width / heads))


def key_size_part() -> Part:
    return Part("d_k", "d_k", _("the width of one head"), whole=True)


def described(d_model: int, heads: int) -> str:
    return ngettext(
        "An attention layer of width $%(width)s$ has %(count)s head.",
        "A multi-head attention layer of width $%(width)s$ shares that width equally among %(count)s heads.",
        heads,
        width=f"{D_MODEL} = {d_model}",
    )


def check_sizes(d_model: int, heads: int, **others: int | None) -> None:
    for name, size in {"d_model": d_model, "heads": heads, **others}.items():
        if size is not None:
            limits.within(name, size, 1, LARGEST)
    if d_model % heads:
        raise QbankError(f"{heads} heads cannot share a d_model of {d_model} equally. Make it a multiple of {heads}.")
