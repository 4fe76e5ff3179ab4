"""Figures of the lesson on neighbours."""

import numpy as np
from matplotlib.figure import Figure

from reference.neighbors import knn_predict, min_max_scale, pairwise_distances


def unit_circles(figure: Figure) -> None:
    figure.set_size_inches(7.2, 2.2)
    angles = np.linspace(0, 2 * np.pi, 401)
    rays = np.column_stack([np.cos(angles), np.sin(angles)])
    for axes, p in zip(figure.subplots(1, 4, sharey=True), (1, 2, 3, np.inf), strict=True):
        axes.plot(*(rays / pairwise_distances(rays, np.zeros((1, 2)), p)).T)
        axes.plot(0, 0, "k+")
        axes.set(title=f"p = {p}".replace("inf", "∞"), aspect="equal")
        axes.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])


def scaled_neighbours(figure: Figure) -> None:
    figure.set_size_inches(7.2, 3.2)
    rng, y = np.random.default_rng(3), np.arange(40) % 2
    X = np.column_stack([rng.uniform(0, 40_000, 40), rng.normal(2.5 + 5 * y, 0.9)])
    X = np.vstack([X, [20_000, 7.5]])
    panels = figure.subplots(1, 2)
    for axes, table in zip(panels, (X, min_max_scale(X)), strict=True):
        for row in pairwise_distances(table[-1:], table[:-1])[0].argsort()[:5]:
            axes.plot(*table[[-1, row]].T, color="0.3", lw=1)
        for label, marker in enumerate("os"):
            axes.plot(*table[:-1][y == label].T, marker, color=f"C{label}", ms=5)
        axes.plot(*table[-1], "k*", ms=12)
    panels[0].set(title="Raw", xlabel="kilometres flown", ylabel="hours of sport")
    panels[1].set(title="Scaled", xlabel="kilometres, scaled", ylabel="hours, scaled")


def knn_regions(figure: Figure) -> None:
    figure.set_size_inches(7.6, 2.8)
    rng = np.random.default_rng(4)
    X = rng.uniform(-1, 1, (90, 2))
    y = ((X[:, 1] > 0.5 * np.sin(3.5 * X[:, 0])) ^ (rng.random(90) < 0.1)).astype(int)
    line = np.linspace(-1.05, 1.05, 80)
    grid = np.stack(np.meshgrid(line, line), axis=2).reshape(-1, 2)
    for axes, k in zip(figure.subplots(1, 3), (1, 7, 75), strict=True):
        regions = knn_predict(X, y, grid, k).reshape(len(line), -1)
        axes.contourf(line, line, regions, [-1, 0.5, 2], colors=["#CFE4F2", "#F8DCC5"])
        axes.plot(line, 0.5 * np.sin(3.5 * line), "k--", lw=1)
        for label, marker in enumerate("os"):
            axes.plot(*X[y == label].T, marker, color=f"C{label}", ms=3.5)
        axes.set(title=f"k = {k}", xticks=[], yticks=[], aspect="equal")


def lloyd_rounds(figure: Figure) -> None:
    figure.set_size_inches(8, 2.4)
    rng = np.random.default_rng(2)
    X = np.repeat([[0, 0], [4, 0.5], [2, 4]], 15, axis=0) + rng.normal(0, 0.6, (45, 2))
    centres = np.array([[-1.0, 1.5], [0.6, -0.8], [0.3, 2.6]])
    for turn, axes in enumerate(figure.subplots(1, 4), 1):
        clusters = pairwise_distances(X, centres).argmin(axis=1)
        moved = np.array([X[clusters == j].mean(axis=0) for j in range(3)])
        for j, marker in enumerate("os^"):
            axes.plot(*X[clusters == j].T, marker, color=f"C{j}", ms=3.5)
            axes.plot(*np.transpose([centres[j], moved[j]]), "k-", lw=1.2)
        axes.plot(*centres.T, "o", mfc="white", mec="black", ms=5)
        axes.plot(*moved.T, "kX", ms=8, mec="white", mew=0.5)
        error = np.sum((X - moved[clusters]) ** 2)
        axes.set(title=f"round {turn}: J = {error:.0f}", xticks=[], yticks=[])
        centres = moved
