import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from grader.checks import as_array, award, public

from ..reference.rentals import FEATURES, with_weekend
from .rules import is_a_number_of_rides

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


def test_make_preprocessor(student):
    def script(days):
        return student.make_preprocessor().fit_transform(with_weekend(days)[FEATURES])

    student.make_preprocessor.check(samples, script=script)


def test_validation_scores(student, rng):
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    shown = public(Ridge(), np.arange(10.0)[:, None], np.arange(10.0) ** 2)
    student.validation_scores.check([shown, *((Ridge(alpha), X, y) for alpha in range(1, 21))])


def test_fit_forecaster_runs(student):
    student.fit_forecaster.check(
        [public(with_weekend(SHOWN.head())[FEATURES])],
        rule=is_a_number_of_rides,
        script=lambda days: student.fit_forecaster().predict(days),
    )


def test_fit_forecaster(student):
    rides = student.fit_forecaster().predict(with_weekend(HIDDEN)[FEATURES])
    error = np.abs(as_array(rides, shape=(len(HIDDEN),)) - HIDDEN["rides"]).mean()
    award((60 - error) / 30, f"On the hidden days it is off by {error:.0f} rides on average.")
