import math
from collections import Counter

import numpy as np

from grader.checks import (
    as_array,
    as_dict,
    as_index,
    as_indices,
    as_integer,
    as_list,
    as_number,
    as_parts,
    expect,
    free_form,
    in_sandbox,
    require,
)


def is_alpha(got, want, error):
    if error == 0:
        require(got > 5, "For an error of 0, alpha must be a finite value above 5.")
    else:
        expect(got, want, "alpha")


def stump_labels(stump, X):
    feature, threshold, polarity = as_parts(stump, "feature", "threshold", "polarity")
    feature, polarity = as_index(feature, "feature"), as_integer(polarity, "polarity")
    require(0 <= feature < X.shape[1], f"X has no column {feature}.")
    require(polarity in (-1, 1), "The polarity must be 1 or -1.")
    # An infinite threshold is a fair way to give every sample the same label.
    if not (isinstance(threshold, float | np.floating) and np.isinf(threshold)):
        threshold = as_number(threshold, "threshold")
    return np.where(X[:, feature] > threshold, polarity, -polarity)


@free_form
def is_best_stump(got, want, X, y, weights):
    yours, best = ((1 - weights @ (y * stump_labels(stump, X))) / 2 for stump in (got, want))
    require(
        abs(yours - best) < 1e-9,
        f"Your stump's weighted error is {abs(yours):.4f}, and the best one's is {abs(best):.4f}.",
    )


@free_form
def is_boosted_model(got, want, X, y, rounds):
    # In every case the best stumps of a round all label X alike, so the labels can be compared.
    # The exception is an alpha of 0: no stump beats chance then, and all are equally good.
    model = as_list(got, "the model")
    require(len(model) == len(want), f"The model's length is {len(model)}, not {len(want)}.")
    for number, (pair, (best_alpha, best)) in enumerate(zip(model, want, strict=True), 1):
        alpha, stump = as_parts(pair, "alpha", "stump")
        alpha, labels = as_number(alpha, "alpha"), stump_labels(stump, X)
        require(
            best_alpha == 0 or np.array_equal(labels, stump_labels(best, X)),
            f"The stump of round {number} does not have the least error for that round's weights.",
        )
        if np.array_equal(labels, y):
            require(alpha > 5, "A stump with no error needs a finite alpha above 5.")
        else:
            expect(alpha, best_alpha, f"the alpha of round {number}")


@in_sandbox
def remember(X_sample, y_sample):
    """A stand-in for fit, whose model is just what it was given."""
    return {"X": X_sample, "y": y_sample}


def drawn_rows(got, X, y, n_models):
    """The numbers of the rows that each model was trained on. The rows of X are distinct."""
    models = as_list(got, "the result")
    require(len(models) == n_models, f"There are {len(models)} models, not {n_models}.")
    numbers = {tuple(row): i for i, row in enumerate(X.tolist())}
    samples = []
    for model in models:
        model = as_dict(model, "each model, as fit returned it,", "X", "y")
        rows = as_array(model["X"], "X_sample", X.shape).tolist()
        drawn = [numbers.get(tuple(row)) for row in rows]
        require(None not in drawn, "A sample holds a row that is not in X.")
        require(
            as_array(model["y"], "y_sample", y.shape, object).tolist() == y[drawn].tolist(),
            "A sample's labels do not belong to its rows. Use the same indices for X and y.",
            mistake="labels_not_aligned",
        )
        samples.append(drawn)
    return samples


@free_form
def are_bootstrap_models(got, want, fit, X, y, n_models, seed):
    _require_bootstrap(drawn_rows(got, X, y, n_models), len(X))


def _require_bootstrap(samples, n):
    n_models = len(samples)
    # On fewer draws, a right answer could fail the tests below by chance.
    if n * n_models < 40:
        return
    require(
        any(len(set(sample)) < n for sample in samples),
        "No sample repeats a row, so each is the whole training set. Draw with replacement.",
        mistake="without_replacement",
    )
    require(
        n_models == 1 or any(sample != samples[0] for sample in samples),
        "Every model has the same sample. Seed once, and draw anew for each model.",
        mistake="same_sample",
    )
    if n_models >= 20:
        unused = sorted(set(range(n)).difference(*samples))
        require(
            not unused,
            f"No sample ever holds rows {unused}. Every row must have the same chance.",
            mistake="row_never_drawn",
        )


def _cut(feature, threshold, X, name):
    """Return the column's number, and the mask of the rows on the low side."""
    feature = as_index(feature, f"the feature of {name}")
    require(0 <= feature < X.shape[1], f"X has no column {feature}.")
    threshold, values = as_number(threshold, f"the threshold of {name}"), X[:, feature]
    low = values <= threshold
    require(low.any() and not low.all(), f"The threshold of {name} leaves one side empty.")
    halfway = (values[low].max() + values[~low].min()) / 2
    expect(threshold, halfway, f"the threshold of {name}")
    return feature, low


def _agreement(low, y):
    """How many rows are expected to match a label drawn from their own side of the cut."""
    sizes, pairs = Counter(low), Counter(zip(low, y, strict=True))
    return round(sum(n * n / sizes[side] for (side, _), n in pairs.items()), 9)


