# mlkata:a94c5eae9468
"""The arithmetic of public keys."""


def bezout(a: int, b: int) -> tuple[int, int]:
    """Return any integers (x, y) with a x + b y = gcd(a, b), for positive a and b below 10^6.

    >>> x, y = bezout(12, 18)
    >>> 12 * x + 18 * y
    6
    """
    raise NotImplementedError


def inverse_mod(a: int, m: int) -> int:
    """Return the x from 0 to m - 1 with a x = 1 modulo m, for coprime a and m from 2 to 10^6.

    >>> inverse_mod(3, 7)
    5
    """
    raise NotImplementedError


# How many keys k, drawn from N, make a repeat as likely as not?
# Symbols:
#   k: positive
#   N: positive
# Start from: e^(-k^2/(2 N)) = 1/2
# End with: k alone on one side, and on the other an expression in N alone.
derive_birthday_bound = r"""

"""
