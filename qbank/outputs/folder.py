"""Writing files so that a half-written one is never left."""

import re
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from qbank.errors import QbankError
from qbank.papers.record import checked_words

DEFAULT_PARENT = Path("output")
ASIDE = ".qbank-"  # begins the name of a folder that is being written
ABANDONED = 1_800  # seconds; such a folder that has been idle for longer is a killed build's
_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # names that Windows keeps for itself


def new_folder(name: str, parent: Path = DEFAULT_PARENT) -> Path:
    """A folder that does not exist yet."""
    paths = (parent / (name if copy == 1 else f"{name}-{copy}") for copy in count(1))
    return next(path for path in paths if not path.exists())


def file_stems(ids: Sequence[str]) -> list[str]:
    """A file name for each id, without its ending. No two are the same, even where case is ignored."""
    stems = [re.sub(r"[^\w@-]", "_", id)[:60] for id in ids]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        stem
        if uses[stem.casefold()] == 1 and not _DEVICE.fullmatch(stem.casefold())
        else f"{stem}-{blake2b(id.encode(), digest_size=16).hexdigest()[:8]}"
        for id, stem in zip(ids, stems, strict=True)
    ]


def put(folder: Path, name: str, data: bytes) -> Path:
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


@contextmanager
def aside(folder: Path, alone: bool = False) -> Iterator[Path]:
    """A place within the folder to write files, until `move_in` takes them. A failure leaves nothing behind.

    `alone` says that nothing else writes to this folder, so any other such place in it is a killed build's.
    """
    checked_words("the folder's name", str(folder))
    if folder.exists() and not folder.is_dir():
        raise QbankError(f"{folder} is a file, but a folder is needed.")
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for old in folder.glob(f"{ASIDE}*"):
            with suppress(OSError):
                if alone or time.time() - old.stat().st_mtime > ABANDONED:
                    shutil.rmtree(old)
        with TemporaryDirectory(prefix=ASIDE, dir=folder, ignore_cleanup_errors=True) as place:
            yield Path(place)
    except OSError as error:
        if error.filename and ASIDE not in str(error.filename):
            raise
        raise QbankError(f"cannot write to {folder}: {error.strerror or error}. Nothing there was changed.") from None
    finally:
        with suppress(OSError):
            for path in made:
                path.rmdir()  # only if it is still empty


def move_in(place: Path, names: Iterable[str], folder: Path) -> list[Path]:
    paths = {name: folder / name for name in names}
    for path in paths.values():
        # All must be replaceable before any is. On Windows, a file that is open in a viewer is not.
        if path.exists():
            path.open("r+b").close()
        path.parent.mkdir(exist_ok=True)
    for name, path in paths.items():
        (place / name).replace(path)
    return list(paths.values())


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write every file aside first, then move each into place."""
    with aside(folder) as place:
        for name, data in files.items():
            put(place, name, data)
        return move_in(place, files, folder)
