"""Networks with normalisation or an embedding, by listing the shape of each array as a library would hold it."""

from math import prod

from oracles import instead
from oracles.counting import feature_maps, layer_count


def size(shapes):
    return sum(map(prod, shapes))


def normalised(problem, mistake):
    maps, neurons = feature_maps(problem, None), problem.get("neurons", [])
    # The weights' shape, the output's shape, and whether normalisation follows.
    layers = [
        ([each["kernel_size"]] * 2 + [before[-1], after[-1]], after, True)
        for each, before, after in zip(problem.get("layers", []), maps, maps[1:], strict=False)
        if "filters" in each
    ]
    widths = [prod(maps[-1]), *neurons]
    layers += [(widths[at : at + 2], [m], at + 1 < len(neurons)) for at, m in enumerate(neurons)]
    ordinary, learnt, stored = [], [], []
    for W, output, follows in layers:
        ordinary.append([*W[:2], W[3]] if len(W) == 4 and mistake == "channels_left_out" else W)
        if problem.get("bias", True) or not follows or mistake == "absent_biases_counted":
            ordinary.append(instead(mistake, W[-1:], biases_left_out=[0], one_bias_per_layer=[1]))
        if follows or mistake == "output_normalised":
            gamma = beta = mean = variance = instead(
                mistake,
                output[-1:],
                normalised_as_one=[1],
                normalised_by_example=[problem.get("batch")],
                normalised_by_inputs=[W[-2]],
                normalised_by_position=output,
            )
            learnt += instead(
                mistake,
                [gamma, beta],
                statistics_trained=[gamma, beta, mean, variance],
                shift_left_out=[gamma],
                normalisation_left_out=[],
            )
            if problem["normalisation"] == "batch":
                stored += instead(mistake, [mean, variance], variances_left_out=[mean])
    return {"layers": [size(ordinary)], "trainable": [size(ordinary + learnt)], "running": [size(stored)]}


def embedded(problem, mistake):
    V, d, T = problem["vocabulary"], problem["dimension"], problem.get("length", 1)
    tables = instead(
        mistake,
        [(V, d)],
        embedding_biases=[(V, d), (d,)],
        bias_per_token=[(V, d), (V,)],
        embedding_left_out=[],
        sized_by_length=[(T, d)],
        length_for_dimension=[(V, T)],
        table_per_position=[(V, d)] * T,
    )
    if problem.get("positions"):
        tables = tables + instead(mistake, [(T, d)], positions_left_out=[], one_per_position=[(T,)])
    first = instead(mistake, None, combined_without_biases="other_combination", fed_without_biases="vocabulary_fed")
    right, other = ((d,), (T, d)) if problem.get("combine") == "average" else ((T, d), (d,))
    inputs, dense = prod(instead(first or mistake, right, other_combination=other, vocabulary_fed=(V,))), 0
    for neurons in problem.get("neurons", []):
        dense += sum(layer_count(inputs, neurons, 0, 1, "biases_left_out" if first else mistake))
        inputs = neurons
    return {"embedding": [size(tables)], "dense": [dense], "total": [size(tables) + dense]}
