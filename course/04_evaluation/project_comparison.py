"""Is the difference real?

Several classifiers each judge a sample by one measurement, with a threshold midway between the two
classes' means. Cross-validation and a paired t test compare them. Data: by default, Breast Cancer
Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

from itertools import cycle

import numpy as np

from grader.checks import as_array, as_list, as_number, as_parts

from ..datasets import load

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
POSITIVE = 1  # the label to detect; all others are negative
COLUMNS = (2, 0, 1)  # counted from 0; the first is compared with each of the others
FOLDS = 10  # from 2 to the size of the smaller class
LEVEL = 0.05  # the significance level
SEED = 0  # another seed deals other folds


def critical_t(freedom):
    """The two-sided critical value. The angle arctan(t / sqrt(freedom)) has a simple density."""
    angles = np.linspace(0, np.pi / 2, 100_000)
    mass = np.cumsum(np.cos(angles) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(1 - LEVEL, mass / mass[-1], angles)))


def fold_error(student, values, y, fold):
    rest, labels = np.delete(values, fold), np.delete(y, fold)
    negative, positive = rest[labels == 0].mean(), rest[labels == 1].mean()
    guesses = np.abs(values[fold] - positive) < np.abs(values[fold] - negative)
    return as_number(student.error_rate(y[fold], guesses.astype(int)))


def run(student, figure):
    X, y, names = load(DATA)
    y = (y == POSITIVE).astype(int)
    folds = [as_array(fold, dtype=int) for fold in as_list(student.kfold_split(y, FOLDS, SEED))]
    by_fold, curves = figure.subplots(1, 2, width_ratios=[3, 2])
    errors = {}
    for column, marker in zip(COLUMNS, cycle("os^vD"), strict=False):
        name, values = names[column], X[:, column]
        errors[name] = np.array([fold_error(student, values, y, fold) for fold in folds])
        by_fold.plot(range(1, FOLDS + 1), errors[name], marker=marker, lw=1, label=name)
        scores = values if values[y == 1].mean() > values[y == 0].mean() else -values
        fpr, tpr = as_array(student.roc_curve(y, scores), shape=(2, None))
        area = as_number(student.auc(y, scores))
        curves.plot(fpr, tpr, marker=marker, markevery=0.2, label=f"{name}: AUC {area:.3f}")
        yield f"By {name}: error rate {errors[name].mean():.1%}, AUC {area:.3f}."
    first, *others = errors
    critical = critical_t(FOLDS - 1)
    for name in others:
        gaps = errors[first] - errors[name]
        if gaps.any() and np.ptp(gaps) < 1e-12:
            yield f"{first.capitalize()} against {name}: one gap in all folds, so t is not defined."
            continue
        test = student.paired_cv_t_test(errors[first], errors[name], critical)
        t, reject = map(as_number, as_parts(test, "t", "reject"))
        verdict = "the gap is more than luck" if reject else "luck could explain the gap"
        yield f"{first.capitalize()} against {name}: t = {t:.2f}, so {verdict}."
    yield f"With {FOLDS} folds, the critical value is {critical:.2f}."
    by_fold.set(title="Error in each fold", xlabel="fold", ylabel="error rate", ylim=(0, None))
    by_fold.locator_params(axis="x", integer=True)
    by_fold.legend()
    curves.plot([0, 1], [0, 1], "k:", label="a coin")
    curves.set(title="ROC curves", xlabel="false positive rate", ylabel="true positive rate")
    curves.legend()
