"""A guesser that learns from past papers what keys look like. It sees only options, and shares no qbank code."""

import numpy as np
from sklearn.tree import DecisionTreeClassifier, export_text

FOLDS = 5


def printed(question):
    """The numbers of each option, as text."""
    return [[format(value, "f") for values in o.values.values() for value in values] for o in question.options]


def features(texts):
    """By name, a number for each option of each question. The questions have the same count of numbers."""
    v = np.array(texts, dtype=float)  # question, option, entry
    unit = 10.0 ** -np.array([max(len(t.partition(".")[2]) for o in q for t in o) for q in texts])[:, None, None, None]
    mine, theirs, other = v[:, :, None], v[:, None], ~np.eye(v.shape[1], dtype=bool)
    distance = np.linalg.norm(mine - theirs, axis=3)

    def related(difference, slack=1):
        return ((np.abs(difference) <= 1.01 * slack * unit * (unit < 1)).all(3) & other).sum(2)

    def least(table, where):
        return np.where(where, table, 1e9).min(2)

    found = {
        "sum": v.sum(2),
        "size": np.abs(v).sum(2),
        "first entry": v[:, :, 0],
        "last entry": v[:, :, -1],
        "largest entry": np.abs(v).max(2),
        "smallest entry": np.abs(v).min(2),
        "zeros": (v == 0).sum(2),
        "negatives": (v < 0).sum(2),
        "digits": np.array([[sum(len(t.replace(".", "").strip("-0")) for t in o) for o in q] for q in texts]),
        "distance from the mean": np.linalg.norm(v - v.mean(1, keepdims=True), axis=2),
        "distance to the nearest": least(distance, other),
        "distance to the rest": distance.sum(2),
        "shared entries": ((mine == theirs).sum(3) * other).sum(2),
        "shared last entry": ((mine == theirs)[..., -1] * other).sum(2),
        "shared signs": (((mine < 0) == (theirs < 0)).sum(3) * other).sum(2),
    }
    for name, values in list(found.items()):
        found[f"rank of {name}"] = np.sign(np.round(values[:, :, None] - values[:, None], 9)).sum(2)

    total, size = found["sum"], found["size"] + 1e-9
    gap, ratio = total[:, None] - total[:, :, None], size[:, None] / size[:, :, None]
    relations = {
        "its double is there": related(theirs - 2 * mine, 1.5),
        "its half is there": related(2 * theirs - mine, 1.5),
        "its negative is there": related(theirs + mine, 0),
        "its complement is there": related(theirs + mine - 1, 0),
    }
    return {
        **found,
        **relations,
        "relations": sum(relations.values()),
        "gap above": least(gap, gap > 0),
        "gap below": least(-gap, gap < 0),
        "nearest gap over the mean gap": found["distance to the nearest"] / distance.mean((1, 2))[:, None],
        "ratio to the next larger": least(ratio, ratio > 1),
        "ratio to the next smaller": least(1 / ratio, ratio < 1),
        "ratio to the largest": ratio.max(2),
        "ratio to the smallest": ratio.min(2),
    }


def feature_table(texts):
    """The names of the features, and their values by question, option and feature."""
    rows = {}
    for length in {len(options[0]) for options in texts}:
        alike = [index for index, options in enumerate(texts) if len(options[0]) == length]
        found = features([texts[index] for index in alike])
        rows |= zip(alike, np.stack(list(found.values()), axis=2), strict=True)
    return list(found), np.array([rows[index] for index in range(len(texts))])


def held_out_score(table, keys, leaves=5):
    """How often a tree's likeliest option is the key, in questions that it was not trained on. Ties are split."""
    is_key = np.arange(table.shape[1]) == np.array(keys)[:, None]
    fold, right = np.arange(len(table)) % FOLDS, 0.0
    for held in (fold == each for each in range(FOLDS)):
        tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0)
        tree.fit(np.concatenate(table[~held]), is_key[~held].ravel())
        belief = tree.predict_proba(np.concatenate(table[held]))[:, 1].reshape(-1, table.shape[1])
        picked = belief == belief.max(1, keepdims=True)
        right += (picked[is_key[held]] / picked.sum(1)).sum()
    return right / len(table)


def _table_and_keys(questions):
    names, table = feature_table([printed(question) for question in questions])
    return names, table, [question.options.index(question.key) for question in questions]


def tree_score(questions, leaves=5):
    _, table, keys = _table_and_keys(questions)
    return held_out_score(table, keys, leaves)


def tree_text(questions, leaves=5):
    """The tree for all the questions, with the number of distractors and of keys at each leaf."""
    names, table, keys = _table_and_keys(questions)
    is_key = np.arange(table.shape[1]) == np.array(keys)[:, None]
    tree = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(np.concatenate(table), is_key.ravel())
    return export_text(tree, feature_names=names, show_weights=True, decimals=3)
