"""What C does, and the proof that training is over.

An SVM is trained on two features at several values of C. Each time, the gap between the primal and
the dual objective says how far from the optimum it can be. Data: Breast Cancer Wisconsin
(Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_list, as_number, as_parts

from ..datasets import load, shuffled, standardised
from ..drawing import grid_over, scatter_classes

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
COLUMNS = (0, 1)  # the two features to use, counting from 0
POSITIVE = 1  # this label becomes y = 1, and all others y = -1
TRAINING_ROWS = 60  # at most three quarters of the table; the others are for the test
KERNEL = ("linear",)  # or ("polynomial", 2, 1.0), or ("gaussian", 1.0)
CS = (0.02, 0.3, 5.0)  # the prices of slack to try


def run(student, figure):
    X, labels, names = load(DATA)
    X, labels = shuffled(X[:, list(COLUMNS)], np.where(labels == POSITIVE, 1, -1))
    n = min(TRAINING_ROWS, 3 * len(X) // 4)
    X = standardised(X, X[:n])
    train, y = X[:n], labels[:n]
    if len(set(y)) < 2:
        yield "The training rows hold only one class. Change POSITIVE or TRAINING_ROWS."
        return
    K = as_array(student.kernel_matrix(train, train, KERNEL), "K", (n, n))
    across, up, grid = grid_over(train, 30)
    places = np.vstack([X[n:], grid])
    for axes, C in zip(figure.subplots(1, len(CS), squeeze=False)[0], map(float, CS), strict=True):
        alpha, b = as_parts(student.smo(K, y, C), "alpha", "b")
        alpha, b = as_array(alpha, "alpha", y.shape), as_number(b, "b")
        alpha = np.where(alpha < 1e-6 * C, 0.0, np.where(alpha > (1 - 1e-6) * C, C, alpha))
        support = alpha > 0
        kept = alpha[support], b, train[support], y[support]
        f = as_array(student.svm_decision(*kept, places, KERNEL), "f", (len(places),))
        f_test, f_grid = np.split(f, [len(X) - n])
        yield (
            f"C = {C:g}: {support.sum()} support vectors, {np.sum(alpha == C)} of them at C. "
            f"{np.mean(labels[n:] * f_test <= 0):.1%} of the test rows are wrong."
        )
        yield from audit(student, alpha, b, train, y, K, C)

        heights = f_grid.reshape(across.shape)
        axes.contourf(across, up, heights, [-1, 1], colors="0.88")
        axes.contour(across, up, heights, [0], colors="black")
        scatter_classes(axes, train, y, {-1: "y = -1", 1: "y = 1"})
        axes.plot(*train[support].T, "o", ms=10, mfc="none", mec="0.2", label="support vector")
        axes.set(title=f"C = {C:g}", xlabel=f"{names[COLUMNS[0]]}, scaled")
    figure.axes[0].set_ylabel(f"{names[COLUMNS[1]]}, scaled")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def audit(student, alpha, b, train, y, K, C):
    f = as_array(student.svm_decision(alpha, b, train, y, train, KERNEL), "f", y.shape)
    slacks = as_array(student.surrogate_loss(np.clip(y * f, -30, 30), "hinge"), "loss", y.shape)
    primal = (alpha * y) @ (f - b) / 2 + C * slacks.sum()
    dual = as_number(student.dual_objective(alpha, y, K))
    broken = as_list(student.kkt_violations(alpha, b, y, K, C, 0.02))
    yield f"  Primal {primal:.3f}, dual {dual:.3f}. {len(broken)} samples break a KKT condition."
    w = (alpha * y) @ train
    if KERNEL[0] == "linear" and np.linalg.norm(w) > 1e-6:
        _, distances = as_parts(student.margins(w, b, train, y), "functional", "geometric")
        worst = as_array(distances, "geometric", y.shape).min()
        width = 2 / np.linalg.norm(w)
        yield f"  The strip is {width:.2f} wide, and the least geometric margin is {worst:.2f}."
