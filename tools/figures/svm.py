"""Figures of the lesson on support vector machines."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reference import svm

_LINEAR = ("linear",)


def _clouds(apart: float, seed: int) -> tuple[np.ndarray, np.ndarray]:
    y = np.repeat([-1, 1], 12)
    return np.random.default_rng(seed).normal(0, 0.7, (24, 2)) + apart * np.outer(y, [1, 0.6]), y


def _samples(axes: Axes, X: np.ndarray, y: np.ndarray) -> None:
    for label, colour, marker in (-1, "C0", "o"), (1, "C1", "s"):
        axes.plot(*X[y == label].T, marker, color=colour, ms=4.5, label=f"$y = {label}$")
    axes.set(xticks=[], yticks=[])


def _machine(axes: Axes, X: np.ndarray, y: np.ndarray, C: float, kernel: tuple) -> np.ndarray:
    """Draw the samples with a trained SVM's boundary and strip, and return its multipliers."""
    alpha, b = svm.smo(svm.kernel_matrix(X, X, kernel), y, C)
    x1, x2 = np.meshgrid(np.linspace(-3.4, 3.4, 120), np.linspace(-2.8, 2.8, 120))
    grid = np.column_stack([x1.ravel(), x2.ravel()])
    f = svm.svm_decision(alpha, b, X, y, grid, kernel).reshape(x1.shape)
    if kernel == _LINEAR:
        axes.contourf(x1, x2, f, [-1, 1], colors="0.93")
        axes.contour(x1, x2, f, [-1, 1], colors="0.4", linestyles="--", linewidths=0.9)
    else:
        axes.contourf(x1, x2, f, [0, np.inf], colors="#FBE9DC")
    axes.contour(x1, x2, f, [0], colors="k", linewidths=1.3)
    _samples(axes, X, y)
    axes.set_aspect("equal")
    return alpha


def _ring(axes: Axes, points: np.ndarray, marker: str, label: str) -> None:
    axes.plot(*points.T, marker, ms=10.5, mfc="none", mec="k", mew=0.9, label=label)


def widest_strip(figure: Figure) -> None:
    figure.set_size_inches(7.2, 3.7)
    X, y = _clouds(1.5, 0)
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    _samples(left, X, y)
    ends = np.array([-3.4, 3.4])
    for w in np.array([[1, 0.05], [1, 0.9], [0.45, 1]]):
        b = -((X @ w)[y > 0].min() + (X @ w)[y < 0].max()) / 2
        assert svm.margins(w, b, X, y)[0].min() > 0
        left.plot(ends, -(w[0] * ends + b) / w[1], "k", lw=1)
    alpha = _machine(right, X, y, 1000, _LINEAR)
    _ring(right, X[alpha > 1e-6], "o", "support vector")
    left.set(title="Three lines with no error", aspect="equal", xlim=ends, ylim=(-2.8, 2.8))
    right.set_title("The line with the widest strip")
    figure.legend(*right.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def losses(figure: Figure) -> None:
    z, axes = np.linspace(-2, 3, 501), figure.subplots()
    for name, line in ("hinge", "-"), ("log", "--"), ("exponential", "-."), ("squared", ":"):
        axes.plot(z, svm.surrogate_loss(z, name), line, label=name)
    axes.plot(z, svm.surrogate_loss(z, "zero_one"), color="0.3", lw=1, label="0-1")
    axes.set(xlabel="functional margin $z$", ylabel="loss", ylim=(-0.1, 3.5))
    figure.legend(loc="outside right center")


def soft_strips(figure: Figure) -> None:
    figure.set_size_inches(7.2, 3.7)
    X, y = _clouds(0.8, 0)
    for axes, C in zip(figure.subplots(1, 2), (0.1, 10), strict=True):
        alpha = _machine(axes, X, y, C, _LINEAR)
        _ring(axes, X[(alpha > 1e-6) & (alpha < C - 1e-6)], "o", r"$0 < \alpha < C$")
        _ring(axes, X[alpha >= C - 1e-6], "D", r"$\alpha = C$")
        axes.set(xlim=(-2.6, 2.2), ylim=(-1.7, 2.1))
        axes.set_title(f"$C = {C}$: {np.sum(alpha > 1e-6)} support vectors")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)


def lifted_points(figure: Figure) -> None:
    figure.set_size_inches(6.8, 2.8)
    x = np.array([-2.4, -2, -1.6, -0.8, -0.3, 0.2, 0.8, 1.6, 2.1, 2.4])
    y = np.where(np.abs(x) > 1, 1, -1)
    left, right = figure.subplots(1, 2)
    _samples(left, np.column_stack([x, 0 * x]), y)
    _samples(right, np.column_stack([x, x**2]), y)
    right.axhline(1.6, color="k")
    left.spines["left"].set_visible(False)
    left.set(title="No single cut separates them", xlabel="$x$", xticks=range(-2, 3))
    right.set(title="With a second feature, a line does", xlabel="$x$", ylabel="$x^2$")
    right.set(xticks=range(-2, 3), yticks=[0, 2, 4, 6])
    left.legend(ncols=2, loc="upper center")


