"""The promises that every question keeps, checked on the question as a record stores it."""

import re
from decimal import Decimal
from itertools import combinations

import msgspec
from mpmath import mpf
from oracles import truth
from oracles.network import forward
from oracles.slips import slips_are_right
from printed import check_line, half_up, number, same
from support import spec_with

from qbank.core.numbers import rounded
from qbank.exams.streams import stream
from qbank.families import family_named, family_names, solver_of
from qbank.maths.notation import notation
from qbank.maths.work import Work
from qbank.networks.activations import ACTIVATIONS
from qbank.questions.family import Unsuited

UGLY = re.compile(r"[-+] -\d|\\times -|--|(?<![\d.])-0(\.0*)?(?![\d.])|\d{18}|\dE[-+]\d|<[a-z_]+>|<[\w ]*\|[\w ]*>")
NETWORKS = ("neuron", "layer", "network", "augmented")


def kinds_of_question():
    """Every family, with each of its variants and each activation that changes it, as constraints."""
    for name in family_names():
        family = family_named(name)
        for variant in family.variants or (None,):
            constraints = {"variant": (variant,)} if variant else {}
            plans = {}
            for activation in ACTIVATIONS:
                try:
                    plan = family.plan(spec_with(activation=(activation,), **constraints), stream(0))
                except Unsuited:
                    continue
                plans.setdefault(repr(plan), activation)
            for activation in plans.values() if len(plans) > 1 else (None,):
                yield name, constraints | ({"activation": (activation,)} if activation else {})


def label(kind):
    name, constraints = kind
    return "-".join([name, *(value for (value,) in constraints.values())])


def check_promises(question, spec):
    data = msgspec.json.decode(msgspec.json.encode(question))
    reads_like_a_textbook(data)
    options_are_named_mistakes(question)
    if question.parts:
        key_is_right(question, data, msgspec.structs.asdict(spec.conventions))
        slips_are_right(data, msgspec.structs.asdict(spec.conventions))
        working_is_true(question)
        honest_rounding_is_accepted(question, spec)
    if question.family in NETWORKS:
        draw_is_worth_doing(data)


def key_is_right(question, data, conventions):
    true = truth(data, conventions)
    for part in question.parts:
        tolerances = part.tolerances(question.answer[part.name], question.places)
        for key, value, tolerance in zip(data["answer"][part.name], true[part.name], tolerances, strict=True):
            value = mpf(value)
            assert same(number(key), half_up(value, question.places)), (part.name, key, value)
            assert abs(number(key) - value) * 10**question.places < 0.49, "near a tie"
            assert tolerance or same(number(key), value), "called exact, but rounded"
            assert part.rounded or not tolerance, "exact, but given a tolerance"
            assert same(number(key), value) or abs(Decimal(key)) >= 10 * tolerance, "too small to mean anything"


def working_is_true(question):
    lines = [line for step in question.solution.steps for line in step.lines]
    for line in lines:
        check_line(line)
    last = question.parts[-1]
    if not last.names and not last.conditions:
        cells = [
            cell
            for step in question.solution.steps
            for block in step.blocks
            for row in getattr(block, "rows", ())
            for cell in row
        ]
        shown = {Decimal(found) for text in (*lines, *cells) for found in re.findall(r"-?\d+(?:\.\d+)?", text)}
        assert set(question.answer[last.name]) <= shown, "the working does not reach the key"
    assert all(1 <= each.step <= len(question.solution.steps) for each in (*question.slips, *question.parts))


def honest_rounding_is_accepted(question, spec):
    family, work = solver_of(question), Work(notation(spec.conventions), places=question.places)
    family.solve(family.problem_of(question), work)
    for part in question.parts:
        values = tuple(rounded(value, question.places) for value in work.values[part.name])
        assert part.accepts(values, question.answer[part.name], question.places)


def options_are_named_mistakes(question):
    assert bool(question.options) == (question.kind == "choice")
    if not question.options:
        return
    names = [option.mistake for option in question.options]
    assert names.count(None) == 1
    assert len(set(names)) == len(names)
    assert all(name in question.mistakes for name in names if name)
    assert question.key.values == question.answer
    assert len({question.option_text(option) for option in question.options}) == len(names)
    if not question.parts:
        return
    for one, other in combinations(question.options, 2):
        assert any(
            a != b and abs(a - b) >= 3 * tolerance
            for part in question.parts
            for tolerances in [part.tolerances(question.answer[part.name], question.places)]
            for a, b, tolerance in zip(one.values[part.name], other.values[part.name], tolerances, strict=True)
        )
    for part in question.parts:
        assert (
            len({value.as_tuple().exponent for option in question.options for value in option.values[part.name]}) == 1
        )
    for option in question.options:
        right = all(
            part.accepts(option.values[part.name], question.answer[part.name], question.places)
            for part in question.parts
        )
        assert right == (option.mistake is None)


def draw_is_worth_doing(data):
    problem, values = data["problem"], forward(data["problem"])
    assert all(number(x) not in (0, 1) for x in problem["x"])
    for index, layer in enumerate(problem["layers"], 1):
        z, a = values[f"z[{index}]"], values[f"a[{index}]"]
        assert all(number(w) not in (0, 1) for row in layer["W"] for w in row)
        assert all(number(b) != 0 for b in layer["b"])
        assert not any(same(value, 0) for value in z)
        if len(a) > 1:
            assert any(a), "a dead layer"
            assert layer["W"] != [list(column) for column in zip(*layer["W"], strict=True)], "symmetric"
        if layer["activation"] == "relu" and index == len(problem["layers"]) > 1:
            assert any(a), "a network that ends in 0"
        if layer["activation"] == "tanh":
            assert all(abs(before - after) > 0.01 for before, after in zip(z, a, strict=True)), "tanh changes nothing"
        if layer["activation"] in ("sigmoid", "tanh", "bipolar_sigmoid"):
            assert all(abs(value) < 0.98 for value in a) and (layer["activation"] != "sigmoid" or min(a) > 0.02)


def reads_like_a_textbook(data):
    text = "\n".join(strings(data | {"fingerprint": ""}))
    assert not (ugly := UGLY.search(text)), text[max(0, ugly.start() - 60) : ugly.end() + 20]


def strings(data):
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from strings(item)
