# mlkata:4e34d93e194c
"""Forecasting bicycle rentals."""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_validate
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


def make_preprocessor():
    """Return a transformer for the FEATURES, not yet fitted. Its columns come in this order.

    - `temperature`, with the median where it is missing, then standardised;
    - `sky`, one-hot;
    - `weekend`, as it is.
    """
    numeric = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    steps = (numeric, ["temperature"]), (OneHotEncoder(), ["sky"]), ("passthrough", ["weekend"])
    return make_column_transformer(*steps)


def validation_scores(model, X, y):
    """Return the five folds' scores as a DataFrame of `train_score` and `test_score`."""
    scores = pd.DataFrame(cross_validate(model, X, y, cv=5, return_train_score=True))
    return scores[["train_score", "test_score"]]


def fit_forecaster():
    """Return a model, fitted on data/rentals.csv, that predicts rides from a frame of the FEATURES.

    The points rise from none at a mean absolute error of 60 on hidden days to all at 30.
    """
    days = with_weekend(pd.read_csv("data/rentals.csv"))
    forest = RandomForestRegressor(30, min_samples_leaf=2, random_state=0)
    return make_pipeline(make_preprocessor(), forest).fit(days[FEATURES], days["rides"])


# Question rainy_days
# How many days of data/rentals.csv had rain? You may work it out in code.
#
# Set `rainy_days` to the number, exactly, or to code that works it out.
rainy_days = 65


# Question leak
# Which steps leak if they see all rows before cross-validation? Pick all that do.
#
# - (a) Imputing the median
# - (b) Adding the column weekend
# - (c) Standardising
#
# Set `leak` to a list of the letters of all that apply, in quotes.
leak = ["a", "c"]


# Question residuals
# Plot your model's errors against the temperature. Where is it worst, and why?
#
# Answer between the quotes, or hand in a file such as `residuals.pdf`.
residuals = r"""
The course has no model answer.
"""
