"""Finding and running the Jinja templates."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import jinja2

from qbank.content.blocks import Image
from qbank.content.diagrams import draw
from qbank.content.text import tex_width
from qbank.documents.document import MARGIN, Booklet
from qbank.errors import QbankError

_PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@dataclass(frozen=True)
class Source:
    """A booklet in some markup, and the image files that it names."""

    text: str
    images: dict[str, bytes]

    def write_images(self, folder: Path) -> None:
        for name, data in self.images.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(data)


@dataclass(frozen=True, eq=False)
class Markup:
    """A format's template folder, and the filters that turn text and maths into it."""

    folder: str
    filters: Mapping[str, Callable[..., Any]]
    autoescape: bool = False

    def render(self, name: str, overrides: Path | None, **context: Any) -> str:
        try:
            return _environment(self, overrides).get_template(f"{self.folder}/{name}").render(context)
        except Exception as error:
            if overrides is None or isinstance(error, QbankError):
                raise
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else f"a template in {overrides}"
            raise QbankError(f"{place}: {error}") from None

    def source(self, name: str, booklet: Booklet, overrides: Path | None) -> Source:
        images: dict[str, bytes] = {}

        def image_file(image: Image) -> str:
            path = f"images/{blake2b(image.data, digest_size=8).hexdigest()}.{image.format}"
            images[path] = image.data
            return path

        return Source(self.render(name, overrides, booklet=booklet, image_file=image_file), images)


@cache
def _environment(markup: Markup, overrides: Path | None) -> jinja2.Environment:
    if overrides is not None:
        _check_overrides(overrides)
    # Braces belong to LaTeX, so the templates use <% %>, << >> and <# #>.
    environment = jinja2.Environment(
        "<%",
        "%>",
        "<<",
        ">>",
        "<#",
        "#>",
        loader=jinja2.FileSystemLoader([path for path in (overrides, BUILT_IN) if path]),
        undefined=jinja2.StrictUndefined,
        autoescape=markup.autoescape,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(markup.filters, kind=_kind, draw=draw, width=tex_width, mm=_millimetres)
    environment.globals["margin"] = MARGIN
    return environment


def _check_overrides(folder: Path) -> None:
    """An override under the wrong name would be passed over in silence."""
    known = sorted(path.relative_to(BUILT_IN).as_posix() for path in BUILT_IN.glob("*/*") if path.is_file())
    if not any((folder / name).is_file() for name in known):
        raise QbankError(f"{folder} overrides no template. It needs at least one of: {', '.join(known)}.")


def _kind(block: object) -> str:
    return type(block).__name__.lower()


def _millimetres(length: float) -> str:
    return f"{round(length, 2) + 0:g}"
