"""Momentum, Nesterov, AdaGrad, RMSProp and Adam, a weight at a time, and learning-rate schedules."""

from mpmath import ceil, cos, exp, floor, mpf, pi, radians, sin, sqrt
from printed import number

from oracles import instead


def truth(question, conventions, mistake):
    problem = {key: numbers(value) for key, value in question["data"].items()}
    if "schedule" in problem:
        return schedule(problem, mistake)
    method = {"momentum": momentum, "nesterov": momentum, "adam": adam}.get(problem["method"], adaptive)
    found = {}
    for i in range(len(problem["w"])):
        for t, values in enumerate(method(problem, i, mistake), 1):
            for name, value in values.items():
                found.setdefault(f"{name}[{t}]", []).append(value)
    return found


def numbers(value):
    if isinstance(value, list):
        return list(map(numbers, value))
    return number(value) if isinstance(value, str) and not value[0].isalpha() else value


def slope(problem, i, t, w, mistake):
    if not problem["gradients"]:
        return instead(mistake, 2, derivative_two_lost=1) * problem["quadratic"][i] * w + problem["linear"][i]
    g = problem["gradients"][instead(mistake, t, first_gradient_reused=0)][i]
    return instead(mistake, g, gradient_sign_lost=abs(g))


def descend(problem, i, w, step, mistake):
    return instead(mistake, w, first_weight_reused=problem["w"][i]) - instead(mistake, step, uphill=-step)


def momentum(problem, i, mistake):
    w, v, lr, beta = problem["w"][i], problem["v"][i], problem["lr"], problem["beta"]
    sign = -1 if problem["form"] == "velocity" else 1
    right = (1, lr) if problem["form"] == "gradient" else (lr, 1)
    inner, outer = instead(mistake, right, no_rate=(1, 1), rate_twice=(lr, lr), rate_misplaced=right[::-1])
    of_old, of_new = instead(
        mistake,
        (beta, 1),
        momentum_left_out=(0, 1),
        gradient_damped=(beta, 1 - beta),
        velocity_not_decayed=(1, 1),
        beta_on_gradient=(1, beta),
        beta_on_both=(beta, beta),
        velocity_times_complement=(1 - beta, 1),
        gradient_sign_in_velocity=(beta, -1),
    )
    nesterov = problem["method"] == "nesterov"
    looks = nesterov and not problem["gradients"]
    for t in range(problem["steps"]):
        ahead = w - looks * instead(mistake, 1, no_look_ahead=0, looked_back=-1) * sign * right[1] * beta * v
        g = slope(problem, i, t, ahead, mistake)
        old, v = v, of_old * v + of_new * sign * inner * g
        used = instead(mistake, v, old_velocity_used=old)
        if nesterov and not looks:
            used = beta * used + sign * inner * g
        w = descend(problem, i, instead(mistake, w, stepped_from_look_ahead=ahead), sign * outer * used, mistake)
        yield {"g": g, "v": v, "w": w}


def running_mean(old, new, beta, mistake):
    a, b = instead(
        mistake,
        (beta, 1 - beta),
        history_left_out=(0, 1 - beta),
        decay_reversed=(1 - beta, beta),
        new_value_unweighted=(beta, 1),
    )
    return a * old + b * new


def divisor(problem, s, mistake):
    epsilon = problem["epsilon"]
    forms = (sqrt(s + epsilon), sqrt(s) + epsilon)
    right, other = forms if problem["placement"] == "inside" else forms[::-1]
    return instead(mistake, right, epsilon_misplaced=other, root_left_out=s + epsilon)


def adaptive(problem, i, mistake):
    w, s, lr, beta = problem["w"][i], problem["s"][i], problem["lr"], problem["beta"]
    for t in range(problem["steps"]):
        g, old = slope(problem, i, t, w, mistake), s
        new = instead(mistake, g * g, gradient_not_squared=abs(g), negative_square=g * abs(g))
        s = instead(mistake, s, old_value_squared=s * s)
        if problem["method"] == "adagrad":
            s = instead(mistake, s + new, history_left_out=new, squares_averaged=(s + new) / 2)
        else:
            mean = running_mean(s, new, beta, mistake)
            s = instead(mistake, mean, squares_summed=s + new, squares_not_decayed=s + (1 - beta) * new)
        top = instead(
            mistake, lr * g, no_rate=g, gradient_left_out=lr, square_on_top=lr * g * g, rate_under_root=sqrt(lr) * g
        )
        under = divisor(problem, instead(mistake, s, old_squares_used=old, root_twice=sqrt(s)), mistake)
        w = descend(problem, i, w, top / under, mistake)
        yield {"g": g, "s": s, "w": w}


