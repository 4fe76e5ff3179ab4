"""Invented samples with the real covariance.

A Gram factor of the covariance matrix turns independent random numbers into synthetic samples.
Data: by default the UCI Wine set of S. Aeberhard and M. Forina (CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_parts

from ..datasets import load, standardised

DATA = "wines"  # or "tumours", "digits", or the path of a CSV with a header row and the label last
INVENTED = 300  # how many samples to invent; the more, the closer their covariance comes
ROTATED = 6  # Jacobi's method gets this many of the features; its statement allows up to 6


def run(student, figure):
    X, _, _ = load(DATA)
    X = X[:, np.ptp(X, axis=0) > 0]
    if X.shape[1] < 2:
        yield "A flat page needs at least two features that vary."
        return
    X = standardised(X, like=X)
    C = np.cov(X.T)
    P = as_array(student.gram_factor(C), "P", C.shape, dtype=complex)
    # A complex factor is right too. Its two parts, stacked, make a real one.
    P = np.vstack([P.real, P.imag])
    invented = np.random.default_rng(0).normal(size=(INVENTED, len(P))) @ P
    gap = np.abs(np.cov(invented.T) - C).max()
    yield f"The covariances of {INVENTED} invented samples miss the real ones by up to {gap:.2f}."

    components, variances, Z = as_parts(student.pca(X, 2), "components", "variances", "Z")
    components, Z = as_array(components, shape=(2, len(C))), as_array(Z, shape=(len(X), 2))
    yield f"Two components hold {as_array(variances).sum() / np.trace(C):.0%} of the variance."
    clouds = {"Real samples": Z, "Invented samples": invented @ components.T}
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (title, points) in zip(panels, clouds.items(), strict=True):
        axes.scatter(*points.T, s=16)
        axes.set(title=title, xlabel="first component", ylabel="second component")

    part = C[:ROTATED, :ROTATED]
    values, V = as_parts(student.symmetric_eigen(part), "values", "V")
    values, V = as_array(values, shape=(len(part),)), as_array(V, shape=part.shape)
    listed = ", ".join(f"{value:.2f}" for value in values)
    yield f"Along their own eigenvectors, the first {len(part)} features have variances {listed}."
    V = np.linalg.qr(V)[0]  # removes any rounding errors too large for matrix_properties
    matrices = {
        "Their matrix of eigenvectors": V,
        "The projection on the first eigenvector": np.outer(V[:, 0], V[:, 0]),
    }
    for name, matrix in matrices.items():
        found = student.matrix_properties(matrix)
        yield f"{name} is {', '.join(sorted(key for key in found if found[key]))}."
