"""Gradient descent, momentum and Adam fit one model.

The model is a weighted sum of the features, and the loss is half the mean squared difference from
the label. The race is run on the features in their own units, and again with each scaled to a
deviation of 1. Data: Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI,
CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
STEPS = 150
DESCENT_RATE = 0.9  # in multiples of the limit for plain descent, 2 / (the largest curvature)
MOMENTUM_RATE = 3.0  # in the same multiples
ADAM_RATE = 0.01  # about how far Adam's first step moves each weight
BETA1 = 0.9  # how long momentum and Adam remember the gradient
BETA2 = 0.999  # how long Adam remembers its square


def run(student, figure):
    X, labels, _ = load(DATA)
    X = X[:, np.ptp(X, axis=0) > 0]
    X, target = X - X.mean(axis=0), labels - labels.mean()
    tables = {"Own units": X, "Scaled": X / X.std(axis=0)}
    for axes, (title, table) in zip(
        figure.subplots(1, 2, sharey=True), tables.items(), strict=True
    ):
        yield from race(student, axes, title, table, target)
    figure.axes[0].set_ylabel("loss above the least possible")


def race(student, axes, title, X, target):
    curvature, pull = X.T @ X / len(X), X.T @ target / len(X)

    def losses(weights):
        return np.mean((np.atleast_2d(weights) @ X.T - target) ** 2, axis=1) / 2

    def gradient(weights):
        # The clipping only keeps a path that runs away from overflowing.
        return np.clip(curvature @ weights - pull, -1e12, 1e12)

    start = np.zeros(X.shape[1])
    measured = as_array(student.jacobian(losses, start, 1e-5), "the Jacobian", (1, len(start)))
    agrees = np.allclose(measured[0], gradient(start), atol=1e-6)
    limit = 2 / np.linalg.eigvalsh(curvature).max()
    least = losses(np.linalg.lstsq(X, target, rcond=None)[0])[0]
    yield (
        f"{title}: finite differences {'confirm' if agrees else 'contradict'} the gradient. "
        f"Descent needs a rate below {limit:.2g}. The least possible loss is {least:.4f}."
    )
    huge = 1e15  # with such an eps Adam divides every step by the same number, leaving momentum
    paths = {
        "descent": student.gradient_descent(gradient, start, DESCENT_RATE * limit, STEPS, 1e-12),
        "momentum": student.adam_minimize(
            gradient, start, MOMENTUM_RATE * limit * huge, BETA1, BETA2, huge, STEPS
        ),
        "Adam": student.adam_minimize(gradient, start, ADAM_RATE, BETA1, BETA2, 1e-8, STEPS),
    }
    scores = []
    for (name, path), line in zip(paths.items(), ["-", "--", "-."], strict=True):
        history = losses(as_array(path, "the path", (None, len(start))))
        axes.semilogy(np.maximum(history - least, 1e-12), line, lw=1.3, label=name)
        ran_away = history[-1] > 100 * history[0]
        scores.append(f"{name} runs away" if ran_away else f"{name} {history[-1]:.3g}")
    yield f"  Loss after {STEPS} steps: {', '.join(scores)}."
    axes.set(title=title, xlabel="step", ylim=losses(start)[0] * np.array([1e-3, 1e3]))
    axes.legend(loc="upper right")
    axes.grid(alpha=0.4)
