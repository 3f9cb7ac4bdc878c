"""The exam file: what to print at the top of each paper, and the sections to draw."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from msgspec import field
from msgspec.structs import replace

from qbank.bank.prose import checked_blocks
from qbank.core import limits
from qbank.core.errors import QbankError, at
from qbank.core.numbers import decimals
from qbank.core.reading import convert, read_data, slug
from qbank.exams.record import ID_DIGITS, PaperSize, checked_words
from qbank.exams.settings import applies_to_nothing, check_settings, setting_named, unused
from qbank.families import family_named
from qbank.questions.conventions import asked, read_conventions, usual_file
from qbank.questions.spec import ExamSpec, Spec, with_settings_apart

FORMAT = 1


class Shared(Spec, frozen=True, kw_only=True):
    """What a section can set for itself, or take from the top of the file."""

    points: Decimal | None = None  # for each question
    shuffle: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.points is not None and not (0 <= self.points <= limits.POINTS and decimals(self.points) <= 4):
            raise QbankError(f"points must be from 0 to {limits.POINTS:,} with at most 4 decimals, not {self.points}.")


class Section(Shared, frozen=True, kw_only=True):
    title: str = ""
    instructions: str = ""
    family: tuple[str, ...] = ()
    question: tuple[str, ...] = ()  # own questions, by name
    tags: tuple[str, ...] = ()  # or by tag
    count: int | None = None
    pick: int | None = None
    seed: int | None = None  # another value draws this section again

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.family or self.question or self.tags):
            raise QbankError("say what to ask with 'family', 'question' or 'tags'.")
        if self.count is not None and self.pick is not None:
            raise QbankError("'count' and 'pick' both say how many questions. Give one of them.")
        for name in ("count", "pick"):
            if (number := getattr(self, name)) is not None:
                limits.within(name, number, 1, limits.QUESTIONS)
        limits.seed_within(self.seed)
        _check_words(self, ("title",), ("instructions",))

    @property
    def spec(self) -> ExamSpec:
        return ExamSpec(**{name: getattr(self, name) for name in Spec.__struct_fields__})


class Exam(Shared, frozen=True, kw_only=True):
    format: int = FORMAT
    title: str = "Exam"
    course: str = ""
    date: str = ""
    duration: str = ""
    instructions: str = ""
    formula_sheet: bool | str = False
    paper: PaperSize = "a4"
    large_print: bool = False
    answer_sheets: bool | None = None  # if it is not given, a rebuild does as the last build did
    id_digits: int | None = None  # boxes for the student's id, on answer sheets without a roster
    seed: int | None = None
    bank: tuple[str, ...] = ()  # files or folders of own questions
    sections: tuple[Section, ...] = field(default=(), name="section")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.sections:
            raise QbankError("an exam needs at least one [[section]]. `qbank init` writes an example.")
        limits.within("the number of sections", len(self.sections), 1, limits.QUESTIONS)
        limits.seed_within(self.seed)
        if self.id_digits is not None:
            limits.within("id_digits", self.id_digits, 1, ID_DIGITS)
        _check_words(self, ("title", "course", "date", "duration"), ("instructions", "formula_sheet"))


def _check_words(table: Shared, lines: tuple[str, ...], texts: tuple[str, ...]) -> None:
    for name in lines:
        checked_words(f"'{name}'", getattr(table, name), limits.TITLE)
    for name in texts:
        with at(name):
            checked_blocks(str(getattr(table, name)))


def read_exam(path: Path, **defaults: Any) -> Exam:
    """The exam, with the settings at the top of the file filled into each section and `bank` as full paths.

    `defaults` take the place of those settings.
    """
    given = convert(asked(defaults), Spec)
    data = read_data(path)
    if not isinstance(data, dict):
        raise QbankError(f"{path}: an exam file is a table of keys, such as title and section.")
    data = _with_text(data)
    top = {slug(key): value for key, value in data.items()}
    if isinstance(top.get("format"), int) and top["format"] > FORMAT:
        raise QbankError(f"{path} has format {top['format']}, for a newer qbank. Upgrade qbank to open it.")
    with at(str(path)):
        conventions = read_conventions(top.get("conventions", usual_file(path.resolve().parent)), path.parent)
    data = {key: value for key, value in data.items() if slug(key) != "conventions"}
    typed = top.get("section", [])
    typed = typed if isinstance(typed, list) else [typed]
    with at(str(path)):
        data = {key: value for key, value in with_settings_apart(data, _keys(Exam)).items() if slug(key) != "section"}
        data["section"] = [
            with_settings_apart(each, _keys(Section)) if isinstance(each, dict) else each for each in typed
        ]
        _refuse_unknown_keys(data)
    exam = replace(convert(data, Exam, str(path)), conventions=conventions)
    exam = replace(exam, **{name: getattr(given, name) for name in map(slug, defaults) if name in Spec.keys})
    exam = replace(exam, settings=exam.settings | given.settings)
    sections = []
    for number, (section, keys) in enumerate(zip(exam.sections, typed, strict=True), 1):
        own = set(map(slug, keys))
        with at(f"{path}: section {number}"):
            if "conventions" in own:
                raise QbankError("conventions hold for a whole exam. Give them as [conventions].")
            inherited = {name: getattr(exam, name) for name in _keys(Shared) if name not in own}
            sections.append(replace(section, **inherited))
    with at(str(path)):
        sections = _with_settings(exam, sections)
    bank = tuple(str(path.parent / Path(each.replace("\\", "/")).expanduser()) for each in exam.bank)
    return replace(exam, sections=tuple(sections), bank=bank)


def _keys(table: type[Shared]) -> tuple[str, ...]:
    return tuple(name for name in table.__struct_encode_fields__ if name != "settings")


def _refuse_unknown_keys(data: dict[str, Any]) -> None:
    """A misspelt key is the likeliest cause of any other fault, so it is named first."""
    for number, table in enumerate([data, *data["section"]]):
        with at(f"section {number}" if number else ""):
            for name in table["settings"] if isinstance(table, dict) else ():
                setting_named(name, (), _keys(Section if number else Exam))


def _with_settings(exam: Exam, sections: list[Section]) -> list[Section]:
    """Each with the settings at the top of the file, and all of them in their usual form."""
    unwanted, filled = set(exam.settings), []
    for number, section in enumerate(sections, 1):
        with at(f"section {number}"):
            families = list(map(family_named, section.family)) if exam.settings or section.settings else []
            check_settings(families, section)
            typed = exam.settings | section.settings
            settings = {name: setting_named(name, families).read(value) for name, value in typed.items()}
            filled.append(replace(section, settings=settings))
            unwanted &= set(unused(families, filled[-1]))
    for name in sorted(unwanted):
        raise applies_to_nothing(name)
    return filled


def _with_text(table: Any) -> Any:
    return {key: _as_text(slug(key), value) for key, value in table.items()} if isinstance(table, dict) else table


def _as_text(key: str, value: Any) -> Any:
    """Words that the file may give as a TOML date, a number of minutes or a list of paragraphs."""
    if key == "section" and isinstance(value, list):
        return list(map(_with_text, value))
    if isinstance(value, date):  # it is put into the students' language when it is printed
        return f"{value:%Y-%m-%dT%H:%M}" if isinstance(value, datetime) else value.isoformat()
    if key == "duration" and str(value).isdigit():
        return str(value)
    if key in ("instructions", "formula_sheet") and isinstance(value, list):
        return "\n\n".join(map(str, value))
    if key == "formula_sheet" and str(value).lower() in ("true", "false"):
        return str(value).lower() == "true"
    return value
