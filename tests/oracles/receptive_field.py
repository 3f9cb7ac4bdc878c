"""The true field by following one output back to its pixels, and the mistaken ones by closed sums."""

from math import prod

from oracles import instead


def pixels(layers):
    cells = {0}
    for k, s, p, d, _ in reversed(layers):
        cells = {cell * s - p + entry * d for cell in cells for entry in range(k)}
    return max(cells) - min(cells) + 1


def mistaken(layers, mistake):
    if mistake == "pooling_left_out":
        layers = [each for each in layers if not each[-1]]
    if mistake == "wrong_direction":
        return pixels(layers[::-1])
    twofold = instead(
        mistake, None, own_stride_and_overlap="own_stride_used", last_stride_and_overlap="last_stride_only"
    )
    field, kernels = 1, [each[0] for each in layers]
    for index, (k, s, p, d, pooling) in enumerate(layers):
        before = [each[1] for each in layers[:index]] or [1]
        jump = instead(
            twofold or mistake,
            prod(before),
            stride_ignored=1,
            own_stride_used=prod(before) * s,
            last_stride_only=before[-1],
            strides_added=sum(before),
        )
        span = d * k - d + 1
        span = instead(
            "overlap_forgotten" if twofold else mistake,
            span,
            dilation_ignored=k,
            dilation_times_kernel=d * k,
            overlap_forgotten=span + d if index else span,
            one_side_grown=1 + k // 2 * d,
            padding_widens=span + 2 * p,
            padding_narrows=span - 2 * p,
            pooling_window_left_out=1 if pooling else span,
        )
        field += (span - 1) * jump
    return instead(mistake, field, kernels_added=sum(kernels), kernels_multiplied=prod(kernels))


def fields(problem, mistake):
    layers = [
        (
            k,
            each.get("stride", k if "pool" in each else 1),
            each.get("padding", 0),
            each.get("dilation", 1),
            "pool" in each,
        )
        for each in problem["layers"]
        for k in [each["kernel_size"]]
    ]
    return {
        f"field[{depth}]": [pixels(layers[:depth]) if mistake is None else mistaken(layers[:depth], mistake)]
        for depth in range(1, len(layers) + 1)
    }
