"""Corrected keys for papers that are already printed. All that students saw stays, so their answers still fit."""

import dataclasses
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from qbank.bank.own import OTHERWISE_ASKED, OwnQuestion, Reprints
from qbank.content.blocks import Block, Paragraph
from qbank.content.text import counted
from qbank.core.errors import QbankError
from qbank.exams.dealing import Dealer
from qbank.exams.digit_boxes import digits_for
from qbank.exams.record import Paper, Record
from qbank.questions.fields import fields_of
from qbank.questions.question import Question
from qbank.questions.write_up import rounding


def rekeyed(record: Record, dealer: Dealer) -> tuple[Record, Dealer]:
    """The record with the keys that the question files now give, and a dealer that keeps its papers."""
    front, sections = record.exam, tuple(section.division for section in dealer.sections)
    if (
        not front
        or (record.seed, record.conventions) != (dealer.seed, dealer.exam.conventions)
        or [(each.stream, each.count) for each in front.sections] != [(each.stream, each.count) for each in sections]
    ):
        raise QbankError(
            "--rekey corrects your own questions, but the sections, the conventions, the seed or an option "
            "are not as they were built. Undo that change, or give the first build's options again."
        )
    edited = {
        slot for slot, section in front.by_number.items() if all(section.revision != each.revision for each in sections)
    }
    papers = tuple(_paper(paper, edited, record, dealer) for paper in record.papers)
    front = replace(front, sections=sections)
    return replace(record, exam=front, papers=papers), dataclasses.replace(dealer, before=front)


def corrections(before: Record, after: Record) -> Iterator[str]:
    """Notes on the keys that differ."""
    changed: dict[str, set[str]] = {}
    for paper, corrected in zip(before.papers, after.papers, strict=True):
        for old, new in zip(paper.questions, corrected.questions, strict=True):
            if [(each.key, each.final) for each in fields_of(old)] != [
                (each.key, each.final) for each in fields_of(new)
            ]:
                changed.setdefault(old.source, set()).add(paper.version)
    for name, versions in changed.items():
        yield f"The key of '{name}' is corrected on {counted(len(versions), 'paper')}."
    if changed:
        yield "The questions are as they were printed. Grade again; marks that were given by hand stay."
    else:
        yield (
            "No key has changed."
            if before.papers == after.papers
            else "No key has changed, but solutions or mistakes have."
        )


def _paper(paper: Paper, edited: set[int], record: Record, dealer: Dealer) -> Paper:
    questions = paper.by_slot()
    for slot, old in questions.items():
        if slot not in edited or not old.source:
            continue
        try:
            questions[slot] = new = _question(old, slot, dealer)
            boxes = record.sheet_plan.digits[slot - 1] if record.sheet_plan else None
            if boxes and digits_for(new, boxes) != digits_for(old, boxes):
                raise Reprints("its new key needs other boxes than the answer sheet has")
        except Reprints as why:
            raise QbankError(
                f"the key of '{old.source}' cannot be corrected on paper {paper.version}: {why}. "
                f"If it cannot be marked as it was printed, undo the edit and use `qbank grade --drop {old.source}`."
            ) from None
    return replace(paper, questions=tuple(questions.values()))


def _question(old: Question, slot: int, dealer: Dealer) -> Question:
    planned = next((each for each in dealer.slots[slot - 1].families if each.family.name == old.source), None)
    if not planned or not isinstance(planned.family, OwnQuestion):
        raise Reprints("the exam no longer asks it there")
    new = planned.family.asked_again(old, planned.plan, planned.spec)
    if _asked(new) != _asked(old) or old.points != dealer.slots[slot - 1].points:
        raise Reprints(OTHERWISE_ASKED)
    return replace(
        new,
        stem=old.stem,
        says_to_round=old.says_to_round,
        tasks=tuple(replace(task, text=was.text) for was, task in zip(old.tasks, new.tasks, strict=True)),
        points=old.points,
        fingerprint=old.fingerprint,  # the desk's comments go by it
    )


def _asked(question: Question) -> tuple[object, ...]:
    """What a student was shown, but for the options and for the request to round, which goes by the key."""

    def words(blocks: Sequence[Block]) -> list[object]:
        how = rounding(question.places)
        texts = (each.text.removesuffix(how).strip() if isinstance(each, Paragraph) else each for each in blocks)
        return list(filter(None, texts))

    fields = [
        (each.kind, each.rows, each.columns, each.share, each.rule, words(each.text)) for each in fields_of(question)
    ]
    blanks = [(part.symbol, part.whole) for part in question.parts]
    return question.kind, question.places, words(question.stem), question.figure, fields, blanks
