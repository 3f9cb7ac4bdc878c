"""Hebbian learning and associative memories, an entry at a time."""

from mpmath import mpf, sign

from oracles import instead


def rows(matrix):
    return [list(map(mpf, row)) for row in matrix]


def times(a, b, mistake):
    return instead(mistake, a * b, minus_times_minus=-a * b if a < 0 and b < 0 else a * b)


def weight(pairs, mistake):
    """From the two units' entries in each pattern."""
    terms = [
        instead(
            mistake,
            times(a, b, mistake),
            minus_as_zero=int(a == b == 1),
            one_factor=b,
            agreement_reversed=-1 if a == b else 1,
        )
        for a, b in pairs
    ]
    return instead(
        mistake,
        sum(terms),
        last_pattern_only=terms[-1],
        first_pattern_only=terms[0],
        last_pattern_left_out=sum(terms[:-1]),
        patterns_subtracted=terms[0] - sum(terms[1:]),
    )


def net(weights, state, mistake):
    return sum(
        instead(
            mistake,
            times(w, s, mistake),
            weights_summed=w,
            off_units_left_out=w * (s > 0),
            weight_signs_lost=abs(w) * s,
        )
        for w, s in zip(weights, state, strict=True)
    )


def storage(problem, mistake):
    X = [[1 if entry > 0 else -1 for entry in row] for row in rows(problem["patterns"])]
    n, row = len(X[0]), problem.get("row")
    kept = instead(mistake, problem["diagonal"] == "kept", diagonal_kept=True, diagonal_zeroed=False)
    divisor = instead(mistake, n if problem["scaled"] else 1, not_divided_by_units=1, divided_by_patterns=len(X))

    def entry(i, j):
        source = instead(mistake, i, next_unit_used=(i + 1) % n)
        return mpf(len(X) * kept if i == j else weight([(x[source], x[j]) for x in X], mistake)) / divisor

    if row:
        return {"W": [entry(row - 1, j) for j in range(n)]}
    return {"W": [entry(*sorted((i, j))) for i in range(n) for j in range(n)]}


def recall(problem, mistake):
    start = list(map(mpf, problem["state"]))
    n, s = len(start), list(start)
    W = rows(problem["W"])
    if not W:
        flat = storage(problem | {"scaled": False}, None)["W"]
        W = [flat[i * n : (i + 1) * n] for i in range(n)]
    divisor, h = n if problem["scaled"] else 1, [0] * n
    in_turn = instead(mistake, problem["update"] == "asynchronous", old_state_used=False, new_state_used=True)
    for i in instead(mistake, range(n), order_reversed=reversed(range(n))):
        seen = s if in_turn else start
        total = net(W[i], instead(mistake, seen, own_state_multiplied=[start[i]] * n), mistake)
        total = instead(
            mistake, total, times_own_state=total * start[i], own_state_added=total + start[i], net_negated=-total
        )
        h[i], tie = total / divisor, {"keep": start[i], "on": 1, "off": -1}[problem["at_zero"]]
        s[i] = sign(total) or instead(mistake, tie, zero_net_input=-tie)
    v = instead(mistake, s, energy_of_old_state=start)
    energy = -sum(W[i][j] * v[i] * v[j] for i in range(n) for j in range(n)) / 2 / divisor
    energy = instead(mistake, energy, energy_not_halved=2 * energy, energy_sign_lost=-energy)
    return {"net": h, "state": s, "energy": [energy]}


def hebb(problem, conventions, mistake):
    start = [*map(mpf, problem["w"]), mpf(problem["b"])]
    *w, b = instead(mistake, start, started_from_zero=[0] * len(start))
    lr, found = instead(mistake, mpf(problem["lr"]), hebb_rate_ignored=1), {}
    for n, (x, t) in enumerate(zip(rows(problem["X"]), map(mpf, problem["t"]), strict=True), 1):
        *w, b = instead(mistake, [*w, b], last_pattern_only=start)
        wrong = sign(round(float(net(w, x, None) + b), 9)) != sign(t)  # a decimal 0 is not always a binary one
        step = lr * instead(
            mistake,
            1,
            change_subtracted=-1,
            patterns_subtracted=1 if n == 1 else -1,
            first_pattern_only=n == 1,
            updated_on_errors_only=wrong,
            negative_targets_skipped=t > 0,
            last_pattern_left_out=n < len(problem["t"]),
        )
        changes = [
            instead(
                mistake,
                times(each, t, mistake),
                target_ignored=each,
                subtracted_without_target=-each,
                input_signs_only=sign(each) * t,
                input_signs_lost=abs(each) * t,
            )
            for each in x
        ]
        w = [old + step * change for old, change in zip(w, changes, strict=True)]
        b += step * instead(mistake, t, hebb_bias_fixed=0, hebb_bias_without_target=1)
        found[f"w[{n}]"] = [*w, -b if conventions.get("bias") == "threshold" else b]
    return found


def bidirectional(problem, mistake):
    X, Y, probe = rows(problem["X"]), rows(problem["Y"]), list(map(mpf, problem["probe"]))
    W = [[weight(zip(u, v, strict=True), mistake) for v in zip(*Y, strict=True)] for u in zip(*X, strict=True)]
    found = {"W": [entry for row in W for entry in row]}
    if not probe:
        return found
    tie = 1 if problem["at_zero"] == "on" else -1
    nearest = min(X, key=lambda x: sum(a != b for a, b in zip(x, probe, strict=True)))
    h = [net(column, instead(mistake, probe, stored_pattern_used=nearest), mistake) for column in zip(*W, strict=True)]
    y = [sign(each) or tie for each in h]
    g = [net(row, instead(mistake, y, net_sent_back=h), mistake) for row in W]
    return found | {"net": h, "y": y, "back_net": g, "x": [sign(each) or tie for each in g]}


def truth(question, conventions, mistake=None):
    problem = question["data"]
    if "t" in problem:
        return hebb(problem, conventions, mistake)
    return (recall if "state" in problem else bidirectional if "Y" in problem else storage)(problem, mistake)
