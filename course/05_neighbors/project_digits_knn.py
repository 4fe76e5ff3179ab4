"""Handwritten digits by kNN.

Each digit is 8 x 8 grey pixels, and so a point with 64 features. The 3 nearest of 200 training
digits vote on each of 300 others, by the same writers. Data: Optical Recognition of Handwritten
Digits, by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array

from ..datasets import load, shuffled
from ..drawing import show_misread

TRAIN, TEST, K = slice(200), slice(200, 500), 3


def run(student, figure):
    X, y = shuffled(*load("digits")[:2])
    truth = y[TEST]
    answer = student.knn_predict(X[TRAIN], y[TRAIN], X[TEST], K)
    predictions = as_array(answer, shape=truth.shape, dtype=int)
    right = np.sum(predictions == truth)
    yield f"{right} of {len(truth)} digits are read rightly: {right / len(truth):.1%}."

    left, misread = figure.subfigures(1, 2, width_ratios=[2, 3])
    counts = np.histogram2d(truth, predictions, np.arange(11))[0]
    axes = left.subplots()
    axes.imshow(np.sign(counts) * (2 * np.eye(10) - 1), cmap="RdBu", vmin=-3, vmax=3)
    for digit, reading in np.argwhere(counts):
        axes.text(reading, digit, f"{counts[digit, reading]:.0f}", ha="center", va="center")
    axes.set(title="How each digit was read", xlabel="read as", ylabel="true digit")
    axes.set(xticks=range(10), yticks=range(10))
    show_misread(misread, X[TEST], truth, predictions)
