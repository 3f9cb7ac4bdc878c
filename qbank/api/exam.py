"""Building an exam."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from qbank.api._context import own_context
from qbank.build import papers as building
from qbank.build.earlier import earlier_in
from qbank.build.folder import output_folder
from qbank.build.papers import Build, Progress
from qbank.build.preview import write_preview
from qbank.build.printing import printing_of
from qbank.content.language import speak
from qbank.content.text import listed as in_words
from qbank.core import workers as working
from qbank.core.errors import QbankError, at
from qbank.exams.dealing import Dealer, deal, within_limit
from qbank.exams.digit_boxes import with_sheets
from qbank.exams.drawing_apart import drawing_on
from qbank.exams.exam_file import read_exam
from qbank.exams.record import Paper, Record, fingerprints_of, paper_size_named, read_record, records_in
from qbank.exams.redrawing import question_numbers, redrawn
from qbank.exams.rekeying import corrections, rekeyed
from qbank.exams.roster import Roster, read_roster
from qbank.exams.seeds import exam_seed, seed_file, shape_seeds
from qbank.exams.takers import Takers, Versions, in_dealing_order, takers_of, versions_named


@own_context
def exam(
    file: str | Path,
    *,
    versions: Versions | None = None,
    roster: str | Path | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    seed: int | None = None,
    avoid: str | Path | Sequence[str | Path] = (),
    paper: str | None = None,
    large_print: bool = False,
    answer_sheets: bool | None = None,
    per_student: bool = False,
    compact_key: bool = False,
    preview: str | int | None = None,
    redraw: int | str | Sequence[int | str] = (),
    only: str | Sequence[str] = (),
    rekey: bool = False,
    output: str | Path | None = None,
    format: str | Sequence[str] = "pdf,tex",
    engine: str = "embedded",
    templates: str | Path | None = None,
    force: bool = False,
    workers: int | None = 0,
    progress: Progress | None = None,
    **defaults: Any,
) -> Build:
    """Write all that exam day needs. The arguments are the options of `qbank exam`.

    `workers` is a number of processes, or None for one to a core if the exam is large. A script that uses any needs
    an `if __name__ == "__main__":` guard, so by default there are none.
    """
    if versions is not None and roster is not None:
        raise QbankError("give --versions or --roster, not both: a roster makes a version for each student.")
    if roster is None and (id_column or name_column):
        raise QbankError("--id-column and --name-column name columns of a roster. Give --roster too.")
    redraws = isinstance(redraw, int) or bool(redraw)
    again = redraws or rekey
    if rekey and (redraws or force):
        raise QbankError("--rekey keeps the papers as they were printed, so it takes neither --redraw nor --force.")
    if only and not redraws:
        raise QbankError("--only says whose question to --redraw. To see one student's paper, use --preview ID.")
    if again and output is None:
        raise QbankError(
            f"--{'rekey' if rekey else 'redraw'} changes an exam that is already built. Give its folder with -o."
        )
    file, printing = Path(file), printing_of(format, engine, templates)
    plan = read_exam(file, **defaults)
    speak(plan.conventions.spoken)
    listed = Roster((), ()) if roster is None else read_roster(Path(roster), id_column, name_column)
    takers = takers_of(listed.students or (plan.sets if versions is None else versions))
    within_limit(len(takers), sum(each.count or each.pick or 1 for _, each in plan.divisions()))  # before the slow part
    building.require_fonts(listed.students, printing)

    with output_folder(output, file.stem if preview is None else f"{file.stem}-preview") as into:
        earlier = earlier_in(into.folder)
        before, notes = earlier.record, listed.notes
        if again:
            before = before or read_record(into.folder)  # which says what is wrong with it
            # What the first build was told need not be said again.
            paper, large_print = paper or before.paper_size, large_print or before.large_print
        if before and before.exam and (again or preview is not None) and versions is None and roster is None:
            takers = {each.version: each.student for each in before.papers}
        plan = replace(plan, paper=paper_size_named(paper or plan.paper), large_print=large_print or plan.large_print)
        if seed is None and (plan.seed is None or again) and before and before.exam:
            seed = before.seed
        elif seed is None and plan.seed is None:
            notes += (f"{file} gives no seed, so one is kept in {seed_file(file)}. Keep it from students.",)
        seed, avoided = exam_seed(file, plan, seed), list(records_in(avoid))
        front = before.exam if before and before.seed == seed else None
        dealer = Dealer(plan, seed, fingerprints_of(avoided), front, shapes=shape_seeds(avoided))
        del avoided  # last year's papers can be large
        with at(str(file)):
            head = dealer.head()

        if rekey and before:
            printed, (before, dealer) = before, rekeyed(before, dealer)
            earlier = dataclasses.replace(earlier, record=before, corrected=before.papers != printed.papers)
            notes += tuple(corrections(printed, before)) * (preview is None)
        kept = before.papers if before else ()
        if redraws:
            whose = versions_named(only, (each.version for each in kept), str(into.folder))
            for number in question_numbers(redraw, len(dealer.slots)):
                kept = tuple(redrawn(dealer, kept, number, set(whose or takers)))
                where = f"for {in_words(whose)}" if whose else "on every paper"
                notes += (f"Question {number} has new numbers {where}. Print again.",) * (preview is None)
        if preview is not None:
            takers = _up_to(str(preview), takers, kept)
        with working.workers(building.processes_for(len(takers), len(takers) * len(dealer.slots), workers)) as pool:
            papers: Iterable[Paper] = deal(dealer, takers, kept, drawing_on(pool))
            wishes = (answer_sheets, plan.answer_sheets, bool(before and before.sheet_plan))
            if next(wish for wish in wishes if wish is not None):
                papers = list(papers)
                head = with_sheets(head, dealer, papers, before)
            if preview is None:
                compact, changed = compact_key or plan.compact_key, kept if redraws else ()
                job = building.Job(head, list(takers), papers, printing, True, per_student, progress, compact, changed)
                built = building.build(dataclasses.replace(job, as_printed=rekey), into, earlier, pool, force)
            else:
                last = _last_of(papers, len(takers), progress)
                built = write_preview(replace(head, papers=(last,)), into, printing)
    return dataclasses.replace(built, notes=(*notes, *repeats(built.record, dealer), *built.notes))


def _up_to(typed: str, takers: Takers, kept: Sequence[Paper]) -> Takers:
    """A paper depends on those that are dealt before it, so they are drawn too, though never printed."""
    version, *others = versions_named(typed, takers, "the exam")
    if others:
        raise QbankError("--preview shows one paper. Give one id or version.")
    order = [version] if any(paper.version == version for paper in kept) else in_dealing_order(takers)
    return {each: takers[each] for each in order[: order.index(version) + 1]}


def _last_of(papers: Iterable[Paper], total: int, progress: Progress | None) -> Paper:
    for done, paper in enumerate(papers, 1):
        last = paper
        if progress:
            progress(done, total)
    return last


def repeats(record: Record, dealer: Dealer) -> Iterator[str]:
    """A note on the questions that --avoid could not change."""
    slots = (each for paper in record.papers for each in paper.by_slot().items() if dealer.avoid)
    if numbers := sorted({slot for slot, question in slots if question.fingerprint in dealer.avoid}):
        which = f"question{'s' * (len(numbers) > 1)} {in_words(list(map(str, numbers)))}"
        yield f"Asked again in spite of --avoid, having no other numbers to draw: {which}."
