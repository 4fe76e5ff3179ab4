import numpy as np

from grader.checks import measure

from .pinwheels import three_tables
from .rules import read_report


@measure("accuracy", best="highest")
def capstone(student, rng):
    accuracies = []
    for X, y, X_new, truth in three_tables(rng):
        predictions, _ = read_report(student.capstone(X, y, X_new), len(truth))
        accuracies.append(np.mean(predictions == truth))
    return np.mean(accuracies)
