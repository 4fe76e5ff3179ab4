import numpy as np

from grader.checks import public


def score_cases(rng):
    yield public(np.array([0.0, 2.0]))
    yield public(np.array([-1000.0, -1.0, 1000.0]))
    yield np.array([0.0])
    yield np.array([-0.5])
    yield np.array([[1.0, -2.0], [3.0, 0.25]])
    yield np.array([-12.0, -8.0, 8.0, 12.0])
    yield np.array([-750.0, -400.0, -40.0, 40.0, 400.0, 750.0])
    yield np.array([-1e300, 1e300])
    for n in range(1, 11):
        yield rng.normal(0, 3, n)
    for n in range(1, 5):
        yield rng.normal(0, 3, (n, 3))


def test_sigmoid(student):
    student.sigmoid.check(score_cases)


def test_sigmoid_grad(student):
    student.sigmoid_grad.check(score_cases)
