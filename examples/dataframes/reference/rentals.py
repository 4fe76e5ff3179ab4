"""Forecasting bicycle rentals."""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_validate, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FEATURES = ["temperature", "sky", "weekend"]


def with_weekend(days):
    """Return a copy with one more, last column, `weekend`: whether `date` is a Saturday or Sunday.

    The dates are text, such as 2024-01-06, and stay so.
    """
    return days.assign(weekend=pd.to_datetime(days["date"]).dt.day_of_week > 4)


def rides_by_sky(days):
    """Return the mean of `rides` for each `sky`, as a Series in alphabetical order."""
    return days.groupby("sky")["rides"].mean()


def histogram(days):
    """Draw the rides as a histogram with 10 bins. Return the ten counts."""
    return plt.hist(days["rides"], bins=10)[0]


# Assign: train, test
# Read data/rentals.csv, add the column `weekend`, and split the days with `train_test_split`.
# A fifth of them are for the test, with random_state=0.
days = with_weekend(pd.read_csv("data/rentals.csv"))
train, test = train_test_split(days, test_size=0.2, random_state=0)


# Assign: preprocessor
# A transformer for the FEATURES, whose columns come in this order:
# - `temperature`, with the median where it is missing, then standardised;
# - `sky`, one-hot;
# - `weekend`, as it is.
numeric = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
preprocessor = make_column_transformer(
    (numeric, ["temperature"]), (OneHotEncoder(), ["sky"]), ("passthrough", ["weekend"])
)


def validation_scores(model, X, y):
    """Return the five folds' scores as a DataFrame of `train_score` and `test_score`."""
    scores = pd.DataFrame(cross_validate(model, X, y, cv=5, return_train_score=True))
    return scores[["train_score", "test_score"]]


# Assign: forecaster
# A model, fitted on `train`, that predicts rides from a frame of the FEATURES.
# The points rise from none at a mean absolute error of 60 on hidden days to all at 30.
forecaster = make_pipeline(preprocessor, RandomForestRegressor(30, random_state=0))
forecaster.fit(train[FEATURES], train["rides"])
