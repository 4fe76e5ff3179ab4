"""Ridge and lasso on few samples.

A wine's alcohol is predicted from 12 other measurements, with only 25 wines to learn from and 153
to test on. Data: Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load, shuffled, standardised

TRAIN, TEST = slice(25), slice(25, None)
PENALTIES = np.geomspace(0.3, 100, 9)


def run(student, figure):
    table, cultivars, names = load("wines")
    table, _ = shuffled(table, cultivars)
    y, X, names = table[:, 0], standardised(table[:, 1:], table[TRAIN, 1:]), names[1:]

    def tested(model):
        w, b = as_parts(model, "w", "b")
        w = as_array(w, "w", (len(names),))
        misses = X[TEST] @ w + as_number(b, "b") - y[TEST]
        return w, np.linalg.norm(misses) / np.sqrt(len(misses))

    *paths, summary = figure.subplots(1, 3)
    paths[1].sharey(paths[0])
    _, plain = tested(student.least_squares(X[TRAIN], y[TRAIN]))
    summary.axhline(plain, color="black", ls=":", label="least squares")
    yield f"Least squares misses by {plain:.2f} points of alcohol (root mean square)."
    for axes, (name, fit) in zip(
        paths, {"Ridge": student.ridge, "Lasso": student.lasso}.items(), strict=True
    ):
        fits = [tested(fit(X[TRAIN], y[TRAIN], lam)) for lam in PENALTIES]
        weights, errors = map(np.array, zip(*fits, strict=True))
        axes.semilogx(PENALTIES, weights, color="0.7", lw=1)
        for column in np.argsort(-np.abs(X[TRAIN].T @ y[TRAIN]))[:3]:
            axes.semilogx(PENALTIES, weights[:, column], lw=2, label=names[column])
        axes.set(title=f"{name}: the 12 weights", xlabel="penalty λ", ylabel="weight")
        axes.legend()
        style = "s-C3" if name == "Ridge" else "o-C4"
        summary.semilogx(PENALTIES, errors, style, label=name.lower())
        best = errors.argmin()
        yield (
            f"{name} gets down to {errors[best]:.2f} at lam = {PENALTIES[best]:.2g}, and uses "
            f"{np.sum(np.abs(weights[best]) > 1e-3)} of the {len(names)} measurements."
        )
    summary.set(
        title="Error on the test wines", xlabel="penalty λ", ylabel="root mean square, % alcohol"
    )
    summary.legend()
    yield "The test wines chose those penalties, so the two figures are a little flattering."
