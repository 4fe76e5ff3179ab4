"""Figures of the lesson on logistic regression."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reference import logistic


def sigmoid_and_slope(figure: Figure) -> None:
    z, axes = np.linspace(-6, 6, 200), figure.subplots()
    axes.step([-6, 0, 6], [0, 1, 1], where="post", color="0.6", ls=":", label="a step")
    axes.plot(z, logistic.sigmoid(z), label=r"$\sigma(z)$")
    axes.plot(z, logistic.sigmoid_grad(z), ls="--", label=r"its slope $\sigma'(z)$")
    axes.set(xlabel="score $z$", yticks=[0, 0.25, 0.5, 1])
    axes.legend()


def _two_classes() -> tuple[np.ndarray, np.ndarray]:
    rng, y = np.random.default_rng(3), np.arange(40) % 2
    return rng.normal(np.outer(2 * y - 1, [0.9, 0.5])), y


def _scatter(axes: Axes, X: np.ndarray, y: np.ndarray) -> None:
    for c in np.unique(y):
        axes.scatter(
            X[y == c, 0], X[y == c, 1], 22, color=f"C{c}", marker="os^"[c], label=f"class {c}"
        )
    axes.set(xlabel="$x_1$", ylabel="$x_2$")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def probability_lines(figure: Figure) -> None:
    (X, y), axes = _two_classes(), figure.subplots()
    w = logistic.gradient_ascent(X, y, 0.05, 300)
    heights = np.array([-3.0, 3.0])
    for p in (0.01, 0.1, 0.5, 0.9, 0.99):
        across = (logistic.logit(np.array(p)) - w[1] * heights) / w[0]
        axes.plot(across, heights, color="black" if p == 0.5 else "0.6", lw=1)
        axes.text(across[1], 3.1, f"{p}", ha="center")
    axes.annotate("", tuple(w), (0, 0), arrowprops={"arrowstyle": "-|>", "lw": 2, "color": "black"})
    axes.text(w[0] + 0.05, w[1], "$w$", fontsize=13)
    _scatter(axes, X, y)
    axes.set(aspect="equal", ylim=(-3.4, 3.6), title="The probability of class 1")
    figure.set_size_inches(6.4, 3.8)


def three_climbs(figure: Figure) -> None:
    X, y = _two_classes()
    top = logistic.gradient_ascent(X, y, 0.05, 300)
    across, up = np.meshgrid(np.linspace(-0.2, 3.4, 40), np.linspace(-0.6, 2.4, 40))
    grid = np.column_stack([across.ravel(), up.ravel()])
    heights = np.reshape([logistic.log_likelihood(w, X, y) for w in grid], across.shape)
    batch = [logistic.gradient_ascent(X, y, 0.05, steps) for steps in range(31)]
    rng, fixed, shrinking = np.random.default_rng(0), [np.zeros(2)], [np.zeros(2)]
    for t in range(10):
        for path, step, order in (
            (fixed, 0.5, range(len(y))),
            (shrinking, 0.5 / (1 + t), rng.permutation(len(y))),
        ):
            for i in order:
                path.append(path[-1] + step * logistic.logistic_gradient(path[-1], X[[i]], y[[i]]))
    paths = {"Batch": batch, "Stochastic, fixed step": fixed, "Shuffled, shrinking step": shrinking}
    panels = figure.subplots(1, 3, sharey=True)
    for axes, (title, path) in zip(panels, paths.items(), strict=True):
        levels = heights.max() - np.array([12, 6, 3, 1, 0.2])
        axes.contour(across, up, heights, levels, colors="0.75", linestyles="-", linewidths=0.8)
        axes.plot(*np.transpose(path), lw=0.9, marker="." if path is batch else "")
        axes.plot(*top, "*", color="C1", ms=12, mec="black", mew=0.5)
        axes.set(title=title, xlabel="$w_1$")
    panels[0].set(ylabel="$w_2$")
    figure.set_size_inches(8, 2.9)


def softmax_regions(figure: Figure) -> None:
    y, axes = np.arange(60) % 3, figure.subplots()
    X = np.random.default_rng(0).normal(np.array([[-2, -0.5], [2, -1], [0.3, 1.5]])[y], 0.9)
    W = logistic.softmax_regression(np.column_stack([X, np.ones(60)]), y, 3, 0.02, 300)
    across, up = np.meshgrid(np.linspace(-5, 5, 500), np.linspace(-3.5, 3.5, 350))
    winners = (np.dstack([across, up, np.ones_like(up)]) @ W).argmax(axis=2)
    axes.contourf(across, up, winners, [-0.5, 0.5, 1.5, 2.5], colors=["C0", "C1", "C2"], alpha=0.15)
    _scatter(axes, X, y)


def filled_gaps(figure: Figure) -> None:
    rng, axes = np.random.default_rng(1), figure.subplots()
    radius = rng.uniform(8, 22, 25)
    complete = np.column_stack([radius, rng.normal(6.5 * radius, 5)])
    X = np.vstack([complete, [24, np.nan]])
    axes.scatter(radius, complete[:, 1], s=14, color="0.55", label="complete rows")
    axes.axvline(24, color="0.7", ls=":", zorder=0)
    fills = {
        "a fitted line": logistic.impute_by_model(X),
        "3 neighbours": logistic.impute_by_neighbors(X, 3),
        "the mean": logistic.impute(X, "mean"),
        "zero": logistic.impute(X, "constant"),
    }
    for (name, table), marker in zip(fills.items(), "D^sX", strict=True):
        axes.scatter(24, table[-1, 1], s=50, marker=marker)
        axes.text(24.5, table[-1, 1], name, va="center")
    axes.set(xlabel="radius", ylabel="perimeter", xlim=(7, 28.5))
    axes.legend(loc="upper left", frameon=True)
