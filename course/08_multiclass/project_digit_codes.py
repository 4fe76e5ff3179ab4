"""Learners that correct each other.

Each column of a random output code trains a straight border between two groups of classes. Single
borders are often wrong, and decoding lets the others outvote them. Data: by default, Optical
Recognition of Handwritten Digits, by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..datasets import load, shuffled

DATA = "digits"  # or the path of your own CSV: a header row, and the label last
LENGTHS = (4, 8, 16, 32)  # how many columns of the code to use
ZEROS = 0.0  # the chance that a class is left out of a column, from 0 to 1
METRIC = "hamming"  # or "euclidean"
TRAIN_ROWS = 300  # at most two thirds of the table are used
TEST_ROWS = 200  # or as many as are left
SEED = 0  # another seed draws another code


def straight_border(rows, signs):
    """The weights, and last the intercept, of a linear fit to the signs."""
    padded = np.column_stack([rows, np.ones(len(rows))])
    moments = padded.T @ padded
    # A slightly heavier diagonal keeps the system solvable when a pixel is always blank.
    return np.linalg.solve(moments + np.diag(0.01 * moments.diagonal() + 1e-6), signs @ padded)


def run(student, figure):
    X, y = shuffled(*load(DATA)[:2])
    cut = min(TRAIN_ROWS, 2 * len(y) // 3)
    labels, queries, truth = np.unique(y[:cut]), X[cut:][:TEST_ROWS], y[cut:][:TEST_ROWS]
    chance, shares = np.random.default_rng(SEED), [(1 - ZEROS) / 2, ZEROS, (1 - ZEROS) / 2]
    code = chance.choice([-1, 0, 1], (len(labels), max(LENGTHS)), p=shares)
    code[:2] = [[1], [-1]]  # every column needs both sides
    code = chance.permuted(code, axis=0)
    borders = as_array(student.ecoc_fit(X[:cut], y[:cut], code, straight_border))
    outputs = np.where(queries @ borders[:, :-1].T + borders[:, -1] > 0, 1, -1)
    due = (truth[:, None] == labels) @ code
    slips = np.mean((outputs != due)[due != 0])
    yield f"A single learner picks the wrong of its two sides {slips:.1%} of the time."
    errors = []
    for length in LENGTHS:
        decoded = student.ecoc_decode(outputs[:, :length], code[:, :length], METRIC)
        rows = as_array(as_parts(decoded, "distances", "nearest")[1], shape=truth.shape, dtype=int)
        errors.append(np.mean(labels[rows] != truth))
        yield f"With {length} columns, {errors[-1]:.1%} of the test rows get the wrong class."
    table, curve = figure.subplots(1, 2, width_ratios=[3, 2])
    table.imshow(code, cmap="gray_r", vmin=-1, vmax=1, aspect="auto")
    table.set(title="The code: +1 is black and -1 is white", xlabel="learner", ylabel="class")
    table.set_yticks(range(len(labels)), labels)
    curve.plot(LENGTHS, errors, "o-")
    curve.set(title="Test error", xlabel="columns used", xticks=LENGTHS, ylim=(0, None))
