"""A document, and a booklet of them that becomes one file."""

from msgspec import Struct

from qbank.content.blocks import Block
from qbank.papers.record import PaperSize

MARGIN = 18  # millimetres
PAGE_WIDTH: dict[PaperSize, float] = {"a4": 210, "letter": 215.9}


class Layout(Struct, frozen=True):
    paper_size: PaperSize = "a4"
    font_size: int = 10  # points

    @property
    def line_width(self) -> float:
        """The room on a line, in millimetres of 10 pt text."""
        return (PAGE_WIDTH[self.paper_size] - 2 * MARGIN) * 10 / self.font_size


class Document(Struct, frozen=True, kw_only=True):
    """It starts on a new page and numbers its own pages."""

    title: str
    subtitle: str = ""
    fields: tuple[tuple[str, str], ...] = ()  # a label and its value, or "" for a line to write on
    footer: str = ""
    blocks: tuple[Block, ...]


class Booklet(Struct, frozen=True):
    name: str  # of the file, without its ending
    layout: Layout
    documents: tuple[Document, ...]
