"""Self-organising maps and LVQ1, an entry at a time."""

from mpmath import mpf

from oracles import instead


def distance(x, w, mistake):
    gaps = [a - b for a, b in zip(x, w, strict=True)]
    return instead(
        mistake,
        sum(gap * gap for gap in gaps),
        differences_not_squared=sum(map(abs, gaps)),
        sum_of_differences_squared=sum(gaps) ** 2,
    )


def best(costs, among, mistake):
    """Rounded, so that a tie in decimals is one in binary too."""
    sign = -1 if mistake in ("worst_match_wins", "worst_match_and_reversed", "worst_match_and_rate_swapped") else 1
    return min(among, key=lambda j: sign * round(float(costs[j]), 9))


def move(weights, inputs, rate, sign, mistake):
    if mistake in ("difference_reversed", "worst_match_and_reversed"):
        sign = -sign
    if mistake in ("rate_on_old_weights", "worst_match_and_rate_swapped"):
        rate = 1 - rate
    return [
        instead(mistake, w, change_for_weights=0, step_from_input=x)
        + sign
        * instead(
            mistake,
            rate * x - rate * w,
            weights_not_subtracted=rate * x,
            rate_on_input_only=rate * x - w,
            difference_unsigned=rate * abs(x - w),
            squared_difference_in_step=rate * (x - w) ** 2,
            step_without_rate=x - w,
        )
        for w, x in zip(weights, inputs, strict=True)
    ]


def som(problem, W, lr, mistake):
    x, h = list(map(mpf, problem["x"])), mpf(problem["neighbourhood"])
    if instead(mistake, problem["winner"] == "distance", winner_by_distance=True, winner_by_dot_product=False):
        costs = scores = [distance(x, w, mistake) for w in W]
    else:
        scores = [sum(a * b for a, b in zip(x, w, strict=True)) for w in W]
        costs = [-score for score in scores]
    c, neighbours = best(costs, range(len(W)), mistake), []
    rate = instead(mistake, h * lr, neighbours_at_full_rate=lr, neighbours_without_rate=h)
    for w in (w for j, w in enumerate(W) if abs(j - c) == 1):
        shifted = [own + a - b for own, a, b in zip(w, x, W[c], strict=True)]
        goal = instead(mistake, x, neighbours_towards_winner=W[c], winners_difference_shared=shifted)
        neighbours += move(w, goal, rate, 1, mistake)
    return {"scores": scores, "winner": [c], "w": move(W[c], x, lr, 1, mistake), "neighbours": neighbours}


def lvq(problem, start, lr, mistake):
    W, found, classes = list(start), {}, problem["classes"]
    for n, (row, label) in enumerate(zip(problem["X"], problem["labels"], strict=True), 1):
        x, W = list(map(mpf, row)), instead(mistake, W, old_prototypes_used=list(start))
        scores = [distance(x, w, mistake) for w in W]
        own = [j for j in range(len(W)) if classes[j] == label]
        c = best(scores, instead(mistake, range(len(W)), nearest_of_own_class=own), mistake)
        W[c] = move(W[c], x, lr, instead(mistake, 1 if classes[c] == label else -1, always_towards=1), mistake)
        found |= {f"scores[{n}]": scores, f"winner[{n}]": [c], f"w[{n}]": W[c]}
    return found


def truth(question, conventions, mistake=None):
    problem = question["data"]
    W = [list(map(mpf, row)) for row in problem["W"]]
    return (lvq if "labels" in problem else som)(problem, W, mpf(problem["lr"]), mistake)
