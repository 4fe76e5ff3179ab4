"""Image compression by SVD.

A grey photograph is a matrix. Keeping its k largest singular values takes k (rows + columns + 1)
numbers in place of rows x columns. Data: the US Navy's portrait of Grace Hopper, made smaller.
"""

import numpy as np

from grader.checks import as_array, as_parts, require

from ..datasets import DATA

RANKS = (2, 6, 16)
WHITE = 2
"""On this scale the singular values lie in the range that the exercises state."""


def photograph():
    return np.loadtxt(DATA / "portrait.csv", delimiter=",") / 255 * WHITE


def run(student, figure):
    A = photograph()
    U, values, _ = as_parts(student.svd(A), "U", "s", "Vt")
    U, values = as_array(U, "U", A.shape), as_array(values, "s", A.shape[1:])
    # An iteration that is cut off after so many steps can pass the checks' small matrices.
    require(
        np.allclose(U.T @ A @ A.T @ U, np.diag(values**2), atol=0.01),
        f"U and s do not fit this matrix of shape {A.shape}. Does an iteration stop too early?",
    )
    figure.set_size_inches(11, 6.4)
    panels = figure.subplot_mosaic([[*RANKS, "whole"], ["values"] * 4], height_ratios=[3, 2])
    for k in RANKS:
        small = as_array(student.low_rank(A, k), shape=A.shape)
        require(
            np.isclose(np.linalg.norm(A - small), np.linalg.norm(values[k:]), atol=0.01),
            f"The result is not the nearest matrix of rank {k}. Does an iteration stop too early?",
        )
        storage = k * (sum(A.shape) + 1) / A.size
        error = np.linalg.norm(A - small) / np.linalg.norm(A)
        yield f"Rank {k:2}: {storage:3.0%} of the numbers, with a relative error of {error:.0%}."
        show(panels[k], small, f"rank {k}: {storage:.0%} of the numbers")
        panels["values"].annotate(
            f"rank {k} ends here",
            (k, values[k - 1]),
            (12, 12),
            textcoords="offset points",
            arrowprops={"arrowstyle": "-"},
        )
    show(panels["whole"], A, f"the original, {A.shape[0]} x {A.shape[1]}")
    panels["values"].semilogy(np.arange(1, len(values) + 1), values, ".-")
    panels["values"].set(xlabel="place, from the largest", ylabel="singular value")


def show(axes, pixels, title):
    axes.imshow(pixels, cmap="gray", vmin=0, vmax=WHITE)
    axes.set_title(title, fontsize=11)
    axes.set_axis_off()
