"""AdaBoost and its ROC curve.

Stumps are boosted on 120 tumours, and tested on 250 others. The curves are drawn by your functions
from the chapter on evaluation. Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian
and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_integer, as_list, as_number, as_parts

from ..datasets import load, shuffled

COLUMNS = ["radius", "texture", "smoothness", "concavity"]
TRAIN, TEST, ROUNDS = slice(120), slice(120, 370), 25


def plain_round(pair):
    alpha, stump = as_parts(pair, "alpha", "stump")
    feature, threshold, polarity = as_parts(stump, "feature", "threshold", "polarity")
    # A threshold may be infinite.
    return as_number(alpha), (as_integer(feature), float(threshold), as_integer(polarity))


def run(student, figure):
    X, malignant, names = load("tumours")
    X, malignant = shuffled(X[:, [names.index(name) for name in COLUMNS]], malignant)
    X, y = X[: TEST.stop], 2 * malignant[: TEST.stop] - 1
    model = [plain_round(pair) for pair in as_list(student.adaboost(X[TRAIN], y[TRAIN], ROUNDS))]

    def labels(part):
        return as_array(student.adaboost_predict(part, X), shape=y.shape)

    rounds = range(1, len(model) + 1)
    wrong = np.array([labels(model[:count]) != y for count in rounds])
    learning, curves = figure.subplots(1, 2, width_ratios=[3, 2])
    learning.plot(rounds, 100 * wrong[:, TRAIN].mean(axis=1), "s-C2", ms=4, label="training")
    learning.plot(rounds, 100 * wrong[:, TEST].mean(axis=1), "o-C3", ms=4, label="test")
    learning.set(title="Error, round by round", xlabel="stumps", ylabel="% wrong", ylim=(0, None))
    learning.legend()

    # A model of one stump gives that stump's own vote.
    scores = np.cumsum([alpha * labels([(1.0, stump)]) for alpha, stump in model], axis=0)
    for count in (1, len(model)):
        ranked = malignant[TEST], scores[count - 1, TEST]
        fpr, tpr = as_array(student.roc_curve(*ranked), shape=(2, None))
        area = as_number(student.auc(*ranked))
        name = "1 stump" if count == 1 else f"{count} stumps"
        curves.plot(fpr, tpr, label=f"{name}: AUC {area:.3f}")
        yield (
            f"{name}: {wrong[count - 1, TRAIN].mean():.1%} wrong in training, "
            f"{wrong[count - 1, TEST].mean():.1%} in the test, AUC {area:.3f}."
        )
    curves.plot([0, 1], [0, 1], "k:", label="a coin")
    curves.set(
        title="ROC on the test set", xlabel="false positive rate", ylabel="true positive rate"
    )
    curves.legend()
