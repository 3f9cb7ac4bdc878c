"""The pages of scanned files, as grey pictures."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from PIL import Image, UnidentifiedImageError
from PIL.ImageFile import ImageFile
from PIL.TiffImagePlugin import STRIPOFFSETS, TILEOFFSETS, TiffImageFile

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.core.pdfium import open_pdf

ENDINGS = (".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif")
ENOUGH = 1600  # pixels along a picture: for a page that fills it, over five to a millimetre
RENDERED = 2000
LARGE = 20_000_000  # pixels
BLOCK = 2**21  # bytes decoded at once; after each block a thread waits for its turn at the interpreter

_ONE_LARGE = Lock()  # which bounds the memory


@dataclass(frozen=True)
class ScannedFile:
    path: Path
    kind: Literal["pdf", "heif", "image"]
    pages: int
    digest: str  # of its bytes, so that it is known again under any name


@dataclass(frozen=True)
class PageImage:
    grey: Image.Image
    one_bit: bool  # so pale marks may be lost
    reduced: bool = False  # so loading it again in full shows more
    drafted: bool = False  # a JPEG that was never seen in full, and may yet be one-bit


Loader = Callable[[int, int], PageImage]  # from a page's number, and the pixels that are enough along it


class Oversized(QbankError):
    pass


def files_in(given: Iterable[Path], is_ours: Callable[[Path], bool]) -> list[Path]:
    """The files, and the scans anywhere within the folders."""
    found: list[Path] = []
    for path in given:
        if not path.exists():
            raise QbankError(f"there is no file or folder {path}.")
        if not path.is_dir():
            found.append(path)
            continue
        within = (each for each in path.rglob("*") if each.suffix.lower() in ENDINGS and each.is_file())
        shown = (each for each in within if not any(name.startswith(".") for name in each.relative_to(path).parts))
        if not (scans := sorted(each for each in shown if not is_ours(each))):
            raise QbankError(f"{path} holds no scans. They can be PDF, JPEG, PNG, TIFF or HEIC files.")
        found += scans
    if len(found) > limits.SCANNED_PAGES:
        raise QbankError(f"{len(found):,} files pass the limit of {limits.SCANNED_PAGES:,} pages. Give fewer at once.")
    return found


def shown(path: Path) -> str:
    """A file's name may hold bytes that are not text."""
    return str(path).encode(errors="replace").decode()


def examined(path: Path) -> ScannedFile:
    """What a file holds, without decoding any page."""
    if path.stat().st_size > limits.SCAN_BYTES:
        raise Oversized(f"it is larger than the limit of {limits.SCAN_BYTES // 10**9} GB. Split it.")
    kind: Literal["pdf", "heif", "image"]
    with _decoding(), path.open("rb") as file:
        start = file.read(1024)
        if b"%PDF-" in start:
            with open_pdf(path) as document:
                kind, pages = "pdf", len(document)
        elif start[4:8] == b"ftyp":
            kind, pages = "heif", 1
            _require_within(*_heif(path).size)
        else:
            with _open(path) as image:
                _require_within(*image.size)
                kind, pages = "image", getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        file.seek(0)
        return ScannedFile(path, kind, pages, hashlib.file_digest(file, "sha256").hexdigest()[:12])


@contextmanager
def loader_of(file: ScannedFile) -> Iterator[Loader]:
    opened: list[ImageFile] = []  # a TIFF stays open, since finding a page means passing all before it

    def load(number: int, enough: int) -> PageImage:
        with _decoding():
            if file.kind == "pdf":
                return _pdf_page(file.path, number, enough)
            if file.kind == "heif":
                heif = _heif(file.path)
                return _picture(heif.size, heif.to_pillow, enough)
            if file.pages == 1:
                with _open(file.path) as image:
                    return _decoded(image, enough)
            if not opened:
                opened.append(_open(file.path))
            opened[0].seek(number - 1)
            return _decoded(opened[0], enough)

    try:
        yield load
    finally:
        for image in opened:
            image.close()


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except QbankError:
        raise
    except Image.DecompressionBombError:
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise QbankError("it is not a PDF, JPEG, PNG, TIFF or HEIC file, or it is damaged.") from None
    except Exception as error:  # each decoder fails in its own ways
        raise QbankError(f"it cannot be opened ({str(error).strip().rstrip('.')}). Scan or save it again.") from None


