"""Attention as in "Attention is all you need", with its heads' sizes and its positional encoding."""

from math import prod

from mpmath import cos, exp, matrix, mpf, radians, sin, sqrt
from printed import number

from oracles import instead


def truth(question, conventions, mistake):
    problem = question["data"]
    if "position" in problem:
        return encoding(problem, mistake)
    if "heads" in problem:
        width = problem["d_model"]
        d_k = instead(mistake, width // problem["heads"], width_not_split=width)
        return {"d_k": [d_k]} | (shapes if "tokens" in problem else parameters)(problem, d_k, mistake)
    if "X" in problem:
        found = {name: projected(problem["X"], problem[f"W{name}"], mistake) for name in "QKV" if problem[f"W{name}"]}
    else:
        found = {name: read(problem[name]) for name in "QKV" if problem[name]}
    found |= attend(found["Q"], found["K"], found.get("V"), problem, mistake)
    return {name: [entry for row in value.tolist() for entry in row] for name, value in found.items()}


def read(rows):
    return matrix([list(map(number, row)) for row in rows])


def projected(X, W, mistake):
    X, W = read(X), read(W)
    if mistake == "projected_entrywise" and X.rows == W.rows == W.cols:
        return matrix([[X[i, j] * W[i, j] for j in range(W.cols)] for i in range(X.rows)])
    return X * (W.T if mistake == "projection_transposed" and W.rows == W.cols else W)


def attend(Q, K, V, problem, mistake):
    S, d = Q * K.T, K.cols
    match mistake:
        case "keys_not_transposed":
            S = Q * K
        case "queries_and_keys_swapped":
            S = K * Q.T
        case "signs_lost":
            S = Q.apply(abs) * K.apply(abs).T
        case "last_product_lost":
            S -= Q[:, d - 1] * K[:, d - 1].T
    divisor = instead(
        mistake,
        sqrt(d) if problem["scaled"] else 1,
        unscaled=1,
        root_left_out=d,
        scaled_anyway=sqrt(d),
        root_of_tokens=sqrt(K.rows),
        times_root=1 / sqrt(d),
    )

    def strength(query, key):
        score = S[query, key] / divisor
        if problem["causal"] and instead(
            mistake, key > query, mask_reversed=key < query, mask_ignored=False, masked_afterwards=False
        ):
            return instead(mistake, 0, masked_with_zero=1)
        return instead(
            mistake,
            exp(score),
            no_exponentials=score,
            exponent_negated=exp(-score),
            powers_of_ten=10**score,
            sigmoid_for_softmax=1 / (1 + exp(-score)),
        )

    E = matrix([[strength(i, j) for j in range(S.cols)] for i in range(S.rows)])
    A = matrix(S.rows, S.cols)
    for i in range(S.rows):
        for j in range(S.cols):
            total = instead(mistake, sum(E[i, :]), softmax_by_columns=sum(E[:, j]), sigmoid_for_softmax=1)
            A[i, j] = 0 if mistake == "masked_afterwards" and j > i else E[i, j] / total
    if V is None:
        return {"scores": S, "weights": A}
    output = instead(mistake, A, attention_transposed=A.T) * instead(mistake, V, keys_as_values=K)
    return {"scores": S, "weights": A, "output": output / instead(mistake, 1, output_averaged=V.rows)}


def shapes(problem, d_k, mistake):
    heads, queries, batch = problem["heads"], problem["tokens"], problem["batch"]
    keys = instead(mistake, problem["source_tokens"] or queries, keys_from_queries=queries)
    lead = [batch, heads] if batch else [heads]
    one = instead(
        mistake,
        [queries, keys],
        scores_shaped_like_queries=[queries, d_k],
        inner_sizes_kept=[d_k, d_k],
        scores_shaped_like_tokens=[queries, problem["d_model"]],
        one_score_per_query=[queries, 1],
    )
    copies = instead(mistake, prod(lead), scores_of_one_head=batch or 1, batch_left_out=heads)
    count = copies * prod(one) * instead(mistake, 1, products_counted=d_k, scores_tripled=3)
    return {"key_shape": [*lead, keys, d_k], "score_shape": lead + one, "score_count": [count]}


def parameters(problem, d_k, mistake):
    d, heads, hidden = problem["d_model"], problem["heads"], problem["d_ff"]

    def linear(fan_in, fan_out):
        biases = fan_out * problem["bias"]
        return fan_in * fan_out + instead(
            mistake, biases, biases_left_out=0, biases_added=fan_out, bias_for_each_input=fan_in
        )

    per_head = instead(mistake, 3, one_projection=1, four_projections_per_head=4)
    per_head *= linear(instead(mistake, d, square_heads=d_k), d_k)
    counts = {
        "projections": per_head * instead(mistake, heads, one_head_counted=1),
        "output_projection": linear(d, d)
        * instead(mistake, 1, output_projection_left_out=0, output_projection_per_head=heads),
    }
    if hidden:
        counts["feed_forward"] = linear(d, hidden) + instead(mistake, linear(hidden, d), one_dense_layer=0)
        counts["norms"] = instead(mistake, 2, norms_left_out=0) * (d + d * problem["bias"])
    return {name: [count] for name, count in (counts | {"parameters": sum(counts.values())}).items()}


def encoding(problem, mistake):
    d, wanted = problem["d_model"], problem["entry"]
    position = problem["position"] + instead(mistake, 0, position_plus_one=1, position_minus_one=-1)
    angles, entries = {}, []
    for k in range(d) if wanted is None else [wanted]:
        i = instead(mistake, k // 2, entry_as_pair=k - k % 2)
        wavelength = mpf(problem["base"]) ** (mpf(instead(mistake, 2 * i, exponent_halved=i)) / d)
        angle = angles[k // 2] = instead(mistake, position / wavelength, times_power=position * wavelength)
        is_sine = instead(mistake, k % 2 == 0, sine_and_cosine_swapped=k % 2 == 1, sines_only=True)
        entries.append((sin if is_sine else cos)(instead(mistake, angle, degrees=radians(angle))))
    pairs = zip(map(number, problem["embedding"]), entries, strict=False)
    added = [instead(mistake, x + p, embedding_not_added=p, embedding_multiplied=x * p) for x, p in pairs]
    return {"angles": list(angles.values()), "encoding": entries, "input": added}
