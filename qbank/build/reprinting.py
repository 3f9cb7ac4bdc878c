"""Which of a class's feedback is in the folder just as it would be printed again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

import msgspec

from qbank.build.graded import FEEDBACK
from qbank.build.printing import Printing
from qbank.documents.document import Booklet
from qbank.maths.notation import Conventions
from qbank.render.templates import BUILT_IN, PACKAGE
from qbank.render.typst.fonts import built_in_will_do

PRINTED = f"{FEEDBACK}/.printed"  # for each file, a digest of its bytes and of all that they were made from
LIBRARIES = ("babel", "jinja2", "math-core", "tylax", "typst")  # that stand between a booklet and its PDF


class Reprinting:
    """What rests on TeX, the user's templates or the machine's fonts is always printed, since those may change."""

    def __init__(self, folder: Path, printing: Printing, conventions: Conventions) -> None:
        self._folder = folder
        self._shared = _shared_by_all(printing, conventions)
        self._sources: dict[str, bytes] = {}
        self._digests: dict[str, str] = {}
        self._before: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
            self._before = msgspec.json.decode((folder / PRINTED).read_bytes(), type=dict[str, str])

    def needed(self, booklets: Iterable[Booklet]) -> Iterator[Booklet]:
        for booklet in booklets:
            name, said = f"{booklet.name}.pdf", msgspec.json.encode(booklet)
            if self._shared and built_in_will_do(said.decode()):
                self._sources[name] = blake2b(self._shared + said).digest()
                if (self._folder / name).is_file() and self._digest(self._folder, name) == self._before.get(name):
                    self._digests[name] = self._before[name]
                    continue
            yield booklet

    def encoded(self, aside: Path) -> bytes:
        """For `PRINTED`, once all the needed files have been made in `aside`."""
        return msgspec.json.encode(
            {name: self._digests.get(name) or self._digest(aside, name) for name in self._sources}
        )

    def _digest(self, folder: Path, name: str) -> str:
        return blake2b(self._sources[name] + (folder / name).read_bytes(), digest_size=16).hexdigest()


def _shared_by_all(printing: Printing, conventions: Conventions) -> bytes | None:
    """A digest of the conventions and of the code that prints. None if every file rests on more than those."""
    phrased = msgspec.json.encode(conventions)  # with the user's phrases, which templates may print
    if printing.engine != "embedded" or printing.templates is not None or not built_in_will_do(phrased.decode()):
        return None
    digest = blake2b(phrased + " ".join(map(version, LIBRARIES)).encode())
    # An upgrade from a checkout may leave qbank's version number as it was.
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.po"), *BUILT_IN.glob("typst/*.j2")]):
        digest.update(path.read_bytes())
    return digest.digest()
