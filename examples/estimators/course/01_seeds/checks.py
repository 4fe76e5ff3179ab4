import numpy as np

from grader.checks import public

from ..reference import seeds


def cases(rng):
    yield public(np.array([[0.0], [1.0], [2.0], [3.0], [5.0]]), np.array([0, 1, 0, 1, 1]))
    yield public(*seeds.load_seeds())
    for n in range(60, 80):
        y = (np.arange(n) % 3 == 0).astype(int)
        yield rng.normal(size=(n, 3)) + 0.3 * y[:, None], y


def test_load_seeds(student):
    student.load_seeds.check([public()])


def test_LogisticRegression_fit(student):
    def script(X, y):
        one_step, model = student.LogisticRegression(steps=1), student.LogisticRegression()
        return one_step.fit(X, y).coef_, model.fit(X, y).coef_, model.intercept_

    student.LogisticRegression.check(cases, script=script)


def test_LogisticRegression_predict_proba(student):
    def script(X, y):
        return student.LogisticRegression().fit(X, y).predict_proba(X)

    student.LogisticRegression.check(cases, script=script)


def test_GDA_fit(student):
    def script(X, y):
        model = student.GDA().fit(X, y)
        return {"phi_": model.phi_, "means_": model.means_, "covariance_": model.covariance_}

    student.GDA.check(cases, script=script)


def test_GDA_predict_proba(student):
    student.GDA.check(cases, script=lambda X, y: student.GDA().fit(X, y).predict_proba(X))
