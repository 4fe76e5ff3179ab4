"""Figures of the lesson on many classes and rare ones."""

import numpy as np
from matplotlib.figure import Figure

from reference.linear_models import lda
from reference.multiclass import ecoc_decode, oversample, smote, undersample


def pairs_and_rest(figure: Figure) -> None:
    figure.set_size_inches(6.4, 4.4)
    rng, y = np.random.default_rng(1), np.arange(36) % 3
    centres = np.array([[-2, -1], [2, -1], [0, 2.3]])
    X = centres[y] + rng.normal(0, 0.5, (36, 2))
    code = np.array([[1, 1, 0, 1, -1, -1], [-1, 0, 1, -1, 1, -1], [0, -1, -1, -1, -1, 1]])
    titles = [
        "A against B",
        "A against C",
        "B against C",
        *(f"{x} against the rest" for x in "ABC"),
    ]
    for axes, column, title in zip(figure.subplots(2, 3).flat, code.T, titles, strict=True):
        signs = column[y]
        w = lda(X[signs != 0], (signs[signs != 0] > 0).astype(int))
        middle = ((X[signs > 0] @ w).min() + (X[signs < 0] @ w).max()) / 2 * w
        axes.axline(middle, middle + np.array([w[1], -w[0]]), color="black", lw=1)
        for label, marker in enumerate("os^"):
            colour = {1: "C1", -1: "C0", 0: "0.85"}[column[label]]
            axes.plot(*X[y == label].T, marker, color=colour, ms=4)
            sign = {1: "+1", -1: "−1", 0: "out"}[column[label]]
            place = centres[label] + [0, 1.4 if label == 2 else -2.1]
            axes.text(
                place[0], place[1], f"{'ABC'[label]}: {sign}", ha="center", backgroundcolor="white"
            )
        axes.set(title=title, xlim=(-4, 4), ylim=(-3.6, 4.6), xticks=[], yticks=[])
    figure.axes[0].set_ylabel("one-vs-one")
    figure.axes[3].set_ylabel("one-vs-rest")


def corrected_error(figure: Figure) -> None:
    figure.set_size_inches(6.4, 2.8)
    rows = ["+++++++", "----+++", "--++--+", "-+-+-+-", "-+++--+"]
    table = np.array([[1 if sign == "+" else -1 for sign in row] for row in rows])
    distances, axes = ecoc_decode(table[-1:], table[:-1], "hamming")[0][0], figure.subplots()
    for i, j in np.ndindex(table.shape):
        height, differs = i + 0.4 * (i == 4), table[i, j] != table[-1, j]
        colour, edge = ("#F8DCC5", "black") if differs else ("0.93", "none")
        axes.barh(height, 0.88, left=j - 0.44, color=colour, edgecolor=edge)
        axes.text(j, height, "+1" if table[i, j] > 0 else "−1", ha="center", va="center")
    for i, distance in enumerate(distances):
        weight = "bold" if distance == distances.min() else "normal"
        axes.text(6.7, i, f"distance {distance:.0f}", va="center", weight=weight)
    axes.set_yticks([0, 1, 2, 3, 4.4], [*(f"class {x}" for x in "ABCD"), "outputs"])
    axes.set_xticks(range(7), [f"$f_{j}$" for j in range(1, 8)])
    axes.set(xlim=(-0.6, 8.3), ylim=(5, -0.6))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def resampling(figure: Figure) -> None:
    figure.set_size_inches(8, 2.4)
    rng, y = np.random.default_rng(5), np.repeat([0, 1], [40, 6])
    X = rng.normal(size=(46, 2)) + np.outer(y, [2.8, 2])
    everything = np.arange(len(y))
    samples = {
        "as collected": everything,
        "undersampled": undersample(y, 0),
        "oversampled": oversample(y, 0),
        "SMOTE, k = 2": everything,
    }
    panels = figure.subplots(1, 4, sharex=True, sharey=True)
    for axes, (title, rows) in zip(panels, samples.items(), strict=True):
        copies = np.bincount(rows, minlength=len(y))
        for label, marker in enumerate("os"):
            axes.scatter(*X[y == label].T, s=14 * copies[y == label], marker=marker, lw=0)
        axes.set(title=title, xticks=[], yticks=[])
        axes.margins(0.1)
    panels[-1].plot(*smote(X[y == 1], 34, 2, 0).T, "k.", ms=2.5)


def moved_threshold(figure: Figure) -> None:
    x, axes = np.linspace(-3, 5, 300), figure.subplots()
    common, rare = (
        n * np.exp(-((x - m) ** 2) / 2) / np.sqrt(2 * np.pi) for n, m in ((90, 0), (10, 2))
    )
    axes.plot(x, common, label="90 negatives")
    axes.plot(x, rare, "--", label="10 positives")
    for place, words in ((1, "moved:\np = 0.1"), (1 + np.log(9) / 2, "usual:\np = 0.5")):
        axes.axvline(place, color="black", lw=1, ls=":")
        axes.text(place + 0.07, 31, words)
    gained = (x >= 1) & (x <= 1 + np.log(9) / 2)
    axes.fill_between(x[gained], rare[gained], color="#F2BE96", label="positives gained")
    axes.set(xlabel="feature", ylabel="samples per unit", ylim=(0, 38))
    axes.legend(loc="center right")
