"""Three more machines with one kernel.

Support vector regression and kernel ridge fit a wave with one wild target. Kernel logistic
regression gives the probability of being on a crest, from twelve labels. The data is synthetic.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

SIGMA = 1.0  # the width of the Gaussian kernel
POINTS = 25
NOISE = 0.1  # the deviation of the targets from the wave
OUTLIER = 4.0  # what is added to the middle target
C, EPSILON = 1.0, 0.15  # SVR's price of slack, and its tube's reach to each side
RIDGE_PENALTY = 0.1
LOGISTIC_PENALTY = 0.1  # from 0.1 to 10
SEED = 0


def run(student, figure):
    left, right = figure.subplots(1, 2)
    kernel, grid = ("gaussian", float(SIGMA)), np.linspace(0, 9, 90)[:, None]

    def similarities(A, B):
        return as_array(student.kernel_matrix(A, B, kernel), "K", (len(A), len(B)))

    def values(model, X):
        coefficients, b = as_parts(model, "coefficients", "b")
        coefficients = as_array(coefficients, "coefficients", (len(X),))
        return similarities(grid, X) @ coefficients + as_number(b, "b"), coefficients

    X, wave = np.linspace(0, 9, POINTS)[:, None], np.sin(grid[:, 0])
    y = np.sin(X[:, 0]) + np.random.default_rng(SEED).normal(0, NOISE, POINTS)
    y[POINTS // 2] += OUTLIER
    K = similarities(X, X)
    for name, matrix in ("Gaussian kernel", K), ("plain distance", np.abs(X - X.T)):
        verdict = "passes" if student.satisfies_mercer(matrix) else "fails"
        yield f"The matrix of the {name} {verdict} Mercer's test."

    tube, beta = values(student.svr(K, y, float(C), float(EPSILON)), X)
    ridge = as_array(student.kernel_ridge(X, y, grid, kernel, RIDGE_PENALTY), "f", wave.shape)
    yield (
        f"SVR keeps {np.sum(np.abs(beta) > 1e-6)} of {POINTS} samples, and misses the wave by "
        f"{np.abs(tube - wave).max():.2f} at most. Kernel ridge misses it by "
        f"{np.abs(ridge - wave).max():.2f}."
    )
    left.fill_between(grid[:, 0], tube - EPSILON, tube + EPSILON, alpha=0.2)
    left.plot(grid, tube, label="SVR and its tube")
    left.plot(grid, ridge, "--", label="kernel ridge")
    left.plot(X, y, "k.", label="targets")
    left.set(title="Regression", xlabel="x", ylabel="y")
    left.legend()

    X = np.linspace(0.2, 8.8, 12)[:, None]  # the most that the statement allows
    y = np.where(np.sin(X[:, 0]) > 0, 1, -1)
    scores, alpha = values(student.kernel_logistic(similarities(X, X), y, LOGISTIC_PENALTY), X)
    chances = (1 + np.tanh(scores / 2)) / 2
    yield (
        f"Kernel logistic regression keeps {np.sum(np.abs(alpha) > 1e-6)} of {len(y)} samples. "
        f"Its probabilities run from {chances.min():.2f} to {chances.max():.2f}."
    )
    right.fill_between(grid[:, 0], chances, alpha=0.2)
    right.plot(grid, chances)
    right.plot(X, y > 0, "ko")
    right.set(title="Kernel logistic regression", xlabel="x", ylabel="probability of a crest")
