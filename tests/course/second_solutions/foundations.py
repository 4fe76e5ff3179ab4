import numpy as np


def how_many_samples(X):
    return len(X)


def peel_last_column(table):
    left, right = np.hsplit(table, [table.shape[1] - 1])
    return left.copy(), right.flatten()


def mean_row_of_class(X, y, label):
    member = (y == label).astype(float)
    return member @ X / member.sum()


def rows_as_shares(amounts):
    return (amounts.T / amounts.sum(axis=1)).T


def standardize_columns(X):
    centred = X - np.mean(X, axis=0)
    spread = np.sqrt(np.mean(centred**2, axis=0))
    return np.divide(centred, spread, out=np.zeros(X.shape), where=spread > 0)


def one_hot_rows(y, k):
    return np.where(np.equal.outer(y, np.arange(k)), 1, 0)


def softmax_rows(scores):
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1)[:, None])
