"""Digits without their labels.

k-means groups handwritten digits without being told what they are, and a drawing of your own is
matched to the nearest centre. Data: by default, Optical Recognition of Handwritten Digits, by
Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..datasets import load, shuffled

DATA = "digits"  # or the path of your own CSV: a header row, and the label last
CLUSTERS = 10  # the k of k-means
ROWS = 250  # how many rows to cluster
SEEDS = (0, 1, 2)  # one run for each, from other rows as its start
# A drawing with a pixel for each column of the table. If it has another size, it is left out.
DRAWING = """\
00011000
00111100
00100110
00100110
00100110
00100110
00111100
00011000
"""


def run(student, figure):
    X, y = (part[:ROWS] for part in shuffled(*load(DATA)[:2]))
    runs = []
    for seed in SEEDS:
        start = np.random.default_rng(seed).permutation(X)[:CLUSTERS]
        centres, groups = as_parts(student.kmeans(X, start), "centres", "clusters")
        centres, groups = as_array(centres, shape=start.shape), as_array(groups, dtype=int)
        runs.append((np.sum((X - centres[groups]) ** 2), centres, groups))
        yield f"Start {seed} ends at J = {runs[-1][0]:,.0f}."
    _, centres, groups = min(runs, key=lambda result: result[0])
    titles, agreeing = ["empty"] * len(centres), 0
    for j in set(groups):
        labels, counts = np.unique(y[groups == j], return_counts=True)
        titles[j] = f"label {labels[counts.argmax()]}: {counts.max()} of {counts.sum()}"
        agreeing += counts.max()
    yield f"In the best run, {agreeing / len(y):.0%} of the rows have their cluster's usual label."

    pictures = list(centres)
    drawing = as_array(student.image_to_vector(DRAWING), shape=(None,)) * X.max()
    are_images = len(drawing) == X.shape[1]
    if are_images:
        gaps = as_array(student.pairwise_distances(drawing[None], centres, 2))
        yield f"The drawing is nearest to the centre with {titles[gaps.argmin()]}."
        pictures, titles = [*pictures, drawing], [*titles, "the drawing"]
    height = 1 + len(pictures) // 10
    for i, (picture, title) in enumerate(zip(pictures, titles, strict=True)):
        axes = figure.add_subplot(height, -(-len(pictures) // height), i + 1, xticks=[], yticks=[])
        axes.set_title(title, fontsize=10)
        if are_images:
            axes.imshow(picture.reshape(len(DRAWING.split()), -1), cmap="gray_r")
        else:
            axes.bar(range(len(picture)), (picture - X.mean(axis=0)) / (X.std(axis=0) + 1e-12))
            axes.set_xlabel("features, against their means")
