from grader.checks import public

from . import rules


def alpha_cases(rng):
    yield public(0.2)
    yield public(0.0)
    yield from (0.5, 0.3, 0.75, 0.01, 0.99)
    yield from rng.uniform(0.02, 0.98, 15).round(4).tolist()


def test_adaboost_alpha(student):
    student.adaboost_alpha.check(alpha_cases, rules.is_alpha)
