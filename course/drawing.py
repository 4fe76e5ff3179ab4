"""What several projects draw in the same way."""

import numpy as np

MARKERS = "os^"
"""Classes differ in shape as well as in colour."""


def scatter_classes(axes, X, y, names, size=22):
    """`names` maps each label to its words in the legend."""
    for i, (label, name) in enumerate(names.items()):
        axes.scatter(*X[y == label].T, s=size, color=f"C{i}", marker=MARKERS[i], label=name)


def grid_over(X, steps):
    """Return the two coordinates of a grid around the rows of X, and its points as rows."""
    margin = 0.08 * np.ptp(X, axis=0)
    across, up = np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, steps).T)
    return across, up, np.column_stack([across.ravel(), up.ravel()])


def show_misread(panel, images, truth, predictions, when=""):
    """Fill a subfigure with the digits that were read wrongly, twelve at most."""
    wrong = np.flatnonzero(truth != predictions)
    shown = wrong[:12]
    some = "The" if len(shown) == len(wrong) else f"{len(shown)} of the"
    panel.suptitle(f"{some} {len(wrong)} misread{when}")
    places = panel.subplots(3 if len(shown) > 8 else 2, 4 if len(shown) > 6 else 3).ravel()
    for axes in places:
        axes.set_axis_off()
    for axes, row in zip(places, shown, strict=False):
        axes.imshow(images[row].reshape(8, 8), cmap="gray_r")
        axes.set_title(f"{truth[row]} read as {predictions[row]}", fontsize=10)
