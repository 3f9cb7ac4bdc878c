"""A second slip in one calculation: a later part that is a known mistake, made on the student's own wrong answer."""

from qbank.core.numbers import all_rounded
from qbank.marking.reworking import Reworking
from qbank.marking.verdict import fitting_slips
from qbank.maths.notation import notation
from qbank.maths.work import Mistake, Values, Work
from qbank.questions.family import worded
from qbank.questions.question import Part, Slip
from qbank.questions.slips import is_class, like_arithmetic


def second_slips(reworking: Reworking, part: Part, answers: Values) -> dict[Mistake, Slip]:
    """The mistakes that lead from the earlier answers to this part's, unless plain arithmetic or luck would as well."""
    question, written = reworking.question, answers[part.name]
    places, key, before = question.places, question.answer, question.parts[: question.parts.index(part)]
    start = {
        each.name: answers[each.name]
        for each in before
        if each.name in answers and not each.accepts(answers[each.name], key[each.name], places)
    }
    if not start or part.conditions or is_class(part, written) or not any(written):
        return {}
    honest = reworking.run(start)
    if honest is None or like_arithmetic(part, written, all_rounded(honest.values[part.name], places), places):
        return {}

    def gives(slipped: Work, each: Part) -> bool:
        return each.matches(answers[each.name], all_rounded(slipped.values[each.name], places), places)

    # An earlier answer that needs no other mistake to explain it rules out any that would have changed it.
    answered = (each for each in before if each.name in answers)
    explained = [each for each in answered if gives(honest, each) or fitting_slips(question, each, answers)]
    later = [each for each in question.parts[len(before) + 1 :] if each.name in answers]
    first = min(honest.reached[name] for name in start)
    found: dict[Mistake, Slip] = {}
    borne_out: dict[Mistake, Slip] = {}  # by the later answers too
    for mistake in reworking.mistakes:
        step = honest.chances.get(mistake.name, 0)
        slipped = reworking.run(start, mistake=mistake) if first < step <= honest.reached[part.name] else None
        if not slipped or not gives(slipped, part):
            continue
        if all(slipped.values[each.name] == honest.values[each.name] or gives(slipped, each) for each in explained):
            named = {worded(mistake, notation(reworking.conventions)): Slip(mistake.name, answers, step)}
            found |= named
            borne_out |= named if all(gives(slipped, each) for each in later) else {}
    return borne_out or found
