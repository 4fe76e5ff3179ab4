"""What a vote is worth.

Three ensembles grow member by member: bagged stumps, bagged trees, and a random forest. Bagged
trees are a forest whose nodes may search every column. Data: Breast Cancer Wisconsin (Diagnostic),
by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..datasets import load, shuffled

DATA = "tumours"  # or the path of your own CSV; the largest label stands against the others
TRAINING_ROWS = 100  # half of the table at most
TEST_ROWS = 300
MEMBERS = 21
FEATURES = 2  # how many columns each node of the forest draws
SEED = 0


def run(student, figure):
    X, classes = shuffled(*load(DATA)[:2])
    n = min(TRAINING_ROWS, len(X) // 2)
    X, y = X[: n + TEST_ROWS], np.where(classes == np.unique(classes)[-1], 1, -1)[: n + TEST_ROWS]

    def stumps():
        # This "model" is just its sample, on which the stump is then fitted.
        for sample in as_list(student.bagging(lambda *pair: pair, X[:n], y[:n], MEMBERS, SEED)):
            rows, labels = as_parts(sample, "X", "y")
            stump = student.best_stump(as_array(rows), as_array(labels, dtype=int), np.ones(n) / n)
            yield student.adaboost_predict([(1.0, stump)], X[n:])

    def trees(features):
        for pair in as_list(student.random_forest(X[:n], y[:n], MEMBERS, features, SEED)):
            yield student.tree_predict(as_parts(pair, "rows", "tree")[1], X[n:])

    ensembles = {
        "Bagged stumps": stumps(),
        "Bagged trees": trees(X.shape[1]),
        "Random forest": trees(min(FEATURES, X.shape[1])),
    }
    axes, sizes = figure.subplots(), sorted({*range(1, MEMBERS, 2), MEMBERS})
    for marker, (name, members) in zip("^so", ensembles.items(), strict=True):
        votes = np.array([as_array(member, shape=y[n:].shape, dtype=int) for member in members])
        verdicts = [as_array(student.majority_vote(votes[:k]), shape=y[n:].shape) for k in sizes]
        errors = np.mean(verdicts != y[n:], axis=1)
        axes.plot(sizes, 100 * errors, marker=marker, label=name)
        yield (
            f"{name}: a member is wrong on {np.mean(votes != y[n:]):.1%} of the test rows on "
            f"average, and the vote of {MEMBERS} on {errors[-1]:.1%}."
        )
    axes.set(xlabel="members", ylabel="% wrong in the test", ylim=(0, None))
    axes.locator_params(axis="x", integer=True)
    axes.legend()
