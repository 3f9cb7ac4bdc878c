"""Error carried forward: a later part that is rightly worked from the student's own wrong answers."""

from collections.abc import Mapping

import msgspec
from msgspec.structs import replace

from qbank import limits
from qbank.bank.parametrised import results_from
from qbank.families import family_named
from qbank.marking.verdict import judge
from qbank.maths.notation import Conventions
from qbank.maths.work import Values
from qbank.numbers import Vector
from qbank.questions.calculation import Calculation
from qbank.questions.question import Part, Question
from qbank.questions.spec import Spec

NEAR = 20  # tolerances: a wider miss is never put down to rounding


def carried_forward(question: Question, part: Part, answers: Mapping[str, Vector], conventions: Conventions) -> bool:
    """Whether the answer to `part`, which is not the key, follows from wrong answers to the parts before it.

    `answers` holds the student's values by part name, for this part and any others that were answered.
    """
    earlier = [
        each
        for each in question.parts[: question.parts.index(part)]
        if each.name in answers and not _trivial(question, each, part, answers)
    ]
    wrong = [
        each for each in earlier if not each.accepts(answers[each.name], question.answer[each.name], question.places)
    ]
    if not wrong or part.conditions:
        return False
    # A student may go on from a right answer as they wrote it, or with the guard digits in their calculator.
    ways = (wrong, earlier) if len(wrong) < len(earlier) else (wrong,)
    return any(_follows(question, part, used, answers, conventions) for used in ways)


def _follows(
    question: Question, part: Part, used: list[Part], answers: Mapping[str, Vector], conventions: Conventions
) -> bool:
    written, start = answers[part.name], {each.name: answers[each.name] for each in used}
    result = _results(question, start, conventions).get(part.name, ())
    if part.matches(written, result, question.places):
        return True
    tolerance = part.tolerance(question.places)
    if len(result) != len(written) or any(abs(w - r) > NEAR * tolerance for w, r in zip(written, result, strict=True)):
        return False
    # A wrong answer had guard digits too. Allow what half a unit in each of its entries would change.
    fine = replace(question, places=min(question.places + 3, limits.PLACES))
    centre = _results(fine, start, conventions).get(part.name, result)
    slack = [tolerance] * len(result)
    for name in (each.name for each in used if each.rounded):
        for index in range(len(start[name])):
            nudged = tuple(value + (at == index) * tolerance / 2 for at, value in enumerate(start[name]))
            moved = _results(fine, start | {name: nudged}, conventions).get(part.name, centre)
            slack = [room + abs(m - c) for room, m, c in zip(slack, moved, centre, strict=False)]
    return all(abs(w - c) <= room for w, c, room in zip(written, centre, slack, strict=False))


def _trivial(question: Question, earlier: Part, later: Part, answers: Mapping[str, Vector]) -> bool:
    """Whether an earlier answer takes the work out of the later part."""
    values = answers[earlier.name]
    if not any(values) and not earlier.names:
        return True
    all_alike = len(values) > 1 and len(set(values)) == 1  # softmax of [2, 2]
    saturated = later.rounded and all(value == int(value) for value in answers[later.name])  # sigmoid of 100
    # 1 and -1 are what a student writes without reading the question, unless the true value is thereabouts.
    guessed = all(abs(v) == 1 for v in values) and any(
        abs(v - k) > 1 for v, k in zip(values, question.answer[earlier.name], strict=True)
    )
    if earlier.whole or not (all_alike or saturated or guessed):
        return False
    return not judge(question, earlier, values).slips  # what a known slip gives was honestly come by


def _results(question: Question, answers: Values, conventions: Conventions) -> Values:
    """What the family's solver gets from these answers. Nothing, if it is not installed or cannot go on from them."""
    try:
        if question.source == question.family:  # an instructor's own, whose formulas are in the record
            return results_from(question, answers)
        family = family_named(question.family)
        if not isinstance(family, Calculation):
            return {}
        spec = Spec(places=question.places, conventions=conventions)
        return family.results(family.problem_of(question), spec, answers)
    except (ArithmeticError, LookupError, ValueError, msgspec.ValidationError):
        return {}
