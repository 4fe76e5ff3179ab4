"""Handwritten digits by SVM.

An SVM with a Gaussian kernel learns to tell 3 from 8, from 60 digits of 8 x 8 pixels. The kernel's
width sigma decides how well it reads the others. Data: Optical Recognition of Handwritten Digits,
by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load
from ..drawing import show_misread

TRAIN, TEST = slice(60), slice(60, None)
SIGMAS, SHOWN, C = (0.5, 2, 8, 32), 2, 10.0


def run(student, figure):
    X, digits, _ = load("digits")
    X, digits = X[np.isin(digits, [3, 8])] / 16, digits[np.isin(digits, [3, 8])]
    y = np.where(digits[TRAIN] == 8, 1, -1)
    left, misread = figure.subfigures(1, 2)
    errors, supports = [], []
    for sigma in SIGMAS:
        kernel = ("gaussian", float(sigma))
        K = as_array(student.kernel_matrix(X[TRAIN], X[TRAIN], kernel), shape=(len(y), len(y)))
        alpha, b = as_parts(student.smo(K, y, C), "alpha", "b")
        alpha, b = as_array(alpha, "alpha", y.shape), as_number(b, "b")
        support = alpha > 1e-6
        # The other training digits have no say, so the classifier does without them.
        kept = (alpha[support], b, X[TRAIN][support], y[support])
        values = as_array(student.svm_decision(*kept, X[TEST], kernel), shape=digits[TEST].shape)
        predictions = np.where(values > 0, 8, 3)
        wrong = predictions != digits[TEST]
        errors.append(100 * wrong.mean())
        supports.append(100 * support.mean())
        score = f"{wrong.sum():2} of {len(wrong)} digits misread"
        yield f"sigma {sigma:4}: {support.sum()} support vectors, {score}."
        if sigma == SHOWN:
            show_misread(misread, X[TEST], digits[TEST], predictions, f" at σ = {sigma}")
    axes = left.subplots()
    axes.semilogx(SIGMAS, supports, "s-", label="training digits that are support vectors")
    axes.semilogx(SIGMAS, errors, "o-", label="test digits misread")
    axes.set_xticks(SIGMAS, map(str, SIGMAS))
    axes.minorticks_off()
    axes.set(
        title="3 against 8",
        xlabel="the kernel's width σ",
        ylabel="%",
        ylim=(0, 125),
        yticks=range(0, 101, 20),
    )
    axes.legend(loc="upper center")