def _splits(got, X, y, name, above=None):
    """Check a tree. For each split, yield its column, its parent's, and what each column offers."""
    node, labels = as_dict(got, name, "counts"), y.tolist()
    counts, right = as_dict(node["counts"], f"{name}['counts']"), Counter(labels)
    classes = [*right, *counts]
    expect(
        {c: counts.get(c, 0) for c in classes},
        {c: float(right[c]) for c in classes},
        f"{name}['counts']",
    )
    children = node.get("children")
    children = {} if children is None else as_dict(children, f"{name}['children']")
    if len(right) == 1 or (X[0] == X).all():
        require(not children, f"{name} splits, and should be a leaf.")
        return
    require(children, f"{name} is a leaf, but its classes are mixed and some column varies.")
    require(set(children) == {"<=", ">"}, f"{name}['children'] needs the keys '<=' and '>'.")
    node = as_dict(node, name, "feature", "threshold")
    feature, low = _cut(node["feature"], node["threshold"], X, name)
    offers = {
        j: max(_agreement([x <= t for x in values], labels) for t in sorted(set(values))[:-1])
        for j, values in enumerate(X.T.tolist())
        if len(set(values)) > 1
    }
    require(
        _agreement(low.tolist(), labels) >= offers[feature],
        f"In column {feature}, another threshold has a smaller Gini index than that of {name}.",
        mistake="not_the_best_threshold",
    )
    yield feature, above, offers
    for key, rows in (("<=", low), (">", ~low)):
        yield from _splits(children[key], X[rows], y[rows], f"{name}['children'][{key!r}]", feature)


def forest_samples(got, n, n_trees):
    """Return each tree's row numbers as a list, and the trees."""
    pairs = [as_parts(pair, "rows", "tree") for pair in as_list(got, "the forest")]
    require(len(pairs) == n_trees, f"There are {len(pairs)} trees, not {n_trees}.")
    samples = [np.asarray(as_indices(rows, "rows")).tolist() for rows, _ in pairs]
    for sample in samples:
        require(len(sample) == n, f"A sample has {len(sample)} rows, not {n}.")
        require(set(sample) <= set(range(n)), f"Row numbers run from 0 to {n - 1}.")
    return samples, [tree for _, tree in pairs]


def forest_splits(samples, trees, X, y):
    for at, (rows, tree) in enumerate(zip(samples, trees, strict=True)):
        yield from _splits(tree, X[rows], y[rows], f"forest[{at}][1]")


def _is_no_accident(chances):
    """Whether it is beyond belief that none of the events with these chances has come about."""
    return math.prod(1 - chance for chance in chances) < 1e-9


@free_form
def is_random_forest(got, want, X, y, n_trees, n_features, seed):
    samples, trees = forest_samples(got, len(y), n_trees)
    _require_bootstrap(samples, len(y))
    splits = list(forest_splits(samples, trees, X, y))
    # The best of n_features columns is at worst the one that has n_features - 1 below it.
    chances, has_happened = [], False
    for feature, _, offers in splits:
        ranked, drawn = sorted(offers.values()), min(n_features, len(offers))
        require(
            offers[feature] >= ranked[drawn - 1],
            f"A node splits on a column that is the best of no {drawn} different columns. Draw "
            "without replacement from those that vary, and keep the smallest Gini index.",
            mistake="too_few_columns",
        )
        if drawn < len(ranked) and ranked[drawn - 1] < ranked[drawn]:
            chances.append(1 / math.comb(len(ranked), drawn))
            has_happened |= offers[feature] == ranked[drawn - 1]
    if n_features == 1:
        for j in range(X.shape[1]):
            require(
                any(feature == j for feature, _, _ in splits)
                or not _is_no_accident(1 / len(offers) for _, _, offers in splits if j in offers),
                f"No node ever splits on column {j}. Every column that varies needs the same "
                'chance, and "feature" is its number in the whole of X.',
                mistake="column_never_drawn",
            )
        below = [split for split in splits if split[1] in split[2]]
        require(
            any(feature != above for feature, above, _ in below)
            or not _is_no_accident(1 - 1 / len(offers) for _, _, offers in below),
            "Each tree keeps to one column. Every node makes a draw of its own.",
            mistake="one_draw_per_tree",
        )
    require(
        has_happened or not _is_no_accident(chances),
        f"The nodes find good columns too often for a draw of only {n_features}.",
        mistake="too_many_columns",
    )


@free_form
def is_boosted_regression(got, want, X, y, rounds, rate):
    # In every case the best cuts of a round all add the same to each row of X.
    start, steps = as_parts(got, "start", "steps")
    expect(start, want[0], "start")
    steps = as_list(steps, "steps")
    require(len(steps) == len(want[1]), f"There are {len(steps)} steps, not {len(want[1])}.")
    for number, (step, (j, t, *best)) in enumerate(zip(steps, want[1], strict=True), 1):
        feature, threshold, low, high = as_parts(step, "feature", "threshold", "low", "high")
        _, side = _cut(feature, threshold, X, f"step {number}")
        added = np.where(side, as_number(low, "low"), as_number(high, "high"))
        expect(added, np.where(X[:, j] <= t, *best), f"what step {number} adds to each row")


def read_report(got, m):
    """Return the capstone's predictions and estimate, once they are of the right form."""
    predictions, estimate = as_parts(got, "predictions", "estimate")
    predictions = as_array(predictions, "predictions", (m,))
    require(
        np.isin(predictions, (0, 1)).all(),
        "Some predictions are neither 0 nor 1. If your model gives -1 and 1, or scores, turn them "
        "into the labels of y.",
        mistake="other_labels",
    )
    estimate = as_number(estimate, "estimate")
    require(
        0 <= estimate <= 1,
        "The estimate lies outside 0 to 1. It is a share, such as 0.75, and not a percentage.",
        mistake="percentage",
    )
    return predictions, estimate


@free_form
def is_report(got, want, X, y, X_new):
    read_report(got, len(X_new))


@free_form
def is_right_report(got, want, X, y, X_new):
    predictions, _ = read_report(got, len(X_new))
    require(
        np.array_equal(predictions, want[0]),
        "The classes of this table lie far apart, yet a new row gets the wrong label. Check that "
        "the new rows are scaled by the same numbers as the training rows.",
    )
