import math

from grader.checks import require


def reaches_gcd(got, want, a, b):
    x, y = got
    require(a * x + b * y == math.gcd(a, b), f"a x + b y is {a * x + b * y}, which is not the gcd.")
