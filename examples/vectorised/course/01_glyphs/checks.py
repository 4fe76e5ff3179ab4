import numpy as np

from grader.checks import as_array, award, public

from .rules import is_a_label_a_row

TEST = dict(np.load("hidden/test.npz"))


def pairs(rng):
    yield public(np.array([[0.0, 0.0], [1.0, 1.0]]), np.array([[3.0, 4.0]]))
    for n in range(1, 21):
        yield rng.normal(size=(n, 3)), rng.normal(size=(4, 3))


def test_squared_distances_values(student):
    student.squared_distances.check(pairs)


def test_squared_distances_speed(student, rng):
    large = rng.normal(size=(300, 800)), rng.normal(size=(300, 800))
    student.squared_distances.check([large], slowdown=5)


def test_KNearest(student):
    def cases(rng):
        yield public(3, np.array([[0.0], [1.0], [3.0]]), np.array([0, 1, 1]), np.array([[0.1]]))
        for k in range(1, 21):
            yield k, rng.normal(size=(40, 3)), rng.integers(0, 4, 40), rng.normal(size=(9, 3))

    def script(k, X, y, X_new):
        return student.KNearest(k=k).fit(X, y).predict(X_new)

    student.KNearest.check(cases, script=script)


def batches(rng):
    yield public(np.eye(2), np.array([[1.0, 0.0], [1.0, 2.0]]), np.array([0, 1]), 0.1)
    for n in range(2, 22):
        scale = 1000 if n % 5 == 0 else 1
        yield scale * rng.normal(size=(4, 3)), rng.normal(size=(n, 4)), rng.integers(0, 3, n), 0.01


def test_softmax_loss_value(student):
    student.softmax_loss.check(
        batches, script=lambda W, X, y, reg: student.softmax_loss(W, X, y, reg)[0]
    )


def test_softmax_loss_gradient(student):
    student.softmax_loss.check(
        batches, script=lambda W, X, y, reg: student.softmax_loss(W, X, y, reg)[1]
    )


def test_classify(student):
    student.classify.check([public(np.load("data/train.npz")["X"][:20])], rule=is_a_label_a_row)
    accuracy = np.mean(as_array(student.classify(TEST["X"]), shape=TEST["y"].shape) == TEST["y"])
    award((accuracy - 0.6) / 0.35, f"It labels {accuracy:.1%} of the hidden glyphs rightly.")
