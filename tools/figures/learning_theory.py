"""Figures of the lesson on learning theory."""

import itertools

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial.polynomial import polyfit, polyval

from reference.learning_theory import bias_variance, pac_sample_size, version_space

_NOISE = 0.35
_X = np.linspace(-1, 1, 200)


def _wave(x: np.ndarray) -> np.ndarray:
    return np.sin(4 * x)


def _fits(degree: int, points: int, sets: int) -> tuple[np.ndarray, float]:
    """A fitted curve for each training set, and their mean squared training error."""
    x = np.linspace(-1, 1, points)
    labels = _wave(x) + np.random.default_rng(0).normal(0, _NOISE, (sets, points))
    weights = polyfit(x, labels.T, degree)
    return polyval(_X, weights), float(np.mean((polyval(x, weights) - labels) ** 2))


def candidates(figure: Figure) -> None:
    figure.set_size_inches(7.5, 3.8)
    melons = ["green curled muffled", "dark curled muffled", "green stiff crisp", "dark bent dull"]
    X, y = np.array([melon.split() for melon in melons]), np.array([1, 1, 0, 0])
    every, after_two, kept = (version_space(X[:n], y[:n]) for n in (1, 2, 4))
    places: dict[tuple[str, ...], tuple[float, float]] = {}
    for level in range(4):
        row = sorted((h for h in every if h.count("*") == level), reverse=True)
        places |= {h: (i - (len(row) - 1) / 2, level) for i, h in enumerate(row)}
    axes = figure.subplots()
    for a, b in itertools.combinations(places, 2):
        if sum(one != other for one, other in zip(a, b, strict=True)) == 1:
            axes.plot(*zip(places[a], places[b], strict=True), color="0.75", lw=1, zorder=0)
    for h, place in places.items():
        fate = "covers the unripe melons" if h in after_two else "misses the second melon"
        box = {"boxstyle": "round", "fc": "w", "ec": "0.5", "ls": "--"}
        if h in kept:
            fate, box = "fits all four", {"boxstyle": "round", "fc": "#9fd0ee", "ec": "k"}
        axes.text(*place, f"({', '.join(h)})\n{fate}", ha="center", va="center", bbox=box)
    axes.set(xlim=(-1.55, 1.55), ylim=(-0.4, 3.4), xticks=[])
    axes.set_yticks([0, 3], ["specific", "general"])
    axes.spines["bottom"].set_visible(False)


def samples_needed(figure: Figure) -> None:
    axes, m = figure.subplots(), np.arange(260)
    for size, style in (37, "-"), (37_000, "--"), (37_000_000, "-."):
        axes.semilogy(m, size * np.exp(-0.1 * m), style, label=f"{size:,} hypotheses")
        enough = pac_sample_size(size, 0.1, 0.05, True)
        axes.plot(enough, 0.05, "ko", ms=4)
        axes.text(enough + 3, 0.058, str(enough))
    axes.axhline(0.05, color="0.5", lw=0.8)
    axes.text(3, 0.058, r"$\delta = 0.05$")
    axes.set(xlabel=r"samples $m$, with $\epsilon = 0.1$", ylabel="bound on the chance of failure")
    axes.set(xlim=(0, 260), ylim=(0.001, 1))
    figure.legend(loc="outside upper center", ncols=3)


def many_fits(figure: Figure) -> None:
    figure.set_size_inches(7.5, 2.8)
    for axes, degree in zip(figure.subplots(1, 3, sharey=True), [1, 5, 9], strict=True):
        fits = axes.plot(_X, _fits(degree, 11, 20)[0].T, color="#E69F00", lw=0.6)
        truth = axes.plot(_X, _wave(_X), "k--", lw=1.8)
        axes.set(title=f"Degree {degree}", ylim=(-2.2, 2.2), xticks=[], yticks=[])
    names = ["the fit to one training set", "the truth"]
    figure.legend([fits[0], truth[0]], names, loc="outside lower center", ncols=2)


def trade_off(figure: Figure) -> None:
    axes, degrees, truth = figure.subplots(), range(12), _wave(_X)
    parts = np.array([bias_variance(_fits(d, 15, 300)[0], truth, truth + _NOISE) for d in degrees])
    axes.plot(degrees, parts.sum(axis=1), "ko-", ms=4, label="expected error: their sum")
    names = {"squared bias": "s-", "variance": "^-", "noise": "--"}
    for part, (name, style) in zip(parts.T, names.items(), strict=True):
        axes.plot(degrees, part, style, ms=4, label=name)
    axes.set(xlabel="degree of the polynomial", ylabel="squared error", xticks=degrees)
    axes.legend(loc="upper center")


def learning_curves(figure: Figure) -> None:
    figure.set_size_inches(7, 3.1)
    sizes, titles = [12, 15, 20, 30, 45, 70, 100], {1: "Degree 1: bias", 9: "Degree 9: variance"}
    for axes, degree in zip(figure.subplots(1, 2, sharey=True), titles, strict=True):
        fits = [_fits(degree, size, 300) for size in sizes]
        fresh = [np.mean((curves - _wave(_X)) ** 2) + _NOISE**2 for curves, _ in fits]
        axes.plot(sizes, fresh, "o-", ms=4, label="validation error")
        axes.plot(sizes, [error for _, error in fits], "s-", ms=4, label="training error")
        axes.axhline(_NOISE**2, color="0.4", ls="--", lw=1, label="noise")
        axes.set(title=titles[degree], xlabel="training samples", ylim=(0, 0.7))
    figure.axes[0].set_ylabel("squared error")
    figure.axes[1].legend()
