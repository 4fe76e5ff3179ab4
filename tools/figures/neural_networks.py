"""Figures of the lesson on neural networks."""

from itertools import combinations, pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from reference import neural_networks as nn

_Point = tuple[float, float]


def _canvas(axes: Axes, across: _Point, up: _Point) -> None:
    axes.set(xlim=across, ylim=up, aspect="equal")
    axes.set_axis_off()


def _unit(axes: Axes, at: _Point, text: str, fill: str = "white", radius: float = 0.3) -> None:
    axes.add_patch(Circle(at, radius, facecolor=fill, edgecolor="black", zorder=3))
    axes.text(*at, text, ha="center", va="center", zorder=4)


def _arrow(axes: Axes, start: _Point, end: _Point, back: bool = False, gap: float = 0.33) -> None:
    step = np.subtract(end, start) * gap / np.hypot(*np.subtract(end, start))
    style = {"arrowstyle": "-|>", "color": "C1" if back else "C0", "ls": "--" if back else "-"}
    tip, tail = (end[0] - step[0], end[1] - step[1]), (start[0] + step[0], start[1] + step[1])
    axes.annotate("", tip, tail, arrowprops={**style, "lw": 1.4, "shrinkA": 0, "shrinkB": 0})


def xor_planes(figure: Figure) -> None:
    figure.set_size_inches(7.6, 2.9)
    corners, line = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([-0.4, 1.4])
    W, thresholds, v, threshold = nn.xor_network(0, 1)
    hidden = np.column_stack([nn.mp_neuron(corners, W[:, j], thresholds[j]) for j in range(2)])
    xor = nn.mp_neuron(hidden, v, threshold)
    views = [
        ("AND: one line", corners, corners.prod(axis=1), [1.5], "x"),
        ("XOR: two lines", corners, xor, [0.5, 1.5], "x"),
        ("XOR, as the output sees it", hidden, xor, [1.5], "h"),
    ]
    for axes, (title, points, y, cuts, name) in zip(figure.subplots(1, 3), views, strict=True):
        axes.fill_between(line, cuts[0] - line, [*cuts, 4][1] - line, color="#FBE6D4")
        for cut in cuts:
            axes.plot(line, cut - line, color="0.3", lw=1)
        for label, marker in enumerate("os"):
            x1, x2 = points[y == label].T
            axes.scatter(x1, x2, s=80, marker=marker, color=f"C{label}", label=f"output {label}")
        axes.set(title=title, xlim=line, ylim=line, xticks=[0, 1], yticks=[0, 1], aspect="equal")
        axes.set(xlabel=f"${name}_1$", ylabel=f"${name}_2$")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def wiring(figure: Figure) -> None:
    figure.set_size_inches(7.8, 3.3)
    heights = [[0.6, -0.6], [1.1, 0.0, -1.1], [0.6, -0.6]]
    columns = [[(1.8 * k, y) for y in column] for k, column in enumerate(heights)]
    left, right = figure.subplots(1, 2)
    for axes, names in [(left, ["x", "a", r"\hat y"]), (right, ["x", r"\delta", "g"])]:
        _canvas(axes, (-0.4, 4.0), (-2.1, 1.5))
        for column, name in zip(columns, names, strict=True):
            for i, at in enumerate(column):
                _unit(axes, at, f"${name}_{i + 1}$")
    for below, above in pairwise(columns):
        for start, end in product(below, above):
            _arrow(left, start, end)
            right.plot(*zip(start, end, strict=True), color="0.85", lw=1)
    left.text(0.7, 1.15, "$W_1$", ha="center")
    left.text(2.9, 1.15, "$W_2$", ha="center")
    for output in columns[2]:
        _arrow(right, output, columns[1][0], back=True)
    right.plot(*zip(columns[0][0], columns[1][0], strict=True), color="black", lw=2.5)
    right.text(0.7, 1.1, r"slope $x_1 \delta_1$", ha="center", rotation=15)
    right.text(2.75, 1.0, "$u_1$", color="C1")
    right.text(2.62, -0.12, "$u_2$", color="C1")
    left.text(1.8, -1.9, "$a_1 = s(w_1 x_1 + w_2 x_2 + b)$", ha="center")
    right.text(1.8, -1.9, r"$\delta_1 = (u_1 g_1 + u_2 g_2)\ s'(z_1)$", ha="center")
    left.set_title("Forward: activations")
    right.set_title("Backward: deltas")


def activation_slopes(figure: Figure) -> None:
    figure.set_size_inches(6.4, 2.7)
    z = np.linspace(-4, 4, 401)
    a = nn.forward([(np.ones((1, 1)), np.zeros(1))], z[:, None])[-1][:, 0]
    left, right = figure.subplots(1, 2)
    left.plot(z, a, label="sigmoid")
    left.plot(z, np.maximum(z, 0), ls="--", label="ReLU")
    left.set(title="Activation", xlabel="sum $z$", ylim=(-0.1, 2))
    left.legend()
    right.plot(z, a * (1 - a))
    right.plot(z, np.where(np.abs(z) < 0.01, np.nan, z > 0), ls="--")
    right.set(title="Slope", xlabel="sum $z$", yticks=[0, 0.25, 1])


