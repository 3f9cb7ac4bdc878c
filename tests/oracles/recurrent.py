"""Elman's RNN, the LSTM and the GRU, a unit at a time, and their parameters, a matrix at a time."""

from mpmath import exp, fdot, tanh
from printed import number

from oracles import instead


def truth(question, conventions, mistake):
    problem = question["data"]
    if "units" in problem:
        return parameters(problem, mistake)
    problem = {key: numbers(value) if isinstance(value, list) else value for key, value in problem.items()}
    return {"rnn": rnn, "lstm": lstm, "gru": gru}[problem["cell"]](problem, mistake)


def numbers(nested):
    return list(map(numbers, nested)) if isinstance(nested, list) else number(nested)


def logistic(s):
    return 1 / (1 + exp(-s))


def affine(W, v, b, mistake):
    sign = instead(mistake, 1, bias_dropped=0, bias_sign=-1)
    return [fdot(row, v) + sign * bias for row, bias in zip(W, b, strict=True)]


def rnn(problem, mistake):
    name = problem["activation"]
    name = instead(
        mistake, name, skipped_activation="linear", tanh_and_sigmoid_confused={"tanh": "sigmoid"}.get(name, "tanh")
    )
    f = {"tanh": tanh, "sigmoid": logistic, "relu": lambda s: max(s, 0), "linear": lambda s: s}[name]
    Wx, Wh = instead(mistake, (problem["Wx"], problem["Wh"]), weights_swapped=(problem["Wh"], problem["Wx"]))
    units, xs, zeros = range(len(Wh)), problem["x"], [0] * len(Wh)
    Wh = instead(
        mistake,
        Wh,
        recurrent_weights_transposed=[[Wh[k][j] for k in units] for j in units],
        state_unweighted=[[int(j == k) for k in units] for j in units],
        state_left_out=[zeros for _ in units],
    )
    states = [instead(mistake, problem["h"], started_from_zero=zeros)]
    passed = states[0]
    for t, x in enumerate(instead(mistake, xs, sequence_reversed=xs[::-1], first_input_reused=xs[:1] * len(xs))):
        b = zeros if mistake == "bias_at_first_step" and t else problem["b"]
        sums = affine([Wx[j] + Wh[j] for j in units], x + passed, b, mistake)
        states.append(list(map(f, sums)))
        passed = instead(mistake, states[-1], first_state_reused=states[0], sum_passed_on=sums)
    last = states[instead(mistake, -1, output_from_earlier_state=-2)]
    return {f"h[{t}]": h for t, h in enumerate(states)} | {"y": affine(problem["Wy"], last, problem["by"], mistake)}


def activated(problem, name, h, x, mistake):
    """A gate or a candidate, unless the problem gives its value."""
    if problem.get(name):
        return problem[name]
    h = instead(mistake, h, state_left_out=[0] * len(h))
    right, other = (h + x, x + h) if problem["gate_input"] == "hx" else (x + h, h + x)
    sums = affine(
        problem[f"W{name}"], instead(mistake, right, joined_in_other_order=other), problem[f"b{name}"], mistake
    )
    if name in "gn":
        return [instead(mistake, tanh(s), sigmoid_candidate=logistic(s), candidate_not_squashed=s) for s in sums]
    return [instead(mistake, logistic(s), gate_exponent_sign=1 / (1 + exp(s))) for s in sums]


def lstm(problem, mistake):
    h, c, found = problem["h"], problem["c"], {}
    for t, x in enumerate(problem["x"] or [[]], 1):
        now = {name: activated(problem, name, h, x, mistake) for name in "figo"}
        c, h = zip(*(lstm_unit(*each, mistake) for each in zip(c, *now.values(), strict=True)), strict=True)
        c, h = list(c), list(h)
        found |= {f"{name}[{t}]": value for name, value in (now | {"c": c, "h": h}).items()}
    return found


def lstm_unit(old, f, i, g, o, mistake):
    kept = instead(
        mistake, f, forget_gate_reversed=1 - f, forget_and_input_swapped=i, forget_gate_left_out=1, old_cell_left_out=0
    )
    c = kept * old + instead(mistake, i, forget_and_input_swapped=f, input_gate_left_out=1) * g
    shown = instead(mistake, tanh(c), cell_not_squashed=c, old_cell_shown=tanh(old), sigmoid_of_cell=logistic(c))
    return c, instead(mistake, o, output_gate_left_out=1) * shown


def gru(problem, mistake):
    h, found = problem["h"], {}
    for t, x in enumerate(problem["x"], 1):
        now = {name: activated(problem, name, h, x, mistake) for name in "rz"}
        r, z = (now[name] for name in instead(mistake, "rz", reset_and_update_swapped="zr"))
        reset = instead(mistake, [gate * old for gate, old in zip(r, h, strict=True)], reset_left_out=h)
        n = activated(problem, "n", reset, x, mistake)
        h = [gru_unit(*each, problem["gru_update"], mistake) for each in zip(h, r, z, n, strict=True)]
        found |= {f"{name}[{t}]": value for name, value in (now | {"n": n, "h": h}).items()}
    return found


def gru_unit(old, r, z, n, update, mistake):
    kept = z if update == "old" else 1 - z
    of_old, of_new = instead(
        mistake,
        (kept, 1 - kept),
        update_gate_reversed=(1 - kept, kept),
        one_minus_z_as_z=(z, z),
        old_state_unweighted=(1, 1 - kept),
        candidate_unweighted=(kept, 1),
        reset_state_blended=(kept * r, 1 - kept),
    )
    h = of_old * old + of_new * n
    return instead(mistake, h, blend_squashed=tanh(h))


def parameters(problem, mistake):
    gates, directions = {"rnn": 0, "gru": 2, "lstm": 3}[problem["cell"]], 1 + problem["bidirectional"]
    blocks = instead(mistake, gates + 1, one_block=1, candidate_not_counted=gates, counted_as_lstm=4)
    copies = instead(mistake, directions, one_direction=1) * instead(mistake, 1, counted_at_every_step=problem["steps"])
    vectors = problem["bias_vectors"]
    vectors = instead(mistake, vectors, biases_not_counted=0, other_bias_count={1: 2, 2: 1}[vectors])
    vectors = instead(mistake, vectors, two_input_matrices=0, swapped_without_biases=0)
    width, found, total = problem["inputs"], {}, 0
    for layer, units in enumerate(problem["units"], 1):
        rows, fed = instead(mistake, (units, width), inputs_and_units_swapped=(width, units))
        rows, fed = instead(mistake, (rows, fed), swapped_without_biases=(width, units))
        back = instead(mistake, rows, recurrent_weights_left_out=0, one_recurrent_weight=1, recurrent_like_input=fed)
        back = instead(mistake, back, two_input_matrices=fed)
        fed = instead(mistake, fed, input_like_recurrent=units, input_weights_left_out=0)
        block = instead(mistake, rows, joined_matrix_square=fed + back) * (fed + back) + rows * vectors
        found |= {f"block[{layer}]": [block], f"layer[{layer}]": [block * blocks * copies]}
        total += block * blocks * copies
        width = units * instead(mistake, directions, directions_not_joined=1)
    each = instead(mistake, width + 1, biases_not_counted=width, two_input_matrices=width, swapped_without_biases=width)
    dense = (problem["outputs"] or 0) * instead(mistake, each, dense_left_out=0)
    return found | {"dense": [dense], "parameters": [total + dense]}
