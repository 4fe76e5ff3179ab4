"""Figures of the lesson on Bayesian classifiers."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reference import bayes

_Places = dict[str, tuple[float, float]]


def _bell(x: np.ndarray, mean: float, variance: float) -> np.ndarray:
    return np.exp(-((x - mean) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)


def joints_and_posterior(figure: Figure) -> None:
    x, priors = np.linspace(-3, 6, 400), np.array([0.8, 0.2])
    likelihoods = np.column_stack([_bell(x, 0, 1), _bell(x, 2.5, 1)])
    posteriors = np.array([bayes.posterior(priors, row) for row in likelihoods])
    left, right = figure.subplots(1, 2)
    left.plot(x, priors[0] * likelihoods[:, 0], label="healthy, prior 0.8")
    left.plot(x, priors[1] * likelihoods[:, 1], ls="--", label="ill, prior 0.2")
    left.set(title="Prior times likelihood", xlabel="measurement $x$", ylim=(0, 0.42))
    left.legend(loc="upper right")
    right.plot(x, posteriors[:, 1], color="C1", ls="--")
    for cost, words in ((1, "equal costs"), (9, "a miss costs 9")):
        border = bayes.min_risk_decision(posteriors, np.array([[0, cost], [1, 0]])).argmax()
        right.plot(x[border], posteriors[border, 1], "o", color="black")
        right.text(x[border] + 0.4, posteriors[border, 1], words, va="center")
    right.set(title="Posterior of being ill", xlabel="measurement $x$", yticks=[0, 0.1, 0.5, 1])
    figure.set_size_inches(7.5, 3)


def naive_ellipses(figure: Figure) -> None:
    y = np.arange(100) % 2
    X = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 100)
    X += np.outer(y, [1.6, -0.4])
    angles = np.linspace(0, 2 * np.pi, 100)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    full, naive = figure.subplots(1, 2, sharey=True, sharex=True)
    for c in (0, 1):
        mean, covariance = bayes.gaussian_mle(X[y == c])
        diagonal = np.diag(bayes.gaussian_nb(X, y, 1e-9)["variance"][c])
        for axes, spread in ((full, covariance), (naive, diagonal)):
            axes.scatter(*X[y == c].T, s=10, color=f"C{c}", marker="o^"[c], label=f"class {c}")
            axes.plot(*(mean + 2 * circle @ np.linalg.cholesky(spread).T).T, color=f"C{c}")
    full.set(title="A full covariance for each class", xlabel="$x_1$", ylabel="$x_2$")
    naive.set(title="What naive Bayes believes", xlabel="$x_1$")
    full.legend(loc="upper left", handletextpad=0, frameon=True)
    figure.set_size_inches(7, 3.2)


def _edge(axes: Axes, places: _Places, ends: str, **style: object) -> None:
    start, end = ends.split()
    look = {"arrowstyle": "-|>", "color": "black", "shrinkA": 13, "shrinkB": 13, **style}
    axes.annotate("", places[end], places[start], arrowprops=look)


def _nodes(axes: Axes, places: _Places, observed: str = "") -> None:
    for name, place in places.items():
        fill = "0.75" if name in observed else "white"
        axes.scatter(*place, s=520, facecolor=fill, edgecolor="black", clip_on=False)
        axes.text(*place, f"${name}$", ha="center", va="center", fontsize=12)
    axes.set_axis_off()


def one_dependence(figure: Figure) -> None:
    places: _Places = {"c": (1.5, 1), **{f"x_{j}": (j, 0) for j in range(4)}}
    models = {
        "Naive Bayes": [],
        "SPODE, with super-parent $x_0$": [(0, 1), (0, 2), (0, 3)],
        "TAN, with root $x_0$": [(0, 1), (1, 2), (1, 3)],
    }
    for axes, (title, edges) in zip(figure.subplots(1, 3), models.items(), strict=True):
        _nodes(axes, places)
        for j in range(4):
            _edge(axes, places, f"c x_{j}", color="0.55")
        for i, j in edges:
            bend = f"arc3,rad={0.55 * (j > i + 1)}"
            _edge(axes, places, f"x_{i} x_{j}", color="C1", lw=1.8, connectionstyle=bend)
        axes.set(title=title, xlim=(-0.5, 3.5), ylim=(-0.8, 1.3))
    figure.set_size_inches(8, 2.4)


def d_separation(figure: Figure) -> None:
    places: _Places = {"r": (1, 2), "s": (2.2, 2), "g": (1.6, 1), "h": (1.6, 0), "t": (0.3, 1)}
    names, parents = list(places), [[], [], [0, 1], [2], [0]]
    arrows = [f"{names[i]} {names[j]}" for j, above in enumerate(parents) for i in above]
    questions = {"": "rst", "h": "rsght"}  # what is given, and the nodes that step 1 keeps
    for row, (given, kept) in zip(figure.subplots(2, 4), questions.items(), strict=True):
        stages = [names, kept, kept, kept.replace(given, "")]
        for stage, (axes, shown) in enumerate(zip(row, stages, strict=True)):
            _nodes(axes, {name: places[name] for name in shown}, given)
            for ends in arrows:
                if set(ends.split()) <= set(shown):
                    _edge(axes, places, ends, arrowstyle="-|>" if stage < 2 else "-")
            if stage >= 2 and "g" in shown:
                _edge(axes, places, "r s", arrowstyle="-", color="C1", lw=2, ls="--")
            axes.set(xlim=(-0.2, 2.7), ylim=(-0.5, 2.4))
        titles = ["1. Keep ancestors", "2. Moralize", "3. Remove the given"]
        question = f"$s$ and $t$, given {f'${given}$' if given else 'nothing'}"
        for axes, title in zip(row, [question, *titles], strict=True):
            axes.set_title(title)
        apart = bayes.d_separated(parents, 1, 4, [names.index(name) for name in given])
        verdict = "no path: d-separated" if apart else "a path: may depend"
        row[-1].text(1.25, 0, verdict, ha="center", va="center", weight="bold", fontsize=10)
    figure.set_size_inches(8, 4.4)


def em_rounds(figure: Figure) -> None:
    rng, x = np.random.default_rng(2), np.linspace(-3.5, 8, 300)
    X = np.concatenate([rng.normal(0, 1, 200), rng.normal(4.5, 0.8, 100)])[:, None]
    start = np.array([0.5, 0.5]), np.array([[-1.0], [0.5]]), np.ones((2, 1, 1))
    panels = figure.subplots(1, 3, sharey=True)
    for axes, rounds in zip(panels, (0, 2, 40), strict=True):
        fitted = bayes.gaussian_mixture(X, *start, 0.01, rounds)[:3] if rounds else start
        axes.hist(X, 28, density=True, color="0.85")
        density = np.zeros(len(X))
        for weight, mean, variance, style in zip(*map(np.ravel, fitted), ("-", "--"), strict=True):
            axes.plot(x, weight * _bell(x, mean, variance), ls=style)
            density += weight * _bell(X[:, 0], mean, variance)
        when = f"After {rounds} rounds" if rounds else "The start"
        axes.set(title=rf"{when}: $\ell = {np.log(density).sum():.0f}$", xlabel="$x$")
    panels[0].set(ylabel="density")
    figure.set_size_inches(8, 2.7)
