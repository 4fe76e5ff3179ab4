"""Ridge and lasso on few samples.

One column of a table is predicted from the others, with few rows to learn from and the rest to test
on. Data: by default, the alcohol in Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load, shuffled, standardised

DATA = "wines"  # or the path of your own CSV: a header row, and a label last, which is not used
TARGET = 0  # the column to predict, counted from 0
TRAIN_ROWS = 25  # the rest are for the test; at most two thirds of the table are used
PENALTIES = np.geomspace(0.3, 100, 9)  # the values of lam to try, all above 0


def run(student, figure):
    table, labels, names = load(DATA)
    table, _ = shuffled(table, labels)
    cut = min(TRAIN_ROWS, 2 * len(table) // 3)
    train, test = slice(cut), slice(cut, None)
    y, target, varying = table[:, TARGET], names[TARGET], np.ptp(table[train], axis=0) > 0
    varying[TARGET] = False
    X, names = standardised(table[:, varying], table[train, varying]), np.array(names)[varying]

    def tested(model):
        w, b = as_parts(model, "w", "b")
        w = as_array(w, "w", (len(names),))
        misses = X[test] @ w + as_number(b, "b") - y[test]
        return w, np.linalg.norm(misses) / np.sqrt(len(misses))

    *paths, summary = figure.subplots(1, 3)
    paths[1].sharey(paths[0])
    if np.linalg.matrix_rank(X[train], tol=1e-8) < len(names):
        yield "On these rows the columns depend on each other: least squares has no single answer."
    else:
        _, plain = tested(student.least_squares(X[train], y[train]))
        summary.axhline(plain, color="black", ls=":", label="least squares")
        yield f"Least squares misses by {plain:.2f} in {target} (root mean square)."
    for axes, (name, fit) in zip(
        paths, {"Ridge": student.ridge, "Lasso": student.lasso}.items(), strict=True
    ):
        fits = [tested(fit(X[train], y[train], lam)) for lam in PENALTIES]
        weights, errors = map(np.array, zip(*fits, strict=True))
        axes.semilogx(PENALTIES, weights, color="0.7", lw=1)
        for column in np.argsort(-np.abs(X[train].T @ y[train]))[:3]:
            axes.semilogx(PENALTIES, weights[:, column], lw=2, label=names[column])
        axes.set(title=f"{name}: the {len(names)} weights", xlabel="penalty λ", ylabel="weight")
        axes.legend()
        style = "s-C3" if name == "Ridge" else "o-C4"
        summary.semilogx(PENALTIES, errors, style, label=name.lower())
        best = errors.argmin()
        yield (
            f"{name} gets down to {errors[best]:.2f} at lam = {PENALTIES[best]:.2g}, and uses "
            f"{np.sum(np.abs(weights[best]) > 1e-3)} of the {len(names)} measurements."
        )
    summary.set(
        title="Error on the test rows", xlabel="penalty λ", ylabel=f"root mean square, {target}"
    )
    summary.legend()
    yield "The test rows chose those penalties, so the two figures are a little flattering."
