"""What goes in each cell of a script: an answer, or a doubt for a person to settle."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from qbank.content.language import speaking
from qbank.content.text import listed
from qbank.core.errors import QbankError
from qbank.core.numbers import Vector, never_thousands, rounded
from qbank.exams.answer_sheets import SheetPage
from qbank.exams.record import Paper
from qbank.marking.carried import credits
from qbank.marking.cells import read_cell
from qbank.marking.register import plain_id
from qbank.marking.verdict import judge
from qbank.maths.notation import Conventions
from qbank.questions.fields import AnswerField, fields_of
from qbank.questions.question import Part, Question, Slip
from qbank.questions.ticks import TRUTH_LETTERS, UNSAID
from qbank.scanning.scripts import ScannedScript
from qbank.scanning.store import NAME, STUDENT, Reading, Scan

UNEXPECTED = "It is not the key, a known mistake, or what follows from an earlier answer."
AMBIGUOUS = "The writing is unclear, and one box from another likely answer."
USUAL = 0.7  # the share of ids that must have one length for another length to be odd


@dataclass(frozen=True)
class Proposal:
    text: str | None  # empty for a blank, and None if there is nothing to propose
    doubt: str = ""
    seen: tuple[tuple[Scan, Reading | None], ...] = ()  # what a person should look at; None for the whole page


def decide(script: ScannedScript, pages: Sequence[SheetPage], paper: Paper) -> dict[str, Proposal]:
    """By column, from the scans alone."""
    seen: dict[tuple[str, int], list[tuple[Scan, Reading]]] = defaultdict(list)
    for scan in script.scans:
        for reading in scan.readings:
            seen[reading.column, reading.entry].append((scan, reading))
    entries = {key: _agreed(each) for key, each in seen.items()}
    for page in (each for each in pages if each.page not in script.read):
        unread = tuple((scan, None) for scan in script.unread.get(page.page, ()))
        gap = Proposal(None, f"Sheet {page.page} is {'out of date or unreadable' if unread else 'missing'}.", unread)
        entries |= {(box.column, box.entry or 0): gap for box in page.boxes}
    fields = (field for number, question in enumerate(paper.questions, 1) for field in fields_of(question, number))
    absent = Proposal(None, "The sheets have no place for this answer.")
    decisions = {
        field.id: _whole(field, [entries.get((field.id, entry), absent) for entry in range(field.size)])
        for field in fields
    }
    if not paper.student:
        decisions[STUDENT] = _student([*seen[STUDENT, 0], *seen[NAME, 0]])
    return decisions


def _agreed(seen: Sequence[tuple[Scan, Reading]]) -> Proposal:
    """A better scan settles a doubt, but only if no scan suggests anything else."""
    texts = list(dict.fromkeys(reading.text for _, reading in seen if reading.text is not None))
    if len({_value(text) for text in texts}) > 1:
        return Proposal(None, f"The scans disagree: {listed([text or 'blank' for text in texts])}.", tuple(seen))
    doubts = [reading.doubt for _, reading in seen]
    # Two marks or a crossing-out that one scan shows are there, whatever another has lost.
    unread = [reading for _, reading in seen if reading.text is None]
    refuted = next((reading.doubt for reading in unread if not reading.poor), "")
    if texts == [""]:  # the blank may be on an unused copy of the sheet
        refuted = refuted or next((reading.doubt for reading in unread if reading.is_hidden), "")
    proposed = texts[0] if texts and (texts[0] or not refuted) else None
    return Proposal(proposed, refuted or (doubts[-1] if all(doubts) else ""), tuple(seen))


def _value(text: str) -> str:
    return text.rstrip("0").rstrip(".") if "." in text else text


def _whole(field: AnswerField, entries: Sequence[Proposal]) -> Proposal:
    if len(entries) == 1:
        return entries[0]
    texts, seen = [each.text for each in entries], tuple(pair for each in entries for pair in each.seen)
    doubt = " ".join(dict.fromkeys(each.doubt for each in entries if each.doubt))
    if None in texts or not any(texts):
        return Proposal(None if None in texts else "", doubt, seen)
    if field.kind == "truth":  # a statement may be left blank
        return Proposal("".join(text or TRUTH_LETTERS[UNSAID] for text in texts), doubt, seen)
    rows = "; ".join(", ".join(text or "0" for text in row) for row in field.in_rows(texts))
    return Proposal(f"[{rows}]", doubt or "An entry is empty." * ("" in texts), seen)


def _student(seen: Sequence[tuple[Scan, Reading]]) -> Proposal:
    """The id is what joins the pages, so every one must show it."""
    ids = [reading for _, reading in seen if reading.column == STUDENT]
    best = min(ids, key=lambda each: (bool(each.doubt), not each.text), default=Reading(STUDENT, doubt="It has no id."))
    differ = any(each.text != best.text for each in ids)
    return Proposal(best.text, best.doubt or "The sheets do not all show the same id." * differ, tuple(seen))


def id_alone(script: ScannedScript) -> dict[str, Proposal]:
    """Enough of a script's decisions to check the other scripts' ids against."""
    return {STUDENT: _student([(scan, each) for scan in script.scans for each in scan.readings])}


def is_untouched(decisions: Mapping[str, Proposal]) -> bool:
    """As the sheet of someone who stayed away is."""
    return all(each.text == "" for each in decisions.values())


def checked(decisions: Mapping[str, Proposal], paper: Paper, conventions: Conventions) -> dict[str, Proposal]:
    """With a doubt on each number that nothing explains. The key adds doubts, and changes no reading."""
    result = dict(decisions)
    for number, question in enumerate(paper.questions, 1):
        fields, given = fields_of(question, number), dict[str, Vector]()
        for field in fields:
            if field.part and (text := decisions[field.id].text):
                try:
                    with speaking(conventions.spoken):
                        text = _as_decimals(text, question, field)
                    result[field.id] = replace(decisions[field.id], text=text)
                    given[field.part.name] = read_cell(text, question, field).values
                except QbankError as error:
                    result[field.id] = replace(decisions[field.id], doubt=str(error))
        for field in fields:
            if field.kind != "numbers" or not field.part or field.part.name not in given or result[field.id].doubt:
                continue
            verdict = judge(question, field.part, given[field.part.name])
            known = verdict.right or any(_is_borne_out(slip, question, field.part, given) for slip in verdict.slips)
            if not known and (
                field.part is question.parts[0] or credits(question, given, conventions)[field.part.name] == "wrong"
            ):
                result[field.id] = replace(result[field.id], doubt=UNEXPECTED)
            elif _could_be_another(decisions[field.id], given[field.part.name], question, field):
                result[field.id] = replace(result[field.id], doubt=AMBIGUOUS)
    return result


def _as_decimals(text: str, question: Question, field: AnswerField) -> str:
    """A sheet's point is a decimal one. The cell stays as it was written unless grading would read it otherwise."""
    if (longer := never_thousands(text)) == text:
        return text
    return text if read_cell(text, question, field).values == read_cell(longer, question, field).values else longer


