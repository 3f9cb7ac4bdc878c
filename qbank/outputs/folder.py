"""Writing files so that an old record is never lost and a half-written file is never left."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from qbank.errors import QbankError
from qbank.papers.record import FILE_NAME

DEFAULT_PARENT = Path("output")


def new_folder(name: str) -> Path:
    """A folder under output/ that does not exist yet."""
    paths = (DEFAULT_PARENT / (name if copy == 1 else f"{name}-{copy}") for copy in count(1))
    return next(path for path in paths if not path.exists())


def protect_record(folder: Path, record: bytes) -> None:
    path = folder / FILE_NAME
    if path.is_file() and path.read_bytes() != record:
        raise QbankError(
            f"{folder} already holds other papers, and marking them needs its {FILE_NAME}. "
            "Choose another folder with -o, or replace them with --force."
        )


def write_files(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """Write every file aside first, then move each into place."""
    if folder.exists() and not folder.is_dir():
        raise QbankError(f"{folder} is a file, but a folder is needed.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".qbank-", dir=folder) as aside:
        for index, data in enumerate(files.values()):
            Path(aside, str(index)).write_bytes(data)
        for index, name in enumerate(files):
            (folder / name).parent.mkdir(exist_ok=True)
            Path(aside, str(index)).replace(folder / name)
    return [folder / name for name in files]
