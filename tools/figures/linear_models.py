"""Figures of the lesson on linear models."""

import numpy as np
from matplotlib.figure import Figure

from reference.linear_models import lasso, lda, ridge, simple_least_squares


def residuals(figure: Figure) -> None:
    x, y = np.array([1.0, 2, 3]), np.array([2.0, 3, 7])
    (w, b), (line, bowl) = simple_least_squares(x, y), figure.subplots(1, 2)
    line.axline((2, 4), slope=w, color="0.4")
    line.vlines(x, y, w * x + b, color="C1", lw=2.5, label="residuals")
    line.plot(x, y, "o", label="samples")
    line.plot(2, 4, "kX", label="point of means")
    line.set(title="The best line", xlabel="$x$", ylabel="$y$", xlim=(0.6, 3.4), ylim=(0.5, 8))
    line.legend()
    ws, bs = np.meshgrid(np.linspace(-0.5, 5.5, 150), np.linspace(-8, 6, 150))
    loss = np.sum((y - ws[..., None] * x - bs[..., None]) ** 2, axis=2)
    bowl.clabel(bowl.contour(ws, bs, loss, [4, 14, 50], colors="C0", linewidths=1), fontsize=9)
    bowl.plot(w, b, "k*", ms=9)
    bowl.set(title="The loss of every line", xlabel="slope $w$", ylabel="intercept $b$")


def penalty_shapes(figure: Figure) -> None:
    figure.set_size_inches(6.4, 3.4)
    X = np.array([[1, 0.3], [-1, -0.3], [0, 1], [0, -1]])
    free = np.array([2, 0.55])
    line = np.linspace(-1.4, 3.4, 200)
    grid = np.stack(np.meshgrid(line, line - 0.6), axis=2)
    loss = np.sum(((grid - free) @ X.T) ** 2, axis=2)
    fits = [("Ridge", ridge(X, X @ free, 2.5)[0], 2), ("Lasso", lasso(X, X @ free, 2.3)[0], 1)]
    for axes, (name, w, p) in zip(figure.subplots(1, 2, sharey=True), fits, strict=True):
        size, best = np.linalg.norm(grid, p, axis=2), np.sum((X @ (w - free)) ** 2)
        axes.contourf(line, line - 0.6, size, [0, np.linalg.norm(w, p)], colors=["#CFE4F2"])
        axes.contour(line, line - 0.6, loss, best * np.array([0.15, 0.5, 1]), colors="C1")
        axes.axhline(0, color="0.5", lw=0.7)
        axes.axvline(0, color="0.5", lw=0.7)
        axes.plot(*free, "k*", ms=9)
        axes.plot(*w, "ko")
        axes.set(title=f"{name}: w = ({w[0]:.2f}, {w[1]:.2f})", xlabel="$w_1$", aspect="equal")
        axes.set_ylim(-1.4, 2.2)
    figure.axes[0].set_ylabel("$w_2$")


def perceptron_updates(figure: Figure) -> None:
    figure.set_size_inches(7.6, 2.9)
    X, y = np.array([[3, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
    line, w, b, states = np.linspace(-2, 5, 9), np.zeros(2), 0, []
    while len(wrong := np.flatnonzero(y * (X @ w + b) <= 0)):
        w, b = w + y[wrong[0]] * X[wrong[0]], b + y[wrong[0]]
        states.append((w, b))
    for axes, count in zip(figure.subplots(1, 3, sharey=True), (1, 6, 7), strict=True):
        w, b = states[count - 1]
        scores = w[0] * line + w[1] * line[:, None] + b
        axes.contourf(line, line, scores, [-99, 0, 99], colors=["#CFE4F2", "#F8DCC5"])
        axes.contour(line, line, scores, [0], colors="black", linewidths=1)
        axes.plot(*X[y < 0].T, "o", *X[y > 0].T, "s")
        axes.plot(*X[y * (X @ w + b) <= 0].T, "o", ms=14, mfc="none", mec="black")
        axes.set(title=f"after update {count}\nw = ({w[0]:.0f}, {w[1]:.0f}), b = {b}")
        axes.set(aspect="equal", xticks=[0, 2, 4], yticks=[0, 2, 4])


def fisher_projection(figure: Figure) -> None:
    figure.set_size_inches(7, 3.4)
    rng, y = np.random.default_rng(0), np.arange(50) % 2
    X = rng.normal(size=(50, 2)) @ [[1, 1], [0.2, -0.2]] + np.outer(y, [2, 0])
    X -= X.mean(axis=0)
    gap = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    directions = {"Along the means": gap / np.linalg.norm(gap), "Fisher's direction": lda(X, y)}
    for axes, (name, w) in zip(figure.subplots(1, 2), directions.items(), strict=True):
        foot = 3.6 * np.array([w[1], -w[0]])
        shadows = foot + np.outer(X @ w, w)
        axes.plot(*np.stack([X, shadows]).transpose(2, 0, 1), color="0.88", lw=0.6)
        axes.plot(*(foot + np.outer([min(X @ w) - 0.8, max(X @ w) + 0.8], w)).T, "k-", lw=1)
        for label, marker in enumerate("os"):
            axes.plot(*X[y == label].T, marker, color=f"C{label}", ms=4)
            axes.plot(*shadows[y == label].T, marker, color=f"C{label}", ms=4, mfc="white")
        axes.set(title=name, aspect="equal", xlim=(-4.8, 4.2), ylim=(-4.8, 3), xticks=[], yticks=[])
