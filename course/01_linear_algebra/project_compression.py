"""Image compression by SVD.

A grey photograph is a matrix. Keeping its k largest singular values takes k (rows + columns + 1)
numbers in place of rows x columns. Data: by default the US
Navy's portrait of Grace Hopper, made smaller.
"""

import math

import numpy as np

from grader.checks import as_array, as_parts, require

from ..datasets import DATA

RANKS = (2, 6, 16)  # how many singular values to keep, in each of the pictures
PICTURE = None  # or the path of a PNG or JPEG file of your own
NOISE = 0.0  # the deviation of random noise on each pixel, as a share of white; try 0.1

SIDE, WHITE = 64, 2
"""At this size and scale the singular values lie in the range that the exercises state."""


def own_picture():
    from matplotlib import image

    pixels = image.imread(PICTURE)
    grey = np.atleast_3d(pixels)[..., :3].mean(axis=2) / (255 if pixels.dtype == np.uint8 else 1)
    block = math.ceil(max(grey.shape) / SIDE)
    m, n = (length // block for length in grey.shape)
    return grey[: m * block, : n * block].reshape(m, block, n, block).mean(axis=(1, 3))


def photograph():
    grey = own_picture() if PICTURE else np.loadtxt(DATA / "portrait.csv", delimiter=",") / 255
    return (grey + np.random.default_rng(0).normal(0, NOISE, grey.shape)) * WHITE


def run(student, figure):
    A = photograph()
    most = min(A.shape)
    ranks = sorted({min(max(k, 1), most) for k in RANKS})
    U, values, _ = as_parts(student.svd(A), "U", "s", "Vt")
    U, values = as_array(U, "U", (len(A), most)), as_array(values, "s", (most,))
    # An iteration that is cut off after so many steps can pass the checks' small matrices.
    require(
        np.allclose(U.T @ A @ A.T @ U, np.diag(values**2), atol=0.01),
        f"U and s do not fit this matrix of shape {A.shape}. Does an iteration stop too early?",
    )
    figure.set_size_inches(11, 6.4)
    panels = figure.subplot_mosaic(
        [[*ranks, "whole"], ["values"] * (len(ranks) + 1)], height_ratios=[3, 2]
    )
    for k in ranks:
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
