import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from grader.checks import as_array, award, expect, public

from ..reference.rentals import FEATURES, with_weekend

SHOWN, HIDDEN = (pd.read_csv(f"{folder}/rentals.csv") for folder in ("data", "hidden"))


def samples(rng):
    yield public(SHOWN.iloc[::30])
    for _ in range(20):
        yield HIDDEN.sample(60, random_state=rng)


def test_with_weekend(student):
    student.with_weekend.check(samples)


def test_rides_by_sky(student):
    student.rides_by_sky.check(samples)


def test_histogram(student):
    student.histogram.check(samples)


def test_train(student, reference):
    expect(student.train, reference.train, "train")
    expect(student.test, reference.test, "test")


def test_preprocessor(student, reference, rng):
    X = with_weekend(HIDDEN.sample(60, random_state=rng))[FEATURES]
    expect(student.preprocessor.fit_transform(X), reference.preprocessor.fit_transform(X))


def test_validation_scores(student, rng):
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    shown = public(Ridge(), np.arange(10.0)[:, None], np.arange(10.0) ** 2)
    student.validation_scores.check([shown, *((Ridge(alpha), X, y) for alpha in range(1, 21))])


def test_forecaster(student):
    rides = student.forecaster.predict(with_weekend(HIDDEN)[FEATURES])
    error = np.abs(as_array(rides, shape=(len(HIDDEN),)) - HIDDEN["rides"]).mean()
    award((60 - error) / 30, f"On the hidden days it is off by {error:.0f} rides on average.")
