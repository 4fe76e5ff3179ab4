"""adaboost_alpha lacks the half. One derivation has no steps, and the other has a wrong sign."""

import numpy as np


def adaboost_alpha(error):
    return np.log((1 - error) / max(error, 1e-16))


derive_adaboost_alpha = r"""
alpha = 1/2 ln((1 - eps)/eps)
"""

derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= -e^-z / (1 + e^-z)^2
= s (s - 1)
"""