def _is_borne_out(slip: Slip, question: Question, part: Part, given: Mapping[str, Vector]) -> bool:
    """Not if a later answer is right, where the mistake would have spoilt it."""
    return all(
        later.matches(given[later.name], slip.values[later.name], question.places)
        for later in question.parts[question.parts.index(part) + 1 :]
        if later.name in given and later.rounded and judge(question, later, given[later.name]).right
    )


def _could_be_another(decision: Proposal, values: Vector, question: Question, field: AnswerField) -> bool:
    """Whether the next best reading of one box would give the key or a known mistake."""
    if not (part := field.part):
        return False
    known = (field.key, *(slip.values[part.name] for slip in question.slips))
    others = [each for each in known if tuple(rounded(value, question.places) for value in each) != values]
    rivals = (
        (*values[: reading.entry], Decimal(rival), *values[reading.entry + 1 :])
        for _, reading in decision.seen
        if reading
        for rival in reading.rivals
    )
    return any(part.matches(rival, each, question.places) for rival in rivals for each in others)


def check_ids(scripts: Iterable[dict[str, Proposal]]) -> None:
    """Add a doubt to each id that is read twice, or is not as long as the others."""
    having = [each for each in scripts if STUDENT in each and each[STUDENT].text]
    ids = [each[STUDENT].text or "" for each in having]
    uses, lengths = Counter(map(plain_id, ids)), Counter(map(len, ids))
    for decisions, id in zip(having, ids, strict=True):
        usual, count = lengths.most_common(1)[0]
        if uses[plain_id(id)] > 1:
            decisions[STUDENT] = replace(decisions[STUDENT], doubt="Another script has this id.")
        elif len(id) != usual and count >= USUAL * len(ids):
            decisions[STUDENT] = replace(decisions[STUDENT], doubt=f"Most ids have {usual} digits.")
