"""Figures as PNG files, drawn by the embedded engine."""

from collections.abc import Sequence
from io import BytesIO

import PIL.Image

from qbank.content.blocks import Picture
from qbank.content.diagrams import draw
from qbank.content.figures import Figure
from qbank.core.workers import workers
from qbank.documents.document import Booklet, Document, Layout
from qbank.render.typst.engine import TYPST, compile_pngs

BORDER = 1  # millimetres
SCREEN_PPI = 144  # half as large again as on paper, so that labels match a page's text
SHARPNESS = 2  # pixels in the file for each one on the screen
GREYS = 16  # enough for smooth edges, at a third of the size
BATCH = 50  # figures in one compile


def screen_width(figure: Figure) -> int:
    return round((draw(figure).width + 2 * BORDER) / 25.4 * SCREEN_PPI)


def pngs(figures: Sequence[Figure]) -> list[bytes]:
    batches = [(figures[start : start + BATCH],) for start in range(0, len(figures), BATCH)]
    with workers() as pool:
        return [png for batch in pool.map(_batch, batches) for png in batch]


def _batch(figures: Sequence[Figure]) -> list[bytes]:
    booklet = Booklet("pictures", Layout(), (Document(title="Figures", blocks=tuple(map(Picture, figures))),))
    source = TYPST.render("pictures.typ.j2", None, booklet=booklet, border=BORDER)
    return list(map(_in_greys, compile_pngs(source, SCREEN_PPI * SHARPNESS)))


def _in_greys(png: bytes) -> bytes:
    step, saved = 255 // (GREYS - 1), BytesIO()
    picture = PIL.Image.open(BytesIO(png)).convert("L").point([round(grey / step) for grey in range(256)])
    picture.putpalette([level * step for level in range(GREYS) for _ in "RGB"])
    picture.save(saved, "PNG")
    return saved.getvalue()
