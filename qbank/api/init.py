"""Starting an exam from a commented example."""

from pathlib import Path

from qbank.api._context import own_context
from qbank.build.folder import writing_to
from qbank.core.errors import QbankError
from qbank.exams.streams import new_seed
from qbank.render.templates import BUILT_IN

FILES = ("exam.toml", "questions.toml", "roster.csv")


@own_context
def init(folder: str | Path = ".", *, force: bool = False) -> list[Path]:
    """Write an exam file, a question file and a roster that build as they are."""
    folder = Path(folder)
    with writing_to(folder) as into:
        if not force and (there := [name for name in FILES if (folder / name).exists()]):
            raise QbankError(f"{folder / there[0]} is there already. Give another folder, or replace it with --force.")
        # A seed that every copy of qbank shared would be no secret.
        seed = str(new_seed()).encode()
        return into.write(
            {name: (BUILT_IN / "init" / name).read_bytes().replace(b"<< seed >>", seed) for name in FILES}
        )
