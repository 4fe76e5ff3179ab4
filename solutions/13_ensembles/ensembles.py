# mlkata:acaa970c7b9f
"""Ensembles: many weak classifiers combined into a strong one, by boosting or by bagging."""

import numpy as np


def adaboost_alpha(error: float) -> float:
    """Return AdaBoost's weight for a classifier: alpha = 1/2 ln((1 - error) / error).

    error is the classifier's weighted error: from 0.01 to 0.99, or exactly 0. At 0 the formula
    is infinite, and any finite value above 5 is right.

    >>> round(float(adaboost_alpha(0.2)), 4)
    0.6931
    """
    # The floor gives a perfect classifier a large say, but a finite one.
    return float(0.5 * np.log((1 - error) / max(error, 1e-16)))
