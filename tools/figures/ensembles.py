"""Figures of the lesson on ensembles."""

import math

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from reference import ensembles, trees


def voters(figure: Figure) -> None:
    axes, sizes = figure.subplots(), range(1, 52, 2)
    for p, marker in ((0.7, "o"), (0.55, "s"), (0.45, "^")):
        right = [
            sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n // 2 + 1, n + 1))
            for n in sizes
        ]
        axes.plot(sizes, right, marker=marker, ms=4, label=f"each {p:.0%} right")
    axes.axhline(0.5, color="0.6", ls=":")
    axes.set(xlabel="independent voters", ylabel="chance that the vote is right", ylim=(0, 1.03))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def rounds(figure: Figure) -> None:
    figure.set_size_inches(6.4, 4.4)
    x, y = np.arange(10.0), np.array([1, 1, 1, -1, -1, -1, 1, 1, 1, -1])
    weights, panels = np.full(10, 0.1), figure.subplots(3, sharex=True, sharey=True)
    for number, stump in enumerate([(0, 2.5, -1), (0, 8.5, -1), (0, 5.5, 1)]):
        axes, answers = panels[number], ensembles.adaboost_predict([(1.0, stump)], x[:, None])
        error = ensembles.weighted_error(weights, y, answers)
        alpha, wrong = ensembles.adaboost_alpha(error), answers != y
        axes.bar(x[~wrong], weights[~wrong], 0.6, label="right")
        axes.bar(x[wrong], weights[wrong], 0.6, hatch="///", ec="white", label="wrong")
        axes.axvline(stump[1], color="k", ls="--", label="threshold")
        axes.set_ylabel("weight")
        axes.set_title(rf"round {number + 1}: $\epsilon$ = {error:.3f}, $\alpha$ = {alpha:.3f}")
        weights = ensembles.update_weights(weights, alpha, y, answers)
    axes.set_xticks(x, [f"{at}\n${'+' if label > 0 else '-'}$" for at, label in enumerate(y)])
    axes.set_xlabel("$x$, and its label")
    panels[0].legend(loc="upper left", bbox_to_anchor=(1, 1))


def exponential_loss(figure: Figure) -> None:
    loss, total = figure.subplots(1, 2)
    margin, alpha = np.linspace(-1.2, 2.5, 200), np.linspace(-0.3, 2, 200)
    loss.plot(margin, np.exp(-margin), label="exponential loss")
    loss.step([-1.2, 0, 2.5], [1, 0, 0], "--", where="post", label="1 for an error")
    loss.set(xlabel="margin $y F(x)$", ylabel="loss")
    loss.legend()
    for error, style in ((0.5, ":"), (0.3, "--"), (0.1, "-")):
        curve = (1 - error) * np.exp(-alpha) + error * np.exp(alpha)
        total.plot(alpha, curve, style, label=rf"$\epsilon$ = {error}")
        total.plot(alpha[curve.argmin()], curve.min(), "ko", ms=4)
    total.set(xlabel=r"vote $\alpha$", ylabel=r"$Z(\alpha)$", ylim=(0.5, 2.2))
    total.legend(loc="upper left")


def forest(figure: Figure) -> None:
    figure.set_size_inches(7.5, 3)
    rng = np.random.default_rng(2)
    X, line = rng.uniform(-1, 1, (150, 2)), np.linspace(-1, 1, 70)
    y = ((np.hypot(*X.T) < 0.75) ^ (rng.random(150) < 0.1)).astype(int)
    grid = np.stack(np.meshgrid(line, line), axis=2).reshape(-1, 2)
    grown = ensembles.random_forest(X, y, 41, 1, 0)
    votes = np.array([trees.tree_predict(tree, grid) for _, tree in grown])
    shown = {"one tree": votes[0], "another": votes[1], "41 vote": ensembles.majority_vote(votes)}
    fills, turn = ListedColormap(["#d2e4f0", "#ffe5cf"]), np.linspace(0, 2 * np.pi, 99)
    for axes, (name, answers) in zip(figure.subplots(1, 3), shown.items(), strict=True):
        axes.pcolormesh(line, line, answers.reshape(70, 70), cmap=fills)
        axes.plot(0.75 * np.cos(turn), 0.75 * np.sin(turn), "k--", lw=1)
        for label, marker in enumerate("o^"):
            axes.scatter(*X[y == label].T, s=9, marker=marker, color=f"C{label}")
        wrong = np.mean(answers != (np.hypot(*grid.T) < 0.75))
        axes.set(title=f"{name}: {wrong:.0%} wrong", xticks=[], yticks=[], aspect="equal")


def residuals(figure: Figure) -> None:
    figure.set_size_inches(7.5, 4)
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 6, 70))
    y = np.sin(x) + rng.normal(0, 0.15, 70)
    start, steps = ensembles.gradient_boosting(x[:, None], y, 40, 0.5)
    added = [np.where(x <= threshold, low, high) for _, threshold, low, high in steps]
    panels = figure.subplots(2, 3, sharex=True, sharey=True)
    for (above, below), count in zip(panels.T, (1, 4, 40), strict=True):
        fitted = start + np.sum(added[:count], axis=0)
        above.scatter(x, y, s=8, color="0.6")
        above.step(x, fitted, where="mid")
        above.set_title(f"after round {count}")
        below.scatter(x, y - fitted, s=12, color="C1", marker="x", lw=1)
        below.axhline(0, color="0.6", lw=1)
        below.set_xlabel("$x$")
    panels[0, 0].set_ylabel("$y$ and the model")
    panels[1, 0].set_ylabel("residuals")
