"""Figures of the lesson on foundations."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.polynomial import Polynomial

from reference.foundations import mean_row_of_class, peel_last_column, standardize_columns

_TABLE = np.arange(1, 13).reshape(3, 4)
_ALCOHOL, _COLOUR, _PROLINE = 0, 9, 12
_PICKED = "#9fd0ee"


def _wines(*columns: int) -> tuple[np.ndarray, np.ndarray]:
    path = Path(__file__).parents[2] / "course" / "data" / "wines.csv"
    X, y = peel_last_column(np.loadtxt(path, delimiter=",", skiprows=1))
    return X[:, columns], y.astype(int) - 1


def _scatter(axes: Axes, X: np.ndarray, y: np.ndarray) -> None:
    for kind, marker in enumerate("os^"):
        axes.scatter(X[y == kind, 0], X[y == kind, 1], s=13, marker=marker, label=f"kind {kind}")


def _cells(
    axes: Axes,
    values: np.ndarray,
    left: float = 0,
    top: float = 0,
    picked: np.ndarray | bool = False,
    pale: np.ndarray | bool = False,
) -> None:
    """A table with a unit square for each entry. The vertical axis points down."""
    for (i, j), value in np.ndenumerate(values):
        is_picked, is_pale = (np.broadcast_to(mask, values.shape)[i, j] for mask in (picked, pale))
        ink, ground = "0.55" if is_pale else "k", _PICKED if is_picked else "w"
        axes.add_patch(Rectangle((left + j, top + i), 1, 1, fc=ground, ec="0.45"))
        weight = "bold" if is_picked else "normal"
        place = left + j + 0.5, top + i + 0.53
        axes.text(*place, str(value), ha="center", va="center", color=ink, weight=weight)
    axes.set_aspect("equal")
    axes.set_axis_off()


def nearest_centre(figure: Figure) -> None:
    figure.set_size_inches(7, 3.2)
    (X, y), axes = _wines(_COLOUR, _ALCOHOL), figure.subplots()
    centres = np.array([mean_row_of_class(X, y, kind) for kind in range(3)])
    grid = np.stack(np.meshgrid(np.linspace(1, 13.3, 400), np.linspace(10.7, 15.2, 200)), axis=2)
    distances = np.linalg.norm(grid[:, :, None] - centres, axis=3)
    for kind in range(3):
        lead = distances[..., kind] - np.delete(distances, kind, axis=2).min(axis=2)
        axes.contour(grid[..., 0], grid[..., 1], lead, [0], colors="0.3", linewidths=1)
    _scatter(axes, X, y)
    axes.scatter(centres[:, 0], centres[:, 1], s=140, c="k", ec="w", marker="X", label="centres")
    axes.set(xlabel="colour", ylabel="alcohol", aspect="equal")
    figure.legend(loc="outside upper center", ncols=4)


def three_failures(figure: Figure) -> None:
    figure.set_size_inches(8, 3)
    x = np.linspace(0, 3, 10)
    y = np.sin(x) + np.random.default_rng(3).normal(0, 0.07, len(x))
    cases = [("Underfitting", 1, 3), ("Overfitting", 9, 3), ("Beyond the examples", 2, 6.5)]
    for axes, (title, degree, end) in zip(figure.subplots(1, 3), cases, strict=True):
        along = np.linspace(0, end, 200)
        axes.plot(along, np.sin(along), "--", color="0.4", label="the truth")
        axes.plot(along, Polynomial.fit(x, y, degree)(along), color="C1", label="the model")
        axes.plot(x, y, "o", color="C0", ms=4, label="training samples")
        axes.set(title=title, xlabel="feature", xticks=[], yticks=[])
        axes.set_ylim(-2.5 if end > 3 else -0.7, 1.4)
    figure.axes[0].set_ylabel("label")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3)


def slices(figure: Figure) -> None:
    figure.set_size_inches(6.4, 2.1)
    picks = {"A[-1, :]": _TABLE[-1, :], "A[:, 1]": _TABLE[:, 1], "A[:2, 1:]": _TABLE[:2, 1:]}
    for axes, (text, part) in zip(figure.subplots(1, 3), picks.items(), strict=True):
        _cells(axes, _TABLE, picked=np.isin(_TABLE, part))
        axes.set(xlim=(-0.2, 4.2), ylim=(3.1, -0.1))
        axes.set_title(f"{text}\nshape {part.shape}", family="monospace")


def sums_along_axes(figure: Figure) -> None:
    figure.set_size_inches(6.4, 2.7)
    down, across = figure.subplots(1, 2)
    arrow = {"arrowstyle": "->"}
    _cells(down, _TABLE, left=1)
    _cells(down, _TABLE.sum(axis=0, keepdims=True), left=1, top=4, picked=True)
    for j in range(4):
        down.annotate("", (j + 1.5, 3.95), (j + 1.5, 3.05), arrowprops=arrow)
    _cells(across, _TABLE)
    _cells(across, _TABLE.sum(axis=1, keepdims=True), left=5, picked=True)
    for i in range(3):
        across.annotate("", (4.95, i + 0.5), (4.05, i + 0.5), arrowprops=arrow)
    for axis, axes in enumerate([down, across]):
        axes.set(xlim=(-0.1, 6.1), ylim=(5.1, -0.1))
        title = f"A.sum(axis={axis})\nshape {_TABLE.sum(axis=axis).shape}"
        axes.set_title(title, family="monospace")


def broadcasting(figure: Figure) -> None:
    figure.set_size_inches(6.4, 3.8)
    rows, columns = np.indices(_TABLE.shape)
    cases = [(np.array([10, 20, 30, 40]), rows == 0), (np.array([[10], [20], [30]]), columns == 0)]
    for axes, (other, given) in zip(figure.subplots(2), cases, strict=True):
        _cells(axes, _TABLE)
        _cells(axes, np.broadcast_to(other, _TABLE.shape), left=5, picked=given, pale=~given)
        _cells(axes, _TABLE + other, left=10)
        for x, shape in (2, _TABLE.shape), (7, other.shape), (12, _TABLE.shape):
            axes.text(x, -0.25, f"shape {shape}", ha="center", family="monospace")
        for middle, sign in (4.5, "+"), (9.5, "="):
            axes.text(middle, 1.5, sign, ha="center", va="center", size=15)
        axes.set(xlim=(-0.1, 14.1), ylim=(3.1, -0.8))


def standardizing(figure: Figure) -> None:
    figure.set_size_inches(7, 3.4)
    X, y = _wines(_PROLINE, _ALCOHOL)
    versions = {"Raw": X, "Standardized": standardize_columns(X)}
    for axes, (title, points) in zip(figure.subplots(1, 2), versions.items(), strict=True):
        _scatter(axes, points, y)
        axes.set(title=title, xlabel="proline", ylabel="alcohol")
        axes.set_aspect("equal", adjustable="datalim")
    figure.axes[0].legend(loc="upper left")
