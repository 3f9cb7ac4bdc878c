"""Printing a sheet or an exam again, from its record alone."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from qbank.api._context import own_context
from qbank.build.earlier import Earlier, earlier_in
from qbank.build.folder import writing_to
from qbank.build.papers import Build, Job, Progress, build, processes_for, require_fonts
from qbank.build.printing import printing_of
from qbank.content.language import _, speak
from qbank.core import workers as working
from qbank.core.errors import QbankError
from qbank.exams.record import FILE_NAME, paper_size_named, read_record, record_file
from qbank.exams.rewording import reworded
from qbank.exams.takers import versions_named
from qbank.exams.titles import TITLES
from qbank.questions.conventions import in_language


@own_context
def print(
    folder: str | Path,
    *,
    only: str | Sequence[str] = (),
    language: str | None = None,
    translations: str | Path | None = None,
    paper: str | None = None,
    large_print: bool = False,
    per_student: bool = False,
    compact_key: bool = False,
    output: str | Path | None = None,
    format: str | Sequence[str] = "pdf,tex",
    engine: str = "embedded",
    templates: str | Path | None = None,
    force: bool = False,
    workers: int | None = 0,
    progress: Progress | None = None,
) -> Build:
    """Write the documents of a record. The arguments are the options of `qbank print`; see `exam` for `workers`."""
    source, printing = Path(folder), printing_of(format, engine, templates)
    path = record_file(source)
    target = path.parent if output is None else Path(output)
    with writing_to(target) as into:
        record = read_record(source)
        conventions = in_language(record.conventions, language=language, translations=translations)
        speak(conventions.spoken)
        papers = {each.version: each for each in record.papers}
        wanted = versions_named(only, papers, str(source))
        chosen = [papers[version] for version in wanted or papers]
        require_fonts(filter(None, (each.student for each in chosen)), printing)

        at_home = (target / FILE_NAME).exists() and (target / FILE_NAME).samefile(path)
        if wanted and not at_home and (target / FILE_NAME).exists():
            raise QbankError(f"{target} holds another record. Choose another folder with -o.")
        title = record.title
        if conventions != record.conventions:
            if record.sheet_plan and (wanted or at_home):
                raise QbankError(
                    "the codes on answer sheets depend on a paper's words. To change those, print every paper into "
                    "another folder with -o, and scan its sheets there."
                )
            chosen = [reworded(each, conventions) for each in chosen]
            title = next((_(each) for each in TITLES if record.conventions.spoken.gettext(each) == title), title)
        head = replace(
            record,
            title=title,
            conventions=conventions,
            papers=(),
            paper_size=paper_size_named(paper or record.paper_size),
            large_print=large_print or record.large_print,
        )
        apart = wanted and at_home and conventions.language != record.conventions.language
        singly, other = per_student or bool(wanted), conventions.language if apart else ""
        job = Job(head, list(papers), chosen, printing, not wanted, singly, progress, compact_key, language=other)
        questions = sum(len(each.questions) for each in chosen)
        with working.workers(processes_for(len(chosen), questions, workers)) as pool:
            # Documents in another folder get a copy of the record, and must not be mixed with other papers there.
            earlier = Earlier(target, record) if at_home else earlier_in(target)
            return build(job, into, earlier, pool, force, save=not at_home and not wanted)
