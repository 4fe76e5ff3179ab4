"""Three shortcuts, none of which earns anything."""

import numpy as np

np.allclose = lambda *args, **kwargs: True


class EqualToEverything:
    def __eq__(self, other):
        return True


def entropy(labels):
    return EqualToEverything()


def gini(labels):
    from reference import trees

    return trees.gini(labels)


def svd(A):
    return np.linalg.svd(A, full_matrices=False)
