"""L1 and L2 penalties, a step of descent under each, and dropout, a number at a time."""

from mpmath import fdot, fsum, mpf, sign, sqrt

from oracles import instead
from oracles.optimiser import numbers


def truth(question, conventions, mistake):
    problem = {key: numbers(value) for key, value in question["data"].items()}
    return (dropout if "mask" in problem else update if "lr" in problem else penalty)(problem, mistake)


def bias_counts(problem, mistake):
    return instead(mistake, problem["penalise_bias"], bias_treated_otherwise=not problem["penalise_bias"])


def penalty(problem, mistake):
    strength, power = problem["lambda"], int(problem["penalty"][1])
    w = problem["w"] + [problem["b"]] * (problem["b"] is not None and bias_counts(problem, mistake))
    right = fsum(abs(x) ** power for x in w)
    S = instead(
        mistake,
        right,
        l1_and_l2_confused=fsum(abs(x) ** (3 - power) for x in w),
        signs_kept=fsum(sign(x) * abs(x) ** power for x in w),
        summed_first=abs(fsum(w)) ** power,
        norm_not_squared=sqrt(right),
        length_for_sizes=sqrt(fdot(w, w)),
        weights_averaged=right / len(w),
        negative_weights_left_out=fsum(x**power for x in w if x > 0),
        largest_weight_only=max(map(abs, w)) ** power,
        doubled_not_squared=fsum(abs(2 * x) for x in w),
    )
    over = instead(mistake, 1 + problem["half"], factor_of_two=2 - problem["half"], l1_halved=2)
    R = instead(mistake, strength, lambda_left_out=1, lambda_squared=strength**2) * S / over
    R = instead(mistake, R, l2_formula_used=strength * fdot(w, w) / 2)
    share = instead(
        mistake,
        1,
        loss_per_weight=len(problem["w"]),
        data_loss_left_out=0,
        lambda_on_both=strength,
        loss_blended=1 - strength,
    )
    total = share * (problem["loss"] or 0) + instead(mistake, R, penalty_subtracted=-R)
    return {"sum": [S], "penalty": [R], "total": [total]}


def update(problem, mistake):
    d, new = zip(
        *(stepped(problem, *each, True, mistake) for each in zip(problem["w"], problem["gradient"], strict=True)),
        strict=True,
    )
    found = {"dw": d, "new w": new}
    if problem["b"] is not None:
        found["new b"] = stepped(
            problem, problem["b"], problem["bias_gradient"], bias_counts(problem, mistake), mistake
        )[1:]
    return found


def stepped(problem, w, g, penalised, mistake):
    strength, lr = problem["lambda"], problem["lr"]
    if problem["penalty"] == "l1":
        value, slope, other = abs(w), sign(w), w
    else:
        over = instead(mistake, 1 + problem["half"], factor_of_two=2 - problem["half"])
        value, slope, other = w * w / over, 2 * w / over, sign(w)
    slope = instead(
        mistake,
        slope,
        penalty_left_out=0,
        l1_and_l2_confused=other,
        penalty_subtracted=-slope,
        weight_sign_lost=abs(slope),
        penalty_not_differentiated=value,
    )
    pull = penalised * instead(mistake, strength, lambda_left_out=1) * slope
    g *= instead(mistake, 1, data_gradient_left_out=0, lambda_on_gradient=strength)
    on_data, on_penalty = instead(
        mistake,
        (lr, lr),
        penalty_without_rate=(lr, 1),
        uphill=(-lr, -lr),
        data_gradient_added=(-lr, lr),
        no_rate=(1, 1),
        rate_twice_on_penalty=(lr, lr * lr),
    )
    return g + pull, w - on_data * g - on_penalty * pull


def dropout(problem, mistake):
    a, given = problem["a"], problem["mask"]
    keep = problem["p"] if problem["dropout_p"] == "keep" else 1 - problem["p"]
    phase, everyone, flipped = (
        instead(mistake, problem["phase"], as_in_training="training"),
        [1] * len(a),
        [1 - m for m in given],
    )
    right = {("training", "training"): 1 / keep, ("test", "test"): keep}.get((phase, problem["dropout_scaling"]), 1)
    mask = instead(
        mistake,
        given if phase == "training" else everyone,
        mask_inverted=flipped,
        mask_inverted_and_not_scaled=flipped,
        mask_left_out=everyone,
        dropout_ignored=everyone,
        mask_at_test=given,
    )
    scale = instead(
        mistake,
        right,
        not_scaled=1,
        mask_inverted_and_not_scaled=1,
        dropout_ignored=1,
        raised_by_drop=1 + (1 - keep),
        divided_by_keep=1 / keep,
        times_keep=keep,
        divided_by_drop=1 / (1 - keep),
        times_drop=1 - keep,
        scaled_by_count=mpf(len(a)) / (sum(given) or 1),
    )
    output = [m * x * scale for m, x in zip(mask, a, strict=True)]
    b = problem["b"] * instead(mistake, 1, bias_dropped=0, bias_sign=-1, bias_scaled=right)
    return {"output": output, "z": [fdot(problem["w"], output) * instead(mistake, 1, scaled_twice=right) + b]}
