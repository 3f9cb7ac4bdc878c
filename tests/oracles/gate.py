"""By running the neuron. A choice of weights has no one true value, so it is returned only if it works."""

from itertools import product

from oracles.perceptron import exact, printed, step


def all_inputs(problem, width):
    return [exact(row) for row in product((-1 if problem.get("activation") == "sign" else 0, 1), repeat=width)]


def outputs(w, b, problem, conventions):
    return [step(exact(w) @ x + exact([b])[0], problem, conventions) for x in all_inputs(problem, len(w))]


def works(answer, problem, conventions):
    """Whether an answer to "choose weights" computes the target."""
    w, b = list(answer), problem.get("b")
    if b is None:
        b = exact([w.pop()])[0] * (-1 if conventions["bias"] == "threshold" else 1)
    return outputs(w, b, problem, conventions) == list(exact(problem["target"]))


def name_of(on):
    odd = [row.bit_count() % 2 == 1 for row in range(len(on))]
    rest = len(on) - 1
    patterns = {
        "AND": [False] * rest + [True],
        "OR": [False] + [True] * rest,
        "NAND": [True] * rest + [False],
        "NOR": [True] + [False] * rest,
        "XOR": odd,
        "XNOR": [not each for each in odd],
    }
    return next((name for name, pattern in patterns.items() if pattern == on), "other")


def truth(question, conventions):
    problem = question["data"]
    if problem["find"] == "weights":
        (name,) = question["answer"]
        assert works(question["answer"][name], problem, conventions)
        for option in question["options"]:
            assert works(option["values"][name], problem, conventions) == (option["mistake"] is None)
        return question["answer"]

    w, (b,) = exact(problem["w"]), exact([problem["b"]])
    if problem["find"] == "boundary":
        p, c = -b / w  # the line through (p, 0) and (0, c)
        return {"slope": printed([(c - 0) / (0 - p)]), "intercept": printed([c]), "x1_intercept": printed([p])}

    values, inputs = {}, all_inputs(problem, len(w))
    if hidden := problem.get("hidden"):
        for number, (row, bias) in enumerate(zip(hidden["W"], hidden["b"], strict=True), 1):
            values[f"h{number}"] = outputs(row, bias, problem, conventions)
        inputs = map(exact, zip(*values.values(), strict=True))
    z = [w @ x + b for x in inputs]
    a = [step(each, problem, conventions) for each in z]
    names = question["parts"][-1]["names"]
    return values | {"z": printed(z), "a": a, "gate": [names.index(name_of([each == 1 for each in a]))]}
