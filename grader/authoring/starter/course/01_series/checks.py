from grader.checks import public


def cases(rng):
    yield public(0.5, 3)  # students see this one
    yield 1.0, 4
    for n in range(20):
        yield rng.uniform(-2, 2), n


def test_geometric_sum(student):
    student.geometric_sum.check(cases)
