"""The tables in data/, and the preparation that several projects share."""

from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"


def load(name, dtype=float):
    """Return (X, y, the names of X's columns). y is the table's last column."""
    cells = np.loadtxt(DATA / f"{name}.csv", dtype=str, delimiter=",")
    y = cells[1:, -1].astype(str if dtype is str else int)
    return cells[1:, :-1].astype(dtype), y, cells[0, :-1].tolist()


def shuffled(X, y):
    """The same order on every run."""
    order = np.random.default_rng(0).permutation(len(y))
    return X[order], y[order]


def standardised(X, like):
    """Put X in the units in which each column of `like` has mean 0 and deviation 1."""
    return (X - like.mean(axis=0)) / like.std(axis=0)
