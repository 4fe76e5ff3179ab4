# mlkata:14d2c06974d2
"""Logistic regression: from a score to a probability, and what to do about missing values."""

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + e^-z) for each entry of z.

    z is an array of finite floats, of any shape, and the result has the same shape. It must be
    finite for every finite z, such as -1000 and 1000. An overflow warning does no harm.

    >>> sigmoid(np.array([-1000.0, 0.0, 2.0])).round(4).tolist()
    [0.0, 0.5, 0.8808]
    """
    # e^-|z| is at most 1, so it cannot overflow. For z < 0 the fraction is expanded by e^z.
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1, small) / (1 + small)


def sigmoid_grad(z: np.ndarray) -> np.ndarray:
    """Return the derivative of the sigmoid at each entry of z.

    The argument is z itself, not the sigmoid of z: an array of finite floats, of any shape. The
    result has the same shape, and must be finite for every finite z, such as -1000 and 1000.

    >>> sigmoid_grad(np.array([-1000.0, 0.0, 2.0])).round(4).tolist()
    [0.0, 0.25, 0.105]
    """
    s = sigmoid(z)
    return s * (1 - s)
