"""Students who know nothing, and students who slip once and carry on honestly."""

import re
from decimal import Decimal
from itertools import count, cycle, product

import msgspec

from qbank.core.numbers import decimals, rounded, unit
from qbank.families import solver_of
from qbank.marking.carried import credits
from qbank.marking.verdict import fitting_slips
from qbank.maths.notation import Conventions, notation
from qbank.maths.work import Work
from qbank.questions.spec import Spec

D = Decimal
CONSTANTS = [
    *map(D, (0, 1, -1, 2, -2, 3, 5, -5, 10, 100)),
    *(D(n) / 10**4 for n in (5000, -5000, 1000, 2500, 3000, 1, 10, 1250)),
]


def share(question, answers):
    credit = credits(question, answers, Conventions())
    earned = sum(part.share for part in question.parts if credit.get(part.name) in ("right", "carried"))
    return earned / sum(part.share for part in question.parts)


def printed(question):
    """The problem's lists of numbers by their keys, such as x and the W of layer 1."""
    found = {}

    def flat(value):
        if isinstance(value, list | tuple):
            return [number for each in value for number in flat(each)]
        return [D(value)] if re.fullmatch(r"-?[\d.]+", str(value)) else []

    data = msgspec.to_builtins(question.problem or question.data)
    for number, layer in enumerate(data.get("layers", ()), 1):
        found |= {f"{key}[{number}]": flat(value) for key, value in layer.items()}
    return {
        key: values for key, values in (found | {key: flat(value) for key, value in data.items()}).items() if values
    }


def filled(question, first, rest=None, copying=False):
    """`first` fills the first part and `rest` the others. With `copying`, new weights are the old ones."""
    answers, given = {}, printed(question)
    for index, part in enumerate(question.parts):
        source = rest if index and rest is not None else first
        old = given.get(part.name.removeprefix("new ")) if copying else None
        if numbers := old or (given.get(source) if isinstance(source, str) else source):
            numbers = cycle(numbers)
            values = [next(numbers) for _ in question.answer[part.name]]
            answers[part.name] = tuple(D(int(abs(v)) % len(part.names)) if part.names else v for v in values)
    return answers


def counting(question, step):
    numbers, answers = (step * n for n in count(1)), filled(question, [D(0)], copying=True)
    return {name: values if any(values) else tuple(next(numbers) for _ in values) for name, values in answers.items()}


def borrowed(question, answers):
    fits = {part.name for part in question.parts if len(answers.get(part.name, ())) == len(question.answer[part.name])}
    return {name: answers[name] for name in fits}


def fixed_ways(others):
    """By name. `others` are questions like those to be answered, whose answers can be learnt by heart."""
    ways = {}
    lists = (
        [[value] for value in CONSTANTS] + [[D(a), D(b)] for a, b in ((0, 1), (1, 0), (1, -1))] + [[D(0)] * 3 + [D(1)]]
    )
    sources = [*lists, *sorted({key for each in others for key in printed(each)})]
    for first, copying in product(sources, (False, True)):
        for rest in (None, [D(0)], [D(1)]) if not copying else (None,):
            ways[f"{first}, then {rest}, copying={copying}"] = lambda q, a=(first, rest, copying): filled(q, *a)
    for rest in ([D(0)], [D(1)], [D(-1)]):
        ways[f"blank, then {rest}"] = lambda q, rest=rest: filled(q, [], rest)
    for step in (D("0.0001"), D("0.001"), D("0.1"), D(1)):
        ways[f"counting in {step}"] = lambda q, step=step: counting(q, step)
    for index, other in enumerate(others):
        ways[f"the key of paper {index}"] = lambda q, key=other.answer: borrowed(q, key)
        # A made-up start and all that follows from it, learnt by heart.
        start = CONSTANTS[index % len(CONSTANTS)]
        first = other.parts[0]
        chain = followed(other, {first.name: filled(other, [start])[first.name]})
        ways[f"what follows from {start} on paper {index}"] = lambda q, chain=chain: borrowed(q, chain)
    return ways


def followed(question, start, places=None):
    """All the parts, worked on from these. With `places`, every step is rounded."""
    family, work = solver_of(question), Work(notation(Conventions()), places=places, answers=start)
    try:
        family.solve(family.problem_of(question), work)
        return {p.name: tuple(rounded(v, question.places) for v in work.values[p.name]) for p in question.parts} | start
    except (ArithmeticError, LookupError):
        return start


def is_computed(question, part):
    key = question.answer[part.name]
    return not (part.names or part.conditions or (part.whole and max(map(abs, key)) <= 2))


def pen_slips(question, part, sizes=(-2, -1, 1, 2)):
    """The part's key with one entry out in its last digit."""
    key = question.answer[part.name]
    for (entry, value), size in product(enumerate(key), sizes):
        digit = unit(question.places if part.rounded else decimals(value))
        values = (*key[:entry], value + size * digit, *key[entry + 1 :])
        if not part.accepts(values, key, question.places):
            yield values


def kept(question):
    """For each small slip and each later part, whether honest work from there on earns that part's marks."""
    for index, part in enumerate(question.parts[:-1]):
        if not is_computed(question, part):
            continue
        right = {each.name: question.answer[each.name] for each in question.parts[:index]}
        for number, values in enumerate(pen_slips(question, part, (-9, -3, 2, 5) if part.rounded else (-2, -1, 1, 2))):
            answers = followed(question, {part.name: values}, question.places if number % 2 else None) | right
            credit = credits(question, answers, Conventions())
            yield from (credit.get(each.name) in ("right", "carried") for each in question.parts[index + 1 :])


def blamed(question):
    """For each slip of the pen in the first part that is computed, whether a mistake is named for it."""
    for index, part in enumerate(question.parts):
        if is_computed(question, part):
            right = {each.name: question.answer[each.name] for each in question.parts[:index]}
            for values in pen_slips(question, part):
                yield bool(fitting_slips(question, part, followed(question, {part.name: values}) | right))
            return


def named(question):
    """For each of the family's mistakes that gives a wrong answer, whether the student is told of it."""
    family = solver_of(question)
    for slip in family.pose(family.problem_of(question), Spec(answer="number", places=question.places)).slips:
        wrong = (
            p for p in question.parts if not p.accepts(slip.values[p.name], question.answer[p.name], question.places)
        )
        if part := next(wrong, None):
            yield any(each.mistake == slip.mistake for each in fitting_slips(question, part, slip.values))


def rate(measure, questions):
    found = [each for question in questions for each in measure(question)]
    return sum(found) / len(found) if found else None


def best_fixed_way(questions, others):
    scores = {
        name: sum(share(q, way(q)) for q in questions) / len(questions) for name, way in fixed_ways(others).items()
    }
    return max(scores.items(), key=lambda each: each[1])
