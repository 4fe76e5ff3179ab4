# mlkata:331fb0aed543
"""Ciphers that swap letters."""

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"


def caesar(text: str, shift: int) -> str:
    """Move each letter from a to z on by `shift` places, from z round to a.

    The shift is any integer. Every other character, capitals too, stays as it is.

    >>> caesar("lazy dog!", 3)
    'odcb grj!'
    """
    cut = shift % 26
    return text.translate(str.maketrans(_ALPHABET, _ALPHABET[cut:] + _ALPHABET[:cut]))


def find_shift(plain: str, secret: str) -> int:
    """Return the shift, from 0 to 25, with which `caesar` turns `plain` into `secret`.

    There is one, and `plain` holds a letter from a to z.

    >>> find_shift("1 ox", "1 ra")
    3
    """
    return next(shift for shift in range(26) if caesar(plain, shift) == secret)
