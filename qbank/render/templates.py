"""Finding and running the Jinja templates."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import product
from pathlib import Path
from typing import Any

import jinja2

from qbank.content.blocks import Code, Image, List
from qbank.content.diagrams import draw
from qbank.content.figures import AnyShape, Label, Line, Point
from qbank.content.language import ENGLISH, Language, _, language, ngettext
from qbank.core.errors import QbankError
from qbank.core.reading import read_bytes
from qbank.documents.document import MARGIN, Booklet
from qbank.render.breaking import few_lines
from qbank.render.strips import in_strips

PACKAGE = Path(__file__).parent.parent
# A wheel has the templates inside the package; a checkout has them beside it.
BUILT_IN = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
PICTURES = (".png", ".jpg", ".jpeg", ".pdf", ".svg")
# Where Typst or LaTeX names an image file. Users' words cannot, since their quotes and backslashes are escaped.
_LOADED = re.compile(r'(\bimage\(\s*"|\\includegraphics\*?\s*(?:\[[^\]]*\])?\s*\{)([^"{}\n]{1,200})(?=["}])')
INLINE_ROOM = 45  # millimetres that maths within text can count on, even in a table's cell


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
    constants: Mapping[str, Any] = field(default_factory=dict)
    autoescape: bool = False

    def render(self, name: str, overrides: Path | None, **context: Any) -> str:
        try:
            return _environment(self, overrides, language()).get_template(f"{self.folder}/{name}").render(context)
        except Exception as error:
            if overrides is None or isinstance(error, QbankError):
                raise
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
            place = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else f"a template in {overrides}"
            raise QbankError(f"{place}: {error}") from None

    def pieces(self, name: str, **context: Any) -> Iterator[str]:
        """A built-in template's output, a little at a time."""
        return _environment(self, None, language()).get_template(f"{self.folder}/{name}").generate(context)

    def source(self, name: str, booklet: Booklet, overrides: Path | None) -> Source:
        images: dict[str, bytes] = {}

        def image_file(image: Image) -> str:
            path = image_name(image.data, image.format)
            images[path] = image.data
            return path

        def loaded(folder: Path, found: re.Match[str]) -> str:
            if found[2] in images or not (path := _picture(folder, self.folder, found[2])):
                return found[0]
            data = _read_picture(path, path.stat().st_mtime_ns)
            images[stored := image_name(data, path.suffix[1:].lower())] = data
            return found[1] + stored

        text = self.render(name, overrides, booklet=booklet, image_file=image_file)
        return Source(_LOADED.sub(partial(loaded, overrides), text) if overrides else text, images)


def _picture(overrides: Path, format: str, name: str) -> Path | None:
    """An image beside the user's templates, or in the folder above them. LaTeX lets its ending be left out."""
    for folder, ending in product((overrides / format, overrides), ("", *PICTURES)):
        path = folder / f"{name.lstrip('/')}{ending}"
        if path.suffix.lower() in PICTURES and path.is_file() and path.resolve().is_relative_to(overrides.resolve()):
            return path
    return None


@lru_cache(maxsize=16)
def _read_picture(path: Path, _changed: int) -> bytes:
    return read_bytes(path)


def image_name(data: bytes, ending: str) -> str:
    return f"images/{blake2b(data, digest_size=8).hexdigest()}.{ending}"


@cache
def _environment(markup: Markup, overrides: Path | None, spoken: Language) -> jinja2.Environment:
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
        # Compiling the templates takes longer than filling them for a sheet.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern=f"qbank-{markup.folder}-{markup.autoescape}-%s.cache"),
        undefined=jinja2.StrictUndefined,
        autoescape=markup.autoescape,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(kind=_kind, draw=draw, runs=_runs, few_lines=few_lines, mm=_millimetres, xy=_xy)
    environment.filters.update(markup.filters, in_strips=in_strips, around=partial(_around, markup))
    for own in overrides.glob(f"{markup.folder}/blocks.*.j2") if overrides else ():
        environment.filters.update(kind=partial(_kind_in, own, own.read_bytes()))
    if spoken is not ENGLISH:
        environment.filters.update(_in_language(markup.filters, spoken))
    environment.globals.update(markup.constants, margin=MARGIN, _=_, ngettext=ngettext, language=language)
    return environment


def _in_language(filters: Mapping[str, Callable[..., Any]], spoken: Language) -> dict[str, Callable[..., Any]]:
    """The filters that take maths. Each gets it with its decimal commas, so that its cache serves any language."""
    firsts: dict[str, Callable[[Any], Any]] = {"text": spoken.text, "value": spoken.text, "maths": spoken.maths}
    firsts["formulas"] = lambda row: tuple(map(spoken.maths, row))
    return {name: _after(first, filters[name]) for name, first in firsts.items() if name in filters}


def _after(first: Callable[[Any], Any], then: Callable[..., Any]) -> Callable[..., Any]:
    return lambda given, *others, **named: then(first(given), *others, **named)


def _check_overrides(folder: Path) -> None:
    """An override under the wrong name would be passed over in silence."""
    known = sorted(
        f"{each}/{path.name}" for each in ("typst", "latex", "word") for path in BUILT_IN.glob(f"{each}/*.j2")
    )
    if not any((folder / name).is_file() for name in known):
        raise QbankError(f"{folder} overrides no template. It needs at least one of: {', '.join(known)}.")


def _around(markup: Markup, message: str, **code: str) -> str:
    """A message as markup, with code that the engine runs, such as a page number, for each `%(name)s`."""
    pieces = re.split(r"%\((\w+)\)s", message)
    return "".join(code[each] if at % 2 else markup.filters["text"](each) for at, each in enumerate(pieces) if each)


def _kind(block: object) -> str:
    return type(block).__name__.lower()


def _kind_in(file: Path, template: bytes, block: object) -> str:
    """A copy of the blocks template from before there were lists would leave them off the paper in silence."""
    if isinstance(block, List | Code) and not re.search(f"[\"']{_kind(block)}[\"']".encode(), template):
        raise QbankError(
            f"{file} does not print a {_kind(block)} block. "
            f"Copy that part from {BUILT_IN / file.parent.name / file.name}."
        )
    return _kind(block)


def _runs(shapes: Iterable[AnyShape]) -> list[tuple[str, str, list[AnyShape]]]:
    """Shapes by kind and style, to draw many in one stroke. Black ink hides nothing, so only grey keeps its place."""
    runs: list[tuple[str, str, list[AnyShape]]] = []
    open_runs: dict[tuple[str, str], list[AnyShape]] = {}
    for shape in shapes:
        key = _kind(shape), "" if isinstance(shape, Label) else shape.style if isinstance(shape, Line) else shape.fill
        if key[1] == "grey":
            open_runs.clear()
        if key not in open_runs:
            runs.append((*key, open_runs.setdefault(key, [])))
        open_runs[key].append(shape)
    return runs


@lru_cache(maxsize=4096)
def _xy(points: tuple[Point, ...], between: str = ",", upward: bool = False) -> str:
    return between.join(f"{_millimetres(x)},{_millimetres(-y if upward else y)}" for x, y in points)


def _millimetres(length: float) -> str:
    return f"{round(length, 2) + 0:g}"
