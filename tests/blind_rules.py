"""Rules that see only the printed options, as a test-wise student would. They share no code with qbank."""

import re
from collections import Counter
from math import dist

RANGES = {
    "relu": (0, None),
    "sigmoid": (0, 1),
    "softmax": (0, 1),
    "satlin": (0, 1),
    "step": (0, 1),
    "tanh": (-1, 1),
    "bipolar_sigmoid": (-1, 1),
    "sign": (-1, 1),
}


def others(options, index):
    return options[:index] + options[index + 1 :]


def traits(printed):
    """A number for each option, by each way of telling them apart."""
    options = [[float(text) for text in option] for option in printed]
    mean = [sum(column) / len(column) for column in zip(*options, strict=True)]

    def each(f):
        return [round(f(option), 9) for option in options]

    def against(f, combine=sum):
        return [round(combine(f(a, b) for b in others(options, i)), 9) for i, a in enumerate(options)]

    def pairs(a, b):
        return zip(a, b, strict=True)

    return {
        "letter": list(range(len(options))),
        "sum": each(sum),
        "first entry": each(lambda v: v[0]),
        "last entry": each(lambda v: v[-1]),
        "largest entry": each(max),
        "spread": each(lambda v: max(v) - min(v)),
        "size": each(lambda v: sum(map(abs, v))),
        "distance from 0.5": each(lambda v: sum(abs(entry - 0.5) for entry in v)),
        "distance from the mean": each(lambda v: dist(v, mean)),
        "distance to the nearest": against(dist, lambda distances: min(distances, default=0)),
        "distance to the rest": against(dist),
        "zeros": each(lambda v: v.count(0)),
        "ones": each(lambda v: v.count(1)),
        "negatives": each(lambda v: sum(entry < 0 for entry in v)),
        "length": [len("".join(option)) for option in printed],
        "digits": [sum(len(text.rstrip("0") if "." in text else text) for text in option) for option in printed],
        "shared entries": against(lambda a, b: sum(x == y for x, y in pairs(a, b))),
        "shared signs": against(lambda a, b: sum((x < 0) == (y < 0) for x, y in pairs(a, b))),
        "mirror images": against(
            lambda a, b: (
                all(round(x + y, 9) == 0 for x, y in pairs(a, b)) or all(round(x + y, 9) == 1 for x, y in pairs(a, b))
            )
        ),
    }


def word_traits(texts):
    """The same for options in words."""
    words = [set(re.findall("[a-z]+", text.lower())) for text in texts]
    return {
        "letter": list(range(len(texts))),
        "length": [len(text) for text in texts],
        "words": [len(text.split()) for text in texts],
        "maths": [text.count("$") for text in texts],
        "commas": [text.count(",") for text in texts],
        "absolutes": [len(each & {"always", "never", "only", "must", "every", "cannot", "all"}) for each in words],
        "hedges": [len(each & {"can", "may", "usually", "often"}) for each in words],
        "shared words": [sum(len(each & other) for other in others(words, i)) for i, each in enumerate(words)],
    }


def chances(traits, key):
    """For each rule, the chance that it picks the key. Ties are split evenly."""
    found = {}
    for name, values in traits.items():
        order = sorted(values)
        for rule, wanted in (
            ("least", order[0]),
            ("second least", order[1 % len(order)]),
            ("second most", order[-2 % len(order)]),
            ("most", order[-1]),
        ):
            found[f"{rule}: {name}"] = (values[key] == wanted) / values.count(wanted)
    return found


def in_range(question, option):
    """Whether an option is a value that the output's activation can take."""
    activation = question.problem.layers[-1].activation if question.problem else None
    name = question.parts[-1].name
    low, high = RANGES.get(activation, (None, None)) if name.startswith("a[") else (None, None)
    values = option.values[name]
    if activation == "softmax" and low is not None and abs(sum(values) - 1) > 0.01:
        return False
    if activation in ("step", "sign") and low is not None:
        return set(values) <= {low, high}
    return (low is None or min(values) >= low) and (high is None or max(values) <= high)


def scores(questions):
    """The share of questions that each rule gets right, alone and after striking out impossible values."""
    totals = Counter()
    for question in questions:
        if not question.parts:
            totals.update(
                chances(word_traits([option.text for option in question.options]), question.options.index(question.key))
            )
            continue
        for prefix, options in (
            ("", question.options),
            ("in range, ", [o for o in question.options if in_range(question, o)]),
        ):
            printed = [[format(value, "f") for values in o.values.values() for value in values] for o in options]
            key = [option.mistake for option in options].index(None)
            for rule, chance in chances(traits(printed), key).items():
                totals[prefix + rule] += chance
    return {rule: total / len(questions) for rule, total in totals.items()}
