"""Geometric series."""


def geometric_sum(r: float, n: int) -> float:
    """Return the sum of the first n powers of r: 1 + r + ... + r^(n - 1).

    r is any real number, 1 included, and n is 0 or more.

    >>> geometric_sum(0.5, 3)
    1.75
    """
    if r == 1:
        return float(n)
    return (1 - r**n) / (1 - r)
