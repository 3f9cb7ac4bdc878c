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

PRINTED = f"{FEEDBACK}/.printed"  # for each file, a digest of its bytes and of all that they were made from


class Reprinting:
    def __init__(self, folder: Path, printing: Printing, conventions: Conventions) -> None:
        self._folder = folder
        self._how = msgspec.json.encode((version("qbank"), printing, conventions))
        self._sources: dict[str, bytes] = {}
        self._before: dict[str, str] = {}
        self._now: dict[str, str] = {}
        if not printing.templates:  # which may have been edited since
            with suppress(FileNotFoundError, ValueError, msgspec.DecodeError):
                self._before = msgspec.json.decode((folder / PRINTED).read_bytes(), type=dict[str, str])

    def needed(self, booklets: Iterable[Booklet]) -> Iterator[Booklet]:
        for booklet in booklets:
            name = f"{booklet.name}.pdf"
            self._sources[name] = blake2b(self._how + msgspec.json.encode(booklet)).digest()
            if (self._folder / name).is_file() and self._digest(self._folder, name) == self._before.get(name):
                self._now[name] = self._before[name]
            else:
                yield booklet

    def encoded(self, aside: Path, names: Iterable[str]) -> bytes:
        """For `PRINTED`, once the needed files have been made in `aside`."""
        return msgspec.json.encode(self._now | {name: self._digest(aside, name) for name in names}, order="sorted")

    def _digest(self, folder: Path, name: str) -> str:
        return blake2b(self._sources[name] + (folder / name).read_bytes(), digest_size=16).hexdigest()
