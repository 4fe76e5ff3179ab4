# mlkata:baefb30f6059
"""Classifying glyphs without loops."""

import numpy as np


def squared_distances(A, B):
    """Return the (m, n) squared distances between the rows of A (m, d) and of B (n, d).

    It may take five times as long as one matrix product and two sums do.
    """
    # Use no loop, comprehension, recursion, map or np.vectorize, here or in a helper.
    raise NotImplementedError


class KNearest:
    """A vote among the k nearest rows. The labels are 0, 1, ..., and the smallest wins a tie."""

    def __init__(self, k=1):
        self.k = k

    def fit(self, X, y):
        self.X_, self.y_ = X, y
        return self

    def predict(self, X):
        """Return the label of each row."""
        # Use no loop, comprehension, recursion, map or np.vectorize, here or in a helper.
        raise NotImplementedError


def softmax_loss(W, X, y, reg=0.0):
    """Return the mean cross-entropy plus reg times the sum of W's squares, and its gradient.

    W is (d, classes), and X is (n, d). The scores may be in the thousands.
    """
    # Use no loop, comprehension, recursion, map or np.vectorize, here or in a helper.
    raise NotImplementedError


def classify(X):
    """Train softmax regression on data/train.npz, and return the label of each row of X.

    The points rise from none at 60% right on hidden glyphs to all at 95%.
    """
    raise NotImplementedError


# Question first_loss, draw 0000000000ab3c23
# W is all zeros, and there are 170 classes. What is the loss?
#
# Set `first_loss` to the number, to within 0.01, or to code that works it out.
first_loss = None


# Question larger_k
# What does a larger k do to the boundary between the classes?
#
# - (a) It makes it more jagged
# - (b) It makes it smoother
# - (c) It makes it straight
#
# Set `larger_k` to one letter, in quotes.
larger_k = None


# Question why_shift
# Why may you take the largest score off a row, and why should you?
#
# Answer between the quotes, or hand in a file such as `why_shift.pdf`.
why_shift = r"""

"""
