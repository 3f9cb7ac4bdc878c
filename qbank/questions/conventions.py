"""The file in which an instructor sets a course's conventions once."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qbank.core.errors import QbankError
from qbank.core.reading import convert, read_data, slug
from qbank.maths.notation import Conventions
from qbank.questions.settings import typed_settings
from qbank.questions.spec import Spec, with_settings_apart

FILE_NAME = "qbank-conventions.toml"

Source = Mapping[str, Any] | str | Path | None


def usual_file(folder: Path) -> Path | None:
    """The conventions file that a folder holds. No other folder is searched, so nothing unseen changes a key."""
    return folder / FILE_NAME if (folder / FILE_NAME).is_file() else None


def read_conventions(source: Source, folder: Path = Path()) -> Conventions:
    """Conventions from a table of them, or from the file that a path names, starting at `folder`."""
    if not isinstance(source, str | Path):
        return convert(dict(source) if isinstance(source, Mapping) else source or {}, Conventions, "conventions")
    path = folder / source
    if not path.is_file():
        raise QbankError(f"there is no conventions file {path}.")
    data = read_data(path)
    # A table copied from an exam file comes with its heading.
    if isinstance(data, dict) and list(map(str.lower, data)) == ["conventions"]:
        (data,) = data.values()
    return convert(data, Conventions, str(path))


def spec_of(constraints: Mapping[str, Any]) -> Spec:
    """A spec from the arguments of an API function, where `conventions` is a table or the path of a file."""
    return convert(asked(constraints) | {"conventions": read_conventions(constraints.get("conventions"))}, Spec)


def asked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A spec's data. A family's setting is an argument of its own, or is in `set`."""
    named, settings = {name: value for name, value in arguments.items() if name != "set"}, arguments.get("set") or ()
    data = with_settings_apart(named)
    for name, value in typed_settings(settings).items():
        if slug(name) in Spec.keys or slug(name) in data["settings"]:
            raise QbankError(f"'{name}' has an option of its own. Give it once, as --{slug(name).replace('_', '-')}.")
        data["settings"][slug(name)] = value
    return data
