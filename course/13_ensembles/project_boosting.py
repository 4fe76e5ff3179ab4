"""AdaBoost and its ROC curve.

Stumps are boosted on some tumours, and tested on others. The curves are drawn by your functions
from the chapter on evaluation. Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian
and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_integer, as_list, as_number, as_parts

from ..datasets import load, shuffled

DATA = "tumours"  # or the path of your own CSV; the largest label stands against the others
COLUMNS = ["radius", "texture", "smoothness", "concavity"]  # all, if the table has none of these
TRAINING_ROWS = 120  # half of the table at most
TEST_ROWS = 250
ROUNDS = 25
FLIPPED = 0  # how many training labels to turn round


def plain_round(pair):
    alpha, stump = as_parts(pair, "alpha", "stump")
    feature, threshold, polarity = as_parts(stump, "feature", "threshold", "polarity")
    # A threshold may be infinite.
    return as_number(alpha), (as_integer(feature), float(threshold), as_integer(polarity))


def run(student, figure):
    X, classes, names = load(DATA)
    used = [name for name in COLUMNS if name in names] or names
    positive = (classes == np.unique(classes)[-1]).astype(int)
    X, positive = shuffled(X[:, [names.index(name) for name in used]], positive)
    n = min(TRAINING_ROWS, len(X) // 2)
    train, test = slice(n), slice(n, n + TEST_ROWS)
    X, y = X[: test.stop], 2 * positive[: test.stop] - 1
    y[: min(FLIPPED, n)] *= -1
    yield f"{n} rows train and {len(y) - n} test, with the columns {', '.join(used)}."
    model = [plain_round(pair) for pair in as_list(student.adaboost(X[train], y[train], ROUNDS))]

    def labels(part):
        return as_array(student.adaboost_predict(part, X), shape=y.shape)

    rounds = range(1, len(model) + 1)
    wrong = np.array([labels(model[:count]) != y for count in rounds])
    learning, curves = figure.subplots(1, 2, width_ratios=[3, 2])
    learning.plot(rounds, 100 * wrong[:, train].mean(axis=1), "s-C2", ms=4, label="training")
    learning.plot(rounds, 100 * wrong[:, test].mean(axis=1), "o-C3", ms=4, label="test")
    learning.set(title="Error, round by round", xlabel="stumps", ylabel="% wrong", ylim=(0, None))
    learning.legend()

    # A model of one stump gives that stump's own vote.
    scores = np.cumsum([alpha * labels([(1.0, stump)]) for alpha, stump in model], axis=0)
    for count in sorted({1, len(model)}):
        ranked = positive[test], scores[count - 1, test]
        fpr, tpr = as_array(student.roc_curve(*ranked), shape=(2, None))
        area = as_number(student.auc(*ranked))
        name = "1 stump" if count == 1 else f"{count} stumps"
        curves.plot(fpr, tpr, label=f"{name}: AUC {area:.3f}")
        yield (
            f"{name}: {wrong[count - 1, train].mean():.1%} wrong in training, "
            f"{wrong[count - 1, test].mean():.1%} in the test, AUC {area:.3f}."
        )
    curves.plot([0, 1], [0, 1], "k:", label="a coin")
    curves.set(
        title="ROC on the test set", xlabel="false positive rate", ylabel="true positive rate"
    )
    curves.legend()
