"""A practice sheet: one paper that takes the families in turn and climbs from easy to hard."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from qbank.core import limits
from qbank.core.errors import QbankError
from qbank.exams.settings import check_settings
from qbank.exams.streams import stream
from qbank.families import FIRST_COURSE, FORWARD_PASS, family_named
from qbank.questions.family import Exhausted, Family, RanOut, Unsuited
from qbank.questions.question import DIFFICULTIES, Difficulty, Question
from qbank.questions.spec import Spec

USUAL_COUNT = 10
OTHERS = 5  # one question in so many of the usual sheet takes any of its level's activations
PLANS = 12  # shapes and activations to try before a slot is given up


def chosen_families(names: Sequence[str | Family[Any]], spec: Spec) -> list[Family[Any]]:
    """The named families or, if none is, those of the forward pass that suit the spec."""
    if names:
        named = list(dict.fromkeys(family_named(each) if isinstance(each, str) else each for each in names))
        check_settings(named, spec)
        return named
    check_settings(list(map(family_named, FORWARD_PASS)), replace(spec, variant=()))
    suited, refusals = [], []
    for family in map(family_named, FORWARD_PASS):
        try:
            family.kind(spec)
            family.plan(spec, stream(0))
        except Unsuited as refusal:
            refusals.append(refusal)
        else:
            suited.append(family)
    if not any("number" in family.answers for family in suited):  # questions in words alone make no sheet
        raise refusals[0]
    return suited


def draw_question(family: Family[Any], spec: Spec, taken: set[str], seed: int, *slot: str | int) -> Question:
    """A question of any shape that the spec allows. It is added to those taken."""
    return draw_planned(family, spec, taken, seed, *slot)[1]


def draw_planned(family: Family[Any], spec: Spec, taken: set[str], seed: int, *slot: str | int) -> tuple[Any, Question]:
    """The same, with the plan that gave it."""
    failure, tried = Exhausted(), []
    for attempt in range(PLANS):
        rng = stream(seed, *slot, attempt)
        plan = family.plan(spec, rng)
        if plan in tried:
            continue
        tried.append(plan)
        try:
            question = family.question(plan, spec, rng, taken)
        except Exhausted as error:
            failure = error
        else:
            taken.add(question.fingerprint)
            return plan, question
    raise failure


def draw_sheet(
    names: Sequence[str | Family[Any]], count: int | None, spec: Spec, seed: int, avoid: Iterable[str] = ()
) -> tuple[Question, ...]:
    families = chosen_families(names, spec)
    any_count, skipped = count is None, 0
    count = max(USUAL_COUNT, len(families)) if count is None else count
    limits.within("the number of questions", count, 1, limits.QUESTIONS)
    if names and count < len(families):
        raise QbankError(f"{len(families)} families need at least {len(families)} questions, not {count}.")
    taken, questions = set(avoid), list[Question]()
    while (slot := len(questions) + skipped) < count:
        family = families[slot % len(families)]
        at_level = replace(spec, difficulty=spec.difficulty or _climb(slot, count))
        if not names and not spec.settings and slot % OTHERS != OTHERS - 1:
            at_level = replace(at_level, settings=FIRST_COURSE[at_level.level])
        try:
            questions.append(draw_question(family, at_level, taken, seed, "sheet", slot))
        except RanOut as error:
            if any_count and family.topics and (questions or slot + 1 < count):
                skipped += 1  # a topic has few questions, and nobody asked for more than it has
                continue
            if (names and not family.fixed) or len(families) == 1:
                raise RanOut(f"question {slot + 1} of {count}: {error}") from None
            families.remove(family)  # it has one question, or nobody asked for it by name: the others fill in
    return tuple(questions)


def _climb(slot: int, count: int) -> Difficulty:
    return DIFFICULTIES[2 * slot if count == 2 else 3 * slot // count]
