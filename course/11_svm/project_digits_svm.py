"""Handwritten digits by SVM.

An SVM with a Gaussian kernel learns to tell two digits apart, from pictures of 8 x 8 pixels. Its
width sigma decides how well it reads new ones. Data: Optical Recognition of Handwritten Digits,
by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load, shuffled
from ..drawing import show_misread

DATA = "digits"  # or the path of your own CSV: a header row, and the label last
CLASSES = (3, 8)  # the two labels to tell apart
TRAINING_ROWS = 60  # the other rows of these classes are for the test
SHUFFLE = False  # set it to True if your table is sorted by its label
SIGMAS = (0.5, 2, 8, 32)  # the widths of the Gaussian kernel to try
SHOWN = 2  # the picture shows the errors at the width that is nearest to this
C = 10.0  # the price of a unit of slack


def run(student, figure):
    X, digits, _ = load(DATA)
    if not set(CLASSES) <= set(labels := np.unique(digits).tolist()):
        yield f"Take two CLASSES from {labels}. Words are numbered from 0, in their sorted order."
        return
    chosen = np.isin(digits, CLASSES)
    X, digits = X[chosen], digits[chosen]
    if SHUFFLE:
        X, digits = shuffled(X, digits)
    train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    if len(set(digits[train])) < 2 or len(digits) <= TRAINING_ROWS:
        yield "Both CLASSES must occur in the first TRAINING_ROWS, with rows left for the test."
        return
    X = X / np.abs(X[train]).max()
    y = np.where(digits[train] == CLASSES[1], 1, -1)
    shown = min(SIGMAS, key=lambda sigma: abs(sigma - SHOWN))
    left, misread = figure.subfigures(1, 2)
    errors, supports = [], []
    for sigma in SIGMAS:
        kernel = ("gaussian", float(sigma))
        K = as_array(student.kernel_matrix(X[train], X[train], kernel), shape=(len(y), len(y)))
        alpha, b = as_parts(student.smo(K, y, float(C)), "alpha", "b")
        alpha, b = as_array(alpha, "alpha", y.shape), as_number(b, "b")
        support = alpha > 1e-6
        # The other training digits have no say, so the classifier does without them.
        kept = (alpha[support], b, X[train][support], y[support])
        values = as_array(student.svm_decision(*kept, X[test], kernel), shape=digits[test].shape)
        predictions = np.where(values > 0, CLASSES[1], CLASSES[0])
        wrong = predictions != digits[test]
        errors.append(100 * wrong.mean())
        supports.append(100 * support.mean())
        score = f"{wrong.sum():2} of {len(wrong)} digits misread"
        yield f"sigma {sigma:4}: {support.sum()} support vectors, {score}."
        if sigma == shown and X.shape[1] == 8 * 8:  # only such rows are pictures
            show_misread(misread, X[test], digits[test], predictions, f" at σ = {sigma}")
    axes = left.subplots()
    axes.semilogx(SIGMAS, supports, "s-", label="training digits that are support vectors")
    axes.semilogx(SIGMAS, errors, "o-", label="test digits misread")
    axes.set_xticks(SIGMAS, map(str, SIGMAS))
    axes.minorticks_off()
    axes.set(
        title=f"{CLASSES[0]} against {CLASSES[1]}",
        xlabel="the kernel's width σ",
        ylabel="%",
        ylim=(0, 125),
        yticks=range(0, 101, 20),
    )
    axes.legend(loc="upper center")
