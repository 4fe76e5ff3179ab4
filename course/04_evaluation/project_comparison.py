"""Is the difference real?

Three classifiers each judge a tumour by one measurement, with a threshold midway between the two
classes' means. Ten folds and a paired t test compare them. Data: Breast Cancer Wisconsin
(Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_list, as_number, as_parts

from ..datasets import load

MEASUREMENTS = ("perimeter", "radius", "texture")
FOLDS, CRITICAL = 10, 2.262


def fold_error(student, values, y, fold):
    rest, labels = np.delete(values, fold), np.delete(y, fold)
    threshold = (rest[labels == 0].mean() + rest[labels == 1].mean()) / 2
    return as_number(student.error_rate(y[fold], (values[fold] > threshold).astype(int)))


def run(student, figure):
    X, y, names = load("tumours")
    folds = [as_array(fold, dtype=int) for fold in as_list(student.kfold_split(y, FOLDS, 0))]
    by_fold, curves = figure.subplots(1, 2, width_ratios=[3, 2])
    errors = {}
    for name, marker in zip(MEASUREMENTS, "os^", strict=True):
        values = X[:, names.index(name)]
        errors[name] = np.array([fold_error(student, values, y, fold) for fold in folds])
        by_fold.plot(range(1, FOLDS + 1), errors[name], marker=marker, lw=1, label=name)
        fpr, tpr = as_array(student.roc_curve(y, values), shape=(2, None))
        area = as_number(student.auc(y, values))
        curves.plot(fpr, tpr, label=f"{name}: AUC {area:.3f}")
        yield f"By {name}: error rate {errors[name].mean():.1%}, AUC {area:.3f}."
    first, *others = MEASUREMENTS
    for name in others:
        test = student.paired_cv_t_test(errors[first], errors[name], CRITICAL)
        t, reject = map(as_number, as_parts(test, "t", "reject"))
        verdict = "the gap is more than luck" if reject else "luck could explain the gap"
        yield f"{first.capitalize()} against {name}: t = {t:.2f}, so {verdict}."
    by_fold.set(title="Error in each fold", xlabel="fold", ylabel="error rate")
    by_fold.set(xticks=range(1, FOLDS + 1), ylim=(0, None))
    by_fold.legend()
    curves.plot([0, 1], [0, 1], "k:", label="a coin")
    curves.set(
        title="ROC curves",
        xlabel="false positive rate",
        ylabel="true positive rate",
    )
    curves.legend()