def _too_many_pixels() -> Oversized:
    return Oversized(f"it has more than the limit of {limits.PAGE_PIXELS // 10**6} million pixels. Scan at 300 dpi.")


def _require_within(width: int, height: int) -> None:
    if width * height > limits.PAGE_PIXELS:
        raise _too_many_pixels()


def _open(source: Path | io.BytesIO) -> ImageFile:
    return Image.open(source, formats=("JPEG", "PNG", "TIFF"))


def _heif(path: Path) -> Any:
    import pi_heif

    return pi_heif.open_heif(path)


def _decoded(image: ImageFile, enough: int) -> PageImage:
    size = image.size
    _require_within(*size)
    # Pillow would give the pixels of the page before, and no error.
    if isinstance(image, TiffImageFile) and not any(map(image.tag_v2.get, (STRIPOFFSETS, TILEOFFSETS))):
        raise QbankError("it is cut short. Scan or save it again.")
    image.decodermaxblock = BLOCK
    # A JPEG decodes several times faster at a half or a quarter of its size.
    image.draft("L", (max(1, size[0] * enough // max(size)), max(1, size[1] * enough // max(size))))
    return _picture(size, lambda: image, enough)


def _picture(size: tuple[int, int], decode: Callable[[], Image.Image], enough: int) -> PageImage:
    with _ONE_LARGE if size[0] * size[1] > LARGE else nullcontext():
        grey = _grey(decode())
        drafted = grey.size != size
        one_bit = not drafted and _is_stark(grey)
        if (factor := max(grey.size) // enough) > 1:
            grey = grey.reduce(factor)
    return PageImage(grey, one_bit, grey.size != size, drafted)


def _is_stark(grey: Image.Image) -> bool:
    """Whether all is black or white, but for the ripples of a JPEG."""
    counts = grey.histogram()
    return sum(counts[56:200]) <= 0.05 * sum(counts[:56])


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16 bits, which converting would clip
        return image.convert("I").point(lambda value: value / 257).convert("L")
    if not image.has_transparency_data:
        return image.convert("L")
    grey, alpha = image.convert("LA").split()
    return Image.composite(grey, Image.new("L", image.size, 255), alpha)


def _pdf_page(path: Path, number: int, enough: int) -> PageImage:
    from pypdfium2 import raw

    with open_pdf(path) as document:
        page = document[number - 1]
        images, others = [], raw.FPDFPage_GetAnnotCount(page)
        for each in page.get_objects():
            if each.type == raw.FPDF_PAGEOBJ_IMAGE:
                _require_within(*each.get_px_size())
                images.append(each)
            elif each.type != raw.FPDF_PAGEOBJ_FORM:
                others += raw.FPDFTextObj_GetTextRenderMode(each) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        if len(images) == 1 and not others and _is_plain_jpeg(images[0]):
            decode = partial(_decoded, _open(io.BytesIO(images[0].get_data(decode_simple=True))), enough)
        else:
            scale = min(max(enough, RENDERED), 2 * RENDERED) / max(page.get_size())
            grey = page.render(scale, grayscale=True).to_pil().convert("L")
            scanned = (each for each in images if min(each.get_px_size()) > RENDERED / 4)
            return PageImage(grey, any(map(_is_one_bit, scanned)), reduced=True)
    return decode()


def _is_plain_jpeg(image: Any) -> bool:
    """And is not placed as its mirror image."""
    placed = image.get_matrix()
    return bool(image.get_filters(skip_simple=True) == ["DCTDecode"] and placed.a * placed.d > placed.b * placed.c)


def _is_one_bit(image: Any) -> bool:
    return bool(image.get_metadata().bits_per_pixel == 1 or {"CCITTFaxDecode", "JBIG2Decode"} & {*image.get_filters()})
