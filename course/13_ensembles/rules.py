import numpy as np

from grader.checks import (
    as_array,
    as_dict,
    as_index,
    as_integer,
    as_list,
    as_number,
    as_parts,
    expect,
    free_form,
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
    samples, n = drawn_rows(got, X, y, n_models), len(X)
    # On fewer draws, a right answer could fail the tests below by chance.
    if n * n_models < 40:
        return
    require(
        any(len(set(sample)) < n for sample in samples),
        "No sample repeats a row, so each is the whole training set. Draw with replacement.",
        mistake="without_replacement",
    )
    require(
        any(sample != samples[0] for sample in samples),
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