def stopping_curves(figure: Figure) -> None:
    rng, axes = np.random.default_rng(0), figure.subplots()
    X = rng.normal(size=(440, 6))
    Y = 1.0 * (X[:, :1] + X[:, 1:2] + rng.normal(0, 1.2, (440, 1)) > 0)
    layers = [(rng.normal(0, 0.4, (d, q)), np.zeros(q)) for d, q in pairwise([6, 12, 1])]
    errors = []
    for _ in range(300):
        each = (nn.forward(layers, X)[-1] - Y) ** 2 / 2
        errors.append([each[:40].mean(), each[40:].mean()])
        layers = nn.train_network(layers, X[:40], Y[:40], 1.0, 1, 10, 0.0)
    training, validation = np.transpose(errors)
    axes.plot(training, label="training error")
    axes.plot(validation, ls="--", label="validation error")
    axes.axvline(float(validation.argmin()), color="0.4", ls=":", label="the best epoch")
    axes.set(xlabel="epoch", ylabel="$E$", ylim=(0, None))
    figure.legend(loc="outside upper center", ncols=3)


def unrolled(figure: Figure) -> None:
    axes = figure.subplots()
    _canvas(axes, (-0.5, 7.6), (-1.8, 1.8))
    _unit(axes, (0, 0), "$h_0$", "0.9")
    for t in (1, 2, 3):
        x = 2.0 * t
        for y, name in [(-1.4, "x"), (0, "h"), (1.4, "y")]:
            _unit(axes, (x, y), f"${name}_{t}$")
        _arrow(axes, (x, -1.4), (x, 0))
        _arrow(axes, (x - 0.1, 0), (x - 0.1, 1.4))
        _arrow(axes, (x + 0.1, 1.4), (x + 0.1, 0), back=True)
        _arrow(axes, (x - 2, 0.1), (x, 0.1))
        axes.text(x - 1, 0.25, r"$W_\mathrm{context}$", ha="center")
        axes.text(x + 0.1, -0.8, r"$W_\mathrm{in}$")
        axes.text(x + 0.22, 0.7, r"$W_\mathrm{out}$")
        if t > 1:
            _arrow(axes, (x, -0.1), (x - 2, -0.1), back=True)
    axes.plot([], [], label="forward")
    axes.plot([], [], ls="--", label="backward")
    axes.legend(loc="lower left")


def boltzmann_family(figure: Figure) -> None:
    figure.set_size_inches(7.6, 2.6)
    visible = [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (3.0, 0.0)]
    hidden, top = [(0.5, 1.1), (1.5, 1.1), (2.5, 1.1)], [(1.0, 2.2), (2.0, 2.2)]
    ring = [(1.5 + 1.2 * np.sin(t), 1.0 + 1.2 * np.cos(t)) for t in np.radians(range(36, 360, 72))]
    stack = [*product(visible, hidden), *product(hidden, top)]
    kinds = [
        ("General: any two linked", ring[1:4], [ring[0], ring[4]], list(combinations(ring, 2))),
        ("Restricted: two layers", visible, hidden, list(product(visible, hidden))),
        ("Deep belief: a stack", visible, hidden + top, stack),
    ]
    for axes, (title, seen, unseen, links) in zip(figure.subplots(1, 3), kinds, strict=True):
        _canvas(axes, (-0.4, 3.4), (-0.55, 2.55))
        axes.set_title(title)
        for link in links:
            axes.plot(*zip(*link, strict=True), color="0.45", lw=1)
        for at in seen:
            _unit(axes, at, "$v$", "#CFE4F2", 0.25)
        for at in unseen:
            _unit(axes, at, "$h$", "white", 0.25)


def unfolding_map(figure: Figure) -> None:
    figure.set_size_inches(7.2, 2.6)
    rng = np.random.default_rng(0)
    X, weights = rng.random((200, 2)), rng.random((5, 5, 2))
    stages = [("At the start", 2.0, 2.0, 0), ("After a wide radius", 2.5, 1.8, 3)]
    stages.append(("After a narrow radius", 1.5, 0.5, 8))
    for axes, (title, first, last, epochs) in zip(figure.subplots(1, 3), stages, strict=True):
        weights = nn.som(weights, X, np.full(epochs, 0.08), np.linspace(first, last, epochs))
        axes.plot(*X.T, ".", color="0.75", ms=3)
        for chain in (*weights, *weights.transpose(1, 0, 2)):
            axes.plot(*chain.T, "s-", color="C0", ms=3.5, lw=1)
        axes.set(title=title, xticks=[], yticks=[], aspect="equal")
