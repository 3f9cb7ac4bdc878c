"""By making the arrays, passing data through them and asking NumPy for their sizes."""

import numpy as np

from oracles.convolution import windows
from oracles.counting import counted
from oracles.special_layers import embedded, normalised


def truth(question, conventions, mistake):
    if "normalisation" in question["data"]:
        return normalised(question["data"], mistake)
    if "vocabulary" in question["data"]:
        return embedded(question["data"], mistake)
    if mistake is not None:
        return counted(question["data"], conventions, mistake)
    problem, values = question["data"], {}
    data, weights, biases = np.zeros(problem["inputs"], bool), [], []
    for number, layer in enumerate(problem.get("layers", []), 1):
        side = layer["kernel_size"]
        stride = layer.get("stride", side if "pool" in layer else 1)
        if "filters" in layer:
            weights.append(np.zeros((side, side, data.shape[2], layer["filters"])))
            biases.append(np.zeros(layer["filters"]))
        height, width = windows(data[:, :, 0], (side, side), stride, layer.get("padding", 0)).shape[:2]
        data = np.zeros((height, width, layer.get("filters", data.shape[2])), bool)
        values[f"shape[{number}]"] = data.shape
    values["flattened"] = [data.size]

    product, batch = conventions["product"], problem.get("batch", 1)
    a = np.zeros((batch, data.size) if product == "xW" else (data.size, batch), bool)
    for number, neurons in enumerate(problem.get("neurons", []), 1):
        if product == "xW":
            W, b = np.zeros((a.shape[1], neurons), bool), np.zeros((1, neurons), bool)
            a = a @ W + b
        else:
            W = np.zeros((neurons, len(a)) if product == "Wx" else (len(a), neurons), bool)
            b = np.zeros((neurons, 1), bool)
            a = (W if product == "Wx" else W.T) @ a + b
        weights.append(W)
        biases.append(b)
        values |= {f"W[{number}]": W.shape, f"b[{number}]": b.shape, f"z[{number}]": a.shape}
    counts = [sum(array.size for array in arrays) for arrays in (weights, biases)]
    return values | {"weights": counts[:1], "biases": counts[1:], "total": [sum(counts)]}
