"""Classification measures, by counting (true, predicted) pairs."""

from collections import Counter

from mpmath import mpf, sqrt

from oracles import instead


def over(top, bottom):
    return mpf(top) / bottom if bottom else mpf(0)


def outcomes(pairs, k, mistake):
    """TP, FP, FN and TN of class k."""
    alarms = [n for (true, said), n in pairs.items() if said == k != true]
    misses = [n for (true, said), n in pairs.items() if true == k != said]
    add = instead(mistake, sum, one_error_cell=lambda cells: cells[0], largest_error_cell=max)
    return pairs[k, k], add(alarms), add(misses), sum(n for pair, n in pairs.items() if k not in pair)


def as_named(counts, mistake):
    tp, fp, fn, tn = counts
    return instead(mistake, counts, errors_swapped=(tp, fn, fp, tn), other_class=(tn, fn, fp, tp))


def rates(counts, mistake):
    tp, fp, fn, tn = counts
    return [
        over(
            *instead(
                mistake,
                (tp, tp + wrong),
                true_negatives_counted=(tp + tn, sum(counts)),
                divided_by_all=(tp, sum(counts)),
                both_errors=(tp, sum(counts) - tn),
                hits_counted_twice=(tp, tp + wrong + tp),
                divided_by_right=(tp, tp + tn),
                errors_on_top=(wrong, tp + wrong),
            )
        )
        for wrong in (fp, fn)
    ]


def f1(p, r, mistake):
    harmonic = 2 / (1 / p + 1 / r) if p and r else mpf(0)
    return instead(
        mistake,
        harmonic,
        f1_plain_mean=(p + r) / 2,
        f1_two_lost=harmonic / 2,
        f1_geometric=sqrt(p * r),
        f1_smaller_of_two=min(p, r),
    )


def measures(accuracy, for_accuracy, counts, mistake):
    tp, fp, fn, tn = for_accuracy
    p, r = rates(counts, mistake)
    accuracy = instead(
        mistake,
        accuracy,
        errors_on_top=1 - accuracy,
        accuracy_of_one_class=over(tp, sum(for_accuracy)),
        balanced_accuracy=(over(tp, tp + fn) + over(tn, tn + fp)) / 2,
        precision_for_accuracy=over(tp, tp + fp),
        recall_for_accuracy=over(tp, tp + fn),
    )
    return {"accuracy": [accuracy], "precision": [p], "recall": [r], "f1": [f1(p, r, mistake)]}


def averages(pairs, size, measure, mistake):
    def of(counts):
        p, r = rates(counts, mistake)
        return {"precision": p, "recall": r, "f1": f1(p, r, mistake)}[measure]

    def micro(some):
        return of([sum(column) for column in zip(*some, strict=True)])

    classes = [as_named(outcomes(pairs, k, mistake), mistake) for k in range(size)]
    some = instead(mistake, classes, last_class_left_out=classes[:-1], first_class_left_out=classes[1:])
    macro = sum(map(of, some)) / len(some)
    weighted = sum(n * of(classes[true]) for (true, _), n in pairs.items()) / pairs.total()
    return {
        "per_class": list(map(of, classes)),
        "macro": [instead(mistake, macro, micro_for_macro=micro(some), weighted_for_macro=weighted)],
        "micro": [instead(mistake, micro(some), macro_for_micro=macro)],
    }


def truth(question, conventions, mistake=None):
    problem, counted = question["data"], {}
    if "scores" in problem:
        cut, pairs = mpf(instead(mistake, problem["threshold"], threshold_of_half="0.5")), Counter()
        for score, label in zip(map(mpf, problem["scores"]), problem["labels"], strict=True):
            said = instead(mistake, score >= cut, equal_score_negative=score > cut, low_scores_positive=score < cut)
            pairs[label, int(said)] += 1
        counts = as_named((pairs[1, 1], pairs[0, 1], pairs[1, 0], pairs[0, 0]), mistake)
        found, counted = measures(over(counts[0] + counts[3], sum(counts)), counts, counts, mistake), {"counts": counts}
    else:
        size = len(problem["matrix"])
        pairs = Counter({(i, j): int(problem["matrix"][i][j]) for i in range(size) for j in range(size)})
        if "average" in problem:
            found = averages(pairs, size, problem["measure"], mistake)
        else:
            k, accuracy = problem["positive"] - 1, over(sum(pairs[i, i] for i in range(size)), pairs.total())
            read = outcomes(pairs, instead(mistake, k, next_class_read=k + 1), mistake)
            found = measures(accuracy, outcomes(pairs, k, None), as_named(read, mistake), mistake)
    scale = 100 if problem["per_cent"] else 1
    return counted | {name: [scale * value for value in values] for name, values in found.items()}
