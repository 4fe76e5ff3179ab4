"""Handwritten digits by kNN.

Each digit is 8 x 8 grey pixels, and so a point with 64 features. Its nearest training digits, by
the same writers, vote on it. Data: by default, Optical Recognition of Handwritten Digits, by
Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled
from ..drawing import show_misread

DATA = "digits"  # or the path of your own CSV: a header row, and the label last
K = 3  # how many neighbours vote
TRAIN_ROWS = 200  # at most two thirds of the table are used
TEST_ROWS = 300  # or as many as are left


def run(student, figure):
    X, y = shuffled(*load(DATA)[:2])
    labels, y = np.unique(y, return_inverse=True)
    cut = min(TRAIN_ROWS, 2 * len(y) // 3)
    queries, truth = X[cut:][:TEST_ROWS], y[cut:][:TEST_ROWS]
    answer = student.knn_predict(X[:cut], y[:cut], queries, min(K, cut))
    guesses = as_array(answer, shape=truth.shape, dtype=int)
    right, things = np.sum(guesses == truth), "digits" if DATA == "digits" else "rows"
    yield f"{right} of {len(truth)} {things} are read rightly: {right / len(truth):.1%}."

    panel = figure
    if DATA == "digits":
        panel, misread = figure.subfigures(1, 2, width_ratios=[2, 3])
        show_misread(misread, queries, labels[truth], labels[guesses])
    counts = np.histogram2d(truth, guesses, np.arange(len(labels) + 1))[0]
    axes = panel.subplots()
    axes.imshow(np.sign(counts) * (2 * np.eye(len(labels)) - 1), cmap="RdBu", vmin=-3, vmax=3)
    for label, reading in np.argwhere(counts):
        axes.text(reading, label, f"{counts[label, reading]:.0f}", ha="center", va="center")
    axes.set(title="How each class was read", xlabel="read as", ylabel="true class")
    axes.set_xticks(range(len(labels)), labels)
    axes.set_yticks(range(len(labels)), labels)