def adam(problem, i, mistake):
    w, m, v, betas = problem["w"][i], problem["m"][i], problem["v"][i], (problem["beta1"], problem["beta2"])
    b1, b2 = instead(mistake, betas, betas_swapped=betas[::-1])
    for step in range(problem["steps"]):
        g = slope(problem, i, step, w, mistake)
        m = running_mean(m, g, b1, mistake)
        v = running_mean(v, instead(mistake, g * g, gradient_not_squared=abs(g)), b2, mistake)
        t = instead(mistake, problem["t"] + step + 1, correction_without_power=1)
        c1, c2 = 1 - b1**t, 1 - b2**t
        c1, c2 = instead(
            mistake,
            (c1, c2) if problem["bias_correction"] else (1, 1),
            correction_added=(c1, c2),
            correction_left_out=(1, 1),
            first_moment_uncorrected=(1, c2),
            second_moment_uncorrected=(c1, 1),
            correction_multiplied=(1 / c1, 1 / c2),
        )
        top = instead(mistake, problem["lr"], no_rate=1) * instead(mistake, m / c1, gradient_for_moment=g)
        w = descend(problem, i, w, top / divisor(problem, v / c2, mistake), mistake)
        yield {"g": g, "m": m, "v": v, "w": w}
        m, v = instead(mistake, (m, v), corrected_moments_carried=(m / c1, v / c2))


def schedule(problem, mistake):
    base, least, warmup = problem["lr"], problem["min_lr"], problem["warmup"]
    t = mpf(problem["t"] + instead(mistake, 0, epoch_before=-1, epoch_after=1))
    if problem["t"] < warmup:
        f, least = t / warmup, 0
    else:
        decay = {"step": stepped, "cosine": annealed}.get(problem["schedule"], smooth)
        f = decay(problem, t - instead(mistake, warmup, warmup_ignored=0), mistake)
    f = instead(mistake, f, decay_complement=1 - f)
    lr = instead(
        mistake,
        least * (1 - f) + base * f,
        floor_left_out=base * f,
        floor_not_subtracted=least + base * f,
        base_rate_left_out=f,
    )
    step = instead(mistake, lr, base_rate_in_step=base, uphill=-lr) * (problem["gradient"] or 0)
    return {"factor": [f], "lr": [lr], "new w": [(problem["w"] or 0) - step]}


def stepped(problem, n, mistake):
    gamma, periods = problem["gamma"], n / problem["period"]
    drops = floor(periods)
    drops = instead(
        mistake,
        drops,
        drops_rounded_up=ceil(periods),
        drops_not_rounded=periods,
        one_drop_fewer=drops - 1,
        decayed_once=1,
    )
    return instead(
        mistake,
        gamma**drops,
        linear_decay=1 - drops * (1 - gamma),
        gamma_complement=(1 - gamma) ** drops,
        divided_by_drops=drops and gamma / drops,
        base_rate_in_power=gamma**drops * problem["lr"] ** (drops - 1),
    )


def annealed(problem, n, mistake):
    x = n / problem["period"]
    wave = instead(mistake, cos(pi * x), degrees=cos(radians(pi * x)), pi_left_out=cos(x), sine_for_cosine=sin(pi * x))
    return instead(mistake, (1 + wave) / 2, linear_decay=1 - x, one_left_out=wave / 2, half_left_out=1 + wave)


def smooth(problem, n, mistake):
    k = problem["k"]
    x = instead(mistake, k * n, decayed_once=k, decay_constant_left_out=n)
    if problem["schedule"] == "exponential":
        wrong = {"decays_confused": 1 / (1 + x), "base_ten": 10**-x, "decay_compounded": (1 - k) ** n}
        return instead(mistake, exp(-x), linear_decay=1 - x, **wrong)
    wrong = {"decays_confused": exp(-x), "one_left_out": x and 1 / x, "decay_compounded": (1 + k) ** -n}
    return instead(mistake, 1 / (1 + x), linear_decay=1 - x, **wrong)
