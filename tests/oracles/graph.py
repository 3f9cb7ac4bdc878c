"""A graph's true gradients by differences, and the mistaken ones by recursion from each value to the output."""

from functools import cache
from math import prod

from mpmath import exp, mpf, nint, tanh

from oracles import instead


def forward(problem, mistake=None, nudged=None, by=0):
    value = {name: mpf(each) + by * (name == nudged) for name, each in problem["inputs"].items()}
    for node in problem["nodes"]:
        a, b = value[node["of"][0]], value[node["of"][-1]]
        value[node["name"]] = (
            by * (node["name"] == nudged)
            + {
                "add": a + b,
                "subtract": a - b,
                "multiply": a * b,
                "max": instead(mistake, max(a, b), min_for_max=min(a, b)),
                "relu": instead(mistake, max(a, 0), relu_skipped=a),
                "square": a * a,
                "sigmoid": 1 / (1 + exp(-a)),
                "tanh": tanh(a),
            }[node["op"]]
        )
    return value


def local(node, side, value, mistake):
    own, other, out = value[node["of"][side]], value[node["of"][side - 1]], value[node["name"]]
    match node["op"]:
        case "add" | "subtract":
            sign = instead(mistake, -1, difference_sign_lost=1) if node["op"] == "subtract" and side else 1
            return sign * instead(mistake, 1, sum_as_product=other, sum_own_value=own, sum_splits=mpf("0.5"))
        case "multiply":
            return instead(mistake, other, product_own_value=own, product_passes_on=1)
        case "max":
            won = mpf("0.5") if own == other else int(own == out)
            return instead(mistake, won, max_to_both=1, max_to_smaller=1 - won, value_for_slope=won * out)
        case "relu":
            return instead(mistake, int(own > 0), relu_always_open=1, relu_skipped=1, value_for_slope=out)
        case "square":
            return instead(mistake, 2 * own, square_two_lost=own, square_output_doubled=2 * out)


def truth(question, conventions, mistake=None):
    problem = question["data"]
    *inner, output = names = [node["name"] for node in problem["nodes"]]
    value, step = forward(problem, mistake), mpf(2) ** -100

    def by_differences(name):
        above, below = (forward(problem, None, name, by)[output] for by in (step, -step))
        return nint((above - below) / (2 * step) * 10**40) / 10**40

    @cache
    def by_paths(name):
        if name == output:
            return instead(mistake, 1, started_from_output=value[output])
        paths = [
            instead(mistake, above * slope, upstream_left_out=slope, chain_added=above + slope)
            for node in problem["nodes"]
            for side, operand in enumerate(node["of"])
            if operand == name
            for above, slope in [(by_paths(node["name"]), local(node, side, value, mistake))]
        ]
        return instead(
            mistake,
            sum(paths),
            fork_first_path=paths[0],
            fork_last_path=paths[-1],
            fork_multiplied=prod(paths),
            fork_averaged=mpf(sum(paths)) / len(paths),
            times_own_input=sum(paths) * (1 if name in inner else value[name]),
        )

    gradient = by_differences if mistake is None else by_paths
    return {
        "values": [value[name] for name in names],
        "node_gradients": list(map(gradient, inner)),
        "gradients": list(map(gradient, [problem["wrt"]] if problem["wrt"] else sorted(problem["inputs"]))),
    }