def gaussian_widths(figure: Figure) -> None:
    figure.set_size_inches(7.8, 2.8)
    rng = np.random.default_rng(1)
    X = rng.uniform(-2.4, 2.4, (60, 2))
    y = np.where(X[:, 1] + rng.normal(0, 0.45, 60) > 0.8 * X[:, 0] ** 2 - 1.2, 1, -1)
    titles = {0.2: "too narrow", 1.5: "about right", 10: "too wide"}
    for axes, (sigma, title) in zip(figure.subplots(1, 3), titles.items(), strict=True):
        _machine(axes, X, y, 10, ("gaussian", sigma))
        axes.set_title(rf"$\sigma = {sigma}$: {title}")


def smo_box(figure: Figure) -> None:
    figure.set_size_inches(7.4, 3.9)
    cases = (1, 0.6, 0.75, 0.15, ["$L$", "$H = C$"]), (-1, 0.5, 0.2, 0.9, ["$L = 0$", "$H$"])
    for axes, (sign, old_i, old_j, top, ends) in zip(figure.subplots(1, 2), cases, strict=True):
        low, high = svm.smo_bounds(old_i, old_j, 1, sign, 1.0)
        along = np.array([-0.15, low, high, top, np.clip(top, low, high), 1.15])
        partner = old_i + sign * (old_j - along)
        axes.fill([0, 1, 1, 0], [0, 0, 1, 1], fc="none", ec="0.3")
        axes.plot(along[[0, -1]], partner[[0, -1]], ":", color="0.4")
        axes.plot(along[1:3], partner[1:3], color="C0", lw=3, label="allowed moves")
        axes.vlines(along[1:3], -0.2, partner[1:3], color="0.6", lw=0.7)
        axes.plot(old_j, old_i, "ko", label="before")
        axes.plot(top, partner[3], "X", color="C1", ms=9, label="top of the parabola")
        axes.plot(along[4], partner[4], "s", color="C2", ms=8, label="after clipping")
        axes.set_xticks([low, high], ends)
        axes.set_aspect("equal")
        axes.set_yticks([0, 1], ["0", "$C$"])
        axes.set(xlabel=r"$\alpha_j$", ylabel=r"$\alpha_i$", xlim=(-0.2, 1.2), ylim=(-0.2, 1.35))
    figure.axes[0].set_title("Equal labels: the sum is fixed")
    figure.axes[1].set_title("Opposite labels: the difference is fixed")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)


def closing_gap(figure: Figure) -> None:
    X, y = _clouds(0.8, 0)
    K, C, rng = X @ X.T, 1.0, np.random.default_rng(0)
    alpha, primal, dual = np.zeros(len(y)), [], []
    for _ in range(400):
        scores = K @ (alpha * y)
        # The best bias is at a corner of the hinge losses: one that puts a sample on an edge.
        slack = min(svm.surrogate_loss(y * (scores + b), "hinge").sum() for b in y - scores)
        primal.append((alpha * y) @ scores / 2 + C * slack)
        dual.append(svm.dual_objective(alpha, y, K))
        i, j = rng.choice(len(y), 2, replace=False)
        alpha, _ = svm.smo_step(alpha, 0.0, i, j, y, K, C)
    axes = figure.subplots()
    axes.plot(primal, color="C1", ls="--", label="primal objective of the current classifier")
    axes.plot(dual, color="C0", label=r"dual objective $D(\alpha)$")
    optimum = svm.dual_objective(svm.smo(K, y, C)[0], y, K)
    axes.axhline(optimum, color="0.4", lw=0.8, ls=":", label="the optimum")
    axes.set(xlabel="steps on randomly chosen pairs", ylabel="objective", ylim=(0, 2.6 * optimum))
    axes.legend()


def tube(figure: Figure) -> None:
    x, grid = np.linspace(0, 6, 25)[:, None], np.linspace(0, 6, 150)[:, None]
    y = np.sin(x[:, 0]) + np.random.default_rng(0).normal(0, 0.2, len(x))
    y[17] += 1.6
    kernel, epsilon = ("gaussian", 1.2), 0.25
    beta, b = svm.svr(svm.kernel_matrix(x, x, kernel), y, 2.0, epsilon)
    f = svm.kernel_matrix(grid, x, kernel) @ beta + b
    axes = figure.subplots()
    axes.fill_between(grid[:, 0], f - epsilon, f + epsilon, color="0.9", label="the tube")
    axes.plot(grid, f, "k", label="$f(x)$")
    axes.plot(x, y, "o", ms=4)
    _ring(axes, np.column_stack([x, y])[np.abs(beta) > 1e-6], "o", "support vector")
    axes.set(xlabel="$x$", ylabel="$y$")
    axes.legend(loc="lower left")
