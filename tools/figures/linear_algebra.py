"""Figures of the lesson on linear algebra."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reference.linear_algebra import definiteness, pca, vector_norm

_ANGLES = np.linspace(0, 2 * np.pi, 361)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def _plane(axes: Axes) -> None:
    axes.axhline(0, color="0.85", lw=0.8, zorder=0)
    axes.axvline(0, color="0.85", lw=0.8, zorder=0)
    axes.set_aspect("equal")


def _arrow(axes: Axes, tip: np.ndarray, name: str, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", (tip[0], tip[1]), (0, 0), arrowprops=style)
    x, y = tip + 0.45 * tip / vector_norm(tip, 2)
    axes.text(x, y, name, color=colour, ha="center", va="center", size=12)


def unit_balls(figure: Figure) -> None:
    figure.set_size_inches(7.5, 2.2)
    for axes, p in zip(figure.subplots(1, 4, sharey=True), [1, 2, 4, np.inf], strict=True):
        edge = np.array([x / vector_norm(x, p) for x in _CIRCLE])
        axes.plot(edge[:, 0], edge[:, 1], lw=2)
        title = r"$p = \infty$" if p == np.inf else f"$p = {p}$"
        axes.set(title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        _plane(axes)


def eigenvectors(figure: Figure) -> None:
    figure.set_size_inches(6.4, 3.4)
    vectors = {"u": np.array([1, 1]) / 2**0.5, "v": np.array([1, -1]) / 2**0.5}
    vectors["x"] = np.array([1.0, 0])
    cases = [("Before", "", np.eye(2)), ("After", "M", np.array([[1, 2], [2, 1]]))]
    for axes, (title, prefix, A) in zip(figure.subplots(1, 2, sharey=True), cases, strict=True):
        axes.plot(_CIRCLE @ A[0], _CIRCLE @ A[1], color="0.6", lw=1)
        for (name, vector), colour in zip(vectors.items(), ["C0", "C1", "k"], strict=True):
            _arrow(axes, A @ vector, f"${prefix}{name}$", colour)
        axes.set(title=title, xlim=(-3, 3), ylim=(-3, 3))
        _plane(axes)
    figure.axes[1].text(0.9, -2.6, "$Mu = 3u$\n$Mv = -v$")


def quadratic_forms(figure: Figure) -> None:
    figure.set_size_inches(7.5, 2.7)
    x, y = np.meshgrid(np.linspace(-1, 1, 13), np.linspace(-1, 1, 13))
    for place, (a, b) in enumerate([(1, 1), (1, 0), (1, -1)], start=1):
        axes: Any = figure.add_subplot(1, 3, place, projection="3d")
        axes.plot_wireframe(x, y, a * x**2 + b * y**2, lw=0.7)
        axes.set_title(f"{definiteness(np.diag([a, b]))}\neigenvalues ${a}$ and ${b}$")
        axes.view_init(22, -68)
        axes.set_box_aspect((1, 1, 0.7), zoom=1.2)
        axes.set_axis_off()


def power_steps(figure: Figure) -> None:
    axes, steps = figure.subplots(), np.arange(21)
    for ratio, style in (0.95, "^-"), (0.8, "s-"), (0.33, "o-"):
        # From an even mixture of two eigenvectors, this much of the second is left.
        errors = ratio**steps / np.hypot(1, ratio**steps)
        axes.semilogy(steps, errors, style, ms=4, label=rf"$|\lambda_2 / \lambda_1| = {ratio}$")
    axes.set(xlabel="step", ylabel="error of the direction", ylim=(1e-6, 2), xticks=steps[::5])
    axes.legend(loc="lower right")


def principal_directions(figure: Figure) -> None:
    figure.set_size_inches(7, 3.4)
    X = np.random.default_rng(1).normal(size=(70, 2)) @ np.array([[1.3, 0.9], [-0.3, 0.45]])
    components, variances, _ = pca(X, 2)
    components *= np.sign(components[:, 1:])
    centred = X - X.mean(axis=0)
    views = [
        (centred, components, "Centred samples", "feature 1", "feature 2"),
        (centred @ components.T, np.eye(2), "New coordinates", "along $w_1$", "along $w_2$"),
    ]
    for axes, (points, directions, title, across, up) in zip(
        figure.subplots(1, 2), views, strict=True
    ):
        axes.scatter(points[:, 0], points[:, 1], s=10, color="#56B4E9")
        for i, direction in enumerate(directions):
            _arrow(axes, 2.4 * variances[i] ** 0.5 * direction, f"$w_{i + 1}$", "k")
        axes.set(title=title, xlabel=across, ylabel=up, xlim=(-4.6, 4.6), ylim=(-3.5, 3.5))
        _plane(axes)
