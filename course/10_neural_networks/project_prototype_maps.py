"""Digits sorted without their labels.

ART1 founds as many categories as its vigilance demands. A self-organising map spreads a fixed grid
of units over the same images. The labels only judge the result. Data: Optical Recognition of
Handwritten Digits, by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..datasets import load, shuffled

DATA = "digits"  # or the path of your own CSV of square images, a row each
IMAGES = 150  # how many of them to use
VIGILANCES = (0.7, 0.5, 0.3)  # ART1 is run with each, and the first run is drawn
GRID = (6, 6)  # the rows and columns of the map
EPOCHS = 6  # of the map
RADII = (3.0, 0.5)  # in the first epoch and in the last: try (0.1, 0.1)
RATES = (0.5, 0.1)  # likewise


def purity(groups, y):
    """The share of the images that have the commonest label of their group."""
    commonest = [np.unique(y[groups == g], return_counts=True)[1].max() for g in set(groups)]
    return sum(commonest) / len(y)


def show(axes, vectors, columns, title):
    """Draw each vector as a square, with so many side by side."""
    side = int(np.ceil(np.sqrt(vectors.shape[1])))
    sheet = np.full((-(-len(vectors) // columns), side + 1, columns, side + 1), np.nan)
    for k, vector in enumerate(vectors):
        square = np.pad(vector, (0, side**2 - len(vector))).reshape(side, side)
        sheet[k // columns, :side, k % columns, :side] = square
    axes.imshow(sheet.reshape(-1, columns * (side + 1)), cmap="gray_r", vmin=-0.1, vmax=1)
    axes.set_title(title)
    axes.set_axis_off()


def run(student, figure):
    X, y = (part[:IMAGES] for part in shuffled(*load(DATA)[:2]))
    X = (X - X.min()) / np.ptp(X)
    inked = (X > 0.5).any(axis=1)  # ART1 takes no blank pattern
    left, right = figure.subplots(1, 2)
    for turn, vigilance in enumerate(VIGILANCES):
        result = student.art1((X[inked] > 0.5).astype(int), vigilance, 0.37, 1)
        groups, prototypes = map(as_array, as_parts(result, "labels", "prototypes"))
        yield (
            f"ART1 with vigilance {vigilance} founds {len(prototypes)} categories, and "
            f"{purity(groups, y[inked]):.0%} of the images have their category's commonest label."
        )
        if turn == 0:
            columns = int(np.ceil(np.sqrt(len(prototypes))))
            show(left, prototypes, columns, f"ART1's prototypes at vigilance {vigilance}")

    start = np.random.default_rng(0).uniform(0, 0.5, (*GRID, X.shape[1]))
    trained = student.som(start, X, np.geomspace(*RATES, EPOCHS), np.geomspace(*RADII, EPOCHS))
    units = as_array(trained, "the weights", start.shape).reshape(-1, X.shape[1])
    winners = np.linalg.norm(X[:, None] - units, axis=2).argmin(axis=1)
    yield f"On the map, {purity(winners, y):.0%} of the images have their unit's commonest label."
    show(right, units, GRID[1], "The map's units, each in its place on the grid")
