"""Figures of the lesson on optimization."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reference.optimization import adam_minimize, gradient_descent, lagrange_quadratic

_COSTS = np.diag([2.0, 4.0])


def _arrow(axes: Axes, start: np.ndarray, move: np.ndarray, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(start + move), tuple(start), arrowprops=style)


def _generators(axes: Axes, levels: list[float]) -> None:
    x1, x2 = np.meshgrid(np.linspace(0, 4, 120), np.linspace(0, 4, 120))
    axes.contour(x1, x2, x1**2 + 2 * x2**2, levels, colors="0.6", linewidths=0.8)
    axes.plot([0, 3], [3, 0], color="C0")
    axes.set(xlabel="$x_1$", ylabel="$x_2$", aspect="equal", xticks=range(5), yticks=range(5))


def three_rates(figure: Figure) -> None:
    figure.set_size_inches(7.5, 2.7)
    x = np.linspace(-2.2, 2.2, 100)
    titles = {0.05: "creeps", 0.35: "settles", 1.1: "runs away"}
    for axes, (rate, title) in zip(figure.subplots(1, 3, sharey=True), titles.items(), strict=True):
        path = gradient_descent(lambda x: 2 * x, np.array([1.0]), rate, 4, 1e-9)[:, 0]
        axes.plot(x, x**2, color="0.6")
        axes.plot(path, path**2, "o-", ms=4)
        axes.annotate("start", (1, 1), (1.3, 0.5))
        axes.set(title=f"rate {rate}: {title}", xlabel="$x$")
    figure.axes[0].set_ylabel("$f(x) = x^2$")


def momentum_and_adam(figure: Figure) -> None:
    figure.set_size_inches(6.8, 4.8)
    start, steps = np.array([-9.0, 1.0]), 30

    def gradient(x: np.ndarray) -> np.ndarray:
        return np.array([1.0, 50.0]) * x

    momentum = [start]
    mean = np.zeros(2)
    for _ in range(steps):
        mean = 0.7 * mean + 0.3 * gradient(momentum[-1])
        momentum.append(momentum[-1] - 0.1 * mean)
    paths = {
        "gradient descent, rate 0.038": gradient_descent(gradient, start, 0.038, steps, 1e-9),
        r"momentum, rate 0.1, $\beta = 0.7$": np.array(momentum),
        r"Adam, rate 0.4, $\beta_1 = 0.7$": adam_minimize(
            gradient, start, 0.4, 0.7, 0.999, 1e-8, steps
        ),
    }
    x1, x2 = np.meshgrid(np.linspace(-10, 2, 120), np.linspace(-1.3, 1.3, 60))
    for i, (title, path) in enumerate(paths.items()):
        axes = figure.add_subplot(3, 1, i + 1)
        axes.contour(x1, x2, x1**2 + 50 * x2**2, [4, 16, 36, 64, 100], colors="0.8", linewidths=0.8)
        axes.plot(*path.T, ".-", color=f"C{i}", lw=1)
        axes.plot(0, 0, "k+", ms=12)
        axes.set(title=title, ylabel="$x_2$")
        axes.tick_params(labelbottom=i == 2)
    axes.set_xlabel("$x_1$")


def touching_contour(figure: Figure) -> None:
    figure.set_size_inches(4.6, 4)
    axes = figure.subplots()
    _generators(axes, [2, 6, 9, 18])
    best, _ = lagrange_quadratic(_COSTS, np.zeros(2), np.ones((1, 2)), np.array([3.0]))
    for point, words in (best, "best: cost 6"), (np.array([1.0, 2.0]), "cost 9"):
        _arrow(axes, point, _COSTS @ point / 6, "C1")
        axes.plot(*point, "ko")
        axes.text(point[0] + 0.3, point[1] - 0.03, words, backgroundcolor="white")
        axes.annotate(r"$\nabla f$", tuple(point + _COSTS @ point / 6 + 0.05), color="C1")
    axes.text(1.45, 0.15, "$x_1 + x_2 = 3$", color="C0", backgroundcolor="white")


def active_walls(figure: Figure) -> None:
    figure.set_size_inches(7.4, 3.9)
    cases = (2.5, [2.0, 1.0], [4, 0]), (1, [1.0, 2.0], [8, 6])
    for axes, (cap, place, prices) in zip(figure.subplots(1, 2), cases, strict=True):
        best = np.array(place)
        _generators(axes, [2, best @ _COSTS @ best / 2, 18])
        axes.fill([0, cap, cap, 0], [3, 3 - cap, 4, 4], color="C0", alpha=0.13, lw=0)
        axes.axvline(cap, color="C2", ls="--")
        axes.text(0.08, 3.7, "feasible")
        axes.text(cap + 0.08, 3.7, "the cap", color="C2")
        pushes = [
            (-_COSTS @ best, "C1", r"$-\nabla f$", (-0.5, -0.2)),
            (prices[0] * np.ones(2), "C0", rf"$\lambda_1 = {prices[0]}$", (0.05, 0)),
            (prices[1] * np.array([-1, 0]), "C2", rf"$\lambda_2 = {prices[1]}$", (-0.2, -0.3)),
        ]
        for push, colour, words, offset in pushes:
            if push.any():
                _arrow(axes, best, push / 8, colour)
                axes.annotate(words, tuple(best + push / 8 + offset), color=colour)
        axes.plot(*best, "ko")
        axes.set_title(rf"$x_1 \leq {cap}$: the cap is {'active' if prices[1] else 'inactive'}")


def dual_bounds(figure: Figure) -> None:
    figure.set_size_inches(7.6, 3.4)
    left, right = figure.subplots(1, 2, sharey=True)
    x, prices = np.linspace(-0.5, 2.3, 100), np.linspace(0, 4.3, 100)
    left.axvspan(1, 2.3, color="C0", alpha=0.1, lw=0)
    left.text(1.85, -0.45, "feasible", ha="center")
    left.plot(x, x**2, "k", label="$f(x)$")
    right.plot(prices, prices - prices**2 / 4, "k")
    for i, (price, marker, line) in enumerate([(0.7, "o", ":"), (2, "s", "--"), (3.6, "^", "-.")]):
        lowest = price - price**2 / 4
        label = rf"$L(x, {price})$"
        left.plot(x, x**2 + price * (1 - x), color=f"C{i}", ls=line, label=label)
        left.plot(price / 2, lowest, marker, color=f"C{i}")
        right.plot(price, lowest, marker, color=f"C{i}")
    right.axhline(1, color="0.5", lw=0.8)
    right.text(0, 1.2, r"the optimum $p^\ast = 1$")
    left.set(title="Each Lagrangian has a lowest point", xlabel="$x$", ylim=(-0.6, 3))
    right.set(title=r"Its height is $D(\lambda)$", xlabel=r"$\lambda$")
    figure.legend(loc="outside lower center", ncols=4)


def supporting_lines(figure: Figure) -> None:
    figure.set_size_inches(7.6, 3.4)
    left, right = figure.subplots(1, 2, sharey=True)
    u = np.linspace(-1, 2, 100)
    left.plot(u, np.maximum(0, 1 - u) ** 2, "k", label="least cost $V(u)$")
    left.plot(u, 1 - 2 * u, "C1--", label=r"best line, $\lambda = 2$")
    left.plot(u, 0.4375 - 0.5 * u, "C0:", label=r"a worse line, $\lambda = 0.5$")
    left.plot(0, 1, "ko")
    left.text(0.1, 1.1, r"$d^\ast = p^\ast = 1$")
    left.set(title="Convex: the line touches at 0", ylim=(-0.7, 4.8), ylabel="cost")
    right.plot([-1, 1, np.nan, 1, 2], [4, 4, np.nan, 0, 0], "k")
    right.plot(u, 2 - 2 * u, "C1--")
    right.plot(0, 4, "ko", 0, 2, "C1s")
    right.annotate("", (0, 2.1), (0, 3.9), arrowprops={"arrowstyle": "<->"})
    for height, words in (4.2, r"$p^\ast = 4$"), (2.9, "the gap"), (2, r"$d^\ast = 2$"):
        right.text(0.1, height, words)
    right.set_title("Not convex: no line gets there")
    for axes in left, right:
        axes.axvline(0, color="0.85", lw=0.8, zorder=0)
        axes.set_xlabel("how far the constraint is loosened, $u$")
    figure.legend(loc="outside lower center", ncols=3)
