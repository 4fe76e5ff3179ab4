# mlkata:f8214d2dae14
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
    raise NotImplementedError


def rides_by_sky(days):
    """Return the mean of `rides` for each `sky`, as a Series in alphabetical order."""
    raise NotImplementedError


def histogram(days):
    """Draw the rides as a histogram with 10 bins. Return the ten counts."""
    raise NotImplementedError


def make_preprocessor():
    """Return a transformer for the FEATURES, not yet fitted. Its columns come in this order.

    - `temperature`, with the median where it is missing, then standardised;
    - `sky`, one-hot;
    - `weekend`, as it is.
    """
    raise NotImplementedError


def validation_scores(model, X, y):
    """Return the five folds' scores as a DataFrame of `train_score` and `test_score`."""
    raise NotImplementedError


def fit_forecaster():
    """Return a model, fitted on data/rentals.csv, that predicts rides from a frame of the FEATURES.

    The points rise from none at a mean absolute error of 60 on hidden days to all at 30.
    """
    raise NotImplementedError


# Question rainy_days
# How many days of data/rentals.csv had rain? You may work it out in code.
#
# Set `rainy_days` to the number, exactly, or to code that works it out.
rainy_days = None


# Question leak
# Which steps leak if they see all rows before cross-validation? Pick all that do.
#
# - (a) Imputing the median
# - (b) Adding the column weekend
# - (c) Standardising
#
# Set `leak` to a list of the letters of all that apply, in quotes.
leak = None


# Question residuals
# Plot your model's errors against the temperature. Where is it worst, and why?
#
# Answer between the quotes, or hand in a file such as `residuals.pdf`.
residuals = r"""

"""
