import math

from grader.checks import public

from .rules import reaches_gcd


def pairs(rng):
    yield public(12, 18)
    yield 5, 5
    for digits in range(1, 7):
        yield from map(tuple, rng.integers(1, 10**digits, (4, 2)).tolist())


def coprime_pairs(rng):
    yield public(3, 7)
    for a, m in rng.integers(2, 10**4, (60, 2)).tolist():
        if math.gcd(a, m) == 1:
            yield a, m


def test_bezout(student):
    student.bezout.check(pairs, reaches_gcd)


def test_inverse_mod(student):
    student.inverse_mod.check(coprime_pairs)
